estimate:
  name: λ
  prior: gamma(shape=2, rate=0.2)
  likelihood: poisson(λ)
  data: [7, 8, 19]
questions:
  - E(λ | data)
labels: {λ: Calls per hour}
figures:
  update: {view: update, range: [0, 30]}
  counts: {view: likelihood, at: [2, 5]}
  tree: {cuts: [5, 10]}
