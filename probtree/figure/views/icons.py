"""The icon array: a block of icons for each row of the two-way table, and a kind of icon for each column.

A rare group so has a labelled row of its own. What is left over after whole icons is a smaller icon.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, sqrt

from probtree.explain.population import population_for
from probtree.figure.formula import Swatch
from probtree.figure.options import Options
from probtree.figure.page import slide_scale
from probtree.figure.scene import Item, Point, Shape
from probtree.figure.shapes import MARKER_KINDS, marker
from probtree.figure.theme import Theme, mix
from probtree.figure.tree.diagram import Note
from probtree.figure.views.contingency import ContingencyTable
from probtree.figure.views.grid import Cell, CellHighlight, Grid, strongest
from probtree.figure.views.styles import MOST_KINDS, MOST_ROWS, ranks, series_colour
from probtree.notation import Node, message
from probtree.notation.equations import unsigned
from probtree.notation.nodes import (
    spaced,
)
from probtree.notation.policy import headcount
from probtree.solve import Solver

MOST_ICONS = 1000
# The most icons in all, and the ems from one to the next.
_PITCHES = ((50, 1.9), (200, 1.4), (500, 0.9), (MOST_ICONS, 0.66))
_LINE_LENGTHS = (10, 20, 30, 40, 50)  # icons
_NOTE_HEIGHT = 3  # ems, about
_RADIUS = 0.37  # of the pitch
_TENS_GAP = 0.4  # of the pitch: after every ten icons, for counting
_SMALLEST = 0.4  # of a whole icon's radius
_KEY = 0.8  # ems
_QUIET = {False: 0.5, True: 0.3}  # the strength of the grey, by whether the theme is monochrome


class IconArray:
    def __init__(self, solver: Solver, options: Options, theme: Theme) -> None:
        if options.unit or (options.numbers == "auto" and options.digits is None):
            options = options._replace(counts=options.counts or "auto")
        self._table = table = ContingencyTable(solver, options, theme, MOST_ROWS, MOST_KINDS)
        self._theme, self._ranks = theme, ranks(table)
        content = table.content
        population = content.population
        if not isinstance(population, int):
            population = population_for(leaf.joint.value for leaf in content.leaves)
        icons = Fraction(population, _icon_value(population))
        self._pitch = next(ems for most, ems in _PITCHES if icons <= most) * theme.size
        # For each row, the column and the share of a whole icon of each of its icons.
        self._icons = [
            [
                (column, share)
                for column in sorted(row.leaves)
                for share in _shares(row.joint(column).value * icons)
            ]
            for row in table.rows
        ]
        self.notes = table.notes
        grids = {length: self._grid(length) for length in _LINE_LENGTHS}
        below = _NOTE_HEIGHT * theme.size * (1 + len(self.notes))
        self._per_line = max(
            grids, key=lambda n: slide_scale(grids[n].width, grids[n].height + below, theme.aspect)
        )
        self.grid = grids[self._per_line]
        other = Swatch(self._icon(None, (0, 0), _KEY * theme.size / 2.8))
        is_all_marked = {(r, c) for r, row in enumerate(self._icons) for c, _ in row} <= table.marks(1).keys()
        self.legend = [] if is_all_marked or not self.notes else [Note.line(other, message("All the others"))]
        self.summary: Node = (
            message("Icon array of {rows} by {columns}", **table.stages())
            if table.is_two_way
            else message("Icon array of {rows}", **table.stages())
        )
        self.captions = [*table.captions(), *self._scale(1 / icons)]

    def items(self, step: int, highlights: int) -> list[Item]:
        grid, table, em = self.grid, self._table, self._theme.size
        first = grid.label_columns + 1
        marks = table.marks(highlights)
        items = grid.items(step, table.marks(highlights, first))
        is_sorted = step == grid.steps
        for row, icons in enumerate(self._icons):
            box = grid.box(row, first - 1)
            top = box.centre[1] - ceil(len(icons) / self._per_line) * self._pitch / 2
            for index, (column, share) in enumerate(icons):
                x, y = self._offset(index, self._per_line)
                centre = box.left + 0.65 * em + x, top + y
                radius = _RADIUS * self._pitch * max(_SMALLEST, sqrt(share))
                if marks:
                    items.append(self._highlighted(marks.get((row, column)), centre, radius))
                else:
                    rank = self._ranks[column] if is_sorted else None
                    items.append(self._icon(rank, centre, radius))
        if table.is_two_way and is_sorted and not marks:
            for column, rank in enumerate(self._ranks):
                x, y = grid.box(-1, first + column).centre
                items.append(self._icon(rank, (x, y - 0.15 * em), _KEY * em / 2.2))
        return items

    def _grid(self, per_line: int) -> Grid:
        width = self._offset(min(per_line, max(map(len, self._icons))) - 1, per_line)[0] + self._pitch / 2
        rooms = [Cell(room=(width, ceil(len(row) / per_line) * self._pitch)) for row in self._icons]
        return self._table.grid(rooms, key=_KEY * self._theme.size)

    def _offset(self, index: int, per_line: int) -> Point:
        line, place = divmod(index, per_line)
        return (place + 0.5 + place // 10 * _TENS_GAP) * self._pitch, (line + 0.5) * self._pitch

    def _icon(self, rank: int | None, centre: Point, radius: float) -> Shape:
        """Each kind has a shape of its own, or is hollow, so that none is told by its colour alone."""
        theme = self._theme
        if rank is None:
            return marker(0, centre, radius, mix(theme.paper, theme.line, _QUIET[theme.monochrome]), None)
        colour = series_colour(theme, rank)
        return marker(rank, centre, radius, colour if rank < MARKER_KINDS else None, colour)

    def _highlighted(self, marks: list[CellHighlight] | None, centre: Point, radius: float) -> Shape:
        """The highlight's own marker, as in the working under the array."""
        theme = self._theme
        if not marks:
            return self._icon(None, centre, radius)
        series, is_strong = strongest(marks, theme)
        return marker(
            series, centre, radius, theme.series(series) if is_strong else None, theme.series(series)
        )

    def _scale(self, value: Fraction) -> list[Node]:
        """What an icon stands for, unless that is plain: one of the counted."""
        content = self._table.content
        has_parts = any(share < 1 for row in self._icons for _, share in row)
        if not content.population:
            p = unsigned(content.joint(content.derived(value)))
            if has_parts:
                return [message("Each icon stands for a probability of {p}, and a smaller one for less", p=p)]
            return [message("Each icon stands for a probability of {p}", p=p)]
        count = content.count(value)
        if count == headcount(Fraction(1)):
            return [message("A smaller icon stands for less than one")] if has_parts else []
        cases = spaced(count, content.unit) if content.unit else message("{count} cases", count=count)
        if has_parts:
            return [message("Each icon stands for {cases}, and a smaller one for less", cases=cases)]
        return [message("Each icon stands for {cases}", cases=cases)]


def _icon_value(population: int) -> int:
    """The smallest round number that keeps the array to `MOST_ICONS`."""
    values: Iterator[int] = (
        digit * 10**power for power in range(len(str(population))) for digit in (1, 2, 5)
    )
    return next(value for value in values if population <= value * MOST_ICONS)


def _shares(icons: Fraction) -> list[float]:
    whole, rest = divmod(icons, 1)
    return [1.0] * whole + [min(float(rest), 0.999)] * bool(rest)
