estimate:
  name: λ
  prior: exponential(mean=0.5)
  likelihood: gamma(shape=2, rate=2 * λ)
  data: [1, 2]
questions:
  - E(λ | data)
