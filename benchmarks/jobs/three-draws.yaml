stages:
  - name: Draw
    urn: {red: 5, blue: 7}
    repeat: 3
    replace: false
questions:
  - P(count(red) >= 2)
