stages:
  - {name: Plant, branches: {M: 0.001, ¬M: rest}}
  - name: Spell
    given:
      M: {D: 0.99, ¬D: rest}
      ¬M: {D: 0.02, ¬D: rest}
questions:
  - P(M | D)
