"""`1.500` is one and a half in English and fifteen hundred in German. It is refused only where both fit."""

from __future__ import annotations

from collections.abc import Sequence

from probtree.model.expressions import Expression, Quantity
from probtree.numbers import Number
from probtree.query.literals import ambiguous_mark, may_mark_thousands
from probtree.query.named_numbers import DerivedNumber


def doubtful_digits(node: Expression) -> str | None:
    if isinstance(node, DerivedNumber) and node.doubtful_digits:
        return node.doubtful_digits
    return node.typed if isinstance(node, Number) and may_mark_thousands(node.typed or "") else None


def with_doubt(result: Quantity, parts: Sequence[Quantity]) -> Quantity:
    """The result of an operation, so that `2 * N` is as doubtful as N wherever it is used."""
    digits = next(filter(None, map(doubtful_digits, parts)), None)
    if digits and isinstance(result, Number):
        result = DerivedNumber.copy_of(result)
        result.doubtful_digits = digits
    return result


def refuse_as_count(node: Expression) -> None:
    if digits := doubtful_digits(node):
        raise ambiguous_mark(digits)


def is_round(node: Expression) -> bool:
    """As a decimal, `10.000` has needless zeros and `1.960` hardly so."""
    return (doubtful_digits(node) or "").endswith("00")
