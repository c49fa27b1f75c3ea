"""A quantity as a polynomial in its counts and sums, whose means need no state for their values."""

from __future__ import annotations

from probtree.model.arithmetic import ONE
from probtree.model.expressions import Aggregate, Arithmetic, Quantity, When, contains
from probtree.numbers import Number
from probtree.solve.engine.linear import is_count_or_sum

_HIGHEST_DEGREE = 4
_MOST_TERMS = 40

# For each product of counts and sums, what it is multiplied by.
Polynomial = dict[tuple[Aggregate, ...], Quantity]


def polynomial(quantity: Quantity) -> Polynomial:
    terms = _expanded(quantity)
    return terms if terms is not None else {(): quantity}


def _expanded(quantity: Quantity) -> Polynomial | None:
    """None where it would be too long."""
    if not contains(quantity, Aggregate):
        return {(): quantity}
    if is_count_or_sum(quantity):
        return {(quantity,): ONE}
    if isinstance(quantity, When):
        return {factors: When(quantity.event, rest) for factors, rest in polynomial(quantity.amount).items()}
    if not isinstance(quantity, Arithmetic):
        return {(): quantity}
    first, last = quantity.parts[0], quantity.parts[-1]
    if quantity.op == "+":
        return _sum([term for part in quantity.parts for term in polynomial(part).items()])
    if quantity.op == "*":
        return _product(quantity.parts)
    if quantity.op == "/" and isinstance(last, Number):
        return {factors: Arithmetic("/", (rest, last)) for factors, rest in polynomial(first).items()}
    if quantity.op == "^" and isinstance(last, Number) and last.value in range(1, _HIGHEST_DEGREE + 1):
        return _product((first,) * int(last.value))
    return {(): quantity}


def _sum(terms: list[tuple[tuple[Aggregate, ...], Quantity]]) -> Polynomial | None:
    like: dict[tuple[Aggregate, ...], list[Quantity]] = {}
    for factors, rest in terms:
        like.setdefault(factors, []).append(rest)
    if len(like) > _MOST_TERMS or max(map(len, like)) > _HIGHEST_DEGREE:
        return None
    return {
        factors: rests[0] if len(rests) == 1 else Arithmetic("+", tuple(rests))
        for factors, rests in like.items()
    }


def _product(parts: tuple[Quantity, ...]) -> Polynomial | None:
    result: Polynomial | None = polynomial(parts[0])
    for part in parts[1:]:
        if result is None:
            break
        result = _sum(
            [
                (tuple(sorted(ours + theirs, key=_sort_key)), Arithmetic("*", (our_rest, their_rest)))
                for theirs, their_rest in polynomial(part).items()
                for ours, our_rest in result.items()
            ]
        )
    return result


def _sort_key(aggregate: Aggregate) -> tuple[str, int, list[str]]:
    return aggregate.op, aggregate.stage, sorted(aggregate.outcomes)
