"""`--view curve --vary`: queries against a varied name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from probtree.errors import ProbtreeError
from probtree.explain.what_if import gaps, option_names, setting, switch_notes
from probtree.figure.charts.axes import Axes
from probtree.figure.charts.curves import CurveChart, MarkedPoint, Plotted, cell, height_range
from probtree.figure.scene import Line, Scene
from probtree.model.expressions import asks_probability
from probtree.notation import Node, equation, message
from probtree.notation.equations import ending, unsigned
from probtree.notation.nodes import spaced
from probtree.query import Query
from probtree.solve.sweep import Sweep, SweepPoint, usual_query

_FIRST_POINTS = 41  # of a smooth curve, before those that its bends need
_HALVINGS = 7
_MOST_POINTS = 400
_UNSEEN_BEND = 0.001  # of the curve's height
_MOST_DOTS = 101
_MOST_OPTIONS = 12
_MOST_TOLD = 4  # switches


def draw(chart: CurveChart, queries: list[Query], sweep: Sweep) -> tuple[Scene, ...]:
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
            _refined(partial(sweep.point, query.text), points, asks_probability(query.expression))
            if is_fine
            else points
        )
        curves.append(_plotted(name, fine))
        valued = [(p.at, p.value) for p in points if isinstance(p.value, Fraction | float)]
        for at, value in valued:
            if at in (own, valued[0][0], valued[-1][0]):
                where = equation(sweep.name, setting(sweep, at))
                result = equation(name, chart.number(value, asks_probability(query.expression)))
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
    floor, top = height_range(np.concatenate([curve.heights for curve in curves]))
    is_log = not sweep.is_range and 0 < 100 * low <= high
    axes = Axes(chart.box, float(low), float(high), top, floor, is_log)
    title = message("{name} (logarithmic scale)", name=sweep.name) if is_log else sweep.name
    chart.items += axes.across(chart.theme, title, sweep.is_whole, sweep.style == "percent")
    chart.items += chart.left_axis(axes, names, all(asks_probability(query.expression) for query in queries))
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
        rows.append([setting(sweep, at), *(cell(chart, q, sweep.point(q.text, at).value) for q in queries)])
        rows[-1] = [
            *rows[-1],
            *(cell(chart, queries[0], sweep.options(at).get(option)) for option in rivals),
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
