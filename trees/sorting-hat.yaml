title: The damaged Sorting Hat
text: >-
  A new student is equally likely to belong in each of the four houses. The damaged Hat says "Slytherin" for
  every Slytherin and for 20% of each other house. Within a house, the score on a placement test does not
  depend on what the Hat says.
stages:
  - name: House
    branches: {Slytherin: 0.25, Gryffindor: 0.25, Ravenclaw: 0.25, Hufflepuff: 0.25}
  - name: Hat
    given:
      House = Slytherin: {Slytherin: 1, other: 0}
      otherwise: {Slytherin: 0.2, other: rest}
  - name: Score
    outcomes: [Excellent, Outstanding, Acceptable, Poor]
    given:
      House = Slytherin: [0.80, 0.10, 0.05, 0.05]
      House = Gryffindor: [0.05, 0.20, 0.70, 0.05]
      House = Ravenclaw: [0.05, 0.80, 0.15, 0]
      House = Hufflepuff: [0, 0.10, 0.25, 0.65]
labels: {Hat = Slytherin: Says Slytherin, other: Says another house}
questions:
  - ask: P(Hat = Slytherin)
    text: How likely is it that the Hat says "Slytherin"?
    answer: 0.4
  - ask: P(Hat = Slytherin, Score = Excellent)
    text: How likely is that verdict together with an Excellent score?
    answer: 0.2050
  - ask: P(House = Slytherin | Hat = Slytherin, Score = Excellent)
    text: A student gets both. How likely is it that they belong in Slytherin?
    answer: 0.975
  - ask: P(House = Gryffindor | Hat = Slytherin, Score = Excellent)
    text: And in Gryffindor?
    answer: 0.0122
  - ask: P(House = Ravenclaw | Hat = Slytherin, Score = Excellent)
    text: And in Ravenclaw?
    answer: 1.2%
  - ask: P(House = Hufflepuff | Hat = Slytherin, Score = Excellent)
    text: And in Hufflepuff?
    answer: 0
figures:
  sorting-hat:
    focus: Hat = Slytherin, Score = Excellent
    highlight: P(House = Slytherin | Hat = Slytherin, Score = Excellent)
  sorting-hat-table:
    view: table
    highlight: P(House | Hat = Slytherin, Score = Excellent)
