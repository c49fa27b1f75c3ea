"""An exercise's figure, at a size that leaves its boxes large enough to write in."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.population import observed_cases, population_for
from probtree.figure import tree, views
from probtree.figure.hidden import Unknowns
from probtree.figure.options import Options
from probtree.figure.page import MARGIN
from probtree.figure.scene import Scene
from probtree.model.exercise import ExerciseFigure
from probtree.notation import Node, label, message, plural
from probtree.notation.nodes import spaced
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.solve.decisions import DecisionSolver
from probtree.worksheets.paper import CM, KEY_COLOUR, Layout

_LARGEST, _COMFORTABLE, _SMALLEST = 11.0, 8.4, 7.5  # of the figure's text on paper, in points
_LARGEST_COMPACT = 9.0
_FRACTION_BOX, _COUNT_BOX = 2.8, 2.0  # heights, in ems
_MOST_LEAVES = 32  # more never fit
_MOST_LEVELS = 4  # of a tree that is folded
_ABOVE = 0.9 * CM  # for the line that says what to do
_DENSITY_HEIGHT = 8.3 * CM
_MOST_AREAS = 3  # that a key shades
_POPULATION = re.compile(
    r"(?<![\d.,/$£€])(?!19\d\d\b|20[1-9]\d\b)[1-9](?:\d{0,2}(?:[,\s]\d{3})+|\d+)(?![.,/]?\d| ?%)"
)


class Fitted(NamedTuple):
    """`width` and `height` are on paper; `trim` is the scene's own margin there, which is left out."""

    prompt: Node
    blank: Scene
    filled: Callable[[], Scene]  # the same with its numbers
    width: float
    height: float
    trim: float
    least: float = 1  # the fraction of that size to which it may shrink, to stay with its text
    sideways: bool = False
    options: Options | None = None  # that a tree or a table was drawn with
    population: int | None = None  # of a figure that holds whole counts alone

    @property
    def untrimmed_width(self) -> float:
        return self.width + 2 * self.trim

    def scene(self, is_key: bool) -> Scene:
        return self.filled() if is_key else self.blank


def fitted(solver: Answerer, wanted: ExerciseFigure, layout: Layout) -> Fitted | None:
    if wanted.kind == "none":
        return None
    options = Options(
        scenario_conventions=solver.scenario.conventions,
        theme="print",
        title=False,
        colours=(("highlight", KEY_COLOUR),),
        fits_slide=False,
    )
    if not isinstance(solver, Solver):
        if wanted.kind != "auto":
            raise ProbtreeError("an estimate has no tree or table to fill in", hint="write worksheet: none")
        return _density(solver, options, layout)
    options = _to_fill_in(solver, wanted, options)
    if isinstance(solver, DecisionSolver) and not tree.shows_decisions(solver, options):
        if wanted.kind == "auto" and not wanted.counts:
            return None
        raise ProbtreeError(
            "this figure would show only the best options, and so give them away",
            hint="write worksheet: tree",
        )
    masked = Unknowns(solver.scenario).masked(solver)
    if wanted.kind == "table":
        figure = _fit(views.draw, masked, solver, options, layout, _table_prompt(solver))
    else:
        figure = _tree(masked, solver, wanted, options, layout)
    if not figure and (wanted.kind != "auto" or wanted.points or wanted.text):
        raise ProbtreeError("this figure is too large to fill in on a page", hint="write worksheet: none")
    if (
        figure
        and not options.branches
        and isinstance(options.counts, int)
        and _is_whole(solver, options.counts)
    ):
        figure = figure._replace(population=options.counts)
    return figure._replace(prompt=label(wanted.text)) if figure and wanted.text else figure


def _table_prompt(solver: Solver) -> Node:
    """German has a name for the table of four cells alone."""
    sizes = [len(stage.outcomes) for stage in solver.scenario.stages for _ in range(stage.most_steps or 1)]
    return plural("Complete the table.", "Complete the table.", 1 + (sizes != [2, 2]))


def _to_fill_in(solver: Solver, wanted: ExerciseFigure, options: Options) -> Options:
    has_branches = wanted.kind in ("auto", "tree")
    counts = wanted.counts
    if not counts and (wanted.kind == "frequencies" or (wanted.kind == "table" and observed_cases(solver))):
        counts = _population(solver)
    blank = "all" if wanted.blank == "branches" and not has_branches else wanted.blank or "all"
    return Options.read({"blank": blank, "reverse": wanted.reverse, "counts": counts}, options)._replace(
        view="table" if wanted.kind == "table" else "tree",
        branches=has_branches,
        blank_height=_COUNT_BOX if counts and not has_branches else _FRACTION_BOX,
        hides_answers=True,
    )


