stages:
  - {name: Toss, branches: [H, T], repeat: 1000, until: "Toss[-6..-1] = H"}
questions:
  - P(count(Toss) < 1000)
