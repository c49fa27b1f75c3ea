"""The query language. Expected values are worked by hand or are textbook results."""

from fractions import Fraction as F
from math import sqrt

import pytest

import probtree
from probtree.notation import plain

TEST = probtree.loads("""
stages:
  - {name: Health status, branches: {ill: 0.1, not ill: rest}}
  - {name: Test, given: {ill: {+: 0.9, -: rest}, not ill: {+: 0.2, -: rest}}}
""")
DICE = probtree.loads("""
let: {target: 7}
stages: [{name: Die, branches: 1..6, repeat: [Red, Green]}]
payoff: {always: -1, sum(Die) = 7: 4, same(Die): 2 * Red}
""")
EARLY = probtree.loads("""
stages: [Test, Dose]
tree:
  found: {p: 0.8, then: {1: 1/4, 2: 3/4}}
  missed: rest
""")
WORDS = probtree.loads("""
stages:
  - {name: Count, branches: ["<5", "5 or more", last, black and white, R&D, A+, A, größer, 雨, P]}
""")
SIX = probtree.loads("stages: [{name: Roll, branches: 1..6, until: last = 6}]")

CASES = [
    *[(TEST, f"P(ill {sign} +)", F(9, 100)) for sign in (",", "and", "AND", "&", "∩", "∧")],
    *[(TEST, f"P(ill {sign} +)", F(28, 100)) for sign in ("or", "∪", "∨")],
    *[
        (TEST, f"P({text})", F(9, 10))
        for text in ("not ill", "¬ill", "~ ill", "!ill", "NOT  Ill", "not (ill)", "ill'")
    ],
    (TEST, "P（ill｜＋）", F(1, 3)),
    (TEST, "P(ill|+)", F(1, 3)),
    (TEST, "p( health  STATUS = ill ∣ Test != - )", F(1, 3)),
    (TEST, "P(not not ill)", F(1, 10)),
    (TEST, "P(not ill and + or ill)", F(28, 100)),
    (TEST, "P(ill or not ill, +)", F(27, 100)),
    (TEST, "P(ill or not ill and +)", F(28, 100)),
    (TEST, "P(not Test = +)", F(73, 100)),
    (TEST, "P(+ = Test)", F(27, 100)),
    (TEST, "P(Health status = ¬ill)", F(9, 10)),
    (TEST, "P(Health status | -)", {"ill": F(1, 73), "not ill": F(72, 73)}),
    (TEST, "odds(ill | +)", F(1, 2)),
    (TEST, "BF(ill | +)", F(9, 2)),
    (TEST, "BF(not ill vs ill | -)", 8),
    (TEST, "odds(ill | +) / odds(ill | not +)", 36),
    (TEST, "1000 * P(+) - 1", 269),
    (TEST, "independent(ill, +)", False),
    (TEST, "independent(ill, + | ill)", True),
    (TEST, "P(ill | +) > P(ill)", True),
    (DICE, "P(sum(Die) = target)", F(1, 6)),
    (DICE, "P(Red + Green ≥ 11)", F(1, 12)),
    (DICE, "P(Die[1] = Die[2])", F(1, 6)),
    (DICE, "P(Die[-1] > Die[-2])", F(5, 12)),
    (DICE, "P(Red = Green + 1)", F(5, 36)),
    (DICE, "P(Red = 7)", 0),
    (DICE, "P(Red = 2.0)", F(1, 6)),
    (DICE, "P(Red = 4/2)", F(1, 6)),
    (DICE, "P(Red = target - 1)", F(1, 6)),
    (DICE, "P(Red in {1,2})", F(1, 3)),
    (DICE, "P(Red not in {1..4, 6})", F(1, 6)),
    (DICE, "P(sum(Die) in {2, 12})", F(1, 18)),
    (DICE, "P(Red = 1,Green = 2)", F(1, 36)),
    (DICE, "P(2 < Red <= 4)", F(1, 3)),
    (DICE, "P(Red > 3,5)", F(1, 2)),
    (DICE, "P(Die = [1,2])", F(1, 36)),
    (DICE, "P(last = 6)", F(1, 6)),
    (DICE, "P(any(6))", F(11, 36)),
    (DICE, "P(all(Die > 4))", F(1, 9)),
    (DICE, "P(count(1 or 2) = 1)", F(4, 9)),
    (DICE, "P(max(Die) = 6 | min(Die) >= 5)", F(3, 4)),
    (DICE, "P(max(Red, Green) - min(Red, Green) = 5)", F(1, 18)),
    (DICE, "P(abs(Red - Green) <= 1)", F(4, 9)),
    (DICE, "P(Red * Green mod 2 = 1)", F(1, 4)),
    (DICE, "P(Red > E(Red))", F(1, 2)),
    (DICE, "P(count(6))", {"0": F(25, 36), "1": F(5, 18), "2": F(1, 36)}),
    (DICE, "P(Die | sum(Die) = 3)", {"1, 2": F(1, 2), "2, 1": F(1, 2)}),
    (DICE, "P(Red / 2 | Red < 3)", {"0.5": F(1, 2), "1": F(1, 2)}),
    (DICE, "independent(Red = 1, sum(Die) = 7)", True),
    (DICE, "independent(Red < 4, Green < 4, sum(Die) mod 2 = 0)", False),
    (DICE, "E(max(Die))", F(161, 36)),
    (DICE, "E(Red * Green)", F(49, 4)),
    (DICE, "E(1 / Red)", F(49, 120)),
    (DICE, "Var(sum(Die))", F(35, 6)),
    (DICE, "SD(Red | Red in {1, 3})", 1),
    (DICE, "SD(Red)^2", F(35, 12)),
    (DICE, "E(payoff)", -1 + F(4, 6) + F(7, 6)),
    (DICE, "mode(sum(Die))", 7),
    (DICE, "median(max(Die))", 5),
    (EARLY, "P(Dose != 1)", F(3, 5)),
    (EARLY, "P(not Dose = 1)", F(4, 5)),
    (EARLY, "P(Dose < 9)", F(4, 5)),
    (EARLY, "P(Dose = (none))", F(1, 5)),
    (EARLY, "P(2)", F(3, 5)),
    (EARLY, "P(last = missed)", F(1, 5)),
    (EARLY, "P(2 * Dose)", {"2": F(1, 5), "4": F(3, 5), "(none)": F(1, 5)}),
    (EARLY, "E(Dose | found)", F(7, 4)),
    (EARLY, "E(sum(Dose))", F(7, 5)),
    *[
        (WORDS, f"P({name})", F(1, 10))
        for name in ('"<5"', "<5", "5 or more", '"last"', "“last”", "black and white")
    ],
    *[
        (WORDS, f"P({name})", F(1, 10))
        for name in ("R&D", "A+", "A", "GRÖSSER", "雨", "P", "Count = P", 'last = "last"')
    ],
    (WORDS, "P(A+ or A or 5 or more)", F(3, 10)),
    (WORDS, "E(count(Count))", 1),
    (SIX, "P(count(Roll) = 3)", F(25, 216)),
    (SIX, "P(count(Roll) mod 2 = 1)", F(6, 11)),
    (SIX, "E(count(Roll))", 6),
    (SIX, "Var(count(Roll))", 30),
    (SIX, "E(count(Roll)^2)", 66),
    (SIX, "E(sum(Roll))", 21),
    (SIX, "E(count(Roll) | all(Roll in {2, 4, 6}))", F(3, 2)),
    (SIX, "E(count(Roll) | count(Roll) > 4)", 10),
    (SIX, "P(any(1))", F(1, 2)),
    (SIX, "P(Roll[-2] = 1)", F(1, 6)),
]


