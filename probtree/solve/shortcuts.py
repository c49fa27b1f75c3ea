"""Many steps of a repeated stage at once: by counting arrangements, or by squaring a small matrix."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import comb, inf, lcm
from typing import Any

from probtree.model.arithmetic import is_formula
from probtree.solve import limits
from probtree.solve.machine import Memory, Position
from probtree.solve.moves import Inside, Moves
from probtree.solve.probe import Mass, ProbeState, add_to

_SMALL_MATRIX = 10
_WORTH_SQUARING = 300  # steps
_MOST_TERMS = 2_000_000
_NEW_STATE_COST = 100  # against one step from a state that is already known

_Seen = tuple[Memory, ProbeState]


def ordered_steps(moves: Moves) -> float:
    """After how many steps only the number of each outcome matters."""
    machine = moves.machine
    if machine.stage.until is not None or any(machine.index in watcher.stages for watcher in machine.own):
        return inf
    later = (
        watcher.ordered_steps(machine.index) for watcher in machine.later if machine.index in watcher.stages
    )
    return max(moves.probe.ordered_steps(machine.index), *later, 0)


def through_steps(moves: Moves, mass: Mass, steps: int, is_exchangeable: bool) -> Mass | None:
    """The mass after all the steps, or None where going step by step is as good."""
    inside = [number for number in mass.weights if number not in moves.exits]
    forks = [fork for fork in moves.machine.forks if fork]
    amounts = [*mass.weights.values(), *(p.value for fork in forks for p in fork.probabilities)]
    if not forks or any(map(is_formula, amounts)):
        return None
    keeps_draws = moves.machine.keeps_draws and moves.reach == "possible"
    if is_exchangeable and (keeps_draws or _counting_pays(moves, inside, steps)):
        return _by_counting(moves, mass, steps)
    if (
        not keeps_draws
        and steps >= _WORTH_SQUARING
        and (states := moves.closure(inside, _SMALL_MATRIX, steps))
    ):
        return _by_squaring(moves, mass, states, steps)
    return None


def _counting_pays(moves: Moves, inside: list[int], steps: int) -> bool:
    classes = max(len(moves.classes(rule)) for rule in range(len(moves.machine.forks)))
    if classes <= 2:  # a mean has few states but no term that can be skipped
        return not moves.probe.start[2] or moves.closure(inside, _SMALL_MATRIX, steps) is None
    terms = comb(steps + classes - 1, classes - 1) * len(inside) if classes < 50 else inf
    if terms > _MOST_TERMS:
        return False
    affordable = int(terms * _NEW_STATE_COST / (classes * (_NEW_STATE_COST + steps)))
    return moves.closure(inside, affordable, steps) is None


def _by_squaring(moves: Moves, mass: Mass, states: list[int], steps: int) -> Mass:
    scale = lcm(*(moves[number].total for number in states))
    matrix = {n: {target: w * (scale // moves[n].total) for target, w in moves[n].targets} for n in states}

    def times(row: dict[int, int]) -> dict[int, int]:
        result: dict[int, int] = {}
        for number, weight in row.items():
            add_to(
                result, ((target, weight * w) for target, w in matrix.get(number, {number: scale}).items())
            )
        return result

    weights, denominator = mass
    while steps:
        if steps & 1:
            weights, denominator = times(weights), denominator * scale
        if steps := steps >> 1:
            matrix, scale = {number: times(row) for number, row in matrix.items()}, scale * scale
    return Mass(weights, denominator)


def _by_counting(moves: Moves, mass: Mass, steps: int) -> Mass:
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
        self.terms = self.bits = 0

    def run(self, members: dict[_Seen, int], steps: int) -> Mass:
        ways = self._ways(self.total, steps)
        self.bits = ways.bit_length()
        layer = {(seen, steps): weight * ways for seen, weight in members.items()}
        # Classes that change nothing go last, where all their shares are summed in one go.
        self.classes.sort(key=lambda item: all(self._is_inert(seen, item[0]) for seen in members))
        for index in range(max(1, len(self.classes) - 1)):
            following: dict[tuple[_Seen, int], int] = defaultdict(int)
            for (seen, left), weight in layer.items():
                self._share_out(index, seen, left, weight, following)
            layer = following
        exits: dict[int, int] = {}
        add_to(
            exits,
            ((number, weight) for end, weight in self.ends.items() for number in self.moves.leave(*end)),
        )
        return Mass(exits, ways)

    def _share_out(self, index: int, seen: _Seen, steps: int, weight: int, following: dict[Any, int]) -> None:
        (outcome, size), later = self.classes[index], self.classes[index + 1 :]
        last = later[0][0] if len(later) == 1 else outcome
        ends, previous = self.ends, None
        for times, share in self._shares(size, sum(size for _, size in later), steps, weight):
            reached = self._after(seen, outcome, times)
            if (not reached or reached == previous) and self._all_inert(reached, index):
                add_to(ends, [(state, multiplier * weight) for state, multiplier in reached])
                return
            previous, weight = reached, weight - share
            for state, multiplier in reached:
                if times < steps and len(later) > 1:
                    following[state, steps - times] += multiplier * share
                    continue
                for end, more in self._after(state, last, steps - times):
                    ends[end] += multiplier * more * share
            self.terms += 1
            if not self.terms % 256:
                self._refuse_excess(len(following) + len(ends))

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

    def _after(self, seen: _Seen, outcome: str, times: int) -> list[tuple[_Seen, int]]:
        if not times:
            return [(seen, 1)]
        machine = self.moves.machine
        memory = machine.remember(seen[0], self.rule, outcome, times)
        return [((memory, s), m) for s, m in self.moves.probe.after(seen[1], machine.index, outcome, times)]

    def _is_inert(self, seen: _Seen, outcome: str) -> bool:
        return self._after(seen, outcome, 1) == [(seen, 1)]

    def _all_inert(self, reached: list[tuple[_Seen, int]], index: int) -> bool:
        return all(
            self._is_inert(state, outcome) for state, _ in reached for outcome, _ in self.classes[index:]
        )

    def _refuse_excess(self, size: int) -> None:
        if size > limits.MAX_STATES or size * self.bits > limits.MAX_BITS or self.terms > _MOST_TERMS:
            raise limits.too_many_states(self.moves.machine.stage.name)
