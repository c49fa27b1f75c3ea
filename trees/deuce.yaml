title: A tennis game from deuce
text: The server wins each point with probability 0.6. From deuce, the first to lead by two points takes the game.
stages:
  - name: Point
    branches: {won: 0.6, lost: rest}
    until: abs(count(won) - count(lost)) = 2
questions:
  - ask: P(last = won)
    text: How likely is the server to take the game?
    answer: 9/13
  - ask: E(count(Point))
    text: How many more points are played, on average?
    answer: 50/13
figures:
  deuce: {depth: 4}
  deuce-states: {view: states}
