"""What tells the groups of runs their next forks: each group's state, or in a network the case of its parents."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from probtree.model.expressions import Step, Taken
from probtree.solve.engine.network import Table
from probtree.solve.engine.process import Process, Split

Indices = NDArray[np.int64]
Branch = tuple[Taken, Hashable]  # with the state after it
_State = TypeVar("_State", bound=Hashable)


class Guide(Protocol):
    start: Hashable

    def split(self, state: Any) -> Split | None: ...

    def following(
        self, branches: list[Branch], parents: Indices, chosen: Indices
    ) -> tuple[list[Hashable], Indices]:
        """The distinct states, and which is each new group's, from the group that it came from and its branch."""


class ByState:
    """States with an equal `merge_key` must have the same future."""

    def __init__(self, process: Process, merge_key: Callable[[Hashable], Hashable]) -> None:
        self.start, self._process, self._merge_key = process.start, process, merge_key

    def split(self, state: Any) -> Split | None:
        return self._process.split(state)

    def following(
        self, branches: list[Branch], parents: Indices, chosen: Indices
    ) -> tuple[list[Hashable], Indices]:
        states, numbers = merged([state for _, state in branches], self._merge_key)
        return states, numbers[chosen]


class ByTable:
    """A network has nearly as many states as runs, but each stage has few cases. A state is a stage and a case."""

    start: Hashable = (0, ())

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        self._last_child = {parent: index for index, table in enumerate(tables) for parent in table.parents}
        self._outcomes: dict[int, Indices] = {}  # each group's, of the stages that are still needed

    def split(self, state: Any) -> Split | None:
        if state is None:
            return None
        fork = self._tables[state[0]].forks[state[1]]
        return Split(Step(state[0]), fork, [None] * len(fork.outcomes))

    def following(
        self, branches: list[Branch], parents: Indices, chosen: Indices
    ) -> tuple[list[Hashable], Indices]:
        stage, tables = branches[0][0].step.stage, self._tables
        if stage + 1 == len(tables):
            return [None], np.zeros(len(chosen), int)
        held = {s: own[parents] for s, own in self._outcomes.items() if self._last_child.get(s, 0) > stage}
        numbers = {outcome: number for number, outcome in enumerate(tables[stage].outcomes)}
        self._outcomes = held | {stage: np.array([numbers[taken.outcome] for taken, _ in branches])[chosen]}
        table, cases = tables[stage + 1], np.zeros(len(chosen), int)
        for parent in table.parents:  # the cases stand in the order of these digits
            cases = cases * len(tables[parent].outcomes) + self._outcomes[parent]
        listed = list(table.positions)
        used, at = compacted(cases, len(listed))
        return [(stage + 1, listed[case]) for case in used], at


def compacted(numbers: Indices, bound: int) -> tuple[list[int], Indices]:
    """The distinct numbers, all below `bound`, and each number's position among them."""
    if bound > 4 * len(numbers):
        distinct, positions = np.unique(numbers, return_inverse=True)
        return distinct.tolist(), positions
    is_used = np.zeros(bound, bool)
    is_used[numbers] = True
    return np.flatnonzero(is_used).tolist(), numbers if is_used.all() else (is_used.cumsum() - 1)[numbers]


def merged(
    states: Sequence[_State], key: Callable[[_State], Hashable] = lambda state: state
) -> tuple[list[_State], Indices]:
    """One state for each key, and each state's position among those."""
    keys: dict[Hashable, int] = {}
    positions = [keys.setdefault(key(state), len(keys)) for state in states]
    return list(dict(zip(positions, states, strict=True)).values()), np.array(positions)
