"""A typed decimal earns in Moodle and in Canvas what it earns from `check`."""

import os
import random
import re
from decimal import Decimal
from fractions import Fraction

import pytest

import probtree
from tests.worksheets.quiz.systems import shown

TEST = """
stages:
  - {{name: State, branches: {{ill: {}, well: rest}}}}
  - {{name: Test, given: {{ill: {{pos: {}, neg: rest}}, well: {{pos: {}, neg: rest}}}}}}
payoff: {{ill: -1234.5, pos: 7}}
worksheet: none
questions: [{{ask: '{}', {}}}]
""".format
QUERIES = ["P(ill | pos)", "P(ill, pos)", "P(neg)", "E(payoff)", "SD(payoff)", "P(ill, pos)^4", "odds(well)"]
LIMITS = [f"precision: {each}" for each in ("0 dp", "1 dp", "2 dp", "3 dp", "6 dp", "1 sf", "2 sf", "3 sf")]
CHANCES = ["0.5", "0.25", "0.1", "0.35", "0.999", "0.001", "1/3", "2/7", "0.0996", "0.1004", "0.95"]


def coin(p, limit):
    return f"stages: [{{name: C, branches: {{h: {p}, t: rest}}}}]\nworksheet: none\nquestions: [{{ask: P(h), {limit}}}]"


@pytest.fixture(params=["moodle", "canvas"])
def field(request):
    """The wording of a scenario's one question, and a test of a decimal that is typed as the wording says."""
    export = request.getfixturevalue(request.param)

    def read(scenario):
        (first,) = export(scenario)
        question, (marker,) = (
            (first, first.gaps) if request.param == "moodle" else (first.items[0], first.items)
        )
        text = question.html
        factor = re.search(r"Multiply your answer by ([\d,^]+)", shown(text.replace("<sup>", "^")))
        zeros = factor and (factor[1].partition("^")[2] or factor[1].count("0"))
        return shown(text), lambda typed: marker.accepts(f"{Decimal(typed).scaleb(int(zeros or 0)):f}")

    return read


def at_precision(value, digits, kind):
    """The decimals of that precision around the value."""
    size = Decimal(value.numerator) / value.denominator
    places = {-digits} if kind == "dp" else {size.adjusted() + shift - digits for shift in (0, 1, 2)}
    for place in places:
        for step in range(-6, 7):
            typed = Decimal(round(size.scaleb(-place)) + step).scaleb(place)
            if kind == "dp" or len(typed.as_tuple().digits) == digits:
                yield f"{typed:f}"


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROBTREE_SEEDS", 40))))
def test_decimals_at_the_stated_precision_are_marked_as_check_marks_them(field, seed):
    draw = random.Random(seed)
    facts = *draw.choices(CHANCES, k=3), draw.choice(QUERIES)
    limit = draw.choice([*LIMITS, "points: 1", "tolerance: 0.01", "tolerance: 0.0025"])
    wording, accepts = field(TEST(*facts, limit))
    stated = re.search(r"to (\d+) (decimal|significant)", wording)
    digits, kind = (int(stated[1]), "dp" if stated[2] == "decimal" else "sf") if stated else (0, "dp")
    tree = probtree.loads(TEST(*facts, limit if "tolerance" in limit else f"precision: {digits} {kind}"))
    value = Fraction(tree.check(facts[-1], "0").value)
    verdicts = {typed: tree.check(facts[-1], typed).verdict for typed in at_precision(value, digits, kind)}
    assert "correct" in verdicts.values()
    if "tolerance" in limit and facts[-1].startswith("P(") and "^" not in facts[-1]:
        verdicts = {typed: verdict for typed, verdict in verdicts.items() if 0 <= Decimal(typed) <= 1}
    assert {t: accepts(t) for t in verdicts} == {t: verdict == "correct" for t, verdict in verdicts.items()}


@pytest.mark.parametrize(
    ("p", "limit", "right", "wrong"),
    [
        ("2/15", "precision: 3 dp", "0.133 0.1333 0.133333333", "0.13 0.132 0.134 0.1336 13.3"),
        ("1/8", "precision: 2 dp", "0.12 0.13 0.125", "0.11 0.14"),
        ("0.10004", "precision: 3 sf", "0.1 0.10004", "0.0999 0.101"),
        ("0.09996", "precision: 3 sf", "0.1 0.09996", "0.0999 0.101"),
        ("0.001", "precision: 2 sf", "0.001", "0.00099 0.0011"),
        ("0", "precision: 3 sf", "0", "0.0001"),
        ("1/30000000000000", "precision: 2 sf", "3.3e-14 3.333e-14", "0 3.2e-14 3.4e-14"),
        ("0.004", "tolerance: 0.01", "0.004 0.001 0.014", "0 0.015"),
        ("0.995", "tolerance: 0.01", "0.995 0.985", "1 0.984"),
        ("0.99987", "points: 1", "0.9999 0.99987", "1 0.9998"),
    ],
)
def test_the_edges(field, p, limit, right, wrong):
    _, accepts = field(coin(p, limit))
    assert [typed for typed in f"{right} {wrong}".split() if accepts(typed)] == right.split()


def test_a_slip_has_the_feedback_of_check_and_no_points(moodle, canvas):
    scenario = TEST("0.01", "0.9", "0.05", "P(ill | pos)", "precision: 3 dp")
    (gap,), (item,), tree = moodle(scenario)[0].gaps, canvas(scenario)[0].items, probtree.loads(scenario)
    for typed, slip in [("0.900", "inverse"), ("0.009", "joint"), ("0.846", "complement")]:
        check = tree.check("P(ill | pos)", typed)
        assert check.mistake == slip
        assert gap.mark(typed) == (False, check.feedback)
    assert "factor of 100" in gap.mark("15.385%")[1]
    assert gap.mark("0.154") == (True, "")
    assert item.ranges == [(Decimal("0.1535"), Decimal("0.1545"))] and not item.texts


def test_a_slip_that_rounds_like_the_answer_does_not_shadow_it(moodle):
    (gap,) = moodle(coin("0.501", "precision: 2 dp"))[0].gaps
    assert gap.mark("0.50") == gap.mark("0.501") == (True, "")


def test_no_bound_is_too_small_for_canvas(canvas):
    (item,) = canvas(coin("0.0001", "precision: 4 dp"))[0].items
    assert "Multiply your answer by 1,000" in shown(item.html)
    assert item.ranges == [(Decimal("0.05"), Decimal("0.15"))]


@pytest.mark.parametrize(
    ("limit", "right", "wrong"),
    [
        ("precision: lowest terms", ["3/8", "3 / 8"], ["6/16", "0.375", "3", "5/8"]),
        ("precision: exact", ["3/8", "0.375"], ["0.38", "3", "5/8"]),
    ],
)
def test_a_fraction_is_typed_as_text(moodle, canvas, limit, right, wrong):
    (question,), (item,) = moodle(coin("3/8", limit)), canvas(coin("3/8", limit))[0].items
    assert shown(question.html).count("lowest terms") == shown(item.html).count("lowest terms") == 1
    for marker in (*question.gaps, item):
        assert list(filter(marker.accepts, right + wrong)) == right
    assert "opposite event" in question.gaps[0].mark("5/8")[1]
