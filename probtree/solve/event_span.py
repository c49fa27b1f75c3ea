"""How far into a tree an event reads."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import TypeAlias

from probtree.model.expressions import LAST, Aggregate, Expression, InOrder, Pattern, Step, nodes

_ANY_STAGE = 10**9  # that `last` may read

Horizon: TypeAlias = tuple[int, float]  # the last stage and position that matter


def steps_in(expression: Expression) -> Iterator[Horizon]:
    """The steps that an event or a quantity reads. One that needs a whole stage has no last position."""
    for node in nodes(expression, into_measures=False):
        if isinstance(node, Step):
            yield (
                (_ANY_STAGE if node.stage == LAST else node.stage),
                node.position if node.position > 0 else inf,
            )
        elif isinstance(node, Aggregate | Pattern | InOrder):
            yield node.stage, inf


def horizon_of(expression: Expression) -> Horizon:
    return max(steps_in(expression), default=(-1, 0))


def start_of(expression: Expression) -> Horizon:
    """The first step that it can read."""
    steps = (
        (0 if stage == _ANY_STAGE else stage, 1 if at == inf else at) for stage, at in steps_in(expression)
    )
    return min(steps, default=(-1, 0))
