"""The fields that a question is answered in, and what earns their points, by the rules of `check`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import count, product
from typing import NamedTuple

from probtree.explain.answers import last_place, to_precision
from probtree.grade.answers.number_judge import NumberJudge
from probtree.grade.answers.unreadable import Unreadable
from probtree.grade.feedback import feedback_text
from probtree.grade.slips.slip import Slip
from probtree.grade.verdicts import SLIP_NAMES
from probtree.model.arithmetic import Real
from probtree.model.exercise import Precision
from probtree.notation import Conventions, Node, message, plain
from probtree.numbers import exact_text, magnitude, rounded_at

MOST_DIGITS = 12  # both systems keep their answers as floats
NOT_RIGHT = message("That is not right. Check each step of your working.")
_USUAL_DIGITS = 3
_SPARE_PLACES = 3  # of the middle of a tolerance
_TEN = Fraction(10)


class Range(NamedTuple):
    """The numbers from `low` to `high`, ends included, that count as `key`."""

    key: Fraction
    low: Fraction
    high: Fraction

    def times(self, factor: int) -> Range:
        return Range(*(number * factor for number in self))


class NumberField(NamedTuple):
    """`slips` gives wrong answers with their feedback. They may overlap `right`, which must be tried first."""

    right: Range
    slips: Callable[[], dict[Range, Node]]


class TextField(NamedTuple):
    right: list[str]
    slips: Callable[[], dict[str, Node]]


class ChoiceField(NamedTuple):
    """Each option with whether it is right, and the feedback on one that is not."""

    options: dict[Node, bool]
    feedback: Node


Field = NumberField | TextField | ChoiceField


class Marker(NamedTuple):
    """Makes the field for one number."""

    judge: NumberJudge
    tolerance: Fraction | None
    conventions: Conventions

    def least_precision(self) -> Precision:
        """For a question that states none: the fewest digits at which the rounded value is correct."""
        least = Precision("sf", _USUAL_DIGITS)
        if self.tolerance:
            least = Precision("dp", max(0, -magnitude(self.tolerance)))
        finer = (least._replace(digits=digits) for digits in range(least.digits, MOST_DIGITS + 1))
        return next((each for each in finer if self._is_correct(self._typed(self.judge.value, each))), least)

    def power_needed(self, precision: Precision, finest: int) -> int:
        """Of the thousands by which the answer is multiplied, for a system whose last place is `finest`."""
        key, low, high = self._right(precision)
        sizes = (size for size in (low, high, 2 * (key - low), 2 * (high - key)) if size)
        least = min([last_place(self.judge.value, precision), *map(magnitude, sizes)])
        return next(power for power in count(0, 3) if least + power >= finest)

    def decimal_field(self, precision: Precision, power: int) -> NumberField:
        def slips() -> dict[Range, Node]:
            found = self._slips(partial(self._typed, precision=precision))
            return {_roundings(slip.value, precision).times(10**power): said for slip, said in found}

        return NumberField(self._right(precision).times(10**power), slips)

    def fraction_field(self) -> TextField:
        def slips() -> dict[str, Node]:
            found = self._slips(_as_fraction)
            return {_as_fraction(slip.value): said for slip, said in found if type(slip.value) is Fraction}

        spellings = dict.fromkeys(_spellings(Fraction(self.judge.value), self.conventions.decimal_mark))
        return TextField(list(filter(self._is_correct, spellings)), slips)

    def _right(self, precision: Precision) -> Range:
        if not self.tolerance:
            return _roundings(self.judge.value, precision)
        unit = _TEN**-precision.digits
        key = rounded_at(Fraction(self.judge.value), -precision.digits - _SPARE_PLACES)
        low, high = key - self.tolerance, key + self.tolerance
        # No tolerance lets a probability be 0 or 1, and the rounded key may reach one answer too far.
        for edge in (low, high, Fraction(0), Fraction(1)):
            if low <= edge <= high and not edge % unit and not self._is_correct(self._typed(edge, precision)):
                low, high = (edge + unit / 2, high) if edge < key else (low, edge - unit / 2)
        return Range(key, low, high)

    def _slips(self, typed: Callable[[Real], str]) -> Iterator[tuple[Slip, Node]]:
        """Those that `check` recognises when they are typed so."""
        for text, slip in {typed(slip.value): slip for slip in self.judge.slips}.items():
            with suppress(Unreadable):
                ruling = self.judge.rule(text)
                if ruling.mistake == "percent":  # its usual advice is about a sign that cannot be typed here
                    yield slip, message("That is out by a factor of 100. A % sign is not read here.")
                elif ruling.mistake in SLIP_NAMES:
                    yield slip, feedback_text(ruling.feedback, ruling.quoted, self.conventions)

    def _typed(self, value: Real, precision: Precision) -> str:
        return plain(to_precision(value, precision), self.conventions)

    def _is_correct(self, text: str) -> bool:
        with suppress(Unreadable):
            return self.judge.rule(text).verdict == "correct"
        return False


def has_too_many_digits(markers: Sequence[Marker], precision: Precision) -> bool:
    values = (marker.judge.value for marker in markers)
    return any(magnitude(Fraction(v)) - last_place(v, precision) >= MOST_DIGITS for v in values if v)


def decimal_text(value: Fraction) -> str:
    """With a point and no exponent. The value's decimal must end."""
    places = next(places for places in count() if 10**places % value.denominator == 0)
    return f"{Decimal(f'{Decimal(int(value * 10**places))}e-{places}'):f}"


def points_text(points: Fraction) -> str:
    return f"{float(points):.7g}"


def _roundings(value: Real, precision: Precision) -> Range:
    """The value's rounding, both if it is a tie, and every longer decimal that rounds to it."""
    power = last_place(value, precision)
    unit = _TEN**power
    key = rounded_at(Fraction(value), power)
    inward = outward = unit / 2
    if precision.kind == "sf" and abs(key) == _TEN ** (power + precision.digits - 1):
        inward /= 10  # below 0.100 comes 0.0999
    elif precision.kind == "sf" and not key:
        inward = outward = Fraction(0)
    below, above = (inward, outward) if key > 0 else (outward, inward)
    away = 2 * (Fraction(value) - key)
    tie = key + away if abs(away) == unit else key
    return Range(key, min(key - below, tie), max(key + above, tie))


def _as_fraction(value: Real) -> str:
    return exact_text(Fraction(value))


def _spellings(value: Fraction, decimal_mark: str) -> Iterator[str]:
    """A text field compares characters, so it must be told of each."""
    size = abs(value)
    wholes, part = divmod(size, 1)
    forms = [exact_text(size), *([f"{wholes} {exact_text(part)}"] if wholes and part else [])]
    if 10**MOST_DIGITS % size.denominator == 0:
        forms += [decimal_text(size).replace(".", mark) for mark in (decimal_mark, ".")]
    for sign, form, bar in product("-−" if value < 0 else [""], forms, ("/", " / ", " /", "/ ")):
        yield sign + form.replace("/", bar)
