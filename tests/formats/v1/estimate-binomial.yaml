estimate:
  name: θ
  prior: uniform(0, 1)
  likelihood: binomial(n=40, p=θ)
  data: 18
questions:
  - E(θ | data)
