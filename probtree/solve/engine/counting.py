"""Exchangeable steps all at once, by binomial, hypergeometric or Pólya's weights."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sized
from functools import lru_cache
from itertools import count, islice
from math import comb
from typing import TypeVar, cast

from probtree.integers import product
from probtree.model.arithmetic import divide
from probtree.model.expressions import NONE
from probtree.solve.engine.machine import Memory, Position
from probtree.solve.engine.measurement import Measurement, MeasurementState, Weights, add_to
from probtree.solve.engine.state_graph import Inside, StateGraph
from probtree.solve.engine.watchers import OnlyLeft, Signal, Watcher

Seen = tuple[Memory, MeasurementState]

_Exits = list[tuple[int, int]]  # each with a multiplier

_Key = TypeVar("_Key")
_Item = TypeVar("_Item")

_TRIAL_STEPS = 8
_KNOWN_TERMS = 2  # whose states are known take as long as one other
_BIT_COST = 0.6  # nanoseconds, for a term
_MARGIN = 2  # by which the work to come may be overrated
_LATER_SHARE = 0.5  # of the work of one class, that of each later one: fewer steps are left to place


def is_separable(graph: StateGraph, inside: list[int]) -> bool:
    """Whether the numbers of steps of one class or two matter little once those are done."""
    for number in inside[:1]:
        position, seen = graph.inside(number)
        if (rule := graph.machine.rule_at(position)) is not None and graph.machine.forks[rule]:
            return StepCounter(graph, position, rule).forgets((position.memory, seen))
    return False


def by_counting(
    graph: StateGraph, current: Weights[int], steps: int, counter: type[StepCounter]
) -> Weights[int]:
    """One class of outcomes at a time."""
    others: dict[int, int] = {}
    groups: dict[tuple[int, Hashable], tuple[Position, dict[Seen, int]]] = {}
    for number, weight in current.numerators.items():
        state = graph.states[number]
        if not isinstance(state, Inside):
            add_to(others, [(number, weight)])
        elif (rule := graph.rule_at(state.position)) is None or not graph.machine.forks[rule]:
            add_to(others, [(target, weight) for target, _ in graph[number].targets])
        else:
            if graph.reach == "possible":
                graph.machine.require_drawable(state.position, rule, steps)
            _, members = groups.setdefault((rule, state.position.left), (state.position, {}))
            add_to(members, [((state.position.memory, state.seen), weight)])
    parts = []
    for (rule, _), (position, members) in groups.items():
        counting = counter(graph, position, rule)
        parts.append(counting.run(members, steps))
        graph.machine.work += counting.terms
    weights, denominator = Weights.merged([Weights(others), *parts])
    return Weights(weights, denominator * current.denominator)


class StepCounter:
    """Distributes the steps among the classes of one fork. A weight includes every way to take the steps left."""

    def __init__(self, graph: StateGraph, position: Position, rule: int) -> None:
        self.graph, self.rule = graph, rule
        fork = graph.machine.forks[rule]
        assert fork
        branches, total = graph.branches(position, rule)
        is_possible = graph.reach == "possible"
        self.keeps_draws = is_possible and bool(graph.machine.left(position, rule))
        added = graph.machine.reinforcement if is_possible else 0
        share = added and divide(added, graph.machine.urn_size(position, rule))
        gain, unit = (share * total).as_integer_ratio()
        self._drop = 1 if self.keeps_draws else -gain  # of a class's weight, with each of its steps
        self.classes = [(fork.outcomes[branch], weight * unit) for branch, weight in branches]
        self.total = total * unit
        self.ends: dict[Seen, int] = defaultdict(int)
        self.exits: dict[int, int] = defaultdict(int)
        self.terms = self.bits = 0
        self._endings: dict[Seen, tuple[list[_Exits], Iterator[_Exits]]] = {}
        self._left = lru_cache(4096)(graph.leave)

    def forgets(self, seen: Seen) -> bool:
        self._put_in_order([seen])
        closed = {seen}
        for index, (outcome, _) in enumerate(self.classes[:2]):
            reached = {
                s for old in closed for n in range(_TRIAL_STEPS) for s, _ in self._after(old, outcome, n)
            }
            closed = {
                state for before in reached for state, _ in self._after(before, self._only_after(index), 1)
            }
            if len(closed) <= 3 and closed.isdisjoint(reached):
                return True
        return False

    def run(self, members: dict[Seen, int], steps: int) -> Weights[int]:
        ways = self._all_ways(steps)
        self._put_in_order(list(members))
        layer = {(seen, steps): weight * ways for seen, weight in members.items()}
        for index in range(max(1, len(self.classes) - 1)):
            following: dict[tuple[Seen, int], int] = defaultdict(int)
            is_last = index == len(self.classes) - 2 and self._is_blank(self.classes[-1][0])
            for (seen, left), weight in self._paced(layer, following, len(self.classes) - index - 2):
                if is_last:
                    self._finish(seen, left, weight)
                else:
                    self._distribute(index, seen, left, weight, following)
            layer = following
        self._leave(0)
        return Weights(dict(self.exits), ways)

    def _all_ways(self, steps: int) -> int:
        self.graph.load.afford_power(self.total, steps)
        ways = self._ways(self.total, steps)
        self.bits = ways.bit_length()
        if self._drop < 0:  # as long as a factorial
            self.graph.load.spend(0, to_come=steps * self.bits * _BIT_COST)
        return ways

    def _paced(
        self, layer: dict[_Key, _Item], following: Sized, layers_left: int
    ) -> Iterator[tuple[_Key, _Item]]:
        """The layer's items, refused once those still to come are likely to be too much work."""
        before = self.terms
        for done, item in enumerate(layer.items(), 1):
            yield item
            later = max(len(layer), len(following)) * max(0, layers_left) * _LATER_SHARE
            likely = (self.terms - before) / done * (len(layer) - done + later)
            self.graph.load.require_room(0, 0, self.terms, likely / _MARGIN)

    def _put_in_order(self, members: list[Seen]) -> None:
        """Classes that move the evidence go first, to rule paths out early. Those that move nothing go last."""

        def rank(outcome: str) -> tuple[bool, bool]:
            moved = [(seen, self._after(seen, outcome, 1)) for seen in members]
            keeps_evidence = all(
                new.evidence == old.evidence for (_, old), after in moved for (_, new), _ in after
            )
            return keeps_evidence, all(after == [(seen, 1)] for seen, after in moved)

        self.classes.sort(key=lambda item: rank(item[0]))

    def _only_after(self, index: int) -> OnlyLeft:
        return OnlyLeft(outcome for outcome, _ in self.classes[index + 1 :])

    def _distribute(
        self, index: int, seen: Seen, steps: int, weight: int, following: dict[tuple[Seen, int], int]
    ) -> None:
        (outcome, size), later = self.classes[index], self.classes[index + 1 :]
        rest: Signal = self._only_after(index) if len(later) > 1 else later[0][0] if later else outcome
        reached: list[tuple[Seen, int]] | None = None
        is_still = False  # whether further steps of this class change nothing
        for times, part in self._parts(size, sum(size for _, size in later), steps, weight):
            if not is_still:
                previous, reached = reached, self._after(seen, outcome, times)
                if not reached or reached == previous:
                    if self._all_inert(reached, index):
                        add_to(self.ends, [(state, multiplier * weight) for state, multiplier in reached])
                        return
                    is_still = bool(reached) and all(self._is_inert(state, outcome) for state, _ in reached)
            weight -= part
            goes_on = times < steps and len(later) > 1
            for state, multiplier in reached or ():
                for after, more in self._after(state, rest, 1 if goes_on else steps - times):
                    if goes_on:
                        following[after, steps - times] += multiplier * more * part
                    else:
                        self.ends[after] += multiplier * more * part
            self.terms += 1
            if len(self.ends) > 256 or not self.terms % 256:
                self._leave(len(following))

    def _finish(self, seen: Seen, steps: int, weight: int) -> None:
        """With the last class that matters. Where its steps lead is the same however many steps are left."""
        (_, size), (_, rest) = self.classes[-2:]
        known, further = self._endings.get(seen) or self._endings.setdefault(
            seen, ([], self._exits_by_times(seen))
        )
        most = min(steps, size) if self.keeps_draws else steps
        known += islice(further, max(0, most + 1 - len(known)))
        last = min(most, len(known) - 1)
        while last and known[last - 1] == known[last]:
            last -= 1
        for times, part in self._parts(size, rest, steps, weight) if last else ():
            if times >= last:
                break
            weight -= part
            for number, multiplier in known[times]:
                self.exits[number] += multiplier * part
        add_to(self.exits, [(number, multiplier * weight) for number, multiplier in known[last]])
        self.terms += last // _KNOWN_TERMS

    def _exits_by_times(self, seen: Seen) -> Iterator[_Exits]:
        """After none, one, two… steps of that class, until more of them change nothing."""
        index, previous = len(self.classes) - 2, None
        for times in count():
            reached = self._after(seen, self.classes[index][0], times)
            yield [(number, multiplier) for state, multiplier in reached for number in self._left(*state)]
            if (not reached or reached == previous) and self._all_inert(reached, index):
                return
            previous, self.terms = reached, self.terms + 1
            if not self.terms % 256:
                self.graph.load.require_room(len(self.graph.exits), self.bits, self.terms)

    def _parts(self, size: int, rest: int, steps: int, weight: int) -> Iterator[tuple[int, int]]:
        """For each number of steps that fall to a class, its part of the weight. Each follows from the last."""
        drop, last = self._drop, min(steps, size) if self.keeps_draws else steps
        first = max(0, steps - rest) if self.keeps_draws else 0 if rest else steps
        part = (
            weight
            // self._ways(size + rest, steps)
            * self._ways(size, first)
            * self._ways(rest, steps - first)
        )
        for times in range(first, last):
            yield times, part
            left = steps - times
            part = part * (left * (size - drop * times)) // ((times + 1) * (rest - drop * (left - 1)))
        yield last, part

    def _ways(self, size: int, steps: int) -> int:
        if self._drop < 0:
            return product(range(size, size - self._drop * steps, -self._drop))
        return comb(size, steps) if self.keeps_draws else int(size**steps)

    def _after(self, seen: Seen, outcome: Signal, times: int) -> list[tuple[Seen, int]]:
        if not times:
            return [(seen, 1)]
        machine, (memory, state) = self.graph.machine, seen
        memory = machine.remember(memory, self.rule, outcome, times)
        return [
            ((memory, s), m) for s, m in self.graph.measurement.after(state, machine.index, outcome, times)
        ]

    def _is_blank(self, outcome: str) -> bool:
        """Whether the outcome means no more to anything than a step that is not taken."""
        machine = self.graph.machine
        readers: list[Measurement | Watcher] = [self.graph.measurement, *machine.later]
        return not machine.twins and all(
            reader.signature(machine.index, outcome) == reader.signature(machine.index, NONE)
            for reader in readers
        )

    def _is_inert(self, seen: Seen, outcome: str) -> bool:
        return self._after(seen, outcome, 1) == [(seen, 1)]

    def _all_inert(self, reached: list[tuple[Seen, int]], index: int) -> bool:
        return all(
            self._is_inert(state, outcome) for state, _ in reached for outcome, _ in self.classes[index:]
        )

    def _leave(self, waiting: int) -> None:
        """Most of the states in which steps end merge as they leave the stage."""
        for end, weight in self.ends.items():
            for number in self._left(*end):
                self.exits[number] += weight
        self.ends.clear()
        self.graph.load.require_room(waiting + len(self.exits), self.bits, self.terms)


