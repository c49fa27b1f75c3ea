"""What it is worth to know a stage."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE, Real
from probtree.model.expressions import NONE, Clause, Logic, Not, Step, Taken, all_of
from probtree.model.scenario import Fork
from probtree.solve.decisions.dependence import chances_of, parents_of, with_ancestors
from probtree.solve.decisions.rollback import Goal, Node, Rollback, is_taken
from probtree.solve.interventions import intervened
from probtree.solve.solver import Solver
from probtree.solve.traversal import traverse

_MOST_CASES = 1000


class Comparison(NamedTuple):
    """The best mean payoff with some information and without it. With a utility, their sure amounts."""

    informed: Real
    uninformed: Real
    gain: Real


def perfect_information(rollback: Rollback, in_time_order: Solver, step: Step) -> tuple[Fraction, Fraction]:
    """The best means with the stage known from the start, and with it and all that depends on it hidden."""
    solver, goal, scenario = rollback.solver, rollback.goal, rollback.scenario
    stage, decisions = scenario.stages[step.stage], scenario.decision_stages()
    parents = parents_of(in_time_order.scenario)
    own = [site.fork for site in in_time_order.scenario.sites() if site.step.stage == step.stage]
    first = own[0] if own else None
    steps = _steps(solver, step)
    if (
        isinstance(first, Fork)
        and stage.replace
        and NONE not in first.outcomes
        and all(isinstance(f, Fork) and chances_of(f) == chances_of(first) for f in own)
    ):
        # It is the same wherever it is taken, so it could as well be drawn first, also for options that skip it.
        informed = Fraction(0)
        branches = [(o, p.value) for o, p in zip(first.outcomes, first.probabilities, strict=True) if p.value]
        for drawn in product(branches, repeat=len(steps)):
            setting = all_of(
                is_taken(scenario, Taken(at, o)) for at, (o, _) in zip(steps, drawn, strict=True)
            )
            known = Solver(intervened(in_time_order.scenario, Clause(setting, "")), check=False)
            informed += prod(p for _, p in drawn) * _best(known, goal, rollback.hidden)
    else:
        each = [[is_taken(scenario, Taken(at, outcome)) for outcome in stage.outcomes] for at in steps]
        cases = [all_of(events) for events in product(*each)]
        cases.append(Not(Logic("or", tuple(cases))))  # that some step is not taken
        is_caused = with_ancestors(parents, [step.stage]).intersection(decisions)
        if is_caused or sum(_best(solver, Goal(ONE, only=case), ()) for case in cases) != 1:
            raise ProbtreeError(
                f"a decision influences {stage.name}, so it cannot be known beforehand",
                hint=f"ask about a stage that no decision changes; for what seeing it is worth, EVSI({stage.name})",
            )
        # No policy changes a case's probability, so the best policy for it makes the most of its paths alone.
        informed = sum(
            (_best(solver, goal._replace(only=case), rollback.hidden) for case in cases), Fraction(0)
        )
    dependents = {
        index
        for index in range(len(scenario.stages))
        if index not in decisions and step.stage in with_ancestors(parents, [index], ends=decisions)
    }
    return informed, _best(solver, goal._replace(options_may_tell=True), rollback.hidden | dependents)


def sample_information(rollback: Rollback, stage: int) -> tuple[Fraction, Fraction]:
    """The best means with the stage seen and unseen. Both take an option that leads to it."""
    solver, scenario = rollback.solver, rollback.scenario
    first = min((s for s in scenario.levels if s.stage == stage), key=scenario.rank_of, default=Step(stage))

    def is_before(state: Hashable) -> bool:
        split = solver.written.split(state)
        return bool(split and scenario.rank_of(split.step) < scenario.rank_of(first))

    def following(state: Hashable) -> list[Hashable]:
        split = solver.written.split(state) if is_before(state) else None
        branches = split.branches() if split else ()
        return [after and solver.written.recurring(after) for _, p, after in branches if p.value]

    @cache
    def leads_to_it(start: Hashable) -> bool:
        splits = map(solver.written.split, traverse(start, following, key=lambda state: state))
        return any(s and s.step.stage == stage and set(s.fork.outcomes) & outcomes for s in splits)

    def offer(node: Node) -> list[str]:
        splits = [solver.written.split(each.state) for each in node.belief if is_before(each.state)]
        leading = {o for split in splits if split for o, _, after in split.branches() if leads_to_it(after)}
        return [option for option in node.branches if option in leading or not leading]

    outcomes = set(scenario.stages[stage].outcomes)
    seen, unseen = (
        _best(solver, rollback.goal, hidden, offer)
        for hidden in (rollback.hidden - {stage}, rollback.hidden | {stage})
    )
    return seen, unseen


def _best(
    solver: Solver, goal: Goal, hidden: Collection[int], offer: Callable[[Node], list[str]] | None = None
) -> Fraction:
    return Rollback(solver, goal, hidden, offer).best_mean()


def _steps(solver: Solver, step: Step) -> list[Step]:
    stage = solver.scenario.stages[step.stage]
    positions = range(1, (stage.most_steps or _MOST_CASES) + 1)
    if prod(len(stage.outcomes) for _ in positions[:20]) > _MOST_CASES:
        raise ProbtreeError(
            f"{stage.name} can turn out in more than {_MOST_CASES:,} ways, the limit for EVPI",
        )
    return [Step(step.stage, position) for position in positions]
