title: Pólya's urn
text: >
  An urn holds 1 red ball and 2 blue ones. A ball is drawn at random, and goes back together with
  a new ball of its colour. This is done three times.
stages:
  - name: Draw
    repeat: 3
    weights: {red: 1 + count(red), blue: 2 + count(blue)}
questions:
  - {ask: "P(Draw[3] = red)", text: "How likely is the third ball to be red?", answer: 1/3}
  - {ask: P(count(red) = 2), text: "How likely are exactly two red balls?", answer: 1/5}
  - {ask: "P(Draw[1] = red | Draw[3] = red)", text: "The third is red. How likely is it that the first was?", answer: 1/2}
figures:
  polya: {highlight: P(count(red) = 2)}
  polya-states: {view: states}
