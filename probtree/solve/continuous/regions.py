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
from probtree.notation import Node, NumberPolicy, message
from probtree.notation.nodes import Equation, Side, compared, is_exact, joined
from probtree.notation.policy import rounded
from probtree.solve.continuous.formulas import linear, minus

Region: TypeAlias = tuple[tuple[Real, Real], ...]  # in order, and apart from each other

EVERYWHERE: Region = ((-inf, inf),)
POSITIVE: Region = ((Fraction(0), inf),)


def short(value: Real, digits: int = 6) -> Node:
    """A value of the parameter or an observation: a short decimal, else a short fraction, else rounded."""
    decimal = rounded(value, 12)
    return decimal if is_exact(decimal) else NumberPolicy(longest_fraction=1000).term(value, digits=digits)


def region_event(region: Region, name: str) -> Node:
    """`λ < 2 or 5 < λ < 10`."""

    def piece(low: Real, high: Real) -> Node:
        if low == -inf:
            return (
                message("any {parameter}", parameter=name)
                if high == inf
                else compared(name, "<", short(high))
            )
        if high == inf:
            return compared(name, ">", short(low))
        return Equation((*compared(short(low), "<", name).sides, Side("<", short(high))))

    return joined("or", (piece(*ends) for ends in region))


def region_of(event: Event) -> Region:
    if isinstance(event, Not):
        return outside(region_of(event.event))
    if isinstance(event, Logic):
        parts = map(region_of, event.parts)
        if event.op == "and":
            return reduce(common, parts, EVERYWHERE)
        return merged(sorted(piece for part in parts for piece in part))
    if not isinstance(event, Compare):
        raise ProbtreeError(
            "'data' cannot stand under 'or', nor here under 'not'",
            hint="put it after the bar, as in P(EVENT | data)",
        )
    difference, holds = minus(event.left, event.right), RELATIONS[event.op]
    if (line := linear(difference)) is None:
        from probtree.solve.continuous.arrays import signs

        return merged(
            [(low, high) for low, high, sign in signs(difference) if sign == sign and holds(sign, 0)]
        )
    slope, intercept = line
    if slope == 0:
        return EVERYWHERE if holds(intercept, 0) else ()
    root = -intercept / slope
    return merged([piece for piece, sign in (((-inf, root), -slope), ((root, inf), slope)) if holds(sign, 0)])


def merged(pieces: list[tuple[Real, Real]]) -> Region:
    """The region of intervals that are in order, and may touch or overlap."""
    found: list[tuple[Real, Real]] = []
    for low, high in pieces:
        if found and low <= found[-1][1]:
            found[-1] = found[-1][0], max(high, found[-1][1])
        elif low < high:
            found.append((low, high))
    return tuple(found)


def common(one: Region, other: Region) -> Region:
    return outside(merged(sorted(outside(one) + outside(other))))


def outside(region: Region) -> Region:
    ends = [-inf, *(end for piece in region for end in piece), inf]
    return tuple((low, high) for low, high in list(pairwise(ends))[::2] if low < high)


def contains(region: Region, value: Real) -> bool:
    return any(low <= value <= high for low, high in region)


def finite_ends(region: Region) -> list[Real]:
    return [end for piece in region for end in piece if abs(end) != inf]
