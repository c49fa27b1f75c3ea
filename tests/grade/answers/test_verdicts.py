"""Answer forms and verdicts. Expected values are the lecture's, or are worked out beside each case."""

from decimal import Decimal
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import probtree
from tests.examples import example

SLYTHERIN = "Hat = Slytherin, Score = Excellent"

load = cache(example)


def coin(p):
    return probtree.from_dict({"stages": [{"name": "Toss", "branches": {"A": p, "B": "rest"}}]})


def ruling(check):
    return check.verdict, check.mistake


@pytest.mark.parametrize(
    ("name", "query", "answer", "mistake"),
    [
        ("mutation", "P(M | D)", "4.7%", None),
        ("mutation", "P(M | D)", ".047", None),
        ("mutation", "P(M | ¬D)", "0.001%", None),
        ("two-diagnoses", "P(M | Sprout = D, Longbottom = D)", ".71", None),
        ("sorting-hat", f"P({SLYTHERIN})", "0.2050", None),
        ("sorting-hat", f"P(House = Gryffindor | {SLYTHERIN})", "0.0122", None),
        ("sorting-hat", f"P(House = Ravenclaw | {SLYTHERIN})", "1.2%", None),
        ("pastilles", "E(λ | data)", "11.25", None),
        ("pastilles", "mode(λ | data)", "10.94", None),
        ("pastilles", "quantile(λ, 0.95 | data)", "14.5", None),
        ("sorting-hat", f"P(House = Slytherin | {SLYTHERIN})", "0.975", "truncated"),
        ("pastilles", "quantile(λ, 0.05 | data)", "8.3", "truncated"),
        ("pastilles", "interval(λ, 90% | data)", "8.3 to 14.5", "truncated"),
        ("two-diagnoses", "P(M | Sprout = D, Longbottom = D)", "0.7094", "rounded-early"),
        ("two-diagnoses", "P(M | all(D))", "0.7094", "rounded-early"),
        ("two-diagnoses", "P(M | Spell = [D, D])", "0.7094", "rounded-early"),
    ],
)
def test_the_lectures_printed_numbers(name, query, answer, mistake):
    assert ruling(load(name).check(query, answer)) == ("close" if mistake else "correct", mistake)


@pytest.mark.parametrize(
    "answer",
    [
        *("11/233", "99/2097", "99 / 2,097", "99 out of 2097", "99 out of 2,097", "99 in 2097", "99 of 2097"),
        *("4,7 %", "4,7\u00a0%", "4,721%", "0,047", ",047", "0.0472", "4.72 percent", "4.7 Per Cent", "47‰"),
        *(
            "4.7e-2",
            "4,72E-02",
            "4.7 × 10^-2",
            "4.7 x 10⁻²",
            "≈ 0.047",
            "~4.7%",
            "about 4.7%",
            "0.047.",
            "０.０４７",
        ),
        *("0.001 × 0.99 / 0.02097", "(0.001)(0.99)/(0.00099 + 0.01998)", r"$\frac{11}{233}$", "=11/233"),
        *("99/2097 = 11/233 ≈ 0.047", "P(M | D) = 4.7%", "0.04721…", "1 in 21", "47 in 1000", "“0.047”"),
        *(11 / 233, 0.047, Fraction(11, 233), Decimal("0.0472")),
    ],
)
def test_every_form_of_a_right_answer(answer):
    check = load("mutation").check("P(M | D)", answer)
    assert (*ruling(check), check.exact) == ("correct", None, Fraction(11, 233))


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("2/5", "0.6 × 2/3"),
        ("2/5", "60% of 2/3"),
        ("2/3", "0.(6)"),
        ("2/3", "0.666..."),
        ("2/3", "66 2/3%"),
        ("7/2", "3 1/2"),
        ("7/2", "3½"),
        ("0 - 1/8", "−0.125"),
        ("0 - 1/8", "-$0.13"),
        ("15/128", "C(10, 3) × (1/2)¹⁰"),
        ("15/128", "10C3 * 0.5^10"),
        ("sqrt(35/12)", "√(35/12)"),
        ("sqrt(35/12)", "1.708"),
        ("100000 * P(D)", "2,097"),
        ("100 * P(D)", "2,097"),
        ("odds(M)", "1:999"),
        ("odds(M)", "1 to 999"),
        ("odds(M)", "999 to 1 against"),
        ("odds(M | D)", "1 : 20"),
        ("BF(M | D)", "49.5:1"),
        ("BF(M | D)", "50"),
        ("85/12", "7:1"),
        ("12/85", "1 to 7"),
        ("independent(M, D)", "No"),
        ("independent(M, D)", "not independent"),
        ("independent(M, D)", False),
        ("P(M | D) > P(M)", "TRUE"),
        ("P(Plant | D)", "M: 4.7%, ¬M: 95.3%"),
        ("P(Plant | D)", [0.047, 0.953]),
        ("P(Plant | D)", {"¬M": "222/233", "M": "11/233"}),
    ],
)
def test_other_kinds_of_answer(query, answer):
    assert load("mutation").check(query, answer).verdict == "correct"


