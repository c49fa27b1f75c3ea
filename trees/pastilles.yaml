title: How often do the pastilles work?
text: >-
  Students who take a puking pastille have a Poisson number of expulsions in the next hour, at an unknown
  rate λ. Before any trial, λ has a gamma distribution with shape 2 and rate 0.2. Three students try one
  pastille each, and have 7, 8 and 19 expulsions.
estimate:
  name: λ
  prior: gamma(shape=2, rate=0.2)
  likelihood: poisson(λ)
  data: [7, 8, 19]
labels: {λ: Expulsions per hour}
questions:
  - ask: E(λ | data)
    text: What is the posterior mean of the rate?
    answer: 11.25
  - ask: mode(λ | data)
    text: Which rate has the highest posterior density?
    answer: 10.94
  - ask: quantile(λ, 0.05 | data)
    text: Where does the central 90% credible interval start?
    answer: 8.3
  - ask: quantile(λ, 0.95 | data)
    text: Where does it end?
    answer: 14.5
  - ask: hdi(λ, 90% | data)
    text: Which is the shortest interval that holds 90% of the posterior?
    answer: 8.17 to 14.28
figures:
  pastilles:
    highlight: ["interval(λ, 90% | data)", mode(λ | data)]
  pastilles-poisson: {view: likelihood, at: [2, 5, 10, 15], title: Poisson counts at four rates}
  pastilles-prior: {view: prior, title: The rate before any trial}
  pastilles-tree: {cuts: [5, 10, 15], highlight: P(10 < λ < 15 | data)}
