from fractions import Fraction

import pytest

import probtree
from probtree.api.results import result_lines
from probtree.explain.answers import short_answer
from probtree.model.exercise import Precision
from probtree.notation import plain


@pytest.mark.parametrize(
    ("value", "precision", "expected"),
    [
        (Fraction(2, 5), None, "2/5 = 0.4"),
        (Fraction(8, 11), None, "8/11 ≈ 0.7273"),
        (2**0.5, None, "≈ 1.41421"),
        ((Fraction(1), 2**0.5), None, "≈ 1 to 1.41421"),
        (False, None, "false"),
        ({"H = 1": Fraction(1, 4), "T": Fraction(3, 4)}, None, "H = 1: 1/4;  T: 3/4"),
        (Fraction(5, 6) ** 20, None, "≈ 0.02608"),
        (Fraction(2, 5), Precision("dp", 3), "0.400"),
        (Fraction(-5, 2), Precision("dp", 0), "-3"),
        (Fraction(-1, 1000), Precision("dp", 2), "0.00"),
        (Fraction("0.0996"), Precision("sf", 2), "0.10"),
        (Fraction(12345), Precision("sf", 2), "12000"),
        (Fraction(4, 10), Precision("lowest terms"), "2/5"),
    ],
)
def test_a_short_answer(value, precision, expected):
    assert plain(short_answer(value, precision)) == expected


@pytest.mark.parametrize(("digits", "lead"), [(None, "5.4412"), (3, "5.44"), (30, "5.44119953")])
def test_huge_odds_print_as_a_power_of_ten_with_true_digits(digits, lead):
    # The posterior is gamma(36, 3.2), and P(λ < 1) = P(Poisson(3.2) ≥ 36) = 1.837830050… × 10⁻²⁵.
    result = probtree.load("trees/pastilles.yaml").solver.answer("odds(λ > 1 | data)")
    (line,) = result_lines(result, digits)
    shown, power = line.removeprefix("odds(λ > 1 | data) ≈ ").split(" × ")
    assert (shown.rstrip("0"), power) == (lead, "10²⁴")


def test_a_fact_about_the_payoff_keeps_that_word():
    game = {
        "unknowns": ["stake"],
        "stages": [{"name": "Coin", "branches": {"H": "1/2", "T": "1/2"}}],
        "payoff": {"always": "-stake", "H": 12},
        "facts": ["E(payoff) = 0"],
    }
    assert "On the tree, E(payoff) = 0 says:\n  6 − stake = 0" in probtree.from_dict(game).explain("stake")
