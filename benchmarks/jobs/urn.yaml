stages:
  - name: Draw
    urn: {red: 300, green: 400, blue: 300}
    repeat: 100
    replace: false
questions:
  - P(count(red) >= 35 | count(green) >= 40)
