"""How a number prints. Results, workings, figures, keys and feedback all ask here."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from probtree.letters import Symbolic, has_letters
from probtree.notation.formulas import tidy
from probtree.notation.nodes import (
    ZERO,
    CommonFraction,
    Negative,
    Node,
    Numeral,
    Sum,
    is_exact,
    message,
    whole,
)
from probtree.numbers import Number, Style, magnitude, round_half_up

# Significant digits of a rounded number.
LABEL_DIGITS = 3  # on a branch or in a cell
RESULT_DIGITS = 4  # of a result, and at least as many in the lines that lead to it

# Significant digits of a decimal that still prints in full.
_SHORT_DECIMAL = 6
_SHORT_TERM = 8  # where a later line uses it

_LONGEST_ANSWER = 10**40  # a longer fraction prints only as a decimal
_LONGEST_TYPED = 10**12  # a fraction that the author wrote
_LONGEST_UNREDUCED = 10**6  # past this, a product's own denominator teaches nothing
_SMALL_NUMERATOR = 100  # under it, a fraction may be that many times longer: 1/13,983,816
# Decimal places down to a value's first digit. A smaller value prints with a power of ten.
_MOST_PLACES = 6
_MOST_PLACES_IN_ANSWER = 15  # which a program may read
_MOST_WHOLE_DIGITS = 30
_MOST_ROUNDED_DIGITS = 9  # before the point: those of a float are not true much further
_TYPED = re.compile(r"(?P<part>[\d.]+)(?P<percent>%)?(?: (?P<word>in|out of) (?P<whole>.+))?")


@dataclass(frozen=True)
class NumberPolicy:
    """A number keeps its own style, and a bare value takes `style`. With `is_forced`, all take `style`."""

    style: Style = "decimal"
    is_forced: bool = False
    digits: int | None = None  # significant; by default, short decimals print in full
    longest_fraction: int = 10**7  # of a number in the style of a fraction
    longest_stand_in: int = 10**7  # the denominator of a fraction in place of a decimal that does not end

    def written(self, number: Number) -> Node:
        """As its author would write it: `.6`, `1 in 1000`, or an urn's unreduced `2/10`."""
        typed = _TYPED.fullmatch(number.typed or "")
        if typed and typed["word"] and self._style_of(number) == number.style:
            part, out_of = Numeral(typed["part"]), typed["whole"]
            out_of = Numeral(out_of) if out_of.isdecimal() else out_of
            if typed["word"] == "in":
                return message("{part} in {whole}", part=part, whole=out_of)
            return message("{part} out of {whole}", part=part, whole=out_of)
        return self.forms(number, LABEL_DIGITS, stand_in=False)[0]

    def term(
        self, value: Number | Fraction | float, is_probability: bool = True, digits: int = RESULT_DIGITS
    ) -> Node:
        """For use in a calculation: exact wherever that is short, so that the next line follows from it."""
        return self.forms(value, digits, is_probability)[0]

    def on_branch(self, number: Number) -> list[Node]:
        """`2/10`, which is not reduced, or `8/11`, `0.727`."""
        if self._style_of(number) == "fraction":
            return [self.written(number)]
        return self.in_cell(number)

    def in_cell(self, number: Number) -> list[Node]:
        """The forms of a joint: `0.4`; `6/110`, `3/55`; or `1/60`, `0.0167`."""
        is_fraction = self._style_of(number) in ("fraction", "whole")
        if (number.typed or number.splits_count) and is_fraction and number.value:
            return [self.written(number)]
        forms = self.forms(number, LABEL_DIGITS)
        if isinstance(forms[0], CommonFraction) and not is_fraction and not has_letters(number.value):
            forms.append(self.decimal(number.value, LABEL_DIGITS, self._style_of(number) == "percent"))
        return forms if number.value else forms[-1:]

    def result(
        self, value: Number | Fraction | float, is_probability: bool = True, digits: int = RESULT_DIGITS
    ) -> list[Node]:
        """The last sides of an equation: `48/110`, `24/55`, `0.4364`. A fraction is followed by its decimal."""
        number = value.value if isinstance(value, Number) else value
        if has_letters(number):
            return self.forms(value)
        is_probability = is_probability and 0 <= number <= 1
        forms = self.forms(value, digits, is_probability)
        last = forms[-1].of if isinstance(forms[-1], Negative) else forms[-1]
        if isinstance(last, CommonFraction) and not self.is_forced:
            is_percent = self.style == "percent" and is_probability
            forms.append(self.decimal(number, digits, is_percent))
        return forms

    def answer(self, value: Fraction | float, digits: int = RESULT_DIGITS) -> list[Node]:
        """A value on its own, whatever its style: in lowest terms, and as a decimal."""
        if has_letters(value):
            return [tidy(value)]
        exact = None if isinstance(value, float | Symbolic) else _fraction(value, _LONGEST_ANSWER)
        decimal = self.decimal(value, digits, False, _MOST_PLACES_IN_ANSWER)
        return [exact, decimal] if exact and exact != decimal else [decimal]

    def forms(
        self,
        value: Number | Fraction | float,
        digits: int = RESULT_DIGITS,
        is_probability: bool = True,
        stand_in: bool = True,
    ) -> list[Node]:
        """The number as it arises and then, if that differs, in lowest terms. A float counts as rounded."""
        style = self._style_of(value)
        is_percent = style == "percent" and (is_probability or isinstance(value, Number))
        if isinstance(value, float):
            return [self.decimal(value, digits, is_percent)]
        number = value if isinstance(value, Number) else Number(value, style)
        if isinstance(number.value, Symbolic):
            return [
                self.decimal(number.value, digits, is_percent)
                if not has_letters(number.value)
                else tidy(number.value, style)
            ]
        typed = _TYPED.fullmatch(number.typed or "")
        if typed and not typed["word"] and style == number.style and self.digits is None:
            return [Numeral(typed["part"], is_percent=bool(typed["percent"]))]
        longest = longest_unreduced = max(self.longest_fraction, _LONGEST_TYPED)
        if not (number.typed or number.splits_count or number.value.denominator == 1):
            is_simple = abs(number.value.numerator) < _SMALL_NUMERATOR
            longest = self.longest_fraction * (_SMALL_NUMERATOR if is_simple else 1)
            longest_unreduced = min(self.longest_fraction, _LONGEST_UNREDUCED)
        if style in ("fraction", "whole") and (reduced := _fraction(number.value, longest)):
            is_over = style == "fraction" and number.denominator % number.value.denominator == 0
            over = number.over if is_over and number.over != 1 else None
            arising = over and _fraction(number.value, longest_unreduced, over)
            return [arising, reduced] if arising and arising != reduced else [reduced]
        if is_exact(longer := rounded(number.value, self.digits or _SHORT_TERM, is_percent)):
            return [longer]
        has_stand_in = stand_in and not self.is_forced and number.value.denominator <= self.longest_stand_in
        fraction = _fraction(number.value, self.longest_fraction) if has_stand_in else None
        return [fraction or self.decimal(number.value, digits, is_percent)]

    def decimal(
        self,
        value: Fraction | float,
        digits: int = RESULT_DIGITS,
        is_percent: bool = False,
        most_places: int = _MOST_PLACES,
    ) -> Node:
        if has_letters(value):
            return tidy(value, "decimal")
        if is_exact(short := rounded(value, self.digits or _SHORT_DECIMAL, is_percent, most_places)):
            return short
        return rounded(value, self.digits or digits, is_percent, most_places)

    def _style_of(self, value: Number | Fraction | float) -> Style:
        return value.style if isinstance(value, Number) and not self.is_forced else self.style


