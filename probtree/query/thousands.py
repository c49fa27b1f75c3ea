"""`1.500` is one and a half in English and fifteen hundred in German. It is refused only where both fit."""

from __future__ import annotations

from collections.abc import Iterator

from probtree.model.expressions import Expression
from probtree.numbers import Number
from probtree.query.literals import ambiguous_mark, may_mark_thousands
from probtree.query.terms import Term


class _Derived(Number):
    """A formula's value, which keeps the doubtful digits that went into it."""

    digits: str


def doubtful_digits(node: Expression | None) -> str | None:
    if isinstance(node, _Derived):
        return node.digits
    return node.typed if isinstance(node, Number) and may_mark_thousands(node.typed or "") else None


def _all_digits(term: Term) -> Iterator[str]:
    pending = [term]
    for part in pending:
        pending += part.parts
        if digits := doubtful_digits(part.node):
            yield digits


def with_doubt(term: Term, number: Number) -> Number:
    """The term's value as a constant, so that `2 * N` is as doubtful as N wherever it is used."""
    if not term.parts or (digits := next(_all_digits(term), None)) is None:
        return number
    derived = _Derived(*number)
    derived.digits = digits
    return derived


def refuse_as_count(term: Term) -> None:
    for digits in _all_digits(term):
        raise ambiguous_mark(digits)


def refuse_if_round(term: Term) -> None:
    """For a term that may be a count. As a decimal, `10.000` has needless zeros and `1.960` hardly so."""
    for digits in _all_digits(term):
        if digits.endswith("00"):
            raise ambiguous_mark(digits)
