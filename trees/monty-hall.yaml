title: The Monty Hall problem
text: >-
  A prize is behind one of three doors, and you pick the left one. The host, who knows where the prize is,
  opens another door with nothing behind it, choosing at random if both are empty.
stages:
  - name: Prize
    branches: [left, middle, right]
  - name: Opened
    given:
      Prize = left: [middle, right]
      Prize = middle: {right: 1}
      Prize = right: {middle: 1}
questions:
  - ask: P(Prize = middle | Opened = right)
    text: The host opens the right door. How likely are you to win if you switch to the middle one?
    answer: 2/3
figures:
  monty-hall: {highlight: P(Prize = middle | Opened = right)}
