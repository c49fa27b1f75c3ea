title: Gambler's ruin
text: A gambler starts with 3 coins and stakes one at a time, winning each bet with probability 0.45, until she has 7 or none.
let: {start: 3, goal: 7, p: 0.45}
define: {fortune: start + sum(Bet)}
stages:
  - name: Bet
    branches: {+1: p, -1: rest}
    until: fortune = 0 or fortune = goal
questions:
  - ask: P(fortune = goal)
    text: How likely is she to reach 7 coins?
    answer: 1974861/7352101
  - ask: E(count(Bet))
    text: How many bets does she make, on average?
    answer: 82322760/7352101
figures:
  ruin: {view: states, highlight: P(fortune = goal)}
