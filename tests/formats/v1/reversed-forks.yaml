title: Every kind of fork
text: 'A machine makes a part.

  Good parts go on to be packed.'
stages: [Van, Box, Part, Machine]
chronology: [Machine, Part, Box, Van]
tree:
  early:
    p: 0.11125
    then:
      Full: 0
      empty:
        p: 1
        then:
          good:
            p: 1
            then: {old: 35/89, new: 54/89}
  late:
    p: 0.84875
    then:
      Full:
        p: 502/679
        then:
          good:
            p: 1
            then: {old: 35/251, new: 216/251}
      empty:
        p: 89/679
        then:
          good:
            p: 1
            then: {old: 35/89, new: 54/89}
      (none):
        p: 88/679
        then:
          usable:
            p: 1
            then: {old: 5/11, new: 6/11}
  (none):
    p: 0.04
    then:
      (none):
        p: 1
        then:
          scrap:
            p: 1
            then: {old: 0.625, new: 0.375}
labels:
  Machine = old: Old machine
  Part: Quality
  Van = late: Too late
questions:
- P(old | scrap)
- ask: P(full)
  text: Is the box full?
  answer: 0.6275
  tolerance: 0.001
  points: 2
- P(early)
- P(Box = (none))
