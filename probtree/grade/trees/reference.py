"""The exercise's tree, followed in whatever order a student takes its steps."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cache, cached_property

from probtree.errors import ProbtreeError
from probtree.explain.event_parts import outcome_event
from probtree.model.arithmetic import ONE
from probtree.model.expressions import NONE, Event, Step
from probtree.model.scenario import Time
from probtree.notation import Node, plain
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Solver, Split
from probtree.solve.decisions import DecisionSolver
from probtree.solve.reorder import Groups, JointTable
from probtree.solve.tree import ROOT_STEP, WHOLE_LOOP_LEAVES

_MOST_LEAVES = 70_000  # of a tree that is marked in another order
_REORDERED = object()  # in place of a state, once the path has left the exercise's own order
_NOT_TAKEN = {NONE: ONE}


class Reference:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.scenario = solver, solver.scenario
        self.printer, self.decisions = Printer(solver.names), self.scenario.decision_stages()
        self._ranks = {step: rank for rank, step in enumerate(solver.shown_scenario.levels)}
        self.event_name = cache(self._event_name)
        self.start = ReferencePath(self, None, ROOT_STEP, (), solver.process.start, True)

    def rank(self, step: Step) -> tuple[int, Time]:
        """Sorts steps as the exercise's tree has them."""
        return self._ranks.get(step, 0), self.scenario.time_of(step)

    def _event_name(self, step: Step, outcomes: tuple[str, ...]) -> tuple[Node, str]:
        """As notation and as text."""
        event = outcome_event(self.solver.names, step, outcomes)
        name = self.printer.aliases[event] = self.printer.expression(event)  # later conditions repeat it
        return name, plain(name)

    @cached_property
    def answerer(self) -> Solver:
        """The one that answers queries. In `solver`, options are taken at random."""
        return DecisionSolver(self.scenario, check=False) if self.decisions else self.solver

    @cached_property
    def reaching(self) -> Callable[[Event], Event]:
        """A path as the condition of a query, which forces the options that the best policy does not take."""
        return (
            cache(self.answerer.reaching) if isinstance(self.answerer, DecisionSolver) else lambda path: path
        )

    @cached_property
    def table(self) -> JointTable:
        try:
            return self.solver.joint_table(_MOST_LEAVES)
        except ProbtreeError:
            raise ProbtreeError(
                f"a tree that is endless or has over {_MOST_LEAVES:,} leaves can be marked only in the exercise's order",
                hint="put the stages in the order in which they happen, and leave none out",
            ) from None

    def goes_on_for_ever(self, step: Step) -> bool:
        """Whether the step repeats a loop that nobody could draw to its end."""
        return self.scenario.stages[step.stage].most_steps is None and step.position > 1 and self._is_endless

    @cached_property
    def _is_endless(self) -> bool:
        return not self.solver.has_at_most(WHOLE_LOOP_LEAVES)


class ReferencePath:
    """The end of a path. In the exercise's own order it has a state; in any other, the leaves that fit it."""

    def __init__(
        self,
        reference: Reference,
        parent: ReferencePath | None,
        step: Step,
        outcomes: tuple[str, ...],
        state: Hashable,
        is_possible: bool,
    ) -> None:
        self._reference, self.parent, self.step, self.outcomes = reference, parent, step, outcomes
        self.state, self.is_possible = state, is_possible
        self.is_in_order = state is not _REORDERED
        self._rows: list[int] | None = None
        self._groups: dict[Step, Groups] = {}

    @cached_property
    def split(self) -> Split | None:
        return self._reference.solver.fork_at(self.state) if self.is_in_order else None

    def lineage(self) -> Iterator[ReferencePath]:
        """From here back to the first branch."""
        spot = self
        while spot.parent:
            yield spot
            spot = spot.parent

    def may_take(self, step: Step) -> bool:
        if self.is_in_order:
            rank = self._reference.rank
            return self.split is not None and rank(step) >= rank(self.split.step)
        return any(outcome != NONE for outcome in self._grouped(step))

    def due(self) -> Step | None:
        """The step that should come next."""
        if self.is_in_order:
            return self.split.step if self.split else None
        taken = {spot.step for spot in self.lineage()}
        left = (step for step in self._reference.table.columns if step not in taken)
        return next(filter(self.may_take, left), None)

    def fork(self, step: Step) -> dict[str, Number]:
        """The right branches for this step. After an impossible path there may be none."""
        if self.split and self.split.step == step:
            fork = self.split.fork
        elif not self.is_possible:
            return {}
        elif self.may_take(step):
            fork = self._reference.table.fork(self._grouped(step))
        else:
            return _NOT_TAKEN
        return dict(zip(fork.outcomes, fork.probabilities, strict=True))

    def after(self, step: Step, outcomes: tuple[str, ...], p: Fraction) -> ReferencePath:
        """Pooled outcomes keep a state if the tree goes on alike after each."""
        is_next = self.split and self.split.step == step
        states = {self._states.get(outcome, _REORDERED) for outcome in outcomes} if is_next else set()
        state = states.pop() if len(states) == 1 else _REORDERED
        return ReferencePath(self._reference, self, step, outcomes, state, self.is_possible and p != 0)

    @cached_property
    def _states(self) -> dict[str, Hashable]:
        return dict(zip(self.split.fork.outcomes, self.split.states, strict=True)) if self.split else {}

    def _grouped(self, step: Step) -> Groups:
        if step not in self._groups:
            self._groups[step] = self._reference.table.grouped(self._leaves(), step)
        return self._groups[step]

    def _leaves(self) -> list[int]:
        if self.parent is None:
            return [leaf for leaf, weight in enumerate(self._reference.table.weights) if weight]
        for spot in reversed(list(self.lineage())) if self._rows is None else ():
            if spot._rows is None and spot.parent:
                groups = spot.parent._grouped(spot.step)
                spot._rows = [row for outcome in spot.outcomes for row in groups.get(outcome, ())]
        return self._rows or []
