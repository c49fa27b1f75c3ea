"""The equations that a working and a figure both show. Each takes its names and its numbers as notation."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from probtree.explain.event_parts import both
from probtree.model.expressions import ALWAYS, Event
from probtree.notation import Node, NumberPolicy
from probtree.notation.nodes import CommonFraction, Quotient, product, raised, total
from probtree.notation.policy import in_full
from probtree.query.printer import Printer


def conditional_rule(printer: Printer, of: Event, given: Event, granted: Event = ALWAYS) -> Node:
    """`P(A, B) / P(B)`, on a tree that takes `granted` for granted."""
    return Quotient(printer.probability(both(of, given), granted), printer.probability(given, granted))


def divided(numbers: NumberPolicy, part: Node, whole: Node, result: Fraction) -> list[Node]:
    """The last sides of a conditional. The result does not repeat a fraction that the quotient already is."""
    forms = numbers.result(result)
    is_repeat = isinstance(forms[0], CommonFraction) and (forms[0].top, forms[0].bottom) == (part, whole)
    return [Quotient(part, whole), *(forms[1:] if is_repeat else forms)]


def weighted_terms(values: Iterable[tuple[Fraction, Node]], power: int = 1) -> list[Node]:
    """Each value, raised to the power, times its probability."""
    return [product([raised(in_full(value), power), probability]) for value, probability in values]


def weighted_sum(values: Iterable[tuple[Fraction, Node]], power: int = 1) -> Node:
    return total(weighted_terms(values, power))
