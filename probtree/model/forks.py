"""Turning a fork's amounts into probabilities. Nothing is ever rescaled silently."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import cast

from probtree.errors import Place, Problems, ProbtreeError, listing
from probtree.letters import Symbolic, has_letters, is_surely
from probtree.model.scenario import Fork, ForkId, ForkKind, OpenFork, Scenario, VaryingFork
from probtree.notation import NumberPolicy, plain
from probtree.notation.equations import ending, unsigned
from probtree.numbers import Number, common_denominator, common_style, exact_text, is_whole

_FLOAT_EPSILON = Fraction(1, 2**52)
_NUMBERS = NumberPolicy(longest_fraction=10**12, longest_stand_in=0)
_NOUNS = {"branches": "probability", "weights": "weight", "urn": "count"}


def closed(fork: OpenFork, any_sum: bool = False) -> Fork:
    """The fork whose amounts are all numbers or `rest`. `any_sum` lets a student's slips through."""
    numbers = [amount for amount in fork.amounts if isinstance(amount, Number)]
    total = sum((number.value for number in numbers), Fraction(0))
    is_off = total != 1 and fork.kind == "branches" and len(numbers) == len(fork.amounts)
    if is_off and not any_sum and (exact := _without_float_error(numbers, total)):
        fork, numbers, total = fork._replace(amounts=tuple(exact)), exact, Fraction(1)
    if not (any_sum and fork.kind == "branches"):
        _check_amounts(fork)
    if fork.kind != "branches":
        return _in_proportion(fork, numbers, total)
    has_rest = len(numbers) < len(fork.amounts)
    if not any_sum and (is_surely(operator.gt, total, 1) if has_rest else total != 1):
        raise _wrong_sum(fork, numbers, total)
    rest = frozenset([fork.outcomes[fork.amounts.index("rest")]] if has_rest else [])
    if has_rest:
        numbers.insert(fork.amounts.index("rest"), remainder(numbers))
    return Fork(fork.outcomes, tuple(numbers), None, fork.place, rest, fork.typed)


def on_path(fork: VaryingFork, values: Mapping[int, Fraction]) -> Fork:
    """The fork where its formulas, by branch, have these values."""
    amounts = list(fork.amounts)
    for branch, value in values.items():
        exact = Fraction(value) if isinstance(value, int) else value
        amounts[branch] = Number(exact, "whole" if isinstance(value, int) else fork.style)
    if fork.is_range:
        return _in_range(fork, *(cast(Number, end).value for end in amounts))
    return closed(OpenFork(fork.kind, fork.outcomes, tuple(amounts), fork.place, fork.places), fork.any_sum)


def _in_range(fork: VaryingFork, low: Fraction, high: Fraction) -> Fork:
    first = int(fork.outcomes[0])
    if is_whole(low) and is_whole(high) and first <= low <= high <= int(fork.outcomes[-1]):
        return equally_likely(fork.outcomes[int(low) - first : int(high) - first + 1], fork.place)
    raise ProbtreeError(
        f"the range {exact_text(low)}..{exact_text(high)} must run upwards between whole numbers "
        f"from {fork.outcomes[0]} to {fork.outcomes[-1]}",
        fork.place,
        "give such paths a fork of their own under 'given'",
    )


def _without_float_error(numbers: list[Number], total: Fraction) -> list[Number] | None:
    """The numbers with a sum of 1, if they miss it only by the last bits of floats such as `1 - 0.7`.

    Each such float becomes the simple fraction that it stands for, and the largest takes any gap that is left.
    """
    tolerance = len(numbers) * _FLOAT_EPSILON
    if isinstance(total, Symbolic) or abs(total - 1) > tolerance:
        return None
    floats = [index for index, number in enumerate(numbers) if _is_computed_float(number)]
    if not floats:
        return None
    values = [number.value for number in numbers]
    for index in floats:
        simple = values[index].limit_denominator(10**6)
        if simple and abs(simple - values[index]) <= tolerance:
            values[index] = simple
    values[max(floats, key=values.__getitem__)] += 1 - sum(values)
    return [
        number
        if value == number.value
        else Number(value, "fraction" if 10**400 % value.denominator else "decimal")
        for number, value in zip(numbers, values, strict=True)
    ]


