title: A fairground game
text: >-
  For a stake of 2 you spin a wheel twice. One quarter of the wheel is gold.
  Two golds pay 12, and a single gold pays 3.
stages:
  - name: Spin
    branches: {gold: 1/4, plain: rest}
    repeat: 2
payoff:
  always: -2
  count(gold) = 2: 12
  count(gold) = 1: 3
questions:
  - ask: E(payoff)
    text: What do you gain or lose per game, on average?
    answer: -1/8
  - ask: P(payoff > 0)
    text: How likely are you to come out ahead?
    answer: 7/16
