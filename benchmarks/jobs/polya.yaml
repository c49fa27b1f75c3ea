let: {n: 10}
stages:
  - name: Draw
    repeat: n
    weights: {red: 2 + count(red), blue: 3 + count(blue)}
questions:
  - P(count(red) >= n / 2)
  - P(Draw[1] = red | Draw[-1] = red)
