"""The watcher of an event or a quantity of each round in turn, as in `count(boy and Tue)` or `any(A > max(B))`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from probtree.model.expressions import NONE
from probtree.solve.engine.measurement import add_to
from probtree.solve.engine.watchers import (
    END,
    Column,
    Columns,
    Observed,
    Settled,
    Signal,
    Watcher,
    is_missing,
    step_all,
)

# From the result so far, and the value of so many further rounds, to the next result. It may be `Settled`.
_Update = Callable[[Observed, Observed, int], Observed]


class Slot(Watcher):
    """In the watcher of one round, a value of the whole path. It arrives as a step of a stage of its own."""

    def __init__(self, stage: int) -> None:
        super().__init__({stage: {}})

    def _step(self, state: Hashable, stage: int, outcome: Observed, times: int) -> Hashable:
        return Settled(outcome)


class _Rounds(NamedTuple):
    result: Observed
    current: Hashable  # of the round under way; None before it takes a step
    waiting: frozenset[tuple[Hashable, int]]  # rounds that need a value of the whole path, counted
    outer: tuple[Hashable, ...]


class PerRound(Watcher):
    """`one` watches a single round. `outer` has the watcher for each of its slots."""

    def __init__(
        self,
        outcomes: Mapping[int, Sequence[str]],
        one: Watcher,
        outer: Mapping[int, Watcher],
        start: Observed,
        fold: _Update,
        counts_rounds: bool,
    ) -> None:
        def meaning(stage: int, outcome: str) -> Hashable:
            is_alone = len(outcomes) == 1  # then the state after the step says all
            return (one.after(one.start, stage, outcome) if is_alone else one.signature(stage, outcome),)

        tables = {
            stage: {outcome: meaning(stage, outcome) for outcome in each} for stage, each in outcomes.items()
        }
        super().__init__(tables, list(outer.values()))
        self._one, self._slots, self._fold, self._last = one, list(outer), fold, max(outcomes)
        self._counts_rounds = counts_rounds
        self._one_after = lru_cache(4096)(one.after)  # each round meets the same few steps
        self.size += one.size
        self.start = _Rounds(start, None, frozenset(), tuple(part.start for part in self.parts))

    def _step(self, state: _Rounds, stage: int, outcome: Signal, times: int) -> Hashable:
        outer, current = step_all(self.parts, state.outer, stage, outcome, times), state.current
        rounds = dict(state.waiting)
        if stage in self.tables and isinstance(outcome, str) and outcome is not END:
            if outcome != NONE:
                current = self._one_after(self._one.start if current is None else current, stage, outcome)
            if stage == self._last and current is not None:
                add_to(rounds, [(self._ended(current), times)])
                current = None
        known = {
            slot: own.value for slot, own in zip(self._slots, outer, strict=True) if type(own) is Settled
        }
        result, rounds = self._folded(state.result, rounds, known)
        return (
            result if type(result) is Settled else _Rounds(result, current, frozenset(rounds.items()), outer)
        )

    def column(self, state: _Rounds, columns: Columns) -> Column | None:
        if self.parts or columns.stage != self._last or NONE in columns.outcomes:
            return super().column(state, columns)
        values = columns.of(self._one, self._one.start if state.current is None else state.current)
        results = values and [self._fold(state.result, value, 1) for value in values]
        return results and [result.value if type(result) is Settled else result for result in results]

    def _ended(self, state: Hashable) -> Hashable:
        for stage in self.tables:
            state = self._one_after(state, stage, END)
        return state

    def _folded(
        self, result: Observed, rounds: dict[Hashable, int], known: Mapping[int, Observed]
    ) -> tuple[Observed, dict[Hashable, int]]:
        """The result with each round whose value is now known, and the other rounds."""
        waiting: dict[Hashable, int] = {}
        for state, times in rounds.items():
            for slot, value in known.items():
                state = self._one.after(state, slot, value)
            if type(state) is not Settled:
                add_to(waiting, [(state, times)])
            elif type(result) is not Settled:
                result = state if is_missing(state.value) else self._fold(result, state.value, times)
        return result, waiting if self._counts_rounds else dict.fromkeys(waiting, 1)

    def _value(self, state: _Rounds) -> Observed:
        rounds = dict(state.waiting)
        if state.current is not None:
            add_to(rounds, [(self._ended(state.current), 1)])
        parts = zip(self._slots, self.parts, state.outer, strict=True)
        result, _ = self._folded(state.result, rounds, {slot: part.value(own) for slot, part, own in parts})
        return result.value if type(result) is Settled else result
