title: A fair toss from a biased coin
text: >-
  A coin shows heads with probability p. It is tossed twice. If the two tosses differ,
  the first one counts.
symbols: [p]
stages:
  - name: Toss
    branches: {heads: p, tails: 1 - p}
    repeat: 2
questions:
  - text: Find the probability that the tosses differ.
    ask: P(not same(Toss))
    answer: 2p(1 - p)
  - text: Given that they differ, find the probability that the first is heads.
    ask: P(Toss[1] = heads | not same(Toss))
    answer: 1/2
  - text: Find the variance of the number of heads.
    ask: Var(count(heads))
    answer: 2p(1 - p)
figures:
  biased-coin: {highlight: P(not same(Toss))}
