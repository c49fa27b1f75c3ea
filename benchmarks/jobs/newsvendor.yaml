stages:
  - {name: Order, decision: 1..200}
  - {name: Demand, branches: 1..200}
payoff: {always: "5 * min(Order, Demand) - 2 * Order"}
questions:
  - E(payoff)