def headcount(value: Fraction) -> Node:
    """A group's size with its thousands marked. A group that is not empty never shows as 0."""
    if has_letters(value):
        return tidy(value, "decimal")
    if 0 < value < 1:
        return rounded(value, 2)
    digits = str(Decimal(round_half_up(value)))
    return Numeral(digits, is_grouped=True, rounded_from=None if value.denominator == 1 else value)


def in_full(value: Fraction, style: Style = "decimal") -> Node:
    """Never rounded: a decimal or a percentage where that is short, else a fraction."""
    if isinstance(value, Symbolic):
        return tidy(value, style) if has_letters(value) else rounded(value, _SHORT_DECIMAL)
    decimal = rounded(value, 15, style == "percent", _MOST_PLACES_IN_ANSWER)
    size = decimal.of if isinstance(decimal, Negative) else decimal
    is_short = is_exact(decimal) and isinstance(size, Numeral) and not size.power
    if is_short and style in ("decimal", "percent"):
        return decimal
    return _signed(value, _common_fraction(abs(value.numerator), value.denominator))


def digits_to_tell_apart(
    value: Fraction | float, spread: Fraction | float, least: int = RESULT_DIGITS
) -> int:
    """More than `least` for a value that is large beside its distance from its neighbours."""
    if not value or has_letters(value) or has_letters(spread) or not spread > 0:
        return least
    return min(least + max(0, magnitude(Fraction(value)) - magnitude(Fraction(spread))), 15)


