"""The grammar of events, by recursive descent from the loosest operator."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from probtree.errors import Place, suggestion
from probtree.model.expressions import (
    Clause,
    Distribution,
    Event,
    Expression,
    Logic,
    Not,
    Probability,
    Relation,
    Step,
    all_of,
)
from probtree.query import ambiguous_events as ambiguous
from probtree.query import outcomes
from probtree.query.complements import NOT_PREFIXES, NOT_WORDS
from probtree.query.cursor import AND, OR
from probtree.query.names import Lexicon, Names
from probtree.query.quantities import QuantityGrammar
from probtree.query.terms import Term

_RELATIONS: dict[str, Relation] = {
    "<=": "<=", ">=": ">=", "!=": "!=", "<>": "!=", "==": "=", "=": "=", "<": "<", ">": ">",
    "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!=",
}  # fmt: skip

_SUBSCRIPTED_P = re.compile("(?i:pr?)(?:_|(?P<small>[₀-₉₊₋ₙᵢ]+) ?(?=[(]))")

# Reads what stands between a function's brackets.
Function = Callable[["Grammar"], Expression]


class Grammar(QuantityGrammar):
    def __init__(self, text: str, names: Names, place: Place | None, functions: Lexicon[Function]) -> None:
        super().__init__(text, names, place)
        self._functions = functions

    def function_call(self, word: str, is_name: bool) -> Term | None:
        if (
            not is_name
            and (match := _SUBSCRIPTED_P.match(self.text, self.at))
            and "(" in self.text[match.end() :]
        ):
            return self._subscripted_probability(match)
        opener = self.peek("(", "[", "{", at=self.at + len(word))
        if opener is None or (is_name and opener != "("):  # `E[1]` may be a step of the stage E
            return None
        if found := self._functions.find(word):
            return self.call(partial(found[0][1], self))
        if opener == "(" and word.isalpha() and not is_name:
            raise self.error(f"unknown function '{word}'", suggestion(word, self._functions))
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
        return self.conjunction(self.separated(self.disjunction, ","))

    def disjunction(self) -> Term:
        terms = self.separated(lambda: self.conjunction(self.separated(self._condition, *AND)), *OR)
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

    def _condition(self) -> Term:
        start = self.at
        term = outcomes.bare_outcome(self)
        if term is None and not self._is_stage_named_not() and self.take(*NOT_PREFIXES):
            term = self.nested(self._condition)
            return self.term(Not(self.event(term)), start, "not", term)
        term = term or outcomes.barred_outcome(self) or self._comparison()
        if "," in term.text:
            with self.blaming(start):
                ambiguous.refuse_tight_comma(term, self.meaning)
        if self.take(*self.not_suffixes):
            return self.term(Not(self.event(term)), start, "not", term)
        return term

    def _is_stage_named_not(self) -> bool:
        """Whether a "not" here begins a stage's name."""
        return bool(self.peek(*NOT_WORDS) and self.next_operand())

    def _comparison(self) -> Term:
        operands = [self.sum()]
        start = operands[0].start
        if sign := self.take("in", "∈", "not in", "∉"):
            negated = sign in ("not in", "∉")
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
            with self.blaming(left.start):
                links.append(self.meaning.comparison(op, left, operands[-1]))
        if not links:
            return operands[0]
        term = self.term(all_of(links), start, relations[-1], *operands)
        with self.blaming(start):
            ambiguous.refuse_in_comparison(term, relations, self.meaning)
        return term
