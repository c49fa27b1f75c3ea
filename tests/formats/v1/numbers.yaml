let:
  point: 0.6
  bare: .6
  comma: 0,6
  small: 0,047
  power: 1e-3
  spaced: 1 000 000
  grouped: 1,000,000
  percent: 60%
  apart: 60 %
  third: 33⅓%
  slash: 2/3
  sign: ½
  mixed: 1 1/2
  rate: 1 in 1000
  part: 3 out of 5
  formula: 1 - 0.9^3
  derived: 2 * (rate + power) / 4
tree: {a: formula, b: rest}
questions: [point, bare, comma, small, power, spaced, grouped, percent, apart, third, slash, sign, mixed, rate, part, P(a), derived]
