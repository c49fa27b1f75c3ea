"""What the operators mean. Results stay exact; only an irrational one becomes a float."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, cast, overload

from probtree.errors import ProbtreeError
from probtree.integers import fraction
from probtree.letters import DependsOnLetter, Symbolic, SymbolicRoot, has_letters
from probtree.model.expressions import (
    Aggregate,
    Arithmetic,
    Expression,
    Operator,
    Quantity,
    Relation,
    Step,
    Summary,
    When,
    nodes,
)
from probtree.numbers import Number, Style, common_style

Real = Fraction | float

MINUS_ONE, ZERO, HALF, ONE, TWO = (Number(Fraction(halves, 2)) for halves in (-2, 0, 1, 2, 4))
MAX_EXPONENT = 10_000
_BITS_OVER_PATHS = 1000  # the size assumed for a quantity's values on all paths together

RELATIONS: dict[Relation, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MIRRORED: dict[Relation, Relation] = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Budget:
    """Bounds the work of all the arithmetic in one text.

    Exact arithmetic on numbers of m and n bits takes time in proportion to m × n, so that is its cost.
    """

    _BITS = 350_000  # the budget pays for one operation on two numbers of this size

    def __init__(self) -> None:
        self._bits, self._spent = self._BITS, 0

    def admit(self, value: Real) -> Real:
        """Make room for a value that the solver found: its size is not the text's doing."""
        self._bits += 2 * _bits(value)
        return value

    def spend(self, cost: int) -> None:
        self._spent += cost
        if self._spent > self._bits**2:
            raise ProbtreeError(
                "this arithmetic needs numbers with too many digits", hint="use smaller powers, or round"
            )


def calculate(quantity: Quantity, value_of: Callable[[Quantity], Real]) -> Real:
    """The value of a formula, with `value_of` for all that is neither a number nor arithmetic."""
    budget = Budget()

    def value(part: Quantity) -> Real:
        if isinstance(part, Number):
            return part.value
        if isinstance(part, Arithmetic):
            return operate(part.op, [value(inner) for inner in part.parts], budget)
        return budget.admit(value_of(part))

    return value(quantity)


def operate(op: Operator, values: Sequence[Real], budget: Budget | None = None) -> Real:
    budget, result = budget or Budget(), values[0]
    try:
        if op == "abs":
            return cast(Real, abs(result))
        if op == "^":
            result = power(result, values[1], budget)
        elif op in ("exp", "log"):
            if has_letters(result):
                raise DependsOnLetter(result.names, f"{op}(…) needs a value for")
            result = _logarithm(*values) if op == "log" else math.exp(result) if result else Fraction(1)
        else:
            for value in values[1:]:
                budget.spend(_bits(result) * _bits(value))
                result = _BINARY[op](result, value)
    except ZeroDivisionError:
        raise ProbtreeError("this divides by zero") from None
    except OverflowError:
        result = math.inf
    if isinstance(result, float) and not math.isfinite(result):
        raise ProbtreeError("this number is too large to work with")
    return result


def combined(op: Operator, *parts: Quantity, budget: Budget | None = None) -> Quantity:
    """The operation, worked out at once where its parts are numbers and its result is rational."""
    numbers = [part for part in parts if isinstance(part, Number)]
    base = parts[0]
    if op == "^" and numbers and isinstance(base, Summary) and base.op == "SD":  # SD(X)^2 is exact
        return Arithmetic(op, (replace(base, op="Var"), Number(numbers[0].value / 2)))
    if len(numbers) < len(parts):
        if budget and op == "^" and numbers and _depends_on_path(base):
            budget.spend(int(_BITS_OVER_PATHS * numbers[0].value) ** 2)
        return Arithmetic(op, parts)
    value = operate(op, [number.value for number in numbers], budget)
    if isinstance(value, float):
        return Arithmetic(op, parts)
    style: Style = common_style(number.style for number in (numbers[:1] if op == "^" else numbers))
    if isinstance(value, Symbolic) or any(isinstance(number.value, Symbolic) for number in numbers):
        return Number(
            value, "fraction" if style == "whole" and (op == "/" or value.denominator > 1) else style
        )
    if op == "/" and style == "whole" and numbers[1].value.denominator == 1 and numbers[1].value > 0:
        return Number(value, "fraction", over=int(numbers[1].value) * numbers[0].denominator)
    return Number(value, "fraction" if style == "whole" and value.denominator > 1 else style)


def _depends_on_path(quantity: Quantity) -> bool:
    return any(isinstance(node, Step | Aggregate | When) for node in nodes(quantity, into_measures=False))


