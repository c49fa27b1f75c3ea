"""Textbook questions in their own words, against closed forms and published answers."""

from fractions import Fraction as F
from math import exp, log, perm, sqrt

import pytest

import probtree

DICE = probtree.loads("""
stages: [{name: Die, branches: 1..6, repeat: 2}]
define:
  S: sum(Die)
  X: Die[1]
  Y: Die[2]
  double: same(Die)
  high: Die > 4
  not a double: not double
""")
COINS = probtree.loads("let: {k: 2, p: 1/4}\nstages: [{name: Toss, branches: [H, T], repeat: 3}]")
BAG = probtree.loads("stages: [{name: Draw, urn: {red: 3, blue: 7}, repeat: 2, replace: false}]")
TWO = probtree.loads("""
stages:
  - {name: First, branches: [red, blue]}
  - {name: Second, branches: {red: 0.3, blue: rest}}
""")
TESTS = probtree.loads("""
stages:
  - {name: Health, branches: {cancer: 1%, healthy: rest}}
  - name: Test
    repeat: 2
    given: {cancer: {+: 0.9, "-": rest}, healthy: {+: 0.1, "-": rest}}
""")
MERE = probtree.loads("""
let: {n: 24}
stages:
  - repeat: n
    stages: [{name: Red, branches: 1..6}, {name: Blue, branches: 1..6}]
define: {double six: Red = 6 and Blue = 6}
""")
DUEL = probtree.loads("""
stages: [{name: A, branches: 1..10, repeat: 10}, {name: B, branches: 1..10, repeat: 5}]
""")
RARE = probtree.loads("let: {n: 1}\nstages: [{name: Item, branches: {bad: 0.001, good: rest}, repeat: n}]")
WAIT = probtree.loads("stages: [{name: Toss, branches: [H, T], until: last = H}]")
BIRTHDAYS = probtree.loads("let: {n: 23}\nstages: [{name: Day, branches: 1..365, repeat: n}]")


def dice(sides, **loop):
    return probtree.from_dict({"stages": [{"name": "Die", "branches": f"1..{sides}", **loop}]})


CASES = [
    (DICE, "P(1, 6)", F(1, 36)),
    (DICE, "P((1,6) or (6,1))", F(1, 18)),
    (DICE, "P(not 6, 6)", F(5, 36)),
    (DICE, "P(S is even)", F(1, 2)),
    (DICE, "P(S is not a multiple of 3)", F(2, 3)),
    (DICE, "P(S is at least 10 | X is 6)", F(1, 2)),
    (DICE, "P(both even)", F(1, 4)),
    (DICE, "P(exactly one high)", F(4, 9)),
    (DICE, "P(not a double)", F(5, 6)),
    (DICE, "P(both different)", F(5, 6)),
    (DICE, "E(2S + 1)", 15),
    (DICE, "E(XY)", F(49, 4)),
    (DICE, "E(X(X - 1))", F(35, 3)),
    (DICE, "Cov(X, S)", F(35, 12)),
    (DICE, "E(sum(Die^2))", F(91, 3)),
    (DICE, "E(lowest(Die, 1))", F(91, 36)),
    (DICE, "independent(X, Y)", True),
    (DICE, "independent(X, S)", False),
    (DICE, "independent(X, S = 7)", True),
    (DICE, "independent(X, Y | double)", False),
    (DICE, "P(log(X) + log(Y) = log(6))", F(1, 9)),
    (DICE, "P(sqrt(X)^2 = X)", 1),
    (DICE, "E(sqrt(X^2))", F(7, 2)),
    (DICE, "log(8, 2) + exp(0)", 4),
    (COINS, "P(HHT or HTH)", F(1, 4)),
    (COINS, "P(exactly k H)", F(3, 8)),
    (COINS, "P(at most one T | no more than 2 H)", F(3, 7)),
    (COINS, "P(Toss[1..2] = H)", F(1, 4)),
    (COINS, "P(Toss[-2..-1] = [H, T])", F(1, 4)),
    (COINS, "P(Toss[1..3] = Toss[1])", F(1, 4)),
    (COINS, "P(count(Toss[1..2] = H) = 1)", F(1, 2)),
    (COINS, "2p(1 - p) + p(all H)", F(1, 2)),
    (COINS, "least(k, P(count(H) <= k) >= 1/8)", 0),
    (BAG, "P(red, blue)", F(7, 30)),
    (BAG, "P(both red | at least one red)", F(1, 8)),
    (TWO, "P(both red)", F(3, 20)),
    (TWO, "P(at least one red)", F(13, 20)),
    (TWO, "P(both the same)", F(1, 2)),
    (TESTS, "P(cancer | +, +)", F(9, 20)),
    (TESTS, "P(cancer, +, -)", F(9, 10000)),
    (MERE, "P(at least one double six)", 1 - F(35, 36) ** 24),
    (MERE, "E(count(Red + Blue = 7))", 4),
    (MERE, "least(n, P(any(double six)) > 1/2)", 25),
    (DUEL, "E(count(A > max(B)))", sum(F(m, 10) ** 5 for m in range(10))),
    (RARE, "least(n, P(any(bad)) >= 95%)", 2995),
    (RARE, "least(n, P(all good) < 0.999)", 2),
    (RARE, "least(n, P(count(bad) = 1) > 0.05 and P(count(bad) = 1) < 0.051)", 53),
    (WAIT, "P(T, T, H)", F(1, 8)),
    (BIRTHDAYS, "P(different(Day))", F(perm(365, 23), 365**23)),
    (BIRTHDAYS, "E(distinct(Day))", 365 * (1 - F(364, 365) ** 23)),
    (BIRTHDAYS, "least(n, P(not different(Day)) >= 99%)", 57),
    (dice(6, repeat=4), "E(highest(Die, 3))", F(15869, 1296)),
    (dice(30, repeat=60), "E(highest(Die, 12)) + E(lowest(Die, 12))", 12 * 31),
    (dice(20, until="distinct(Die) = 20"), "E(count(Die))", sum(F(20, k) for k in range(1, 21))),
    (dice(365, until="not different(Die)"), "P(count(Die) > 23)", F(perm(365, 23), 365**23)),
]


