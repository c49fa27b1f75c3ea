"""The distribution of one observation at several values of the parameter, one above the other."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from probtree.errors import ProbtreeError
from probtree.explain.answers import interval
from probtree.figure.charts import series
from probtree.figure.charts.axes import SMALL, Axes, plot_box
from probtree.figure.charts.series import Extent, Series
from probtree.figure.options import Options
from probtree.figure.page import Drawing, framed
from probtree.figure.scene import Box, Item, Line, Scene, Shape
from probtree.figure.shapes import marker, polygon
from probtree.figure.text import wrap
from probtree.figure.theme import Theme
from probtree.model.estimate import NamedDistribution
from probtree.notation import Node, equation, message, plain
from probtree.notation.nodes import spaced
from probtree.notation.policy import rounded
from probtree.query.printer import Printer
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.curve import Curve
from probtree.solve.continuous.density import Density
from probtree.solve.continuous.discretise import read_values, round_values
from probtree.solve.continuous.regions import contains, short
from probtree.solve.continuous.sample import Sample, observations
from probtree.solve.continuous.standard import standard

MOST_PANELS = 8
_MOST_BARS = 150  # more would merge, and are drawn as their outline
_MOST_MARKED = 10  # observations

# In ems.
_GAP = 1.3
_LABEL_WIDTH = 7.0


def draw(solver: ContinuousSolver, options: Options) -> tuple[Scene, ...]:
    model, name, theme = solver.estimate.likelihood, solver.estimate.name, Theme.of(options)
    if model is None:
        raise ProbtreeError("--view likelihood needs a likelihood", hint="give 'estimate' a 'likelihood'")
    options.refuse("highlight blank", "the likelihood view")
    values = _values(solver, model, options)
    data = solver.estimate.data if solver.sample.size <= _MOST_MARKED else ()
    seen = sorted(set(map(float, data)))
    span, curves = (_discrete if model.is_discrete else _continuous)(
        solver, model, values, seen, series.chosen_range(solver, options)
    )
    top, em = 1.08 * max(curve.tallest for curve in curves), theme.size
    if not top > 1e-200:
        raise _out_of_range()
    _, _, right, height = plot_box(theme)
    pitch = max(height / len(values), 4.6 * em)
    caption = message("One observation from {model}", model=Printer(solver.names).distribution(model))
    heading = message("Probability") if model.is_discrete else message("Density")
    names = [equation(name, short(value)) for value in values]
    fixed: list[Item] = []
    panels: list[list[Item]] = []
    for index, (curve, text) in enumerate(zip(curves, names, strict=True)):
        box = Box(0, index * pitch, right, (index + 1) * pitch - _GAP * em)
        axes = Axes(box, *span, top)
        fixed += axes.across(theme, caption if index == len(values) - 1 else None, model.is_discrete)
        fixed += axes.up(
            theme,
            heading if index == 0 else "",
            max(2, int(box.height / em / 1.3)) if len(values) > 2 else 5,
        )
        label = wrap(text, theme, _LABEL_WIDTH * em, bold=True)
        if label.height > box.height:
            label = wrap(text, theme, math.inf, bold=True)
        has_bars = model.is_discrete and span[1] - span[0] <= _MOST_BARS + 1
        body = (_bars if has_bars else _filled)(axes, curve, seen, theme)
        panels.append([*body, *label.at(box.right + em, box.centre[1], theme.number)])
    is_seen = any(span[0] <= x <= span[1] for x in seen)
    observed = message("Observed: {data}", data=observations(data)) if is_seen else None
    if observed:
        key = wrap(observed, theme, right / 2, SMALL)
        y = -0.75 * em - key.height / 2
        fixed += [
            *key.at(right, y, theme.accent, "end"),
            marker(0, (right - key.width - 0.7 * em, y), em / 4.5, theme.accent, None),
        ]
    rows = [
        (text, message("highest at {value}", value=_peak(curve)))
        for text, curve in zip(names, curves, strict=True)
    ]
    drawings = [
        Drawing(
            [*(item for panel in panels[:count] for item in panel), *fixed],
            [caption, *(spaced(*row, by=", ") for row in rows[:count]), *filter(None, [observed])],
            rows[:count],
        )
        for count in (range(1, len(values) + 1) if options.steps else [len(values)])
    ]
    return framed(drawings, theme, options.title_for(solver.scenario.title))


def _out_of_range() -> ProbtreeError:
    return ProbtreeError("--range leaves out all of these distributions", hint="widen it, or leave it out")


def _values(solver: ContinuousSolver, model: NamedDistribution, options: Options) -> list[Fraction]:
    if len(options.at) > MOST_PANELS:
        raise ProbtreeError(f"--at takes at most {MOST_PANELS} values", hint="make two figures")
    values = read_values(solver, options.at, "--at") or round_values(solver, solver.defined)
    for value in values:
        if not contains(solver.defined, value) or not _is_proper(model, value):
            raise ProbtreeError(
                f"{model.text} is not defined at {solver.estimate.name} = {plain(short(value))}"
            )
    return values


def _is_proper(model: NamedDistribution, value: Fraction) -> bool:
    """At an end of its range, a continuous model has no width."""
    sizes = [
        model.value(name, value) for name in model.arguments if name not in ("mean", "meanlog", "location")
    ]
    if model.family == "uniform":
        sizes = [sizes[1] - sizes[0]]
    return all(
        (model.is_discrete or size > 1e-50) and size < 1e15 ** (1 if model.is_discrete else 3)
        for size in sizes
    )


def _continuous(
    solver: ContinuousSolver,
    model: NamedDistribution,
    values: list[Fraction],
    seen: list[float],
    chosen: Extent | None,
) -> tuple[Extent, list[Series]]:
    distributions = [Density.of(standard(model, value)) for value in values]
    lows, highs = zip(*map(series.bulk, distributions), strict=True)
    support = distributions[0].region if model.family != "uniform" else ((-math.inf, math.inf),)
    span = chosen or series.window((min(lows), max(highs)), [], seen, support)
    return span, [series.density(distribution, span) for distribution in distributions]


def _discrete(
    solver: ContinuousSolver,
    model: NamedDistribution,
    values: list[Fraction],
    seen: list[float],
    chosen: Extent | None,
) -> tuple[Extent, list[Series]]:
    most = math.inf if model.family == "poisson" else float(model.value("n"))
    means = [
        float(model.value("rate", v) if most == math.inf else most * model.value("p", v)) for v in values
    ]
    reaches = [3.3 * math.sqrt(mean * (1 - mean / most)) + 1 for mean in means]
    low = min([*seen, *(mean - reach for mean, reach in zip(means, reaches, strict=True))])
    high = max([*seen, *(mean + reach for mean, reach in zip(means, reaches, strict=True))])
    low, high = chosen or ((0, most) if most <= 40 else (low if low > high / 3 else 0, high))
    first, last = max(0, math.ceil(low)), math.floor(min(high, most))
    if first > last:
        raise _out_of_range()
    curves = []
    for value, mean, reach in zip(values, means, reaches, strict=True):
        start, stop = np.clip([mean - 1.5 * reach, mean + 1.5 * reach], first, last)
        near = np.linspace(start, stop, _MOST_BARS).round()
        counts = np.union1d(near, [x for x in seen if first <= x <= last])
        probabilities = (
            Curve([(model, Sample([Fraction(int(k))]))], solver.defined).at(value) for k in counts
        )
        heights = np.exp([probability.log for probability in probabilities])
        curves.append(Series(counts, heights, float(heights.max())))
    return (first - 0.5, last + 0.5), curves


def _bars(axes: Axes, curve: Series, seen: list[float], theme: Theme) -> list[Item]:
    half = min(0.4 * axes.box.width / (axes.high - axes.low), 3 * theme.size)
    items: list[Item] = []
    for count, probability in zip(curve.values.tolist(), curve.heights.tolist(), strict=True):
        x, y = axes.x(count), float(axes.y(probability))
        colour = theme.accent if count in seen else theme.number
        fill = colour if count in seen else theme.paper if theme.monochrome else theme.tint(colour, 0.3)
        if axes.box.bottom - y > 0.15:
            items.append(
                Shape("rect", Box(x - half, y, x + half, axes.box.bottom), fill, colour, theme.size / 20)
            )
        if count in seen:
            items.append(marker(0, (x, y - 0.4 * theme.size), theme.size / 4.5, colour, None))
    return items


def _filled(axes: Axes, curve: Series, seen: list[float], theme: Theme) -> list[Item]:
    em, outline = theme.size, axes.outline(*curve.over(curve.values[0], curve.values[-1]))
    items: list[Item] = [] if theme.monochrome else [polygon(outline, theme.tint(theme.number))]
    items += [Line(points, theme.number, 0.13 * em) for points in axes.strokes(curve.values, curve.heights)]
    for value in seen:
        if axes.low <= value <= axes.high:
            x, y = axes.x(value), float(axes.y(np.interp(value, curve.values, curve.heights)))
            items.append(Line(((x, axes.box.bottom), (x, y)), theme.accent, em / 12))
            items.append(marker(0, (x, y), em / 4.5, theme.accent, None))
    return items


def _peak(curve: Series) -> Node:
    """Where the curve is highest: one value, or the ends of a level top."""
    tops = curve.values[curve.heights >= curve.heights.max() * (1 - 1e-12)]
    first, last = (rounded(Fraction(f"{value:.6g}"), 6) for value in tops[[0, -1]].tolist())
    is_point = tops[-1] - tops[0] < 1e-4 * np.ptp(curve.values) or first == last
    return first if is_point else interval(first, last)
