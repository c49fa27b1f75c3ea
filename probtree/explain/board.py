"""The lines of a working as they are written, with numbers in the scenario's own style."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from probtree.explain.lines import Line, Quotient, Side, bracketed, equation
from probtree.model.arithmetic import Real
from probtree.model.expressions import Clause
from probtree.numbers import Format, Number, Shown, Style, superscript
from probtree.solve import Solver
from probtree.solve.paths import Route

GAP = Shown("…")
_DIGITS = 4
_EXACT_DIGITS = 8  # of a decimal that is still written in full
_LONGEST_FRACTION = 15  # characters
_LONGEST_EVENT = 16
_MOST_TERMS = 8

_Item = TypeVar("_Item")


class Board:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.names = solver, solver.names
        self.style = solver.scenario.style()
        self.lines: list[Line] = []
        self._letters: dict[Clause, str] = {}

    def say(self, text: str) -> None:
        self.lines.append(text)

    def write(self, *pieces: str | Shown | Side, value: Real | Number | None = None) -> None:
        """An equation. One that ends in a `value` gives it exactly and as a decimal."""
        ends = [] if value is None else self.forms(value)
        sides = list(equation(*pieces, *ends).sides)
        for index in range(len(sides) - 1, 1, -1):  # nothing equals what is rounded
            if (sides[index - 1].relation, sides[index].relation) == ("≈", "="):
                sides[index] = sides[index]._replace(relation="≈")
        self.lines.append(equation(*sides))

    def lettered(self, clause: Clause, letters: str) -> Clause:
        """A long event under the first of these letters that means nothing else, once that has been said."""
        taken = (self.names.outcomes, self.names.operands)
        free = [c for c in letters if c not in self._letters.values() and not any(n.alike(c) for n in taken)]
        if len(clause.text) > _LONGEST_EVENT and free and clause not in self._letters:
            self._letters[clause] = free[0]
            self.say(f"Write {free[0]} for {clause.text}.")
        return self.short(clause)

    def short(self, clause: Clause) -> Clause:
        return replace(clause, text=self._letters.get(clause, clause.text))

    def number(self, value: Real | Number, is_probability: bool = True) -> Shown:
        """Exact wherever that is short, so that the next line can be followed from it."""
        if isinstance(value, Number):
            shown = Format().show(value)
            if shown.exact and len(shown.text) <= _LONGEST_FRACTION:
                return shown
            value = value.value
        style = self.style if is_probability or self.style != "percent" else "decimal"
        for shown in (Format(digits=_EXACT_DIGITS).value(value, style), Format("fraction").value(value)):
            if shown.exact and len(shown.text) <= _LONGEST_FRACTION:
                return shown
        return Format("percent" if style == "percent" else "decimal", _DIGITS).value(value)

    def forms(self, value: Real | Number, is_probability: bool = True) -> list[Shown]:
        """How a result ends: `48/110 = 24/55 ≈ 0.4364`, `0.02097`, `11/233 ≈ 0.04721`."""
        plain = value.value if isinstance(value, Number) else value
        is_probability = is_probability and 0 <= plain <= 1
        forms = [self.number(value, is_probability), self.number(plain, is_probability)]
        if "/" in forms[-1].text:
            style: Style = "percent" if self.style == "percent" and is_probability else "decimal"
            decimal = Format().value(plain, style)
            forms.append(decimal if decimal.exact else Format(digits=_DIGITS).value(plain, style))
        return forms

    def factors(self, route: Route) -> Shown:
        """`0.6 × 2/3`; on a long path, with powers."""
        numbers = [self.number(branch.p) for branch in route]
        if len(numbers) > 4:
            numbers.sort(key=list(dict.fromkeys(numbers)).index)
            numbers = [raised(number, len(list(run))) for number, run in groupby(numbers)]
        return product(numbers)


def total(terms: Iterable[Shown]) -> Shown:
    shown = _joined(" + ", list(terms) or [Shown("0")])
    return shown._replace(text=shown.text.replace("+ -", "− "))


def product(factors: Iterable[Shown]) -> Shown:
    listed = list(factors) or [Shown("1")]
    if len(listed) == 1:
        return listed[0]
    return _joined(" × ", [enclosed(listed[0], "+−"), *(enclosed(factor, "+−-") for factor in listed[1:])])


def quotient(top: Shown | str, bottom: Shown | str) -> Side:
    (above, is_top_exact), (below, is_bottom_exact) = (
        Shown(p) if isinstance(p, str) else p for p in (top, bottom)
    )
    return Side("=" if is_top_exact and is_bottom_exact else "≈", (Quotient(above, below),))


def raised(base: Shown, exponent: int) -> Shown:
    if exponent == 1:
        return base
    return base._replace(text=bracketed(base.text, "+−-×/% ") + superscript(exponent))


def enclosed(shown: Shown, signs: str) -> Shown:
    return shown._replace(text=bracketed(shown.text, signs))


def abridged(items: Sequence[_Item], most: int = _MOST_TERMS) -> list[_Item | None]:
    """All the items, or the first few and the last with None for the gap."""
    return [*items] if len(items) <= most else [*items[: max(1, most // 2)], None, items[-1]]


def _joined(sign: str, parts: list[Shown]) -> Shown:
    shown = [part or GAP for part in abridged(parts)]
    return Shown(sign.join(part.text for part in shown), all(part.exact for part in shown))
