"""Exact numbers that remember how they were typed."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor, lcm, log10
from typing import Literal, NamedTuple

from probtree.integers import digits_of
from probtree.letters import Symbolic

# "whole" is a number such as 0 or 1, which fits in with any other style.
Style = Literal["whole", "fraction", "decimal", "percent"]


class Number(NamedTuple):
    """An exact value with the style that it prints in."""

    value: Fraction
    style: Style = "whole"
    typed: str | None = None  # the author's spelling, where it is a plain number
    over: int | None = None  # the denominator before reducing: 10 for an urn's 2/10
    splits_count: bool = False  # `over` is the count on the branch before, as in a table of frequencies

    def times(self, other: "Number") -> "Number":
        """The product, in its factors' style: 3/11 × 2/10 keeps the denominator 110."""
        value, style = self.value * other.value, common_style((self.style, other.style))
        if style != "fraction" or not (self.over or other.over):
            return Number(value, style)
        if isinstance(self.value, Symbolic) or isinstance(other.value, Symbolic):
            return Number(value, style)
        cancels = other.splits_count and self.denominator % value.denominator == 0  # 325/2201 × 203/325
        return Number(value, style, over=self.denominator * (1 if cancels else other.denominator))

    @property
    def denominator(self) -> int:
        return self.over or self.value.denominator


def is_whole(value: Fraction) -> bool:
    return value.denominator == 1 and not isinstance(value, Symbolic)


def common_denominator(numbers: Sequence[Number]) -> int | None:
    """Before reducing. Formulas have none."""
    if any(isinstance(number.value, Symbolic) for number in numbers):
        return None
    return lcm(*(number.denominator for number in numbers))


def common_style(styles: Iterable[Style]) -> Style:
    """The style of a number derived from numbers in these styles: 0.6 × 2/3 is a decimal."""
    present = set(styles)
    ranked: tuple[Style, ...] = ("decimal", "percent", "fraction")
    return next((style for style in ranked if style in present), "whole")


def exact_text(value: Fraction) -> str:
    """`11/233` or `1`, at any length: Python's own `str` refuses integers of over 4,300 digits."""
    top = digits_of(value.numerator)
    return top if value.denominator == 1 else f"{top}/{digits_of(value.denominator)}"


def round_half_up(value: Fraction) -> int:
    """The nearest integer, with a tie going away from zero as it does at school."""
    size = (2 * abs(value.numerator) + value.denominator) // (2 * value.denominator)
    return size if value >= 0 else -size


def rounded_at(value: Fraction, power: int) -> Fraction:
    """To the nearest multiple of that power of ten."""
    unit = Fraction(10) ** power
    return round_half_up(value / unit) * unit


def magnitude(value: Fraction) -> int:
    """The power of ten of a non-zero value's first digit: -2 for 0.047."""
    top, bottom = abs(value.numerator), value.denominator
    guess = round(logarithm := log10(top) - log10(bottom))
    if abs(logarithm - guess) > 1e-6:
        return floor(logarithm)
    is_reached = top >= bottom * 10**guess if guess >= 0 else top * 10**-guess >= bottom
    return guess if is_reached else guess - 1
