"""The unit square: a band for each row of the two-way table, cut into tiles whose areas are the joints.

It is always to scale. Where a tile is too small for its text the table stands by it, thin bands enlarged.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from probtree.figure.formula import Column, Marker
from probtree.figure.options import Options
from probtree.figure.scene import Box, Item, Line, Shape
from probtree.figure.shapes import hatch
from probtree.figure.text import Label, measure, wrap
from probtree.figure.theme import Theme, mix
from probtree.figure.tree.measured_tree import ruled_heading
from probtree.figure.views.contingency import ContingencyTable, TableRow
from probtree.figure.views.grid import Cell, strongest
from probtree.figure.views.styles import MOST_KINDS, MOST_ROWS, quiet_colour, ranks, series_colour
from probtree.notation import Node, message
from probtree.notation.equations import ended, unsigned
from probtree.notation.nodes import Product, is_exact, spaced
from probtree.solve import Solver

# In ems.
_SIDE = 18
_GAP = 0.2  # between bands and tiles, which sets even a hairline apart
_HAIRLINE = _SIDE / 1000  # the least that a possible tile is drawn
_THIN = 0.5  # a band under this is shown enlarged
_ENLARGED = (5.0, 1.0)
_LEADER = 2.2
_MARKER = 1.3  # the room for a highlight's, under a tile's text
_MARGIN = 0.3  # round a tile's text
_KEY = 0.8
# The hatchings of kinds that have run out of colours: the ems between lines, and whether each set rises.
_HATCHINGS = [
    (ems, slopes) for ems in (0.45, 0.25, 0.75, 0.15) for slopes in ([True], [False], [True, False])
]


class TileStyle(NamedTuple):
    fill: str
    border: str | None = None
    hatching: tuple[float, Sequence[bool]] | None = None
    sign: Marker | None = None


class UnitSquare:
    def __init__(self, solver: Solver, options: Options, theme: Theme) -> None:
        self._table = table = ContingencyTable(solver, options, theme, MOST_ROWS, MOST_KINDS)
        self._theme, self._ranks, em = theme, ranks(table), theme.size
        self.summary: Node = (
            message("Unit square of {rows} by {columns}", **table.stages())
            if table.is_two_way
            else message("Unit square of {rows}", **table.stages())
        )
        self.captions, self.notes = table.captions(), table.notes
        self._side, self._markers = _SIDE * em, _MARKER * em * bool(self.notes)
        possible = {index: row.total.value for index, row in enumerate(table.rows) if row.total.value}
        spans = _spans(list(possible.values()), 0, self._side, min(_GAP * em, 2 * em / len(possible)), em)
        self._bands = {
            index: Box(0, top, self._side, end) for index, (top, end) in zip(possible, spans, strict=True)
        }
        self._tiles = {
            (index, column): box
            for index, band in self._bands.items()
            for column, box in self._cut(index, band)
        }
        self._texts = {place: self._tile_text(*place, box) for place, box in self._tiles.items()}
        self._band_texts = {index: self._band_text(table.rows[index]) for index in self._bands}
        fits = all(self._band_texts[index].height <= band.height for index, band in self._bands.items())
        self._has_table = not (fits or not table.is_two_way) or any(
            len(t.rows) < 2 for t in self._texts.values()
        )
        self._thin = [index for index, band in self._bands.items() if band.height < _THIN * em]
        self._thin *= table.is_two_way
        rooms = [Cell(room=(_ENLARGED[0] * em, 0))] * len(table.rows) * bool(self._thin)
        self.grid = table.grid(rooms, message("Enlarged"), _KEY * em)

    def items(self, step: int, highlights: int) -> list[Item]:
        marks = self._table.marks(highlights)
        is_cut = step == self.grid.steps
        styles = {place: self._tile_style(place[1], marks.get(place), bool(marks)) for place in self._tiles}
        items: list[Item] = []
        if is_cut:
            for place, box in self._tiles.items():
                items += self._tile(box, styles[place], self._texts[place])
        else:
            items += [item for band in self._bands.values() for item in self._tile(band, self._kind(None))]
        if not self._has_table:
            return items + self._labels()
        first = self.grid.label_columns + bool(self._thin)
        cells = self.grid.items(step, self._table.marks(highlights, first))
        cells += self._enlarged(styles) * is_cut + (self._key(first) if is_cut and not marks else [])
        return items + (self._beneath(cells) if self._theme.aspect < 1 else self._beside(cells))

    # Layout

    def _cut(self, row: int, band: Box) -> Iterator[tuple[int, Box]]:
        """Tiles stand a little apart, but none gives up more than a sliver of its width for that."""
        table, em = self._table, self._theme.size
        found = table.rows[row]
        shares = [found.joint(column).value / found.total.value for column in range(len(table.columns))]
        present = [column for column, share in enumerate(shares) if share]
        for column, (left, right) in enumerate(_spans(shares, band.left, band.width, 0, em)):
            inset = min(_GAP * em / 2, (right - left) / 50)
            if shares[column]:
                left, right = left + inset * (column > present[0]), right - inset * (column < present[-1])
                yield column, band._replace(left=left, right=right)

    def _tile_text(self, row: int, column: int, box: Box) -> Column:
        """The fullest text that fits: the name over the product, over the joint, or the joint alone."""
        table, theme, em = self._table, self._theme, self._theme.size
        leaf = table.rows[row].leaves[column]
        room = box.grown(-_MARGIN * em)
        joint = table.shown(leaf.joint)
        outcome = table.columns[column] or table.rows[row].outcomes[0]
        words = table.name(table.content.steps[-1], outcome)
        uncut = max((measure(word, theme).width + 1 for word in theme.plain(words).split()), default=0)
        name = wrap(words, theme, max(room.width, uncut))
        value = measure(unsigned(joint), theme, bold=True)
        choices = [[name, value], [value]]
        if leaf.parent and leaf.parent.parent and leaf.level == len(table.content.steps):
            before, *reduced = table.shown(leaf.parent.joint).sides
            factors = Product((before.node, table.content.factor(leaf.number)))
            if is_exact(factors) and not any(side.relation == "=" for side in reduced):
                choices[:0] = [
                    [name, measure(ended(factors, joint), theme, bold=True)],
                    [name, measure(factors, theme), measure(joint, theme, bold=True)],
                ]
        texts = (Column(labels, em) for labels in choices)
        fitting = (t for t in texts if t.height + self._markers <= room.height and t.width <= room.width)
        return next(fitting, Column([], em))

    def _band_text(self, row: TableRow) -> Column:
        theme, total = self._theme, unsigned(self._table.shown(row.total))
        return Column([self._band_name(row), measure(total, theme, bold=True)], theme.size)

    def _band_name(self, row: TableRow) -> Label:
        table, theme = self._table, self._theme
        ems = 9 if theme.aspect < 1 else 12
        return wrap(spaced(*map(table.name, table.row_steps, row.outcomes), by=", "), theme, ems * theme.size)

    # Painting

    def _tile_style(self, column: int, marks: list[Marker] | None, is_highlighted: bool) -> TileStyle:
        theme = self._theme
        if marks:
            sign = strongest(marks)
            colour = theme.series(sign.series)
            if sign.filled:
                return TileStyle(colour, sign=sign)
            return TileStyle(
                theme.paper if theme.monochrome else theme.tint(colour), colour, _HATCHINGS[0], sign
            )
        if is_highlighted:
            return self._kind(None)
        return self._kind(self._ranks[column])

    def _kind(self, rank: int | None) -> TileStyle:
        theme = self._theme
        if rank is None:
            return TileStyle(quiet_colour(theme), theme.line if theme.monochrome else None)
        colour, lap = series_colour(theme, rank), rank // max(1, len(theme.palette) - 1)
        lap += theme.monochrome  # solid black is for highlights
        return (
            TileStyle(theme.paper, colour, _HATCHINGS[(lap - 1) % len(_HATCHINGS)])
            if lap
            else TileStyle(colour)
        )

    def _tile(self, box: Box, style: TileStyle, text: Column | None = None) -> list[Item]:
        theme, em = self._theme, self._theme.size
        if min(box.width, box.height) < _GAP * em:  # too thin for a pale fill, a border or hatching to show
            is_pale = style.fill == quiet_colour(theme)
            return [
                Shape(
                    "rect",
                    box,
                    style.border or (mix(theme.paper, theme.line, 0.7) if is_pale else style.fill),
                )
            ]
        items: list[Item] = [Shape("rect", box, style.fill, style.border, em / 24)]
        x, y = box.centre
        text = text or Column([], em)
        room = Box.centred((x, y), text.width, text.height + self._markers)
        if style.hatching and style.border:
            outline = [*box.corners, box.corners[0]]
            if text.rows:  # a hole, which keeps the hatching off the text
                hole = room.grown(0.8 * _MARGIN * em).corners
                outline += [*hole, hole[0]]
            for rising in style.hatching[1]:
                items += hatch(outline, style.border, style.hatching[0] * em, em / 20, rising)
        ink = theme.text_on(style.fill)
        if text.rows and style.sign:
            shape = style.sign.shape((x, room.bottom - em / 2), theme)
            items.append(shape._replace(fill=ink, stroke=ink) if style.sign.filled else shape)
        return items + text.at(x, y - self._markers / 2, ink, "middle")

    def _labels(self) -> list[Item]:
        """Where no table names them: the stages over the square, and the bands beside it."""
        theme, em = self._theme, self._theme.size
        *earlier, last = self._table.headings
        over = wrap(last, theme, self._side, bold=True)
        items = ruled_heading(over, 0, self._side, -0.5 * em, theme)
        if not earlier:
            return items
        beside = wrap(spaced(*earlier, by=", "), theme, 12 * em, bold=True)
        items += beside.at(-1.3 * em, -0.9 * em - beside.height / 2, theme.muted, "end", "heading")
        for index, band in self._bands.items():
            x = -0.7 * em
            bracket = (x + 0.3 * em, band.top), (x, band.top), (x, band.bottom), (x + 0.3 * em, band.bottom)
            items.append(Line(bracket, theme.line, em / 16))
            items += self._band_texts[index].at(x - 0.6 * em, band.centre[1], theme.text, "end")
        return items

    def _enlarged(self, styles: dict[tuple[int, int], TileStyle]) -> list[Item]:
        em, items = self._theme.size, list[Item]()
        for row in self._thin:
            x, y = self.grid.box(row, self.grid.label_columns).centre
            width, height = (ems * em / 2 for ems in _ENLARGED)
            for column, box in self._cut(row, Box(x - width, y - height, x + width, y + height)):
                items += self._tile(box, styles[row, column])
        return items

    def _key(self, first: int) -> list[Item]:
        em, items = self._theme.size, list[Item]()
        for column, rank in enumerate(self._ranks * self._table.is_two_way):
            box = self.grid.box(-1, first + column)
            x, top = box.centre[0], box.top + 0.1 * em
            items += self._tile(Box(x - em, top, x + em, top + _KEY * em), self._kind(rank))
        return items

    def _beside(self, cells: list[Item]) -> list[Item]:
        """The table to the right of the square, with a line from each band to its row."""
        em, grid = self._theme.size, self.grid
        body = grid.box(0, 0).top, grid.box(len(self._table.rows), 0).top
        dx, dy = self._side + _LEADER * em, (self._side - sum(body)) / 2
        leaders = [self._leader(index, grid.box(index, 0).centre[1] + dy) for index in self._bands]
        return [*(item.moved(dx, dy) for item in cells), *leaders]

    def _beneath(self, cells: list[Item]) -> list[Item]:
        """On an upright page, the table under the square, and a line from each band to its name."""
        em, items = self._theme.size, list[Item]()
        names = {index: self._band_name(self._table.rows[index]) for index in self._bands}
        bottom = -em
        for index, name in names.items():
            y = max(self._bands[index].centre[1], bottom + name.height / 2)
            bottom = y + name.height / 2 + 0.4 * em
            items += [
                self._leader(index, y),
                *name.at(self._side + (_LEADER + 0.3) * em, y, self._theme.text),
            ]
        return items + [item.moved(0, max(self._side, bottom) + em) for item in cells]

    def _leader(self, band: int, end: float) -> Line:
        em, start = self._theme.size, self._bands[band].centre[1]
        turns = (0.3, start), (0.7, start), (_LEADER - 0.4, end), (_LEADER, end)
        return Line(tuple((self._side + ems * em, y) for ems, y in turns), self._theme.line, em / 20)


def _spans(
    shares: Sequence[Fraction], start: float, length: float, gap: float, em: float
) -> list[tuple[float, float]]:
    """Where each share of a length starts and ends, with gaps between them."""
    spans = []
    for share in shares:
        size = float(share) * (length - gap * (len(shares) - 1))
        spans.append((start, start + max(size, _HAIRLINE * em)))
        start += size + gap
    return spans