def selections(size: Fraction, taken: Fraction, budget: Budget, *, is_ordered: bool) -> Number:
    """In how many ways `taken` things can be drawn from `size`. All of them, in order, is a factorial."""
    if size.denominator > 1 or taken.denominator > 1 or min(size, taken) < 0:
        raise ProbtreeError("factorials and binomial coefficients take whole numbers that are not negative")
    n, k = int(size), int(taken)
    if k > n:
        return ZERO
    k = k if is_ordered else min(k, n - k)
    budget.spend((k * n.bit_length()) ** 2 // 8)
    return Number(Fraction(math.perm(n, k) if is_ordered else math.comb(n, k)))


def refuse_letters(expression: Expression, problem: str) -> None:
    for part in nodes(expression):
        if isinstance(part, Number) and has_letters(part.value):
            raise DependsOnLetter(part.value.names, problem)


def as_fraction(value: Real) -> Fraction:
    """A fraction or a formula stays as it is."""
    return value if isinstance(value, Fraction) else Fraction(value)


@overload
def divide(top: int | Fraction, bottom: int | Fraction) -> Fraction: ...
@overload
def divide(top: Real, bottom: Real) -> Real: ...
def divide(top: Real, bottom: Real) -> Real:
    """A quotient that stays exact for whole numbers."""
    return fraction(top, bottom) if type(top) is int and type(bottom) is int else top / bottom


def power(base: Real, exponent: Real, budget: Budget | None = None) -> Real:
    if has_letters(exponent):
        raise ProbtreeError(
            f"a name with no value, such as {exponent.names[0]}, cannot be an exponent",
            hint="give it a value with --set or under 'let'",
        )
    if not -MAX_EXPONENT <= exponent <= MAX_EXPONENT:
        raise ProbtreeError(
            f"an exponent may be at most {MAX_EXPONENT:,}", hint="for a long run of steps, use 'repeat'"
        )
    budget = budget or Budget()
    budget.spend(int(_bits(base) * math.fabs(exponent)) ** 2 // 8)  # cheaper than a product: nothing cancels
    if exponent == int(exponent):
        return (Fraction(base) if isinstance(base, int) else base) ** int(exponent)
    if has_letters(base):
        if exponent != Fraction(1, 2):
            raise DependsOnLetter(base.names, "this root needs a value for")
        return SymbolicRoot(base.letters, base.function)
    if base < 0:
        raise ProbtreeError("only a known number that is not negative has a root")
    if not isinstance(base, float) and not isinstance(exponent, float):
        budget.spend(4 * _bits(base) ** 2)
        top, bottom = (_whole_root(n, exponent.denominator) for n in base.as_integer_ratio())
        if top is not None and bottom is not None:
            return Fraction(top, bottom) ** exponent.numerator
    if base == 0 or 1e-300 < base < 1e300:
        return math.pow(base, exponent)
    numerator, denominator = base.as_integer_ratio()
    return math.exp((math.log(numerator) - math.log(denominator)) * exponent)


def _logarithm(value: Real, base: Real | None = None) -> Real:
    """Natural, unless it has a base. It is exact where the value is a whole power of the base."""
    if value <= 0 or (base is not None and base <= 0):
        raise ProbtreeError("only a positive number has a logarithm")
    if base is not None:
        quotient = _logarithm(value) / _logarithm(base)
        whole = round(quotient)
        return Fraction(whole) if abs(whole) <= MAX_EXPONENT and power(base, whole) == value else quotient
    if 0.5 < value < 2:
        return math.log1p(value - 1) if value != 1 else Fraction(0)
    numerator, denominator = value.as_integer_ratio()
    return math.log(value) if 1e-300 < value < 1e300 else math.log(numerator) - math.log(denominator)


def _whole_root(number: int, degree: int) -> int | None:
    if number < 2 or degree == 2:
        root = math.isqrt(number)
    elif degree > number.bit_length():
        return None
    else:  # Newton's method, from just above: from further away, a high degree converges slowly
        bits = math.log2(number) / degree
        shift = max(0, int(bits) - 40)
        root = (int(2 ** (bits - shift) * (1 + 1e-8)) + 1) << shift
        while (better := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
            root = better
    return root if root**degree == number else None


def _bits(value: Real) -> int:
    if type(value) not in (int, Fraction):
        return 0
    assert not isinstance(value, float)
    return max(value.numerator.bit_length(), value.denominator.bit_length())


_BINARY: dict[Operator, Callable[[Real, Real], Real]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": divide,
    "mod": operator.mod,
    "min": min,
    "max": max,
}
