estimate:
  name: size
  prior: lognormal(meanlog=0, sdlog=1)
questions: [median(size)]
