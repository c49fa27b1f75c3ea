title: Wait, test or treat?
text: >
  A patient has an infection with probability 30%. Untreated, it costs 40 days of illness, and treated, 8.
  The treatment's side effects cost anyone 10 days. A test costs 1 day. It finds 90% of infections,
  and is positive for 15% of other patients.
let: {prevalence: 0.3}
goal: min
stages:
  - {name: Plan, decision: [test, no test]}
  - {name: Patient, hidden: true, branches: {infected: prevalence, clear: rest}}
  - name: Result
    given:
      no test: skip
      infected: {positive: 0.9, negative: rest}
      clear: {positive: 0.15, negative: rest}
  - {name: Care, decision: [treat, wait]}
payoff:
  test: 1
  treat: 10
  treat, infected: 8
  wait, infected: 40
questions:
  - {ask: E(payoff), text: "How many days are lost on average under the best plan?", answer: 8.11}
  - {ask: P(treat), text: "How likely is the patient to be treated under it?", answer: 0.375}
  - {ask: EVSI(Result), text: "How many days does the test's result save?", answer: 4.89}
figures:
  test-or-treat: {}
  test-or-treat-thresholds: {view: curve, vary: prevalence=0..1}
