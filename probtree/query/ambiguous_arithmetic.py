"""Arithmetic that has two plausible readings. Each is refused with both spellings."""

import re
from itertools import pairwise
from operator import gt, le

from probtree.errors import ProbtreeError
from probtree.letters import has_letters, is_surely
from probtree.model.expressions import varies
from probtree.numbers import Number
from probtree.query import thousands
from probtree.query.terms import FREQUENCY, NUMERAL, Term


def either(text: str, cause: str, first: str, second: str) -> ProbtreeError:
    if re.search(r"\b(?:or|and)\b", first + second):
        first, second = f"'{first}'", f"'{second}'"
    return ProbtreeError(f"'{text}' is ambiguous: {cause}", hint=f"write {first} or {second}")


def between(whole: Term, start: int, end: int) -> str:
    """Part of the term's text, by positions in the whole text."""
    return whole.text[start - whole.start : end - whole.start]


def bracketed(whole: Term, first: Term, last: Term) -> str:
    """The term's text with brackets from the start of one part to the end of another."""
    inside = between(whole, first.start, last.end)
    return f"{between(whole, whole.start, first.start)}({inside}){between(whole, last.end, whole.end)}"


def _grouping(whole: Term, one: tuple[Term, Term], other: tuple[Term, Term]) -> ProbtreeError:
    return either(whole.text, "it needs brackets", bracketed(whole, *one), bracketed(whole, *other))


def refuse_in_sum(term: Term) -> None:
    for left, right in pairwise(term.parts):
        if right.op == "mod" and left.op != "mod":
            raise _grouping(term, (term.parts[0], right.parts[0]), (right, right))
        if right.op == FREQUENCY and (_is_count(left) or varies(left.node)):
            raise _grouping(term, (left, right.parts[0]), (right, right))
        _refuse_after_frequency(term, left, right)
        for amount, rate in ((left, right), (right, left)):
            if _is_percentage(rate) and amount.op == NUMERAL and _exceeds_one(amount):
                sign = between(term, left.end, right.start).strip()
                relative = f"{amount.text} * (1 {sign} {rate.text})"
                cause = f"{rate.text} may be a part of {amount.text}"
                raise either(term.text, cause, relative, bracketed(term, rate, rate))


def refuse_in_product(term: Term) -> None:
    for left, right in pairwise(term.parts):
        _refuse_after_frequency(term, left, right)
    if term.op != "/":
        return
    top, bottom = term.parts
    if bottom.op == FREQUENCY and top.op != FREQUENCY:
        raise _grouping(term, (top, bottom.parts[0]), (bottom, bottom))
    if top.op == "^" and top.parts[1].text == "1" and bottom.op == NUMERAL:  # 4^1/2
        raise _grouping(term, (top.parts[1], bottom), (top, top))
    if top.op == "/" and _divides_by_fraction(term):
        raise _grouping(term, (top.parts[1], bottom), (top, top))
    if isinstance(top.node, Number) and isinstance(bottom.node, Number):
        is_count = not bottom.parts and (_is_whole(top) or thousands.doubtful_digits(top.node))
        if is_count or (thousands.is_round(bottom.node) and "." not in top.text):  # but not 0.6/1.200
            thousands.refuse_as_count(bottom.node)
        if _is_whole(bottom) and is_surely(le, 1000 * top.node.value, bottom.node.value):  # 1.500/4000
            thousands.refuse_as_count(top.node)


def refuse_in_power(term: Term) -> None:
    """In French, `5.10^-3` is 5 × 10^-3. A power of 1.10 is also ten per cent of growth."""
    base, exponent = term.parts
    factor = re.fullmatch(r"([1-9])\.10", base.text)
    if factor and isinstance(exponent.node, Number) and (factor[1] != "1" or exponent.node.value < 0):
        power = between(term, base.end, term.end)
        raise either(
            term.text, "the point may mean times", f"{factor[1]} * 10{power}", f"{factor[1]}.1{power}"
        )


def _divides_by_fraction(term: Term) -> bool:
    """`0.3 ÷ 1/2`, `0.3 / 1/2` and `1/2/3/4`, where the last two numbers look like one fraction. Not `1/6/6/6`."""
    (first, second), third = term.parts[0].parts, term.parts[1]
    is_fraction = _is_whole(second) and _is_whole(third) and between(term, second.end, third.start) == "/"
    is_proper = (
        is_fraction
        and isinstance(second.node, Number)
        and isinstance(third.node, Number)
        and second.node.value < third.node.value
    )
    return is_fraction and (between(term, first.end, second.start) != "/" or (first.op == "/" and is_proper))


def _refuse_after_frequency(term: Term, left: Term, right: Term) -> None:
    """`1 in 6 * 6` and `3 out of 3 + 7`."""
    if left.op == FREQUENCY and right.op != FREQUENCY and (_is_count(right) or "over" in left.text.split()):
        raise _grouping(term, (left.parts[1], right), (left, left))


def refuse_dash_as_range(term: Term) -> None:
    is_negative = isinstance(term.node, Number) and not has_letters(term.node.value) and term.node.value < 0
    if match := is_negative and re.fullmatch(r"([\d.]+)(?:-| ?– ?)([\d.]+)", term.bare_text):
        hint = f"for a range, write in {match[1]}..{match[2]}; to subtract, write {match[1]} - {match[2]}"
        raise ProbtreeError(f"'{term.text}' is ambiguous: it may be a range or a difference", hint=hint)


def _is_whole(term: Term) -> bool:
    return isinstance(term.node, Number) and term.node.style == "whole" and not has_letters(term.node.value)


def _is_count(term: Term) -> bool:
    return _is_whole(term) and _exceeds_one(term)


def _is_percentage(term: Term) -> bool:
    return term.op == NUMERAL and isinstance(term.node, Number) and term.node.style == "percent"


def _exceeds_one(term: Term) -> bool:
    return (
        isinstance(term.node, Number) and is_surely(gt, term.node.value, 1) and term.node.style != "percent"
    )
