"""The entries of a distribution as values and as events."""

from __future__ import annotations

from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.explain.event_parts import outcome_event
from probtree.letters import has_letters
from probtree.model.arithmetic import as_fraction, divide
from probtree.model.expressions import (
    LAST,
    NONE,
    WHOLE,
    Arithmetic,
    Compare,
    Distribution,
    Event,
    InOrder,
    Quantity,
    Step,
    Summary,
    all_of,
)
from probtree.numbers import Number
from probtree.query import read_outcome
from probtree.solve import Solver
from probtree.solve.event_span import horizon_of

_MOST_STEPS = 40
_MOST_VALUES = 250
_FEW_LEAVES = 500


def small_distribution(solver: Solver, query: Summary) -> list[tuple[Fraction, Fraction]]:
    """The quantity's possible values with their probabilities; none unless they are few and quickly found."""
    stages = solver.scenario.stages[: horizon_of(query.of, solver.scenario)[0] + 1 or None]
    try:
        is_long = sum(stage.most_steps or _MOST_STEPS + 1 for stage in stages) > _MOST_STEPS
        if is_long and not solver.has_at_most(_FEW_LEAVES):
            return []
        weights = solver.joint([Arithmetic("+", (query.of,))], query.given)
    except ProbtreeError:
        return []
    total = sum(weights.values())
    values = [(as_fraction(x), divide(w, total)) for (x,), w in weights.items() if w and x is not None]
    if len(values) > _MOST_VALUES or any(isinstance(x, float) for (x,) in weights):
        return []
    return values if any(has_letters(x) for x, _ in values) else sorted(values)


def entry_event(solver: Solver, query: Distribution, name: str) -> Event | None:
    """The event of one entry of a distribution."""
    first = query.of[0]
    if len(query.of) == 1 and isinstance(first, Step) and first.position == WHOLE:
        sequence = name.split(", ")
        is_known = set(sequence) <= set(solver.names.stages[first.stage].outcomes)
        return InOrder(first.stage, tuple(frozenset([outcome]) for outcome in sequence)) if is_known else None
    values = name.split(", ") if len(query.of) > 1 else [name]
    parts = [_has_value(solver, *pair) for pair in zip(query.of, values, strict=False)]
    return all_of(filter(None, parts)) if len(values) == len(query.of) and all(parts) else None


def _has_value(solver: Solver, quantity: Quantity, name: str) -> Event | None:
    if isinstance(quantity, Step):
        is_known = quantity.stage != LAST and quantity.position != WHOLE
        is_known = is_known and name in (*solver.names.stages[quantity.stage].outcomes, NONE)
        return outcome_event(solver.names, quantity, (name,)) if is_known else None
    value = read_outcome(name)
    return None if value is None else value_event(quantity, value)


def value_event(quantity: Quantity, value: Fraction) -> Event:
    return Compare("=", Arithmetic("+", (quantity,)), Number(value, "decimal"))
