"""A query's answer without its working, as `solve` prints it and as a key shows it."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from probtree.letters import has_letters
from probtree.model.arithmetic import Real
from probtree.model.exercise import Precision
from probtree.notation import Node, NumberPolicy, label, message
from probtree.notation.equations import ending, unsigned
from probtree.notation.nodes import ELLIPSIS, Equation, Negative, Numeral, abridged, joined, spaced
from probtree.notation.policy import RESULT_DIGITS, in_full
from probtree.numbers import Style, magnitude, round_half_up
from probtree.solve.answers import Interval, PolicyCase, Value

_NUMERICAL_DIGITS = 6  # of a value that has no exact form to stand beside it
_TRUE_DIGITS = 9  # of a float
_LONGEST_BOXED = 10**5  # a longer fraction is of no use in a key
_MOST_CASES = 6  # of a policy on one line
_MOST_ENTRIES = 12  # of a distribution on one line


def answer_ending(value: Real | Interval, digits: int | None = None) -> Equation:
    """`= 11/233 ≈ 0.04721`, or `≈ 8.35349 to 14.5013`."""
    if isinstance(value, tuple):
        policies = (NumberPolicy(digits=true_digits(end, digits or _NUMERICAL_DIGITS)) for end in value)
        return ending(interval(*(policy.decimal(end) for policy, end in zip(policies, value, strict=True))))
    usual = _NUMERICAL_DIGITS if isinstance(value, float) else RESULT_DIGITS
    return ending(*NumberPolicy().answer(value, true_digits(value, digits or usual)))


def true_digits(value: Real, digits: int) -> int:
    """As many of the digits that were asked for as the value has."""
    return min(digits, _TRUE_DIGITS) if isinstance(value, float) else digits


def interval(low: Node, high: Node) -> Node:
    return message("{low} to {high}", low=low, high=high)


def choice(best: tuple[str, ...]) -> Node:
    option, *others = map(label, best)
    if not others:
        return option
    return message("{option}, in a tie with {others}", option=option, others=joined("list", others))


def policy_line(case: PolicyCase) -> Node:
    option = choice(case.best)
    if not case.case:
        return message("{decision}: {option}", decision=case.decision, option=option)
    return message("{decision}, if {case}: {option}", decision=case.decision, case=case.case, option=option)


def policy_lines(cases: list[PolicyCase], most: int) -> list[Node]:
    return [policy_line(case) if case else ELLIPSIS for case in abridged(cases, most)]


def truth(value: bool) -> Node:
    return message("true") if value else message("false")


def short_answer(value: Value, precision: Precision | None = None, style: Style = "fraction") -> Node:
    """On one line, without its query, and at the question's precision or else in the scenario's style."""
    if isinstance(value, bool):
        return truth(value)
    if isinstance(value, list):
        return spaced(*policy_lines(value, _MOST_CASES), by=";  ")
    if isinstance(value, dict):
        entries = [
            message(
                "{outcome}: {probability}", outcome=name, probability=NumberPolicy(style).term(value[name])
            )
            for name in list(value)[:_MOST_ENTRIES]
        ]
        return spaced(*entries, ELLIPSIS if len(value) > len(entries) else None, by=";  ")
    if precision and not isinstance(value, tuple) and not has_letters(value):
        if precision.kind in ("dp", "sf"):
            return to_precision(value, precision)
        if isinstance(value, Fraction):
            return in_full(value, "fraction")
    if isinstance(value, Fraction):
        return unsigned(
            ending(*NumberPolicy(style, False, None, _LONGEST_BOXED, _LONGEST_BOXED).result(value))
        )
    return unsigned(answer_ending(value))


def last_place(value: Real, precision: Precision) -> int:
    """The power of ten of the last digit that `dp` or `sf` asks for."""
    if precision.kind == "sf" and value:
        return magnitude(Fraction(value)) + 1 - precision.digits
    return -precision.digits


def to_precision(value: Real, precision: Precision) -> Node:
    """Rounded as `dp` or `sf` asks, with its trailing zeros: `0.400`."""
    size, power = abs(Fraction(value)), last_place(value, precision)
    units = round_half_up(size / Fraction(10) ** power)
    if precision.kind == "sf" and units == 10**precision.digits:  # 0.0996 becomes 0.10, not 0.100
        units, power = units // 10, power + 1
    numeral = Numeral(f"{Decimal(f'{Decimal(units)}e{power}'):f}")
    return Negative(numeral) if value < 0 and units else numeral
