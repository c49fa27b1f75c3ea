let: {p: 1/13983816, n: 5200}
stages:
  - name: Week
    branches: {win: p, lose: rest}
    until: any(win)
questions:
  - P(count(Week) <= n)
