stages: [Age, Score, Passed]
tree:
  0-9:
    p: 4/10
    then:
      1:
        p: 3/4
        then: {yes: 3/3}
      1.5:
        p: 1/4
        then: {no: 1}
  10-19:
    p: 6/10
    then:
      01:
        p: 2/6
        then: {yes: 2/2}
      2: 4/6
