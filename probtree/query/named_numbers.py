"""Numbers that remember the names from `let` and `unknowns` that they were typed with, for `Printer`."""

from __future__ import annotations

from probtree.model.expressions import Arithmetic, Operator, Quantity, Variable
from probtree.numbers import Number


class NamedNumber(Number):
    """Equal to the plain number, so that only printing tells them apart."""

    formula: Quantity | None = None


def with_name(value: Quantity, name: str) -> Quantity:
    return _with_formula(value, Variable(name))


def with_names_of(result: Quantity, op: Operator, parts: tuple[Quantity, ...]) -> Quantity:
    """The result of an operation, which keeps its parts if one of them has a name."""
    return _with_formula(result, Arithmetic(op, parts)) if any(map(formula_of, parts)) else result


def formula_of(value: object) -> Quantity | None:
    return value.formula if isinstance(value, NamedNumber) else None


def _with_formula(value: Quantity, formula: Quantity) -> Quantity:
    if not isinstance(value, Number):
        return value
    named = NamedNumber(*value)
    named.formula = formula
    return named
