"""The watchers of steps that are counted back from the latest, as in `Die[-1] = Die[-2]` or `Toss[-5..-1] = H`."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from math import inf
from typing import Any, TypeGuard

from probtree.model.expressions import NONE, Event, Is, all_of
from probtree.model.scenario import Stage
from probtree.solve.engine.watchers import END, GoesOn, Observed, Signal, Tables, Watcher

GOES_ON = GoesOn()


class Latest(Watcher):
    """The entry of the step that lies so far `back`. The state is the entries since then."""

    def __init__(self, tables: Tables, back: int, missing: Observed) -> None:
        super().__init__(tables)
        self.horizon = self._back = back
        self._missing = missing

    def ordered_steps(self, stage: int) -> float:
        return inf

    def _step(self, state: Hashable, stage: int, outcome: Signal, times: int) -> Hashable:
        if outcome is GOES_ON:
            return self._without_oldest(state)
        if not isinstance(outcome, str) or outcome is END or outcome == NONE:
            return state
        return self._with(self._without_oldest(state), self.tables[stage].get(outcome))

    def _without_oldest(self, state: Any) -> Hashable:
        return tuple(state[len(state) == self._back :])

    def _with(self, state: Any, entry: Observed) -> Hashable:
        return (*state, entry)

    def _value(self, state: Any) -> Observed:
        return state[0] if len(state) == self._back else self._missing


class Ending(Latest):
    """Whether the latest steps pass these tests, by the shift-and search.

    Bit k of the state says that the latest k + 1 steps fit the start of the pattern. A run of ten then has eleven
    states, where the steps themselves would have 1,024.
    """

    start = 0

    def __init__(self, stages: Mapping[int, Stage], tests: Sequence[Is]) -> None:
        back = max(-test.step.position for test in tests)

        def fits(outcome: str) -> int:
            return ~sum({1 << back + test.step.position for test in tests if outcome not in test.outcomes})

        super().__init__(
            {i: {o: fits(o) for o in stage.outcomes} for i, stage in stages.items()}, back, False
        )
        self._whole = 1 << back - 1

    def _without_oldest(self, state: int) -> Hashable:
        return state & ~self._whole

    def _with(self, state: int, entry: int) -> Hashable:
        return (state << 1 | 1) & entry

    def _value(self, state: int) -> Observed:
        return state >= self._whole


def is_ending(events: Sequence[Event]) -> TypeGuard[Sequence[Is]]:
    stages = set(map(_ending_stage, events))
    return len(stages) == 1 and None not in stages


def with_endings_joined(events: Sequence[Event]) -> list[Event]:
    """The parts of a conjunction, with one for all that test the latest steps of a stage."""
    groups: dict[int | Event, list[Event]] = {}
    for event in events:
        stage = _ending_stage(event)
        groups.setdefault(event if stage is None else stage, []).append(event)
    return [all_of(group) if isinstance(key, int) else key for key, group in groups.items()]


def _ending_stage(event: Event) -> int | None:
    return event.step.stage if isinstance(event, Is) and event.step.position < 0 else None


def forgetful(watchers: Sequence[Watcher], stages: Sequence[int]) -> list[int]:
    """The stages of which these watchers hold a step that the next one would push out."""
    return [s for s in stages if any(isinstance(each, Latest) for w in watchers for each in w.readers(s))]
