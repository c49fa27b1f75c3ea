"""What the operators mean. Results stay exact; only an irrational one becomes a float."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from probtree.errors import ProbtreeError
from probtree.model.expressions import Arithmetic, Operator, Quantity, Relation
from probtree.numbers import Number

Real = Fraction | float

MAX_EXPONENT = 10_000
_MAX_BITS = 1_000_000  # of a power or a product, which stops towers of powers

RELATIONS: dict[Relation, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def calculate(quantity: Quantity, value_of: Callable[[Quantity], Real]) -> Real:
    """The value of a formula, with `value_of` for all that is neither a number nor arithmetic."""
    if isinstance(quantity, Number):
        return quantity.value
    if isinstance(quantity, Arithmetic):
        return operate(quantity.op, [calculate(part, value_of) for part in quantity.parts])
    return value_of(quantity)


def operate(op: Operator, values: Sequence[Real]) -> Real:
    try:
        result = _OPERATIONS[op](*values)
    except ZeroDivisionError:
        raise ProbtreeError("this divides by zero") from None
    except OverflowError:
        result = math.inf
    if isinstance(result, float) and not math.isfinite(result):
        raise ProbtreeError("this number is too large to work with")
    return result


def is_formula(value: object) -> bool:
    """While facts are being solved, formulas in the unknowns stand in for numbers."""
    return not isinstance(value, int | float | Fraction)


def divide(top: Any, bottom: Any) -> Any:
    """A quotient that stays exact for whole numbers."""
    return Fraction(top, bottom) if type(top) is int and type(bottom) is int else top / bottom


def power(base: Real, exponent: Real) -> Real:
    if is_formula(exponent):
        raise ProbtreeError("an unknown cannot be an exponent")
    if not -MAX_EXPONENT <= exponent <= MAX_EXPONENT:
        raise ProbtreeError(
            f"an exponent may be at most {MAX_EXPONENT:,}", hint="for a long run of steps, use 'repeat'"
        )
    _refuse_huge(_bits(base) * math.fabs(exponent))
    if exponent == int(exponent):
        return (Fraction(base) if isinstance(base, int) else base) ** int(exponent)
    if is_formula(base) or base < 0:
        raise ProbtreeError("only a known number that is not negative has a root")
    if not isinstance(base, float) and not isinstance(exponent, float):
        top, bottom = (_whole_root(n, exponent.denominator) for n in base.as_integer_ratio())
        if top is not None and bottom is not None:
            return Fraction(top, bottom) ** exponent.numerator
    if base == 0 or 1e-300 < base < 1e300:
        return math.pow(base, exponent)
    numerator, denominator = base.as_integer_ratio()
    return math.exp((math.log(numerator) - math.log(denominator)) * exponent)


def _whole_root(number: int, degree: int) -> int | None:
    if number < 2 or degree == 2:
        root = math.isqrt(number)
    elif degree > number.bit_length():
        return None
    else:  # Newton's method, from above
        root = 1 << -(-number.bit_length() // degree)
        while (better := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
            root = better
    return root if root**degree == number else None


def _product(*values: Real) -> Real:
    if len(values) > 2 or min(map(_bits, values)) > _MAX_BITS // 2:
        _refuse_huge(sum(map(_bits, values)) / 2)
    return math.prod(values)


def _bits(value: Real) -> int:
    if not isinstance(value, int | Fraction):
        return 0
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _refuse_huge(bits: Real) -> None:
    if bits > _MAX_BITS:
        raise ProbtreeError("this number would have more than 300,000 digits")


_OPERATIONS: dict[Operator, Callable[..., Real]] = {
    "+": lambda *values: sum(values),
    "*": _product,
    "/": divide,
    "^": power,
    "mod": operator.mod,
    "abs": abs,
    "min": min,
    "max": max,
}
