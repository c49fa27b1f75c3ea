unknowns: [n, x, stake]
stages:
  - name: Marble
    urn: {green: 4, clear: n - 4}
    repeat: 2
    replace: false
  - name: Coin
    branches: {heads: x, tails: rest}
  - name: Light
    branches: {lit: unknown, dark: rest}
payoff: {always: -stake, lit: 10}
facts:
  - P(all(green)) = 1/6
  - P(heads) * P(tails) = 3/16
  - x < 1/2
  - P(dark) = 0.8
  - E(payoff) = 0
questions: [n, x, stake]
