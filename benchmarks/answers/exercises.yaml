# The exercises that the typed answers belong to, by name.
sweets:
  stages: [{name: Sweet, urn: {red: 4, green: 6}, repeat: 2, replace: false}]
screening:
  stages:
    - {name: Status, branches: {ill: 0.01, well: rest}}
    - {name: Test, given: {ill: {pos: 0.9, neg: rest}, well: {pos: 0.09, neg: rest}}}
dice:
  stages: [{name: Die, branches: 1..6, repeat: 3}]
bus:
  stages:
    - {name: Weather, branches: {rain: 0.3, dry: rest}}
    - {name: Bus, given: {rain: {late: 0.4, punctual: rest}, dry: {late: 0.15, punctual: rest}}}
buttons:
  unknowns: [n]
  stages: [{name: Button, urn: {brass: 5, other: n - 5}, repeat: 2, replace: false}]
  facts: ["P(all(brass)) = 2/9"]
heights:
  estimate: {name: X, prior: "normal(mean=100, sd=15)"}
commute:
  stages: [Weather, Bus]
  tree:
    wet: {p: 0.35, then: {late: 0.4, punctual: 0.6}}
    dry: {p: 0.65, then: {late: 0.1, punctual: 0.9}}
  questions:
    - {ask: "P(dry | late)", precision: 3 dp}
socks:
  stages:
    - {name: Sock, urn: {black: 5, white: 3}, repeat: 2, replace: false}
  questions:
    - {ask: P(any(white)), precision: lowest terms}
raffle:
  stages:
    - {name: Prize, branches: {0: 0.7, 5: 0.25, 20: 0.05}}
jar:
  unknowns: [n]
  stages:
    - {name: Bead, urn: {blue: 4, other: n - 4}, repeat: 2, replace: false}
  facts:
    - P(all(blue)) = 1/11
penalties:
  stages:
    - {name: Kick, branches: {goal: 0.8, miss: 0.2}, repeat: 3}
  questions:
    - {ask: P(count(goal) = 2), precision: exact}
factory:
  stages: [Machine, Part]
  tree:
    old: {p: 0.3, then: {faulty: 0.06, sound: 0.94}}
    new: {p: 0.7, then: {faulty: 0.01, sound: 0.99}}
  questions:
    - {ask: "P(new | sound)", precision: 2 sf}
counters:
  text: A bag holds 3 yellow and 8 purple counters. Priya takes two without looking.
  stages:
    - {name: Draw, urn: {yellow: 3, purple: 8}, repeat: 2, replace: false}
  questions:
    - {ask: P(count(yellow) = 1), text: Work out the probability that she takes one of each colour.}
    - {ask: P(all(purple)), text: Work out the probability that both counters are purple.}
alarm:
  text: A smoke alarm in a workshop sounds on some days when there is no fire.
  stages:
    - {name: Workshop, branches: {fire: 0.02, safe: rest}}
    - {name: Alarm, given: {fire: {rings: 0.95, silent: rest}, safe: {rings: 0.05, silent: rest}}}
serves:
  text: Tom serves four times. Each serve is in with probability 0.7.
  stages:
    - {name: Serve, branches: {good: 0.7, fault: 0.3}, repeat: 4}
