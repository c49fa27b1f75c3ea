"""Where a query names outcomes: bare, after a step and `=`, and in sets and sequences."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.expressions import LAST, NONE, WHOLE, Compare, Event, InOrder, Logic, Not, Quantity, Step
from probtree.numbers import Number
from probtree.query.arithmetic import RANGE_SIGNS
from probtree.query.complements import NOT_PREFIXES, complemented
from probtree.query.grammar import spoken
from probtree.query.grammar.ambiguous_events import decimal_comma
from probtree.query.grammar.quantities import QuantityGrammar
from probtree.query.literals import read_outcome, scan_number
from probtree.query.terms import Term

_TIGHT_COMMA = re.compile(r"(?<![\d.])(\d+),(\d+)")


class _Range(NamedTuple):
    """`1..3`, ends included. A single number is both ends."""

    low: Fraction
    high: Fraction
    ends: tuple[Number, Number]  # as they were typed


def bare_outcome(grammar: QuantityGrammar) -> Term | None:
    start, names = grammar.at, grammar.names

    def find(text: str, end: int) -> list[tuple[str, int]]:
        found = names.find_outcomes(text)
        return found if found and (grammar.ends_event(end) or grammar.peek("=", "!=", "≠", at=end)) else []

    match = names.visible and grammar.longest(find, names.outcomes)
    if not match:
        return None
    found, end = match
    text = grammar.text[start:end]
    if read_outcome(text) is not None or _has_better_reading(grammar, text, found[0][0], end):
        return None
    if not grammar.ends_event(end):
        return _outcome_first(grammar, text, end)
    grammar.move_to(end)
    with grammar.blaming(start):
        return grammar.term(grammar.meaning.bare_outcome(text), start)


def barred_outcome(grammar: QuantityGrammar) -> Term | None:
    """`Ā`, or another complement whose sign cannot be read apart from the name."""
    start = grammar.at
    if grammar.take("\\bar", "\\overline"):
        if not grammar.peek("{"):
            raise grammar.unexpected("'{'", "write \\bar{A}")
        term = grammar.enclosed(grammar.expression)
        return grammar.term(Not(grammar.event(term)), start, "not", term)
    if grammar.text.isascii():
        return None
    phrase, named = grammar.phrase(), grammar.next_operand()
    is_barred = not (phrase.isascii() or (named and named[1] >= start + len(phrase)))
    opposite = complemented(phrase) if is_barred else None
    if not opposite or not grammar.names.find_outcomes(opposite):
        return None
    grammar.move_to(start + len(phrase))
    with grammar.blaming(start):
        return grammar.term(Not(grammar.meaning.bare_outcome(opposite)), start)


def _has_better_reading(grammar: QuantityGrammar, text: str, outcome: str, end: int) -> bool:
    """Whether a stage, a constant or a longer name after "not" fits here better than the outcome."""
    start, is_compared = grammar.at, not grammar.ends_event(end)
    negation = grammar.take(*NOT_PREFIXES)
    rival = grammar.next_operand()
    longer = negation and grammar.longest(
        lambda t, e: e > end and grammar.ends_event(e) and grammar.names.find_outcomes(t),
        grammar.names.outcomes,
    )
    is_keyword = grammar.peek("last", "payoff")
    grammar.move_to(start)
    if longer or (is_compared and is_keyword) or (rival and rival[1] >= end + (not is_compared)):
        return True
    return any(
        name == text and (outcome != text or not isinstance(node, Step))
        for name, node in grammar.names.operands.alike(text)
    )


def _outcome_first(grammar: QuantityGrammar, text: str, end: int) -> Term:
    """`red = Draw[1]`."""
    start = grammar.at
    grammar.move_to(end)
    negated = grammar.take("==", "=", "!=", "≠") in ("!=", "≠")
    right = grammar.sum()
    if not isinstance(right.node, Step):
        raise grammar.error(
            f"'{text}' is an outcome, not a stage", f"to count it, write count({text})", start
        )
    with grammar.blaming(start):
        outcomes = grammar.names.outcomes_named(text, right.node)
        return grammar.term(grammar.meaning.among(right.node, outcomes, negated), start)


def equality(grammar: QuantityGrammar, left: Term, negated: bool) -> Event | None:
    """A step compared with an outcome, or a stage with a sequence; None if an expression follows."""
    step, start = left.node, grammar.at
    assert isinstance(step, Step)
    outcomes = _outcome_of(grammar, step)
    if outcomes is None and grammar.take(NONE):
        taken = grammar.meaning.among(step, frozenset(), negated=True)
        return taken if negated else Not(taken)
    if outcomes is None and grammar.take("["):
        if step.stage == LAST or (step.position != WHOLE and grammar.names.stages[step.stage].repeats):
            raise grammar.error(
                f"{left.text} is one step, not a sequence", "for one of several, write in {…}", start
            )
        sequence = InOrder(step.stage, tuple(members(grammar, step, "]")), is_bracketed=True)
        return (
            Logic("and", (grammar.meaning.takes_a_step(step.stage), Not(sequence))) if negated else sequence
        )
    if outcomes is None:
        is_known = grammar.next_operand() or grammar.peek("(", *spoken.OPENINGS)
        if is_known or grammar.text[start : start + 1] in "\"'“‘" or _starts_formula(grammar, step):
            return None
        outcomes = _member(grammar, step)
    with grammar.blaming(left.start):
        return grammar.meaning.among(step, outcomes, negated)


def _starts_formula(grammar: QuantityGrammar, step: Step) -> bool:
    phrase = grammar.phrase()
    is_call = grammar.peek("(", at=grammar.at + len(grammar.word())) or grammar.peek("payoff")
    return bool(grammar.names.values_of(step) and (is_call or not phrase[:1].isalpha()))


def _outcome_of(grammar: QuantityGrammar, step: Step) -> frozenset[str] | None:
    """The outcomes that the step's own outcome name, or a plain number, picks here."""
    start, names = grammar.at, grammar.names
    stages = names.stages_of(step)
    match = grammar.longest(
        lambda text, end: grammar.ends_event(end) and names.find_spelt(text, stages), names.outcomes
    )
    with grammar.blaming(start):
        ends = [match[1]] if match else []
        try:
            number = scan_number(grammar.text, start, grammar.comma_is_decimal)
        except ProbtreeError:
            if not match:  # else the digits are part of a name, such as "1,200 to 1,800"
                raise
        else:
            if number and grammar.ends_event(number.end):
                ends.append(number.end)
                if not match:
                    grammar.meaning.refuse_thousands_point(step, number.number)
        if ends:
            grammar.move_to(max(ends))
            return names.outcomes_named(grammar.since(start), step)
        text = grammar.take_quoted()
        if text is not None and (names.find_outcomes(text, stages) or not names.operands.find(text)):
            return names.outcomes_named(text, step)
    grammar.move_to(start)
    return None


