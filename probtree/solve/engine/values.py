"""The weights of a function of independent quantities, from those of each one's values."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from math import lcm
from operator import itemgetter
from typing import NamedTuple

from probtree.model.expressions import Relation
from probtree.solve.engine import limits
from probtree.solve.engine.compiler import plain_number
from probtree.solve.engine.measurement import Weights, add_to
from probtree.solve.engine.series import Power, Shape, Terms, convolve, product_cost
from probtree.solve.engine.watchers import Observed

Values = Weights[Observed]

_PAIR_COST = 1000  # nanoseconds, with the entry that it may make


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


def product_of(one: Values, other: Values) -> Values:
    limits.afford(len(one.numerators) * len(other.numerators) * _PAIR_COST)
    theirs = other.numerators.items()
    pairs = ((value * v, weight * w) for value, weight in one.numerators.items() for v, w in theirs)
    return summed(pairs, one.denominator * other.denominator)


def extreme_of(one: Values, other: Values, is_max: bool) -> Values:
    """Both are at most a value just where their maximum is, so cumulative weights multiply."""
    values = sorted(one.numerators.keys() | other.numerators.keys(), reverse=not is_max)
    ours, theirs = (accumulate([part.numerators.get(value, 0) for value in values]) for part in (one, other))
    up_to = [0, *(a * b for a, b in zip(ours, theirs, strict=True))]
    weights = ((value, up_to[index + 1] - up_to[index]) for index, value in enumerate(values))
    return summed(weights, one.denominator * other.denominator)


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
