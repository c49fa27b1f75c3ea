"""One line of working: notation beside markers and boxes to fill in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from probtree.figure.scene import ANCHOR_POSITION, Anchor, Box, Item, Point, Role, Shape
from probtree.figure.shapes import marker
from probtree.figure.text import Label, measure
from probtree.figure.theme import Theme
from probtree.notation import Node, message, plain
from probtree.notation.equations import unsigned
from probtree.notation.nodes import Equation, spaced

# In ems.
_MARKER_RADIUS = 0.28
_SPACE = 0.3

BLANK_TEXT = "____"
SPOKEN_BLANK = message("left blank")
_SMALLEST = 0.75  # of an answer's text


class Styled(NamedTuple):
    node: Node
    colour: str | None = None
    bold: bool = False
    italic: bool = False


class Blank(NamedTuple):
    """A box to fill in. Its width never depends on its answer, which only a key has."""

    answer: Node | None = None
    ems: float | None = None  # wide; by default, the theme's


class Marker(NamedTuple):
    """The marker of the highlight with this number."""

    series: int
    filled: bool = True
    is_shown: bool = True  # or else it only keeps its place

    def shape(self, centre: Point, theme: Theme, radius: float | None = None) -> Shape:
        colour, radius = theme.series(self.series), radius or _MARKER_RADIUS * theme.size
        return marker(self.series, centre, radius, colour if self.filled else None, colour)


NO_MARKER = Marker(0, is_shown=False)


class Swatch(NamedTuple):
    """A sample for a legend, drawn round the origin."""

    shape: Shape


FormulaPart = Node | Styled | Blank | Marker | Swatch


class FormulaLine:
    """Parts side by side with a space between them. It is placed like a `Label`."""

    def __init__(self, parts: Iterable[FormulaPart], theme: Theme) -> None:
        self._parts, self._theme = [part for part in parts if part != ""], theme
        sizes = list(map(self._size, self._parts))
        self._widths = [width for width, _ in sizes]
        self.width = sum(self._widths) + _SPACE * theme.size * (len(sizes) - 1)
        self.height = max(height for _, height in sizes)

    @property
    def text(self) -> str:
        """For a terminal."""
        return plain(spaced(*(_as_node(part, BLANK_TEXT) for part in self._parts)), self._theme.conventions)

    @property
    def spoken(self) -> Node:
        """For alt text: with no markers, and with words for a blank."""
        return spaced(
            *(_as_node(part, SPOKEN_BLANK) for part in self._parts if not isinstance(part, Marker | Swatch))
        )

    def broken(self, width: float) -> list[FormulaLine]:
        """In lines that keep to `width` if they can. Each but the first starts at a sign of an equation."""
        lines: list[list[FormulaPart]] = [[]]
        used = 0.0
        for part in chain.from_iterable(map(_sides, self._parts)):
            node = part.node if isinstance(part, Styled) else part
            length = self._size(part)[0] + _SPACE * self._theme.size
            if isinstance(node, Equation) and node.sides[0].relation and used + length > width:
                lines.append([NO_MARKER])
                used = self._theme.size
            lines[-1].append(part)
            used += length
        return [FormulaLine(parts, self._theme) for parts in lines] if len(lines) > 1 else [self]

    def at(
        self, x: float, y: float, colour: str, anchor: Anchor = "start", role: Role = "", owner: str = ""
    ) -> list[Item]:
        x -= self.width * ANCHOR_POSITION[anchor]
        items: list[Item] = []
        for part, width in zip(self._parts, self._widths, strict=True):
            items += self._items(part, x, y, width, colour)
            x += width + _SPACE * self._theme.size
        return [item._replace(role=role, owner=owner) for item in items]

    def _label(self, part: Node | Styled) -> Label:
        node, _, bold, italic = part if isinstance(part, Styled) else Styled(part)
        return measure(node, self._theme, bold=bold, italic=italic)

    def _size(self, part: FormulaPart) -> tuple[float, float]:
        em = self._theme.size
        if isinstance(part, Blank):
            return (part.ems or self._theme.blank[0]) * em, self._theme.blank[1] * em
        if isinstance(part, Marker | Swatch):
            return 0.85 * em, em
        label = self._label(part)
        return label.width, label.height

    def _items(self, part: FormulaPart, x: float, y: float, width: float, colour: str) -> list[Item]:
        theme, em, middle = self._theme, self._theme.size, x + width / 2
        if isinstance(part, Marker):
            return [part.shape((middle, y), theme)] if part.is_shown else []
        if isinstance(part, Swatch):
            return [part.shape.moved(middle, y)]
        if isinstance(part, Blank):
            half = theme.blank[1] * em / 2
            box = Shape(
                "rect", Box(x, y - half, x + width, y + half), theme.paper, theme.line, em / 16, radius=em / 6
            )
            answer = _fitted(part.answer or "", width - 0.4 * em, 2 * half - 0.2 * em, theme)
            return [box, *answer.at(middle, y, theme.accent, "middle")]
        return self._label(part).at(x, y, (isinstance(part, Styled) and part.colour) or colour)


class Column:
    """Rows of text, one over another. It is placed like a `Label`."""

    def __init__(self, rows: Sequence[Label | FormulaLine], em: float) -> None:
        self.rows, self._gap = rows, _SPACE * em
        self.width = max((row.width for row in rows), default=0.0)
        self.height = sum(row.height + self._gap for row in rows) - self._gap

    def at(
        self, x: float, y: float, colour: str, anchor: Anchor = "start", role: Role = "", owner: str = ""
    ) -> list[Item]:
        top, items = y - self.height / 2, []
        for row in self.rows:
            items += row.at(x, top + row.height / 2, colour, anchor, role, owner)
            top += row.height + self._gap
        return items


def _sides(part: FormulaPart) -> list[FormulaPart]:
    """An equation as one for each side, the first two together. A styled one is a result, which stays whole."""
    if not isinstance(part, Equation):
        return [part]
    return [Equation(part.sides[:2]), *(Equation((side,)) for side in part.sides[2:])]


def _as_node(part: FormulaPart, blank: Node) -> Node:
    if isinstance(part, Blank):
        return part.answer or blank
    if isinstance(part, Marker):
        return " " if not part.is_shown else "●" if part.filled else "○"
    if isinstance(part, Swatch):
        return "·"
    return part.node if isinstance(part, Styled) else part


def _fitted(answer: Node, width: float, height: float, theme: Theme) -> Label:
    """An answer in its box: a little smaller if need be, and before that without the start of its working."""
    while (label := measure(answer, theme)).width * _SMALLEST > width:
        if not isinstance(answer, Equation) or len(answer.sides) == 1:
            break
        answer = unsigned(Equation(answer.sides[1:]))
    return measure(answer, theme, min(width / max(label.width, width), height / label.height))
