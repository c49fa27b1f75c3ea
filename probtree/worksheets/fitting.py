"""An exercise's figure, at a size that leaves its boxes large enough to write in."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.figure import tree
from probtree.figure.hidden import Unknowns
from probtree.figure.options import Options
from probtree.figure.page import MARGIN
from probtree.figure.scene import Scene
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.worksheets.paper import CM, PaperSize

# Of the figure's text on paper, in points. A box is 3.8 by 1.35 times that.
_LARGEST, _COMFORTABLE, _SMALLEST = 11.5, 8.4, 7.5
_MOST_LEAVES = 48  # more never fit
_MOST_LEVELS = 4  # of a tree that is folded
_ABOVE = 0.9 * CM  # for the line that says what to do
_DENSITY_HEIGHT = 8.3 * CM
_MOST_AREAS = 3  # that a key shades


class Fitted(NamedTuple):
    """`width` and `height` are on paper; `trim` is the scene's own margin there, which is left out."""

    blank: Scene
    filled: Scene | None
    width: float
    height: float
    trim: float
    least: float = 1  # the fraction of that size to which it may shrink, to stay with its text
    sideways: bool = False
    is_folded: bool = False


def fitted(solver: Answerer, options: Options, paper: PaperSize, with_key: bool) -> Fitted | None:
    """The whole tree, if need be without its joints; else its first levels. None if not even one level fits."""
    if not isinstance(solver, Solver):
        return _density(solver, options, paper, with_key)
    masked = Unknowns(solver.scenario).masked(solver)
    shown = tree.arranged(masked, options)
    depth = shown.depth_within(_MOST_LEAVES)
    explicit = shown.expand(depth)
    if len(explicit.leaves) > _MOST_LEAVES:
        return None
    is_whole = not any(map(explicit.is_folded, explicit.leaves))
    levels = min(max(explicit[leaf]["depth"] for leaf in explicit.leaves) - is_whole, _MOST_LEVELS)
    for cut in (*([None] if is_whole else []), *range(levels, 0, -1)):
        for joints in (True, False) if options.blank != "joints" else (True,):
            trial = options._replace(depth=cut, joints=joints)
            figure = _fit(
                tree.draw(masked, trial)[0], options.font_size, paper, is_excerpt=cut not in (None, 1)
            )
            if figure:
                filled = tree.draw(solver, trial, key=True)[0] if with_key else None
                return figure._replace(filled=filled, is_folded=cut is not None)
    return None


def _fit(scene: Scene, em: float, paper: PaperSize, is_excerpt: bool) -> Fitted | None:
    """A whole tree may take a page, turned if need be. The first levels of a larger one are not worth that."""
    margin = MARGIN * em
    width, height = scene.width - 2 * margin, scene.height - 2 * margin
    upright, turned = (
        min(_LARGEST, em * across / width, em * (down / 2 if is_excerpt else down - _ABOVE) / height)
        for across, down in (paper.room(), paper.room(sideways=True))
    )
    sideways = not is_excerpt and upright < _COMFORTABLE and turned > 1.15 * upright
    size = turned if sideways else upright
    if size < (_COMFORTABLE if is_excerpt else _SMALLEST):
        return None
    scale = size / em
    return Fitted(scene, None, width * scale, height * scale, margin * scale, _SMALLEST / size, sideways)


def _density(solver: Answerer, options: Options, paper: PaperSize, with_key: bool) -> Fitted:
    """The sheet has the prior alone: with the data, even the axes would give the posterior away."""
    from probtree.figure import charts
    from probtree.solve.continuous import ContinuousSolver

    assert isinstance(solver, ContinuousSolver)
    options = options._replace(reverse=False, blank=None)
    (blank,) = charts.draw(solver, options._replace(view="prior"))
    filled = charts.draw(solver, options)[0] if with_key else None
    areas = tuple(question.ask for question in solver.scenario.questions if question.ask.startswith("P("))
    if with_key and 0 < len(areas) <= _MOST_AREAS:
        with suppress(ProbtreeError):  # not every probability is an area under one density
            (filled,) = charts.draw(solver, options._replace(highlight=areas))
    return Fitted(blank, filled, paper.room()[0], _DENSITY_HEIGHT, 0, least=0.8)
