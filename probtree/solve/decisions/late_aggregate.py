"""A payoff that reads the stages after the last decision through one count, sum or extreme, as a shop's reads its demand."""

from __future__ import annotations

from collections.abc import Hashable

from probtree.model.expressions import (
    LAST,
    Aggregate,
    Clause,
    Expression,
    Path,
    RoundAggregate,
    RoundPattern,
    rewritten,
    stage_readers,
)
from probtree.solve.decisions.ledger import Goal
from probtree.solve.engine.linear import is_count_or_sum
from probtree.solve.engine.watchers import Observed
from probtree.solve.solver import Solver
from probtree.solve.weighing.cases import surely_gives_number
from probtree.solve.weighing.tallies import TALLY, TallyCompiler


class LateAggregate:
    """Its distribution is worked out once for all the options that do not change it."""

    def __init__(self, solver: Solver, goal: Goal, aggregate: Aggregate) -> None:
        self._solver, self._aggregate, self._slot = solver, aggregate, len(solver.scenario.stages)
        payoff = rewritten(goal.payoff, lambda node: TALLY if node == aggregate else None)
        compiler = TallyCompiler(solver.scenario.stages)
        self._payoff, self._only = compiler.quantity(payoff), compiler.event(goal.only)
        self._weights: dict[Hashable, dict[Observed, int]] = {}

    @staticmethod
    def find(solver: Solver, goal: Goal, last_decision: int) -> LateAggregate | None:
        def late(expression: Expression) -> set[object]:
            return {
                node
                for node in stage_readers(expression)
                if node.stage > last_decision
                or node.stage == LAST
                or isinstance(node, RoundAggregate | RoundPattern)
            }

        found, stages = late(goal.payoff), solver.scenario.stages
        if len(found) != 1 or late(goal.only) or not isinstance(aggregate := found.pop(), Aggregate):
            return None
        is_bounded = all(stage.most_steps or stage.times for stage in stages[last_decision:])
        is_sure = is_count_or_sum(aggregate) or surely_gives_number(stages, aggregate.stage)
        return LateAggregate(solver, goal, aggregate) if is_bounded and is_sure else None

    def ends(self, site: Hashable, path: Path, given: Clause) -> list[tuple[Observed, bool, int]]:
        """After the path, which is `given`: each payoff, whether it counts, and its weight."""
        if site not in self._weights:
            self._weights[site] = self._solver.joint([self._aggregate], given)
        payoff, state, only = self._payoff, self._payoff.start, self._only.start
        for (stage, _), outcome in path:
            state, only = payoff.after(state, stage, outcome), self._only.after(only, stage, outcome)
        counts = self._only.value(only) is True
        return [
            (payoff.value(payoff.after(state, self._slot, value)), counts, weight)
            for (value,), weight in self._weights[site].items()
        ]