class FormulaCounter(StepCounter):
    """For weights with letters, which cannot be divided as cheaply as whole numbers. No class may run out."""

    def __init__(self, graph: StateGraph, position: Position, rule: int) -> None:
        super().__init__(graph, position, rule)
        if self._drop:  # the urn's own amounts are polynomials, in which nothing has to be cancelled
            size = cast(int, graph.machine.urn_size(position, rule))
            self.classes = [(name, cast(int, divide(w * size, self.total))) for name, w in self.classes]
            self.total, self._drop = size, 1 if self.keeps_draws else cast(int, -graph.machine.reinforcement)
        self.keeps_draws = False
        self._products: dict[int, list[int]] = {}

    def run(self, members: dict[Seen, int], steps: int) -> Weights[int]:
        exits, ways = super().run(members, steps)
        return Weights({number: cast(int, divide(weight, ways)) for number, weight in exits.items()})

    def _all_ways(self, steps: int) -> int:
        return self._ways(self.total, steps)

    def _parts(self, size: int, rest: int, steps: int, weight: int) -> Iterator[tuple[int, int]]:
        unit = divide(weight, self._ways(size + rest, steps))
        for times in range(steps + 1):
            ways = comb(steps, times) * self._ways(size, times) * self._ways(rest, steps - times)
            yield times, cast(int, unit * ways)

    def _ways(self, size: int, steps: int) -> int:
        """In order, also without replacement."""
        if not self._drop:
            return cast(int, size**steps)
        products = self._products.setdefault(size, [1])
        for taken in range(len(products) - 1, steps):
            products.append(products[-1] * (size - self._drop * taken))
        return products[steps]
