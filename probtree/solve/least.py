"""`least(n, CONDITION)`: the scenario is read again for each value that is tried."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.expressions import (
    WHOLE,
    Aggregate,
    Arithmetic,
    Compare,
    Expression,
    Least,
    Logic,
    Not,
    Pattern,
    Probability,
    RoundAggregate,
    RoundPattern,
    Step,
    Summary,
    stage_readers,
)
from probtree.model.scenario import MAX_REPEATS, Scenario
from probtree.numbers import Number

_MOST_WORK = 120_000  # branches or their equal, after which the search gives up
_READING = 30  # the work of reading one drawn fork again
_FEW = 30  # values, which are tried in turn however long they take
_SIGNS = {">": 1, ">=": 1, "<": -1, "<=": -1}


class Attempt(NamedTuple):
    """The scenario and the condition at one value."""

    scenario: Scenario
    condition: Expression
    holds: Callable[[], bool]
    work: Callable[[], float]


def least(query: Least, attempt: Callable[[int], Attempt]) -> int:
    """Values are tried in turn from 0, unless the condition is sure to stay true once it holds.

    The first may be passed over: those that give a stage no step, or the tree or the condition no meaning.
    """
    attempt, spent = lru_cache(2)(attempt), 0.0
    last, failure = None, None
    for value in range(MAX_REPEATS + 1):
        if value > _FEW and spent > _MOST_WORK:
            break
        try:
            if not value and any(isinstance(stage.times, Number) for stage in attempt(0).scenario.stages):
                continue
            if attempt(value).holds():
                return value
            spent += attempt(value).work() + _READING * len(attempt(value).scenario.drawn)
        except ProbtreeError as error:
            failure = error if last is not None else failure or error
            if last is None and value < 10 * _FEW:
                continue
            break
        last, failure = value, None
        if value == _FEW and (bounds := _by_halving(attempt)):
            last, is_found = bounds
            if is_found:
                return last + 1
            break
    if last is None and failure:
        raise failure
    raise ProbtreeError(
        f"'{query.condition.text}' holds for no whole {query.name} up to {last:,}"
        + (f"; after that, {failure.message}" if failure else ", where the search stops"),
        hint=f"see how it changes with --vary {query.name}=FROM..TO",
    )


def _by_halving(attempt: Callable[[int], Attempt]) -> tuple[int, bool] | None:
    """The last value known to fail, and whether the next holds. None unless the name only lengthens the paths."""
    first = attempt(_FEW)
    if _trend(first.condition) != 1:
        return None
    is_regular = True

    @cache
    def verdict(value: int) -> bool | None:
        nonlocal is_regular
        try:
            tried = attempt(value)
            is_regular &= tried.condition == first.condition and _only_lengthens(first, tried, value)
            return tried.holds() if is_regular else None
        except ProbtreeError:
            return None

    low, high = _FEW, 2 * _FEW
    while verdict(high) is False:
        if high == MAX_REPEATS or attempt(high).work() > _MOST_WORK / 2:
            return high, False
        low, high = high, min(2 * high, MAX_REPEATS)
    found = bisect_left(range(high), True, low + 1, key=lambda value: verdict(value) is not False)
    return (found - 1, verdict(found) is True) if is_regular else None


def _only_lengthens(first: Attempt, other: Attempt, value: int) -> bool:
    """Whether the two scenarios differ in nothing but the `repeat` of their last stage or round."""
    stages, last = first.scenario.stages, first.scenario.round_of(len(first.scenario.stages) - 1)
    longer = tuple(s._replace(most_steps=value) if i in last else s for i, s in enumerate(stages))
    return bool(stages) and stages[-1].most_steps == _FEW and longer == other.scenario.stages


def _is_own(event: Expression) -> bool:
    """Whether it speaks of one round alone, so that later rounds cannot change it."""
    reading = stage_readers(event)
    return all(isinstance(node, Step) and node.position == WHOLE for node in reading)


def _trend(node: Expression) -> int | None:
    """1 where a further step can only raise the number, or make the event true; -1 for the opposite."""
    match node:
        case Pattern(op):
            return 1 if op == "any" else -1
        case Aggregate("count" | "distinct" | "max"):
            return 1
        case RoundPattern(op, _, of) if _is_own(of):
            return 1 if op == "any" else -1
        case RoundAggregate("count", _, of) if _is_own(of):
            return 1
        case Summary("E", of, _, None):
            return _trend(of)
        case Arithmetic("+", (Number(), part) | (part, Number())):
            return _trend(part)
        case Arithmetic("*", (Number(factor), part) | (part, Number(factor))):
            return (trend := _trend(part)) and (trend if factor > 0 else -trend)
        case Compare("=", Aggregate("count") | RoundAggregate("count") as count, Number(0)):
            return (trend := _trend(count)) and -trend
        case Compare("=", Probability("P") as probability, Number(1)):
            return _trend(probability)
        case Aggregate("min"):
            return -1
        case Probability("P", of, None):
            return _trend(of.event)
        case Not(event):
            return (trend := _trend(event)) and -trend
        case Compare(op, left, Number()) if op in _SIGNS:
            return (trend := _trend(left)) and trend * _SIGNS[op]
        case Logic(_, parts) if len(trends := set(map(_trend, parts))) == 1:
            return trends.pop()
    return None
