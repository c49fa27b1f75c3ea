"""The icon array: a block of icons for each row of the two-way table, and a kind of icon for each column.

Over each block stand its name and a legend of its kinds. A rare group so has a labelled row of its own.
What is left over after whole icons is a smaller icon.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from math import ceil, sqrt
from typing import NamedTuple

from probtree.explain.population import population_for
from probtree.figure.formula import FormulaLine, Swatch
from probtree.figure.options import Options
from probtree.figure.page import slide_scale
from probtree.figure.scene import Item, Point, Shape
from probtree.figure.shapes import MARKER_KINDS, marker
from probtree.figure.text import Label, wrap
from probtree.figure.theme import Theme, mix
from probtree.figure.views.contingency import ContingencyTable
from probtree.figure.views.grid import strongest
from probtree.figure.views.styles import MOST_KINDS, MOST_ROWS, ranks, series_colour
from probtree.notation import Node, message
from probtree.notation.equations import unsigned
from probtree.notation.nodes import spaced
from probtree.notation.policy import headcount
from probtree.numbers import Number
from probtree.solve import Solver

MOST_ICONS = 1000
# The most icons in all, and the ems from one to the next.
_PITCHES = ((50, 1.9), (200, 1.5), (500, 0.95), (MOST_ICONS, 0.68))
_LINE_LENGTHS = (10, 20, 30, 40, 50, 60)  # icons
_NOTE_HEIGHT = 3.5  # ems, about
_RADIUS = 0.37  # of the pitch
_TENS_GAP = 0.4  # of the pitch: after every ten icons, for counting
_SMALLEST = 0.4  # of a whole icon's radius
_KEY = 0.32  # ems: the radius of an icon in a legend
_ENTRY_GAP, _LINE_GAP, _BLOCK_GAP = 1.3, 0.35, 0.8  # ems
_LONGEST_NAME = 30  # ems
_LEAST_WIDTH = 26  # ems that a legend may take, on a square slide
_QUIET = {False: 0.62, True: 0.3}  # the strength of the grey, by whether the theme is monochrome


class _Block(NamedTuple):
    places: list[Point]  # of its name, and of each entry of its legend
    top: float  # of its icons
    corner: Point  # bottom right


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
        self.grid, self.notes = table.grid(key=_KEY), table.notes
        stages = spaced(*table.headings[: len(table.row_steps)], by=", "), *table.headings[1:][-1:]
        self._headings = [wrap(text, theme, _LONGEST_NAME * theme.size, bold=True) for text in stages]
        self._per_line = max(_LINE_LENGTHS, key=self._scale_on_slide)
        self.summary: Node = (
            message("Icon array of {rows} by {columns}", **table.stages())
            if table.is_two_way
            else message("Icon array of {rows}", **table.stages())
        )
        self.captions = [*table.captions(), *self._scale(1 / icons)]

    def items(self, step: int, highlights: int) -> list[Item]:
        marks, is_sorted = self._table.marks(highlights), step == self.grid.steps

        def icon(row: int, column: int, centre: Point, radius: float) -> Shape:
            if own := marks.get((row, column)):  # the highlight's own marker, as in the working
                return strongest(own).shape(centre, self._theme, radius)
            return self._icon(self._ranks[column] if is_sorted and not marks else None, centre, radius)

        theme, blocks = self._theme, list(self._blocks(self._per_line))
        items: list[Item] = []
        for heading, (x, _) in zip(self._headings, blocks[0].places[: 1 + is_sorted], strict=False):
            items += heading.at(x, -heading.height / 2 - _LINE_GAP * theme.size, theme.muted, role="heading")
        for row, (places, top, _) in enumerate(blocks):
            name, *entries = self._legend(row, partial(icon, row))
            for line, (x, y) in zip([name, *entries] if is_sorted else [name], places, strict=False):
                items += line.at(x, y, theme.text)
            for index, (column, share) in enumerate(self._icons[row]):
                x, y = self._offset(index, self._per_line)
                radius = _RADIUS * self._pitch * max(_SMALLEST, sqrt(share))
                items.append(icon(row, column, (x, top + y), radius)._replace(role="node"))
        return items

    def _legend(self, index: int, icon: Callable[[int, Point, float], Shape]) -> list[Label | FormulaLine]:
        """A row's name and total, then each of its kinds with its icon and its number."""
        table, theme, row = self._table, self._theme, self._table.rows[index]

        def entry(name: Node, number: Number) -> Node:
            return message("{event}: {count}", event=name, count=unsigned(table.shown(number)))

        names = filter(None, map(table.name, table.row_steps, row.outcomes))
        lines: list[Label | FormulaLine] = [
            wrap(entry(spaced(*names, by=", "), row.across), theme, _LONGEST_NAME * theme.size, bold=True)
        ]
        for column, leaf in sorted(row.leaves.items()) if table.is_two_way else ():
            sample = Swatch(icon(column, (0, 0), _KEY * theme.size))
            name = table.name(table.content.steps[-1], table.columns[column])
            lines.append(FormulaLine([sample, entry(name, leaf.joint)], theme))
        return lines

    def _blocks(self, per_line: int) -> Iterator[_Block]:
        """The legends' entries stand in columns, as many as the icons are wide."""
        em, top = self._theme.size, 0.0
        legends = [self._legend(row, lambda _, *at: self._icon(None, *at)) for row in range(len(self._icons))]
        start = max(self._headings[0].width, *(name.width for name, *_ in legends)) + _ENTRY_GAP * em
        step = max((entry.width for _, *entries in legends for entry in entries), default=0) + _ENTRY_GAP * em
        width = self._offset(min(per_line, max(map(len, self._icons))) - 1, per_line)[0] + self._pitch / 2
        columns = max(
            1, int((max(width, _LEAST_WIDTH * self._theme.aspect * em) - start + _ENTRY_GAP * em) / step)
        )
        for legend, icons in zip(legends, self._icons, strict=True):
            height, entries = max(line.height for line in legend) + _LINE_GAP * em, range(len(legend) - 1)
            places = [(start + n % columns * step, top + (n // columns + 0.5) * height) for n in entries]
            below = top + height * max(1, ceil(len(entries) / columns)) + _LINE_GAP * em / 2
            bottom = below + ceil(len(icons) / per_line) * self._pitch
            right = max(width, start + min(columns, len(entries)) * step - _ENTRY_GAP * em)
            yield _Block([(0, top + height / 2), *places], below, (right, bottom))
            top = bottom + _BLOCK_GAP * em

    def _scale_on_slide(self, per_line: int) -> float:
        width, height = map(max, zip(*(block.corner for block in self._blocks(per_line)), strict=True))
        below = _NOTE_HEIGHT * self._theme.size * (1 + len(self.notes))
        return slide_scale(width, height + below, self._theme.aspect)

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
