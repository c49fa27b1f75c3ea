stages:
  - {name: Day, branches: 1..365, repeat: 23}
questions:
  - P(sum(Day) > 4000)
