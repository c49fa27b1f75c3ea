"""The exercise's tree, followed in whatever order a student takes its steps."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

from probtree.errors import ProbtreeError
from probtree.model.expressions import NONE, Step
from probtree.numbers import Number
from probtree.solve import Solver
from probtree.solve.engine.process import Split
from probtree.solve.reorder import derived_number, leaf_rows
from probtree.solve.tree import count_leaves, shown_split

_MOST_LEAVES = 70_000  # of a tree that is marked in another order
_WHOLE_LOOP_LEAVES = 300  # a loop with no more than this ends by itself, as a best of five does
_REORDERED = object()  # in place of a state, once the path has left the exercise's own order
_NOT_TAKEN = {NONE: Number(Fraction(1))}

Row = list[Any]  # a leaf's outcome at each level, and then its whole weight


class Reference:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.scenario, self.process = solver, solver.scenario, solver.process
        self.style = self.scenario.style()
        self._ranks = {step: rank for rank, step in enumerate(solver.expand(0).scenario.levels)}
        self.start = Spot(self, None, Step(-1, 0), (), self.process.start, True)

    def rank(self, step: Step) -> tuple[int, Step]:
        """Sorts steps as the exercise's tree has them."""
        return self._ranks.get(step, 0), step

    @cached_property
    def table(self) -> tuple[dict[Step, int], list[Row]]:
        """The column of each step, and the possible leaves."""
        try:
            nodes = self.solver.all_nodes(_MOST_LEAVES)
        except ProbtreeError:
            raise ProbtreeError(
                f"a tree that is endless or has over {_MOST_LEAVES:,} leaves can be marked only in the exercise's order",
                hint="put the stages in the order in which they happen, and leave none out",
            ) from None
        steps = sorted({node.step for node in nodes[1:]}, key=self.rank)
        return {step: n for n, step in enumerate(steps)}, [row for row in leaf_rows(nodes, steps) if row[-1]]

    def goes_on_for_ever(self, step: Step) -> bool:
        """Whether the step repeats a loop that nobody could draw to its end."""
        return self.scenario.stages[step.stage].most_steps is None and step.position > 1 and self._is_endless

    @cached_property
    def _is_endless(self) -> bool:
        return count_leaves(self.process, _WHOLE_LOOP_LEAVES, lambda *_: None) > _WHOLE_LOOP_LEAVES


class Spot:
    """The end of a path. In the exercise's own order it has a state; in any other, the leaves that fit it."""

    def __init__(
        self,
        reference: Reference,
        parent: Spot | None,
        step: Step,
        outcomes: tuple[str, ...],
        state: Hashable,
        is_possible: bool,
    ) -> None:
        self._reference, self.parent, self.step, self.outcomes = reference, parent, step, outcomes
        self.state, self.is_possible = state, is_possible
        self.is_in_order = state is not _REORDERED
        self.split: Split | None = shown_split(reference.process, state) if self.is_in_order else None
        self._rows: list[Row] | None = None
        self._groups: dict[Step, dict[str, list[Row]]] = {}

    def lineage(self) -> Iterator[Spot]:
        """From here back to the first branch."""
        spot = self
        while spot.parent:
            yield spot
            spot = spot.parent

    def may_take(self, step: Step) -> bool:
        if self.is_in_order:
            return self.split is not None and self._reference.rank(step) >= self._reference.rank(
                self.split.step
            )
        return any(outcome != NONE for outcome in self._grouped(step))

    def due(self) -> Step | None:
        """The step that should come next."""
        if self.is_in_order:
            return self.split.step if self.split else None
        taken = {spot.step for spot in self.lineage()}
        return next(
            (step for step in self._reference.table[0] if step not in taken and self.may_take(step)), None
        )

    def fork(self, step: Step) -> dict[str, Number]:
        """The right branches for this step. After an impossible path there may be none."""
        if self.split and self.split.step == step:
            return dict(zip(self.split.fork.outcomes, self.split.fork.probabilities, strict=True))
        if not self.is_possible:
            return {}
        if not self.may_take(step):
            return _NOT_TAKEN
        weights = {outcome: sum([row[-1] for row in rows]) for outcome, rows in self._grouped(step).items()}
        total, reference = sum(weights.values()), self._reference
        return {
            outcome: derived_number(Fraction(weights[outcome], total), reference.style)
            for outcome in (*reference.scenario.stages[step.stage].outcomes, NONE)
            if outcome in weights
        }

    def after(self, step: Step, outcomes: tuple[str, ...], p: Fraction) -> Spot:
        """Pooled outcomes keep a state if the tree goes on alike after each."""
        is_next = self.split and self.split.step == step
        states = {self._states.get(outcome, _REORDERED) for outcome in outcomes} if is_next else set()
        state = states.pop() if len(states) == 1 else _REORDERED
        return Spot(self._reference, self, step, outcomes, state, self.is_possible and p > 0)

    @cached_property
    def _states(self) -> dict[str, Hashable]:
        return dict(zip(self.split.fork.outcomes, self.split.states, strict=True)) if self.split else {}

    def _grouped(self, step: Step) -> dict[str, list[Row]]:
        if step not in self._groups:
            column, groups = self._reference.table[0].get(step), self._groups.setdefault(step, {})
            for row in self._leaves():
                groups.setdefault(NONE if column is None else row[column], []).append(row)
        return self._groups[step]

    def _leaves(self) -> list[Row]:
        if self.parent is None:
            return self._reference.table[1]
        for spot in reversed(list(self.lineage())) if self._rows is None else ():
            if spot._rows is None and spot.parent:
                groups = spot.parent._grouped(spot.step)
                spot._rows = [row for outcome in spot.outcomes for row in groups.get(outcome, ())]
        return self._rows or []
