"""One line of working: text, stacked quotients, markers, and boxes to fill in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from probtree.figure.maths import plain
from probtree.figure.scene import Anchor, Box, Item, Line, Role, Shape
from probtree.figure.shapes import marker
from probtree.figure.text import Label, measure
from probtree.figure.theme import Theme

# In ems.
BLANK_SIZE = (3.8, 1.35)
SIGN_RADIUS = 0.28
_SPACE = 0.3
_TIER = 0.74  # from a quotient's bar to the middle of each half

UNKNOWN = "____"  # a blank in plain text
_SMALLEST = 0.75  # of an answer's text
_STEP = re.compile(" [=≈] ")


class Styled(NamedTuple):
    text: str
    colour: str | None = None
    bold: bool = False
    italic: bool = False


class Quotient(NamedTuple):
    top: str
    bottom: str


class Blank(NamedTuple):
    """A box to fill in. Its width never depends on its answer, which only a key has."""

    answer: str = ""
    ems: float = BLANK_SIZE[0]


class Sign(NamedTuple):
    """The marker of the highlight with this number; with none, an empty place for one."""

    series: int | None
    filled: bool = True

    def shapes(self, x: float, y: float, theme: Theme) -> list[Shape]:
        if self.series is None:
            return []
        colour = theme.series(self.series)
        return [
            marker(self.series, (x, y), SIGN_RADIUS * theme.size, colour if self.filled else None, colour)
        ]


Term = str | Styled | Quotient | Blank | Sign


class Formula:
    """Terms side by side with a space between them. It is placed like a `Label`."""

    def __init__(self, terms: Iterable[Term], theme: Theme) -> None:
        self.terms, self._theme = _joined(terms), theme
        self._widths = [self._width(term) for term in self.terms]
        self.width = sum(self._widths) + _SPACE * theme.size * (len(self.terms) - 1)
        heights = {Quotient: 2 * _TIER + 1.1, Blank: BLANK_SIZE[1]}
        self.height = theme.size * max(heights.get(type(term), 1) for term in self.terms)

    def __str__(self) -> str:
        return " ".join(map(spoken, self.terms))

    def at(
        self, x: float, y: float, colour: str, anchor: Anchor = "start", role: Role = "", owner: str = ""
    ) -> list[Item]:
        x -= {"start": 0, "middle": self.width / 2, "end": self.width}[anchor]
        items: list[Item] = []
        for term, width in zip(self.terms, self._widths, strict=True):
            items += self._items(term, x, y, width, colour)
            x += width + _SPACE * self._theme.size
        return [item._replace(role=role, owner=owner) for item in items]

    def _label(self, term: str | Styled) -> Label:
        text, _, bold, italic = Styled(term) if isinstance(term, str) else term
        return measure(text, self._theme.size, bold, italic)

    def _width(self, term: Term) -> float:
        em = self._theme.size
        if isinstance(term, Quotient):
            return max(self._label(half).width for half in term) + 0.4 * em
        if isinstance(term, Blank):
            return term.ems * em
        return 0.85 * em if isinstance(term, Sign) else self._label(term).width

    def _items(self, term: Term, x: float, y: float, width: float, colour: str) -> list[Item]:
        theme, em, middle = self._theme, self._theme.size, x + width / 2
        if isinstance(term, Quotient):
            return [
                *self._label(term.top).at(middle, y - (_TIER + 0.02) * em, colour, "middle"),
                Line(((x, y), (x + width, y)), colour, em / 16),
                *self._label(term.bottom).at(middle, y + _TIER * em, colour, "middle"),
            ]
        if isinstance(term, Sign):
            return [*term.shapes(middle, y, theme)]
        if isinstance(term, Blank):
            half = BLANK_SIZE[1] * em / 2
            box = Shape(
                "rect", Box(x, y - half, x + width, y + half), theme.paper, theme.line, em / 16, radius=em / 6
            )
            answer = _fitted(term.answer, width - 0.4 * em, em)
            return [box, *answer.at(middle, y, theme.accent, "middle")]
        return [*self._label(term).at(x, y, (isinstance(term, Styled) and term.colour) or colour)]


def spoken(term: Term) -> str:
    """A term as plain text."""
    if isinstance(term, Quotient):
        return " / ".join(plain(f"({half})" if "/" in half or " + " in half else half) for half in term)
    if isinstance(term, Blank):
        return plain(term.answer) or UNKNOWN
    if isinstance(term, Sign):
        return " " if term.series is None else "●" if term.filled else "○"
    return plain(term if isinstance(term, str) else term.text)


def _fitted(answer: str, width: float, size: float) -> Label:
    """An answer in its box: a little smaller if need be, and before that without the start of its working."""
    while (needed := measure(answer, size).width) * _SMALLEST > width and (step := _STEP.search(answer)):
        answer = answer[step.start() :].removeprefix(" =").strip()
    return measure(answer, size * width / needed if needed > width else size)


def _joined(terms: Iterable[Term]) -> list[Term]:
    """Neighbouring strings as one, which keeps text whole for searching and editing."""
    joined: list[Term] = []
    for term in (each for each in terms if each != ""):
        if isinstance(term, str) and joined and isinstance(joined[-1], str):
            joined[-1] += f" {term}"
        else:
            joined.append(term)
    return joined
