# Jobs near or past the limits: a scenario, and the command that is run on it.
A walk in the plane until it returns:
  - "stages: [{name: S, branches: [n, s, e, w], repeat: 2000, until: 'count(n) = count(s) and count(e) = count(w)'}]"
  - solve E(count(S))
A walk in the plane until it leaves a square:
  - "stages: [{name: S, branches: [n, s, e, w], repeat: 3000, until: 'abs(count(n) - count(s)) = 400 or abs(count(e) - count(w)) = 400'}]"
  - solve E(count(S))
A walk in the plane with no bound:
  - "stages: [{name: S, branches: [n, s, e, w], until: 'count(n) = count(s) and count(e) = count(w)'}]"
  - solve E(count(S))
A walk on a line until it returns:
  - "stages: [{name: S, branches: [u, d], repeat: 5000, until: count(u) = count(d)}]"
  - solve E(count(S))
A far longer walk on a line:
  - "stages: [{name: S, branches: [u, d], repeat: 100000, until: count(u) = count(d)}]"
  - solve E(count(S))
Votes until a tie:
  - "stages: [{name: S, urn: {a: 6000, b: 4000}, replace: false, until: count(a) = count(b) or count(S) = 10000}]"
  - solve E(count(S))
A large urn until one colour has many:
  - "stages: [{name: S, urn: {a: 3000, b: 4000, c: 3000}, replace: false, until: count(a) = 500 or count(b) = 700}]"
  - solve E(count(S))
A large urn until a lead:
  - "stages: [{name: S, urn: {a: 3000, b: 4000}, replace: false, until: count(b) - count(a) = 900}]"
  - solve E(count(S))
A race to 2,000:
  - "stages: [{name: S, branches: [a, b], until: count(a) = 2000 or count(b) = 2000}]"
  - solve E(count(S))
A race of three with a bound:
  - "stages: [{name: S, branches: [a, b, c], repeat: 900, until: count(a) = 300 or count(b) = 300 or count(c) = 300}]"
  - solve E(count(S))
Days until a shared birthday among 60:
  - "stages: [{name: S, branches: 1..365, repeat: 60, until: not different(S)}]"
  - solve E(sum(S))
A distant total:
  - "stages: [{name: S, branches: 1..6, repeat: 100000, until: sum(S) > 200000}]"
  - solve E(count(S))
A tail of 100,000 dice:
  - "stages: [{name: S, branches: 1..6, repeat: 100000}]"
  - solve 'P(sum(S) = 350000)'
Every sequence of 40 dice:
  - "stages: [{name: S, branches: 1..6, repeat: 40}]"
  - solve P(S)
Three counts multiplied:
  - "stages: [{name: S, branches: 1..6, repeat: 2000}]"
  - solve 'P(count(1) * count(2) > count(3) * count(4))'
Two counts over a chain:
  - "stages: [{name: S, repeat: 3000, given: {last = a: {a: 0.5, b: 0.3, c: rest}, otherwise: [a, b, c]}}]"
  - solve 'P(count(a) * count(b) > 1000000)'
Pólya's urn with five colours:
  - "stages: [{name: S, repeat: 500, weights: {a: 1 + count(b), b: 1 + count(c), c: 1 + count(d), d: 1 + count(e), e: 1 + count(a)}}]"
  - solve 'P(last = a)'
Friedman's urn:
  - "stages: [{name: S, repeat: 5000, weights: {a: 1 + count(b), b: 2 + count(a)}}]"
  - solve 'P(last = a)'
100,000 options against a die:
  - "{stages: [{name: Order, decision: 1..100000}, {name: Demand, branches: 1..100}], payoff: {always: 'min(Order, Demand) * 3 - Order'}}"
  - solve E(payoff)
2,000 options against 2,000 outcomes:
  - "{stages: [{name: Order, decision: 1..2000}, {name: Demand, branches: 1..2000}], payoff: {always: 'min(Order, Demand) * 3 - Order'}}"
  - solve E(payoff)
5,000 options before 300 tosses:
  - "{stages: [{name: Guess, decision: 1..5000}, {name: T, branches: [h, t], repeat: 300}], payoff: {always: '-abs(Guess - count(h))'}}"
  - solve E(payoff)
100,000 rounds of keep or roll:
  - "{stages: [{repeat: 100000, until: 'C[-1] = keep', stages: [{name: R, branches: 1..6}, {name: C, decision: [keep, again]}]}], payoff: {always: 'R[-1]'}}"
  - solve E(payoff)
A long ruin in a letter:
  - "{symbols: [p], stages: [{name: S, branches: {u: p, d: rest}, until: abs(count(u) - count(d)) = 300}]}"
  - solve E(count(S))
5,000 tosses in a letter:
  - "{symbols: [p], stages: [{name: S, branches: {u: p, d: rest}, repeat: 5000}]}"
  - solve 'P(count(u) > 2500)'
An urn in two letters:
  - "{symbols: [r, b], stages: [{name: S, urn: {red: r, blue: b}, replace: false, repeat: 300}]}"
  - solve 'P(count(red) > 150)'
