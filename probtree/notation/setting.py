"""Nodes as a row of styled spans and stacked fractions: the one place that adds brackets, signs and language.

Each writer only spells these pieces in its own format.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from itertools import chain
from string import Formatter
from typing import Literal, NamedTuple, TypeAlias, cast

from probtree.notation.conventions import ENGLISH, Conventions
from probtree.notation.names import translatable
from probtree.notation.nodes import (
    Applied,
    Bracketed,
    Choose,
    CommonFraction,
    Complement,
    Equation,
    Joined,
    Juxtaposed,
    Message,
    Negative,
    Node,
    Numeral,
    Power,
    Product,
    Quotient,
    Root,
    Script,
    Sequenced,
    Span,
    Subscripted,
    Sum,
    applied,
    message,
    sign,
    whole,
)

Stacking = Literal["none", "quotients", "fractions"]  # "fractions" stacks quotients too

SCRIPTS: dict[Script, dict[str, str]] = {
    "sup": dict(zip("0123456789+-−nc", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿᶜ", strict=True)),
    "sub": dict(zip("0123456789+-−ni", "₀₁₂₃₄₅₆₇₈₉₊₋₋ₙᵢ", strict=True)),
}

_MOST_UNGROUPED = 4  # digits
_HYPHEN_FOR_MINUS = re.compile(r"^-(?=[\d$£€])|(?<!-)-$")  # in a name: `-`, `T-`, `-5`

_ONE_WORD = re.compile(r".|[^\W\d][\w'’-]*")
_TYPED_COMPLEMENT = re.compile(
    r"^¬ ?(?P<name>\w[\w -]*)$|(?:(?<!\w)¬|^(?:~|not |non |nicht )(?=\w+$))(?P<symbol>[A-Z][A-Z\d]?)(?![\w'])"
    r"|(?<!\w)(?P<barred>[ĀĒḠĪŌŪȲ]|[A-Z][\u0304\u0305])(?!\w)"
)


class Stack(NamedTuple):
    top: tuple[Span, ...]
    bottom: tuple[Span, ...]


class Binomial(Stack):
    """In tall brackets, and with no bar."""


Piece: TypeAlias = Span | Stack


def pieces(node: Node, conventions: Conventions = ENGLISH) -> list[Piece]:
    return _Setter(conventions, "fractions" if conventions.stacks_fractions else "quotients").set(node)


def spans(node: Node, conventions: Conventions = ENGLISH, has_long_bars: bool = True) -> list[Span]:
    """On one line, with nothing stacked. Plain text has no bar that would pass clearly over several words."""
    return cast(list[Span], _Setter(conventions, "none", has_long_bars).set(node))


class _Setter(NamedTuple):
    conventions: Conventions
    stacking: Stacking
    has_long_bars: bool = True
    is_argument: bool = False  # where a comma parts arguments, and so cannot group digits
    is_formula: bool = False  # where "and" and "or" may be ∩ and ∪

    def set(self, node: Node) -> list[Piece]:
        match node:
            case str():
                if "-" in node:
                    node = _HYPHEN_FOR_MINUS.sub(self.conventions.minus, node)
                if self.conventions.retypes_names and (typed := _TYPED_COMPLEMENT.search(node)):
                    return self._retyped(typed)
                return [Span(node)] if node else []
            case Span():
                return [node]
            case Numeral():
                return self._numeral(node)
            case Equation(sides):
                row: list[Piece] = []
                for relation, side in sides:
                    if relation:
                        row.append(sign(f" {relation} " if row else f"{relation} "))
                    row += self.set(side)
                return row
            case CommonFraction(top, bottom):
                if self.stacking == "fractions":
                    return [self._stack(top, bottom)]
                above, below = (
                    self._within(top, _is_sum(top)),
                    self._within(bottom, isinstance(bottom, Sum | Product)),
                )
                return [*above, sign("/"), *below]
            case Choose(size, chosen):
                if self.stacking == "none":
                    return self.set(applied("C", size, chosen))
                return [Binomial(*self._stack(size, chosen))]
            case Joined():
                return self._joined(node)
            case Applied():
                return self._applied(node)
            case Product(factors):
                parts = (
                    self._within(f, _is_sum(f) or (i > 0 and _is_negative(f))) for i, f in enumerate(factors)
                )
                return list(chain(*parts)) if isinstance(node, Juxtaposed) else _between(self._times, parts)
            case Sum(terms):
                return [*self.set(terms[0]), *(piece for term in terms[1:] for piece in self._added(term))]
            case Negative(of):
                return [sign(self.conventions.minus), *self._within(of, _is_sum(of) or _is_negative(of))]
            case Quotient():
                return self._quotient(node)
            case Power(base, exponent):
                return [*self._within(base, not _is_atom(base)), *self._script(exponent, "sup")]
            case Root(of):
                return [sign("√"), *self._within(of, True)]
            case Subscripted(base, index):
                return [*self.set(base), *self._script(index, "sub")]
            case Complement(of):
                return self._complement(of)
            case Bracketed(inside, brackets):
                # Brackets are one line high.
                inner = self._replace(stacking="quotients") if self.stacking == "fractions" else self
                return [sign(brackets[0]), *inner.set(inside), sign(brackets[1])]
            case Sequenced(parts):
                return [piece for part in parts for piece in self.set(part)]
        assert isinstance(node, Message)
        return self._replace(is_formula=False)._message(node)

    @property
    def _times(self) -> Span:
        return sign(f" {self.conventions.choice('times')} ")

    def _within(self, node: Node, needs_brackets: bool) -> list[Piece]:
        return self.set(Bracketed(node) if needs_brackets else node)

    def _numeral(self, numeral: Numeral) -> list[Piece]:
        units, point, decimals = numeral.digits.partition(".")
        is_long = len(units) > _MOST_UNGROUPED and self.conventions.groups_digits and not self.is_argument
        if numeral.is_grouped or is_long:
            units = f"{Decimal(units):,}".replace(",", self.conventions.thousands_mark)
        row: list[Piece] = [Span(units + (point and self.conventions.decimal_mark) + decimals, "number")]
        if numeral.power:
            row += [self._times, *self.set(Power(whole(10), whole(numeral.power)))]
        return [*row, sign(self.conventions.percent_sign)] if numeral.is_percent else row

    def _applied(self, node: Applied) -> list[Piece]:
        stacking: Stacking = "none" if self.stacking == "none" else "quotients"
        inner = _Setter(self.conventions, stacking, self.has_long_bars, is_argument=True, is_formula=True)
        function, argument = self.set(translatable(node.function)), inner.set(node.argument)
        if node.given and node.function == "P" and self.conventions.choice("given") == "subscript":
            function += map(_lowered, inner._on_one_line(node.given))
        elif node.given:
            argument += [sign(" | "), *inner.set(node.given)]
        return [*function, sign("("), *argument, sign(")")]

    def _complement(self, event: Node) -> list[Piece]:
        mark = "word" if _has_words(event) else self.conventions.choice("not")
        operand, formula = event if _is_atom(event) else Bracketed(event), self._replace(is_formula=True)
        if mark == "bar":
            base, index = (event.base, event.index) if isinstance(event, Subscripted) else (event, "")
            row = formula._on_one_line(base)
            is_short = _ONE_WORD.fullmatch("".join(span.text for span in row)) and not any(
                s.script for s in row
            )
            if (is_short or self.has_long_bars) and not any(span.bar for span in row):
                return [*(span._replace(bar=True) for span in row), *self._script(index, "sub")]
        elif mark == "¬":
            return [sign("¬"), *formula.set(operand)]
        elif mark != "word":
            return [*formula.set(operand), sign("′") if mark == "prime" else Span("c", script="sup")]
        return self._message(message("not {event}", event=operand))

    def _retyped(self, typed: re.Match[str]) -> list[Piece]:
        """Text with an author's `¬A`, `not A` or `Ā` in it, in the convention that holds."""
        before, after = typed.string[: typed.start()], typed.string[typed.end() :]
        return [
            *([Span(before)] if before else []),
            *self._complement(_complemented(typed)),
            *self.set(after),
        ]

    def _on_one_line(self, node: Node) -> list[Span]:
        return cast(list[Span], self._replace(stacking="none").set(node))

    def _added(self, term: Node) -> list[Piece]:
        """`+ 2`, or `− 2` in place of `+ -2`."""
        if isinstance(term, Negative):
            return [sign(" − "), *self._within(term.of, _is_sum(term.of) or _is_negative(term.of))]
        first, *rest = row = self.set(term) or [Span("")]
        return [sign(" − "), *rest] if first == sign(self.conventions.minus) else [sign(" + "), *row]

    def _quotient(self, quotient: Quotient) -> list[Piece]:
        top, bottom = quotient.top, quotient.bottom
        if self.stacking != "none" and not isinstance(bottom, Choose):  # which is a stack itself
            return [self._stack(top, bottom)]
        is_compound = _is_sum(bottom) or _has_slash(bottom) or _is_product(bottom)
        return [
            *self._within(top, _is_sum(top) or _has_slash(top)),
            sign(" / "),
            *self._within(bottom, is_compound),
        ]

    def _stack(self, top: Node, bottom: Node) -> Stack:
        # A stack within a stack would be too small to read.
        return Stack(tuple(spans(top, self.conventions)), tuple(spans(bottom, self.conventions)))

    def _script(self, node: Node, script: Script) -> list[Piece]:
        row = spans(node, self.conventions)
        if script == "sup" and any(span.script for span in row):
            return [sign("^"), sign("("), *row, sign(")")]
        return [span._replace(script=script) for span in row]

    def _joined(self, node: Joined) -> list[Piece]:
        is_formula = node.by == "joint" or (self.is_formula and node.by != "list")
        if is_formula and self.conventions.choice("and") == "∩":
            inner = self._replace(is_formula=True)
            parts = (inner._within(p, isinstance(p, Joined | Equation | Message)) for p in node.parts)
            return _between(sign(" ∪ " if node.by == "or" else " ∩ "), parts)
        if node.by in ("joint", "list"):
            rows = list(map(self.set, node.parts))
            has_numbers = (
                node.by == "list" and self.conventions.decimal_mark == "," and any(map(_has_number, rows))
            )
            return _between(sign(self.conventions.choice("semicolon") if has_numbers else ", "), rows)
        first, *others = (
            Bracketed(part) if isinstance(part, Joined) and part.by != "and" else part for part in node.parts
        )
        joiner = message("and") if node.by == "and" else message("or")
        word = Span(f" {self._translated(joiner)} ")
        return _between(word, map(self.set, (first, *others)))

    def _translated(self, entry: Message) -> str:
        translations = self.conventions.translations
        if entry.plural is None:
            return translations.gettext(entry.singular)
        return translations.ngettext(entry.singular, entry.plural, entry.count)

    def _message(self, entry: Message) -> list[Piece]:
        values = dict(entry.values)
        row: list[Piece] = []
        for text, name, _, _ in Formatter().parse(self._translated(entry)):
            row += ([Span(text)] if text else []) + (self.set(values[name]) if name else [])
        return row


