title: Two fair tosses
text: A fair coin is tossed twice.
stages:
  - name: Toss
    branches: [heads, tails]
    repeat: [First toss, Second toss]
questions:
  - ask: P(all(heads))
    text: How likely is it that both tosses land heads?
    answer: 1/4
figures:
  coins: {}
  coins-down: {direction: down}
