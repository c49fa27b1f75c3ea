"""What follows the leaves: markers, each path's probability lined up on its equals markers, and payoffs."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf

from probtree.figure.formula import Blank, FormulaLine, Marker
from probtree.figure.scene import Box, Item, Line, Shape
from probtree.figure.text import measure, widest_word, wrap
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Diagram, DiagramNode, LeafResult
from probtree.figure.tree.measured_tree import Arrangement, Block, MeasuredTree, ruled_heading
from probtree.figure.tree.styles import NodeStyle
from probtree.notation.equations import ended, unsigned
from probtree.notation.nodes import (
    Equation,
    Side,
)

NAME, WORKING, VALUE, PAYOFF = range(4)

# In ems.
_GAP = 1.2  # before the payoffs
_SPACE = 0.3
_MARKER = 1.0
_WORKING_BLANK = 11.0  # room to write a product and its value
_LINE = 1.45
_BAND = 0.35  # how far the band behind a highlighted row reaches past it


class Results:
    """Columns to the right of the leaves, or lines under them. Names and factors can be left out, to save room."""

    def __init__(self, diagram: Diagram, theme: Theme, down: bool, arrangement: Arrangement) -> None:
        self.diagram, self.theme, self.down, self._without = diagram, theme, down, arrangement.without
        em, rows = theme.size, {leaf: leaf.row for leaf in diagram.nodes if leaf.row}
        self._has_working = WORKING not in self._without and any(
            row.working and not row.blank for row in rows.values()
        )
        self._has_blank = any(row.blank for row in rows.values())
        self._sign_width = measure("= ", theme, bold=True).width
        alike = {row: self._cells(row) for row in set(rows.values())}
        self.cells = {leaf: alike[row] for leaf, row in rows.items()}
        self.widths = [
            max((cell.width for cells in alike.values() if (cell := cells[column])), default=0.0)
            for column in range(4)
        ]
        tallest = max((cell.height for cells in alike.values() for cell in cells if cell), default=0.0)
        self._row_height = tallest + 0.2 * em
        self._line = max(_LINE * em, tallest + 0.1 * em)
        texts = (diagram.result_heading, diagram.payoff_heading) if rows else ("", "")
        room = max(
            sum(self.widths[:PAYOFF]), arrangement.label_width * em, widest_word(texts[0], theme, True)
        )
        self.headings = [
            wrap(texts[0], theme, inf if down else room, bold=True),
            measure(texts[1], theme, bold=True),
        ]
        self.markers = 0 if diagram.mirror else len(diagram.highlights) * _MARKER * em
        self.overhang = _BAND * em * bool(self.markers and rows and not down)
        self.gap = (0.5 if down else arrangement.spacing.gap) * em if rows or self.markers else 0

        # Where each cell starts, from the start of the results.
        self.offsets = [self.markers + _SPACE * em * bool(self.markers)]
        for width in self.widths[:PAYOFF]:
            self.offsets.append(
                self.offsets[-1] + (self._line if down else width + _SPACE * em) * bool(width)
            )
        self._joints_end = self.length = self.offsets[PAYOFF]
        if not down:
            if self._has_blank:  # it takes the place of both the working and the value
                self.length = self.offsets[WORKING] + self._blanks_reach(rows) + _SPACE * em
            self._joints_end = self.length = max(
                self.length - _SPACE * em, self.offsets[NAME] + self.headings[0].width
            )
            self.offsets[PAYOFF] = self._joints_end + _GAP * em * any(self.widths[:PAYOFF])
        if self.widths[PAYOFF]:
            own = self._line if down else max(self.widths[PAYOFF], self.headings[1].width)
            self.length = self.offsets[PAYOFF] + own

    @property
    def room(self) -> float:
        """What a leaf needs across the tree."""
        if self.down:
            return max(self.widths) + self.theme.size * bool(self.cells)
        return self._row_height

    def items(
        self,
        tree: MeasuredTree,
        start: float,
        edge: float,
        styles: Mapping[DiagramNode, NodeStyle],
        highlights: int,
    ) -> list[Item]:
        """`start` is along the tree, from its root. `edge` is as for the stages' headings."""
        items = self._headings(tree, start, edge)
        for leaf in self.diagram.leaves:
            x, y = tree.layout.point(start, tree.placements[leaf].across)
            if not self.down and self.cells:
                items += self._lead_in(tree, leaf, x, y, styles[leaf])
            if highlights and self.markers:
                items += self._markers(leaf, x, y, highlights)
            if leaf.row:
                items += self._row(leaf, leaf.row, x, y, styles[leaf].text)
        return items

    def _cells(self, row: LeafResult) -> tuple[Block | None, ...]:
        theme = self.theme
        name = measure(row.name, theme) if row.name and NAME not in self._without else None
        payoff = measure(row.payoff, theme) if row.payoff else None
        if row.blank:
            answer = row.value and ended("" if self.down else row.working, row.value)
            blank = Blank(answer, theme.blank[0] + 1 if self.down else _WORKING_BLANK)
            return name, None, FormulaLine(["=" if name else "", blank], theme), payoff
        working = value = None
        if row.working and self._has_working:
            working = measure(Equation((Side("=" if name else "", row.working),)), theme)
        if row.value:
            value = measure(row.value if name or working else unsigned(row.value), theme, bold=True)
        return name, working, value, payoff

    def _blanks_reach(self, rows: Mapping[DiagramNode, LeafResult]) -> float:
        """How far the widest row reaches past its name."""
        before_value = self.offsets[VALUE] - self.offsets[WORKING]
        values = ((row, self.cells[leaf][VALUE]) for leaf, row in rows.items())
        return max(value.width + before_value * (not row.blank) for row, value in values if value)

    def _row(self, leaf: DiagramNode, row: LeafResult, x: float, y: float, colour: str) -> list[Item]:
        items: list[Item] = []
        for column, cell in enumerate(self.cells[leaf]):
            if cell and self.down:
                middle = y + self.offsets[column] + self._line / 2
                items += cell.at(x, middle, colour, "middle", "result", leaf.id)
            elif cell and column == PAYOFF:
                items += cell.at(x + self.length, y, colour, "end", "result", leaf.id)
            elif cell:
                left = x + self.offsets[WORKING if row.blank and column == VALUE else column]
                if column == VALUE and self._has_working and not (row.blank or any(self.cells[leaf][:VALUE])):
                    # A value with nothing to equal has no sign.
                    left += self._sign_width if row.value and row.value.sides[0].relation == "=" else 0
                items += cell.at(left, y, colour, "start", "result", leaf.id)
        return items

    def _markers(self, leaf: DiagramNode, x: float, y: float, highlights: int) -> list[Item]:
        items: list[Item] = []
        for series, highlight in enumerate(self.diagram.highlights[:highlights]):
            if (emphasis := highlight.leaves.get(leaf)) in ("strong", "marked"):
                shift = (series + 0.5) * _MARKER * self.theme.size
                centre = (x, y + shift) if self.down else (x + shift, y)
                sign = Marker(series, emphasis == "strong").shape(centre, self.theme)
                items.append(sign._replace(role="result", owner=leaf.id))
        return items

    def _lead_in(
        self, tree: MeasuredTree, leaf: DiagramNode, x: float, y: float, style: NodeStyle
    ) -> list[Item]:
        """Dots from a path that ends early to its row, and a band behind a highlighted row."""
        em = self.theme.size
        items: list[Item] = []
        if leaf.level < len(self.diagram.headings):
            ends = (tree.leaf_box(leaf).right + 0.5 * em, y), (x - 0.7 * em, y)
            items.append(Line(ends, self.theme.faded(style.line), em / 12, "dotted", "result", leaf.id))
        if style.emphasis == "strong" and not self.theme.monochrome:
            half = max(0.75 * em, self._row_height / 2 - 0.05 * em)
            band = Box(x - 0.3 * em, y - half, x + self.length + _BAND * em, y + half)
            items.append(Shape("rect", band, style.fill, radius=0.3 * em, role="result", owner=leaf.id))
        return items

    def _headings(self, tree: MeasuredTree, start: float, edge: float) -> list[Item]:
        x, y = tree.layout.point(start, edge)
        spans = (self.offsets[NAME], self._joints_end), (self.offsets[PAYOFF], self.length)
        items: list[Item] = []
        for label, (first, last) in zip(self.headings, spans, strict=True):
            if label.width and self.down:
                items += label.at(x, y + (first + last) / 2, self.theme.muted, "end", "heading")
            elif label.width:
                items += ruled_heading(label, x + first, x + last, y, self.theme)
        return items
