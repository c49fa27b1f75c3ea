estimate:
  name: x
  prior: cauchy(0, 1)
  likelihood: normal(mean=x, sd=1)
  data: [-1, 1]
questions:
  - P(x > 0 | data)
