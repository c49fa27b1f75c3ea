"""Other views of a tree's numbers: tables, an icon array and a unit square."""

from __future__ import annotations

from probtree.figure.options import Options
from probtree.figure.scene import Scene
from probtree.figure.theme import Theme
from probtree.figure.tree import arranged
from probtree.figure.tree.figure_text import BEST_OPTIONS
from probtree.figure.views.area import UnitSquare
from probtree.figure.views.bayes import BayesTable, conditional
from probtree.figure.views.frames import View, frames
from probtree.figure.views.icons import IconArray
from probtree.figure.views.table import TwoWayTable
from probtree.solve import Solver


def draw(solver: Solver, options: Options, key: bool = False) -> tuple[Scene, ...]:
    """The frames of `--view table`, `icons` or `area`. A two-way table's `key` has its boxes filled."""
    options.refuse("focus notation derived joints direction", f"--view {options.view}")
    if options.view != "table":
        options.refuse("blank", f"--view {options.view}, whose picture would give the numbers away")
    if options.view != "icons" and not options.counts:
        options.refuse("unit", "a figure without --counts")
    theme, title = Theme.of(options), options.title_for(solver.scenario.title)
    if options.view == "table" and (query := conditional(solver, options.highlight)):
        options.refuse("reverse order depth", "the table of a conditional, whose rows the query sets")
        view: View = BayesTable(arranged(solver, options), options, theme, query)
    elif options.view == "table":
        view = TwoWayTable(arranged(solver, options), options, theme, key)
    else:
        view = (IconArray if options.view == "icons" else UnitSquare)(
            arranged(solver, options), options, theme
        )
    if solver.has_policy:
        view.captions = [*view.captions, BEST_OPTIONS]
    return frames(view, theme, title, options.steps)
