"""`--view curve`: queries against a varied name, or their running frequencies in a simulation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from probtree.errors import ProbtreeError
from probtree.explain.what_if import gaps, option_names, runs_note, setting, switch_notes
from probtree.figure.charts.axes import SMALL, Axes, round_ends
from probtree.figure.charts.labelling import Caption, Room
from probtree.figure.charts.plain_chart import PlainChart
from probtree.figure.options import Options
from probtree.figure.scene import Item, Line, Point, Scene
from probtree.figure.shapes import marker
from probtree.figure.text import measure, wrap
from probtree.model.expressions import Probability, Summary, asks_probability
from probtree.notation import Node, equation, message
from probtree.notation.equations import ending, unsigned
from probtree.notation.nodes import spaced, whole
from probtree.query import Query, as_query
from probtree.solve.answers import Answerer
from probtree.solve.continuous.arrays import Array
from probtree.solve.simulation import Simulation
from probtree.solve.sweep import Sweep, SweepPoint, usual_query

_FIRST_POINTS = 41  # of a smooth curve, before those that its bends need
_HALVINGS = 7
_MOST_POINTS = 400
_UNSEEN_BEND = 0.001  # of the curve's height
_MOST_DOTS = 101
_LONGEST_LINEAR = 2000  # runs; more get a logarithmic axis, or all the settling would be at its very start
_WIDEST_LABEL = 18.0  # in ems
_TICKS = 6
_MOST_OPTIONS = 12
_MOST_TOLD = 4  # switches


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


def draw(solver: Answerer, options: Options) -> tuple[Scene, ...]:
    if bool(options.vary) == bool(options.simulate) or len(options.vary) > 1:
        raise ProbtreeError(
            "--view curve takes either one --vary or --simulate",
            hint='as in --vary prevalence=0..1 --highlight "P(M | D)"; several --vary go with --view tornado',
        )
    if not (texts := options.highlight or usual_query(solver)):
        raise ProbtreeError(
            "--view curve needs a query to plot", hint='add one, as in --highlight "P(A | B)"'
        )
    chart = CurveChart(solver, options)
    queries = [as_query(text, solver.names) for text in texts]
    if options.simulate:
        return _running(chart, queries, Simulation(solver, options.simulate, options.seed))
    return _swept(chart, queries, Sweep(solver, options.vary[0], options.points))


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


def _is_probability(query: Query) -> bool:
    return asks_probability(query.expression)


def _height_range(heights: Array) -> tuple[float, float]:
    return round_ends(min(0.0, float(np.nanmin(heights))), max(0.0, float(np.nanmax(heights))), _TICKS)


# Sweeps


def _swept(chart: CurveChart, queries: list[Query], sweep: Sweep) -> tuple[Scene, ...]:
    if len(sweep.values) < 2:
        raise ProbtreeError("a curve needs two values or more", hint=f"write --vary {sweep.name}=FROM..TO")
    low, high, options = min(sweep.values), max(sweep.values), chart.options
    is_free = sweep.is_range and options.points is None
    values = sweep.spread(_MOST_DOTS if sweep.is_whole else _FIRST_POINTS) if is_free else sweep.values
    is_fine = is_free and not sweep.is_whole
    own = sweep.own if sweep.own is not None and low <= sweep.own <= high else None
    switches = [Fraction(switch.at).limit_denominator(10**12) for switch in sweep.switches]
    values = sorted({*values, *([] if own is None else [own]), *(switches if is_free else ())})
    names, columns = list(map(chart.name, queries)), sweep.columns([query.text for query in queries], values)
    curves, marks, facts = [], [], []
    for index, (query, name, points) in enumerate(zip(queries, names, columns, strict=True)):
        if any(isinstance(point.value, bool | dict | tuple | list) for point in points):
            raise ProbtreeError(
                f"cannot plot {query.text}: it is not one number",
                hint="highlight a probability or a mean; 'probtree solve --vary' lists any query",
            )
        fine = (
            _refined(partial(sweep.point, query.text), points, _is_probability(query)) if is_fine else points
        )
        curves.append(_plotted(name, fine))
        valued = [(p.at, p.value) for p in points if isinstance(p.value, Fraction | float)]
        for at, value in valued:
            if at in (own, valued[0][0], valued[-1][0]):
                where = equation(sweep.name, setting(sweep, at))
                result = equation(name, chart.number(value, _is_probability(query)))
                facts.append(message("At {setting}, {result}.", setting=where, result=result))
                if at == own:
                    marks.append(MarkedPoint(index, float(at), float(value), [where, result]))
    if len(marks) > 1:  # they share one value of the name
        marks = [mark._replace(lines=mark.lines[1:]) for mark in marks]
    if sweep.own is not None and (own is None or len(marks) > 1):
        where = equation(sweep.name, setting(sweep, sweep.own))
        chart.notes.append(
            message("The scenario has {setting}, which is outside this range.", setting=where)
            if own is None
            else message("The marked points are at {setting}.", setting=where)
        )
    chart.notes += [*switch_notes(sweep, _MOST_TOLD, uses_labels=True), *gaps(sweep, columns)]
    is_of_worth = [query.text for query in queries] == list(usual_query(chart.solver))
    if rivals := _option_curves(chart, sweep, values, is_fine) if is_of_worth else {}:
        curves = [*rivals.values(), curves[0]._replace(name="", is_envelope=True)]
        marks = [mark._replace(series=len(rivals)) for mark in marks]
        chart.notes.insert(0, message("The broad line is the best policy."))
    floor, top = _height_range(np.concatenate([curve.heights for curve in curves]))
    is_log = not sweep.is_range and 0 < 100 * low <= high
    axes = Axes(chart.box, float(low), float(high), top, floor, is_log)
    title = message("{name} (logarithmic scale)", name=sweep.name) if is_log else sweep.name
    chart.items += axes.across(chart.theme, title, sweep.is_whole, sweep.style == "percent")
    chart.items += chart.left_axis(axes, names, all(map(_is_probability, queries)))
    if floor < 0 < top:
        y = float(axes.y(0))
        chart.items.append(Line(((axes.box.left, y), (axes.box.right, y)), chart.theme.line, chart.em / 20))
    chart.mark_switches(
        axes,
        [
            (float(s.at), unsigned(ending(chart.number(s.at, sweep.style == "percent"))))
            for s in sweep.switches
        ],
    )
    chart.plot(
        axes, curves, marks, has_dots=not sweep.is_range or (sweep.is_whole and high - low < _MOST_DOTS)
    )
    rows: list[Sequence[Node]] = [[sweep.name, *names, *(curve.name for curve in rivals.values())]]
    for at in sorted({*sweep.values, *([] if own is None else [own])}):
        rows.append([setting(sweep, at), *(_cell(chart, q, sweep.point(q.text, at).value) for q in queries)])
        rows[-1] = [
            *rows[-1],
            *(_cell(chart, queries[0], sweep.options(at).get(option)) for option in rivals),
        ]
    summary = message("{queries} against {name}.", queries=spaced(*names, by="; "), name=sweep.name)
    return chart.scenes(summary, facts, rows)


def _option_point(sweep: Sweep, option: str, at: Fraction) -> SweepPoint:
    return SweepPoint(at, sweep.options(at).get(option))


def _option_curves(
    chart: CurveChart, sweep: Sweep, values: Sequence[Fraction], is_fine: bool
) -> dict[str, Plotted]:
    """Of each option of the first decision, unless they are too many to tell apart."""
    names, curves = option_names(sweep, values, chart.printer), {}
    for option, name in names.items() if len(names) <= _MOST_OPTIONS else ():
        point = partial(_option_point, sweep, option)
        points = list(map(point, values))
        curves[option] = _plotted(name, _refined(point, points, False) if is_fine else points)
    return curves


def _plotted(name: Node, points: Sequence[SweepPoint]) -> Plotted:
    return Plotted(name, np.array([float(p.at) for p in points]), np.array(list(map(_height, points))))


def _cell(chart: CurveChart, query: Query, value: object) -> Node:
    if isinstance(value, Fraction | float) and not (isinstance(value, float) and np.isnan(value)):
        return chart.number(value, _is_probability(query))
    return message("undefined")


def _height(point: SweepPoint) -> float:
    if not isinstance(point.value, Fraction | float):
        return np.nan
    if point.value > 1e100 or point.value < -1e100:
        raise ProbtreeError(
            "these values are too large to plot", hint="list them with 'probtree solve --vary'"
        )
    return float(point.value)


def _refined(
    point: Callable[[Fraction], SweepPoint], points: list[SweepPoint], is_bounded: bool
) -> list[SweepPoint]:
    """With more points where the curve bends, and towards each end of a gap unless it soars there."""
    first = np.array(list(map(_height, points)))
    spread = np.nanmax(first) - np.nanmin(first)
    lowest, highest = np.nanmin(first) - spread, np.nanmax(first) + spread
    for _ in range(_HALVINGS):
        at, heights = np.array([float(p.at) for p in points]), np.array(list(map(_height, points)))
        chords = heights[:-2] + (heights[2:] - heights[:-2]) * (at[1:-1] - at[:-2]) / (at[2:] - at[:-2])
        is_bent = np.pad(np.abs(heights[1:-1] - chords) > _UNSEEN_BEND * spread + 1e-12, 1)
        halved = np.flatnonzero(is_bent[:-1] | is_bent[1:] | np.diff(np.isnan(heights)))
        if len(points) + len(halved) > _MOST_POINTS:
            break
        added = [point((points[i].at + points[i + 1].at) / 2) for i in halved]
        kept = [p for p in added if is_bounded or p.error or lowest <= _height(p) <= highest]
        points = sorted([*points, *kept], key=lambda point: point.at)
    return points


# Simulations


def _running(chart: CurveChart, queries: list[Query], simulation: Simulation) -> tuple[Scene, ...]:
    count, theme = simulation.count, chart.theme
    is_log = count > _LONGEST_LINEAR
    runs = np.unique(np.geomspace(1, count, 1500).round().astype(int)) if is_log else np.arange(1, count + 1)
    listed = [*(10**power for power in range(1, 8) if 10**power < count), count]
    names, curves, exact, columns = list(map(chart.name, queries)), [], [], []
    for query, name in zip(queries, names, strict=True):
        asked = query.expression
        if not isinstance(asked, Probability | Summary) or asked.op not in ("P", "E"):
            raise ProbtreeError(
                f"{query.text} has no running frequency", hint="highlight one P(…) or one E(…)"
            )
        exact.append(chart.solver.number(asked))
        running = simulation.running(asked)
        if np.isnan(running[-1]):
            chart.notes.append(message("The condition of {query} never occurred.", query=name))
        curves.append(Plotted(name, runs, running[runs - 1]))
        columns.append([_cell(chart, query, float(running[n - 1])) for n in listed])
    floor, top = _height_range(
        np.concatenate([*(curve.heights for curve in curves), list(map(float, exact))])
    )
    axes = Axes(chart.box, 1 if is_log else 0, count, top, floor, is_log)
    title = message("Number of runs (logarithmic scale)") if is_log else message("Number of runs")
    are_probabilities = all(map(_is_probability, queries))
    heading = message("Relative frequency") if are_probabilities else message("Mean so far")
    chart.items += axes.across(theme, title, True) + chart.left_axis(axes, [heading], are_probabilities)
    facts, levels = [], []
    for index, (query, name, value) in enumerate(zip(queries, names, exact, strict=True)):
        y, colour = float(axes.y(float(value))), chart.colour(index if len(queries) > 1 else 1)
        levels.append(((axes.box.left, y), (axes.box.right, y)))
        chart.items.append(Line(levels[-1], colour, chart.em / 12, "dashed"))
        facts.append(
            [
                equation(name, _cell(chart, query, value)),
                message("simulated: {value}", value=columns[index][-1]),
            ]
        )
    chart.plot(axes, [curve._replace(name="") for curve in curves], [])
    room = Room(axes.box, theme, chart.items)
    for index, (lines, (_, (right, y))) in enumerate(zip(facts, levels, strict=True)):
        caption = chart.caption(lines, chart.colour(index if len(queries) > 1 else 1))
        chart.items += room.over(caption, (right - caption.width / 2 - chart.em, y))
    chart.notes.append(spaced(runs_note(count, simulation.seed), message("A dashed line is an exact value.")))
    rows = [
        [message("Runs"), *names],
        *zip((whole(n, True) for n in listed), *columns, strict=True),
        [message("Exact"), *(_cell(chart, *pair) for pair in zip(queries, exact, strict=True))],
    ]
    summary = message("{measure} against the number of runs.", measure=heading)
    return chart.scenes(summary, [spaced(*lines, by=", ") for lines in facts], rows)
