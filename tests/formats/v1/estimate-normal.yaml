estimate:
  name: μ
  prior: normal(mean=100, sd=15)
  likelihood: normal(mean=μ, var=225)
  data: [110, 120.5]
questions:
  - E(μ | data)
