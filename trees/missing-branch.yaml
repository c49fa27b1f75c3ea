title: Late for school
text: >-
  A pupil takes the bus on 40% of days and cycles on the others. She is late on 15% of bus days,
  and on 9% of all days.
stages:
  - name: Journey
    branches: {bus: 0.4, bike: rest}
  - name: Arrival
    given:
      bus: {late: 0.15, on time: rest}
      bike: {late: unknown, on time: rest}
facts:
  - P(late) = 0.09
questions:
  - ask: P(late | bike)
    text: On what share of her cycling days is she late?
    answer: 0.05
  - ask: P(bus | late)
    text: She is late today. How likely is it that she took the bus?
    answer: 2/3
figures:
  missing-branch: {derived: true}
  missing-branch-table: {view: table, counts: 100 days}
  missing-branch-area: {view: area, highlight: P(bus | late)}
