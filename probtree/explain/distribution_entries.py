"""The entries of a distribution as values and as events."""

from __future__ import annotations

from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.explain.events import outcome_clause
from probtree.model.expressions import (
    LAST,
    NONE,
    WHOLE,
    Arithmetic,
    Clause,
    Compare,
    Distribution,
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
    stages = solver.scenario.stages[: horizon_of(query.of)[0] + 1 or None]
    try:
        if sum(stage.most_steps or _MOST_STEPS + 1 for stage in stages) > _MOST_STEPS:
            solver.all_nodes(_FEW_LEAVES)
        table = solver.distribution(Distribution((Arithmetic("+", (query.of,)),), query.text, query.given))
    except ProbtreeError:
        return []
    values = [(read_outcome(name), p) for name, p in table.items() if p]
    return [(x, p) for x, p in values if x is not None] if len(values) <= _MOST_VALUES else []


def entry_clause(solver: Solver, query: Distribution, name: str) -> Clause | None:
    """The event of one entry of a distribution."""
    first = query.of[0]
    values = (
        name.split(", ")
        if len(query.of) > 1 or (isinstance(first, Step) and first.position == WHOLE)
        else [name]
    )
    if len(query.of) == 1 and isinstance(first, Step) and first.position == WHOLE:
        is_known = set(values) <= set(solver.names.stages[first.stage].outcomes)
        return Clause(InOrder(first.stage, tuple(frozenset([v]) for v in values)), name) if is_known else None
    parts = [_is_value(solver, *pair, query.text) for pair in zip(query.of, values, strict=False)]
    if len(values) != len(query.of) or not all(parts):
        return None
    return parts[0] if len(parts) == 1 else Clause(all_of(part.event for part in parts if part), name)


def _is_value(solver: Solver, quantity: Quantity, name: str, text: str) -> Clause | None:
    if isinstance(quantity, Step):
        is_known = quantity.stage != LAST and quantity.position != WHOLE
        is_known = is_known and name in (*solver.names.stages[quantity.stage].outcomes, NONE)
        return outcome_clause(solver.names, quantity, (name,)) if is_known else None
    value = read_outcome(name)
    return None if value is None else value_clause(quantity, value, f"{text} = {name}")


def value_clause(quantity: Quantity, value: Fraction, text: str) -> Clause:
    return Clause(Compare("=", Arithmetic("+", (quantity,)), Number(value)), text)
