"""Arithmetic over a scenario's names: stages, steps, constants and keywords."""

from __future__ import annotations

from probtree.errors import Place
from probtree.model.expressions import (
    ALWAYS,
    LAST,
    WHOLE,
    Data,
    Event,
    Expression,
    Measure,
    Operator,
    Quantity,
    Step,
    nodes,
)
from probtree.numbers import Number, exact_text
from probtree.query import thousands
from probtree.query.arithmetic import ArithmeticGrammar
from probtree.query.cursor import SIGN_HINTS
from probtree.query.meaning import Meaning
from probtree.query.names import Names, ambiguity
from probtree.query.terms import Term

_FARTHEST_STEP = 100_000
_BETWEEN_OUTCOMES = {
    "/": SIGN_HINTS["/"],
    "^": SIGN_HINTS["^"],
    "+": "for either event, write 'or'; to count an outcome, write count(…)",
    "*": "for both events, write 'and'; to count an outcome, write count(…)",
}


class QuantityGrammar(ArithmeticGrammar):
    def __init__(self, text: str, names: Names, place: Place | None) -> None:
        super().__init__(text, place)
        self.names = names
        self.meaning = Meaning(names)
        if names.scenario.conventions.colon_divides:
            self.PRODUCTS = {**self.PRODUCTS, ":": "/"}
        if names.operands.find("c"):  # then `2^c` is a power
            self.not_suffixes = tuple(suffix for suffix in self.not_suffixes if suffix != "^c")

    def event(self, term: Term) -> Event:
        with self.blaming(term.start):
            return self.meaning.event(term)

    def quantity(self, term: Term) -> Quantity:
        with self.blaming(term.start):
            return self.meaning.quantity(term)

    def combined(self, op: Operator, start: int, *parts: Quantity) -> Quantity:
        result = super().combined(op, start, *parts)
        if not isinstance(result, Number):
            for part in filter(thousands.is_round, parts):
                with self.blaming(start):
                    self.meaning.refuse_thousands_point(result, part)  # X - 1.000
                    if op in ("*", "/") and any(isinstance(node, Measure) for node in nodes(result)):
                        thousands.refuse_as_count(part)  # 10.000 * P(A)
        return result

    def next_operand(self) -> tuple[list[tuple[str, Quantity]], int] | None:
        """The stages or constants that the next words name, and where those end."""
        return self.longest(self.names.operands.longest, lambda text, _: self.names.operands.find(text))

    def operand(self) -> Term:
        start, word, named = self.at, self.word(), self.next_operand()
        named_end = named[1] if named else start
        is_one_word = named_end <= start + len(word)
        if word and is_one_word and (term := self.function_call(word, is_name=bool(named))):
            return term
        if term := self.numeral(named_end):
            return term
        if is_one_word and (keyword := self._keyword(word, is_name=bool(named))):
            self.move_to(start + len(word))
            return self.term(keyword, start)
        if named:
            self.move_to(named_end)
            return self._named(self.since(start), start)
        if self.peek("("):
            return self.bracketed(self.expression)
        if (quoted := self.take_quoted()) is not None:
            is_outcome = self.ends_event(self.at) and self.names.find_outcomes(quoted)
            if self.names.operands.find(quoted) and not is_outcome:
                return self._named(quoted, start)
            with self.blaming(start):
                return self.term(self.meaning.bare_outcome(quoted), start)
        if self.at_end or not word:
            raise self.unexpected("a name or a number" if self.names.stages else "a number")
        phrase = self.phrase()
        if self.names.find_outcomes(phrase):
            raise self.error(f"'{phrase}' is an outcome, not a number", self._hint_for_outcome(phrase), start)
        raise self.names.unknown_name(phrase).at(self.place.shifted(start))

    def expression(self) -> Term:
        """The loosest rule, which brackets hold."""
        return self.sum()

    def function_call(self, word: str, is_name: bool) -> Term | None:
        """The call that starts with this word. Functions take events, so the grammar of events reads them."""
        return None

    def _hint_for_outcome(self, outcome: str) -> str:
        before = self.text[: self.at].rstrip()[-1:]
        sign = self.peek("/", "^", "+", "*", at=self.at + len(outcome)) or before
        return _BETWEEN_OUTCOMES.get(sign, f"to count it, write count({outcome})")

    def _keyword(self, word: str, is_name: bool) -> Expression | None:
        scenario = self.names.scenario
        keyword = word if is_name else word.lower()
        if keyword == "last" and scenario.stages:
            return Step(LAST, -1)
        if keyword == "payoff" and scenario.payoff:
            return scenario.total_payoff()
        if keyword == "data" and scenario.estimate:
            return Data()
        if is_name:
            return None
        if keyword == "payoff":
            raise self.error("there is no payoff here", "give the amounts under the top-level key 'payoff'")
        return ALWAYS if keyword == "always" else None

    def _named(self, text: str, start: int) -> Term:
        found = self.names.operands.find(text)
        if len(found) > 1:
            raise ambiguity(text, [name for name, _ in found]).at(self.place.shifted(start))
        node = found[0][1]
        if not isinstance(node, Step):
            return self.term(node, start)
        if node.stage >= self.names.visible:
            raise self.names.too_early(text, node.stage).at(self.place.shifted(start))
        stage = self.names.stages[node.stage]
        if (node.position == WHOLE or not stage.repeats) and self.take("["):
            position = self.constant(self.nested(self.sum)).value
            self.expect("]")
            if position.denominator != 1 or not 0 < abs(position) <= (stage.most_steps or _FARTHEST_STEP):
                steps = f"1 to {stage.most_steps}" if stage.most_steps else "from 1"
                hint = f"its steps count {steps}, and -1 is the latest"
                raise self.error(f"{stage.name} has no step {exact_text(position)}", hint, start)
            node = Step(node.stage, int(position) if stage.repeats else 1)
        return self.term(node, start)
