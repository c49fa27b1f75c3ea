stages:
  - name: Day
    repeat: 365
    given:
      last = wet: {wet: 2/3, dry: rest}
      otherwise: {wet: 3/8, dry: rest}
questions:
  - P(count(wet) > 200)
