"""The one grammar for arithmetic, by recursive descent from the loosest operator.

It knows numbers only. Subclasses add operands: a scenario's names, or the looser spellings of students.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Literal, TypeVar

from probtree.errors import Place, ProbtreeError
from probtree.model.arithmetic import MINUS_ONE, Budget, combined, selections
from probtree.model.expressions import Expression, Operator, Quantity
from probtree.numbers import Number
from probtree.query import ambiguous_arithmetic as ambiguous
from probtree.query import thousands
from probtree.query.cursor import SUPERSCRIPTS, Cursor
from probtree.query.literals import CURRENCY_SIGNS, MINUS_SIGNS, ScannedNumber, scan_number
from probtree.query.named_numbers import with_names_of
from probtree.query.terms import BRACKETS, FREQUENCY, NUMERAL, Term

MAX_NESTING = 50
RANGE_SIGNS = ("...", "..", "…")
CLOSERS = {"(": ")", "[": "]", "{": "}"}

_SUPERSCRIPT = re.compile(f"[⁻⁺]?[{SUPERSCRIPTS}]{{1,9}}")

_Item = TypeVar("_Item")


class ArithmeticGrammar(Cursor):
    PRODUCTS: Mapping[str, Operator] = {
        "*": "*", "×": "*", "·": "*", "⋅": "*", "/": "/", "÷": "/", "⁄": "/", "∕": "/", "mod": "mod",
    }  # fmt: skip

    def __init__(self, text: str, place: Place | None = None) -> None:
        super().__init__(text, place)
        self.budget = Budget()
        self.numerals: list[ScannedNumber] = []  # all that were read, in order
        self.comma_is_decimal = True
        self.comma_is_usual = False  # as the decimal mark of the file's language
        self._depth = 0

    # Building terms

    def term(self, node: Expression, start: int, op: str = "", *parts: Term) -> Term:
        return Term(node, self.since(start), start, op, parts)

    def quantity(self, term: Term) -> Quantity:
        if not isinstance(term.node, Quantity):
            raise self.error(f"'{term.text}' is not a number", at=term.start)
        return term.node

    def constant(self, term: Term) -> Number:
        if not isinstance(term.node, Number):
            raise self.error(f"expected a plain number, but found '{term.text}'", at=term.start)
        with self.blaming(term.start):
            ambiguous.refuse_dash_as_range(term)
        return term.node

    def combined(self, op: Operator, start: int, *parts: Quantity) -> Quantity:
        with self.blaming(start):
            result = combined(op, *parts, budget=self.budget)
            return with_names_of(thousands.with_doubt(result, parts), op, parts)

    def operation(self, op: Operator, *parts: Term) -> Term:
        start = parts[0].start
        return self.term(self.combined(op, start, *map(self.quantity, parts)), start, op, *parts)

    # Lists and nesting

    def separated(self, item: Callable[[], _Item], *separators: str) -> list[_Item]:
        items = [item()]
        while self.take(*separators):
            items.append(item())
        return items

    def listed(self, item: Callable[[], _Item], closer: str) -> list[_Item]:
        """The items up to `closer`. Where semicolons separate them, a comma between digits is a decimal comma."""
        inside = self.text[self.at : max(self.at, self.text.find(closer, self.at))]
        outer, self.comma_is_decimal = self.comma_is_decimal, ";" in inside
        items = [] if self.peek(closer) else self.separated(item, ",", ";")
        self.comma_is_decimal = outer
        return items

    def nested(self, inner: Callable[[], _Item]) -> _Item:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self.error(
                f"brackets and signs may nest at most {MAX_NESTING} deep", "write it more simply"
            )
        result = inner()
        self._depth -= 1
        return result

    def enclosed(self, inner: Callable[[], _Item]) -> _Item:
        """What stands between the bracket that comes next and its partner."""
        closer = CLOSERS[self.text[self.at]]
        self.move_to(self.at + 1)
        result = self.nested(inner)
        self.expect(closer)
        return result

    # Operators, from the loosest

    def sum(self) -> Term:
        terms = [self._product()]
        if not self.peek("+", *MINUS_SIGNS):
            return terms[0]
        parts = [self.quantity(terms[0])]
        while sign := self.take("+", *MINUS_SIGNS):
            terms.append(self._product())
            part = self.quantity(terms[-1])
            parts.append(part if sign == "+" else self.combined("*", terms[-1].start, MINUS_ONE, part))
        start = terms[0].start
        term = self.term(self.combined("+", start, *parts), start, "+", *terms)
        with self.blaming(start):
            ambiguous.refuse_in_sum(term)
        return term

    def product_operator(self) -> Operator | None:
        """The operator that comes next, which is not yet taken."""
        sign = self.peek(*self.PRODUCTS)
        return self.PRODUCTS[sign] if sign else None

    def _product(self) -> Term:
        term, depth = self._frequency(), self._depth
        while op := self.product_operator():
            self.take(*self.PRODUCTS)
            parts = [term, self.nested(self.divisor if op == "/" else self._frequency)]
            while op == "*" and self.product_operator() == "*":
                self.take(*self.PRODUCTS)
                parts.append(self._frequency())
            term = self.operation(op, *parts)
            with self.blaming(term.start):
                ambiguous.refuse_in_product(term)
            self._depth += not isinstance(term.node, Number)
        self._depth = depth
        return term

    def divisor(self) -> Term:
        return self._frequency()

    def frequency_word(self, left: Term) -> str | None:
        return self.peek("in", "out of") if isinstance(left.node, Number) else None

    def _frequency(self) -> Term:
        """`3 in 10^5`. Powers bind tighter than `in`, and products looser."""
        left = self.signed()
        word, resume = self.frequency_word(left), self.end_of_last
        if word is None or self.peek("{", "[", at=self.at + len(word)):
            return left
        self.take(word)
        right = self.signed()
        if self.peek(*RANGE_SIGNS):  # as in `Die + 1 in 2..4`
            self.move_to(resume)
            return left
        with self.blaming(right.start):
            thousands.refuse_as_count(right.node)
        node = self.operation("/", left, right).node
        if isinstance(node, Number) and left.op == right.op == NUMERAL:
            node = node._replace(typed=f"{self.constant(left).typed or left.text} {word} {right.text}")
        return self.term(node, left.start, FREQUENCY, left, right)

    def signed(self) -> Term:
        start = self.at
        if sign := self.take("+", *MINUS_SIGNS):
            operand = self.nested(self.signed)
            value = self.quantity(operand)
            return self.term(
                value if sign == "+" else self.combined("*", start, MINUS_ONE, value), start, "sign", operand
            )
        base = self._root() if self.peek("√") else self.postfixed(self.operand())
        if not isinstance(base.node, Quantity):  # an event, which `^c` may follow
            return base
        if self.take("^", "**"):
            exponent = self.nested(self.signed)
        elif small := _SUPERSCRIPT.match(self.text, self.at):
            self.move_to(small.end())
            digits = unicodedata.normalize("NFKC", small[0]).replace("−", "-")
            exponent = self.term(Number(Fraction(digits)), small.start())
        else:
            return base
        term = self.operation("^", base, exponent)
        with self.blaming(start):
            ambiguous.refuse_in_power(term)
        return term

    def _root(self) -> Term:
        start = self.at
        self.take("√")
        under = self.nested(self._root if self.peek("√") else lambda: self.postfixed(self.operand()))
        return self.term(_square_root(self, under), start)

    def postfixed(self, term: Term) -> Term:
        if not self.text.startswith("!", self.end_of_last) or self.peek("!="):
            return term
        self.take("!")
        size = self.constant(term).value
        with self.blaming(term.start):
            return self.term(selections(size, size, self.budget, is_ordered=True), term.start, "!", term)

    # Operands

    def operand(self) -> Term:
        if term := self.numeral():
            return term
        word = self.word()
        if word.lower() in FUNCTIONS and self.peek("(", at=self.at + len(word)):
            return self.call(partial(FUNCTIONS[word.lower()], self))
        if self.peek("("):
            return self.bracketed(self.sum)
        raise self.unexpected("a number")

    def call(self, arguments: Callable[[], Expression]) -> Term:
        """The function whose name comes next."""
        start = self.at
        self.move_to(start + len(self.word()))
        return self.term(self.enclosed(arguments), start)

    def bracketed(self, rule: Callable[[], Term]) -> Term:
        start = self.at
        inner = self.enclosed(rule)
        return self.term(inner.node, start, BRACKETS, inner)

    def numeral(self, rival_end: int = 0) -> Term | None:
        """The number that comes next, unless a name that reaches to `rival_end` is longer."""
        start = self.at
        first = start + self.text.startswith(tuple(CURRENCY_SIGNS), start)
        try:
            found = scan_number(self.text, first, self.comma_is_decimal, comma_is_usual=self.comma_is_usual)
        except ProbtreeError as error:
            if rival_end > start:
                return None
            raise error.at(self.place.shifted(first)) from None
        if found is None or found.end < rival_end:
            return None
        self.numerals.append(found)
        self.move_to(found.end)
        self.take(*CURRENCY_SIGNS)
        return self.term(found.number, start, NUMERAL)


def _square_root(grammar: ArithmeticGrammar, term: Term) -> Quantity:
    return grammar.combined("^", term.start, grammar.quantity(term), Number(Fraction(1, 2)))


def _logarithm(grammar: ArithmeticGrammar, base: int | None = None) -> Expression:
    start, parts = grammar.at, [grammar.quantity(grammar.sum())]
    if base:
        parts.append(Number(Fraction(base)))
    elif grammar.take(",", ";"):
        parts.append(grammar.constant(grammar.sum()))
    return grammar.combined("log", start, *parts)


def _extreme(op: Literal["min", "max"], grammar: ArithmeticGrammar) -> Expression:
    return grammar.operation(op, *grammar.separated(grammar.sum, ",", ";")).node


def _selections(grammar: ArithmeticGrammar, *, is_ordered: bool) -> Expression:
    start = grammar.at
    numbers = [grammar.constant(term).value for term in grammar.listed(grammar.sum, ")")]
    if len(numbers) != 2:
        raise grammar.error("this takes two numbers", "write it like nCr(10, 3)", start)
    with grammar.blaming(start):
        return selections(numbers[0], numbers[1], grammar.budget, is_ordered=is_ordered)


# By their names in lower case. Each reads what stands between its brackets.
FUNCTIONS: dict[str, Callable[[ArithmeticGrammar], Expression]] = {
    "abs": lambda grammar: grammar.operation("abs", grammar.sum()).node,
    "sqrt": lambda grammar: _square_root(grammar, grammar.sum()),
    "exp": lambda grammar: grammar.operation("exp", grammar.sum()).node,
    **dict.fromkeys(("log", "ln"), _logarithm),
    **{f"log{base}": partial(_logarithm, base=base) for base in (2, 10)},
    "min": partial(_extreme, "min"),
    "max": partial(_extreme, "max"),
    **dict.fromkeys(("c", "ncr", "choose", "binom"), partial(_selections, is_ordered=False)),
    "npr": partial(_selections, is_ordered=True),
}