def retyped_complement(text: str, conventions: Conventions) -> str | None:
    """The `A` of an author's `¬A`, `not A` or `Ā`, where the conventions have a sign that replaces theirs."""
    typed = _TYPED_COMPLEMENT.search(text) if conventions.retypes_names else None
    return typed and _complemented(typed)


def _complemented(typed: re.Match[str]) -> str:
    return typed["name"] or typed["symbol"] or unicodedata.normalize("NFD", typed["barred"])[0]


def _between(separator: Span, parts: Iterable[list[Piece]]) -> list[Piece]:
    row: list[Piece] = []
    for part in parts:
        row.append(separator)
        row += part
    return row[1:]


def _lowered(span: Span) -> Span:
    """As part of a subscript. A script of its own is written in Unicode's small characters."""
    if span.script:
        mark = "_" if span.script == "sub" else "^"
        span = span._replace(text=in_small_characters(span.text, span.script) or mark + span.text)
    return span._replace(script="sub")


def in_small_characters(text: str, script: Script) -> str | None:
    """As Unicode's own subscripts or superscripts, where it has them all."""
    small, tight = SCRIPTS[script], text.replace(" ", "")
    return "".join(map(small.__getitem__, tight)) if set(tight) <= small.keys() else None


def _has_number(row: list[Piece]) -> bool:
    """One that a comma after the row could be taken to belong to, or that has a comma of its own."""
    texts = [piece.text for piece in row if isinstance(piece, Span) and not piece.script]
    return bool(re.search(r"\d$|\d,\d", "".join(texts)))


