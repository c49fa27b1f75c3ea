stages:
  - {name: Sides, branches: 1..200}
  - {name: Die, branches: 1..Sides}
questions:
  - E(Die)
