"""The working picks a teacher's method, and each of its lines is true."""

import re
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import probtree
from tests.explain.test_working import assert_true_throughout

DICE = "stages: [{name: Die, branches: 1..6, repeat: 2}]"
THREE_DICE = "stages: [{name: Die, branches: 1..6, repeat: 3}]"
SWEETS = "stages: [{name: Sweet, urn: {red: 5, green: 3, yellow: 2}, repeat: 2, replace: false}]"
ITEMS = "stages: [{name: Item, branches: {faulty: 0.05, good: rest}, repeat: 20}]"
UNTIL_SIX = "stages: [{name: Roll, branches: {six: 1/6, other: rest}, until: last = six}]"
CARDS = "stages: [{name: Suit, branches: [heart, diamond, club, spade]}, {name: Rank, branches: 1..13}]"
CLUBS = """
events: [art, band, chess]
facts: [P(art) = 18/40, P(band) = 15/40, P(chess) = 12/40, P(art and band) = 6/40,
        P(art and chess) = 5/40, P(band and chess) = 4/40, P(art and band and chess) = 1/40]
"""
DRINKS = "{events: [tea, milk], facts: [P(tea) = 0.6, P(milk) = 0.45, P(not tea and not milk) = 0.15]}"
PUPILS = """
stages:
  - {name: Year, weights: {junior: 52, senior: 38}}
  - name: Travel
    given: {junior: {weights: {bus: 31, walk: 21}}, senior: {weights: {bus: 16, walk: 22}}}
"""
DAYS = """
stages:
  - name: Day
    repeat: 40
    given: {last = wet: {wet: 0.7, dry: rest}, last = dry: {wet: 0.2, dry: rest}, otherwise: [wet, dry]}
"""


@pytest.mark.parametrize(
    ("scenario", "query", "expected", "most_lines"),
    [
        (DICE, "P(sum(Die) = 7)", "(1, 6), (2, 5), (3, 4), (4, 3), (5, 2), (6, 1)", 3),
        (DICE, "P(Die[1] = 6 | sum(Die) = 8)", "= 1/5", 4),
        (DICE, "P(sum(Die) < 11)", "= 1 − 3/36 = 11/12", 5),
        (THREE_DICE, "P(sum(Die) = 9)", "6 + 6 + 3 + 3 + 6 + 1 = 25", 4),
        (THREE_DICE, "P(max(Die) <= 4)", "4/6 × 4/6 × 4/6", 2),
        (SWEETS, "P(any(green))", "= 1 − 42/90 = 8/15", 3),
        (SWEETS, "P(not same(Sweet))", "= 1 − 28/90 = 31/45", 8),
        (ITEMS, "P(any(faulty))", "= 1 − 0.95²⁰ ≈ 0.6415", 2),
        (ITEMS, "P(count(faulty) = 2)", "= C(20, 2) × 0.05² × 0.95¹⁸ ≈ 0.1887", 2),
        (ITEMS, "Var(count(faulty))", "n × p × (1 − p) = 20 × 0.05 × 0.95", 2),
        (UNTIL_SIX, "P(count(Roll) > 6)", "= (5/6)⁶ =", 2),
        (CARDS, "P(heart or Rank = 13)", "= 1/4 + 1/13 − 1/52 = 16/52", 5),
        (CLUBS, "P(art or band)", "= 18/40 + 15/40 − 6/40 = 27/40", 2),
        (CLUBS, "P(not art, not band, not chess)", "= 1 − 31/40 = 9/40", 7),
        (DRINKS, "P(tea, milk)", "= 0.6 + 0.45 − 0.85 = 0.2", 4),
        (PUPILS, "P(senior | bus)", "16 of the 47", 5),
        (PUPILS, "P(bus | junior) > P(bus | senior)", "0.5962 > 0.4211", 13),
        (DAYS, "P(Day[4] = wet)", "pₙ₊₁ = 0.7 × pₙ + 0.2 × (1 − pₙ) = 0.5 × pₙ + 0.2", 6),
        (DAYS, "P(Day[40] = wet)", "pₙ = 0.4 + (0.5 − 0.4) × 0.5ⁿ⁻¹", 7),
    ],
)
def test_the_method_is_a_teachers_and_no_longer(scenario, query, expected, most_lines):
    tree = probtree.loads(scenario)
    text = str(tree.explain(query))
    assert expected in " ".join(text.split())
    assert len(text.splitlines()[2:]) <= most_lines
    assert assert_true_throughout(tree, query)


EVENTS = [
    *("A", "B", "not A", "not B", "A and B", "A or B", "A and not B", "not A and B", "not A and not B"),
    *("not (A and B)", "A or not B", "(A and not B) or (B and not A)"),
]