def members(grammar: QuantityGrammar, step: Step, closer: str) -> list[frozenset[str]]:
    _refuse_decimal_commas(grammar, step, closer)
    known: dict[str, frozenset[str]] = {}  # a long list of observations has the same few words
    has_commas = any("," in name for name in grammar.names.outcomes)
    listed: list[frozenset[str]] = []

    def next_members() -> None:
        """Those that are known, and one more."""
        text, start = grammar.text, grammar.at
        while (word := text[start : text.find(", ", start)]) in known and text.startswith(
            ", ", start + len(word)
        ):
            listed.append(known[word])
            start = grammar.skip_spaces(start + len(word) + 1)
        grammar.move_to(start)
        listed.append(_member(grammar, step))
        if grammar.since(start) == word and not has_commas:
            known[word] = listed[-1]

    grammar.listed(next_members, closer)
    grammar.expect(closer)
    return listed


def _refuse_decimal_commas(grammar: QuantityGrammar, subject: Quantity, closer: str) -> None:
    """`{1,5, 2,5}`, and `{1,5}` where 1.5 or 1500 can occur."""
    inside = grammar.text[grammar.at : max(grammar.at, grammar.text.find(closer, grammar.at))]
    if ";" in inside or (comma := _TIGHT_COMMA.search(inside)) is None:
        return
    if any(comma[0] in name for name in grammar.names.outcomes):
        return
    if isinstance(subject, Step):
        joined = {
            read_outcome(f"{comma[1]}.{comma[2]}"),
            read_outcome(comma[1] + comma[2]) if len(comma[2]) == 3 else None,
        }
        may_occur = not joined.isdisjoint(grammar.names.values_of(subject).values())
    else:
        may_occur = not grammar.meaning.is_whole(subject) or len(comma[2]) == 3
    if may_occur:
        raise decimal_comma(comma[1], comma[2]).at(grammar.place.shifted(grammar.at + comma.start()))


