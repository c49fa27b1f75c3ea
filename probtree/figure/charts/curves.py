"""A chart of named curves with marked points, for sweeps and simulations."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtree.figure.charts.axes import SMALL, Axes, round_ends
from probtree.figure.charts.labelling import Caption, Room
from probtree.figure.charts.plain_chart import PlainChart
from probtree.figure.scene import Item, Line, Point
from probtree.figure.shapes import marker
from probtree.figure.text import measure, wrap
from probtree.model.expressions import asks_probability
from probtree.notation import Node, message
from probtree.query import Query
from probtree.solve.continuous.arrays import Array

_WIDEST_LABEL = 18.0  # in ems
_TICKS = 6


class Plotted(NamedTuple):
    """One curve. A height of NaN is a gap."""

    name: Node
    values: Array
    heights: Array
    is_envelope: bool = False  # the best of the others, as a broad band under them


class MarkedPoint(NamedTuple):
    series: int
    at: float
    height: float
    lines: Sequence[Node]


class CurveChart(PlainChart):
    def plot(
        self, axes: Axes, curves: Sequence[Plotted], marks: Sequence[MarkedPoint], has_dots: bool = False
    ) -> None:
        """The curves, each named beside it if there are several, and the marked points with their guides."""
        em, theme = self.em, self.theme
        strokes = [_strokes(axes, curve) for curve in curves]
        for index, (curve, own) in enumerate(zip(curves, strokes, strict=True)):
            colour, dash = self.colour(index), self.dash(index) if theme.monochrome else "solid"
            width = (0.07 if has_dots else 0.11 if self.options.simulate else 0.17) * em
            if curve.is_envelope:
                wash = theme.tint(theme.line, 0.3)
                self.items[:0] = [Line(points, wash, 0.62 * em) for points in own if len(points) > 1]
                continue
            self.items += [Line(points, colour, width, dash) for points in own if len(points) > 1]
            is_seen = ~np.isnan(curve.heights)
            every = zip(
                axes.x(curve.values[is_seen]).tolist(), axes.y(curve.heights[is_seen]).tolist(), strict=True
            )
            dots = every if has_dots else (points[0] for points in own if len(points) == 1)
            self.items += [marker(index, point, 0.19 * em, colour, None) for point in dots]
        spots = [(float(axes.x(mark.at)), float(axes.y(mark.height))) for mark in marks]
        colours = [
            theme.text
            if curves[mark.series].is_envelope
            else self.colour(mark.series if len(curves) > 1 else 1)
            for mark in marks
        ]
        for (x, y), colour in zip(spots, colours, strict=True):
            corner = (axes.box.left - 0.5 * em, y), (x, y), (x, axes.box.bottom)
            self.items.append(Line(corner, theme.faded(colour), em / 16, "dashed"))
        self.items += [marker(0, s, 0.33 * em, c, theme.paper) for s, c in zip(spots, colours, strict=True)]
        room = Room(axes.box, theme, self.items)
        for mark, spot, colour in zip(marks, spots, colours, strict=True):
            self.items += room.over(self.caption(mark.lines, colour), spot)
        for index, curve in enumerate(curves):
            if len(curves) == 1 or not curve.name:
                continue
            rivals = [
                points
                for other, its in zip(strokes, curves, strict=True)
                if its.name and its is not curve
                for points in other
            ]
            self.items += room.beside(self.caption([curve.name], self.colour(index)), strokes[index], rivals)

    def mark_switches(self, axes: Axes, switches: Sequence[tuple[float, Node]]) -> None:
        """A dotted line at each, with its value on top where there is room."""
        theme, em, box = self.theme, self.em, axes.box
        if switches:  # the axis's title makes way
            self.items = [
                item.moved(0, -0.9 * em) if item.box.bottom < box.top else item for item in self.items
            ]
        taken = box.left - 0.9 * em
        for at, value in switches:
            x, text = float(axes.x(at)), measure(value, theme, SMALL, bold=True)
            self.items.append(
                Line(((x, box.top - 0.2 * em), (x, box.bottom)), theme.muted, em / 11, "dotted")
            )
            if (left := max(x - text.width / 2, taken + 0.6 * em)) < x:
                self.items += text.at(left, box.top - 0.45 * em - text.height / 2, theme.text)
                taken = left + text.width

    def caption(self, lines: Sequence[Node], colour: str) -> Caption:
        return Caption([wrap(line, self.theme, _WIDEST_LABEL * self.em) for line in lines], colour, self.em)

    def left_axis(self, axes: Axes, names: Sequence[Node], is_probability: bool) -> list[Item]:
        title = names[0] if len(names) == 1 else message("Probability") if is_probability else ""
        return axes.up(self.theme, title, _TICKS, is_probability and self.options.numbers == "percent")


def _strokes(axes: Axes, curve: Plotted) -> list[tuple[Point, ...]]:
    seen = np.flatnonzero(~np.isnan(curve.heights))
    runs = np.split(seen, np.flatnonzero(np.diff(seen) > 1) + 1)
    return [tuple(axes.outline(curve.values[run], curve.heights[run])) for run in runs if len(run)]


def height_range(heights: Array) -> tuple[float, float]:
    return round_ends(min(0.0, float(np.nanmin(heights))), max(0.0, float(np.nanmax(heights))), _TICKS)


def cell(chart: CurveChart, query: Query, value: object) -> Node:
    if isinstance(value, Fraction | float) and not (isinstance(value, float) and np.isnan(value)):
        return chart.number(value, asks_probability(query.expression))
    return message("undefined")
