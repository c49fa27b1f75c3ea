"""What it is worth to know a stage."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE, Real
from probtree.model.expressions import ALWAYS, NONE, Clause, Event, Step, Taken
from probtree.model.scenario import Fork, Scenario
from probtree.solve.decisions.beliefs import Belief, OptionsTell
from probtree.solve.decisions.dependence import Parents, parents_of, stages_read, with_ancestors
from probtree.solve.decisions.ledger import Goal
from probtree.solve.decisions.rollback import Offer, Rollback, all_taken
from probtree.solve.interventions import intervened
from probtree.solve.solver import Solver
from probtree.solve.traversal import traverse

_MOST_CASES = 1000
_MOST_BRANCHES = 3_000_000


class Comparison(NamedTuple):
    """The best mean payoff with some information and without it. With a utility, their sure amounts."""

    informed: Real
    uninformed: Real
    gain: Real


class Foresight(NamedTuple):
    """One way that things may be known to turn out, and the best mean then."""

    case: Event
    p: Fraction
    mean: Fraction
    rollback: Rollback | None  # of that case alone


class Sides(NamedTuple):
    """The problem with some information, case by case, and without it."""

    informed: list[Foresight]
    uninformed: Rollback

    def means(self) -> tuple[Fraction, Fraction]:
        return sum((each.p * each.mean for each in self.informed), Fraction(0)), self.uninformed.best_mean()


def perfect_information(rollback: Rollback, in_time_order: Scenario, step: Step) -> Sides:
    """With the stage known from the start, and with it and all that depends on it hidden."""
    solver, goal, scenario = rollback.solver, rollback.goal, rollback.scenario
    stage, decisions = scenario.stages[step.stage], scenario.decision_stages()
    parents = parents_of(in_time_order)
    own = [site.fork for site in in_time_order.sites() if site.step.stage == step.stage]
    first = own[0] if own else None
    steps, informed = _steps(solver, step), []
    if (
        isinstance(first, Fork)
        and stage.replace
        and NONE not in first.outcomes
        and all(isinstance(f, Fork) and f.chances == first.chances for f in own)
    ):
        # It is the same wherever it is taken, so it could as well be drawn first, also for options that skip it.
        draws = list(product([outcome for outcome, p in first.chances.items() if p], repeat=len(steps)))
        for outcomes in draws:
            case = all_taken(scenario, map(Taken, steps, outcomes))
            known = Solver(intervened(in_time_order, Clause(case, "")), check=False)
            best = _one_of(len(draws), Rollback(known, goal, rollback.hidden))
            chance = prod(map(first.chances.__getitem__, outcomes), start=Fraction(1))
            informed.append(Foresight(case, chance, best.best_mean(), best))
    else:
        seen = ([outcome or NONE for outcome in outcomes] for outcomes in solver.joint(steps, None))
        events = [all_taken(scenario, map(Taken, steps, outcomes)) for outcomes in seen]
        is_caused = with_ancestors(parents, [step.stage]).intersection(decisions)
        shares = (_one_of(2 * len(events), Rollback(solver, Goal(ONE, only=case), ())) for case in events)
        chances = {} if is_caused else dict(zip(events, map(Rollback.best_mean, shares), strict=True))
        if sum(chances.values()) != 1:
            raise ProbtreeError(
                f"a decision influences {stage.name}, so it cannot be known beforehand",
                hint=f"ask about a stage that no decision changes; for what seeing it is worth, EVSI({stage.name})",
            )
        # No policy changes a case's probability, so the best policy for it makes the most of its paths alone.
        informed = [
            Foresight(
                case, p, Rollback(solver, goal._replace(only=case), rollback.hidden).best_mean() / p, None
            )
            for case, p in chances.items()
            if p
        ]
    return Sides(informed, learning_nothing(rollback, parents, {step.stage}))


def _one_of(count: int, rollback: Rollback) -> Rollback:
    """Solved, unless so many like it would take too long."""
    rollback.best_mean()
    if count * rollback.prospects.branches > _MOST_BRANCHES:
        raise ProbtreeError(
            f"EVPI needs the best policy in each of too many cases (the limit is {_MOST_BRANCHES:,} branches in all)",
            hint="group the stage's outcomes, or offer fewer options",
        )
    return rollback


def learning_nothing(rollback: Rollback, parents: Parents, stages: Collection[int]) -> Rollback:
    """With these stages hidden, and all that depends on them."""
    decisions = rollback.scenario.decision_stages()
    dependents = {
        index
        for index in range(len(parents))
        if index not in decisions and with_ancestors(parents, [index], ends=decisions).intersection(stages)
    }
    solver, goal, hidden = rollback.solver, rollback.goal, rollback.hidden | dependents
    paying = stages_read(rollback.scenario, [rollback.scenario.total_payoff()], len(parents))
    tests = dependents.difference(stages, paying) & {stage for index in decisions for stage in parents[index]}
    if not tests:  # one may still react to how things turn out
        return Rollback(solver, goal._replace(options_may_tell=True), hidden)
    with suppress(OptionsTell):
        (unaware := Rollback(solver, goal, hidden)).best_mean()
        return unaware
    # The options that follow a test give its result away, so to learn nothing is not to take it.
    return Rollback(solver, goal, hidden, _steering(solver, min(tests), towards=False))


def sample_information(rollback: Rollback, stage: int) -> Sides:
    """With the stage seen and unseen. Both take an option that leads to it."""
    offer = _steering(rollback.solver, stage, towards=True)
    seen, unseen = (
        Rollback(rollback.solver, rollback.goal, hidden, offer)
        for hidden in (rollback.hidden - {stage}, rollback.hidden | {stage})
    )
    return Sides([Foresight(ALWAYS, Fraction(1), seen.best_mean(), seen)], unseen)


def _steering(solver: Solver, stage: int, towards: bool) -> Offer:
    """Offers only the options that lead to the stage, or only the others, wherever there are such."""
    scenario = solver.scenario
    first = min((s for s in scenario.levels if s.stage == stage), key=scenario.rank_of, default=Step(stage))
    outcomes = set(scenario.stages[stage].outcomes)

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

    def offer(belief: Belief, options: Collection[str]) -> list[str]:
        states = [prospect.site.state_at(count) for prospect, count in belief]
        splits = map(solver.written.split, filter(is_before, states))
        leading = {o for split in splits if split for o, _, after in split.branches() if leads_to_it(after)}
        return [option for option in options if (option in leading) == towards] or list(options)

    return offer


def _steps(solver: Solver, step: Step) -> list[Step]:
    stage = solver.scenario.stages[step.stage]
    positions = range(1, (stage.most_steps or _MOST_CASES) + 1)
    if prod(len(stage.outcomes) for _ in positions[:20]) > _MOST_CASES:
        raise ProbtreeError(
            f"{stage.name} can turn out in more than {_MOST_CASES:,} ways, the limit for EVPI",
        )
    return [Step(step.stage, position) for position in positions]
