"""Where every order of a stage's steps is as likely as another, `Draw[200]` may as well be `Draw[1]`."""

from __future__ import annotations

from typing import TypeVar

from probtree.model.expressions import LAST, NONE, WHOLE, InOrder, Step, rewritten, stage_readers
from probtree.solve.engine.machine import Machine

_Query = TypeVar("_Query", bound=tuple[object, ...])


def with_first_steps(machines: list[Machine], query: _Query) -> _Query:
    """The steps that it names become the first, so that all the others can be counted at once."""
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
