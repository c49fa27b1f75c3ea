"""Probabilities of any size: kept as logarithms, and exactly too where they are rational."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real
from probtree.notation import message, plain
from probtree.notation.nodes import Negative, Numeral

MOST_BITS = 400_000  # of an exact result; reducing a longer fraction takes seconds
_LEAST_POWER = -300_000  # of ten, for a rounded result
_FLOAT_POWER = 300


class UnderflowError(ProbtreeError):
    """A number is too small to hold, even as a fraction."""

    def __init__(self, power: float) -> None:
        size = Negative(Numeral(f"{-power:.3f}"))
        self.note = message("this is about 10^{power}: not 0, but too small to work with", power=size)
        super().__init__(plain(self.note))


class DivergenceError(ProbtreeError):
    """An integral is infinite."""


class LogNumber(NamedTuple):
    """A number that is not negative, by its logarithm."""

    log: float
    exact: Fraction | None = None

    @classmethod
    def of(cls, value: Real) -> LogNumber:
        return cls(log(value), None if isinstance(value, float) else value)

    @property
    def is_zero(self) -> bool:
        return self.log == -math.inf

    def times(self, other: LogNumber) -> LogNumber:
        if self.is_zero or other.is_zero:
            return NO_WEIGHT
        if self.exact is None or other.exact is None:
            return LogNumber(self.log + other.log)
        return LogNumber.of(self.exact * other.exact)

    def over(self, other: LogNumber) -> LogNumber:
        return self.times(LogNumber(-other.log, other.exact and 1 / other.exact))

    def normalised(self, rest: LogNumber) -> Real:
        """self / (self + rest), which keeps its distance from 0 and from 1."""
        if rest.is_zero:
            return Fraction(1)
        whole = total([self, rest])
        if whole.exact is not None or self.log <= rest.log:
            return self.over(whole).value
        other = rest.over(whole)
        return rounded(1 - Fraction(other.value)) if other.log > _LEAST_POWER * math.log(10) else 1.0

    @property
    def value(self) -> Real:
        if self.exact is not None:
            return self.exact
        power = self.log / math.log(10)
        if abs(power) < _FLOAT_POWER:
            return math.exp(self.log)
        if power > 0:
            raise ProbtreeError(f"this is about 10^{power:.3f}, which is too large to work with")
        if power < _LEAST_POWER:
            raise UnderflowError(power)
        whole = math.floor(power)
        return Extended(Fraction(round(10 ** (power - whole + 15)), 10 ** (15 - whole)))


NO_WEIGHT = LogNumber(-math.inf, Fraction(0))


class Extended(float):
    """A rounded value whose distance from 0 or 1 a float would lose. `Fraction(value)` gives all of it."""

    _ratio: tuple[int, int]

    def __new__(cls, value: Fraction) -> Extended:
        self = super().__new__(cls, value)
        self._ratio = value.as_integer_ratio()
        return self

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._ratio


def rounded(value: Real) -> float:
    """The value, marked as not exact."""
    if isinstance(value, float):
        return value
    try:
        near = float(value)
    except OverflowError:
        raise ProbtreeError("this number is too large to work with") from None
    is_lost = abs(near) < 10.0**-_FLOAT_POWER or abs(near - 1) < 1e-3
    return Extended(value) if is_lost and near != value else near


def log(value: Real) -> float:
    top, bottom = value.as_integer_ratio()
    if top <= 0:
        return -math.inf
    if abs(top.bit_length() - bottom.bit_length()) > 900:
        return math.log(top) - math.log(bottom)
    return math.log1p((top - bottom) / bottom) if bottom < 2 * top < 4 * bottom else math.log(top / bottom)


def total(weights: Iterable[LogNumber]) -> LogNumber:
    parts = [weight for weight in weights if not weight.is_zero]
    exact = [part.exact for part in parts if part.exact is not None]
    if len(exact) == len(parts):
        return LogNumber.of(sum(exact, Fraction(0)))
    most = max(part.log for part in parts)
    return LogNumber(most + math.log(math.fsum(math.exp(part.log - most) for part in parts)))


def bits(*values: Real) -> int:
    """The length of the longest numerator or denominator."""
    return max(part.bit_length() for value in values for part in value.as_integer_ratio())
