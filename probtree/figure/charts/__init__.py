"""Figures with axes. `draw` makes those of a continuous parameter, and `what_if.draw` those of queries."""

from __future__ import annotations

from probtree.errors import ProbtreeError
from probtree.figure.charts import densities, discretised, panels
from probtree.figure.options import DENSITY_VIEWS, Options
from probtree.figure.scene import Scene
from probtree.figure.stale import require_current_labels
from probtree.solve.answers import Answerer
from probtree.solve.continuous import ContinuousSolver

_FOR_TREES = "reverse order counts unit focus depth notation derived joints direction"


def draw(solver: Answerer, options: Options) -> tuple[Scene, ...]:
    """With no view asked for: the update if there are data, else the prior."""
    assert isinstance(solver, ContinuousSolver)
    require_current_labels(solver.scenario, options.title)
    view = options.view
    if view not in DENSITY_VIEWS and (options.cuts or options.is_tree_asked or view != "tree"):
        options.refuse("at range", "a parameter that is cut into intervals")
        return discretised.draw(solver, options)
    options.refuse("cuts", f"the {view} view")
    try:
        options.refuse(f"{_FOR_TREES} given", "a density")
    except ProbtreeError as error:
        hint = "to draw the parameter as a tree, add --view tree or --cuts"
        raise ProbtreeError(
            error.message, hint="use --view posterior" if options.given == "data" else hint
        ) from None
    if view == "likelihood":
        return panels.draw(solver, options)
    options.refuse("at", "a density of the parameter; it goes with --view likelihood")
    if view == "tree":
        view = "update" if solver.estimate.data else "prior"
    if view != "prior" and not solver.estimate.data:
        raise ProbtreeError(f"--view {view} needs data", hint="give 'estimate' a 'likelihood' and 'data'")
    return densities.draw(solver, options, view)
