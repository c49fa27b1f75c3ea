"""The weights of a function of independent quantities, from those of each one's values."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from math import lcm, prod
from operator import itemgetter, mul, sub
from typing import NamedTuple

from probtree.model.expressions import Relation
from probtree.solve.engine import limits
from probtree.solve.engine.linear import plain_number
from probtree.solve.engine.measurement import Weights, add_to
from probtree.solve.engine.series import Power, Shape, Terms, convolve, multiplying_cost, product_cost
from probtree.solve.engine.watchers import Observed

Values = Weights[Observed]

_PAIR_COST, _QUOTIENT_COST = 1000, 10_000  # nanoseconds, with the entry that it may make


class Bound(NamedTuple):
    """A value stands in this relation to `slope` times another, plus `constant`. It is never `!=`."""

    op: Relation
    slope: Observed
    constant: Observed = 0


def summed(pairs: Iterable[tuple[Observed, int]], total: int) -> Values:
    weights: dict[Observed, int] = {}
    add_to(weights, filter(itemgetter(1), pairs))
    return Weights(weights, total)


def sum_of(one: Values, other: Values) -> Values:
    unit, (ours, theirs) = _in_wholes(one, other)
    limits.afford(product_cost(Shape.of(ours), Shape.of(theirs)))
    return _from_wholes(unit, convolve(ours, theirs), one.denominator * other.denominator)


def repeated_sum(step: Values, steps: int) -> Values:
    unit, (terms,) = _in_wholes(step)
    power = Power(terms, steps)
    limits.afford(power.cost, power.shape.terms * power.shape.bits)
    return _from_wholes(unit, power.terms(), step.denominator**steps)


def _in_wholes(*parts: Values) -> tuple[int, list[Terms]]:
    """How many units make 1, and each part's values in those units."""
    unit = lcm(*{value.denominator for part in parts for value in part.numerators})
    return unit, [{int(value * unit): weight for value, weight in part.numerators.items()} for part in parts]


def _from_wholes(unit: int, terms: Terms, total: int) -> Values:
    if unit == 1:
        return Weights(terms, total)
    return Weights({plain_number(Fraction(value, unit)): weight for value, weight in terms.items()}, total)


def pair_by_pair(op: Callable[[Observed, Observed], Observed], one: Values, other: Values) -> Values:
    limits.afford(len(one.numerators) * len(other.numerators) * (_PAIR_COST if op is mul else _QUOTIENT_COST))
    theirs = other.numerators.items()
    pairs = ((op(value, v), weight * w) for value, weight in one.numerators.items() for v, w in theirs)
    return summed(pairs, one.denominator * other.denominator)


def extreme_of(*parts: Values, is_max: bool, times: int = 1) -> Values:
    """Of the parts, each taken so many times. All are at most a value just where their maximum is."""
    values = sorted({value for part in parts for value in part.numerators}, reverse=not is_max)
    total = prod(part.denominator for part in parts)
    bits = total.bit_length() * times
    limits.afford(len(values) * multiplying_cost(bits / 2, bits / 2), len(values) * bits)
    columns = [accumulate([part.numerators.get(value, 0) for value in values]) for part in parts]
    up_to = [prod(row) ** times for row in zip(*columns, strict=True)]
    return summed(zip(values, map(sub, up_to, [0, *up_to]), strict=True), total**times)


def chance_within(pivot: Values, others: Iterable[tuple[Values, Sequence[Bound]]]) -> tuple[int, int]:
    """Of each of the others being within the bounds that the pivot's value sets it, with its denominator.

    Cumulative weights give that at once for each value of the pivot.
    """
    weights, total = list(pivot.numerators.values()), pivot.denominator
    for other, bounds in others:
        values = sorted(other.numerators)
        up_to = [0, *accumulate(map(other.numerators.__getitem__, values))]
        starts, stops = [0] * len(weights), [len(values)] * len(weights)
        for op, slope, constant in bounds:
            edges = [slope * value + constant for value in pivot.numerators]
            if op not in ("<", "<="):
                find = bisect_right if op == ">" else bisect_left
                starts = [find(values, edge, start) for edge, start in zip(edges, starts, strict=True)]
            if op not in (">", ">="):
                find = bisect_left if op == "<" else bisect_right
                stops = [find(values, edge, 0, stop) for edge, stop in zip(edges, stops, strict=True)]
        weights = [
            weight * (up_to[stop] - up_to[start]) if start < stop else 0
            for weight, start, stop in zip(weights, starts, stops, strict=True)
        ]
        total *= other.denominator
    return sum(weights), total