def _is_computed_float(number: Number) -> bool:
    """Whether it is a float printed with all its digits, and coarse enough to come from sums near 1."""
    if number.style != "decimal" or abs(number.value) > 2:
        return False
    printed = Decimal(repr(float(number.value)))
    is_coarse = Fraction(float(number.value)).denominator <= 2**64
    return printed == number.value and len(printed.as_tuple().digits) >= 14 and is_coarse


def remainder(numbers: list[Number]) -> Number:
    """What the numbers leave of 1, in their style: 39/52 beside 13/52."""
    style = common_style(number.style for number in numbers)
    over = common_denominator(numbers) if style == "fraction" else None
    return Number(Fraction(1) - sum(number.value for number in numbers), style, over=over)


def equally_likely(outcomes: tuple[str, ...], place: Place | None) -> Fork:
    p = Number(Fraction(1, len(outcomes)), "fraction" if len(outcomes) > 1 else "whole", over=len(outcomes))
    return Fork(outcomes, (p,) * len(outcomes), place=place)


def _check_amounts(fork: OpenFork) -> None:
    problems = Problems()
    for index, amount in enumerate(fork.amounts):
        if isinstance(amount, Number) and (fault := fault_of(fork.kind, amount.value)):
            shown = plain(unsigned(ending(_NUMBERS.written(amount))))
            is_percentage = fork.kind == "branches" and 1 < amount.value <= 100 and amount.style != "percent"
            is_percentage = is_percentage and amount.typed is not None
            problems.add(
                f"the {_NOUNS[fork.kind]} of '{fork.outcomes[index]}' is {shown}, which is {fault}",
                fork.places[index] if fork.places else fork.place,
                f"write {shown}% for a percentage, or use 'weights' for counts" if is_percentage else None,
            )
    problems.raise_any()


def fault_of(kind: ForkKind, value: Fraction) -> str | None:
    if has_letters(value):  # it limits the values of its letters instead
        return None
    if value.numerator < 0:
        return "negative"
    if kind == "branches" and value.numerator > value.denominator:
        return "more than 1"
    return "not a whole number" if kind == "urn" and value.denominator != 1 else None


def _in_proportion(fork: OpenFork, numbers: list[Number], total: Fraction) -> Fork:
    if total == 0:
        raise ProbtreeError(
            "this urn is empty" if fork.kind == "urn" else "all these weights are 0", fork.place
        )
    over = int(total) if all(is_whole(number.value) for number in numbers) else None
    probabilities = tuple(Number(number.value / total, "fraction", over=over) for number in numbers)
    values = (number.value for number in numbers if fork.kind == "urn")
    counts = tuple([cast(int, value) if has_letters(value) else int(value) for value in values]) or None
    return Fork(fork.outcomes, probabilities, counts, fork.place, typed=fork.typed)


def _wrong_sum(fork: OpenFork, numbers: list[Number], total: Fraction) -> ProbtreeError:
    terms = [plain(_NUMBERS.written(number)) for number in numbers]
    addition = " + ".join(terms if len(terms) <= 12 else [*terms[:11], "…"])
    policy = replace(_NUMBERS, style=common_style(number.style for number in numbers), digits=12)
    shown = plain(ending(policy.term(total)))
    subject = f"the probabilities of {listing(fork.outcomes)} must sum to 1"
    message = f"{subject}, but {addition} {shown}"
    if len(numbers) < len(fork.amounts):
        return ProbtreeError(message, fork.place, "that leaves less than nothing for 'rest'")
    if isinstance(total, Symbolic):
        hint = "write 'rest' for one branch, or give its letter a formula, as in let: {q: 1 - p}"
        return ProbtreeError(f"{subject} for all values, but {addition} does not", fork.place, hint)
    meant = [number.value.limit_denominator(20) for number in numbers]
    if sum(meant) == 1 and all(
        abs(m - n.value) < Fraction(1, 100) for m, n in zip(meant, numbers, strict=True)
    ):
        fractions = listing(dict.fromkeys(map(exact_text, meant)))
        return ProbtreeError(message, fork.place, f"write fractions ({fractions}), or 'rest' for one branch")
    hint = "mend a number, write 'rest' for one branch, or use 'weights' for numbers in proportion"
    return ProbtreeError(message, fork.place, hint)


def open_forks(scenario: Scenario) -> dict[ForkId, OpenFork]:
    return {fork_id: fork for fork_id, fork in enumerate(scenario.forks()) if isinstance(fork, OpenFork)}
