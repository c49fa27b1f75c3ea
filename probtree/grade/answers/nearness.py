"""How near a number, at the digits that it was given to, comes to a value."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from fractions import Fraction
from typing import Generic, Literal, TypeVar

from probtree.letters import evaluated, has_letters
from probtree.model.arithmetic import Real
from probtree.numbers import magnitude, rounded_at
from probtree.query.lenient import Reading

Nearness = Literal["correct", "truncated", "too-coarse"]

CORRECT_WITHIN = 20  # one part in so many: 5%
CLOSE_WITHIN = 10
_NEAR_ONE = Fraction(3, 4)  # nearer to 1 than to a half
_FLOAT_NOISE = 10**14  # a calculator's or a spreadsheet's last digits are not the student's rounding
_NUMERICAL_ERROR = 10**7  # of a value that is itself a float
_HUGE = 1e300

_Item = TypeVar("_Item")


def nearness(
    answer: Reading, value: Real, tolerance: Fraction | None = None, is_probability: bool = True
) -> Nearness | None:
    """`correct`, or why the answer is merely close; None if neither its digits nor the tolerance excuse it."""
    if has_letters(value) or has_letters(answer.value):
        return "correct" if answer.value == value else None
    if is_exactly(answer, value := evaluated(value)):
        return "correct"
    is_rounded, is_cut = digits_fit(answer, value)
    if is_probability and is_extreme(answer):
        # The zeros of 1.00 are digits of a rounding; those of 100% are not.
        return "too-coarse" if is_rounded and answer.value and answer.places else None
    if tolerance is not None and abs(answer.value - Fraction(value)) <= tolerance:
        return "correct"
    if (is_rounded or (is_cut and answer.goes_on)) and _is_fine_enough(answer, value, is_probability):
        return "correct"
    if not (is_rounded or is_cut) or not has_two_digits(answer) or not is_within(answer, value, CLOSE_WITHIN):
        return None
    return "truncated" if is_cut else "too-coarse"


def _is_fine_enough(answer: Reading, value: Real, is_probability: bool) -> bool:
    """Within 5%. Near 1, a rounding of one or two digits must leave the complement that near too."""
    if is_probability and value > _NEAR_ONE and (answer.digits or 0) <= 2:
        return is_within(answer._replace(value=1 - answer.value), 1 - value, CORRECT_WITHIN)
    return is_within(answer, value, CORRECT_WITHIN)


def has_two_digits(answer: Reading) -> bool:
    """An exact number has, unless it is one such as 1/2 or 3/100."""
    if answer.power is not None or not answer.value:
        return (answer.digits or 0) >= 2
    return (answer.value / Fraction(10) ** magnitude(answer.value)).denominator > 1


def agrees_to(answer: Reading, value: Real, power: int) -> bool:
    """Whether the answer, rounded to that power of ten, is a right rounding of the value."""
    given = answer.value, rounded_at(answer.value, power)
    return any(2 * abs(each - Fraction(value)) <= Fraction(10) ** power for each in given)


def is_extreme(answer: Reading) -> bool:
    """0 and 1 say "impossible" and "certain", which no rounding excuses."""
    return answer.value in (0, 1)


def is_exactly(answer: Reading, value: Real) -> bool:
    if isinstance(value, float):
        return is_within(answer, value, _NUMERICAL_ERROR) and (value in (0, 1) or not is_extreme(answer))
    if answer.value == value:
        return True
    is_long = answer.power is not None and abs(answer.value.numerator) > _FLOAT_NOISE
    return is_long and is_within(answer, value, _FLOAT_NOISE)


def is_within(answer: Reading, value: Real, parts: int) -> bool:
    if has_letters(value) or has_letters(answer.value):
        return answer.value == value
    (top, bottom), (value_top, value_bottom) = answer.value.as_integer_ratio(), value.as_integer_ratio()
    return abs(top * value_bottom - value_top * bottom) * parts <= abs(value_top) * bottom


def digits_fit(answer: Reading, value: Real) -> tuple[bool, bool]:
    """Whether the answer is the value rounded at its last digit (a tie either way), and cut off there."""
    if answer.power is None:
        return False, False
    (top, bottom), (value_top, value_bottom) = answer.value.as_integer_ratio(), value.as_integer_ratio()
    if answer.is_inverted:
        if value_top <= 0:
            return False, False
        top, bottom, value_top, value_bottom = bottom, top, value_bottom, value_top
    # In whole numbers over one denominator: how far the value lies beyond the answer, and the last digit.
    beyond, digit = (value_top * bottom - top * value_bottom), bottom * value_bottom
    beyond = (-beyond if value_top < 0 else beyond) * 10 ** max(0, -answer.power)
    digit *= 10 ** max(0, answer.power)
    return 2 * abs(beyond) <= digit, 0 <= beyond < digit


def roughly(value: Real) -> float:
    try:
        return max(-_HUGE, min(_HUGE, float(value)))
    except OverflowError:
        return _HUGE if value > 0 else -_HUGE


def reach(answer: Reading, tolerance: Fraction | None) -> tuple[float, float]:
    """Floats around all the values that the answer could stand for. Exact tests are spent only on those."""
    size = roughly(answer.value)
    if answer.is_inverted:
        margin = abs(size) / 4
    else:
        margin = 0 if answer.power is None else 10.0 ** min(answer.power, 300)
    margin += (roughly(tolerance) if tolerance else 0) + abs(size) * 1e-6 + 1 / _HUGE
    return size - margin, size + margin


class ByValue(Generic[_Item]):
    """Items found by a range of their values, in the order in which they were given."""

    def __init__(self, items: Iterable[tuple[Real, _Item]]) -> None:
        entries = sorted((roughly(value), rank, item) for rank, (value, item) in enumerate(items))
        self._sizes = [size for size, _, _ in entries]
        self._items = [(rank, item) for _, rank, item in entries]

    def between(self, low: float, high: float) -> list[_Item]:
        found = self._items[bisect_left(self._sizes, low) : bisect_right(self._sizes, high)]
        return [item for _, item in sorted(found)] if found else []
