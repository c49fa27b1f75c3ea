"""A density with its shaded areas; or the prior, the likelihood and the posterior together."""

from __future__ import annotations

import re
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.explain.continuous.names import standard_distribution
from probtree.figure.charts import series
from probtree.figure.charts.axes import Axes, plot_box
from probtree.figure.charts.density_plot import POSTERIOR, DensityPlot, Frame, Trace
from probtree.figure.charts.marks import Annotation, marks_of
from probtree.figure.charts.series import Extent
from probtree.figure.formula import BLANK_TEXT, SPOKEN_BLANK
from probtree.figure.options import Options
from probtree.figure.page import Drawing, framed
from probtree.figure.scene import Scene
from probtree.figure.theme import Theme
from probtree.notation import Node, label, message, plain
from probtree.notation.equations import ending
from probtree.notation.nodes import spaced
from probtree.query.printer import Printer
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.regions import common, finite_ends
from probtree.solve.continuous.sample import observations

MOST_STEPS = 20  # observations that each get a frame; more are taken 1, 2, 5, 10, 20, … at a time


def draw(solver: ContinuousSolver, options: Options, view: str) -> tuple[Scene, ...]:
    theme, marks = Theme.of(options), marks_of(solver, options, view)
    if options.blank:
        options.refuse("steps", "a density with blanks")
    if options.steps and view == "prior" and not marks:
        raise ProbtreeError("--steps has nothing to add to this density", hint="give it a --highlight")
    stages = [] if view == "prior" else [*map(solver.after, _counts(solver) if options.steps else []), solver]
    span = series.chosen_range(solver, options) or _span(solver, stages, marks, view)
    if options.blank and view == "update" and not options.range and not _shows_prior(solver, span):
        # An axis that closes in on the posterior would give it away.
        return draw(solver, options._replace(highlight=()), "prior")
    frames = _frames(solver, stages, span, view, theme, options)
    tallest = max(curve.series.tallest for frame in frames for curve in frame.curves)
    if not tallest > 1e-200:
        raise ProbtreeError("--range leaves out all of the density", hint="widen it, or leave it out")
    whole = frames[-1]
    if options.blank:  # areas to work out and, in the update, room to sketch the posterior
        marks = [m for m in marks if m.is_probability and m.is_posterior == (view == "posterior")]
        whole = whole._replace(curves=whole.curves[:1])
    if options.steps:
        frames += [whole._replace(marks=shown + 1) for shown in range(len(marks))]
    else:
        frames = [whole._replace(marks=len(marks))]
    axes = Axes(plot_box(theme), *span, 1.12 * tallest)
    title = _axis_title(solver)
    plot = DensityPlot(axes, theme, options, frames, marks, title)
    drawings = [_drawing(plot, frame, title) for frame in frames]
    return framed(drawings, theme, options.title_for(solver.scenario.title))


def _axis_title(solver: ContinuousSolver) -> Node:
    name = solver.estimate.name
    title = label(solver.scenario.stage_label(name))
    is_named = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", plain(title), re.IGNORECASE)
    return title if is_named else message("{title}, {parameter}", title=title, parameter=name)


def _shows_prior(solver: ContinuousSolver, span: Extent) -> bool:
    return solver.prior.within(solver.defined).probability((span,)) > 0.8


def _counts(solver: ContinuousSolver) -> list[int]:
    """How many observations each frame before the last has seen."""
    size = solver.sample.size
    if size <= MOST_STEPS:
        return list(range(1, size))
    return [count for power in range(7) for lead in (1, 2, 5) if (count := lead * 10**power) < size]


def _span(
    solver: ContinuousSolver, stages: list[ContinuousSolver], marks: list[Annotation], view: str
) -> Extent:
    main = solver.posterior if stages else solver.prior
    bulk = series.bulk(main)
    others = [series.bulk(stage.posterior, Fraction(1, 100)) for stage in stages[-2::-1]]
    support = main.region
    if view == "update":
        others += [series.likely(solver, bulk), series.bulk(solver.prior, Fraction(1, 60))]
        is_prior_marked = not all(mark.is_posterior for mark in marks)
        support = solver.prior.region if is_prior_marked else common(solver.prior.region, solver.defined)
    needed = []
    for mark in marks:
        edges = finite_ends((solver.posterior if mark.is_posterior else solver.prior).region)
        needed += (
            [float(x) for x in finite_ends(mark.region) if x not in edges] if mark.region else [mark.position]
        )
    return series.window(bulk, others, needed, support)


def _frames(
    solver: ContinuousSolver,
    stages: list[ContinuousSolver],
    span: Extent,
    view: str,
    theme: Theme,
    options: Options,
) -> list[Frame]:
    stated = Printer(solver.names).distribution(solver.estimate.prior)
    prior = Trace(message("Prior"), stated, series.density(solver.prior, span), theme.number)
    if view == "prior":
        return [Frame([prior if solver.estimate.likelihood else prior._replace(name=stated, detail="")])]
    standing = [prior._replace(colour=theme.muted, dash="dashed", weight=0.12)] if view == "update" else []
    frames = [Frame(list(standing))] if standing and options.steps else []
    for stage in stages:
        detail: Node = ""
        if stage.update and stage.posterior.whole_form and not (options.blank and view == "posterior"):
            detail = standard_distribution(stage.update.after, 4)
        curves = [Trace(POSTERIOR, detail, series.density(stage.posterior, span), theme.number)]
        if view == "update":
            ceiling = 1.25 * max(curves[0].series.tallest, prior.series.tallest, 1e-200)
            scaled = series.scaled_likelihood(stage, span, ceiling)
            curves.append(
                Trace(message("Likelihood"), message("(scaled)"), scaled, theme.series(2), "dotted", 0.14)
            )
        frames.append(Frame(standing + curves, observations(stage.estimate.data)))
        standing = [*standing, Trace("", "", curves[0].series, theme.tint(theme.number, 0.3), weight=0.07)]
    return frames


def _drawing(plot: DensityPlot, frame: Frame, title: Node) -> Drawing:
    def rows(blank: Node) -> list[tuple[Node, Node]]:
        return [
            *((curve.name, curve.detail) for curve in frame.curves if curve.name),
            *([(message("Data"), frame.data)] if frame.data else []),
            *(
                (mark.name, ending(blank) if plot.options.blank else mark.value)
                for mark in plot.marks[: frame.marks]
            ),
        ]

    labels = spaced(*(spaced(*row) for row in rows(SPOKEN_BLANK)), by="; ")
    summary = message("Density of {parameter}.", parameter=title)
    return Drawing(plot.items(frame), [summary, labels], rows(BLANK_TEXT))
