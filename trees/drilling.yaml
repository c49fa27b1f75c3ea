title: Survey before drilling for water?
text: >
  A farm can drill a well for 60 thousand. A strong spring is worth 220 thousand and a weak one 80 thousand.
  In this valley, 20% of sites have a strong spring and 30% a weak one. A survey costs 5 thousand. It is promising
  at 90% of sites with a strong spring, 60% of those with a weak one, and 20% of dry ones.
let: {price: 5, cost: 60, worth: 220, prior: 0.2}
stages:
  - {name: Plan, decision: [survey, no survey]}
  - {name: Spring, hidden: true, branches: {strong: prior, weak: 0.3, dry: rest}}
  - name: Report
    given:
      no survey: skip
      strong: {promising: 0.9, poor: rest}
      weak: {promising: 0.6, poor: rest}
      dry: {promising: 0.2, poor: rest}
  - {name: Action, decision: [drill, walk away]}
payoff:
  survey: -price
  drill: -cost
  drill, strong: worth
  drill, weak: 80
questions:
  - {ask: E(payoff), text: "What is the expected gain of the best plan?", answer: 21.4}
  - {ask: E(payoff | do(no survey)), text: "What is it without a survey?", answer: 8}
  - {ask: EVSI(Report), text: "What is the most that the survey is worth?", answer: 18.4}
  - {ask: EVPI(Spring), text: "What would it be worth to know the ground for certain?", answer: 30}
figures:
  drilling: {}
  drilling-blank: {blank: all, theme: print}
  drilling-price: {view: curve, vary: price=0..30}
  drilling-tornado: {view: tornado, vary: [price=0..25, cost=40..80, worth=160..280, prior=0.1..0.3]}