def _population(solver: Solver) -> str:
    """If there is one, the largest number in the wording that gives whole counts: "200 pupils sit a test"."""
    if observed_cases(solver) or not solver.has_at_most(_MOST_LEAVES):
        return "auto"
    sizes = (int(re.sub(r"\D", "", size)) for size in _POPULATION.findall(solver.scenario.text or ""))
    fitting = (size for size in sizes if _is_whole(solver, size))
    return str(max(fitting, default=population_for(_joints(solver))))


def _is_whole(solver: Solver, population: int) -> bool:
    is_small = solver.has_at_most(_MOST_LEAVES) and not solver.scenario.letters
    return is_small and all(population % joint.denominator == 0 for joint in _joints(solver))


def _joints(solver: Solver) -> list[Fraction]:
    whole = solver.whole_tree()
    return [whole[leaf]["joint"].value for leaf in whole.leaves]


def _tree(
    masked: Solver, solver: Solver, wanted: ExerciseFigure, options: Options, layout: Layout
) -> Fitted | None:
    """The whole tree, if need be without its joints; else its first levels."""
    shown = tree.arranged(masked, options)
    depth = tree.depth_within(shown, options, _MOST_LEAVES)
    explicit = shown.decision_tree(depth) if isinstance(shown, DecisionSolver) else shown.expand(depth)
    if len(explicit.leaves) > _MOST_LEAVES:
        return None
    is_whole = not any(map(explicit.is_folded, explicit.leaves))
    levels = min(max(explicit[leaf]["depth"] for leaf in explicit.leaves) - is_whole, _MOST_LEVELS)
    # The first levels show how a loop goes on, but five trials or more call for a formula.
    trials = [stage.most_steps or 0 for stage in solver.scenario.stages if stage.repeats and not stage.until]
    if wanted.kind == "auto" and trials:
        is_asked_for = wanted != ExerciseFigure(place=wanted.place)
        levels, is_whole = 0, is_whole and (max(trials) <= _MOST_LEVELS or is_asked_for)
    prompt = message("Fill in the boxes on the tree.")
    if wanted.kind == "frequencies":
        prompt = message("Complete the frequency tree.")
    elif isinstance(solver, DecisionSolver):
        prompt = message("Fill in the boxes on the tree, and strike off the options that are not the best.")
    for cut in (*([None] if is_whole else []), *range(levels, 0, -1)):
        for joints in _joints_to_try(wanted, layout):
            told = spaced(prompt, message("It goes on after each “…”.") if cut else None)
            if figure := _fit(
                tree.draw, masked, solver, options._replace(depth=cut, joints=joints), layout, told
            ):
                return figure
    return None


def _joints_to_try(wanted: ExerciseFigure, layout: Layout) -> tuple[bool, ...]:
    if wanted.joints is not None:
        return (wanted.joints,)
    if wanted.kind != "frequencies" and wanted.blank == "joints":
        return (True,)
    is_bare = wanted.kind == "frequencies" or (wanted.kind == "auto" and layout.is_compact)
    return (False,) if is_bare else (True, False)


def _fit(
    draw: Callable[[Solver, Options, bool], tuple[Scene, ...]],
    masked: Solver,
    solver: Solver,
    options: Options,
    layout: Layout,
    prompt: Node,
) -> Fitted | None:
    """A whole tree may take a page, turned if need be. The first levels of a larger one are not worth that."""
    scene, em, is_excerpt = draw(masked, options, False)[0], options.font_size, options.depth not in (None, 1)
    margin, largest = MARGIN * em, _LARGEST_COMPACT if layout.is_compact else _LARGEST
    width, height = scene.width - 2 * margin, scene.height - 2 * margin
    upright, turned = (
        min(largest, em * across / width, em * (down / 2 if is_excerpt else down - _ABOVE) / height)
        for across, down in (layout.paper.room(), layout.paper.room(sideways=True))
    )
    sideways = not is_excerpt and upright < _COMFORTABLE and turned > 1.15 * upright
    size = turned if sideways else upright
    if size < (_COMFORTABLE if is_excerpt else _SMALLEST):
        return None
    width, height, trim = (length * size / em for length in (width, height, margin))
    sizes = width, height, trim, _SMALLEST / size
    return Fitted(prompt, scene, lambda: draw(solver, options, True)[0], *sizes, sideways, options)


def _density(solver: Answerer, options: Options, layout: Layout) -> Fitted:
    """The sheet has the prior alone: with the data, even the axes would give the posterior away."""
    from probtree.figure import charts

    draw = partial(charts.draw, solver)

    def posterior() -> Scene:
        areas = tuple(question.ask for question in solver.scenario.questions if question.ask.startswith("P("))
        with suppress(ProbtreeError):  # not every probability is an area under one density
            return draw(options._replace(highlight=areas if len(areas) <= _MOST_AREAS else ()))[0]
        return draw(options)[0]

    (prior,) = draw(options._replace(view="prior"))
    share = 0.5 if layout.is_compact else 1
    return Fitted("", prior, posterior, share * layout.paper.room()[0], share * _DENSITY_HEIGHT, 0, least=0.8)
