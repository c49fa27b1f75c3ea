"""Quantities as sums of terms, and comparisons as bounds on such sums."""

from collections.abc import Iterable
from fractions import Fraction
from math import inf, prod
from typing import TypeGuard

from probtree.model.arithmetic import MINUS_ONE, ONE, operate
from probtree.model.expressions import (
    ALWAYS,
    Aggregate,
    Arithmetic,
    Compare,
    Event,
    Logic,
    Quantity,
    When,
    all_of,
)
from probtree.numbers import Number
from probtree.solve.engine.watchers import Observed

_FEW_BOUNDS = 9  # enough for the gap between the greatest and the least of three counts


def difference(event: Compare) -> Quantity:
    return Arithmetic("+", (event.left, Arithmetic("*", (MINUS_ONE, event.right))))


def linear_terms(quantity: Quantity, factor: int | Fraction) -> Iterable[tuple[int | Fraction, Quantity]]:
    """The quantity as a sum of terms, each with its constant factor."""
    if isinstance(quantity, When) and quantity.event == ALWAYS:
        return linear_terms(quantity.amount, factor)
    if isinstance(quantity, Arithmetic):
        numbers = [part.value for part in quantity.parts if isinstance(part, Number)]
        others = [part for part in quantity.parts if not isinstance(part, Number)]
        if quantity.op == "+":
            return [term for part in quantity.parts for term in linear_terms(part, factor)]
        if quantity.op == "*" and len(others) <= 1:
            return linear_terms(others[0] if others else ONE, plain_number(operate("*", [factor, *numbers])))
        if quantity.op == "/" and others == [quantity.parts[0]] and numbers[0]:
            return linear_terms(others[0], plain_number(factor / numbers[0]))
    return [(factor, quantity)]


def plain_number(value: Observed) -> Observed:
    """Whole numbers as ints, which add and hash many times faster than fractions."""
    return value.numerator if type(value) is Fraction and value.denominator == 1 else value


def bound_on_each(test: Compare) -> Event:
    """`max(count(a), count(b)) < 5` says that of each count, which can then be forgotten once it is past 5."""
    terms = list(linear_terms(gap := difference(test), 1))
    found = next(((at, factor, term) for at, (factor, term) in enumerate(terms) if _is_extreme(term)), None)
    if found is None or _bounds(gap) > max(_FEW_BOUNDS, len(found[2].parts)):
        return test
    if test.op == "=":
        return all_of(bound_on_each(Compare(op, test.left, test.right)) for op in ("<=", ">="))
    if test.op == "!=":
        return Logic("or", tuple(bound_on_each(Compare(op, test.left, test.right)) for op in ("<", ">")))
    at, factor, extreme = found

    def with_part(part: Quantity) -> Event:
        own = (
            Arithmetic("*", (Number(Fraction(f)), part if i == at else t)) for i, (f, t) in enumerate(terms)
        )
        return bound_on_each(Compare(test.op, Arithmetic("+", tuple(own)), Number(Fraction(0))))

    is_greatest, tests = (extreme.op == "max") == (factor > 0), tuple(map(with_part, extreme.parts))
    return all_of(tests) if is_greatest == ("<" in test.op) else Logic("or", tests)


def _is_extreme(term: Quantity) -> TypeGuard[Arithmetic]:
    return isinstance(term, Arithmetic) and term.op in ("min", "max")


def _bounds(quantity: Quantity) -> float:
    """How many a bound on it becomes. Only counts and sums will do, since they have a value on every path."""

    def of(term: Quantity) -> float:
        is_sum = isinstance(term, Number) or (isinstance(term, Aggregate) and term.op in ("count", "sum"))
        return sum(map(_bounds, term.parts)) if _is_extreme(term) else 1 if is_sum else inf

    return prod(of(term) for _, term in linear_terms(quantity, 1))
