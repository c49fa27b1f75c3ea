from fractions import Fraction as F

import pytest

from probtree.notation import Conventions, NumberPolicy, equation, plain
from probtree.notation.policy import LABEL_DIGITS, headcount, in_full
from probtree.numbers import Number
from probtree.query import parse_number


def chain(forms):
    return plain(equation("x", *forms)).removeprefix("x ")


@pytest.mark.parametrize(
    ("value", "options", "text"),
    [
        (F(1, 100000), {}, "= 0.00001"),
        (F(1, 1000), {"digits": 1}, "= 0.001"),
        (F(99999, 100000), {"digits": 2}, "= 0.99999"),
        (F(97902, 97903), {}, "≈ 0.99999"),
        (F(97902, 97903), {"style": "percent"}, "≈ 99.999%"),
        (F(3, 23), {}, "≈ 0.130"),
        (F(3, 23), {"style": "fraction"}, "= 3/23"),
        (F(1, 8), {"digits": 2}, "≈ 0.13"),
        (F(100000), {}, "= 100000"),
        (F(-24, 17), {}, "≈ -1.41"),
        (F(1, 3 * 10**400), {}, "≈ 3.33 × 10⁻⁴⁰¹"),
        (F(1, 10**20 + 1), {}, "≈ 1.00 × 10⁻²⁰"),
        (1 - F(1, 10**400), {}, "= 1 − 1 × 10⁻⁴⁰⁰"),
        (5.441382e24, {}, "≈ 5.44 × 10²⁴"),
    ],
)
def test_a_value_never_rounds_to_0_or_1_nor_shows_false_digits(value, options, text):
    assert chain([NumberPolicy(is_forced=True, **options).term(value, digits=LABEL_DIGITS)]) == text


@pytest.mark.parametrize("typed", ["2/3", "13/52", "60%", "0.80", ".6", "1 in 1000", "1"])
def test_a_number_reads_as_typed(typed):
    assert plain(NumberPolicy().written(parse_number(typed))) == typed


def test_a_product_of_draws_shows_both_forms_and_its_decimal():
    assert (
        chain(NumberPolicy().result(parse_number("6/15").times(parse_number("6/14"))))
        == "= 36/210 = 6/35 ≈ 0.1714"
    )
    assert chain(NumberPolicy().result(parse_number("0.6").times(Number(F(2, 3), "fraction")))) == "= 0.4"


def test_no_possible_group_counts_as_0():
    assert [chain([headcount(n)]) for n in (F(1, 10), F(99900), F(5, 2))] == ["= 0.1", "= 99,900", "≈ 3"]


def test_answers_of_any_length():
    answer = NumberPolicy().answer
    assert chain(answer(F(11, 233))) == "= 11/233 ≈ 0.04721"
    assert chain(answer(F(6))) == "= 6"
    assert chain(answer(F(2**20000 + 1, 2**20001))) == "≈ 0.5000"
    assert plain(in_full(F(1, 10**5000))) == "1/1" + "0" * 5000


def test_marks_follow_the_conventions():
    german = Conventions("de")
    assert [plain(node, german) for node in (in_full(F(3, 10)), headcount(F(9200)))] == ["0,3", "9\u202f200"]
