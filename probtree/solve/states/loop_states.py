"""The graph of a scenario's merged states, small enough to write out as equations or to draw."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from probtree.solve.engine.measurement import Measurement, MeasurementState
from probtree.solve.engine.process import Split, WrittenProcess
from probtree.solve.paths import PathBranch, Paths, Route
from probtree.solve.traversal import traverse

Gain = Callable[[PathBranch], Fraction]
Same = Mapping[int, int]  # for each state, the one that stands for it


class Transition(NamedTuple):
    """The branch is worth `amount`, plus the value of the state `target`. With no target, the path ends."""

    branch: PathBranch
    amount: Fraction
    target: int | None


class LoopState(NamedTuple):
    route: Route  # a shortest one that leads here
    transitions: tuple[Transition, ...]


class Arrival(NamedTuple):
    state: Hashable
    seen: MeasurementState
    route: Route


def loop_states(
    paths: Paths, gain: Gain | None = None, most_states: int = 24, most_branches: int = 6
) -> dict[int, LoopState]:
    """By number, with 0 at the start. Empty where there is no endless loop, or past either limit.

    A state's value is the probability of the paths' hypothesis from there on, or with `gain` the mean
    of what is still to be gained. The limits hold before states with the same equation are merged.
    """
    if all(stage.most_steps for stage in paths.scenario.stages):
        return {}
    process, measurement = paths.process, paths.measurement

    def key(arrival: Arrival) -> Hashable:
        if process.split(arrival.state) is None or (not gain and measurement.is_done(arrival.seen)):
            return None
        return process.recurring(arrival.state), None if gain else arrival.seen

    def amount(arrival: Arrival) -> Fraction:
        if gain:
            return gain(arrival.route[-1])
        return Fraction(key(arrival) is None and measurement.target.value(arrival.seen.target) is True)

    states, _ = explore(process, measurement, paths.branches, key, most_states, most_branches, amount)

    def equation(number: int, same: Same) -> Hashable:
        return tuple((t.branch.p, t.amount, t.target and same[t.target]) for t in states[number].transitions)

    states = _without_worthless_ends(states)
    return quotient(states, first_alike(states, equation))


def _without_worthless_ends(states: dict[int, LoopState]) -> dict[int, LoopState]:
    """A last step that brings nothing needs no unknown."""
    kept = {
        n: s
        for n, s in states.items()
        if not n or any(t.amount or t.target is not None for t in s.transitions)
    }
    return {
        number: LoopState(
            route, tuple(t if t.target in kept else t._replace(target=None) for t in transitions)
        )
        for number, (route, transitions) in kept.items()
    }


def explore(
    process: WrittenProcess,
    measurement: Measurement,
    branches: Callable[[Split], Iterable[tuple[PathBranch, Hashable]]],
    key: Callable[[Arrival], Hashable],
    most_states: int,
    most_branches: int,
    amount: Callable[[Arrival], Fraction] = lambda _: Fraction(0),
) -> tuple[dict[int, LoopState], dict[int, Arrival]]:
    """A state for each key but None, and the first arrival at each. Both are empty past either limit."""
    numbers: dict[Hashable, int] = {}
    states: dict[int, LoopState] = {}
    arrivals: dict[int, Arrival] = {}

    def number_of(arrival: Arrival) -> int | None:
        return None if (found := key(arrival)) is None else numbers.setdefault(found, len(numbers))

    def following(arrival: Arrival) -> list[Arrival]:
        if (number := number_of(arrival)) is None:
            return []
        later, split = [], process.split(arrival.state)
        for branch, state in branches(split) if split else ():
            ((seen, _),) = measurement.after(arrival.seen, branch.step.stage, branch.outcomes[0])
            later.append(Arrival(state, seen, (*arrival.route, branch)))
        transitions = tuple(Transition(each.route[-1], amount(each), number_of(each)) for each in later)
        states[number], arrivals[number] = LoopState(arrival.route, transitions), arrival
        return later

    for arrival in traverse(Arrival(process.start, measurement.start, ()), following, key=number_of):
        split = None if number_of(arrival) is None else process.split(arrival.state)
        if len(numbers) > most_states or (split and len(split.states) > most_branches):
            return {}, {}
    return states, arrivals


def first_alike(states: Iterable[int], likeness: Callable[[int, Same], Hashable]) -> Same:
    """Parts the states until those of each group are alike, given the groups of the states that they lead to."""
    same = dict.fromkeys(states, 0)
    while True:
        firsts: dict[Hashable, int] = {}
        finer = {number: firsts.setdefault(likeness(number, same), number) for number in same}
        if finer == same:
            return same
        same = finer


def quotient(states: dict[int, LoopState], same: Same) -> dict[int, LoopState]:
    """Each state in place of all those that `same` maps to it."""
    return {
        number: LoopState(route, tuple(t._replace(target=t.target and same[t.target]) for t in transitions))
        for number, (route, transitions) in states.items()
        if same[number] == number
    }
