stages:
  - name: Die
    branches: 1..6
    repeat: 300
questions:
  - P(sum(Die) >= 1100)
