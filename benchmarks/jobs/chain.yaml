let: {days: 2000}
stages:
  - name: Day
    repeat: days
    given:
      last = wet: {wet: 2/3, dry: rest}
      last = dry: {wet: 3/8, dry: rest}
      otherwise: {wet: 3/5, dry: rest}
questions:
  - P(Day[1] = wet | Day[-1] = wet)