@pytest.mark.parametrize(("tree", "query", "expected"), CASES, ids=[case[1] for case in CASES])
def test_value(tree, query, expected):
    assert tree.ask(query) == expected


@pytest.mark.parametrize(
    ("query", "function"), [("E(sqrt(X))", sqrt), ("E(log(X))", log), ("E(exp(-X))", lambda x: exp(-x))]
)
def test_the_mean_of_an_irrational_function(query, function):
    assert DICE.ask(query) == pytest.approx(sum(map(function, range(1, 7))) / 6, rel=1e-14)


ERRORS = [
    (DICE, "P(not distinct(Die))", r"write different\(Die\)"),
    (DICE, "E(range(Die))", r"max\(STAGE\) - min\(STAGE\)"),
    (DICE, "E(highest(Die, 3))", "1 to 2 steps"),
    (DICE, "0.3 (30%)", "to multiply"),
    (DICE, "independent(log(X) + log(Y), S)", "must be rational"),
    (DICE, "E(1/2S)", "ambiguous"),
    (DICE, "P(high)", "'high' cannot be used: Die has several steps"),
    (DICE, "P(sqrt(S))", "must be rational"),
    (DICE, "P(X = 2, 3, 4)", "compared with nothing"),
    (DICE, "least(n, P(double) > 0)", "not a name under 'let'"),
    (COINS, "P(H, H)", r"Toss\[1..2\] = \[H, H\]"),
    (COINS, "P(both H)", "write all H or exactly 2 H"),
    (COINS, "P(Toss[1..2] != H)", "ambiguous"),
    (COINS, "E(Toss[1..2])", "several steps"),
    (COINS, "least(k, any(H))", r"P\(any\(H\)\) >= 95%"),
    (DUEL, "E(count(A > B))", "do not pair up"),
]


@pytest.mark.parametrize(("tree", "query", "message"), ERRORS, ids=[case[1] for case in ERRORS])
def test_error(tree, query, message):
    with pytest.raises(probtree.ProbtreeError, match=message):
        tree.ask(query)


def test_least_gives_up_on_a_condition_that_never_holds(monkeypatch):
    monkeypatch.setattr("probtree.solve.least._SECONDS", 0)
    with pytest.raises(probtree.ProbtreeError, match="holds for no whole n up to"):
        RARE.ask("least(n, P(count(bad) = 1) > 1/2)")


@pytest.mark.parametrize(
    ("define", "message"),
    [
        ("{A: B, B: A}", "in terms of itself"),
        ("{H: any(T)}", "already in use"),
        ("{Toss: count(H)}", "already in use"),
        ("{A: count(heads)}", "unknown name 'heads'"),
        ("{A: [H, T]}", "one event or quantity"),
        ("{3: count(H)}", "cannot name"),
    ],
)
def test_a_bad_definition_is_located(define, message):
    with pytest.raises(probtree.ProbtreeError, match=rf"(?s):2:\d+: error: .*{message}"):
        probtree.loads(f"stages: [{{name: Toss, branches: [H, T], repeat: 2}}]\ndefine: {define}")


def test_definitions_steer_the_tree_and_survive_reversal():
    tree = probtree.loads("""
let: {k: 2}
stages:
  - {name: Draw, weights: {red: 1 + R, blue: 1}, repeat: 3, until: enough}
  - {name: Prize, given: {enough: [car, goat], otherwise: stop}}
define: {R: count(red), enough: R >= k}
""")
    again = probtree.loads(tree.reverse().to_yaml())
    assert tree.ask("P(enough)") == again.ask("P(enough)") == F(1, 3) + F(1, 9) + F(1, 6)
    assert "P(enough" in str(tree.explain("P(enough | car)"))


def test_a_file_of_one_tree_cannot_keep_least():
    tree = probtree.loads("""
let: {n: 2}
stages: [{name: Shot, branches: [hit, miss], repeat: n}]
questions: ["least(n, P(any(hit)) > 0.9)"]
""")
    with pytest.raises(probtree.ProbtreeError, match="other values"):
        tree.reverse().to_yaml()


@pytest.mark.parametrize(
    ("tree", "query", "line"),
    [
        (BIRTHDAYS, "P(not different(Day))", "365/365 × 364/365 × … × 343/365"),
        (BIRTHDAYS, "E(distinct(Day))", "365 × (1 − (364/365)²³)"),
        (BIRTHDAYS, "least(n, P(not different(Day)) > 1/2)", "≈ 0.4757 < 1/2"),
        (MERE, "P(any(double six))", "1 − (35/36)²⁴"),
        (DICE, "Cov(X, S)", "329/12 − 7/2 × 7"),
        (DICE, "independent(X, S)", "1/216 ≠ 1/36"),
        (DICE, "E(log(X))", "log(2) × 1/6"),
        (WAIT, "P(T, T)", "Toss[1..2]"),
    ],
)
def test_working(tree, query, line):
    assert line in str(tree.explain(query))
