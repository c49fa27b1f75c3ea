stages:
  - name: Die
    branches: 1..40
    repeat: 30
questions:
  - P(distinct(Die) >= 22)
