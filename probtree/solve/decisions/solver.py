"""A scenario with decisions. Every query is about its best policy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real
from probtree.model.expressions import (
    BestPolicy,
    Clause,
    Do,
    Event,
    Expression,
    Is,
    Step,
    Summary,
    Worth,
    all_of,
    conjuncts,
)
from probtree.model.scenario import Scenario
from probtree.notation import Node, message
from probtree.notation.nodes import spaced
from probtree.query import Query
from probtree.solve.answers import PolicyCase
from probtree.solve.decisions import checks
from probtree.solve.decisions.beliefs import OptionsTell
from probtree.solve.decisions.information import Comparison, Sides, perfect_information, sample_information
from probtree.solve.decisions.ledger import Goal
from probtree.solve.decisions.policy import policy_of, under_policy
from probtree.solve.decisions.prospects import TooManyCases
from probtree.solve.decisions.rollback import Rollback
from probtree.solve.decisions.switches import Switches, find_switches
from probtree.solve.decisions.tree import DecisionTree, decision_tree
from probtree.solve.reorder import chosen_order, redrawn
from probtree.solve.solver import Solver
from probtree.solve.utility import Utility


class DecisionSolver(Solver):
    """`problem` has its decisions open. In `scenario`, and the trees made of it, each has its best option only."""

    def __init__(self, scenario: Scenario, check: bool = True) -> None:
        self.problem = scenario
        if check:
            checks.refuse_unsolvable(scenario)
        # Over many rounds, the rollback meets its limit long before a check of every path would end.
        checks_late = check and all(stage.most_steps for stage in scenario.stages)
        self._open = Solver(scenario, check and not checks_late)  # takes every option at random
        self.utility = Utility(scenario.utility) if scenario.utility else None
        hidden = [index for index, stage in enumerate(scenario.stages) if stage.hidden]
        try:
            goal = Goal(scenario.total_payoff(), self.utility, self._sign())
            self.rollback = Rollback(self._open, goal, hidden)
            self._has_tie = any(node.has_tie_ahead for node in self.rollback.first_decisions())
        except ProbtreeError as error:
            if checks_late and not isinstance(error, TooManyCases):
                self._open.check_paths()  # a fault may be its cause
            raise
        if checks_late:
            self._open.check_paths()
        if check:
            checks.refuse_idle_payments(self._open, self.rollback.ledger.earned)
        super().__init__(under_policy(self.rollback)._replace(stated=scenario), check=False)

    def _sign(self) -> int:
        """Of a cost, a utility may be the pain, which rises with it, or the pleasure, which falls."""
        if self.problem.goal == "min" and self.utility:
            return 1 if self.utility(max(self._payoffs)) < self.utility(min(self._payoffs)) else -1
        return -1 if self.problem.goal == "min" else 1

    @cached_property
    def _payoffs(self) -> list[Fraction]:
        """Those that some policy can give."""
        return list(self._open.chances(self.problem.total_payoff()))

    def work(self) -> float:
        return super().work() + self._open.work() + self.rollback.prospects.branches

    # Queries

    def summary(self, summary: Summary) -> Real:
        rollback = self.rollback
        is_goal = summary.op == "E" and summary.of == rollback.goal.payoff and not self.utility
        if is_goal and not (summary.given or self.condition) and rollback.is_bounded:
            mean = rollback.best_mean()
            if rollback.ledger.is_exact:
                return mean
        return super().summary(summary)

    def policy(self) -> list[PolicyCase]:
        return policy_of(self.rollback)

    def is_rolled_back(self, query: Expression) -> bool:
        """Whether it is the mean that the decisions go by, or its certainty equivalent."""
        if not isinstance(query, Summary | Worth) or query.given:
            return False
        goal = self.problem.total_utility() if query.op == "E" else self.problem.total_payoff()
        return query.op in ("E", "CE") and query.of == goal

    def reaching(self, case: Event) -> Event:
        """The case as a condition. Where the best policy never leads to it, its options are forced with do(…)."""
        if self.event_probability(case):
            return case
        decisions = self.problem.decision_stages()
        return all_of(
            Do(Clause(part, ""))
            if isinstance(part, Is) and part.step.stage in decisions and len(part.outcomes) == 1
            else part
            for part in conjuncts(case)
        )

    def _total(self, weights: dict[Any, int], given: Clause | None) -> int:
        try:
            return super()._total(weights, given)
        except ProbtreeError as error:
            if not (given and self._open.event_probability(given.event)):
                raise
            hint = (
                "queries are about the best policy, which never leads there; force an option with do(OPTION)"
            )
            raise ProbtreeError(error.message, hint=hint) from None

    def reading_of(self, query: Query) -> Node | None:
        note = super().reading_of(query)
        if not self._has_tie or isinstance(query.expression, BestPolicy):
            return note
        return spaced(note, message("where options tie, the first is taken: see the query policy"), by="; ")

    def worth(self, query: Worth) -> Real:
        return super().worth(query) if query.op == "CE" else self.comparison(query).gain

    def sides(self, query: Worth) -> Sides:
        """Of an EVPI or an EVSI."""
        step = query.of
        assert isinstance(step, Step)
        if step.stage in self.problem.decision_stages():
            raise ProbtreeError(f"{query.text} is a decision; {query.op} takes a chance stage")
        if self.condition:
            raise ProbtreeError(f"{query.op} compares policies, but this tree is conditioned on one of them")
        if query.op == "EVPI":
            return perfect_information(self.rollback, self._in_time_order(), step)
        return sample_information(self.rollback, step.stage)

    def comparison(self, query: Worth) -> Comparison:
        try:
            means = self.sides(query).means()
        except OptionsTell:
            raise ProbtreeError(
                f"{query.op}({query.text}) compares with not knowing, but the options on offer would give the result away",
                hint="offer the same options after each result, or compare E(payoff | do(OPTION)) with and without the test",
            ) from None
        informed, uninformed = map(self.sure_amount, means)
        if self.utility and self.utility.are_tied(*means):
            return Comparison(informed, informed, Fraction(0))
        is_cost = self.problem.goal == "min"
        return Comparison(informed, uninformed, uninformed - informed if is_cost else informed - uninformed)

    def sure_amount(self, value: Fraction) -> Real:
        """The payoff that is as good as a node of this value: the value itself, unless there is a utility."""
        return self.utility.inverse(value, self._payoffs) if self.utility else value

    @property
    def first_decision(self) -> Step:
        return min((site.step for site in self.problem.decision_sites()), key=self.problem.rank_of)

    def first_options(self) -> dict[str, Fraction]:
        """The value of taking each option at the first decision, wherever it arises, and the best ones later."""
        step = self.first_decision
        sites = (site for site in self.problem.decision_sites() if site.step == step)
        options = (outcome for site in sites for outcome in site.fork.outcomes)
        return self.rollback.forced_means(Step(step.stage, step.position or 1), options)

    def switches(
        self, solver_at: Callable[[Fraction], DecisionSolver], low: Fraction, high: Fraction, is_whole: bool
    ) -> Switches:
        """Where the best policy changes, as this problem is read again with other values of a name."""
        return find_switches(lambda at: solver_at(at).rollback, low, high, is_whole)

    # Other trees

    def decision_tree(self, depth: int | None = None) -> DecisionTree:
        """Folded after `depth` branches, and a few steps into an endless loop."""
        return decision_tree(self.rollback, depth)

    def _in_time_order(self) -> Scenario:
        return self._open._in_time_order()

    def reordered(self, order: Sequence[str] | None = None, most_leaves: int | None = None) -> Solver:
        """With all its options and their posteriors. Each decision must know what it knew."""
        if self.condition:
            return super().reordered(order, most_leaves)
        table = self._open.joint_table(most_leaves)
        steps = chosen_order(self.names, table.steps, order)
        if steps == table.steps:
            return self
        checks.refuse_other_knowledge(self.problem, steps)
        solver = DecisionSolver(redrawn(table, steps, self.problem), check=False)
        solver.origin = self._derived(lambda other: other.reordered(order, most_leaves))
        return solver

    def as_drawn(self) -> Scenario:
        return super().as_drawn() if self.condition else self._open.as_drawn()
