"""What follows the leaves: markers, each path's probability lined up on its equals signs, and payoffs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from probtree.figure.formula import BLANK_SIZE, Blank, Formula, Sign
from probtree.figure.scene import Box, Item, Line, Shape
from probtree.figure.text import Label, measure
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Diagram, Row, Twig
from probtree.figure.tree.half import Block, Half, ruled_heading
from probtree.figure.tree.looks import Pen

# In ems.
_GAP = 1.5  # before the results, and before the payoffs
_SPACE = 0.3
_SIGN = 1.0
_WORKING_BLANK = 11.0  # room to write a product and its value
_LINE = 1.45


class Cells(NamedTuple):
    name: Block | None
    working: Block | None
    value: Block | None
    payoff: Block | None


class Results:
    """Columns to the right of the leaves, or lines under them."""

    def __init__(self, diagram: Diagram, theme: Theme, down: bool) -> None:
        self.diagram, self.theme, self.down = diagram, theme, down
        em, leaves = theme.size, diagram.leaves
        self.cells = {leaf: self._cells(leaf.row) for leaf in leaves if leaf.row}
        columns = list(zip(*self.cells.values(), strict=True)) or [()] * 4
        self.widths = [max((cell.width for cell in column if cell), default=0.0) for column in columns]
        self.headings: list[Label] = [
            measure(text if self.cells else "", em, bold=True)
            for text in (diagram.result_heading, diagram.payoff_heading)
        ]
        self.signs = 0 if diagram.mirror else len(diagram.highlights) * _SIGN * em
        # Where each of the four cells starts, from the start of the results; and where the joints end.
        self.offsets = [self.signs + _SPACE * em * bool(self.signs)]
        for width in self.widths[:3]:
            self.offsets.append(
                self.offsets[-1] + ((_LINE * em if down else width + _SPACE * em) if width else 0)
            )
        self._joints_end = self.length = self.offsets[3]
        if not down:
            self._joints_end = max(self.offsets[3] - _SPACE * em, self.offsets[0] + self.headings[0].width)
            self.offsets[3] = self._joints_end + _GAP * em * any(self.widths[:3])
            self.length = self._joints_end
        if self.widths[3]:
            self.length = self.offsets[3] + (
                _LINE * em if down else max(self.widths[3], self.headings[1].width)
            )
        self.gap = (0.5 if down else _GAP) * em if self.cells or self.signs else 0

    @property
    def room(self) -> float:
        """What a leaf needs across the tree."""
        if self.down:
            return max(self.widths) + self.theme.size * bool(self.cells)
        has_blank = any(leaf.row and leaf.row.blank for leaf in self.cells)
        return (BLANK_SIZE[1] + 0.25) * self.theme.size * has_blank

    def items(
        self, half: Half, start: float, edge: float, pens: Mapping[Twig, Pen], highlights: int
    ) -> list[Item]:
        """`start` is along the tree, from its root. `edge` is as for the stages' headings."""
        items = self._headings(half, start, edge)
        for leaf in self.diagram.leaves:
            x, y = half.plan.point(start, half.spots[leaf].across)
            if not self.down and self.cells:
                items += self._lead_in(half, leaf, x, y, pens[leaf])
            if highlights and self.signs:
                items += self._signs(leaf, x, y, highlights)
            if leaf in self.cells:
                items += self._row(leaf, x, y, pens[leaf].text)
        return items

    def _cells(self, row: Row) -> Cells:
        em = self.theme.size
        name = measure(row.name, em) if row.name else None
        payoff = measure(row.payoff, em) if row.payoff else None
        lead = "= " if row.name else ""
        if row.blank:
            answer = f"{row.working} {row.value.equated}" if row.working and not self.down else str(row.value)
            blank = Blank(answer, BLANK_SIZE[0] + 1 if self.down else _WORKING_BLANK)
            return Cells(name, None, Formula([lead.strip(), blank], self.theme), payoff)
        working = measure(lead + row.working, em) if row.working else None
        value = row.value.equated if name or working else str(row.value)
        return Cells(name, working, measure(value, em, bold=True) if value else None, payoff)

    def _row(self, leaf: Twig, x: float, y: float, colour: str) -> list[Item]:
        items: list[Item] = []
        for column, cell in enumerate(self.cells[leaf]):
            if cell and self.down:
                items += cell.at(x, self._line(y, column), colour, "middle", "result", leaf.id)
            elif cell and column == 3:
                items += cell.at(x + self.length, y, colour, "end", "result", leaf.id)
            elif cell:
                items += cell.at(x + self.offsets[column], y, colour, "start", "result", leaf.id)
        return items

    def _line(self, top: float, column: int) -> float:
        return top + self.offsets[column] + _LINE * self.theme.size / 2

    def _signs(self, leaf: Twig, x: float, y: float, highlights: int) -> list[Item]:
        items: list[Item] = []
        for series, highlight in enumerate(self.diagram.highlights[:highlights]):
            if (emphasis := highlight.leaves.get(leaf)) in ("strong", "marked"):
                shift = (series + 0.5) * _SIGN * self.theme.size
                centre = (x, y + shift) if self.down else (x + shift, y)
                (sign,) = Sign(series, emphasis == "strong").shapes(*centre, self.theme)
                items.append(sign._replace(role="result", owner=leaf.id))
        return items

    def _lead_in(self, half: Half, leaf: Twig, x: float, y: float, pen: Pen) -> list[Item]:
        """Dots from a path that ends early to its row, and a band behind a highlighted row."""
        em, items = self.theme.size, list[Item]()
        if leaf.level < len(self.diagram.headings):
            ends = (half.leaf_box(leaf).right + 0.5 * em, y), (x - 0.7 * em, y)
            items.append(Line(ends, self.theme.faded(pen.line), em / 12, "dotted", "result", leaf.id))
        if pen.emphasis == "strong" and not self.theme.monochrome:
            band = Box(x - 0.3 * em, y - 0.8 * em, x + self.length + 0.45 * em, y + 0.8 * em)
            items.append(Shape("rect", band, pen.fill, radius=0.3 * em, role="result", owner=leaf.id))
        return items

    def _headings(self, half: Half, start: float, edge: float) -> list[Item]:
        x, y = half.plan.point(start, edge)
        spans = (self.offsets[0], self._joints_end), (self.offsets[3], self.length)
        items: list[Item] = []
        for label, (first, last) in zip(self.headings, spans, strict=True):
            if label.width and self.down:
                items += label.at(x, y + (first + last) / 2, self.theme.muted, "end", "heading")
            elif label.width:
                items += ruled_heading(label, x + first, x + last, y, self.theme)
        return items
