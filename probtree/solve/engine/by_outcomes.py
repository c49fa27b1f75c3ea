"""Exchangeable steps outcome by outcome, for the watchers of `unordered`.

Going through the outcomes in order of value, and choosing how many steps each gets, makes `distinct`, `highest`,
`max` and their like plain sums. All the weights of one such sum are the digits of one large integer, so a single
shift and product moves them all.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from math import comb, gcd, lcm
from typing import NamedTuple

from probtree.model.expressions import NONE
from probtree.solve.engine.counting import Seen, StepCounter
from probtree.solve.engine.machine import Position
from probtree.solve.engine.measurement import Weights, add_to
from probtree.solve.engine.series import unpacked
from probtree.solve.engine.state_graph import StateGraph
from probtree.solve.engine.unordered import Distinct, Ranked
from probtree.solve.engine.watchers import Handover, Observed, Watcher

_MOST_PACKED_BITS = 8_000_000
_BITS_PER_TERM = 20_000  # an operation on so many bits costs as much as a branch of the walk
_NEW_STATE_COST = 30  # against one step from a state that is already known

_Sums = tuple[int, ...]
# By the state of the other watchers, the steps placed and all sums but the first: its least value and its weights.
_Layer = dict[tuple[Seen | None, int, _Sums], tuple[int, int]]


class _Class(NamedTuple):
    """Outcomes that nothing tells apart. `members` counts those that would be new, which then weigh the same."""

    outcome: str
    weight: int
    members: int
    value: Observed


def goes_by_outcomes(graph: StateGraph, steps: int) -> bool:
    """Whether that is less work than going step by step."""
    if not graph.unordered or any(fork and NONE in fork.outcomes for fork in graph.machine.forks):
        return False
    classes = max(len(graph.classes(rule)) for rule in range(len(graph.machine.forks)))
    ranked = [watcher for watcher in graph.unordered if isinstance(watcher, Ranked)]
    is_one_sided = not any(w.top for w in ranked) or not any(w.bottom for w in ranked)
    if not graph.other_tables and not ranked:
        return True
    placed = steps
    if not graph.other_tables and len(ranked) == len(graph.unordered) and is_one_sided:
        placed = min(steps, max(w.top + w.bottom for w in ranked))
    states = min(max(watcher.most_states() for watcher in graph.unordered), comb(steps + classes, steps))
    return placed**2 // 2 < states * (steps + _NEW_STATE_COST)


class _Sum:
    """What the classes add to the value of a `Ranked`, in whole units. `held` are the values that it has seen."""

    def __init__(
        self, watcher: Ranked, held: Sequence[Observed], classes: list[_Class], steps: int, falling: bool
    ):
        factors = watcher.by_rank(steps + len(held))[:: 1 if falling else -1]
        factor_unit, self._factors = in_units(factors)
        value_unit, self._values = in_units([each.value for each in classes])
        self.unit = factor_unit * value_unit
        self._up_to = [0, *accumulate(self._factors)]
        # Each value that is held has a class of no weight.
        self._held = [0 if each.weight else held.count(each.value) for each in classes]
        self._held_before = [0, *accumulate(self._held)]
        self.horizon = max((rank + 1 for rank, factor in enumerate(self._factors) if factor), default=0)
        self.span = (max(self._values) - min(self._values)) * sum(map(abs, self._factors))

    def gain(self, index: int, placed: int, times: int) -> int:
        rank = placed + self._held_before[index]
        return self._values[index] * (self._up_to[rank + times + self._held[index]] - self._up_to[rank])


def in_units(numbers: Sequence[Observed]) -> tuple[Observed, list[int]]:
    scale = lcm(*(number.denominator for number in numbers))
    wholes = [int(number * scale) for number in numbers]
    common = gcd(*wholes) or 1
    return common if scale == 1 else Fraction(common, scale), [whole // common for whole in wholes]


class OutcomeCounter(StepCounter):
    """The other watchers of the stage see each class with its number of steps, as they do in counting."""

    def __init__(self, graph: StateGraph, position: Position, rule: int) -> None:
        super().__init__(graph, position, rule)
        self._spread = cache(self._spread_over)
        self._stepped = cache(self._after)

    def run(self, members: dict[Seen, int], steps: int) -> Weights[int]:
        ways = self._all_ways(steps)
        results = cache(lambda seen, held: list(self._results(seen, dict(held), steps)))
        for member, weight in members.items():
            handover = Handover()
            for waiting, _ in self._after(member, handover, 1):
                start = waiting if self.graph.other_tables else None
                for seen, result, part in results(start, tuple(handover.contents.items())):
                    add_to(
                        self.ends,
                        [(end, weight * part) for end, _ in self._after(seen or waiting, result, 1)],
                    )
                self._leave(0)
        return Weights(dict(self.exits), ways)

    def _results(
        self, start: Seen | None, held: dict[Watcher, Observed], steps: int
    ) -> Iterator[tuple[Seen | None, Handover, int]]:
        """Each way for the steps to end: the other watchers' state, the values to hand back, and its weight."""
        ranked = [watcher for watcher in held if isinstance(watcher, Ranked)]
        distinct = [watcher for watcher in held if isinstance(watcher, Distinct)]
        falling = any(watcher.top for watcher in ranked)
        classes = self._classes(ranked, distinct, held)
        classes.sort(key=lambda each: (-each.value if falling else each.value, each.weight))
        sums = {watcher: _Sum(watcher, held[watcher], classes, steps, falling) for watcher in ranked}
        ranked.sort(key=lambda watcher: -sums[watcher].span)
        span = sums[ranked[0]].span if ranked else steps
        is_packed = span * self.bits <= _MOST_PACKED_BITS and not self.graph.measurement.start.unused_factors
        width = (self.bits + 7) // 8 if is_packed else 0
        horizon = steps if distinct or start else max([1, *(each.horizon for each in sums.values())])
        layer = self._through(
            classes, [sums[w] for w in ranked], start, steps, min(horizon, steps), 8 * width
        )
        for (seen, _, others), (least, packed) in layer.items():
            for offset, weight in unpacked(packed, width) if width else [(0, packed)]:
                *totals, new = (least + offset, *others) if width else others
                result = Handover()
                result.contents |= {w: total * sums[w].unit for w, total in zip(ranked, totals, strict=True)}
                result.contents |= {w: w.result(held[w], new, steps) for w in distinct}
                yield seen, result, weight

    def _classes(
        self, ranked: list[Ranked], distinct: list[Distinct], held: dict[Watcher, Observed]
    ) -> list[_Class]:
        groups: dict[Hashable, _Class] = {}
        for outcome, weight in self.classes:
            is_new = bool(distinct) and outcome not in held[distinct[0]]
            value = ranked[0].table[outcome] if ranked else 0
            key = value, is_new and weight, *(table.get(outcome) for table in self.graph.other_tables)
            known = groups.get(key, _Class(outcome, 0, 0, value))
            groups[key] = known._replace(weight=known.weight + weight, members=known.members + is_new)
        values = {value for watcher in ranked for value in held[watcher]}
        return [*groups.values(), *(_Class("", 0, 0, value) for value in values)]

    def _through(
        self,
        classes: list[_Class],
        sums: list[_Sum],
        start: Seen | None,
        steps: int,
        horizon: int,
        width: int,
    ) -> _Layer:
        """Once `horizon` steps are placed, it makes no difference where the others go."""
        layer: _Layer = {(start, 0, (0,) * (len(sums) + (not width))): (0, 1)}
        rest = self.total
        for index, each in enumerate(classes):
            rest -= each.weight
            following: _Layer = {}
            moves: Callable[[int], list[tuple[int, int, _Sums, int]]] = cache(
                lambda placed, index=index, each=each, rest=rest: [
                    (times, *_split([*(s.gain(index, placed, times) for s in sums), new], width), ways)
                    for times, new, ways in self._choices(each, rest, steps - placed, horizon - placed)
                ]
            )
            for (seen, placed, others), (least, packed) in self._paced(
                layer, following, len(classes) - index - 2
            ):
                self.terms += len(moves(placed)) * (1 + packed.bit_length() // _BITS_PER_TERM)
                self.graph.load.require_room(len(following), packed.bit_length(), self.terms)
                for times, gain, gains, ways in moves(placed):
                    totals = tuple(map(sum, zip(others, gains, strict=True))) if any(gains) else others
                    for after, multiple in self._stepped(seen, each.outcome, times) if seen else ((None, 1),):
                        key = after, placed + times, totals
                        low, part = least + gain, packed * (ways * multiple)
                        if known := following.get(key):
                            shift = (known[0] - low) * width
                            part = part + (known[1] << shift) if shift >= 0 else known[1] + (part << -shift)
                            low = min(low, known[0])
                        following[key] = low, part
            layer = following
        return layer

    def _choices(self, each: _Class, rest: int, left: int, wanted: int) -> Iterator[tuple[int, int, int]]:
        """How many of the steps left fall to the class, how many new outcomes they bring, and in how many ways."""
        if not wanted:
            yield 0, 0, 1
            return
        beyond = self._ways(each.weight + rest, left)
        for times in range(wanted if rest else 0):
            orders = 1 if self.keeps_draws else comb(left, times)
            if self.keeps_draws and left - times > rest:
                continue
            for new, ways in self._spread(each.weight, each.members, times):
                yield times, new, orders * ways
            beyond -= orders * self._ways(each.weight, times) * self._ways(rest, left - times)
        if wanted == left:
            yield from ((left, new, ways) for new, ways in self._spread(each.weight, each.members, left))
        elif beyond:
            yield wanted, 0, beyond

    def _spread_over(self, weight: int, members: int, times: int) -> list[tuple[int, int]]:
        """In how many ways so many steps of a class use each number of its members, by inclusion and exclusion."""
        if not members:
            return [(0, ways)] if (ways := self._ways(weight, times)) else []
        most = min(members, times)
        terms = most * most // 8 * (1 + self.bits // _BITS_PER_TERM)
        self.graph.load.require_room(most, self.bits, self.terms + terms)
        self.graph.machine.work += terms
        differences, spread = [self._ways(used * weight // members, times) for used in range(most + 1)], []
        for used in range(most + 1):
            if differences[0]:
                spread.append((used, comb(members, used) * differences[0]))
            differences = [later - earlier for earlier, later in pairwise(differences)]
        return spread


def _split(sums: list[int], width: int) -> tuple[int, _Sums]:
    """The sum that is packed, and the others."""
    return (sums[0], tuple(sums[1:])) if width else (0, tuple(sums))
