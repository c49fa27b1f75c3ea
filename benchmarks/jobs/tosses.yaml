let: {n: 3000}
stages:
  - name: Toss
    branches: {heads: 0.3, tails: rest}
    repeat: n
questions:
  - P(count(heads))