@pytest.mark.parametrize(("tree", "query", "expected"), CASES, ids=[case[1] for case in CASES])
def test_value(tree, query, expected):
    value = tree.ask(query)
    assert value == expected
    assert isinstance(value, F | bool | dict)


def test_a_payoff_that_never_varies():
    assert probtree.loads("tree: [a, b]\npayoff: {always: -2}").ask("E(payoff)") == -2


def test_an_irrational_value_is_a_float():
    assert DICE.ask("SD(Red)") == pytest.approx(sqrt(35 / 12), rel=1e-15)


ERRORS = [
    (TEST, "P(il)", "did you mean 'ill'"),
    (TEST, "P(Test = positive)", "not an outcome of Test"),
    (TEST, "P(Test = ill)", "not an outcome of Test"),
    (TEST, "P(Test = 7)", "not an outcome of Test"),
    (TEST, "P(+ | ill and not ill)", "'ill and not ill': it is impossible"),
    (TEST, "P(ill | Test)", "a stage, not an event"),
    (TEST, "P(Test = Health status)", "no outcome in common"),
    (TEST, "P(ill", "expected '\\)'"),
    (TEST, "P()", "expected a name"),
    (TEST, "P(ill | + | -)", "expected '\\)'"),
    (TEST, "ill | +", "P\\(ill \\| \\+\\)"),
    (TEST, "ill", "P\\(ill\\)"),
    (TEST, "Prb(ill)", "unknown function"),
    (TEST, "E(Test)", "does not read as a number"),
    (TEST, "E(payoff)", "no payoff"),
    (TEST, "2 * P(Test)", "not a number"),
    (TEST, "odds(ill | ill)", "infinite"),
    (TEST, "BF(ill | ill)", "infinite"),
    (TEST, "BF(ill)", "evidence"),
    (TEST, "1 / P(ill, not ill)", "divides by zero"),
    (TEST, "(" * 3000 + "1", "nest at most"),
    (TEST, "__import__('os')", "unknown"),
    (DICE, "P(Die = 6)", "last = 1, Red = 1, any"),
    (DICE, "P(6)", "several steps"),
    (DICE, "P(Die[3] = 1)", "no step 3"),
    (DICE, "P(Die[0] = 1)", "no step 0"),
    (DICE, "P(Red = 1,2)", "not an outcome"),
    (DICE, "P(1<Red<4,2<Green<5)", "'4,2' is ambiguous"),
    (DICE, "P(Red in {1-3})", "1..3"),
    (DICE, "P(sum(Die) = 2-4)", "2..4"),
    (DICE, "P(sum(Die) = 7 or 11)", "sum\\(Die\\) in \\{7, 11\\}"),
    (DICE, "P(sum(Die) % 2 = 0)", "write mod"),
    (TEST, "P(ill/+)", "follows '\\|'"),
    (DICE, "P(Red = six)", "not an outcome"),
    (DICE, "P(Red in [1, 3])", "curly"),
    (DICE, "sum(Die)", "no single value"),
    (DICE, "P(1 / (Red - 1) > 1)", "divides by zero"),
    (DICE, "mode(Red)", "several modes"),
    (EARLY, "E(Dose)", "has no value"),
    (EARLY, "P(max(Dose) = 2)", "has no value"),
    (SIX, "P(count(Roll))", "endless states"),
]


