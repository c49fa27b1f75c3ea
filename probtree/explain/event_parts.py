"""Events taken apart as a teacher would: into rival hypotheses, and into single observations."""

from __future__ import annotations

from probtree.model.expressions import (
    LAST,
    NONE,
    Event,
    InOrder,
    Is,
    Not,
    Pattern,
    Step,
    all_of,
    conjuncts,
)
from probtree.query import Names
from probtree.solve import Solver
from probtree.solve.event_span import horizon_of, start_of, steps_in
from probtree.solve.paths import Route
from probtree.solve.weighing.cases import bound_as_pattern

_MOST_OBSERVATIONS = 30
_MOST_HYPOTHESES = 12


def both(*events: Event) -> Event:
    return all_of(events)


def outcome_event(names: Names, step: Step, outcomes: tuple[str, ...]) -> Event:
    if NONE in outcomes:
        return Not(Is(step, frozenset(names.outcomes_of(step)).difference(outcomes)))
    return Is(step, frozenset(outcomes))


def route_event(names: Names, route: Route) -> Event:
    return all_of(outcome_event(names, branch.step, branch.outcomes) for branch in route)


def opposite(solver: Solver, event: Event) -> Event:
    """The complement, as an outcome where it is one: ¬M for M."""
    if isinstance(event, Is) and event.step.stage != LAST:
        others = Is(event.step, frozenset(solver.names.outcomes_of(event.step)) - event.outcomes)
        if others.outcomes and solver.event_probability(both(Not(event), Not(others))) == 0:
            return others
    return event.event if isinstance(event, Not) else Not(event)


def hypotheses(solver: Solver, event: Event) -> list[Event]:
    """The possible outcomes of the one step that the event speaks of; none if it is not so simple."""
    steps = set(steps_in(event))
    stage, position = steps.pop() if len(steps) == 1 else (LAST, 0)
    if not 0 <= stage < len(solver.names.stages) or not isinstance(position, int):
        return []
    outcomes = solver.names.stages[stage].outcomes
    if len(outcomes) > _MOST_HYPOTHESES:
        return []
    rivals: list[Event] = [Is(Step(stage, position), frozenset([outcome])) for outcome in outcomes]
    return list(filter(solver.event_probability, rivals))


def observations(solver: Solver, evidence: Event) -> list[Event]:
    """The evidence a step at a time; itself if it does not come apart."""
    found = [single for part in conjuncts(evidence) for single in _single_steps(solver, part)]
    return found if 1 < len(found) <= _MOST_OBSERVATIONS else [evidence]


def comes_before(solver: Solver, first: Event, second: Event) -> bool:
    """Whether all that the first event reads has happened before the second reads anything."""
    return horizon_of(first, solver.scenario) < start_of(second, solver.scenario)


def share_a_stage(first: Event, second: Event) -> bool:
    return not {stage for stage, _ in steps_in(first)}.isdisjoint(stage for stage, _ in steps_in(second))


def is_repeated(solver: Solver, event: Event) -> bool:
    """Whether it reads a repeated stage. If so, it is no hypothesis that stays the same while evidence comes in."""
    stages = solver.scenario.stages
    return any(index >= len(stages) or stages[index].repeats for index, _ in steps_in(event))


def step_by_step(solver: Solver, event: Event) -> Event:
    """A bound that each step must keep, such as `max(Die) <= 4`, as an event about all of them."""
    pattern = bound_as_pattern(solver.scenario.stages, event)
    return pattern if pattern and pattern.op == "all" else event


def _single_steps(solver: Solver, event: Event) -> list[Event]:
    """`all(D)` or `Spell = [D, ¬D]` step by step, where that says the same."""
    if isinstance(event, InOrder):
        wanted = event.outcomes
    elif isinstance(event, Pattern) and event.op == "all":
        wanted = (event.outcomes,) * (solver.names.stages[event.stage].most_steps or 0)
    else:
        return [event]
    if not 1 < len(wanted) <= _MOST_OBSERVATIONS:
        return [event]
    singles: list[Event] = [Is(Step(event.stage, position), each) for position, each in enumerate(wanted, 1)]
    return (
        singles if solver.event_probability(all_of(singles)) == solver.event_probability(event) else [event]
    )
