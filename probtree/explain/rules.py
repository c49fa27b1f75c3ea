"""The equations that a working and a figure both show. Each takes its names and its numbers as notation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from probtree.explain.event_parts import both, comes_before, share_a_stage
from probtree.letters import has_letters
from probtree.model.expressions import ALWAYS, Event, Not
from probtree.notation import Node, NumberPolicy
from probtree.notation.equations import value_of
from probtree.notation.nodes import (
    ZERO,
    CommonFraction,
    Numeral,
    Product,
    Quotient,
    product,
    raised,
    total,
    whole,
)
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Solver

_MOST_REPEATS = 4  # terms, past which like ones are grouped
_MOST_TERMS = 6


def joint_event(solver: Solver, of: Event, given: Event) -> Event:
    """`A, B`; or `A` alone where it says all that `B` does, as "both boys" does of "at least one boy"."""
    if comes_before(solver, given, of):
        return both(given, of)
    is_implied = share_a_stage(of, given) and not solver.event_probability(both(of, Not(given)))
    return of if is_implied else both(of, given)


def conditional_rule(printer: Printer, joint: Event, given: Event, granted: Event = ALWAYS) -> Node:
    """`P(A, B) / P(B)`, on a tree that takes `granted` for granted."""
    return Quotient(printer.probability(joint, granted), printer.probability(given, granted))


def divided(numbers: NumberPolicy, part: Node, condition: Node, result: Fraction) -> list[Node]:
    """The last sides of a conditional. The result does not repeat a fraction that the quotient already is."""
    first, *others = forms = numbers.result(result)
    halves = [value_of(first.top), value_of(first.bottom)] if isinstance(first, CommonFraction) else None
    is_repeat = others and halves == [value_of(part), value_of(condition)]
    return [Quotient(part, condition), *(others if is_repeat else forms)]


def shared_denominator(numbers: NumberPolicy, terms: Iterable[Number]) -> int | None:
    """Where all but the zeros print as fractions over one number."""
    present = {term for term in terms if term.value}
    denominators = {term.denominator for term in present}
    if len(denominators) == 1 and all(isinstance(numbers.term(term), CommonFraction) for term in present):
        return denominators.pop()
    return None


def addends(numbers: NumberPolicy, terms: Sequence[Number]) -> list[Node]:
    """Fractions stay unreduced where that gives them all one denominator."""
    form = 0 if shared_denominator(numbers, terms) else -1
    printed = {term: numbers.forms(term)[form] if term.value else ZERO for term in set(terms)}
    return in_one_form(numbers, terms, [printed[term] for term in terms])


def in_one_form(numbers: NumberPolicy, terms: Sequence[Number], printed: list[Node]) -> list[Node]:
    """Where one fraction is so long that it prints as a decimal, so do those beside it."""
    pairs = list(zip(terms, printed, strict=True))
    if not any(
        t.style == "fraction" and 0 < t.value < 1 and isinstance(p, Numeral)
        for t, p in pairs
        if not has_letters(t.value)
    ):
        return printed
    return [numbers.decimal(t.value) if isinstance(p, CommonFraction) else p for t, p in pairs]


def addition(terms: Sequence[Node]) -> Node | None:
    """`0.4 + 0.15`, with like terms grouped (`3 × 1/8`) in a long sum. None if there is no sum, or too long a one."""
    if len(terms) < 2:
        return None
    if len(terms) > _MOST_REPEATS:
        counted = (
            pair for pair in Counter(terms).items() if value_of(pair[0]) != 0 or isinstance(pair[0], Product)
        )
        terms = [product([whole(count, True), term]) if count > 1 else term for term, count in counted]
    return total(terms) if 0 < len(terms) <= _MOST_TERMS else None


def weighted_terms(values: Iterable[tuple[Fraction, Node]], power: int = 1) -> list[Node]:
    """Each value, raised to the power, times its probability."""
    return [product([raised(in_full(value), power), probability]) for value, probability in values]


def weighted_sum(values: Iterable[tuple[Fraction, Node]], power: int = 1) -> Node:
    return total(weighted_terms(values, power))
