stages:
  - {name: A, branches: 1..300}
  - {name: B, branches: 1..300}
  - {name: C, branches: 1..300}
questions:
  - P(A > B and A > C)