@pytest.mark.parametrize(
    "answer",
    [
        *("8.35 to 14.5", "[8.35, 14.5]", "(8.35,14.50)", "[8,35; 14,5]", "8,35 – 14,5", "8.35-14.5"),
        *("between 8.4 and 15", "8.35 < λ < 14.5", "8.35 <= x <= 14.5", (8.35, 14.501)),
        *("λ ∈ [8.35, 14.5]", "90% interval: (8.35, 14.5)", "11.4274 ± 3.0739"),
    ],
)
def test_intervals(answer):
    assert load("pastilles").check("interval(λ, 90% | data)", answer).verdict == "correct"


@pytest.mark.parametrize(
    "answer",
    [
        *(
            "0·047",
            "4·72%",
            "0.047 (4.7%)",
            "11/233 (0.047)",
            "0.05 (11/233)",
            "0.047 or 4.7%",
            "99 von 2097",
        ),
        *("0.0472 (3 s.f.)", "0.047 (3dp)", "4.72% to 2 decimal places", "0.047, 2 sig figs", "4,7 Prozent"),
    ],
)
def test_a_number_with_a_second_spelling_or_its_precision(answer):
    assert load("mutation").check("P(M | D)", answer).verdict == "correct"


def test_a_bracket_that_restates_nothing_is_a_factor():
    assert coin(0.25).check("P(A)", "0.5 (0.5)").verdict == "correct"
    assert coin(0.4).check("P(A)", "0.6 (2/3)").verdict == "correct"
    assert coin(0.42).check("P(A)", "0.7 (3/5)").verdict == "correct"
    assert coin(0.47).check("P(A)", "0.47 (2/3)").verdict == "unreadable"


def test_a_reason_may_follow_a_truth():
    tree = load("mutation")
    assert tree.check("independent(M, D)", "No, since P(D | M) = 0.99").verdict == "correct"
    assert tree.check("independent(M, D)", "Yes because they are").verdict == "wrong"
    assert tree.check("independent(M, D)", "no idea").verdict == "unreadable"


def test_the_ends_of_an_interval_may_share_a_percent_sign():
    tree = probtree.from_dict({"estimate": {"name": "θ", "prior": "uniform(0, 1)"}})
    assert tree.check("interval(θ, 90%)", "5–95%").verdict == "correct"
    assert tree.check("interval(θ, 90%)", "0.05 to 95%").verdict == "correct"


def test_a_right_rounding_that_is_too_far_off_is_wrong_and_told_why():
    check = coin(0.035).check("P(A)", "0.04")
    assert ruling(check) == ("wrong", "too-coarse")
    assert "rounded too far" in check.feedback


def test_an_interval_is_as_good_as_its_worse_end():
    check = load("pastilles").check("interval(λ, 90% | data)", "8.35 to 17")
    assert ruling(check) == ("wrong", None)
    assert check.feedback.startswith("Upper end: 17")
    assert check.exact is None


