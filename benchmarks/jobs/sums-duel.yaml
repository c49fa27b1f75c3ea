stages:
  - {name: A, branches: 1..100, repeat: 5}
  - {name: B, branches: 1..60, repeat: 8}
questions:
  - P(sum(A) > sum(B))
