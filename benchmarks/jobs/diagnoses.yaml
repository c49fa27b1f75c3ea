stages:
  - name: Plant
    branches: {mutant: 0.001, normal: rest}
  - name: Spell
    repeat: 2000
    given:
      mutant: {flagged: 0.99, cleared: rest}
      normal: {flagged: 0.02, cleared: rest}
questions:
  - P(mutant | count(flagged) >= 61)
