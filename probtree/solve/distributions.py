"""Whole distributions: their entries' names and order, their mode and their quantiles."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, islice, product
from math import prod

from probtree.errors import ProbtreeError, listing
from probtree.letters import Symbolic
from probtree.model.arithmetic import Real, as_fraction, divide
from probtree.model.expressions import LAST, NONE, WHOLE, Quantity, Step
from probtree.model.scenario import Scenario
from probtree.notation import plain
from probtree.notation.policy import in_full
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.limits import MAX_STATES, too_many_states
from probtree.solve.engine.measurement import add_to
from probtree.solve.engine.watchers import Combination, Failure, Observed, Watcher

_LONGEST_WHOLE = 10**15


def joint_watcher(compiler: Compiler, parts: Sequence[Quantity]) -> Watcher:
    """Its value is a tuple: for each part, a step's outcome or a quantity's number."""
    watchers = [
        compiler.outcome(part) if isinstance(part, Step) else compiler.quantity(part) for part in parts
    ]
    return Combination(lambda *values: next((v for v in values if isinstance(v, Failure)), values), watchers)


def refuse_long_sequences(scenario: Scenario, parts: Sequence[Quantity]) -> None:
    """Where every sequence of a stage is sure to occur, their number is known before any is walked."""
    first = scenario.stages[0]
    fork, is_fixed = first.only_fork, first.has_fixed_length and not first.round
    if Step(0, WHOLE) in parts and fork and first.replace and is_fixed:
        possible = sum(bool(p.value) for p in fork.probabilities)
        if possible ** min(first.most_steps or 1, 64) > MAX_STATES:
            raise too_many_states(first.name)


def named_distribution(
    scenario: Scenario, parts: Sequence[Quantity], weights: dict[Observed, int], total: int
) -> dict[str, Fraction]:
    """Outcomes stand in the order typed, and a single step lists its impossible ones too. Numbers rise."""
    first = parts[0]
    if len(parts) == 1 and isinstance(first, Step) and first.stage != LAST and first.position != WHOLE:
        weights = {(outcome,): 0 for outcome in scenario.stages[first.stage].outcomes} | weights
    ranks = [_ranks(scenario, part) for part in parts]

    def order(values: tuple[Observed, ...]) -> list[tuple[bool, Observed]]:
        return [(value is None, _rank(value, rank)) for value, rank in zip(values, ranks, strict=True)]

    return {
        ", ".join(map(_name, values)): divide(weights[values], total) for values in sorted(weights, key=order)
    }


def _ranks(scenario: Scenario, part: Quantity) -> dict[str, int]:
    if not isinstance(part, Step):
        return {}
    stages = scenario.stages if part.stage == LAST else [scenario.stages[part.stage]]
    return {outcome: rank for rank, outcome in enumerate(o for stage in stages for o in stage.outcomes)}


def _rank(value: Observed, ranks: dict[str, int]) -> Observed:
    if isinstance(value, tuple):
        return [ranks[name] for name in value]
    return ranks[value] if isinstance(value, str) else value


def _name(value: Observed) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    if type(value) is int and abs(value) < _LONGEST_WHOLE:  # as below, but a distribution may have thousands
        return str(value)
    return NONE if value is None else value if isinstance(value, str) else plain(in_full(as_fraction(value)))


def product_tests(weights: dict[Observed, int]) -> dict[Observed, tuple[Real, Real]]:
    """For combinations of values, their joint probability and the product of their own.

    It stops at one more than can occur, since one of those is impossible, and so not independent.
    """
    total = sum(weights.values())
    margins: list[dict[Observed, int]] = [{} for _ in next(iter(weights))]
    for index, margin in enumerate(margins):
        add_to(margin, ((values[index], weight) for values, weight in weights.items()))
    return {
        values: (
            divide(weights.get(values, 0), total),
            prod(divide(margin[value], total) for margin, value in zip(margins, values, strict=True)),
        )
        for values in islice(product(*margins), len(weights) + 1)
    }


def mean_of(weights: dict[Observed, int]) -> Fraction:
    return _moment(weights, 1)


def variance_of(weights: dict[Observed, int]) -> Fraction:
    return _moment(weights, 2) - _moment(weights, 1) ** 2


def _moment(weights: dict[Observed, int], power: int) -> Fraction:
    """Rounded values are added up exactly, so that long weights neither overflow nor cancel."""
    by_denominator: dict[int, Observed] = defaultdict(int)  # many quotients have few denominators
    for value, weight in weights.items():
        top, bottom = (value, 1) if isinstance(value, Symbolic) else value.as_integer_ratio()
        by_denominator[bottom] += top**power * weight
    total = sum(divide(top, bottom**power) for bottom, top in by_denominator.items())
    return as_fraction(divide(total, sum(weights.values())))


def mode(weights: dict[Observed, int], text: str) -> Fraction:
    most = max(weights.values())
    modes = sorted(value for value, weight in weights.items() if weight == most)
    if len(modes) > 1:
        raise ProbtreeError(f"'{text}' has several modes: {listing(map(_name, modes))}")
    return as_fraction(modes[0])


def quantile(weights: dict[Observed, int], level: Fraction) -> Fraction:
    """The smallest value at which the cumulative probability reaches the level."""
    values, needed = sorted(weights), level * sum(weights.values())
    below = accumulate(weights[value] for value in values)
    return next(as_fraction(value) for value, weight in zip(values, below, strict=True) if weight >= needed)
