title: Probability is area under the density
text: Test scores have a normal distribution with mean 100 and standard deviation 15.
estimate:
  name: Score
  prior: normal(mean=100, sd=15)
questions:
  - ask: P(Score < 81)
    text: How likely is a score below 81?
    answer: 10%
  - ask: P(108 < Score < 113)
    text: How likely is a score between 108 and 113?
    answer: 10%
figures:
  normal-areas:
    highlight: [P(Score < 81), P(108 < Score < 113)]