@pytest.mark.parametrize(("tree", "query", "message"), ERRORS, ids=[case[1][:40] for case in ERRORS])
def test_error(tree, query, message):
    with pytest.raises(probtree.ProbtreeError, match=message):
        tree.ask(query)


def test_an_outcome_of_two_stages_lists_both():
    tree = probtree.loads("stages: [{name: A, branches: [x, y]}, {name: B, branches: [x, z]}]")
    for query in ("P(x)", "E(count(x))"):
        with pytest.raises(probtree.ProbtreeError, match="A = x or B = x"):
            tree.ask(query)


def test_not_an_outcome_differs_from_the_complement_and_says_so():
    tree = probtree.loads("tree: {seen: {p: 0.9, then: {kept: 2/3, not kept: rest}}, missed: rest}")
    outcome, complement = (tree.solver.answer(query) for query in ("P(¬kept)", "P(not (kept))"))
    assert (outcome.value, complement.value) == (F(3, 10), F(2, 5))
    assert "Stage 2 = not kept" in plain(outcome.note)
    assert complement.note is None
    assert TEST.solver.answer("P(not ill)").note is None


def test_a_shared_name_is_the_outcome():
    tree = probtree.loads("events: [A, E]\nfacts: [P(A) = 0.2, P(E) = 0.5, 'independent(A, E)']")
    assert tree.ask("P(E)") == F(1, 2)
    assert tree.ask("P(A = ¬A | E)") == F(4, 5)
    assert tree.marginal("A") == {"A": F(1, 5), "¬A": F(4, 5)}


def test_a_comma_between_digits_is_a_decimal_comma_unless_an_outcome_follows():
    tree = probtree.loads("stages: [{name: Die, branches: 1..6}, {name: Prize, branches: [10, 20]}]")
    assert tree.prob("Die > 3,5") == F(1, 2)
    with pytest.raises(probtree.ProbtreeError, match="'3,20' is ambiguous"):
        tree.prob("Die > 3,20")
