symbols: [p]
let: {n: 4}
stages:
  - {name: Toss, branches: {heads: p, tails: rest}, repeat: n}
questions:
  - {ask: "P(Toss[1] = heads | count(heads) >= 2)", answer: p}
  - {ask: Var(count(heads)), answer: 4p(1 - p)}
