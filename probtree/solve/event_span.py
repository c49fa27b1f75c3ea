"""How far into a tree an event reads."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from probtree.model.expressions import LAST, Aggregate, Expression, InOrder, Pattern, Step, nodes
from probtree.model.scenario import Scenario, Time

_ANY_STAGE = 10**9  # that `last` may read
_START: Time = -1, 0, -1


def steps_in(expression: Expression) -> Iterator[tuple[int, float]]:
    """The steps that an event or a quantity reads. One that needs a whole stage has no last position."""
    for node in nodes(expression, into_measures=False):
        if isinstance(node, Step):
            yield (
                (_ANY_STAGE if node.stage == LAST else node.stage),
                node.position if node.position > 0 else inf,
            )
        elif isinstance(node, Aggregate | Pattern | InOrder):
            yield node.stage, inf


def horizon_of(expression: Expression, scenario: Scenario) -> Time:
    """The time of the last step that it can read."""
    times = (
        (stage, inf, stage) if stage == _ANY_STAGE else (scenario.round_of(stage)[-1], at, stage)
        for stage, at in steps_in(expression)
    )
    return max(times, default=_START)


def start_of(expression: Expression, scenario: Scenario) -> Time:
    """The time of the first step that it can read."""
    steps = (
        Step(0 if stage == _ANY_STAGE else stage, 1 if at == inf else int(at))
        for stage, at in steps_in(expression)
    )
    return min(map(scenario.time_of, steps), default=_START)
