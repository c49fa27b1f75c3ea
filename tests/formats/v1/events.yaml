events: [A, B]
facts:
  - P(A) = 0.3
  - P(B): 0.5
  - independent(A, B)
questions:
  - P(A or B)
  - P(¬A, B)