@pytest.mark.parametrize("seed", range(8))
def test_what_follows_from_any_facts_is_true(seed):
    rng = Random(seed)
    a, b, c = (Fraction(rng.randint(1, 9), 10) for _ in range(3))
    truth = probtree.loads(f"{{events: [A, B], facts: [P(A) = {a}, P(B | A) = {b}, P(B | not A) = {c}]}}")
    stated = [*(f"P({event})" for event in EVENTS), "P(A | B)", "P(B | A)"]
    while True:
        facts = [f"{query} = {truth.ask(query)}" for query in rng.sample(stated, 3)]
        try:
            tree = probtree.from_dict({"events": ["A", "B"], "facts": facts})
            break
        except probtree.ProbtreeError:  # these three leave the tree open
            continue
    for query in [*stated, "P(A | not B)", "independent(A, B)"]:
        assert_true_throughout(tree, query)


@pytest.mark.parametrize("seed", range(6))
def test_each_row_of_a_recurrence_is_that_steps_probability(seed):
    rng, states = Random(seed), ["sun", "rain", "fog"][: 2 + seed % 2]
    forks = {key: {"weights": {s: rng.randint(1, 4) for s in states}} for key in (*states, "otherwise")}
    given = {key if key == "otherwise" else f"last = {key}": fork for key, fork in forks.items()}
    tree = probtree.from_dict({"stages": [{"name": "Day", "repeat": 6, "given": given}]})
    for state, condition in product(states, ["", " | Day[2] = rain"]):
        query = f"P(Day[6] = {state}{condition})"
        text = str(tree.explain(query))
        rows = re.findall(r"^  \(?p([₂-₅])\b.* [=≈] \(?([\d./]+)(?:,.*)?$", text, re.MULTILINE)
        assert len(rows) == 4, text
        for day, shown in rows:
            expected = tree.ask(f"P(Day[{'₂₃₄₅'.index(day) + 2}] = {state}{condition})")
            assert abs(Fraction(shown) - expected) < 0.0001
        assert assert_true_throughout(tree, query)
    assert "pₙ₊₁" in tree.explain("P(Day[6])") and assert_true_throughout(tree, "P(Day[6])")


def test_a_chain_that_may_end_early_has_a_true_distribution():
    given = {"last = dry": "stop", "otherwise": {"wet": 0.3, "dry": "rest"}}
    tree = probtree.from_dict({"stages": [{"name": "Day", "repeat": 5, "given": given}]})
    assert assert_true_throughout(tree, "P(Day[5])")


def test_a_fork_that_looks_two_steps_back_gets_no_recurrence():
    given = {"count(wet) >= 2": {"wet": 0.9, "dry": "rest"}, "otherwise": {"wet": 0.3, "dry": "rest"}}
    tree = probtree.from_dict({"stages": [{"name": "Day", "repeat": 5, "given": given}]})
    assert "pₙ" not in tree.explain("P(Day[5] = wet)")
    assert assert_true_throughout(tree, "P(Day[5] = wet)")


@pytest.mark.parametrize("seed", range(6))
def test_observations_of_a_hidden_chain_go_by_the_forward_algorithm(seed):
    rng, states = Random(seed), ["sun", "rain", "fog"][: 2 + seed % 2]

    def forks(outcomes, *keys):
        return {key: {"weights": {each: rng.randint(1, 4) for each in outcomes}} for key in keys}

    keys = [f"Sky[-1] = {state}" for state in states]
    sky = {"name": "Sky", "given": forks(states, *keys, "otherwise")}
    coat = {"name": "Coat", "given": forks(["on", "off"], *keys)}
    tree = probtree.from_dict({"stages": [{"repeat": 9, "stages": [sky, coat]}]})
    seen = rng.choices(["on", "off"], k=9)
    listed, some = f"Coat = [{', '.join(seen)}]", ", ".join(f"Coat[{n}] = {seen[n]}" for n in (1, 2, 4, 5))
    for query in listed, *(f"Sky[{n}] = rain | {given}" for n in (2, 5, -1) for given in (listed, some)):
        assert "for the probabilities of" in tree.explain(f"P({query})")
        assert assert_true_throughout(tree, f"P({query})")
    second = tree.prob(f"Sky[2] = sun, Coat[1..2] = [{seen[0]}, {seen[1]}]")
    shown = re.search(r"^  p₂ .* [=≈] ([\d./]+)$", str(tree.explain(f"P({listed})")), re.MULTILINE)[1]
    assert abs(Fraction(shown) - second) < 0.0001


def test_a_sign_that_looks_at_earlier_signs_gets_no_forward_algorithm():
    sky = {"name": "Sky", "branches": ["sun", "rain"]}
    coat = {"name": "Coat", "weights": {"on": "1 + count(on) + count(rain)", "off": 2}}
    tree = probtree.from_dict({"stages": [{"repeat": 4, "stages": [sky, coat]}]})
    assert "pₙ" not in tree.explain("P(Coat = [on, on, off, on])")
