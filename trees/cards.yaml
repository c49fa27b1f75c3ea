title: One card from a pack of 52
text: One card is drawn from a shuffled pack of 52. Note its colour, and then its suit.
stages:
  - name: Colour
    branches: [red, black]
  - name: Suit
    given:
      red: {weights: {hearts: 13, diamonds: 13}}
      black: {weights: {clubs: 13, spades: 13}}
questions:
  - ask: P(red)
    text: How likely is a red card?
    answer: 13/52 + 13/52
  - ask: P(hearts or diamonds)
    text: Use the sum rule to find the probability of a heart or a diamond.
    answer: 1/2
figures:
  cards: {highlight: P(red)}
