"""Arithmetic that has two plausible readings. Each is refused with both spellings."""

import re
from itertools import pairwise

from probtree.errors import ProbtreeError
from probtree.numbers import Number
from probtree.query.literals import ambiguous_mark, may_mark_thousands
from probtree.query.terms import FREQUENCY, NUMERAL, Term


def either(text: str, cause: str, first: str, second: str) -> ProbtreeError:
    return ProbtreeError(f"'{text}' is ambiguous: {cause}", hint=f"write {first} or {second}")


def between(whole: Term, start: int, end: int) -> str:
    """Part of the term's text, by positions in the whole text."""
    return whole.text[start - whole.start : end - whole.start]


def _grouping(whole: Term, first: tuple[Term, Term], second: tuple[Term, Term]) -> ProbtreeError:
    """Each reading is given by the first and the last term that its brackets hold."""
    one, other = (
        f"{between(whole, whole.start, a.start)}({between(whole, a.start, b.end)}){between(whole, b.end, whole.end)}"
        for a, b in (first, second)
    )
    return either(whole.text, "it needs brackets", one, other)


def refuse_in_sum(term: Term) -> None:
    for left, right in pairwise(term.parts):
        if right.op == "mod" and left.op != "mod":
            raise _grouping(term, (term.parts[0], right.parts[0]), (right, right))
        if right.op == FREQUENCY and _is_count(left):
            raise _grouping(term, (left, right.parts[0]), (right, right))
        _refuse_after_frequency(term, left, right)
        for amount, rate in ((left, right), (right, left)):
            if _is_percentage(rate) and amount.op == NUMERAL and _exceeds_one(amount):
                raise ProbtreeError(
                    f"'{term.text}' is ambiguous: it adds a percentage and a number",
                    hint=f"write {amount.text}% for {amount.text}, or {rate.text} * {amount.text} for {rate.text},"
                    " or the percentage as a decimal",
                )


def refuse_in_product(term: Term) -> None:
    for left, right in pairwise(term.parts):
        _refuse_after_frequency(term, left, right)
    if term.op != "/":
        return
    top, bottom = term.parts
    if bottom.op == FREQUENCY and top.op != FREQUENCY:
        raise _grouping(term, (top, bottom.parts[0]), (bottom, bottom))
    if top.op == "^" and top.parts[1].text == "1":
        raise _grouping(term, (top.parts[1], bottom), (top, top))
    if top.op == "/" and _divides_by_fraction(term):
        raise _grouping(term, (top.parts[1], bottom), (top, top))
    if _is_whole(top):
        refuse_thousands_point(bottom)
    if isinstance(top.node, Number) and _is_count(bottom) and isinstance(bottom.node, Number):
        if 1000 * top.node.value <= bottom.node.value:  # 1.500/4000
            refuse_thousands_point(top)
    elif isinstance(top.node, Number) and may_mark_thousands(top.node.typed):
        refuse_thousands_point(bottom)


def _divides_by_fraction(term: Term) -> bool:
    """`0.3 ÷ 1/2`, `0.3 / 1/2` and `1/2/3/4`, where the last two numbers look like one fraction."""
    (first, second), third = term.parts[0].parts, term.parts[1]
    is_fraction = _is_whole(second) and _is_whole(third) and between(term, second.end, third.start) == "/"
    return is_fraction and (between(term, first.end, second.start) != "/" or first.op == "/")


def _refuse_after_frequency(term: Term, left: Term, right: Term) -> None:
    """`1 in 6 * 6` and `3 out of 3 + 7`."""
    if left.op == FREQUENCY and right.op != FREQUENCY and (_is_count(right) or "over" in left.text.split()):
        raise _grouping(term, (left.parts[1], right), (left, left))


def refuse_thousands_point(term: Term) -> None:
    """For a term that is probably a count."""
    if isinstance(term.node, Number) and term.node.typed and may_mark_thousands(term.node.typed):
        raise ambiguous_mark(term.node.typed)


def refuse_dash_as_range(term: Term) -> None:
    is_negative = isinstance(term.node, Number) and term.node.value < 0
    if is_negative and (match := re.fullmatch(r"([\d.]+)(?:-| ?– ?)([\d.]+)", term.bare_text)):
        hint = f"for a range, write in {match[1]}..{match[2]}; to subtract, write {match[1]} - {match[2]}"
        raise ProbtreeError(f"'{term.text}' is ambiguous: it may be a range or a difference", hint=hint)


def _is_whole(term: Term) -> bool:
    return isinstance(term.node, Number) and term.node.style == "whole"


def _is_count(term: Term) -> bool:
    return _is_whole(term) and _exceeds_one(term)


def _is_percentage(term: Term) -> bool:
    return term.op == NUMERAL and isinstance(term.node, Number) and term.node.style == "percent"


def _exceeds_one(term: Term) -> bool:
    return isinstance(term.node, Number) and term.node.value > 1 and term.node.style != "percent"