def rounded(
    value: Fraction | float, digits: int, is_percent: bool = False, most_places: int = _MOST_PLACES
) -> Node:
    """To significant digits, and further where that would read as 1 or 100%. A float is never exact."""
    size, is_float = abs(Fraction(value)), isinstance(value, float)
    if not size:
        return Numeral("0", 0, is_percent, rounded_from=size) if is_float else Numeral("0", 0, is_percent)
    one = 100 if is_percent else 1
    shown, power = size * one if is_percent else size, 0
    first = magnitude(shown)
    most_whole = _MOST_WHOLE_DIGITS if not is_float and shown.denominator == 1 else _MOST_ROUNDED_DIGITS
    # Near the limit, only a value with few digits is read more easily with its zeros: 0.0000012.
    is_tiny = first < -most_places or (
        first < 2 - most_places and _has_many_digits(shown, digits, first + most_places)
    )
    if is_tiny or first >= max(most_whole, digits):
        shown, power, first = _mantissa(shown, first, digits), first, 0
    places = max(0, digits - 1 - first)
    if not power and shown != one and round_half_up(shown * 10**places) == one * 10**places:
        places = -magnitude(shown - one)
        if places > _MOST_PLACES_IN_ANSWER:
            gap = rounded(size - 1, digits, is_percent)
            return _signed(value, Sum((Numeral(str(one), 0, is_percent), gap)))
    ends = 10**places % shown.denominator == 0
    while ends and places and 10 ** (places - 1) % shown.denominator == 0:
        places -= 1
    units = round_half_up(shown * 10**places)
    if power and units == 10 ** (places + 1):
        units, power = units // 10, power + 1
    text = str(units).zfill(places + 1)
    text = f"{text[:-places]}.{text[-places:]}" if places else text
    return _signed(value, Numeral(text, power, is_percent, False, None if ends and not is_float else size))


def _mantissa(value: Fraction, power: int, digits: int) -> Fraction:
    """The value over that power of ten, or a short stand-in that rounds alike to so many digits and never ends.

    The leading bits of a long fraction give it, unless the digits after these are all 0 or all 9.
    """
    unit, spare = 10 ** (digits + 1), 4 * digits + 100
    top, bottom = value.as_integer_ratio()
    cut_above, cut_below = (max(0, part.bit_length() - spare) for part in (top, bottom))
    above = (top >> cut_above) * unit * 10 ** max(0, -power) << max(0, cut_above - cut_below)
    below = (bottom >> cut_below) * 10 ** max(0, power) << max(0, cut_below - cut_above)
    units, rest = divmod(above, below)
    is_clear = min(rest, below - rest) << 50 > below
    return Fraction(2 * units + 1, 2 * unit) if is_clear else value / Fraction(10) ** power


def _has_many_digits(value: Fraction, digits: int, places_to_spare: int) -> bool:
    most = 2 + 2 * places_to_spare
    return digits > most and (value * Fraction(10) ** (most - 1 - magnitude(value))).denominator != 1


def _fraction(value: Fraction, longest: int, over: int | None = None) -> Node | None:
    """None where it is too long to read."""
    bottom = over or value.denominator
    if bottom >= longest or (top := abs(value.numerator) * (bottom // value.denominator)) >= longest:
        return None
    return _signed(value, _common_fraction(top, bottom)) if top or over else ZERO


def _common_fraction(top: int, bottom: int) -> Node:
    # Python's own `str` refuses integers of over 4,300 digits.
    above, below = Numeral(str(Decimal(top))), Numeral(str(Decimal(bottom)))
    return above if below == whole(1) else CommonFraction(above, below)


def _signed(value: Fraction | float, size: Node) -> Node:
    return Negative(size) if value < 0 else size
