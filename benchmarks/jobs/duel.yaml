stages:
  - name: Die
    branches: 1..300
    repeat: 2
questions:
  - P(Die[1] > Die[2])
