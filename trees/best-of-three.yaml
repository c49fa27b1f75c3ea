title: Best of three
text: A player wins each set with probability 0.7. The match ends as soon as either side has won two sets.
stages:
  - name: Set
    branches: {won: 0.7, lost: rest}
    until: count(won) = 2 or count(lost) = 2
questions:
  - ask: P(count(won) = 2)
    text: How likely is the player to win the match?
    answer: 0.784
  - ask: E(count(Set))
    text: How many sets does a match last on average?
    answer: 2.42
figures:
  best-of-three: {highlight: P(count(won) = 2)}
