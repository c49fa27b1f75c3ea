"""Where a query names outcomes: bare, after a step and `=`, and in sets and sequences."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from probtree.model.expressions import LAST, NONE, WHOLE, Compare, Event, InOrder, Logic, Not, Step
from probtree.numbers import Number
from probtree.query import functions
from probtree.query.literals import read_outcome, scan_number
from probtree.query.meaning import Term
from probtree.query.names import NOT_SIGNS

if TYPE_CHECKING:
    from probtree.query.grammar import Grammar

_LONGEST_RANGE = 100_000


def bare_outcome(grammar: Grammar) -> Term | None:
    start, names = grammar.at, grammar.names

    def find(text: str, end: int) -> list[tuple[str, int]]:
        found = names.find_outcomes(text)
        return found if found and (grammar.ends_event(end) or grammar.peek("=", "!=", "≠", at=end)) else []

    match = names.visible and grammar.longest(names.outcomes.longest, find)
    if not match:
        return None
    found, end = match
    text = grammar.text[start:end]
    if read_outcome(text) is not None or _is_outdone(grammar, text, found[0][0], end):
        return None
    if not grammar.ends_event(end):
        return _outcome_first(grammar, text, end)
    grammar.move_to(end)
    with grammar.blaming(start):
        return grammar.term(grammar.meaning.bare_outcome(text), start)


def _is_outdone(grammar: Grammar, text: str, outcome: str, end: int) -> bool:
    """Whether a stage, a constant or a longer name after "not" fits here better than the outcome."""
    start, is_compared = grammar.at, not grammar.ends_event(end)
    negation = grammar.take("not", *NOT_SIGNS)
    rival = grammar.next_operand()
    longer = negation and grammar.longest(
        grammar.names.outcomes.longest,
        lambda t, e: e > end and grammar.ends_event(e) and grammar.names.find_outcomes(t),
    )
    is_keyword = grammar.peek("last", "payoff")
    grammar.move_to(start)
    if longer or (is_compared and is_keyword) or (rival and rival[1] >= end + (not is_compared)):
        return True
    return any(
        name == text and (outcome != text or not isinstance(node, Step))
        for name, node in grammar.names.operands.alike(text)
    )


def _outcome_first(grammar: Grammar, text: str, end: int) -> Term:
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


def equality(grammar: Grammar, left: Term, negated: bool) -> Event | None:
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
        sequence = InOrder(step.stage, tuple(grammar.listed(lambda: _member(grammar, step), "]")))
        return (
            Logic("and", (functions.takes_a_step(grammar.names, step.stage), Not(sequence)))
            if negated
            else sequence
        )
    if outcomes is None:
        is_known = grammar.next_operand() or grammar.peek("last", "(")
        if is_known or grammar.text[start : start + 1] in "\"'“‘" or _starts_formula(grammar, step):
            return None
        outcomes = _member(grammar, step)
    with grammar.blaming(left.start):
        return grammar.meaning.among(step, outcomes, negated)


def _starts_formula(grammar: Grammar, step: Step) -> bool:
    phrase = grammar.phrase()
    is_call = grammar.peek("(", at=grammar.at + len(grammar.word())) or grammar.peek("payoff")
    return bool(grammar.names.values_of(step) and (is_call or not phrase[:1].isalpha()))


def _outcome_of(grammar: Grammar, step: Step) -> frozenset[str] | None:
    """The outcomes that the step's own outcome name, or a plain number, picks here."""
    start, names = grammar.at, grammar.names
    stages = names.stages_of(step)
    match = grammar.longest(
        names.outcomes.longest,
        lambda text, end: names.find_outcomes(text, stages) and grammar.ends_event(end),
    )
    with grammar.blaming(start):
        number = scan_number(grammar.text, start, not grammar.in_list)
        ends = [found[1] for found in (match, number) if found and grammar.ends_event(found[1])]
        if ends:
            grammar.move_to(max(ends))
            return names.outcomes_named(grammar.since(start), step)
        text = grammar.take_quoted()
        if text is not None and (names.find_outcomes(text, stages) or not names.operands.find(text)):
            return names.outcomes_named(text, step)
    grammar.move_to(start)
    return None


def _member(grammar: Grammar, step: Step) -> frozenset[str]:
    """One item of a set or a sequence."""
    start = grammar.at
    if (outcomes := _outcome_of(grammar, step)) is not None:
        return outcomes
    phrase = grammar.phrase()
    is_constant = grammar.next_operand()
    if grammar.names.values_of(step) and (is_constant or not phrase[:1].isalpha()):
        values = set(_numbers(grammar))
        own = grammar.names.values_of(step)
        if any(name[0].isdigit() and name not in own for name in grammar.names.outcomes_of(step)):
            with grammar.blaming(start):  # a range would pass over an outcome such as 3+
                grammar.meaning.require_numbers(step)
        return frozenset(name for name, value in grammar.names.values_of(step).items() if value in values)
    if grammar.ends_event(start) and not grammar.names.outcomes.alike(phrase):
        raise grammar.unexpected("an outcome")
    grammar.move_to(start + len(phrase))
    with grammar.blaming(start):
        return grammar.names.outcomes_named(phrase, step)


def _numbers(grammar: Grammar) -> list[Fraction]:
    """A number, or a range such as `1..3`."""
    low = grammar.constant(grammar.sum()).value
    if not grammar.take(".."):
        return [low]
    high = grammar.constant(grammar.sum()).value
    if not 0 <= high - low < _LONGEST_RANGE:
        raise grammar.error(f"a range must rise, over at most {_LONGEST_RANGE:,} numbers")
    return [low + offset for offset in range(int(high - low) + 1)]


def membership(grammar: Grammar, left: Term, negated: bool) -> Event:
    step = left.node
    opener = grammar.take("{", "[", "(")
    if opener in ("[", "("):
        raise grammar.error(
            "a set takes curly brackets", "write in {1, 2}, or 1 <= X <= 2", grammar.end_of_last - 1
        )
    if isinstance(step, Step):
        sets = grammar.listed(lambda: _member(grammar, step), "}") if opener else [_member(grammar, step)]
        with grammar.blaming(left.start):
            return grammar.meaning.among(step, frozenset().union(*sets), negated)
    quantity = grammar.quantity(left)
    runs = grammar.listed(lambda: _numbers(grammar), "}") if opener else [_numbers(grammar)]
    tests = tuple(Compare("!=" if negated else "=", quantity, Number(n)) for run in runs for n in run)
    return Logic("and" if negated else "or", tests)
