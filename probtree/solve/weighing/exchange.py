"""Cheaper forms of a query, where every order of a stage's steps is as likely as another."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from probtree.model.expressions import (
    LAST,
    NONE,
    WHOLE,
    Aggregate,
    InOrder,
    RoundAggregate,
    RoundPattern,
    Step,
    rewritten,
    stage_readers,
)
from probtree.model.scenario import Stage
from probtree.solve.engine.compiler import RANKED
from probtree.solve.engine.machine import Machine
from probtree.solve.weighing.cases import surely_gives_number

_Query = TypeVar("_Query", bound=tuple[object, ...])


def with_first_steps(machines: list[Machine], query: _Query) -> _Query:
    """`Draw[200]` becomes `Draw[1]`, so that all the others can be counted at once."""
    readers = list(stage_readers(query))
    named = [each for each in readers if isinstance(each, Step) and each.position != WHOLE]
    if any(step.stage == LAST for step in named):
        return query
    first: dict[object, Step] = {}
    for index in {step.stage for step in named if step.position != 1}:
        machine, steps = machines[index], machines[index].stage.most_steps or 0
        is_listed = type(query[0]) is tuple and Step(index, WHOLE) in query[0]
        is_listed |= any(isinstance(each, InOrder) and each.stage == index for each in readers)
        has_gaps = any(NONE in machine.outcomes(rule) for rule in range(len(machine.rules)))
        if machine.stage.has_fixed_length and not (machine.ordered_steps or is_listed or has_gaps):
            own = {
                s: s.position % (steps + 1) for s in named if s.stage == index and abs(s.position) <= steps
            }
            ranks = {number: rank for rank, number in enumerate(sorted(set(own.values())), 1)}
            first |= {step: Step(index, ranks[number]) for step, number in own.items()}
    return (
        rewritten(query, lambda node: first.get(node) if isinstance(node, Step) else None) if first else query
    )


def with_sums_ranked(machines: list[Machine], stages: tuple[Stage, ...], query: _Query) -> _Query:
    """Beside `max` or its like, a sum is that of the highest n steps, so that both go outcome by outcome."""
    readers = list(stage_readers(query))
    ranked = {each.stage for each in readers if isinstance(each, Aggregate) and each.op in RANKED}
    ranked -= {each.stage for each in readers if not isinstance(each, Aggregate)}
    if not ranked or any(each.stage == LAST for each in readers):
        return query

    def as_highest(node: object) -> object:
        if not (isinstance(node, Aggregate) and node.op == "sum" and node.stage in ranked):
            return node if isinstance(node, RoundAggregate | RoundPattern) else None
        machine, stage = machines[node.stage], stages[node.stage]
        is_plain = stage.has_fixed_length and not (stage.round or machine.looks_back or machine.later)
        # With more steps than that, the sums are fewer than the ways to place the steps.
        is_short = (steps := stage.most_steps or 0) <= 2 * len(node.outcomes)
        is_whole = len(node.outcomes) == len(stage.outcomes) and surely_gives_number(stages, node.stage)
        return replace(node, op="highest", kept=steps) if is_plain and is_short and is_whole else None

    return rewritten(query, as_highest)
