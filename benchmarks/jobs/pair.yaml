stages:
  - {name: A, branches: 1..200}
  - {name: B, branches: 1..200}
questions:
  - E(max(A, B) * min(A, B) mod 100)
