"""A density with its shaded areas; or the prior, the likelihood and the posterior together."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtree.errors import ProbtreeError
from probtree.figure.density import series
from probtree.figure.density.axes import SMALL, WIDTH, Axes, chosen_range, parameter_title, typeset
from probtree.figure.density.labelling import Caption, Room
from probtree.figure.density.marks import Mark, marks_of
from probtree.figure.density.series import Series, Span
from probtree.figure.formula import Blank, Formula
from probtree.figure.maths import plain
from probtree.figure.options import Options
from probtree.figure.page import framed
from probtree.figure.scene import Box, Dash, Item, Line, Point, Scene
from probtree.figure.shapes import hatch, marker, polygon
from probtree.figure.text import Label, measure, wrap
from probtree.figure.theme import Theme
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.regions import common, finite_ends
from probtree.solve.continuous.wording import data_text, form_text

MOST_STEPS = 20  # observations that each get a frame; more are taken 1, 2, 5, 10, 20, … at a time

# In ems.
_HEIGHT = 19.0
_WIDEST_LABEL = 16.0


class _Curve(NamedTuple):
    name: str
    detail: str
    series: Series
    colour: str
    dash: Dash = "solid"
    weight: float = 0.17  # in ems


class _Frame(NamedTuple):
    curves: list[_Curve]  # one with no name is an earlier posterior
    data: str = ""
    marks: int = 0  # how many are shown


def draw(solver: ContinuousSolver, options: Options, view: str) -> tuple[Scene, ...]:
    theme, marks = Theme.of(options), marks_of(solver, options, view)
    if options.steps and view == "prior" and not marks:
        raise ProbtreeError("--steps has nothing to add to this density", hint="give it a --highlight")
    stages = [] if view == "prior" else [*map(solver.after, _counts(solver) if options.steps else []), solver]
    span = chosen_range(solver, options) or _span(solver, stages, marks, view)
    frames = _frames(solver, stages, span, view, theme, options)
    if options.steps:
        frames += [frames[-1]._replace(marks=shown + 1) for shown in range(len(marks))]
    else:
        frames = [frames[-1]._replace(marks=len(marks))]
    tallest = max(curve.series.tallest for frame in frames for curve in frame.curves)
    if not tallest > 1e-200:
        raise ProbtreeError("--range leaves out all of the density", hint="widen it, or leave it out")
    axes = Axes(Box(0, 0, WIDTH * theme.size, _HEIGHT * theme.size), *span, 1.12 * tallest)
    picture = _Picture(axes, theme, options, frames, marks, parameter_title(solver))
    scenes = framed(
        [picture.items(frame) for frame in frames], theme, options.title_for(solver.scenario.title)
    )
    return tuple(
        _described(scene, frame, marks, parameter_title(solver), options)
        for scene, frame in zip(scenes, frames, strict=True)
    )


def _counts(solver: ContinuousSolver) -> list[int]:
    """How many observations each frame before the last has seen."""
    size = solver.sample.size
    if size <= MOST_STEPS:
        return list(range(1, size))
    return [count for power in range(7) for lead in (1, 2, 5) if (count := lead * 10**power) < size]


def _span(solver: ContinuousSolver, stages: list[ContinuousSolver], marks: list[Mark], view: str) -> Span:
    main = solver.posterior if stages else solver.prior
    bulk, others = (
        series.bulk(main),
        [series.bulk(stage.posterior, Fraction(1, 100)) for stage in stages[-2::-1]],
    )
    if view == "update":
        others += [series.likely(solver, bulk), series.bulk(solver.prior, Fraction(1, 60))]
    needed = [
        float(x) for mark in marks for x in (finite_ends(mark.region) if mark.region else [mark.position])
    ]
    support = (main if view == "posterior" else solver.prior).region
    edges = {float(end) for end in finite_ends(main.region) + finite_ends(support)}
    if view == "update" and main.region[0][0] == solver.defined[0][0]:
        support = common(support, solver.defined)
    return series.window(bulk, others, (x for x in needed if x not in edges), support)


def _frames(
    solver: ContinuousSolver,
    stages: list[ContinuousSolver],
    span: Span,
    view: str,
    theme: Theme,
    options: Options,
) -> list[_Frame]:
    law = typeset(solver.estimate.prior.text, options)
    prior = _Curve("Prior", law, series.density(solver.prior, span), theme.number)
    if view == "prior":
        return [_Frame([prior if solver.estimate.likelihood else prior._replace(name=law, detail="")])]
    standing = [prior._replace(colour=theme.muted, dash="dashed", weight=0.12)] if view == "update" else []
    frames = [_Frame(list(standing))] if standing and options.steps else []
    for stage in stages:
        form = stage.posterior.whole_form if stage.update else None
        detail = typeset(form_text(stage.update.after, 4), options) if form and stage.update else ""
        curves = [_Curve("Posterior", detail, series.density(stage.posterior, span), theme.number)]
        if view == "update":
            ceiling = 1.25 * max(curves[0].series.tallest, prior.series.tallest, 1e-200)
            scaled = series.scaled_likelihood(stage, span, ceiling)
            curves.append(_Curve("Likelihood", "(scaled)", scaled, theme.series(2), "dotted", 0.14))
        frames.append(_Frame(standing + curves, typeset(data_text(stage.estimate.data), options)))
        standing = [*standing, _Curve("", "", curves[0].series, theme.tint(theme.number, 0.3), weight=0.07)]
    return frames


class _Picture:
    """Everything that stays from one frame to the next is placed once."""

    def __init__(
        self, axes: Axes, theme: Theme, options: Options, frames: list[_Frame], marks: list[Mark], title: str
    ) -> None:
        self.axes, self.theme, self.options, self.marks, self.last = axes, theme, options, marks, frames[-1]
        self._strokes: dict[int, list[tuple[Point, ...]]] = {}
        self.fixed = axes.across(theme, options, title) + axes.up(theme, options, "Density")
        self.shapes = [self._shapes(index) for index in range(len(marks))]
        self.labels: dict[int, list[Item]] = {}  # by the identity of a curve's series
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
                item for curve in frame.curves if curve.name for item in self.labels.get(id(curve.series), [])
            ]
            self._label_all(self._room([frame], known), frame)

    def items(self, frame: _Frame) -> list[Item]:
        shown = range(frame.marks)
        return [
            *(item for index in shown for item in self.shapes[index][0]),
            *self.fixed,
            *self._lines(frame),
            *(item for index in shown for item in (*self.shapes[index][1], *self.notes[index])),
            *(item for curve in frame.curves if curve.name for item in self.labels[id(curve.series)]),
        ]

    def _room(self, frames: list[_Frame], more: list[Item]) -> Room:
        lines = dict.fromkeys(item for frame in frames for item in self._lines(frame))
        return Room(self.axes.box, self.theme, [*self.fixed, *lines, *more])

    def _stroke(self, curve: _Curve) -> list[tuple[Point, ...]]:
        if id(curve.series) not in self._strokes:
            self._strokes[id(curve.series)] = self.axes.strokes(curve.series.values, curve.series.heights)
        return self._strokes[id(curve.series)]

    def _lines(self, frame: _Frame) -> list[Item]:
        em, box = self.theme.size, self.axes.box
        items: list[Item] = [
            Line(points, curve.colour, curve.weight * em, curve.dash)
            for curve in frame.curves
            for points in self._stroke(curve)
        ]
        if frame.data:
            label = wrap(f"Data: {frame.data}", SMALL * em, box.width / 2)
            items += label.at(box.right, box.top - 0.75 * em - label.height / 2, self.theme.muted, "end")
        return items

    def _label_all(self, room: Room, frame: _Frame) -> None:
        for curve in sorted(frame.curves, key=lambda curve: curve.dash != "solid"):
            if curve.name and id(curve.series) not in self.labels:
                self._label(room, curve, frame)

    def _label(self, room: Room, curve: _Curve, frame: _Frame) -> list[Item]:
        em = self.theme.size
        rows = [wrap(curve.name, em, _WIDEST_LABEL * em, bold=bool(curve.detail) or len(frame.curves) > 1)]
        rows += [wrap(curve.detail, SMALL * em, _WIDEST_LABEL * em)] if curve.detail else []
        rivals = [
            points
            for other in frame.curves
            if other is not curve and other.name
            for points in self._stroke(other)
        ]
        self.labels[id(curve.series)] = room.beside(
            Caption(rows, curve.colour, em), self._stroke(curve), rivals
        )
        return self.labels[id(curve.series)]

    def _marked(self, mark: Mark) -> _Curve:
        curves = self.last.curves
        return next(c for c in curves if c.name == "Posterior") if mark.is_posterior else curves[0]

    def _colour(self, index: int) -> str:
        if not self.marks[index].region:
            return self.theme.text
        return self.theme.series(sum(bool(mark.region) for mark in self.marks[:index]))

    def _outlines(self, mark: Mark) -> list[list[Point]]:
        axes, curve = self.axes, self._marked(mark).series
        pieces = common(mark.region, ((axes.low, axes.high),))
        if not pieces:
            raise ProbtreeError(f"'{plain(mark.name)}' lies outside --range", hint="widen the range")
        return [axes.outline(*curve.over(float(low), float(high))) for low, high in pieces]

    def _summit(self, mark: Mark) -> Point:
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
            label = wrap(f"{mark.name} {mark.value}", em, 1.5 * _WIDEST_LABEL * em)
            return room.over(Caption([label], colour, em), self._summit(mark))
        value: Label | Formula = (
            Formula(["=", Blank()], self.theme)
            if self.options.blank
            else measure(mark.value, em, not mark.is_range)
        )
        caption = Caption([wrap(mark.name, em, _WIDEST_LABEL * em, mark.is_range), value], colour, em)
        return room.inside(caption, max(self._outlines(mark), key=_area))


def _area(outline: list[Point]) -> float:
    xs, ys = np.transpose(outline)
    return float(np.diff(xs) @ (ys[0] - (ys[1:] + ys[:-1]) / 2))


def _described(scene: Scene, frame: _Frame, marks: list[Mark], title: str, options: Options) -> Scene:
    rows = [(curve.name, curve.detail) for curve in frame.curves if curve.name]
    rows += [("Data", frame.data)] * bool(frame.data)
    rows += [(mark.name, "= ____" if options.blank else mark.value) for mark in marks[: frame.marks]]
    rows = [(plain(name), plain(value)) for name, value in rows]
    stated = "; ".join(" ".join(filter(None, row)) for row in rows)
    return scene._replace(alt=f"Density of {plain(title)}. {stated}.", rows=tuple(rows))
