title: One card from a pack of 52
text: One card is drawn from a shuffled pack of 52. Note its colour, and then its suit.
stages:
  - name: Colour
    weights: {red: 26, black: 26}
  - name: Suit
    given:
      red: {hearts: 1/2, diamonds: 1/2}
      black: {clubs: 1/2, spades: 1/2}
questions:
  - ask: P(red)
    text: How likely is a red card?
    answer: 13/52 + 13/52
  - ask: P(hearts or diamonds)
    text: Use the sum rule to find the probability of a heart or a diamond.
    answer: 1/2
figures:
  cards: {highlight: P(red)}
