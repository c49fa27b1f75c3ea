"""Arithmetic over a scenario's names: stages, steps, constants and keywords."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from probtree.errors import Place, ProbtreeError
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
    contains,
    varies,
)
from probtree.model.scenario import Definition, Stage
from probtree.numbers import Number, exact_text
from probtree.query import thousands
from probtree.query.ambiguous_arithmetic import either
from probtree.query.arithmetic import RANGE_SIGNS, ArithmeticGrammar
from probtree.query.cursor import SIGN_HINTS, SUBSCRIPTS
from probtree.query.grammar.meaning import Meaning
from probtree.query.named_numbers import NamedPosition, with_name
from probtree.query.names import Lexicon, Names, ambiguity
from probtree.query.terms import NUMERAL, SLICE, Term

_FARTHEST_STEP = 100_000
_LONGEST_STAGE = 80  # characters
_PLAIN_POSITION = re.compile(rf"[{SUBSCRIPTS}]{{1,9}}(?![ₙᵢ₊₋])|-?[0-9]{{1,9}}(?=\])")
_SUBSCRIPT = re.compile(rf"([{SUBSCRIPTS}ₙᵢ₊₋]{{1,9}})|_([^\W_]+)|_\{{([^{{}}]+)\}}")
_BEFORE_FACTOR = re.compile(r"(\*\*|[/÷⁄∕^√])\s*$")
_RUNS_ON = re.compile(r"_(\d+|[^\W\d_]+(?=[-−+]))((?<=\d)[^\W\d_]+\b|(?<=\D)[-−+]\d+)")  # `X_2n`, `X_n+1`
_LETTER_SUBSCRIPT = re.compile("[_ₙᵢ]")
_BETWEEN_OUTCOMES = {
    "/": SIGN_HINTS["/"],
    "^": SIGN_HINTS["^"],
    "+": "for either event, write 'or'; to count an outcome, write count(…)",
    "*": "for both events, write 'and'; to count an outcome, write count(…)",
}


_Found = TypeVar("_Found")
_Named = tuple[list[tuple[str, Quantity | Definition]], int]


class _UnusableDefinition(ProbtreeError):
    """It names the innermost definition that has a fault."""


class QuantityGrammar(ArithmeticGrammar):
    def __init__(self, text: str, names: Names, place: Place | None) -> None:
        super().__init__(text, place)
        self.names = names
        self.meaning = Meaning(names)
        self._operands: dict[int, _Named | None] = {}  # by where they start
        self.named_numbers = 0  # how many were read
        conventions = names.scenario.conventions.as_typed
        self.comma_is_usual = conventions.decimal_mark == ","
        if conventions.colon_divides:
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
            for part in filter(self._may_be_thousands, parts):
                with self.blaming(start):
                    self.meaning.refuse_thousands_point(result, part)  # X - 1.000
                    if op in ("*", "/") and contains(result, Measure):
                        thousands.refuse_as_count(part)  # 10.000 * P(A)
        return result

    def _may_be_thousands(self, part: Quantity) -> bool:
        """Where decimals take a comma, so may any `1.234` that is typed with a point."""
        digits = thousands.doubtful_digits(part)
        return thousands.is_round(part) or bool(self.comma_is_usual and digits and digits in self.text)

    def longest(
        self,
        find: Callable[[str, int], _Found | None],
        *lexicons: Lexicon[int] | Lexicon[Quantity | Definition],
    ) -> tuple[_Found, int] | None:
        """What `find` makes of the longest run of whole words from here, and where that ends."""
        most = max([lexicon.longest_from(self.text[self.at : self.at + 1]) for lexicon in lexicons])
        # Runs of spaces, accents typed apart and a spelt-out "not" make a name longer than its tidied form.
        for end in reversed(self.word_ends(2 * most + 8)) if most else ():
            if found := find(self.text[self.at : end], end):
                return found, end
        return None

    def next_operand(self) -> _Named | None:
        """The stages or constants that the next words name, and where those end."""
        if self.at not in self._operands:
            found = self.longest(lambda text, _: self.names.operands.find(text), self.names.operands)
            self._operands[self.at] = found or self._stage_before_subscript() or self._first_of_letters()
        return self._operands[self.at]

    def _stage_before_subscript(self) -> _Named | None:
        """The `Day` of `Dayₙ` or `Day_{k + 1}`, where no word ends."""
        sign = _LETTER_SUBSCRIPT.search(self.text, self.at, self.at + _LONGEST_STAGE)
        found = self.names.operands.find(self.text[self.at : sign.start()]) if sign else []
        is_repeated = any(isinstance(step, Step) and step.position == WHOLE for _, step in found)
        return (found, sign.start()) if sign and is_repeated else None

    def _first_of_letters(self) -> _Named | None:
        """The `p` of `pq`, where that word means nothing else."""
        word, operands = self.word(), self.names.operands
        is_letters = word and all(letter in dict(operands.alike(letter)) for letter in word)
        if not is_letters or self.names.outcomes.alike(word) or self.peek("in", "mod", "not"):
            return None
        return operands.find(word[0]), self.at + 1

    def signed(self) -> Term:
        """With the factors that follow it without a sign: `2X`, `2p(1 - p)`, `P(A)P(B)`."""
        factors = [super().signed()]
        while self._has_unsigned_factor(factors[-1]):
            factors.append(super().signed())
        if len(factors) == 1:
            return factors[0]
        first, rest = factors[0].text, self.since(factors[1].start)
        if match := _BEFORE_FACTOR.search(self.text, 0, factors[0].start + bool(re.match("√[^(]", first))):
            sign, first = match[1], first.removeprefix(match[1])
            raise self.error(
                f"'{sign}{self.since(factors[0].start).removeprefix(sign)}' is ambiguous: it needs brackets",
                f"write {sign}({first} * {rest}) or {sign}{first} * {rest}",
                factors[0].start,
            )
        return self.operation("*", *factors)

    def _has_unsigned_factor(self, last: Term) -> bool:
        is_tight, word = self.at == self.end_of_last, self.word()
        if not (word or self.peek("(")) or not isinstance(last.node, Quantity) or self.ends_event(self.at):
            return False
        if self.peek("("):  # but not a congruence's `(mod 2)`, the 3 that recurs in `0.1(3)`, or `0.3 (30%)`
            is_remark = not is_tight or re.match(r"\((\d+|[\d.,]+ ?%)\)", self.text[self.at :])
            return not ((is_remark and last.op == NUMERAL) or self.peek("mod", at=self.at + 1))
        if named := self.next_operand():
            meaning = named[0][0][1]
            is_fixed = not isinstance(meaning, Definition) and not varies(meaning)
            if is_fixed or is_tight:
                return word[:1].isalpha()
        return word[:1].isalpha() and self.is_call(word)

    def is_call(self, word: str) -> bool:
        return False

    def defined(self, definition: Definition) -> Expression:
        """What a name from `define` stands for. It may be an event, so the grammar of events reads it."""
        raise self.error(f"write {definition.name} between square brackets, not as a subscript")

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
            return self.term(self.observed() if keyword == Data() else keyword, start)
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

    def observed(self) -> Data:
        """After the word `data`, which may go on as `data ± 0.005`."""
        if not self.take("±", "+/-"):
            return Data()
        margin = self.sum()
        if not isinstance(margin.node, Number) or margin.node.value <= 0:
            raise self.error("a margin must be a number above 0", at=margin.start)
        return Data(margin.node)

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
        if word == "utility" and scenario.utility and not is_name:
            return scenario.total_utility()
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
        node: Expression | Definition = found[0][1]
        if isinstance(node, Definition):
            try:
                node = self.defined(node)
            except ProbtreeError as error:
                cause, _, hint = error.diagnostics[0]
                if not isinstance(error, _UnusableDefinition):
                    cause = f"'{text}' cannot be used: {cause}"
                raise _UnusableDefinition(cause, self.place.shifted(start), hint) from None
        if isinstance(node, Number):
            self.named_numbers += 1
            return self.term(with_name(node, found[0][0]), start)
        if not isinstance(node, Step):
            return self.term(node, start)
        if node.stage >= self.names.visible:
            raise self.names.too_early(text, node.stage).at(self.place.shifted(start))
        stage = self.names.stages[node.stage]
        if node.position == WHOLE and _SUBSCRIPT.match(self.text, self.end_of_last):
            node = Step(node.stage, self.position(stage, start))
        elif (node.position == WHOLE or not stage.repeats) and self.take("["):
            first = self.position(stage, start)
            last = self.position(stage, start) if self.take(*RANGE_SIGNS) else None
            self.expect("]")
            if last is not None:
                return self._slice(node.stage, range(first, last + 1), start)
            node = Step(node.stage, first)
        return self.term(node, start)

    def position(self, stage: Stage, start: int) -> int:
        """A step's number, as a subscript or between brackets."""
        if digits := _PLAIN_POSITION.match(self.text, self.at):
            self.move_to(digits.end())
            number = Number(Fraction(int(unicodedata.normalize("NFKC", digits[0]))))
        elif small := _SUBSCRIPT.match(self.text, self.at):
            if doubt := _RUNS_ON.match(self.text, self.at):
                whole, short = f"{stage.name}[{doubt[1]}{doubt[2]}]", f"{stage.name}[{doubt[1]}] {doubt[2]}"
                with self.blaming(start):
                    raise either(f"{stage.name}{doubt[0]}", "the subscript needs braces", whole, short)
            self.move_to(small.end())
            index = unicodedata.normalize("NFKC", small[small.lastindex or 0])
            part = QuantityGrammar(index, self.names, self.place.shifted(small.start()))
            number = part.constant(part.sum())
            if not part.at_end:
                raise part.unexpected("a step's number")
        else:
            number = self.constant(self.nested(self.sum))
        return self.checked_position(stage, number, start)

    def checked_position(self, stage: Stage, number: Number, start: int) -> int:
        position = number.value
        if position.denominator != 1 or not 0 < abs(position) <= (stage.most_steps or _FARTHEST_STEP):
            steps = f"1 to {stage.most_steps}" if stage.most_steps else "from 1"
            hint = f"its steps count {steps}, and -1 is the latest"
            raise self.error(f"{stage.name} has no step {exact_text(position)}", hint, start)
        return NamedPosition.of(number) if stage.repeats else 1

    def _slice(self, stage: int, positions: range, start: int) -> Term:
        if not positions or 0 in positions:
            hint = "write it like [1..3], or [-3..-1] for the latest three"
            raise self.error("a range of steps must rise, and count from one end", hint, start)
        parts = [self.term(Step(stage, position), start) for position in positions]
        return self.term(parts[0].node, start, SLICE, *parts)
