stages:
  - {name: Match, branches: {win: 0.45, draw: 0.25, loss: rest}, repeat: 380}
questions:
  - P(3 * count(win) + count(draw) >= 620)
