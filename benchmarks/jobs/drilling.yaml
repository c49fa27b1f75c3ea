stages:
  - {name: Plan, decision: [survey, no survey]}
  - {name: Spring, hidden: true, branches: {strong: 0.2, weak: 0.3, dry: rest}}
  - name: Report
    given:
      no survey: skip
      strong: {promising: 0.9, poor: rest}
      weak: {promising: 0.6, poor: rest}
      dry: {promising: 0.2, poor: rest}
  - {name: Action, decision: [drill, walk away]}
payoff:
  survey: -5
  drill: -60
  drill, strong: 220
  drill, weak: 80
questions:
  - E(payoff)
