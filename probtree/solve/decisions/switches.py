"""Where the best policy changes as a name under `let` varies.

Two policies part at some decision, where one option's lead over another changes its sign. That root is found in exact
arithmetic, to so many places that a fraction cannot be mistaken. If every policy's value is linear in the name, one
that is best at two points is best between them, so no switch escapes. Otherwise the search looks where leads dip.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import count, pairwise
from math import ceil, floor, sqrt
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real
from probtree.model.expressions import Event, Path, Step, Taken, is_irrational
from probtree.solve.decisions.policy import path_event
from probtree.solve.decisions.rollback import Node, Rollback
from probtree.solve.traversal import traverse

_MOST_SWITCHES = 50
_MOST_NODES = 40_000  # rolled back in one search
_SCANNED = 20  # stretches of a range
_WHOLE_STRETCHES = 100
# As shares of the range.
_BESIDE = Fraction(1, 10**10)  # the policies at this distance are those before and after a point
_PRECISION = Fraction(1, 10**36)
_ROUNDED_PRECISION = Fraction(1, 10**15)  # where payoffs have roots or logarithms, and so are floats
_SECANT_STEPS = 16  # a lead that jumps needs halving
_LONGEST_GUESS = 10**45  # denominators
_LONGEST_SIMPLE = 10**13
_LONGEST_ROUNDED = 10**4
_LOOKS = 10  # towards the end of the valid values, or into a dip of a lead

RollbackAt = Callable[[Fraction], Rollback]  # raises where the value is not valid


class Change(NamedTuple):
    """At a decision, in a case, the best option below a switch and the best one above it."""

    step: Step
    known: Event
    before: str
    after: str


class Switch(NamedTuple):
    """`at` is a float if it is irrational. Of a whole number, it is the first with the new policy."""

    at: Real
    changes: tuple[Change, ...]


class Switches(NamedTuple):
    found: list[Switch]  # from the lowest up
    is_complete: bool  # or else the search stopped at one of its limits


class _PastLimit(Exception):
    pass


class _Parting(NamedTuple):
    path: Path
    step: Step
    before: str
    after: str


def find_switches(rollback_at: RollbackAt, low: Fraction, high: Fraction, is_whole: bool) -> Switches:
    found: list[Switch] = []
    with suppress(_PastLimit):
        for switch in _Search(rollback_at, low, high, is_whole).switches() if low < high else ():
            if len(found) == _MOST_SWITCHES:
                raise _PastLimit
            found.append(switch)
        return Switches(found, is_complete=True)
    return Switches(found, is_complete=False)


class _Search:
    def __init__(self, rollback_at: RollbackAt, low: Fraction, high: Fraction, is_whole: bool) -> None:
        self._at, self._low, self._high, self._is_whole = lru_cache(64)(self._counted), low, high, is_whole
        self._rollback_at, self._nodes, self._beside = rollback_at, 0, (high - low) * _BESIDE

    def _counted(self, at: Fraction) -> Rollback:
        if self._nodes > _MOST_NODES:
            raise _PastLimit
        rollback = self._rollback_at(at)
        rollback.best_mean()
        self._nodes += len(rollback.settled)
        return rollback

    def switches(self) -> Iterator[Switch]:
        last: Real | None = None
        for start, end in pairwise(self._points()):
            with suppress(ProbtreeError):  # a stretch with values that are not valid
                for switch in self._between(start, end):
                    if last is None or switch.at - last > self._beside:
                        yield switch
                    last = switch.at

    def _points(self) -> list[Fraction]:
        """Evenly spaced, with more at the ends, where the valid values end, and where a policy may come and go."""
        low, high = self._low, self._high
        points = [low + (high - low) * index / _SCANNED for index in range(_SCANNED + 1)]
        if self._is_whole:
            stride = max(1, int(high - low) // _WHOLE_STRETCHES)
            return [*map(Fraction, range(ceil(low), floor(high), stride)), high]
        points[0], points[-1] = (
            low + self._beside,
            high - self._beside,
        )  # the policies beyond the ends may not be valid
        leads = {point: self._leads(point) for point in points}
        for _ in range(_LOOKS):
            added = {(a + b) / 2 for a, b in pairwise(points) if (leads[a] is None) != (leads[b] is None)}
            for index in range(len(points) - 2):
                trio = points[index : index + 3]
                added.update(_dips(trio, [leads[point] or {} for point in trio]))
            leads |= {point: self._leads(point) for point in added - leads.keys()}
            if len(leads) == len(points):
                break
            points = sorted(leads)
        return [low - self._beside, *points, high + self._beside]

    def _leads(self, at: Fraction) -> dict[tuple[Path, str, str], float] | None:
        """Of the option taken over each other, at every decision that can arise."""
        try:
            rollback = self._at(at)
        except ProbtreeError:
            return None
        return {
            (path, node.best[0], option): float(_lead(rollback, node, node.best[0], option))
            for path, node, _ in _decisions(rollback, rollback)
            for option in node.branches
            if option not in node.best
        }

    def _between(self, low: Fraction, high: Fraction) -> Iterator[Switch]:
        if low >= high or not (partings := self._partings(low, high)):
            return
        if self._is_whole:
            if high - low == 1:
                yield self._switch(high, high, partings)
            else:
                middle = Fraction((low + high) // 2)
                yield from (*self._between(low, middle), *self._between(middle, high))
            return
        root, is_exact = self._root(partings[0], low, high)
        near = root if is_exact else root.limit_denominator(ceil(1000 / self._beside))
        below, above = near - self._beside, near + self._beside
        yield from self._between(low, below)
        if partings := self._partings(below, above):
            yield self._switch(root if is_exact else float(root), above, partings)
        yield from self._between(above, high)

    def _switch(self, at: Real, above: Fraction, partings: Sequence[_Parting]) -> Switch:
        scenario = self._at(above).scenario
        changes = (Change(p.step, path_event(scenario, p.path), p.before, p.after) for p in partings)
        return Switch(at, tuple(changes))

    def _partings(self, low: Fraction, high: Fraction) -> list[_Parting]:
        return [
            _Parting(path, node.step, node.best[0], other.best[0])
            for path, node, other in _decisions(self._at(low), self._at(high))
            if node.step and node.best[0] != other.best[0]
        ]

    def _root(self, parting: _Parting, low: Fraction, high: Fraction) -> tuple[Fraction, bool]:
        """Where the option before loses its place, and whether that is exact. A linear lead takes one step."""
        standing, goal = partial(self._standing, parting), self._at(low).goal
        is_rounded = is_irrational(goal.payoff)
        tiny = (self._high - self._low) * (_ROUNDED_PRECISION if is_rounded else _PRECISION)
        (x0, y0), (x1, y1) = (low, standing(low)[0]), (high, standing(high)[0])
        for step in count():
            guess = (low + high) / 2
            if (
                y0 != y1
                and step < _SECANT_STEPS
                and low <= (secant := x1 - y1 * (x1 - x0) / (y1 - y0)) <= high
            ):
                guess = secant
            guess = guess.limit_denominator(max(_LONGEST_GUESS, ceil(10**9 / tiny)))
            lead, holds = standing(guess)
            is_near = not lead or abs(guess - x1) < tiny
            if high - low < tiny or (is_near and standing(guess - tiny)[1] and not standing(guess + tiny)[1]):
                break
            low, high = (guess, high) if holds else (low, guess)
            (x0, y0), (x1, y1) = (x1, y1), (guess, lead)
        if is_rounded:
            simple = guess.limit_denominator(_LONGEST_ROUNDED)
            is_tie = abs(simple - guess) < self._beside and not standing(simple)[0]
            return (simple, True) if is_tie else (guess, False)
        simple = guess.limit_denominator(
            ceil(_LONGEST_SIMPLE / sqrt(min(1.0, float(self._high - self._low))))
        )
        if abs(simple - guess) <= 2 * tiny:
            return simple, True
        utility = self._at(guess).goal.utility
        return guess, not lead and (utility is None or utility.is_exact)

    def _standing(self, parting: _Parting, at: Fraction) -> tuple[Fraction, bool]:
        """The lead of the option before, weighted to keep it linear in a prior, and whether it is preferred."""
        rollback, weight = self._at(at), Fraction(1)
        node = rollback.root
        for _, outcome in parting.path:
            if outcome not in rollback.opened(node).branches:
                return Fraction(0), False
            weight, node = weight * node.branches[outcome].p, node.branches[outcome].node
        options = list(rollback.opened(node).branches)
        if parting.before not in options or parting.after not in options:
            return Fraction(0), parting.before in options
        lead = weight * _lead(rollback, node, parting.before, parting.after)
        return lead, lead > 0 or (not lead and options.index(parting.before) < options.index(parting.after))


def _decisions(first: Rollback, second: Rollback) -> Iterator[tuple[Path, Node, Node]]:
    """Those that both policies can meet, each with the first path to it and its node in both."""

    def following(visit: tuple[Path, Node, Node]) -> Iterator[tuple[Path, Node, Node]]:
        path, node, other = visit
        if (
            node.step
            and node.step == other.step
            and node.has_decision_ahead
            and node.best[:1] == other.best[:1]
        ):
            for outcome in node.best[:1] or node.branches:
                if outcome in other.branches:
                    pair = node.branches[outcome].node, other.branches[outcome].node
                    yield (*path, Taken(node.step, outcome)), *pair

    start: tuple[Path, Node, Node] = (), first.root, second.root
    for path, node, other in traverse(start, following, key=lambda visit: visit[1:]):
        if node.is_decision and other.is_decision and node.step == other.step:
            yield path, node, other


def _lead(rollback: Rollback, node: Node, option: str, rival: str) -> Fraction:
    own, other = (rollback.value(node.branches[o].node) + node.branches[o].gain for o in (option, rival))
    utility = rollback.goal.utility
    return Fraction(0) if utility and utility.are_tied(own, other) else rollback.goal.sign * (own - other)


def _dips(points: Sequence[Fraction], leads: Sequence[dict[tuple[Path, str, str], float]]) -> set[Fraction]:
    """Between three points, the foot of each parabola along which a lead comes close to vanishing."""
    x0, x1, x2 = map(float, points)
    found = set()
    for key in leads[0].keys() & leads[1].keys() & leads[2].keys() if x0 < x1 < x2 else ():
        y0, y1, y2 = (each[key] for each in leads)
        slope = (y1 - y0) / (x1 - x0)
        if (bend := ((y2 - y1) / (x2 - x1) - slope) / (x2 - x0)) > 0:
            foot = (x0 + x1 - slope / bend) / 2
            if x0 < foot < x2 and y0 + (foot - x0) * (slope + bend * (foot - x1)) < min(y0, y1, y2) / 2:
                found.add(Fraction(f"{foot:.12g}"))
    return found
