"""Exact numbers that remember how they were typed, and how they print."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import log10
from typing import Literal, NamedTuple

# "whole" is a number such as 0 or 1, which fits in with any other style.
Style = Literal["whole", "fraction", "decimal", "percent"]

DIGITS = 3
_LONGEST_DECIMAL = 6  # significant digits that still print in full by default
_LONGEST_FRACTION = 10**12
_LONGEST_ANSWER = 10**40  # a longer fraction prints only as a decimal
_MOST_ZEROS = 15  # after the point; a smaller value prints with a power of ten
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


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
        cancels = other.splits_count and self.denominator % value.denominator == 0  # 325/2201 × 203/325
        return Number(value, style, over=self.denominator * (1 if cancels else other.denominator))

    @property
    def denominator(self) -> int:
        return self.over or self.value.denominator


class Shown(NamedTuple):
    """A number as text, and whether that text is its exact value."""

    text: str
    exact: bool = True

    def __str__(self) -> str:
        return self.text if self.exact else f"≈ {self.text}"

    @property
    def equated(self) -> str:
        """`= 0.4` or `≈ 0.727`, to end an equation."""
        return f"{'=' if self.exact else '≈'} {self.text}"


class Format(NamedTuple):
    """How to print numbers. With no `style`, each number keeps its own.

    `digits` counts significant digits; with none, short decimals print whole and others get three.
    """

    style: Style | None = None
    digits: int | None = None
    decimal_comma: bool = False

    def show(self, number: Number) -> Shown:
        """The number as its author would write it; an urn's 2/10 is not reduced."""
        style = self.style or number.style
        if number.typed and style == number.style and (self.digits is None or style == "fraction"):
            return self._pointed(Shown(number.typed))
        if style == "fraction" and number.over and 1 < number.over < _LONGEST_FRACTION:
            return Shown(f"{number.value * number.over}/{number.over}")
        return self.value(number.value, number.style)

    def value(self, value: Fraction | float, style: Style = "decimal") -> Shown:
        """A value in lowest terms or as a decimal. A float counts as already rounded."""
        style = self.style or style
        exact = Fraction(value)
        is_short = max(abs(exact.numerator), exact.denominator) < _LONGEST_FRACTION
        if style in ("fraction", "whole") and is_short and not isinstance(value, float):
            return Shown(str(exact))
        if style == "percent":
            text, is_exact = _decimal(exact * 100, self.digits, whole=100)
            text += "%"
        else:
            text, is_exact = _decimal(exact, self.digits, whole=1)
        return self._pointed(Shown(text, is_exact and not isinstance(value, float)))

    def forms(self, number: Number) -> list[Shown]:
        """The number as it arises and then, if that differs, reduced: 6/110, 3/55."""
        if number.typed:
            return [self.show(number)]
        return list(dict.fromkeys([self.show(number), self.value(number.value, number.style)]))

    def headcount(self, value: Fraction) -> Shown:
        """A group's size with its thousands marked. A group that is not empty never shows as 0."""
        if 0 < value < 1:
            return Format("decimal", 2, self.decimal_comma).value(value)
        text = f"{Decimal(round_half_up(value)):,}"
        return Shown(text.replace(",", "\u00a0") if self.decimal_comma else text, value.denominator == 1)

    def _pointed(self, shown: Shown) -> Shown:
        return shown._replace(text=shown.text.replace(".", ",")) if self.decimal_comma else shown


def common_style(styles: Iterable[Style]) -> Style:
    """The style of a number derived from numbers in these styles: 0.6 × 2/3 is a decimal."""
    present = set(styles)
    ranked: tuple[Style, ...] = ("decimal", "percent", "fraction")
    return next((style for style in ranked if style in present), "whole")


def exact_text(value: Fraction) -> str:
    """`11/233` or `1`, at any length: Python's own `str` refuses integers of over 4,300 digits."""
    top = str(Decimal(value.numerator))
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator)}"


def exact_spelling(value: Fraction, style: Style = "decimal") -> str:
    """A decimal or a percentage where that is exact and short, else a fraction."""
    shown = Format(style, digits=15).value(value)
    return shown.text if shown.exact and "×" not in shown.text else exact_text(value)


def both_ways(value: Fraction | float, style: Style = "decimal", digits: int = 4) -> str:
    """The end of an equation that gives an answer: `= 11/233 ≈ 0.04721`, `= 2/5 = 0.4` or `= 6`."""
    decimal_style: Style = "percent" if style == "percent" else "decimal"
    decimal = Format(decimal_style).value(value)
    if not decimal.exact:
        decimal = Format(decimal_style, digits).value(value)
    is_short = not isinstance(value, float) and max(abs(value.numerator), value.denominator) < _LONGEST_ANSWER
    is_new = is_short and str(value) != decimal.text
    return f"= {value} {decimal.equated}" if is_new else decimal.equated


def round_half_up(value: Fraction) -> int:
    """The nearest integer, with a tie going away from zero as it does at school."""
    size = (2 * abs(value.numerator) + value.denominator) // (2 * value.denominator)
    return size if value >= 0 else -size


def magnitude(value: Fraction) -> int:
    """The power of ten of a non-zero value's first digit: -2 for 0.047."""
    size = abs(value)
    guess = round(log10(size.numerator) - log10(size.denominator))
    return guess if size >= Fraction(10) ** guess else guess - 1


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def _decimal(value: Fraction, digits: int | None, whole: int) -> Shown:
    """Rounded to significant digits, and further where that would read as `whole` (1, or 100%)."""
    if value == 0:
        return Shown("0")
    power = magnitude(value)
    if not -_MOST_ZEROS <= power <= 2 * _MOST_ZEROS:
        lead = _decimal(value / Fraction(10) ** power, digits, whole=0)
        if abs(Fraction(lead.text)) == 10:  # it was rounded up
            lead, power = lead._replace(text=lead.text.replace("10", "1")), power + 1
        return Shown(f"{lead.text} × 10{superscript(power)}", lead.exact)
    for places in range(max(0, (digits or _LONGEST_DECIMAL) - 1 - power) + 1):
        if 10**places % value.denominator == 0:
            return Shown(_fixed(value, places))
    places = max(0, (digits or DIGITS) - 1 - power)
    gap = value - whole
    if gap and round_half_up(value * 10**places) == whole * 10**places:
        places = -magnitude(gap)
        if places > _MOST_ZEROS:
            rest = _decimal(abs(gap), digits, whole)
            return Shown(f"{whole} {'+' if gap > 0 else '−'} {rest.text}", rest.exact)
    return Shown(_fixed(value, places), 10**places % value.denominator == 0)


def _fixed(value: Fraction, places: int) -> str:
    units, rest = divmod(abs(round_half_up(value * 10**places)), 10**places)
    sign = "-" if value < 0 else ""
    return f"{sign}{units}.{rest:0{places}}" if places else f"{sign}{units}"
