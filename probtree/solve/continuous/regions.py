"""Events about the parameter, as the intervals on which they hold. Single points do not count."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import inf
from typing import TypeAlias

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import RELATIONS, Real
from probtree.model.expressions import Compare, Event, Logic, Not
from probtree.solve.continuous.formulas import linear, minus

Region: TypeAlias = tuple[tuple[Real, Real], ...]  # in order, and apart from each other

EVERYWHERE: Region = ((-inf, inf),)
POSITIVE: Region = ((Fraction(0), inf),)


def region_of(event: Event) -> Region:
    if isinstance(event, Not):
        return outside(region_of(event.event))
    if isinstance(event, Logic):
        parts = map(region_of, event.parts)
        if event.op == "and":
            return reduce(common, parts, EVERYWHERE)
        return joined(sorted(piece for part in parts for piece in part))
    if not isinstance(event, Compare):
        raise ProbtreeError(
            "'data' cannot stand under 'not' or 'or'", hint="put it after the bar, as in P(EVENT | data)"
        )
    difference, holds = minus(event.left, event.right), RELATIONS[event.op]
    if (line := linear(difference)) is None:
        from probtree.solve.continuous.arrays import signs

        return joined(
            [(low, high) for low, high, sign in signs(difference) if sign == sign and holds(sign, 0)]
        )
    slope, intercept = line
    if slope == 0:
        return EVERYWHERE if holds(intercept, 0) else ()
    root = -intercept / slope
    return joined([piece for piece, sign in (((-inf, root), -slope), ((root, inf), slope)) if holds(sign, 0)])


def joined(pieces: list[tuple[Real, Real]]) -> Region:
    """The region of intervals that are in order, and may touch or overlap."""
    found: list[tuple[Real, Real]] = []
    for low, high in pieces:
        if found and low <= found[-1][1]:
            found[-1] = found[-1][0], max(high, found[-1][1])
        elif low < high:
            found.append((low, high))
    return tuple(found)


def common(one: Region, other: Region) -> Region:
    return outside(joined(sorted(outside(one) + outside(other))))


def outside(region: Region) -> Region:
    ends = [-inf, *(end for piece in region for end in piece), inf]
    return tuple((low, high) for low, high in list(pairwise(ends))[::2] if low < high)


def contains(region: Region, value: Real) -> bool:
    return any(low <= value <= high for low, high in region)


def finite_ends(region: Region) -> list[Real]:
    return [end for piece in region for end in piece if abs(end) != inf]
