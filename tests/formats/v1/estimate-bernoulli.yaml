estimate:
  name: θ
  prior: beta(2, 3)
  likelihood: bernoulli(θ)
  data: {1: 18, 0: 22}
questions:
  - E(θ | data)
