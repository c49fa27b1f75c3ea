"""Numbers that remember what went into them: names from `let` and `unknowns`, and doubtful digits."""

from __future__ import annotations

from probtree.model.expressions import Arithmetic, Operator, Quantity, Variable
from probtree.numbers import Number


class DerivedNumber(Number):
    """Equal to the plain number, so that only printing and error messages tell them apart."""

    formula: Quantity | None = None  # with a `Variable` for each name
    doubtful_digits: str | None = None

    @classmethod
    def copy_of(cls, number: Number) -> DerivedNumber:
        copy = cls(*number)
        vars(copy).update(getattr(number, "__dict__", {}))
        return copy


class NamedPosition(int):
    """The `n` of `Day[n]`."""

    formula: Quantity | None = None

    @classmethod
    def of(cls, number: Number) -> int:
        if (formula := formula_of(number)) is None:
            return int(number.value)
        position = cls(number.value)
        position.formula = formula
        return position


def with_name(value: Quantity, name: str) -> Quantity:
    return _with_formula(value, Variable(name))


def with_names_of(result: Quantity, op: Operator, parts: tuple[Quantity, ...]) -> Quantity:
    """The result of an operation, which keeps its parts if one of them has a name."""
    return _with_formula(result, Arithmetic(op, parts)) if any(map(formula_of, parts)) else result


def formula_of(value: object) -> Quantity | None:
    return value.formula if isinstance(value, DerivedNumber | NamedPosition) else None


def _with_formula(value: Quantity, formula: Quantity) -> Quantity:
    if isinstance(value, Number):
        value = DerivedNumber.copy_of(value)
        value.formula = formula
    return value
