title: Will it rain?
text: >-
  The chance of rain today (A) is 0.6. If it rains today, the chance of rain tomorrow (B) is 2/3.
  If today is dry, tomorrow is dry too with probability 0.625.
stages:
  - name: Today
    branches: {A: 0.6, ¬A: rest}
  - name: Tomorrow
    given:
      A: {B: 2/3, ¬B: rest}
      ¬A: {B: rest, ¬B: 0.625}
labels: {A: Rain today, ¬A: Dry today, B: Rain tomorrow, ¬B: Dry tomorrow}
questions:
  - ask: P(B)
    text: How likely is rain tomorrow?
    answer: 0.55
  - ask: P(A | B)
    text: The second day was wet. How likely is it that the first was wet too?
    answer: 8/11
  - ask: P(A | ¬B)
    text: The second day was dry. How likely is it that the first was wet?
    answer: 4/9
figures:
  rain: {}
  rain-reversed: {reverse: true}
