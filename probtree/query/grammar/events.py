"""The grammar of events, by recursive descent from the loosest operator."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import cast

from probtree.errors import Place, ProbtreeError, suggestion
from probtree.model.expressions import (
    Clause,
    Distribution,
    Event,
    Expression,
    Independent,
    Is,
    Logic,
    Not,
    Probability,
    Quantity,
    Relation,
    Step,
    all_of,
    nodes,
    rewritten,
    varies,
)
from probtree.model.scenario import Definition
from probtree.query.complements import NOT_PREFIXES, NOT_WORDS
from probtree.query.cursor import AND, GIVEN, OR
from probtree.query.grammar import ambiguous_events as ambiguous
from probtree.query.grammar import outcomes, phrases, sequences, spoken
from probtree.query.grammar.quantities import QuantityGrammar
from probtree.query.names import Lexicon, Names
from probtree.query.terms import PHRASE, SLICE, Term

_MOST_PARTS = 200_000
_DEEPEST_DEFINITION = 20

_RELATIONS: dict[str, Relation] = {
    "<=": "<=", ">=": ">=", "!=": "!=", "<>": "!=", "==": "=", "=": "=", "<": "<", ">": ">",
    "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!=",
    **{f"{verb}{words}": relation for words, relation in phrases.BOUNDS.items() for verb in ("is ", "")},
    "is not": "!=", "is": "=",
}  # fmt: skip

_SUBSCRIPTED_P = re.compile("(?i:pr?)(?:_|(?P<small>[₀-₉₊₋ₙᵢ]+) ?(?=[(]))")

_GUESSES = {
    word: hint
    for words, hint in {
        "unique alldifferent allunique": "write different(STAGE), or distinct(STAGE) for how many outcomes occur",
        "range spread": "write max(STAGE) - min(STAGE)",
        "top best largest keep": "for the sum of the 3 highest steps, write highest(STAGE, 3)",
        "bottom worst smallest": "for the sum of the 3 lowest steps, write lowest(STAGE, 3)",
        "even odd iseven isodd": "write X is even, or X is odd",
        "atleast atmost exactly": "write it like at least 2 heads, or count(heads) >= 2",
        "none no": "write no OUTCOME, or not any(OUTCOME)",
        "average avg": "write E(X); for the mean of a stage's steps, sum(STAGE) / count(STAGE)",
        "binomial binompdf binomcdf": "give one trial with 'repeat', and ask for P(count(OUTCOME) = 2)",
        "total": "write sum(STAGE)",
    }.items()
    for word in words.split()
}

# Reads what stands between a function's brackets.
Function = Callable[["Grammar"], Expression]


def _at_step(event: Event, subject: Step, step: Step) -> Event:
    """By identity, since the other side of a comparison may name the same step."""
    return rewritten(event, lambda node: step if node is subject else None)


class Grammar(QuantityGrammar):
    def __init__(self, text: str, names: Names, place: Place | None, functions: Lexicon[Function]) -> None:
        super().__init__(text, names, place)
        self._functions = functions

    def whole(self, rule: Callable[[], Term], hint_for_bar: str | None = None) -> Term:
        """What the rule makes of all the text."""
        term = rule()
        if not self.at_end:
            hint = hint_for_bar if self.peek(*GIVEN, ",") else self.hint_for_sign()
            raise self.error(f"unexpected '{self.phrase()}'", hint)
        for size, part in enumerate(islice(nodes(term.node), 1, None)):
            if size > _MOST_PARTS:
                raise self.error(f"a formula may have at most {_MOST_PARTS:,} parts", at=term.start)
            if isinstance(part, Distribution | Independent):
                raise self.error("a distribution or independent(…) must be the whole query", at=term.start)
        return term

    def defined(self, definition: Definition) -> Expression:
        known, key = self.names.expansions, (definition.name, self.meaning.each_step)
        if key not in known:
            if sum(node is None for node in known.values()) >= _DEEPEST_DEFINITION:
                message = f"definitions may build on each other at most {_DEEPEST_DEFINITION} deep"
                raise ProbtreeError(message, definition.place)
            known[key] = None
            try:
                known[key] = self._expanded(definition)
            finally:
                if known[key] is None:
                    del known[key]
        if (node := known[key]) is None:
            raise ProbtreeError("it is defined in terms of itself", definition.place)
        return node

    def _expanded(self, definition: Definition) -> Expression:
        grammar = Grammar(definition.text, self.names, definition.place, self._functions)
        grammar.meaning.each_step = self.meaning.each_step
        term = grammar.whole(grammar.expression, "define the event and its condition apart")
        if isinstance(term.node, Distribution | Independent) or (
            term.op == SLICE and isinstance(term.node, Step)
        ):
            raise grammar.error(f"'{term.text}' is neither an event nor a quantity", at=term.start)
        return term.node

    def is_call(self, word: str) -> bool:
        return bool(self.peek("(", "[", at=self.at + len(word)) and self._functions.find(word))

    def _multiplies(self, word: str, function: str) -> bool:
        """Whether `p(1 - p)` is a product with the file's own `p`, and not a loosely typed `P(…)`."""
        constant, resume, depth = self.names.scenario.constants.get(word), self.end_of_last, self._depth
        if word == function or constant is None:
            return False
        self.move_to(self.at + len(word))
        inner = None
        with suppress(ProbtreeError):
            inner = self.bracketed(self.sum).node
        self.move_to(resume)
        self._depth = depth
        return isinstance(inner, Quantity) and (varies(constant) or not varies(inner))

    def function_call(self, word: str, is_name: bool) -> Term | None:
        if in_words := spoken.quantity(self, self.disjunction):
            return in_words
        if (match := _SUBSCRIPTED_P.match(self.text, self.at)) and "(" in self.text[match.end() :]:
            # A stage may be called P, but a sign alone is none of its steps.
            is_step = is_name and self.names.operands.find(word) and match["small"] not in ("₊", "₋")
            if not is_step:
                return self._subscripted_probability(match)
        opener = self.peek("(", "[", "{", at=self.at + len(word))
        if opener is None or (is_name and opener != "("):  # `E[1]` may be a step of the stage E
            return None
        if found := self._functions.find(word):
            is_product = is_name and self._multiplies(word, found[0][0])
            return None if is_product else self.call(partial(found[0][1], self))
        if opener == "(" and word.isalpha() and not is_name:
            raise self.error(
                f"unknown function '{word}'", _GUESSES.get(word.lower()) or suggestion(word, self._functions)
            )
        return None

    def _subscripted_probability(self, match: re.Match[str]) -> Term:
        """`P_A(B)`, `P_{A ∩ B}(C)` or `P₊(M)`."""
        start = self.at
        self.move_to(match.end())
        if not match["small"] and self.peek("{", "("):
            given = self.enclosed(self.expression)
        else:  # no event ends at a bracket, so the subscript is read by itself
            end = self.text.index("(", self.at)
            index = unicodedata.normalize("NFKC", match["small"] or "").replace("−", "-")
            head = f"{self.text[: match.start('small')]}{index}" if index else self.text[:end]
            part = Grammar(head, self.names, self.place, self._functions)
            part.meaning = self.meaning
            part.move_to(match.start("small") if index else self.at)
            given = part.expression()
            if not part.at_end:
                raise part.unexpected("'('", "put the condition in braces: P_{A ∩ B}(C)")
            self.move_to(end)
        if not self.peek("("):
            raise self.unexpected("'('")
        inner = cast(
            Probability | Distribution, self.enclosed(partial(self._functions.find("P")[0][1], self))
        )
        if inner.given:
            raise self.error("this probability has two conditions", "join them: P(C | A and B)", start)
        return self.term(replace(inner, given=Clause(self.event(given), given.text)), start)

    def expression(self) -> Term:
        return self.conjunction(self.commas())

    def commas(self) -> list[Term]:
        """What commas separate, with the outcomes of a sequence as one term."""
        terms: list[Term] = []
        while not terms or self.take(","):
            terms.append(self.disjunction(terms[-1] if terms else None))
        ambiguous.refuse_listed_sequences(terms, self.place)
        return terms

    def disjunction(self, before: Term | None = None) -> Term:
        """`before` is the term before a comma."""
        start = self.at

        def condition() -> Term:
            return sequences.sequence(self, before if self.at == start else None) or self.condition()

        terms = self.separated(lambda: self.conjunction(self.separated(condition, *AND)), *OR)
        return self._joined("or", terms, lambda events: Logic("or", events))

    def conjunction(self, terms: list[Term]) -> Term:
        """Terms that commas or `and` separate, as one."""
        return self._joined("and", terms, all_of)

    def _joined(self, op: str, terms: list[Term], join: Callable[[tuple[Event, ...]], Event]) -> Term:
        if len(terms) == 1:
            return terms[0]
        ambiguous.refuse_bare_numbers(terms, op, self.meaning, self.place)
        ambiguous.refuse_outcome_after_unequal(terms, self.place)
        return self.term(join(tuple(map(self.event, terms))), terms[0].start, op, *terms)

    def condition(self) -> Term:
        start = self.at
        if self.names.scenario.estimate and self.take("other data"):
            return self.term(Not(self.observed()), start)
        term = outcomes.bare_outcome(self) or spoken.numbered_outcome(self)
        if term is None and not self._is_stage_named_not() and self.take(*NOT_PREFIXES):
            term = self.nested(self.condition)
            return self.term(Not(self.event(term)), start, "not", term)
        term = (
            term
            or phrases.count_phrase(self, self.condition)
            or outcomes.barred_outcome(self)
            or self._comparison()
        )
        if "," in term.text:
            with self.blaming(start):
                ambiguous.refuse_tight_comma(term, self.meaning)
        for _ in range(2):  # the complement of an outcome A′ is A′′
            if not self.take(*self.not_suffixes):
                break
            if term.op in (PHRASE, SLICE):
                raise self.error(
                    f"'{self.since(start)}' is ambiguous: the complement may be of each step or of the whole",
                    f"write not ({term.text}), or name the outcome that each step has",
                    start,
                )
            term = self.term(Not(self.event(term)), start, "not", term)
        return term

    def _is_stage_named_not(self) -> bool:
        """Whether a "not" here begins a stage's name."""
        return bool(self.peek(*NOT_WORDS) and self.next_operand())

    def _comparison(self) -> Term:
        subject = self.sum()
        return self._for_slice(subject) if subject.op == SLICE else self._compared(subject)

    def _for_slice(self, subject: Term) -> Term:
        """`Day[1..3] = rain` holds for each of the steps, and `Day[1..2] = [rain, sun]` for each in turn."""
        first, start = subject.parts[0], subject.start
        if self.peek("!=", "≠", "<>", "not in", "∉", "is not") and not self.meaning.each_step:
            hint = f"write not any({subject.text} = …) for none of them, or not ({subject.text} = …)"
            raise self.error(f"'{subject.text} != …' is ambiguous: it may mean each step or some step", hint)
        steps = [part.node for part in subject.parts if isinstance(part.node, Step)]
        if self.peek("=") and self.peek("[", at=self.at + 1):
            self.take("=")
            self.take("[")
            wanted = outcomes.members(self, steps[0], "]")
            if len(wanted) != len(steps):
                raise self.error(
                    f"{subject.text} is {len(steps)} steps, and this lists {len(wanted)}", at=start
                )
            events: list[Event] = [Is(step, each) for step, each in zip(steps, wanted, strict=True)]
        elif (test := self._compared(first)) is first:
            return subject
        else:
            event = self.event(test)
            events = [_at_step(event, steps[0], step) for step in steps]
        return self.term(all_of(events), start, SLICE, *(self.term(event, start) for event in events))

    def _compared(self, subject: Term) -> Term:
        operands, start = [subject], subject.start
        if description := phrases.described(self, subject):
            return self.term(description, start, "is", subject)
        if sign := self.take("in", "∈", "not in", "∉", "is in", "is not in"):
            negated = sign in ("not in", "∉", "is not in")
            event = outcomes.membership(self, operands[0], negated)
            return self.term(event, start, "∉" if negated else "∈", *operands)
        links: list[Event] = []
        relations: list[Relation] = []
        while sign := self.take(*_RELATIONS):
            op, left, right_start = _RELATIONS[sign], operands[-1], self.at
            relations.append(op)
            is_equality = isinstance(left.node, Step) and op in ("=", "!=")
            if is_equality and (link := outcomes.equality(self, left, op == "!=")):
                links.append(link)
                operands.append(self.term(link, right_start))
                break
            operands.append(self.sum())
            if operands[-1].op == SLICE:
                self.quantity(operands[-1])
            with self.blaming(left.start):
                links.append(self.meaning.comparison(op, left, operands[-1]))
        if not links:
            return operands[0]
        term = self.term(all_of(links), start, relations[-1], *operands)
        with self.blaming(start):
            ambiguous.refuse_in_comparison(term, relations, self.meaning)
        return term
