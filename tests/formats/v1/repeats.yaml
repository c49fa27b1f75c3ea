stages:
  - name: Die
    branches: 1..6
    repeat: [Red, Blue]
  - name: Sweet
    urn: {lemon: 2, lime: 3}
    repeat: 2
    replace: false
  - name: Ticket
    urn: {win: 1, lose: 3}
    repeat: 3
    replace: true
    until: last = win
labels: {Red: Red die, "Sweet[1]": First sweet}
payoff: {always: -1, same(Die): 2 * Red, otherwise: $0.50}
questions:
  - P(Red + Blue = 7)
  - P(all(lemon))
  - P(any(win))
  - E(payoff)
