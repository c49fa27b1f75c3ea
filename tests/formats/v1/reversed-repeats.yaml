let: {prize: 6}
stages:
- Coin[2]
- Coin[1]
- {name: Second, step: 'Draw[2]'}
- {name: First, step: 'Draw[1]'}
chronology: [Draw, Coin]
tree:
  H:
    p: 1/4
    then:
      T:
        p: 1
        then:
          red:
            p: 1/3
            then: {blue: 1}
          blue:
            p: 2/3
            then: {red: 1/2, blue: 1/2}
  T:
    p: 1/4
    then:
      T:
        p: 1
        then:
          red:
            p: 1/3
            then: {blue: 1}
          blue:
            p: 2/3
            then: {red: 1/2, blue: 1/2}
  (none):
    p: 1/2
    then:
      H:
        p: 1
        then:
          red:
            p: 1/3
            then: {blue: 1}
          blue:
            p: 2/3
            then: {red: 1/2, blue: 1/2}
labels:
  Draw = red: Red ball
payoff:
  all(blue): prize
questions:
- P(last = H)
- ask: E(payoff)
  text: What is won?
  answer: 2
  tolerance: 0.1
  points: 2
- P(First = red | Second = blue)
