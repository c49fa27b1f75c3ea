"""Curves, shaded areas and their labels on one pair of axes, frame by frame."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from probtree.errors import ProbtreeError
from probtree.figure.charts.axes import SMALL, Axes
from probtree.figure.charts.labelling import Caption, Room
from probtree.figure.charts.marks import Annotation
from probtree.figure.charts.series import Series
from probtree.figure.formula import Blank, FormulaLine
from probtree.figure.options import Options
from probtree.figure.scene import Dash, Item, Line, Point
from probtree.figure.shapes import hatch, marker, polygon
from probtree.figure.text import Label, measure, wrap
from probtree.figure.theme import Theme
from probtree.notation import Node, message, plain
from probtree.notation.nodes import sign, spaced
from probtree.solve.continuous.regions import common

POSTERIOR = message("Posterior")
_WIDEST_LABEL = 16.0  # in ems


class Trace(NamedTuple):
    name: Node
    detail: Node
    series: Series
    colour: str
    dash: Dash = "solid"
    weight: float = 0.17  # in ems


class Frame(NamedTuple):
    curves: list[Trace]  # one with no name is an earlier posterior
    data: Node = ""
    marks: int = 0  # how many are shown


class DensityPlot:
    """Everything that stays from one frame to the next is placed once."""

    def __init__(
        self,
        axes: Axes,
        theme: Theme,
        options: Options,
        frames: list[Frame],
        marks: list[Annotation],
        title: Node,
    ) -> None:
        self.axes, self.theme, self.options, self.marks, self.last = axes, theme, options, marks, frames[-1]
        self._strokes: dict[Series, list[tuple[Point, ...]]] = {}
        self.fixed = axes.across(theme, title) + axes.up(theme, message("Density"))
        self.shapes = [self._shapes(index) for index in range(len(marks))]
        self.labels: dict[Series, list[Item]] = {}
        earlier = [frame for frame in frames if frame.curves is not self.last.curves]
        shading = [item for under, over in self.shapes for item in (*under, *over)]
        room = self._room([self.last], shading)
        self.notes = [[] if mark.region else self._note(room, index) for index, mark in enumerate(marks)]
        if earlier and (prior := self.last.curves[0]).dash == "dashed":
            everything = self._room(frames, [*shading, *(item for note in self.notes for item in note)])
            room.add(self._label(everything, prior, self.last))
        self._label_all(room, self.last)
        self.notes = [self._note(room, i) if mark.region else self.notes[i] for i, mark in enumerate(marks)]
        for frame in earlier:
            known = [
                item for curve in frame.curves if curve.name for item in self.labels.get(curve.series, [])
            ]
            self._label_all(self._room([frame], known), frame)

    def items(self, frame: Frame) -> list[Item]:
        shown = range(frame.marks)
        return [
            *(item for index in shown for item in self.shapes[index][0]),
            *self.fixed,
            *self._lines(frame),
            *(item for index in shown for item in (*self.shapes[index][1], *self.notes[index])),
            *(item for curve in frame.curves if curve.name for item in self.labels[curve.series]),
        ]

    def _room(self, frames: list[Frame], more: list[Item]) -> Room:
        lines = dict.fromkeys(item for frame in frames for item in self._lines(frame))
        return Room(self.axes.box, self.theme, [*self.fixed, *lines, *more])

    def _stroke(self, curve: Trace) -> list[tuple[Point, ...]]:
        if curve.series not in self._strokes:
            self._strokes[curve.series] = self.axes.strokes(curve.series.values, curve.series.heights)
        return self._strokes[curve.series]

    def _lines(self, frame: Frame) -> list[Item]:
        em, box = self.theme.size, self.axes.box
        items: list[Item] = [
            Line(points, curve.colour, curve.weight * em, curve.dash)
            for curve in frame.curves
            for points in self._stroke(curve)
        ]
        if frame.data:
            label = wrap(message("Data: {data}", data=frame.data), self.theme, box.width / 2, SMALL)
            items += label.at(box.right, box.top - 0.75 * em - label.height / 2, self.theme.muted, "end")
        return items

    def _label_all(self, room: Room, frame: Frame) -> None:
        for curve in sorted(frame.curves, key=lambda curve: curve.dash != "solid"):
            if curve.name and curve.series not in self.labels:
                self._label(room, curve, frame)

    def _label(self, room: Room, curve: Trace, frame: Frame) -> list[Item]:
        em = self.theme.size
        rows = [
            wrap(curve.name, self.theme, _WIDEST_LABEL * em, bold=bool(curve.detail) or len(frame.curves) > 1)
        ]
        rows += [wrap(curve.detail, self.theme, _WIDEST_LABEL * em, SMALL)] if curve.detail else []
        rivals = [
            points
            for other in frame.curves
            if other is not curve and other.name
            for points in self._stroke(other)
        ]
        self.labels[curve.series] = room.beside(Caption(rows, curve.colour, em), self._stroke(curve), rivals)
        return self.labels[curve.series]

    def _marked(self, mark: Annotation) -> Trace:
        curves = self.last.curves
        return next(c for c in curves if c.name == POSTERIOR) if mark.is_posterior else curves[0]

    def _colour(self, index: int) -> str:
        if not self.marks[index].region:
            return self.theme.text
        return self.theme.series(sum(bool(mark.region) for mark in self.marks[:index]))

    def _outlines(self, mark: Annotation) -> list[list[Point]]:
        axes, curve = self.axes, self._marked(mark).series
        pieces = common(mark.region, ((axes.low, axes.high),))
        if not pieces:
            raise ProbtreeError(f"'{plain(mark.name)}' lies outside --range", hint="widen the range")
        return [axes.outline(*curve.over(float(low), float(high))) for low, high in pieces]

    def _summit(self, mark: Annotation) -> Point:
        axes, curve = self.axes, self._marked(mark).series
        if not axes.low <= mark.position <= axes.high:
            raise ProbtreeError(f"the {plain(mark.name)} lies outside --range", hint="widen the range")
        return axes.x(mark.position), float(axes.y(np.interp(mark.position, curve.values, curve.heights)))

    def _shapes(self, index: int) -> tuple[list[Item], list[Item]]:
        """What a mark puts under the curves, and what over them."""
        mark, theme, colour, em = self.marks[index], self.theme, self._colour(index), self.theme.size
        if not mark.region:
            x, y = self._summit(mark)
            line = Line(((x, self.axes.box.bottom), (x, y)), colour, em / 14)
            return [], [line, marker(0, (x, y), em / 4.5, colour, None)]
        earlier = [other for other in self.marks[:index] if other.region]
        is_hatched = theme.monochrome or any(common(other.region, mark.region) for other in earlier)
        items: list[Item] = []
        for outline in self._outlines(mark):
            if is_hatched:
                items += hatch(
                    outline, colour, em * (0.45 + 0.2 * (len(earlier) // 2)), em / 26, len(earlier) % 2 == 0
                )
            else:
                items.append(polygon(outline, theme.tint(colour, 0.2)))
            sides = [(outline[0], outline[1]), (outline[-1], outline[-2])]
            box = self.axes.box
            items += [
                Line((a, b), colour, em / 12)
                for a, b in sides
                if abs(a[0] - b[0]) < 0.1 and box.left + 0.1 < a[0] < box.right - 0.1
            ]
        return items, []

    def _note(self, room: Room, index: int) -> list[Item]:
        mark, em, colour = self.marks[index], self.theme.size, self._colour(index)
        if not mark.region:
            label = wrap(spaced(mark.name, mark.value), self.theme, 1.5 * _WIDEST_LABEL * em)
            return room.over(Caption([label], colour, em), self._summit(mark))
        value: Label | FormulaLine = measure(mark.value, self.theme, bold=mark.is_probability)
        if self.options.blank:
            value = FormulaLine([sign("="), Blank()], self.theme)
        caption = Caption(
            [wrap(mark.name, self.theme, _WIDEST_LABEL * em, bold=mark.is_range), value], colour, em
        )
        return room.inside(caption, max(self._outlines(mark), key=_area))


def _area(outline: list[Point]) -> float:
    xs, ys = np.transpose(outline)
    return float(np.diff(xs) @ (ys[0] - (ys[1:] + ys[:-1]) / 2))
