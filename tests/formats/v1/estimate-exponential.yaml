estimate:
  name: λ
  prior: gamma(shape=2, scale=5)
  likelihood: exponential(rate=λ)
  data: [0.3, 1/2]
questions:
  - E(λ | data)
