"""Quantities as sums of terms, each with a constant factor."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeGuard

from probtree.model.arithmetic import MINUS_ONE, ONE, operate
from probtree.model.expressions import (
    ALWAYS,
    Aggregate,
    Arithmetic,
    Compare,
    Quantity,
    When,
)
from probtree.numbers import Number
from probtree.solve.engine.watchers import Observed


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


def is_count_or_sum(term: Quantity) -> TypeGuard[Aggregate]:
    return isinstance(term, Aggregate) and term.op in ("count", "sum")
