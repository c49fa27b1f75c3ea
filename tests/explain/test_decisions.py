"""The working for decision problems, against textbooks' answers and the oracle's random problems."""

from random import Random

import pytest

import probtree
from tests.explain.test_working import assert_true_throughout
from tests.solve.decisions.test_every_policy import problem_and_tree

# The Goferbroke Company of Hillier and Lieberman: 123 with the survey, EVPI 142.5, EVSI 53.
GOFERBROKE = """
stages:
  - {name: Plan, decision: [survey, no survey]}
  - {name: Land, hidden: true, branches: {oil: 0.25, dry: rest}}
  - name: Echo
    given: {no survey: skip, oil: {good: 0.6, poor: rest}, dry: {good: 0.2, poor: rest}}
  - {name: Action, decision: [drill, sell]}
payoff: {survey: -30, sell: 90, "drill, oil": 700, "drill, dry": -100}
"""
# Howard's party problem: the porch is worth 0.574, and indoors 0.627 or 45.83 for sure.
PARTY = """
stages:
  - {name: Place, decision: [outdoors, porch, indoors]}
  - {name: Weather, branches: {sun: 0.4, rain: 0.6}}
payoff: {"outdoors, sun": 100, "porch, sun": 90, "porch, rain": 20, "indoors, sun": 40, "indoors, rain": 50}
utility: 4/3 * (1 - (1/2)^(payoff/50))
"""
ROLLS = """
let: {n: 3}
stages:
  - repeat: n
    until: keep
    stages: [{name: Roll, branches: 1..6}, {name: Choice, decision: [keep, again]}]
payoff: {always: "Roll[-1]"}
"""
PIG = """
stages:
  - repeat: 7
    until: any(hold) or any(Die = 1)
    stages: [{name: Move, decision: [roll, hold]}, {name: Die, given: {hold: skip, otherwise: 1..6}}]
payoff: {not any(Die = 1): sum(Die)}
"""
PAPERS = """
stages: [{name: Order, decision: 6..10}, {name: Demand, branches: 6..10}]
payoff: {always: "25 * min(Order, Demand) - 20 * Order"}
"""
REPAIR = """
goal: min
tree:
  decision:
    replace: {payoff: 70}
    mend: {payoff: 20, then: {holds: {p: 0.6}, fails: {p: rest, payoff: 100}}}
"""
GAMBLE = "stages: [{name: Coin, branches: [win, lose]}]\npayoff: {win: 100, lose: 4}\nutility: sqrt(payoff)"


@pytest.mark.parametrize(
    ("scenario", "query", "expected"),
    [
        (GOFERBROKE, "E(payoff)", "P(oil | survey, poor) = 0.25 × 0.4 / 0.7 = 1/7"),
        (GOFERBROKE, "E(payoff)", "EV(survey, good) = max(drill: 270, sell: 60) = 270 → drill"),
        (GOFERBROKE, "policy", "123 → survey So the best policy is: Plan: survey"),
        (GOFERBROKE, "E(payoff | do(no survey))", "max(drill: 100, sell: 90) = 100 → drill"),
        (GOFERBROKE, "P(drill)", "Action, if survey, poor: sell Multiply along each path"),
        (GOFERBROKE, "P(drill)", "P(survey, oil, good, drill) = 0.25 × 0.6 = 0.15"),
        (GOFERBROKE, "EVPI(Land)", "0.25 × 700 + 0.75 × 90 = 242.5"),
        (GOFERBROKE, "EVSI(Echo)", "EV(with Echo) − EV(without Echo) = 123 − 70 = 53"),
        (PARTY, "CE(payoff)", "porch: 0.5739, indoors: 0.6270) ≈ 0.6270 → indoors"),
        (PARTY, "CE(payoff)", "50 × log(1 − 0.627014 / (4/3)) / log(1/2) ≈ 45.83"),
        (PARTY, "EVPI(Weather)", "CE(with Weather) − CE(without Weather)"),
        (PARTY, "E(payoff)", "The best option is taken, which is indoors."),
        (ROLLS, "E(payoff)", "2/3 × 17/4 + 1/6 × 5 + 1/6 × 6 = 14/3"),
        (PIG, "E(payoff)", "EV(Die₇ |"),
        (PAPERS, "policy", "= 30 → 6, in a tie with 7"),
        (REPAIR, "E(payoff)", "min(replace: 70, mend: 60) = 60 → mend"),
        (GAMBLE, "CE(payoff)", "u⁻¹(6) = 6² = 36"),
    ],
)
def test_the_working_of_a_course(scenario, query, expected):
    tree = probtree.loads(scenario)
    assert expected in " ".join(tree.explain(query).split())
    assert assert_true_throughout(tree, query)
    assert all(tree.explain(query, format) for format in ("markdown", "latex"))


def test_the_working_stays_short():
    many = PAPERS.replace("6..10", "1..60")
    for scenario in (ROLLS.replace("n: 3", "n: 100"), many):
        assert len(probtree.loads(scenario).explain("E(payoff)").splitlines()) < 30


def test_a_conditioned_tree_chooses_anew_after_do():
    tree = probtree.loads(GOFERBROKE).given("oil")
    assert tree.explain("E(payoff | do(no survey))").endswith("= 700")


@pytest.mark.parametrize("seed", range(12))
def test_every_line_for_a_random_problem_is_true(seed):
    rng = Random(f"working {seed}")
    problem, tree = problem_and_tree(rng, **({"utility": "payoff^3"} if seed % 4 == 0 else {}))
    stage = rng.choice(problem.stages).name
    for query in ("CE(payoff)", "policy", f"EVPI({stage})", f"EVSI({stage})", "E(payoff)"):
        try:
            tree.ask(query)
        except probtree.ProbtreeError:
            continue
        assert_true_throughout(tree, query)
