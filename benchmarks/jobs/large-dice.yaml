stages:
  - name: Die
    branches: 1..240
    repeat: 20
questions:
  - P(sum(Die) >= 2600)
