"""What follows the leaves: markers, each path's probability lined up on its equals signs, and payoffs."""

from __future__ import annotations

from collections.abc import Mapping

from probtree.figure.markup_formula import BLANK_SIZE, Blank, Formula, Sign
from probtree.figure.scene import Box, Item, Line, Shape
from probtree.figure.text import measure
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Diagram, Row, Twig
from probtree.figure.tree.measured_tree import Block, Half, ruled_heading
from probtree.figure.tree.styles import Pen

NAME, WORKING, VALUE, PAYOFF = range(4)

# In ems.
_GAP = 1.5  # before the results, and before the payoffs
_SPACE = 0.3
_SIGN = 1.0
_WORKING_BLANK = 11.0  # room to write a product and its value
_LINE = 1.45


class Results:
    """Columns to the right of the leaves, or lines under them. One column can be left out, to save room."""

    def __init__(self, diagram: Diagram, theme: Theme, down: bool, without: int | None = None) -> None:
        self.diagram, self.theme, self.down, self._without = diagram, theme, down, without
        em, rows = theme.size, {leaf: leaf.row for leaf in diagram.twigs if leaf.row}
        self._has_working = without != WORKING and any(row.working and not row.blank for row in rows.values())
        self._has_blank = any(row.blank for row in rows.values())
        self._sign_width = measure("= ", em, bold=True).width
        alike = {row: self._cells(row) for row in set(rows.values())}
        self.cells = {leaf: alike[row] for leaf, row in rows.items()}
        self.widths = [
            max((cell.width for cells in alike.values() if (cell := cells[column])), default=0.0)
            for column in range(4)
        ]
        texts = (diagram.result_heading, diagram.payoff_heading) if rows else ("", "")
        self.headings = [measure(text, em, bold=True) for text in texts]
        self.signs = 0 if diagram.mirror else len(diagram.highlights) * _SIGN * em
        self.gap = (0.5 if down else _GAP) * em if rows or self.signs else 0

        # Where each cell starts, from the start of the results.
        self.offsets = [self.signs + _SPACE * em * bool(self.signs)]
        for width in self.widths[:PAYOFF]:
            self.offsets.append(
                self.offsets[-1] + (_LINE * em if down else width + _SPACE * em) * bool(width)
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
            own = _LINE * em if down else max(self.widths[PAYOFF], self.headings[1].width)
            self.length = self.offsets[PAYOFF] + own

    @property
    def room(self) -> float:
        """What a leaf needs across the tree."""
        if self.down:
            return max(self.widths) + self.theme.size * bool(self.cells)
        return (BLANK_SIZE[1] + 0.25) * self.theme.size * self._has_blank

    def within(self, length: float) -> Results:
        """These results, or if they are longer, the same without their names or factors: whichever is wider."""
        if self.down or self.length <= length or not (self.widths[NAME] and self.widths[WORKING]):
            return self
        return Results(
            self.diagram, self.theme, False, NAME if self.widths[NAME] > self.widths[WORKING] else WORKING
        )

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
            if leaf.row:
                items += self._row(leaf, leaf.row, x, y, pens[leaf].text)
        return items

    def _cells(self, row: Row) -> tuple[Block | None, ...]:
        em = self.theme.size
        name = measure(row.name, em) if row.name and self._without != NAME else None
        payoff = measure(row.payoff, em) if row.payoff else None
        if row.blank:
            answer = f"{row.working} {row.value.equated}" if row.working and not self.down else str(row.value)
            blank = Blank(answer, BLANK_SIZE[0] + 1 if self.down else _WORKING_BLANK)
            return name, None, Formula(["=" if name else "", blank], self.theme), payoff
        has_working = row.working and self._has_working
        working = measure(f"= {row.working}" if name else row.working, em) if has_working else None
        value = row.value.equated if name or working else str(row.value)
        return name, working, measure(value, em, bold=True) if row.value.text else None, payoff

    def _blanks_reach(self, rows: Mapping[Twig, Row]) -> float:
        """How far the widest row reaches past its name."""
        before_value = self.offsets[VALUE] - self.offsets[WORKING]
        values = ((row, self.cells[leaf][VALUE]) for leaf, row in rows.items())
        return max(value.width + before_value * (not row.blank) for row, value in values if value)

    def _row(self, leaf: Twig, row: Row, x: float, y: float, colour: str) -> list[Item]:
        items: list[Item] = []
        for column, cell in enumerate(self.cells[leaf]):
            if cell and self.down:
                middle = y + self.offsets[column] + _LINE * self.theme.size / 2
                items += cell.at(x, middle, colour, "middle", "result", leaf.id)
            elif cell and column == PAYOFF:
                items += cell.at(x + self.length, y, colour, "end", "result", leaf.id)
            elif cell:
                left = x + self.offsets[WORKING if row.blank and column == VALUE else column]
                if column == VALUE and self._has_working and not (row.blank or any(self.cells[leaf][:VALUE])):
                    left += self._sign_width * row.value.exact  # a value with nothing to equal has no sign
                items += cell.at(left, y, colour, "start", "result", leaf.id)
        return items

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
        em = self.theme.size
        items: list[Item] = []
        if leaf.level < len(self.diagram.headings):
            ends = (half.leaf_box(leaf).right + 0.5 * em, y), (x - 0.7 * em, y)
            items.append(Line(ends, self.theme.faded(pen.line), em / 12, "dotted", "result", leaf.id))
        if pen.emphasis == "strong" and not self.theme.monochrome:
            band = Box(x - 0.3 * em, y - 0.8 * em, x + self.length + 0.45 * em, y + 0.8 * em)
            items.append(Shape("rect", band, pen.fill, radius=0.3 * em, role="result", owner=leaf.id))
        return items

    def _headings(self, half: Half, start: float, edge: float) -> list[Item]:
        x, y = half.plan.point(start, edge)
        spans = (self.offsets[NAME], self._joints_end), (self.offsets[PAYOFF], self.length)
        items: list[Item] = []
        for label, (first, last) in zip(self.headings, spans, strict=True):
            if label.width and self.down:
                items += label.at(x, y + (first + last) / 2, self.theme.muted, "end", "heading")
            elif label.width:
                items += ruled_heading(label, x + first, x + last, y, self.theme)
        return items