def _member(grammar: QuantityGrammar, step: Step, is_listed: bool = True) -> frozenset[str]:
    """One item of a set or a sequence."""
    start, values = grammar.at, grammar.names.values_of(step)
    if (outcomes := _outcome_of(grammar, step)) is not None:
        return outcomes
    phrase = grammar.phrase()
    if values and (grammar.next_operand() or not phrase[:1].isalpha()):
        low, high, _ = _range(grammar, step, is_listed)
        if any(name[0].isdigit() and name not in values for name in grammar.names.outcomes_of(step)):
            with grammar.blaming(start):  # a range would pass over an outcome such as 3+
                grammar.meaning.require_numbers(step)
        return frozenset(name for name, value in values.items() if low <= value <= high)
    if grammar.ends_event(start) and not grammar.names.outcomes.alike(phrase):
        raise grammar.unexpected("an outcome")
    grammar.move_to(start + len(phrase))
    with grammar.blaming(start):
        return grammar.names.outcomes_named(phrase, step)


def _range(grammar: QuantityGrammar, subject: Quantity, is_listed: bool) -> _Range:
    """A number, or a range. In a list, `1..3` also reads as 1, 2, 3, so nothing may lie between those."""
    start, ends = grammar.at, [grammar.sum()]
    if grammar.take(*RANGE_SIGNS):
        ends.append(grammar.sum())
    first, last = grammar.constant(ends[0]), grammar.constant(ends[-1])
    span = low, high, _ = _Range(first.value, last.value, (first, last))
    if low > high:
        raise grammar.error("a range must rise", f"write {ends[-1].text}..{ends[0].text}", start)
    with grammar.blaming(start):
        for end in ends:
            grammar.meaning.refuse_thousands_point(subject, end.node)
        if is_listed and low < high and _has_value_between(grammar, subject, span):
            text = grammar.since(start)
            cause = "it may or may not hold the values between its whole steps"
            hint = f"write in {text} for the whole interval, or list each value between the braces"
            raise ProbtreeError(f"'{text}' is ambiguous: {cause}", hint=hint)
    return span


def _has_value_between(grammar: QuantityGrammar, subject: Quantity, span: _Range) -> bool:
    if not isinstance(subject, Step):
        return not grammar.meaning.is_whole(subject)
    values = grammar.names.values_of(subject).values()
    return any(span.low <= value <= span.high and (value - span.low).denominator > 1 for value in values)


def membership(grammar: QuantityGrammar, left: Term, negated: bool) -> Event:
    step = left.node
    opener = grammar.take("{", "[", "(")
    if opener in ("[", "("):
        hint = f"write in {{1, 2}} for a set, or 1 <= {left.text} <= 2 for an interval"
        raise grammar.error("a set takes curly brackets", hint, grammar.end_of_last - 1)
    if isinstance(step, Step):
        resume, named = grammar.end_of_last, grammar.named_numbers
        sets = members(grammar, step, "}") if opener else [_member(grammar, step, is_listed=False)]
        is_numeric = len(grammar.names.values_of(step)) == len(grammar.names.outcomes_of(step))
        if grammar.named_numbers == named or not is_numeric:
            with grammar.blaming(left.start):
                return grammar.meaning.among(step, frozenset().union(*sets), negated)
        grammar.move_to(resume)  # as comparisons, which keep the name in `Die in 1..k`
    quantity = grammar.quantity(left)
    if opener:
        _refuse_decimal_commas(grammar, quantity, "}")
        ranges = grammar.listed(lambda: _range(grammar, quantity, is_listed=True), "}")
        grammar.expect("}")
    else:
        ranges = [_range(grammar, quantity, is_listed=False)]
    tests = tuple(_within(quantity, span, negated) for span in ranges)
    return tests[0] if len(tests) == 1 else Logic("and" if negated else "or", tests)


def _within(quantity: Quantity, span: _Range, negated: bool) -> Event:
    low, high = span.ends
    if span.low == span.high:
        return Compare("!=" if negated else "=", quantity, low)
    if negated:
        return Logic("or", (Compare("<", quantity, low), Compare(">", quantity, high)))
    return Logic("and", (Compare(">=", quantity, low), Compare("<=", quantity, high)))
