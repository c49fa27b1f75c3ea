title: The birthday problem
text: >-
  There are {n} people in a room. Each is equally likely to have any of 365 birthdays, whatever those of the others.
let: {n: 23}
stages:
  - {name: Birthday, branches: 1..365, repeat: n}
define:
  shared: not different(Birthday)
questions:
  - ask: P(shared)
    text: How likely is it that at least two of them share a birthday?
    answer: 0.5073
  - ask: E(distinct(Birthday))
    text: On how many days of the year, on average, does somebody in the room have a birthday?
    answer: 22.32
  - ask: least(n, P(shared) >= 99%)
    text: How many people make a shared birthday at least 99% likely?
    answer: 57
figures:
  birthdays: {view: curve, vary: n=1..60, highlight: P(shared)}