20 draws from an urn in two letters:
  - "{symbols: [r, b], stages: [{name: S, urn: {red: r, blue: b}, replace: false, repeat: 20}]}"
  - solve 'P(count(red) > 10)'
An urn in one letter:
  - "{symbols: [r], stages: [{name: S, urn: {red: r, blue: 500}, replace: false, repeat: 300}]}"
  - solve 'P(count(red) > 150)'
Pólya's urn in three letters:
  - "{symbols: [r, b, c], stages: [{name: S, weights: {red: r + c * count(red), blue: b + c * count(blue)}, repeat: 100}]}"
  - solve 'P(count(red) > 50)'
A chain in two letters:
  - "{symbols: [p, q], stages: [{name: S, repeat: 300, given: {last = a: {a: p, b: rest}, otherwise: {a: q, b: rest}}}]}"
  - solve 'P(count(a) > 150)'
A game to 30 in two letters:
  - "{symbols: [p, q], stages: [{name: S, branches: {a: p, b: q, c: rest}, until: abs(count(a) - count(b)) = 30}]}"
  - solve E(count(S))
A hopeless search:
  - "{let: {n: 3}, stages: [{name: S, branches: 1..6, repeat: n}]}"
  - solve 'least(n, P(sum(S) = 3 * n) > 0.9)'
A figure of a million leaves:
  - "stages: [{name: S, branches: [h, t], repeat: 20}]"
  - render -o out.svg
A PNG of 16,384 leaves:
  - "stages: [{name: S, branches: [h, t], repeat: 14}]"
  - render -o out.png
A PowerPoint slide of 16,384 leaves:
  - "stages: [{name: S, branches: [h, t], repeat: 14}]"
  - render -o out.pptx
TikZ of 16,384 leaves:
  - "stages: [{name: S, branches: [h, t], repeat: 14}]"
  - render -o out.tex
Frames of 16,384 leaves:
  - "stages: [{name: S, branches: [h, t], repeat: 14}]"
  - render --steps -o out.svg
A figure of a large urn:
  - "stages: [{name: S, urn: 1..49, replace: false, repeat: 6}]"
  - render -o out.svg
The states of a long walk:
  - "stages: [{name: S, branches: [n, s, e, w], repeat: 500}]"
  - render --view states -o out.svg
Reversing a million leaves:
  - "stages: [{name: S, urn: {a: 30, b: 30}, replace: false, repeat: 20}]"
  - reverse
Reversing a lottery:
  - "stages: [{name: S, urn: 1..49, replace: false, repeat: 6}]"
  - reverse
The working of a long chain:
  - "stages: [{name: S, repeat: 2000, given: {last = a: {a: 0.7, b: rest}, otherwise: [a, b]}}]"
  - solve --explain 'P(count(a) > 1200)'
A billion simulated runs:
  - "stages: [{name: S, branches: 1..6, repeat: 1000}]"
  - solve --simulate 1000000000 'P(sum(S) > 3500)'
A sweep of a million points:
  - "{let: {p: 0.5}, stages: [{name: S, branches: {h: p, t: rest}}]}"
  - solve --vary p=0..1 --points 1000000 P(h)
A sheet with a tree of a million leaves:
  - "{stages: [{name: S, branches: 1..1000}, {name: T, branches: 1..1000}], questions: [P(S = T)]}"
  - worksheet --key key.pdf -o out.pdf
More variants than there are numbers:
  - "{let: {n: {pick: 2..6}}, stages: [{name: S, branches: [h, t], repeat: n}], questions: [P(any(h))]}"
  - worksheet --variants 1000 -o out.pdf
A requirement that no variant meets:
  - "{let: {n: {pick: 2..300}, m: {pick: 2..300}}, require: ['P(any(h)) < 0.1'], stages: [{name: S, branches: [h, t], repeat: n + m}], questions: [P(any(h))]}"
  - worksheet --variants 3 -o out.pdf
Marking the tree of 300 draws:
  - "stages: [{name: S, urn: {r: 400, b: 400}, replace: false, repeat: 300}]"
  - check --tree job.yaml
Two dice of 2,000 sides:
  - "stages: [{name: A, branches: 1..2000}, {name: B, branches: 1..2000}]"
  - solve 'P(A * B > 100 * max(A, B) + A)'
Two dice of 20,000 sides:
  - "stages: [{name: A, branches: 1..20000}, {name: B, branches: 1..20000}]"
  - solve 'P(A * B > 100 * max(A, B) + A)'
A die with up to 20,000 sides:
  - "stages: [{name: N, branches: 1..20000}, {name: M, branches: 1..N}]"
  - solve E(M)
Two of 20,000 tickets:
  - "stages: [{name: A, urn: 1..20000, replace: false, repeat: 2}]"
  - solve 'P(A[1] < A[2])'
Marking the tree of a lottery:
  - "stages: [{name: S, urn: 1..49, replace: false, repeat: 6}]"
  - check --tree job.yaml
A figure of 20 options against 3,000 outcomes:
  - "{stages: [{name: Order, decision: 1..20}, {name: Demand, branches: 1..3000}], payoff: {always: 'min(100 * Order, Demand) * 3 - 100 * Order'}}"
  - render -o out.svg
