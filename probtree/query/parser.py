"""The entry points: a whole text read as a query, an event, a quantity or a number."""

from contextlib import suppress
from functools import lru_cache
from typing import Protocol, TypeVar

from probtree.errors import Place, ProbtreeError, located, suggestion
from probtree.model.expressions import (
    ALWAYS,
    LAST,
    BestPolicy,
    Clause,
    Distribution,
    Expression,
    Independent,
    Measure,
    Probability,
    Quantity,
    Query,
    Step,
    Variable,
    contains,
    nodes,
    varies,
)
from probtree.model.scenario import Definition, Scenario
from probtree.numbers import Number
from probtree.query import thousands
from probtree.query.grammar.events import Grammar
from probtree.query.grammar.functions import FUNCTIONS, probability
from probtree.query.literals import scan_number
from probtree.query.names import ENGLISH_ONLY, Names
from probtree.query.translation import in_english

NO_NAMES = Names(Scenario())

_Parsed = TypeVar("_Parsed", covariant=True)


class _Parser(Protocol[_Parsed]):
    def __call__(self, text: str, names: Names, place: Place | None = None) -> _Parsed: ...


def _as_printed(parse: _Parser[_Parsed]) -> _Parser[_Parsed]:
    """What a figure prints can be typed back. Labels come second, so that none changes what a name means."""

    def or_by_labels(text: str, names: Names, place: Place | None) -> _Parsed:
        try:
            return parse(text, names, place)
        except ProbtreeError:
            if not names.scenario.labels:
                raise
        return parse(text, names.with_labels, place)

    def or_with_hint(text: str, names: Names, place: Place | None = None) -> _Parsed:
        try:
            return or_by_labels(text, names, place)
        except RecursionError:
            raise ProbtreeError("its functions nest too deeply", place, "write it more simply") from None
        except ProbtreeError as error:
            if names.scenario.conventions.is_english or (english := in_english(text, names)) == text:
                raise
            cause, where, hint = error.diagnostics[0]
        with suppress(ProbtreeError):
            or_by_labels(english, names, place)
            cause, hint = ENGLISH_ONLY, f"write {english}"
        raise ProbtreeError(cause, where, hint or ENGLISH_ONLY)

    return or_with_hint


@_as_printed
def parse_query(text: str, names: Names, place: Place | None = None) -> Query:
    """A query, or a fact: anything whose value does not depend on the path."""
    if text.strip().lower() == "policy" and not any(
        isinstance(meaning, Number | Definition) for _, meaning in names.operands.find(text)
    ):
        return Query(BestPolicy(), text.strip(), Grammar(text, names, place, FUNCTIONS).place)
    grammar = Grammar(text, names, place, FUNCTIONS)
    term = grammar.whole(grammar.disjunction, f"for a probability, write P({text.strip()})")
    with grammar.blaming(term.start):
        if not isinstance(term.node, Distribution | Independent):
            grammar.meaning.require_fixed(term)
    return _query(term.node, text.strip(), grammar)


@_as_printed
def as_query(text: str, names: Names, place: Place | None = None) -> Query:
    """A query, where `A`, `A, B` and `A | B` stand for their probability."""
    grammar = Grammar(text, names, place, FUNCTIONS)
    first = grammar.disjunction()
    is_outcome = isinstance(first.node, Number) and names.find_outcomes(first.bare_text)
    is_whole_query = isinstance(first.node, Distribution | Independent) or not (
        varies(first.node) or first.node == ALWAYS
    )
    if grammar.at_end and is_whole_query and not is_outcome:
        return parse_query(text, names, place)
    grammar = Grammar(text, names, place, FUNCTIONS)
    term = grammar.whole(lambda: grammar.term(probability(grammar), 0))
    return _query(term.node, f"P({text.strip()})", grammar)


def _query(expression: Expression, text: str, grammar: Grammar) -> Query:
    read = grammar.meaning
    return Query(expression, text, grammar.place, tuple(read.negative_outcomes), tuple(read.bare_sequences))


def parse_probability(text: str, names: Names, place: Place | None = None) -> Query:
    """The probability of an event, with or without `P(…)` round it."""
    query = as_query(text, names, place)
    if not isinstance(query.expression, Probability) or query.expression.op != "P":
        raise ProbtreeError(f"'{text}' is not an event", place, "for a distribution or a formula, use ask")
    return query


@_as_printed
def parse_event(text: str, names: Names, place: Place | None = None) -> Clause:
    grammar = Grammar(text, names, place, FUNCTIONS)
    term = grammar.whole(grammar.expression)
    return Clause(grammar.event(term), term.text)


def parse_quantity(text: str, names: Names, place: Place | None = None) -> Quantity:
    grammar = Grammar(text, names, place, FUNCTIONS)
    return grammar.quantity(grammar.whole(grammar.sum))


def parse_definition(definition: Definition, names: Names) -> Expression:
    """A name from `define`. One that speaks of a single step or round has a meaning only inside count(…)."""
    grammar = Grammar(definition.name, names, definition.place, FUNCTIONS)
    with suppress(ProbtreeError):
        return grammar.defined(definition)
    grammar.meaning.each_step = True
    return grammar.defined(definition)


def parse_step(text: str, names: Names) -> Step:
    """A stage or one of its steps."""
    grammar = Grammar(text, names, None, FUNCTIONS)
    found = [node for _, node in names.operands.find(text)]
    step = found[0] if len(found) == 1 else grammar.whole(grammar.sum).node
    if not isinstance(step, Step) or step.stage == LAST:
        raise ProbtreeError(f"'{text}' is not a stage", hint=suggestion(text, [s.name for s in names.stages]))
    return step


def parse_amount(text: str, names: Names, place: Place | None = None) -> Quantity:
    """A rational number, or a formula in unknowns."""
    if not any(map(str.isalpha, text)):
        with suppress(ProbtreeError):  # read it again, for an error with its place
            return _plain_number(text)
    quantity = parse_quantity(text, names, place)
    if contains(quantity, Measure):
        raise ProbtreeError("a query cannot stand for a number here", place, "state it under 'facts'")
    if not (isinstance(quantity, Number) or varies(quantity) or contains(quantity, Variable)):
        raise ProbtreeError(f"'{text}' is not a rational number", place, "round it to a decimal")
    return quantity


def parse_count(text: str, names: Names, place: Place | None = None) -> Quantity:
    """An amount that counts things, so that `10.000` may mean ten thousand, here or under `let`."""
    amount = parse_amount(text, names, place)
    if not text.isdecimal():
        with located(place):
            for part in nodes(amount):
                if isinstance(part, Number):
                    thousands.refuse_as_count(part)
    return amount


def parse_number(text: str, names: Names = NO_NAMES, place: Place | None = None) -> Number:
    """An exact number in any spelling, or arithmetic on numbers and constants."""
    number = parse_amount(text, names, place)
    if not isinstance(number, Number):
        raise ProbtreeError(f"'{text}' must be a known number here", place)
    return number


@lru_cache(maxsize=4096)
def _plain_number(text: str) -> Number:
    """Large trees repeat the same few numbers."""
    if (numeral := scan_number(text, 0)) and numeral.end == len(text):
        return numeral.number
    number = parse_quantity(text, NO_NAMES)
    if not isinstance(number, Number):
        raise ProbtreeError("not a plain number")
    return number
