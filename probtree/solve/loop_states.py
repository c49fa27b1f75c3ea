"""The graph of a loop's merged states, small enough to write out as equations or to draw."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import NamedTuple

from probtree.solve.engine.measurement import MeasurementState
from probtree.solve.paths import PathBranch, Paths, Route
from probtree.solve.traversal import traverse

Gain = Callable[[PathBranch], Fraction]


class Transition(NamedTuple):
    """The branch is worth `amount`, plus the value of the state `target`. With no target, the path ends."""

    branch: PathBranch
    amount: Fraction
    target: int | None


class LoopState(NamedTuple):
    route: Route  # a shortest one that leads here
    transitions: tuple[Transition, ...]


class _Arrival(NamedTuple):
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
    numbers: dict[Hashable, int] = {}
    states: dict[int, LoopState] = {}

    def number_of(visit: _Arrival) -> int | None:
        if process.split(visit.state) is None or (not gain and measurement.is_done(visit.seen)):
            return None
        key = process.recurring(visit.state), None if gain else visit.seen
        return numbers.setdefault(key, len(numbers))

    def following(visit: _Arrival) -> list[_Arrival]:
        number, split = number_of(visit), process.split(visit.state)
        if number is None or split is None:
            return []
        transitions, visits = [], []
        for branch, state in paths.branches(split):
            ((seen, _),) = measurement.after(visit.seen, split.step.stage, branch.outcomes[0])
            visits.append(_Arrival(state, seen, (*visit.route, branch)))
            target = number_of(visits[-1])
            succeeds = target is None and measurement.target.value(seen.target) is True
            transitions.append(Transition(branch, gain(branch) if gain else Fraction(succeeds), target))
        states[number] = LoopState(visit.route, tuple(transitions))
        return visits

    for visit in traverse(_Arrival(process.start, measurement.start, ()), following, key=number_of):
        split = None if number_of(visit) is None else process.split(visit.state)
        if len(numbers) > most_states or (split and len(split.states) > most_branches):
            return {}
    return _merged(states)


def _merged(states: dict[int, LoopState]) -> dict[int, LoopState]:
    """Merge states with the same equation, such as deuce after either player's point."""
    while True:
        firsts: dict[Hashable, int] = {}
        same = {
            number: firsts.setdefault(tuple((t.branch.p, t.amount, t.target) for t in transitions), number)
            for number, (_, transitions) in states.items()
        }
        if len(firsts) == len(states):
            return states
        states = {
            number: LoopState(
                route, tuple(t._replace(target=t.target and same[t.target]) for t in transitions)
            )
            for number, (route, transitions) in states.items()
            if same[number] == number
        }
