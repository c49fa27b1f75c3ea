"""Formulas in a scenario's letters, as students type them: `2pq`, `p²(1 − p)`, `6/n x 5/(n-1)`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.letters import has_letters
from probtree.model.arithmetic import Real, calculate
from probtree.model.scenario import Scenario
from probtree.numbers import Number
from probtree.query.lenient import LONGEST_FORMULA, LenientGrammar, no_value
from probtree.query.lenient.respelling import SUPERSCRIPT, plain_signs, respelt
from probtree.query.terms import Term

_FIRST_STAND_IN = 0xE000  # of the characters for private use, which no respelling touches
_STAND_IN = re.compile("[\ue000-\uf8ff]")
_WORD = re.compile(r"(?<!\\)\b[^\W\d_]+|(?<=\d)[^\W\d_]+")


class NeedsBrackets(ProbtreeError):
    """`1/2p` and `30/n(n - 1)` have two readings."""


class FormulaReader(NamedTuple):
    """The names that an answer may use, the longest first, with their values."""

    names: tuple[str, ...] = ()
    values: tuple[Fraction, ...] = ()

    @classmethod
    def of(cls, scenario: Scenario, also: Iterable[str] = ()) -> FormulaReader:
        """The symbols, and the names under `let` that are formulas in them."""
        wanted = {*scenario.symbols, *also}
        found = {
            name: number.value
            for name, number in sorted(scenario.constants.items(), key=lambda item: -len(item[0]))
            if isinstance(number, Number) and (name in wanted or has_letters(number.value))
        }
        return cls(tuple(found), tuple(found.values()))

    def has_names(self, text: str) -> bool:
        return bool(
            self.names and len(text) <= LONGEST_FORMULA and _STAND_IN.search(self._with_stand_ins(text))
        )

    def read(self, text: str, values: Iterable[Fraction] | None = None) -> Real:
        """The formula's value, with other `values` for the names if they are given."""
        value, *others = self.readings(text, values)
        if others:
            raise NeedsBrackets("brackets must show what it is divided by")
        return value

    def readings(self, text: str, values: Iterable[Fraction] | None = None) -> list[Real]:
        """`30/n(n - 1)` has two: a divisor may take in the factors that follow it without a sign, or not."""
        if len(text) > LONGEST_FORMULA or _STAND_IN.search(text):
            raise ProbtreeError("it is not a formula")
        text, values = respelt(plain_signs(self._with_stand_ins(text))), tuple(values or self.values)
        found = []
        for takes_factors in (True, False):
            grammar = _Grammar(text, values, takes_factors)
            term = grammar.sum()
            if not grammar.at_end:
                raise grammar.error("it is not a formula")
            found.append(calculate(grammar.quantity(term), no_value))
            if not grammar.has_doubtful_divisor:
                break
        return found

    def _with_stand_ins(self, text: str) -> str:
        """One character for each name. A word that is all names, such as `pq`, is their product."""
        stand_ins = {name: chr(_FIRST_STAND_IN + index) for index, name in enumerate(self.names)}
        for name in (name for name in self.names if not name.isalpha()):
            text = re.sub(rf"{re.escape(name)}(?![0-9])", stand_ins[name], text)
        spellings = {"x": "*"} | {name.lower(): c for name, c in stand_ins.items()} | stand_ins
        either = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))

        def replaced(word: re.Match[str]) -> str:
            parts = re.findall(either, word[0], re.IGNORECASE)
            if "".join(parts) != word[0]:
                return word[0]
            return "".join(spellings.get(part) or spellings.get(part.lower(), part) for part in parts)

        return "".join(_WORD.sub(replaced, part) for part in SUPERSCRIPT.split(text))


class _Grammar(LenientGrammar):
    def __init__(self, text: str, values: tuple[Fraction, ...], takes_factors: bool) -> None:
        super().__init__(text)
        self._values, self._takes_factors = values, takes_factors
        self.has_doubtful_divisor = False

    def has_unsigned_factor(self) -> bool:
        return bool(_STAND_IN.match(self.text, self.at)) or super().has_unsigned_factor()

    def divisor(self) -> Term:
        term = self.signed()
        if self.has_unsigned_factor() and not (term.text.isdecimal() and self.at > self.end_of_last):
            self.has_doubtful_divisor = True
            while self._takes_factors and self.has_unsigned_factor():
                term = self.operation("*", term, self.signed())
        return term

    def operand(self) -> Term:
        start = self.at
        if not _STAND_IN.match(self.text, start):
            return super().operand()
        self.move_to(start + 1)
        return self.term(Number(self._values[ord(self.text[start]) - _FIRST_STAND_IN]), start)
