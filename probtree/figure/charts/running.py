"""`--view curve --simulate`: running frequencies and means in a simulation."""

from __future__ import annotations

import numpy as np

from probtree.errors import ProbtreeError
from probtree.explain.what_if import runs_note
from probtree.figure.charts.axes import Axes
from probtree.figure.charts.curves import CurveChart, Plotted, cell, height_range
from probtree.figure.charts.labelling import Room
from probtree.figure.scene import Line, Scene
from probtree.model.expressions import Probability, Summary, asks_probability
from probtree.notation import equation, message
from probtree.notation.nodes import spaced, whole
from probtree.query import Query
from probtree.solve.simulation import Simulation

_LONGEST_LINEAR = 2000  # runs; more get a logarithmic axis, or all the settling would be at its very start


def draw(chart: CurveChart, queries: list[Query], simulation: Simulation) -> tuple[Scene, ...]:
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
        columns.append([cell(chart, query, float(running[n - 1])) for n in listed])
    floor, top = height_range(np.concatenate([*(curve.heights for curve in curves), list(map(float, exact))]))
    axes = Axes(chart.box, 1 if is_log else 0, count, top, floor, is_log)
    title = message("Number of runs (logarithmic scale)") if is_log else message("Number of runs")
    are_probabilities = all(asks_probability(query.expression) for query in queries)
    heading = message("Relative frequency") if are_probabilities else message("Mean so far")
    chart.items += axes.across(theme, title, True) + chart.left_axis(axes, [heading], are_probabilities)
    facts, levels = [], []
    for index, (query, name, value) in enumerate(zip(queries, names, exact, strict=True)):
        y, colour = float(axes.y(float(value))), chart.colour(index if len(queries) > 1 else 1)
        levels.append(((axes.box.left, y), (axes.box.right, y)))
        chart.items.append(Line(levels[-1], colour, chart.em / 12, "dashed"))
        facts.append(
            [
                equation(name, cell(chart, query, value)),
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
        [message("Exact"), *(cell(chart, *pair) for pair in zip(queries, exact, strict=True))],
    ]
    summary = message("{measure} against the number of runs.", measure=heading)
    return chart.scenes(summary, [spaced(*lines, by=", ") for lines in facts], rows)
