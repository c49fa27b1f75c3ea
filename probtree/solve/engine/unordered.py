"""Watchers of all the outcomes of a stage together: how many differ, and which are highest or lowest.

Step by step they must remember many outcomes. `by_outcomes` can take their work over, and hand them the result.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from math import comb
from typing import Any

from probtree.model.expressions import NONE
from probtree.solve.engine.watchers import END, Handover, Observed, Settled, Signal, Table, Watcher

_WAITING = "waiting"


class Unordered(Watcher):
    def __init__(self, stage: int, table: Table) -> None:
        super().__init__({stage: table})
        self.table = table

    def most_states(self) -> int:
        raise NotImplementedError

    def _step(self, state: Any, stage: int, outcome: Signal, times: int) -> Hashable:
        if isinstance(outcome, Handover) and state is _WAITING:
            return Settled(outcome.contents[self])
        if isinstance(outcome, Handover):
            outcome.contents[self] = state
            return _WAITING
        if state is _WAITING or not isinstance(outcome, str) or outcome is END or outcome == NONE:
            return state  # type: ignore[no-any-return]
        return self._with(state, outcome, times)

    def _with(self, state: Any, outcome: str, times: int) -> Hashable:
        raise NotImplementedError


class Distinct(Unordered):
    """How many different outcomes occur or, if `is_strict`, whether none occurs twice. The state is their set."""

    start: frozenset[str] = frozenset()

    def __init__(self, stage: int, outcomes: Sequence[str], is_strict: bool) -> None:
        super().__init__(stage, {outcome: outcome for outcome in outcomes})
        self.is_strict, self.horizon = is_strict, len(outcomes) // 2

    def most_states(self) -> int:
        return 1 << len(self.table)

    def result(self, seen: frozenset[str], new: int, steps: int) -> Observed:
        """After further steps, which brought so many new outcomes."""
        return new == steps if self.is_strict else len(seen) + new

    def _with(self, state: frozenset[str], outcome: str, times: int) -> Hashable:
        if self.is_strict and (outcome in state or times > 1):
            return Settled(False)
        return state | {outcome}

    def _value(self, state: frozenset[str]) -> Observed:
        return self.result(state, 0, 0)


class Ranked(Unordered):
    """A sum of multiples of the highest and the lowest values, such as `max(Die) - min(Die)`.

    `factors` has one for each k, where 3 is the sum of the highest three and -1 is the lowest value. The state
    is the values that may still count, in falling order. With no step at all, the value is `empty`.
    """

    def __init__(self, stage: int, values: Table, factors: Mapping[int, Observed], empty: Observed) -> None:
        super().__init__(stage, values)
        self._factors, self._empty = factors, empty
        self.top, self.bottom = max(0, *factors), -min(0, *factors)
        self.horizon = self.top + self.bottom

    def most_states(self) -> int:
        values = len(set(self.table.values()))
        return comb(values + self.top - 1, self.top) * comb(values + self.bottom - 1, self.bottom)

    def by_rank(self, count: int) -> list[Observed]:
        """What each of so many values is multiplied by, from the highest down."""
        return [
            sum(f for k, f in self._factors.items() if (rank < k if k > 0 else count - rank <= -k))
            for rank in range(count)
        ]

    def _with(self, state: tuple[Observed, ...], outcome: str, times: int) -> Hashable:
        values = sorted([*state, *[self.table[outcome]] * min(times, self.top + self.bottom)], reverse=True)
        del values[self.top : max(0, len(values) - self.bottom)]
        return tuple(values)

    def _value(self, state: tuple[Observed, ...]) -> Observed:
        if not state:
            return self._empty
        return sum(factor * value for factor, value in zip(self.by_rank(len(state)), state, strict=True))
