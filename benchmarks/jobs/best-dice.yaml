stages:
  - name: Die
    branches: 1..30
    repeat: 60
questions:
  - P(highest(Die, 12) >= 330)
