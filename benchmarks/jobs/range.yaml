stages:
  - name: Die
    branches: 1..60
    repeat: 12
questions:
  - Var(max(Die) - min(Die))
