"""Exchangeable steps all at once, by binomial or hypergeometric weights."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import comb
from typing import Any

from probtree.model.expressions import NONE
from probtree.solve.engine.machine import Memory, Position
from probtree.solve.engine.measurement import Mass, Probe, ProbeState, add_to
from probtree.solve.engine.state_graph import Inside, Moves
from probtree.solve.engine.watchers import OnlyLeft, Signal, Watcher

_Seen = tuple[Memory, ProbeState]

_TRIAL_STEPS = 8


def is_separable(moves: Moves, inside: list[int]) -> bool:
    """Whether the number of steps of one class can be all but forgotten once they are shared out."""
    for number in inside[:1]:
        position, seen = moves.inside(number)
        if (rule := moves.machine.rule_at(position)) is not None and moves.machine.forks[rule]:
            return _Counter(moves, position, rule).forgets((position.memory, seen))
    return False


def by_counting(moves: Moves, mass: Mass, steps: int) -> Mass:
    """Binomial or hypergeometric weights, one class of outcomes at a time."""
    others: dict[int, int] = {}
    groups: dict[tuple[int, Any], tuple[Position, dict[_Seen, int]]] = {}
    for number, weight in mass.weights.items():
        state = moves.states[number]
        if not isinstance(state, Inside):
            add_to(others, [(number, weight)])
        elif (rule := moves.rule_at(state.position)) is None or not moves.machine.forks[rule]:
            add_to(others, [(target, weight) for target, _ in moves[number].targets])
        else:
            if moves.reach == "possible":
                moves.machine.require_drawable(state.position, rule, steps)
            _, members = groups.setdefault((rule, state.position.left), (state.position, {}))
            add_to(members, [((state.position.memory, state.seen), weight)])
    parts = [
        _Counter(moves, position, rule).run(members, steps)
        for (rule, _), (position, members) in groups.items()
    ]
    weights, denominator = Mass.merged([Mass(others), *parts])
    return Mass(weights, denominator * mass.denominator)


class _Counter:
    """Shares the steps out among the classes of one fork. A weight includes every way to take the steps left."""

    def __init__(self, moves: Moves, position: Position, rule: int) -> None:
        self.moves, self.rule = moves, rule
        fork = moves.machine.forks[rule]
        assert fork
        branches, self.total = moves.branches(position, rule)
        self.classes = [(fork.outcomes[branch], weight) for branch, weight in branches]
        self.keeps_draws = (
            moves.reach == "possible" and moves.machine.keeps_draws and bool(position.left[rule])
        )
        self.ends: dict[_Seen, int] = defaultdict(int)
        self.exits: dict[int, int] = defaultdict(int)
        self.terms = self.bits = 0

    def forgets(self, seen: _Seen) -> bool:
        self._put_in_order([seen])
        rest = self._only_after(0)
        reached = [
            pair for times in range(_TRIAL_STEPS) for pair in self._after(seen, self.classes[0][0], times)
        ]
        closed = {state for before, _ in reached for state, _ in self._after(before, rest, 1)}
        return len(closed) <= 3 and closed.isdisjoint(state for state, _ in reached)

    def run(self, members: dict[_Seen, int], steps: int) -> Mass:
        ways = self._ways(self.total, steps)
        self.bits = ways.bit_length()
        self._put_in_order(list(members))
        layer = {(seen, steps): weight * ways for seen, weight in members.items()}
        for index in range(max(1, len(self.classes) - 1)):
            following: dict[tuple[_Seen, int], int] = defaultdict(int)
            for (seen, left), weight in layer.items():
                self._share_out(index, seen, left, weight, following)
            layer = following
        self._leave(0)
        return Mass(dict(self.exits), ways)

    def _put_in_order(self, members: list[_Seen]) -> None:
        """Classes that move the evidence go first, to rule paths out early. Those that move nothing go last."""

        def rank(outcome: str) -> tuple[bool, bool]:
            moved = [(seen, self._after(seen, outcome, 1)) for seen in members]
            keeps_evidence = all(state[1][0] == seen[1][0] for seen, after in moved for state, _ in after)
            return keeps_evidence, all(after == [(seen, 1)] for seen, after in moved)

        self.classes.sort(key=lambda item: rank(item[0]))

    def _only_after(self, index: int) -> OnlyLeft:
        return OnlyLeft(outcome for outcome, _ in self.classes[index + 1 :])

    def _share_out(self, index: int, seen: _Seen, steps: int, weight: int, following: dict[Any, int]) -> None:
        (outcome, size), later = self.classes[index], self.classes[index + 1 :]
        rest: Signal = self._only_after(index) if len(later) > 1 else later[0][0] if later else outcome
        previous, is_blank = None, len(later) == 1 and self._is_blank(later[0][0])
        for times, share in self._shares(size, sum(size for _, size in later), steps, weight):
            reached = self._after(seen, outcome, times)
            if (not reached or reached == previous) and self._all_inert(reached, index):
                add_to(self.ends, [(state, multiplier * weight) for state, multiplier in reached])
                return
            previous, weight = reached, weight - share
            goes_on = times < steps and len(later) > 1
            for state, multiplier in reached:
                if is_blank:
                    self.ends[state] += multiplier * share
                    continue
                for after, more in self._after(state, rest, 1 if goes_on else steps - times):
                    if goes_on:
                        following[after, steps - times] += multiplier * more * share
                    else:
                        self.ends[after] += multiplier * more * share
            self.terms += 1
            if len(self.ends) > 256 or not self.terms % 256:
                self._leave(len(following))

    def _shares(self, size: int, rest: int, steps: int, weight: int) -> Iterator[tuple[int, int]]:
        """For each number of steps that fall to a class, its part of the weight. Each follows from the last."""
        drop = int(self.keeps_draws)
        first = max(0, steps - rest) if drop else 0 if rest else steps
        share = (
            weight
            // self._ways(size + rest, steps)
            * self._ways(size, first)
            * self._ways(rest, steps - first)
        )
        for times in range(first, min(steps, size) if drop else steps):
            yield times, share
            left = steps - times
            share = share * (left * (size - drop * times)) // ((times + 1) * (rest - drop * (left - 1)))
        yield min(steps, size) if drop else steps, share

    def _ways(self, size: int, steps: int) -> int:
        return comb(size, steps) if self.keeps_draws else int(size**steps)

    def _after(self, seen: _Seen, outcome: Signal, times: int) -> list[tuple[_Seen, int]]:
        if not times:
            return [(seen, 1)]
        machine = self.moves.machine
        memory = machine.remember(seen[0], self.rule, outcome, times)
        return [((memory, s), m) for s, m in self.moves.probe.after(seen[1], machine.index, outcome, times)]

    def _is_blank(self, outcome: str) -> bool:
        """Whether the outcome means no more to anything than a step that is not taken."""
        machine = self.moves.machine
        readers: list[Probe | Watcher] = [self.moves.probe, *machine.later]
        return not machine.twins and all(
            reader.signature(machine.index, outcome) == reader.signature(machine.index, NONE)
            for reader in readers
        )

    def _is_inert(self, seen: _Seen, outcome: str) -> bool:
        return self._after(seen, outcome, 1) == [(seen, 1)]

    def _all_inert(self, reached: list[tuple[_Seen, int]], index: int) -> bool:
        return all(
            self._is_inert(state, outcome) for state, _ in reached for outcome, _ in self.classes[index:]
        )

    def _leave(self, waiting: int) -> None:
        """Most of the states in which steps end merge as they leave the stage."""
        for end, weight in self.ends.items():
            for number in self.moves.leave(*end):
                self.exits[number] += weight
        self.ends.clear()
        self.moves.require_room(waiting + len(self.exits), self.bits, self.terms)
