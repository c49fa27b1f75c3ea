"""A rollback as one would write it down: the points whose values are worked out, with like ones joined."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE
from probtree.model.expressions import ALWAYS, Event, Step, Taken
from probtree.numbers import Number
from probtree.solve.decisions.policy import Survey, shortest_cases
from probtree.solve.decisions.posteriors import Weighing, weighings
from probtree.solve.decisions.rollback import Node, Rollback
from probtree.solve.decisions.tree import Draft, drafts_of
from probtree.solve.traversal import traverse

# Of a tree that is worked out node by node.
_MOST_NODES = 1500
_MOST_LEVELS = 10
_FEW_BRANCHES = 8  # past which leaves of one value are pooled
_ZERO = Fraction(0)

_Change = Callable[[Fraction], Fraction]


class Way(NamedTuple):
    """A branch, or several that lead to like points. `gain` is what it adds to the value of that point."""

    outcomes: tuple[str, ...]
    p: Number
    to: Point
    gain: Fraction = _ZERO

    @property
    def value(self) -> Fraction:
        return self.gain + self.to.value


@dataclass(eq=False)
class Point:
    """An end has no `step`. A decision has its `best` options."""

    value: Fraction
    step: Step | None = None
    ways: tuple[Way, ...] = ()
    best: tuple[str, ...] = ()
    payoff: Fraction | None = None  # of a leaf
    weighings: Sequence[Weighing] = ()  # that give its branches' probabilities


class Outline(NamedTuple):
    """In a `recurrence`, a point stands for all the paths with its prospects, and leaves out their gains so far."""

    start: Way
    is_recurrence: bool


def outline(rollback: Rollback) -> Outline:
    scenario, points = rollback.scenario, _Points()
    has_rounds = any(scenario.stages[index].repeats for index in scenario.decision_stages())
    if rollback.hidden or not has_rounds:
        with suppress(ProbtreeError):  # too large a tree
            drafts = drafts_of(rollback, most=_MOST_NODES)
            if drafts[-1].data["depth"] <= _MOST_LEVELS:
                return Outline(points.of_tree(rollback, drafts), False)
    return Outline(points.of_graph(rollback), True)


class _Points:
    """Makes one point of all that have the same calculation."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Point] = {}

    def of_tree(self, rollback: Rollback, drafts: list[Draft]) -> Way:
        found, ways = weighings(rollback, drafts), dict[Draft, Way]()
        for draft in reversed(drafts):
            data = draft.data
            point = Point(data["value"], payoff=data.get("payoff"))
            if draft.children:
                own = _pooled([ways[child] for child in draft.children], data["best"], _FEW_BRANCHES)
                step = draft.children[0].data["step"]
                point = Point(data["value"], step, own, data["best"], weighings=found.get(draft, ()))
            is_certain = len(point.ways) == 1 and not point.best
            to = point.ways[0].to if is_certain else self._one(point)
            ways[draft] = Way((data["outcome"],), draft.edge["p"] if draft.edge else ONE, to)
        return ways[drafts[0]]

    def of_graph(self, rollback: Rollback) -> Way:
        mean, style = rollback.best_mean(), rollback.scenario.style()
        points: dict[Node, tuple[Point, Fraction]] = {}
        for node in rollback.settled:
            ways = [
                Way((outcome,), Number(p, style), points[after][0], points[after][1] + gain)
                for outcome, (p, after, gain) in node.branches.items()
            ]
            if len({(way.to, way.gain) for way in ways}) == 1:
                points[node] = ways[0].to, ways[0].gain
            else:
                point = Point(rollback.value(node), node.step, _pooled(ways, node.best, 0), node.best)
                points[node] = self._one(point), _ZERO
        root, _ = points[rollback.root]
        return Way((), ONE, root, mean - root.value)

    def _one(self, point: Point) -> Point:
        ways = tuple((way.outcomes, way.p.value, way.to, way.gain) for way in point.ways)
        return self._made.setdefault((point.value, point.step, ways, point.payoff), point)


def _pooled(ways: list[Way], best: tuple[str, ...], most_leaves: int) -> tuple[Way, ...]:
    """Options stay apart, and so do a few leaves."""
    is_same = len({way.to for way in ways}) == 1
    pools: dict[Hashable, Way] = {}
    for way in ways:
        is_apart = best or (not way.to.step and len(ways) <= most_leaves and not is_same)
        if other := pools.get(key := way.outcomes if is_apart else (way.to, way.gain)):
            p = Number(other.p.value + way.p.value, way.p.style)
            pools[key] = other._replace(outcomes=other.outcomes + way.outcomes, p=p)
        else:
            pools[key] = way
    return tuple(pools.values())


def with_choices_made(point: Point) -> tuple[Way, ...]:
    """The ways of a chance point, each past the decisions that follow it."""

    def past(way: Way) -> Way:
        while way.to.best:
            chosen = next(each for each in way.to.ways if each.outcomes[0] == way.to.best[0])
            way = way._replace(to=chosen.to, gain=way.gain + chosen.gain)
        return way

    return _pooled(list(map(past, point.ways)), (), 0)


def points_from(root: Point) -> Iterator[Point]:
    return traverse(root, lambda point: (way.to for way in point.ways), key=id)


def cases_of(rollback: Rollback, root: Point) -> dict[Point, Event] | None:
    """For each point of a recurrence, a case that tells it from the others at its step. None if there is none."""

    def branches(point: Point) -> Iterator[tuple[Taken, Point]]:
        step = point.step
        return ((Taken(step, o), way.to) for way in point.ways for o in way.outcomes if step and way.to.step)

    points = [point for point in points_from(root) if point.step and (point is root or not point.best)]
    if len({point.step for point in points}) == len(points):
        return dict.fromkeys(points, ALWAYS)
    named = set(points)
    rows = shortest_cases(
        rollback, Survey(root, branches, lambda p: (p.step, p) if p.step and p in named else None)
    )
    return None if rows is None else {point: case for _, case, point in reversed(rows)}


def without_idle_options(point: Point) -> Point:
    """Of a tree: without an option that only costs more than another, as a test does that tells nothing."""
    ways = [way._replace(to=without_idle_options(way.to)) for way in point.ways]
    best = [way.to for way in ways if way.outcomes[0] in point.best and way.to.step]
    kept = (w for w in ways if w.outcomes[0] in point.best or not any(_is_shifted(w.to, b) for b in best))
    return replace(point, ways=tuple(kept))


def _is_shifted(one: Point, other: Point) -> bool:
    return len(one.ways) == len(other.ways) and all(
        (a.outcomes, a.p.value, a.value - one.value) == (b.outcomes, b.p.value, b.value - other.value)
        and _is_shifted(a.to, b.to)
        for a, b in zip(one.ways, other.ways, strict=True)
    )


def revalued(point: Point, chance: _Change, worth: _Change, sign: int) -> Fraction:
    """Of a tree: the value with other probabilities and values on the way, such as rounded ones."""
    values = [worth(revalued(way.to, chance, worth, sign)) for way in point.ways]
    if point.best or not values:
        return (max if sign > 0 else min)(values, default=point.value)
    return sum((chance(way.p.value) * value for way, value in zip(point.ways, values, strict=True)), _ZERO)
