title: A second opinion
text: >-
  One plant in a thousand is a mutant (M). Sprout and Longbottom each cast a spell on the same plant.
  Independently of the other, each gets the verdict "mutant" (D) for 99% of mutants and for 2% of normal plants.
stages:
  - name: Plant
    branches: {M: 0.001, ¬M: rest}
  - name: Spell
    repeat: [Sprout, Longbottom]
    given:
      M: {D: 0.99, ¬D: rest}
      ¬M: {D: 0.02, ¬D: rest}
labels: {M: Mutant, ¬M: Normal, D: Says mutant, ¬D: Says normal}
questions:
  - ask: P(M | Sprout = D)
    text: Sprout's spell says "mutant". How likely is a mutant now?
    answer: .047
  - ask: P(M | Sprout = D, Longbottom = D)
    text: Longbottom's spell agrees. How likely is a mutant now?
    answer: .71
figures:
  two-diagnoses: {highlight: "P(M | Sprout = D, Longbottom = D)"}
  two-diagnoses-after-sprout: {given: Sprout = D}
