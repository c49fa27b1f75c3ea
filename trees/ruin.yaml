title: Gambler's ruin
text: A gambler starts with 3 coins and stakes one at a time, winning each bet with probability 0.45, until she has 7 or none.
let: {start: 3, goal: 7, p: 0.45}
stages:
  - name: Bet
    branches: {+1: p, -1: rest}
    until: start + sum(Bet) = 0 or start + sum(Bet) = goal
