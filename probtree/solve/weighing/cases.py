"""Splitting a query by the value that each round is compared with, where that is known only later."""

from __future__ import annotations

from math import comb
from typing import TypeVar

from probtree.model.arithmetic import RELATIONS
from probtree.model.expressions import (
    LAST,
    Aggregate,
    Compare,
    Event,
    Is,
    Pattern,
    RoundAggregate,
    RoundPattern,
    Step,
    all_of,
    free_steps,
    nodes,
    rewritten,
)
from probtree.model.scenario import Fork, Scenario, Stage
from probtree.numbers import Number

_FEW_WAYS = 500  # for the rounds to turn out, which can all be remembered

_Target = TypeVar("_Target")


def split_into_cases(scenario: Scenario, target: _Target, evidence: Event) -> list[tuple[_Target, Event]]:
    """Targets with evidence that between them cover each path once.

    For `count(A > max(B))`, a walk would remember every step of A until B is over. Given max(B), it only counts.
    """
    late = next(filter(None, (_late_value(scenario, node) for node in nodes((target, evidence)))), None)
    if late is None:
        return [(target, evidence)]

    def case(value: Number) -> tuple[_Target, Event]:
        def known(node: object) -> object:
            return node if isinstance(node, Is) else value if node == late else None

        def inside(node: object) -> object:
            return rewritten(node, known) if isinstance(node, RoundAggregate | RoundPattern) else None

        return rewritten(target, inside), all_of([Compare("=", late, value), rewritten(evidence, inside)])

    return [case(Number(value)) for value in set(scenario.stages[late.stage].values.values())]


def _late_value(scenario: Scenario, node: object) -> Step | Aggregate | None:
    if not isinstance(node, RoundAggregate | RoundPattern):
        return None
    stage, own = scenario.stages[node.stage], [scenario.stages[step.stage] for step in free_steps(node.of)]
    if any(not each.is_numeric for each in own):
        return None
    if stage.most_steps and comb(stage.most_steps + len(stage.outcomes) - 1, stage.most_steps) <= _FEW_WAYS:
        return None
    compared = (part for test in nodes(node) if isinstance(test, Compare) for part in nodes(test))
    for part in compared:
        is_step = isinstance(part, Step) and part.stage != LAST and part.position in (1, -1)
        is_extreme = isinstance(part, Aggregate) and part.op in ("min", "max")
        if not (isinstance(part, Step | Aggregate) and (is_step or is_extreme)):
            continue
        if (
            part.stage > node.stage or (part.stage == node.stage and part != Step(node.stage))
        ) and surely_gives_number(scenario.stages, part.stage):
            return part
    return None


def bound_as_pattern(stages: tuple[Stage, ...], node: object) -> Pattern | None:
    """`max(Die) < 5` is `all(Die < 5)`, which need not know the maximum."""
    match node:
        case Compare(op, Aggregate("max" | "min" as end, index, outcomes), Number(bound)):
            if op not in ("=", "!=") and outcomes == (values := stages[index].values).keys():
                fitting = frozenset(o for o, value in values.items() if RELATIONS[op](value, bound))
                return Pattern("all" if (end == "max") == ("<" in op) else "any", index, fitting)
    return None


def surely_gives_number(stages: tuple[Stage, ...], index: int) -> bool:
    stage = stages[index]
    forks = [rule.fork for each in stages[: index + 1] for rule in each.rules]
    return (
        bool(stage.rules)
        and stage.times is None
        and all(isinstance(fork, Fork) for fork in forks)
        and all(isinstance(r.fork, Fork) and set(r.fork.outcomes) <= set(stage.values) for r in stage.rules)
    )
