"""A complete scenario's probabilities, means and distributions, and the trees that show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real, divide
from probtree.model.expressions import (
    ALWAYS,
    Arithmetic,
    Clause,
    Distribution,
    Event,
    Is,
    Measure,
    Path,
    Quantity,
    Summary,
    all_of,
    rewritten,
    varies,
)
from probtree.model.scenario import Scenario
from probtree.numbers import Number
from probtree.query import Query
from probtree.query.names import tidied
from probtree.solve.answers import Answerer, Interval
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.measurement import Mass, Probe
from probtree.solve.engine.process import DrawnProcess, Process, StagedProcess, follow, in_time_order
from probtree.solve.engine.validate import survey

if TYPE_CHECKING:
    from probtree.solve.engine.focus import Focus
    from probtree.solve.tree import ExplicitTree, Node

_Expression = TypeVar("_Expression")


class Solver(Answerer):
    """`given` and `reordered` return new solvers; none ever changes."""

    def __init__(self, scenario: Scenario, check: bool = True) -> None:
        super().__init__(scenario)
        self.condition: Clause | None = None
        self._compiler = Compiler(scenario.stages)
        self._written: Process = (
            DrawnProcess(scenario) if scenario.drawn else StagedProcess(scenario, self._compiler)
        )
        if check and isinstance(self._written, StagedProcess):
            survey(scenario, self._written)
        # Queries always use the scenario as written. Trees are expanded from these, which may be reordered.
        self._shown_scenario = scenario
        self.process: Process = self._written
        self._probes: dict[tuple[Event, Event], Probe] = {}
        self._weighed: dict[Probe, Mass] = {}
        self._focuses: dict[tuple[Event, Process], Focus] = {}

    # Queries

    def event_probability(self, event: Event, given: Event = ALWAYS) -> Fraction:
        return self.probability(Clause(event, ""), Clause(given, "the condition"))

    def probability(self, of: Clause, given: Clause | None = None) -> Fraction:
        weights = self._weigh(of.event, given).weights
        return divide(weights.get(True, 0), self._total(weights, given))  # type: ignore[no-any-return]

    def _weigh(self, event: Event, given: Clause | None) -> Mass:
        probe = self.probe(event, _event_of(given))
        if probe not in self._weighed:
            self._weighed[probe] = self._written.weigh(probe)
        return self._weighed[probe]

    def summary(self, summary: Summary) -> Real:
        quantity = self._resolved(summary.of, must_be_exact=True)
        if summary.op == "E":
            return self._mean(quantity, summary)
        if summary.op == "Var":
            square = Arithmetic("^", (quantity, Number(Fraction(2))))
            return self._mean(square, summary) - self._mean(quantity, summary) ** 2
        from probtree.solve.distributions import mode, quantile

        weights = self._values(quantity, summary)
        level = summary.level.value if summary.level else Fraction(1, 2)
        return mode(weights, summary.text) if summary.op == "mode" else quantile(weights, level)

    def interval(self, summary: Summary) -> Interval:
        raise ProbtreeError(
            f"{summary.op}(…) is for a continuous 'estimate'", hint="on a tree, use quantile(…)"
        )

    def distribution(self, query: Distribution) -> dict[str, Fraction]:
        from probtree.solve.distributions import joint_watcher, named_distribution, refuse_long_sequences

        parts = [self._resolved(part, must_be_exact=True) for part in query.of]
        if not (query.given or self.condition):
            refuse_long_sequences(self.scenario, parts)
        probe = Probe(joint_watcher(self._compiler, parts), self._evidence(_event_of(query.given)))
        weights = self._written.weigh(probe).weights
        return named_distribution(self.scenario, parts, weights, self._total(weights, query.given))

    def reading_of(self, query: Query) -> str | None:
        notes = []
        for negative in dict.fromkeys(query.negative_outcomes):
            step, outcomes = negative.step, negative.outcomes
            stage, name = self.scenario.stages[step.stage], min(outcomes)
            for positive, _ in self.names.find_outcomes(tidied(name)[1:], range(step.stage, step.stage + 1)):
                if self.event_probability(Is(step, outcomes | {positive})) < 1:
                    notes.append(
                        f"'{name}' is read as the outcome {stage.name} = {name}; for the complement, write not ({positive})"
                    )
        return "; ".join(notes) or None

    def _mean(self, quantity: Quantity, summary: Summary) -> Fraction:
        from probtree.solve.engine.moments import polynomial

        given = _event_of(summary.given)
        chance = self._weigh(ALWAYS, summary.given)
        total: Any = 0
        for factors, rest in polynomial(quantity).items():
            increments = [(factor.stage, self._compiler.increments(factor)) for factor in factors]
            mass = self._written.weigh(
                Probe(self._compiler.quantity(rest), self._evidence(given), increments)
            )
            _require_values(mass.weights, summary)
            total += divide(sum(value * weight for value, weight in mass.weights.items()), mass.denominator)
        return total / divide(self._total(chance.weights, summary.given), chance.denominator)  # type: ignore[no-any-return]

    def _values(self, quantity: Quantity, summary: Summary) -> dict[Any, int]:
        evidence = self._evidence(_event_of(summary.given))
        weights = self._written.weigh(Probe(self._compiler.quantity(quantity), evidence)).weights
        self._total(weights, summary.given)
        _require_values(weights, summary)
        return weights

    def _total(self, weights: dict[Any, int], given: Clause | None) -> int:
        if total := sum(weights.values()):
            return total
        context = f", given '{self.condition.text}'" if self.condition else ""
        raise ProbtreeError(f"cannot condition on '{given.text if given else ''}': it is impossible{context}")

    def probe(self, event: Event, given: Event) -> Probe:
        if (event, given) not in self._probes:
            self._probes[event, given] = Probe(
                self._compiler.event(self._resolved(event)), self._evidence(given)
            )
        return self._probes[event, given]

    def _evidence(self, given: Event) -> Any:
        given = self._resolved(given)
        return self._compiler.event(all_of([self.condition.event, given]) if self.condition else given)

    def _resolved(self, expression: _Expression, must_be_exact: bool = False) -> _Expression:
        """With a number for each query inside it, as in `X > E(X)`."""

        def number(node: Any) -> Number | None:
            if not isinstance(node, Measure | Arithmetic) or varies(node):
                return None
            value = self.number(node)
            if isinstance(value, float) and must_be_exact:
                raise ProbtreeError(
                    "a quantity must be rational", hint="move the root or SD outside the brackets"
                )
            return Number(Fraction(value) if isinstance(value, float) else value)

        return rewritten(expression, number)

    # Other trees

    def given(self, evidence: Clause) -> Solver:
        """The conditioned tree: every query of it takes the evidence for granted."""
        from probtree.solve.reorder import ConditionedProcess

        self.probability(Clause(ALWAYS, ""), evidence)
        clauses = [
            clause
            for clause in (self.condition, replace(evidence, event=self._resolved(evidence.event)))
            if clause
        ]
        solver = self._twin()
        solver.condition = Clause(all_of(c.event for c in clauses), ", ".join(c.text for c in clauses))
        solver._probes = {}
        solver.process = ConditionedProcess(self.process, solver._evidence(ALWAYS), self.scenario.style())
        return solver

    def reordered(self, order: Sequence[str] | None = None, most_leaves: int | None = None) -> Solver:
        """The same joint distribution with the named stages or steps first; by default, fully reversed."""
        from probtree.solve.reorder import chosen_order, redrawn
        from probtree.solve.tree import steps_of

        nodes = self.all_nodes(most_leaves)
        steps = chosen_order(self.names, steps_of(self._shown_scenario, nodes), order)
        solver = self._twin()
        if self.condition is None and steps == steps_of(self.scenario, nodes):
            solver._shown_scenario, solver.process = self.scenario, self._written
        elif steps:
            solver._shown_scenario = redrawn(self.scenario, nodes, steps)
            solver.process = DrawnProcess(solver._shown_scenario)
        return solver

    def _twin(self) -> Solver:
        from copy import copy

        return copy(self)

    def as_drawn(self) -> Scenario:
        """This tree, branch by branch, as a scenario of its own."""
        from probtree.solve.reorder import redrawn
        from probtree.solve.tree import steps_of

        if isinstance(self.process, DrawnProcess):
            return self._shown_scenario
        nodes = self.all_nodes()
        if len(nodes) == 1:
            raise ProbtreeError("this tree has no branch: every path stops at the start")
        return redrawn(self.scenario, nodes, steps_of(self._shown_scenario, nodes))

    # The explicit tree

    def expand(
        self, depth: int | None = None, focus: Event | None = None, most_leaves: int | None = None
    ) -> ExplicitTree:
        """Folded after `depth` branches, where `focus` can no longer hold, and a few steps into an endless loop."""
        from probtree.solve.tree import MAX_LEAVES, Bounds, ExplicitTree, expand

        bounds = Bounds(depth, None if focus is None else self._focus(focus), most_leaves or MAX_LEAVES)
        nodes = expand(self._shown_scenario, self.process, bounds)
        return ExplicitTree(self._shown_scenario, nodes)

    def depth_within(self, most_leaves: int) -> int | None:
        """The depth to fold at for at most so many leaves; None if there is no need."""
        from probtree.solve.tree import depth_within

        return depth_within(self._shown_scenario, self.process, most_leaves)

    def all_nodes(self, most_leaves: int | None = None) -> list[Node]:
        """The whole tree in reading order, without its graph. An endless loop is an error."""
        from probtree.solve.reorder import whole_tree
        from probtree.solve.tree import MAX_LEAVES

        return whole_tree(self._shown_scenario, self.process, most_leaves or MAX_LEAVES)

    def probability_after(self, path: Path, event: Event) -> Fraction:
        """P(event | the path starts so): 0 or 1 at a leaf. Also for a path of probability 0."""
        probe = self.probe(event, ALWAYS)
        try:
            weights = self.process.weigh(probe, path).weights
        except ProbtreeError:  # after an impossible branch, keys and urns need not add up
            weights = self.process.weigh(probe, path, "drawn").weights
        return Fraction(weights.get(True, 0), sum(weights.values()) or 1)

    def could_hold_after(self, path: Path, event: Event) -> bool:
        """Whether some leaf after the path, even one of probability 0, is in the event."""
        return self._focus(event).could_hold_after(path)

    def _focus(self, event: Event) -> Focus:
        from probtree.solve.engine.focus import Focus

        return self._focuses.get((event, self.process)) or self._focuses.setdefault(
            (event, self.process), Focus(self.process, self.probe(ALWAYS, event))
        )

    @cached_property
    def _payoff_probe(self) -> Probe:
        total = self._resolved(self.scenario.total_payoff())
        return Probe(self._compiler.quantity(total), self._compiler.event(ALWAYS))

    def payoff(self, path: Path) -> Fraction | None:
        """Of a whole path; None where an amount has no value on it."""
        probe = self._payoff_probe
        state = follow(probe, in_time_order(path))
        value = state and probe.target.value(state[1])
        return Fraction(value) if isinstance(value, int | Fraction) else None


def _event_of(given: Clause | None) -> Event:
    return given.event if given else ALWAYS


def _require_values(weights: dict[Any, int], summary: Summary) -> None:
    if None in weights:
        raise ProbtreeError(
            f"'{summary.text}' has no value on paths that never take its step",
            hint="add a condition after '|' that rules those paths out",
        )
