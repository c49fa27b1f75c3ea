"""The entries of a distribution as values and as events."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import cast

from probtree.errors import ProbtreeError
from probtree.explain.event_parts import outcome_event
from probtree.letters import has_letters
from probtree.model.arithmetic import Real, as_fraction, divide
from probtree.model.expressions import (
    NONE,
    WHOLE,
    Aggregate,
    Arithmetic,
    Compare,
    Distribution,
    Event,
    InOrder,
    Not,
    Quantity,
    Step,
    Summary,
    all_of,
)
from probtree.notation import Node, label
from probtree.notation.nodes import compared
from probtree.numbers import Number
from probtree.query import read_outcome
from probtree.query.printer import Printer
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
    """The event of one entry of a distribution. None where its name does not tell its values."""
    match = re.fullmatch(", ".join(f"({_values_of(solver, part)})" for part in query.of), name, re.DOTALL)
    if not match:
        return None
    events = []
    for part, text in zip(query.of, match.groups(), strict=True):
        value: object = text if isinstance(part, Step) else read_outcome(text)
        if isinstance(part, Step) and part.position == WHOLE:
            value = re.findall(f"({_any_outcome(solver, part)})(?:, |$)", text) if text != NONE else ()
        elif value is None and text != NONE:
            return None
        events.append(has_value(solver, part, value))
    return all_of(events)


def entry_name(solver: Solver, printer: Printer, query: Distribution, name: str) -> Node:
    event = entry_event(solver, query, name)
    return printer.expression(event) if event else compared(printer.subject(query), "=", label(name))


def _values_of(solver: Solver, part: Quantity) -> str:
    """A pattern, since an outcome's name may hold a comma."""
    if not isinstance(part, Step):
        return "[^,]+"
    one = _any_outcome(solver, part)
    return f"(?:{one})(?:, (?:{one}))*" if part.position == WHOLE else one


def _any_outcome(solver: Solver, step: Step) -> str:
    with_commas = (re.escape(name) for name in solver.names.outcomes_of(step) if "," in name)
    return "|".join([*sorted(with_commas, key=len, reverse=True), "[^,]+"])


def has_value(solver: Solver, part: Quantity, value: object) -> Event:
    """That a stage has these outcomes, a step this one, or a quantity this number. None stands for no value."""
    if isinstance(part, Step) and part.position == WHOLE:
        if not value:
            return value_event(
                Aggregate("count", part.stage, frozenset(solver.names.outcomes_of(part))), Fraction(0)
            )
        return InOrder(part.stage, tuple(frozenset([name]) for name in cast(Iterable[str], value)))
    if isinstance(part, Step):
        return outcome_event(solver.names, part, (str(value or NONE),))
    if value is None:
        return Not(Compare("=", Arithmetic("+", (part,)), part))
    return value_event(part, as_fraction(cast(Real, value)))


def value_event(quantity: Quantity, value: Fraction) -> Event:
    return Compare("=", Arithmetic("+", (quantity,)), Number(value, "decimal"))
