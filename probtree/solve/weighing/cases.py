"""Splitting a query by the value of one step or extreme, which the walk then need not remember."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import comb
from typing import Generic, NamedTuple, TypeGuard, TypeVar, cast

from probtree.model.arithmetic import RELATIONS
from probtree.model.expressions import (
    LAST,
    WHOLE,
    Aggregate,
    Compare,
    Event,
    InOrder,
    Is,
    Not,
    Pattern,
    RoundAggregate,
    RoundPattern,
    Step,
    all_of,
    free_steps,
    nodes,
    rewritten,
)
from probtree.model.scenario import Fork, Scenario, Stage, VaryingFork
from probtree.numbers import Number
from probtree.solve.engine.watchers import Table

_FEW_WAYS = 500  # for the rounds to turn out, which can all be remembered
_FEW_OUTCOMES = 20  # of a step, which can all be remembered
_FEW_NAMED = 4  # steps that are compared by name; the cases multiply with each

Factors = Sequence[tuple[int, Table]]
_Target = TypeVar("_Target")


class Case(NamedTuple, Generic[_Target]):
    target: _Target
    evidence: Event
    times: int = 1  # the cases that it stands for, which differ only in the names of outcomes


def split_into_cases(scenario: Scenario, whole: Case[_Target], factors: Factors) -> list[Case[_Target]]:
    """Between them, they cover each path once."""
    if cases := list(_by_name(scenario, whole, factors)):
        return [part for case in cases for part in split_into_cases(scenario, case, factors)]
    return _by_late_value(scenario, whole) or [whole]


def _by_name(scenario: Scenario, whole: Case[_Target], factors: Factors) -> Iterator[Case[_Target]]:
    """For `count(Day = Day[1])`, one day can stand for all that nothing else tells apart."""
    query = whole.target, whole.evidence
    sides = (side for node in nodes(query) if _is_match(node) for side in (node.left, node.right))
    named = [side for side in dict.fromkeys(sides) if isinstance(side, Step) and side.position != WHOLE]
    if not 0 < len(named) <= _FEW_NAMED:
        return
    step, outcomes = named[0], frozenset(scenario.stages[named[0].stage].outcomes)
    alike = _alike(scenario, step.stage, query, factors) if len(outcomes) > _FEW_OUTCOMES else {}
    if len(alike) > _FEW_NAMED + 1:
        return

    def known(same: frozenset[str], other: frozenset[str]) -> tuple[_Target, Event]:
        def tested(node: object) -> Is | None:
            if not _is_match(node) or step not in (node.left, node.right):
                return None
            return Is(
                cast(Step, node.right if node.left == step else node.left), same if node.op == "=" else other
            )

        return rewritten(query, tested)

    for outcome, count in alike.items():
        target, evidence = known(same := frozenset([outcome]), outcomes - same)
        yield Case(target, all_of([Is(step, same), evidence]), whole.times * count)
    if alike:
        target, evidence = known(frozenset(), frozenset())
        yield Case(target, all_of([Not(Is(step, outcomes)), evidence]), whole.times)


def _is_match(node: object) -> TypeGuard[Compare]:
    """Whether it tests two steps of one stage for the same outcome."""
    match node:
        case Compare("=" | "!=", Step(stage), Step(other)):
            return stage == other != LAST
    return False


def _alike(scenario: Scenario, index: int, query: tuple[object, ...], factors: Factors) -> Counter[str]:
    """One of each group of the stage's outcomes that could swap names, with its size; none if values matter."""
    stage, forks = scenario.stages[index], [rule.fork for rule in scenario.stages[index].rules]
    varying = [fork for fork in scenario.forks() if isinstance(fork, VaryingFork)]
    if not forks or any(fork.function or fork in forks for fork in varying):
        return Counter()
    tables: list[Table] = [table for own, table in factors if own == index]
    tables += [fork.chances for fork in forks if isinstance(fork, Fork)]
    valued = []

    def visit(node: object) -> object:
        match node:
            case (
                Is(Step(own), picked) | Pattern(_, own, picked) | Aggregate("count" | "distinct", own, picked)
            ):
                tables.extend([dict.fromkeys(picked, True)] if own in (index, LAST) else [])
            case InOrder(own, listed):
                tables.extend(dict.fromkeys(picked, True) for picked in listed if own == index)
            case Step(own) | Aggregate(_, own) if own in (index, LAST):
                valued.append(node)
        return node if isinstance(node, Is) or _is_match(node) else None

    conditions = [(s.until, s.times, *(rule.condition for rule in s.rules)) for s in scenario.stages]
    rewritten((query, *conditions, *(fork.amounts for fork in varying)), visit)
    first: dict[Hashable, str] = {}
    outcomes = () if valued else stage.outcomes
    return Counter(first.setdefault(tuple([table.get(o) for table in tables]), o) for o in outcomes)


def _by_late_value(scenario: Scenario, whole: Case[_Target]) -> list[Case[_Target]]:
    """For `count(A > max(B))`, a walk would remember every step of A until B is over. Given max(B), it only counts."""
    target, evidence, times = whole
    late = next(filter(None, (_late_value(scenario, node) for node in nodes((target, evidence)))), None)
    if late is None:
        return []

    def case(value: Number) -> Case[_Target]:
        def known(node: object) -> object:
            return node if isinstance(node, Is) else value if node == late else None

        def inside(node: object) -> object:
            return rewritten(node, known) if isinstance(node, RoundAggregate | RoundPattern) else None

        given = all_of([Compare("=", late, value), rewritten(evidence, inside)])
        return Case(rewritten(target, inside), given, times)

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
