let: {n: 6}
stages:
  - {name: Step, branches: {+1: 0.45, -1: rest}, until: broke or rich}
define:
  purse: 3 + sum(Step)
  broke: purse = 0
  rich: purse = n
questions:
  - P(rich)
  - E(count(Step))
