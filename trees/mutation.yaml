title: Is the plant a mutant?
text: >-
  One plant in a thousand is a mutant (M). A spell gives the verdict "mutant" (D) for 99% of mutants,
  and also for 2% of normal plants.
let: {prevalence: 0.001}
stages:
  - name: Plant
    branches: {M: prevalence, ¬M: rest}
  - name: Spell
    given:
      M: {D: 0.99, ¬D: rest}
      ¬M: {D: 0.02, ¬D: rest}
labels: {M: Mutant, ¬M: Normal, D: Says mutant, ¬D: Says normal}
questions:
  - ask: P(D)
    text: How likely is the verdict "mutant"?
    answer: 0.02097
  - ask: P(M | D)
    text: The spell says "mutant". How likely is it to be right?
    answer: 4.7%
  - ask: P(M | ¬D)
    text: The spell says "normal". How likely is it that the plant is a mutant all the same?
    answer: 0.001%
  - ask: odds(M)
    text: What are the prior odds of a mutant?
    answer: "1:999"
  - ask: BF(M | D)
    text: By what factor does the verdict "mutant" change those odds?
    answer: 49.5
figures:
  mutation: {}
  mutation-reversed: {reverse: true}
  mutation-counts: {counts: 100000 plants}
  mutation-evidence: {highlight: P(D)}
  mutation-says-mutant: {highlight: P(M | D)}
  mutation-says-normal: {highlight: P(M | ¬D)}
  mutation-double: {view: double, counts: 100000 plants}
  mutation-icons: {view: icons, highlight: P(M | D)}
  mutation-prevalence: {view: curve, vary: prevalence=0..10%, highlight: P(M | D)}
