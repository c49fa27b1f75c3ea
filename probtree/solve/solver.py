"""The trees that show a scenario, and those that are made from it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.model.arithmetic import as_fraction, divide
from probtree.model.expressions import (
    ALWAYS,
    Clause,
    Event,
    Path,
    all_clauses,
)
from probtree.model.scenario import Scenario
from probtree.solve.answers import Origin
from probtree.solve.engine.focus import Focus
from probtree.solve.engine.measurement import Measurement
from probtree.solve.engine.process import (
    DrawnProcess,
    Process,
    Split,
    follow,
    in_time_order,
)
from probtree.solve.interventions import intervened
from probtree.solve.queries import QuerySolver
from probtree.solve.reorder import ConditionedProcess, JointTable, chosen_order, redrawn
from probtree.solve.tree import (
    MAX_LEAVES,
    Bounds,
    ExplicitTree,
    depth_within,
    expand,
    has_at_most,
    in_level_order,
    shown_split,
    whole_tree,
)


class _Derived(NamedTuple):
    """The origin of a tree that is made from another: the other's, and the change that was made to it."""

    origin: Origin
    change: Callable[[Solver], Solver]

    def with_settings(self, settings: Mapping[str, str]) -> Solver:
        return self.change(cast(Solver, self.origin.with_settings(settings)))

    def variant(self, key: object) -> Solver:
        return self.change(cast(Solver, self.origin.variant(key)))


class Solver(QuerySolver):
    """`do`, `given` and `reordered` return new solvers; none ever changes."""

    def __init__(self, scenario: Scenario, check: bool = True) -> None:
        super().__init__(scenario, check)
        # Queries always use the scenario as written. Trees are expanded from these, which may be reordered.
        self.shown_scenario = scenario
        self.process: Process = self.written
        self._focuses: dict[tuple[Event, Process], Focus] = {}
        self._done: dict[Clause, Solver] = {}

    # Other trees

    def do(self, setting: Clause) -> Solver:
        """With these steps set from outside. A condition of this tree is taken as seen after that."""
        if setting not in self._done:
            solver = type(self)(intervened(self._in_time_order(), setting), check=False)
            solver = solver.given(self.condition) if self.condition else solver
            solver.origin = self._derived(lambda other: other.do(other.parse_event(setting.text)))
            self._done[setting] = solver
        return self._done[setting]

    def _derived(self, change: Callable[[Solver], Solver]) -> Origin | None:
        return self.origin and _Derived(self.origin, change)

    def _in_time_order(self) -> Scenario:
        """That is the causal order, which a reversed tree's levels do not have."""
        if list(self.scenario.levels) == sorted(self.scenario.levels, key=self.scenario.time_of):
            return self.scenario
        table = JointTable(self.scenario, self.written, MAX_LEAVES, self.scenario.style())
        return redrawn(table, sorted(table.steps, key=self.scenario.time_of), self.scenario)

    def given(self, evidence: Clause) -> Solver:
        """The conditioned tree: every query of it takes the evidence for granted."""

        self.probability(Clause(ALWAYS, ""), evidence)
        evidence = replace(evidence, event=self._resolved(evidence.event))
        solver = copy(self)
        solver.condition = all_clauses([self.condition, evidence] if self.condition else [evidence])
        solver._measurements, solver._weighed, solver._measured, solver._done = {}, {}, {}, {}
        solver.origin = self._derived(lambda other: other.given(other.parse_event(evidence.text)))
        solver.process = ConditionedProcess(self.process, solver._evidence(ALWAYS), self.scenario.style())
        return solver

    @collector_paused()
    def reordered(self, order: Sequence[str] | None = None, most_leaves: int | None = None) -> Solver:
        """The same joint distribution with the named stages or steps first; by default, fully reversed."""

        table = self.joint_table(most_leaves)
        steps = chosen_order(self.names, table.steps, order)
        solver = copy(self)
        if self.condition is None and steps == in_level_order(self.scenario, set(steps)):
            solver.shown_scenario, solver.process = self.scenario, self.written
        elif steps:
            solver.shown_scenario = redrawn(table, steps, self.scenario)
            solver.process = DrawnProcess(solver.shown_scenario)
        return solver

    def as_drawn(self) -> Scenario:
        """This tree, branch by branch, as a scenario of its own."""

        if isinstance(self.process, DrawnProcess):
            return self.shown_scenario
        table = self.joint_table()
        if not table.steps:
            raise ProbtreeError("this tree has no branch: every path stops at the start")
        return redrawn(table, table.steps, self.scenario)

    # The explicit tree

    def expand(
        self, depth: int | None = None, focus: Event | None = None, most_leaves: int | None = None
    ) -> ExplicitTree:
        """Folded after `depth` branches, where `focus` can no longer hold, and a few steps into an endless loop."""

        bounds = Bounds(depth, None if focus is None else self._focus(focus), most_leaves or MAX_LEAVES)
        return expand(self.shown_scenario, self.process, bounds)

    def depth_within(self, most_leaves: int) -> int | None:
        """The depth to fold at for at most so many leaves; None if there is no need."""

        return depth_within(self.shown_scenario, self.process, most_leaves)

    def has_at_most(self, leaves: int) -> bool:
        """Whether the whole tree has no more leaves than this. It builds no graph."""
        return has_at_most(self.process, leaves)

    def fork_at(self, state: Hashable) -> Split | None:
        """The next fork as it is drawn, for walking merged states from `process.start`. None at a leaf."""
        return shown_split(self.process, state)

    def whole_tree(self, most_leaves: int | None = None) -> ExplicitTree:
        """With nothing folded. An endless loop is an error."""
        return whole_tree(self.shown_scenario, self.process, most_leaves or MAX_LEAVES)

    def joint_table(self, most_leaves: int | None = None) -> JointTable:
        """The leaves of the whole tree."""
        return JointTable(self.shown_scenario, self.process, most_leaves or MAX_LEAVES, self.scenario.style())

    def probability_after(self, path: Path, event: Event) -> Fraction:
        """P(event | the path starts so): 0 or 1 at a leaf. Also for a path of probability 0."""
        measurement = self.measurement(event, ALWAYS)
        try:
            weights = self.process.weigh(measurement, path).numerators
        except ProbtreeError:  # after an impossible branch, keys and urns need not add up
            weights = self.process.weigh(measurement, path, "drawn").numerators
        return as_fraction(divide(weights.get(True, 0), sum(weights.values()) or 1))

    def could_hold_after(self, path: Path, event: Event) -> bool:
        """Whether some leaf after the path, even one of probability 0, is in the event."""
        return self._focus(event).could_hold_after(path)

    def _focus(self, event: Event) -> Focus:
        if (key := (event, self.process)) not in self._focuses:
            self._focuses[key] = Focus(self.process, self.measurement(ALWAYS, event))
        return self._focuses[key]

    @cached_property
    def _payoff_measurement(self) -> Measurement:
        total = self._resolved(self.scenario.total_payoff())
        return Measurement(self._compiler.quantity(total), self._compiler.event(ALWAYS))

    def payoff(self, path: Path) -> Fraction | None:
        """Of a whole path; None where an amount has no value on it."""
        measurement = self._payoff_measurement
        state = follow(measurement, in_time_order(self.scenario, path))
        value = state and measurement.target.value(state.target)
        return as_fraction(value) if isinstance(value, int | Fraction) else None
