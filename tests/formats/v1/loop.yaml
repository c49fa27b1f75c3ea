stages:
  - name: Toss
    branches: {heads: 1/4, tails: rest}
    until: last = heads
questions: [E(count(Toss)), P(count(Toss) > 2)]