@pytest.mark.parametrize(
    ("value", "answer", "verdict", "mistake"),
    [
        ("0.125", "0.12", "correct", None),  # a tie goes either way
        ("0.125", "0.13", "correct", None),
        ("0.125", "0.1", "wrong", "too-coarse"),  # 20% off
        ("0.2", "0.21", "wrong", None),  # near, and nothing excuses it
        ("0.2", "0.20000", "correct", None),
        ("0.0472", "0.05", "wrong", "too-coarse"),  # one digit is never close
        ("0.9756", "0.98", "close", "too-coarse"),  # the complement is 18% off
        ("0.86", "0.9", "wrong", "too-coarse"),
        ("0.0525", "0.05", "correct", None),  # 4.8% off
        ("0.053", "0.05", "wrong", "too-coarse"),
        ("0.056", "0.05", "wrong", "truncated"),
        ("2/3", "0.66", "close", "truncated"),
        ("2/3", "0.6", "wrong", "truncated"),
        ("2/3", "0.7", "correct", None),  # exactly 5% off
        ("2/3", "0.670", "close", "rounded-early"),
        ("8/11", "70%", "wrong", None),
        ("0.9999", "1", "wrong", None),
        ("0.9999", "1.00", "close", "too-coarse"),
        ("0.9999", "100%", "unreadable", None),
        ("0.0001", "0.00", "wrong", None),
        ("1", "1.0", "correct", None),
        ("0", "0%", "correct", None),
        ("0", "0.001", "wrong", None),
        ("0.3", "-0.3", "wrong", None),
    ],
)
def test_rounding(value, answer, verdict, mistake):
    assert ruling(coin(value).check("P(A)", answer)) == (verdict, mistake)


def test_tolerance_is_absolute_and_never_admits_0_or_1():
    assert coin(0.3).check("P(A)", 0.35, tolerance=0.05).verdict == "correct"
    assert coin(0.3).check("P(A)", 0.351, tolerance=0.05).verdict == "wrong"
    assert coin(0.01).check("P(A)", 0, tolerance=0.05).verdict == "wrong"
    with pytest.raises(probtree.ProbtreeError, match="negative"):
        coin(0.3).check("P(A)", 0.3, tolerance=-1)


def test_a_questions_tolerance_holds_in_any_spelling_of_its_query():
    stages = [{"name": "X", "branches": ["A", "a2"]}, {"name": "Y", "branches": ["B", "b2"]}]
    tree = probtree.from_dict({"stages": stages, "questions": [{"ask": "P(A, B)", "tolerance": 0.03}]})
    assert tree.check("P(Y=B and A)", 0.28).verdict == tree.check("Q1", 0.28).verdict == "correct"
    assert tree.check("P(A, b2)", 0.28).verdict == "wrong"


@pytest.mark.parametrize("answer", ["0.0471", "0.00099/0.021", "0.0476", "1/21"])
def test_a_rounded_total_or_joint_is_rounded_early(answer):
    assert ruling(load("mutation").check("P(M | D)", answer)) == ("close", "rounded-early")


@pytest.mark.parametrize(
    "answer",
    [
        "no idea",
        "1/0",
        "0.4 or 0.5",
        "1,000",
        "1/2/2027",
        "02-Jan",
        "P(M | D)",
        "prevalence",
        "true",
        "9^9^9",
        "(" * 900 + "1",
        "1e99999",
    ],
)
def test_unreadable_answers_quote_what_was_found(answer):
    check = load("mutation").check("P(M | D)", answer)
    assert ruling(check) == ("unreadable", None)
    assert answer[:20] in check.feedback


@pytest.mark.parametrize("answer", ["", "  ", None, float("nan")])
def test_missing_answers(answer):
    assert ruling(load("mutation").check("P(M | D)", answer)) == ("missing", None)


def test_values_beyond_a_float():
    tree = probtree.from_dict({"stages": [{"name": "Toss", "branches": ["h", "t"], "repeat": 20_000}]})
    assert tree.check("P(all(h))", "2.51e-6021").verdict == "correct"  # 20000 × log 2 = 6020.5999
    assert tree.check("P(all(h))", Fraction(1, 2**20_000)).verdict == "correct"
    assert tree.check("P(all(h))", "0").verdict == tree.check("P(all(h))", "1e400").verdict == "wrong"


PIECES = [
    *"0123456789.,/%:()[]=e-+*^ ×²½…√;<",
    " in ",
    " to ",
    " of ",
    "C(",
    "sqrt",
    "M",
    "٣",
    "\n",
    "10",
    "000",
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=12))
def test_any_text_gets_a_verdict(text):
    questions = [("mutation", "P(M | D)"), ("mutation", "P(Plant)"), ("pastilles", "hdi(λ, 90% | data)")]
    for name, query in questions:
        check = load(name).check(query, text)
        assert check.verdict in ("correct", "close", "wrong", "unreadable", "missing")
        assert check.feedback.isprintable()
