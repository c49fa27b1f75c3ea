"""Numbers and arithmetic as students type them."""

from fractions import Fraction as F

import pytest

from probtree import ProbtreeError
from probtree.query.lenient import read_number

SPELLINGS = {
    F(47, 1000): [
        "0.047",
        ",047",
        "0·047",
        "4.7 × 10⁻²",
        "4,7 %",
        "%4.7",
        "4.7 percent",
        "47‰",
        "47 in 1000",
    ],
    F(2, 15): [
        *("12 over 90", "nCr(4,2)/nCr(10,2)", "4!/(2!*2!)/45", "4C2/10C2", "⁴C₂/45", "4/10 x 3/9"),
        *("4/10·3/9", "(4/10)(3/9)", "4 over 10 x 3 over 9", r"\frac{2}{15}", "0.1(3)", "0.13̇", "1/3 of 2/5"),
    ],
    F(2, 3): ["0.6 recurring", "0.6̇", "66.6̇%", r"0.\overline{6}", "1/2 ÷ 3/4", "66⅔%", "2 chances in 3"],
    F(11, 233): ["99 of 2,097", "99/2,097"],
    F(-7, 2): ["−3 1/2", "-3½", "-$3.50", "-√(49/4)"],
    F(1, 999): ["1:999", "1 to 999", "999 to 1 against"],
}


@pytest.mark.parametrize(("text", "value"), [(text, v) for v, texts in SPELLINGS.items() for text in texts])
def test_spellings(text, value):
    assert [reading.value for reading in read_number(text)] == [value]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("0.0470", {"form": "decimal", "power": -4, "digits": 3, "places": 4}),
        ("13.3%", {"form": "percent", "power": -3, "digits": 3, "places": 1}),
        ("12/90", {"form": "fraction", "power": None, "is_reduced": False}),
        ("(2 / 15)", {"form": "fraction", "is_reduced": True}),
        ("1 in 21", {"form": "frequency", "power": 0, "is_inverted": True}),
        ("1 in 3", {"form": "frequency", "power": None}),
        ("2:15", {"form": "odds"}),
        ("0.666…", {"power": -3, "goes_on": True}),
        ("0.5 * 0.5", {"form": "formula", "power": None}),
    ],
)
def test_a_reading_tells_how_the_number_was_given(text, facts):
    (reading,) = read_number(text)
    assert {name: getattr(reading, name) for name in facts} == facts


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2,097", [F(2097, 1000), 2097]),
        ("1/10.000", [F(1, 10), F(1, 10000)]),
        ("0.13 recurring", [F(2, 15), F(13, 99)]),
    ],
)
def test_every_plausible_reading_is_given(text, values):
    assert [reading.value for reading in read_number(text)] == values


@pytest.mark.parametrize(
    "text",
    [
        "",
        "two",
        "2 3",
        "2 x",
        "P(A)",
        "4!/2!2!",
        "5!!",
        "1/0",
        "((3^9999)^60)^0.0002",
        "1/101^9999 + 1/102^9999",
    ],
)
def test_what_is_no_number_or_too_large_is_refused(text):
    with pytest.raises(ProbtreeError):
        read_number(text)