def _has_words(event: Node) -> bool:
    """Whether it is a phrase of ours, such as "at least one boy", and not a formula of names."""
    if isinstance(event, Bracketed):
        return _has_words(event.inside)
    return any(map(_has_words, event.parts)) if isinstance(event, Joined) else isinstance(event, Message)


def _is_sum(node: Node) -> bool:
    return isinstance(node, Sum | Equation)


def _is_product(node: Node) -> bool:
    return isinstance(node, Product) or (isinstance(node, Numeral) and node.power != 0)


def _is_negative(node: Node) -> bool:
    if isinstance(node, Product):
        return _is_negative(node.factors[0])
    return isinstance(node, Negative)


def _has_slash(node: Node) -> bool:
    if isinstance(node, Product):
        return any(map(_has_slash, node.factors))
    return _has_slash(node.of) if isinstance(node, Negative) else isinstance(node, CommonFraction | Quotient)


def _is_atom(node: Node) -> bool:
    if isinstance(node, Numeral):
        return not (node.power or node.is_percent)
    if isinstance(node, str):
        return " " not in node
    if isinstance(node, Message):
        return node.singular.isalpha()
    if isinstance(node, Sequenced):  # a label with maths in it
        return all(
            isinstance(part, str | Span) and " " not in (part if isinstance(part, str) else part.text)
            for part in node.parts
        )
    return isinstance(node, Span | Applied | Choose | Bracketed | Subscripted)
