"""The grammar of events and arithmetic, by recursive descent from the loosest operator."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import TypeVar

from probtree.errors import Place
from probtree.model.expressions import (
    ALWAYS,
    LAST,
    WHOLE,
    Data,
    Event,
    Expression,
    Logic,
    Not,
    Operator,
    Quantity,
    Relation,
    Step,
    all_of,
)
from probtree.numbers import Number, exact_text
from probtree.query import functions, outcomes
from probtree.query.cursor import AND, COMPLEMENT, OR, Cursor
from probtree.query.literals import (
    CURRENCY_SIGNS,
    MINUS_ONE,
    MINUS_SIGNS,
    combined,
    refuse_thousands_point,
    scan_number,
)
from probtree.query.meaning import Meaning, Term, refuse_lookalikes
from probtree.query.names import NOT_SIGNS, Names, ambiguity

MAX_NESTING = 50
_FARTHEST_STEP = 100_000
_RELATIONS: dict[str, Relation] = {
    "<=": "<=", ">=": ">=", "!=": "!=", "<>": "!=", "==": "=", "=": "=", "<": "<", ">": ">",
    "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=",
}  # fmt: skip
_PRODUCTS: dict[str, Operator] = {
    "*": "*", "×": "*", "·": "*", "⋅": "*", "/": "/", "÷": "/", "⁄": "/", "∕": "/", "mod": "mod",
}  # fmt: skip

_Item = TypeVar("_Item")


class Grammar(Cursor):
    def __init__(self, text: str, names: Names, place: Place | None) -> None:
        super().__init__(text, place)
        self.names = names
        self.meaning = Meaning(names)
        self._depth = 0
        self.in_list = False

    def term(self, node: Expression, start: int) -> Term:
        return Term(node, self.since(start), start)

    def event(self, term: Term) -> Event:
        with self.blaming(term.start):
            return self.meaning.event(term)

    def quantity(self, term: Term) -> Quantity:
        with self.blaming(term.start):
            return self.meaning.quantity(term)

    def separated(self, item: Callable[[], _Item], *separators: str) -> list[_Item]:
        items = [item()]
        while self.take(*separators):
            items.append(item())
        return items

    def joined(self, terms: list[Term]) -> Term:
        """Terms that commas or `and` part, as one."""
        return terms[0] if len(terms) == 1 else self.term(all_of(map(self.event, terms)), terms[0].start)

    def nested(self, inner: Callable[[], _Item]) -> _Item:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self.error(
                f"brackets and signs may nest at most {MAX_NESTING} deep", "write it more simply"
            )
        result = inner()
        self._depth -= 1
        return result

    # Events

    def commas(self) -> Term:
        return self.joined(self.separated(self.either, ","))

    def either(self) -> Term:
        terms = self.separated(lambda: self.joined(self.separated(self._condition, *AND)), *OR)
        if len(terms) == 1:
            return terms[0]
        for before, term in pairwise(terms):
            with self.blaming(term.start):
                self.meaning.refuse_loose_number(before, term)
        return self.term(Logic("or", tuple(map(self.event, terms))), terms[0].start)

    def _condition(self) -> Term:
        start = self.at
        term = outcomes.bare_outcome(self)
        if term is None and not self._starts_operand() and self.take("not", *NOT_SIGNS):
            return self.term(Not(self.event(self.nested(self._condition))), start)
        term = term or self._comparison()
        if "," in term.text:
            with self.blaming(start):
                self.meaning.refuse_tight_comma(term)
        if self.take(*COMPLEMENT):
            return self.term(Not(self.event(term)), start)
        return term

    def _starts_operand(self) -> bool:
        """Whether a "not" here begins a stage's name."""
        return bool(self.peek("not") and self.next_operand())

    def _comparison(self) -> Term:
        left = self.sum()
        start, links = left.start, []
        if sign := self.take("in", "∈", "not in", "∉"):
            return self.term(outcomes.membership(self, left, sign in ("not in", "∉")), start)
        while sign := self.take(*_RELATIONS):
            op = _RELATIONS[sign]
            if (
                isinstance(left.node, Step)
                and op in ("=", "!=")
                and (event := outcomes.equality(self, left, op == "!="))
            ):
                links.append(event)
                break
            right = self.sum()
            with self.blaming(left.start):
                refuse_lookalikes(right, is_in_chain=False)
                refuse_lookalikes(left, is_in_chain=bool(links))
                links.append(self.meaning.comparison(op, left, right))
            left = right
        return self.term(all_of(links), start) if links else left

    def constant(self, term: Term) -> Number:
        if not isinstance(term.node, Number):
            raise self.error(f"expected a plain number, but found '{term.text}'", at=term.start)
        with self.blaming(term.start):
            refuse_lookalikes(term, is_in_chain=False)
        return term.node

    def listed(self, item: Callable[[], _Item], closer: str) -> list[_Item]:
        outer, self.in_list = self.in_list, True
        items = [] if self.peek(closer) else self.separated(item, ",", ";")
        self.expect(closer)
        self.in_list = outer
        return items

    # Arithmetic

    def sum(self) -> Term:
        first = self._product()
        parts: list[Quantity] = []
        while sign := self.take("+", *MINUS_SIGNS):
            part = self.quantity(self._product())
            parts.append(part if sign == "+" else combined("*", MINUS_ONE, part))
        return self.operation("+", first.start, self.quantity(first), *parts) if parts else first

    def operation(self, op: Operator, start: int, *parts: Quantity) -> Term:
        with self.blaming(start):
            return self.term(combined(op, *parts), start)

    def _product(self) -> Term:
        term, depth = self._signed(), self._depth
        while sign := self.take(*_PRODUCTS):
            op, factors = _PRODUCTS[sign], [self.quantity(term), self.quantity(self.nested(self._signed))]
            while op == "*" and self.take("*", "×", "·", "⋅"):
                factors.append(self.quantity(self._signed()))
            term = self.operation(op, term.start, *factors)
            self._depth += not isinstance(term.node, Number)
        self._depth = depth
        return term

    def _signed(self) -> Term:
        start = self.at
        if sign := self.take("+", *MINUS_SIGNS):
            value = self.quantity(self.nested(self._signed))
            return self.term(value, start) if sign == "+" else self.operation("*", start, MINUS_ONE, value)
        base = self._primary()
        if self.take("^", "**"):
            return self.operation("^", start, self.quantity(base), self.quantity(self.nested(self._signed)))
        if small := self.take("²", "³"):
            return self.operation("^", start, self.quantity(base), Number(Fraction(2 if small == "²" else 3)))
        return base

    def _primary(self) -> Term:
        start = self.at
        named = self.next_operand()
        named_end = named[1] if named else start
        word = self.word()
        if word and named_end <= start + len(word) and self.peek("(", at=start + len(word)):
            if function := functions.find(word):
                self.move_to(start + len(word))
                self.expect("(")
                node = self.nested(lambda: function(self))
                self.expect(")")
                return self.term(node, start)
            if word.isalpha() and not named:
                raise self.error(f"unknown function '{word}'", functions.suggest(word))
        if (number := self._number(named_end)) is not None:
            return self.term(number, start)
        if named_end <= start + len(word) and (keyword := self._keyword(word, is_name=bool(named))):
            self.move_to(start + len(word))
            return self.term(keyword, start)
        if named:
            self.move_to(named_end)
            return self._operand(self.since(start), start)
        if self.take("("):
            inner = self.nested(self.commas)
            self.expect(")")
            return Term(
                inner.node, inner.text if isinstance(inner.node, Number) else self.since(start), start
            )
        if (quoted := self.take_quoted()) is not None:
            if self.names.operands.find(quoted) and not (
                self.ends_event(self.at) and self.names.find_outcomes(quoted)
            ):
                return self._operand(quoted, start)
            with self.blaming(start):
                return self.term(self.meaning.bare_outcome(quoted), start)
        if self.at_end or not word:
            raise self.unexpected("a name or a number" if self.names.stages else "a number")
        phrase = self.phrase()
        if self.names.find_outcomes(phrase):
            raise self.error(f"'{phrase}' is an outcome, not a number", self._hint_for_outcome(phrase))
        raise self.names.unknown_name(phrase).at(self.place.shifted(start))

    def _hint_for_outcome(self, outcome: str) -> str:
        sign = self.peek("/", "^", at=self.at + len(outcome))
        self.move_to(self.at + len(outcome) * bool(sign))
        return (sign and self.hint_for_sign()) or f"to count it, write count({outcome})"

    def _number(self, named_end: int) -> Number | None:
        start = self.at + (self.text[self.at : self.at + 1] in CURRENCY_SIGNS)
        with self.blaming(start):
            found = scan_number(self.text, start, not self.in_list)
        if found is None or found[1] < named_end:
            return None
        number, end = found
        self.move_to(end)
        self.take(*CURRENCY_SIGNS)
        joint = self.peek("in", "out of")
        after = self.skip_spaces(self.at + len(joint or ""))
        with self.blaming(after):
            whole = scan_number(self.text, after) if joint else None
            if whole is None:
                return number
            self.move_to(whole[1])
            refuse_thousands_point(self.since(after))
            share = combined("/", number, whole[0])
        assert isinstance(share, Number)
        return share._replace(typed=f"{number.typed or exact_text(number.value)} {joint} {self.since(after)}")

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

    def next_operand(self) -> tuple[list[tuple[str, Quantity]], int] | None:
        """The stages or constants that the next words name, and where those end."""
        return self.longest(self.names.operands.longest, lambda text, _: self.names.operands.find(text))

    def _operand(self, text: str, start: int) -> Term:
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
