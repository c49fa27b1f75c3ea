"""The frames of a tree scenario's figure, in any view."""

from __future__ import annotations

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.explain.population import observed_cases
from probtree.figure import tree, views
from probtree.figure.hidden import Unknowns
from probtree.figure.options import DENSITY_VIEWS, Options
from probtree.figure.scene import Scene
from probtree.figure.stale import require_current_labels
from probtree.figure.tree.working import highlighted_query, with_highlights_done
from probtree.model.expressions import Aggregate, Distribution, Step
from probtree.solve import Solver


@collector_paused()
def draw(solver: Solver, options: Options) -> tuple[Scene, ...]:
    if options.view in DENSITY_VIEWS:
        raise ProbtreeError(
            f"--view {options.view} is for a continuous 'estimate'",
            hint="use tree, double, table, icons, area or states",
        )
    options.refuse("cuts at range", "a scenario without a continuous 'estimate'")
    require_current_labels(solver.scenario, options.title)
    solver = with_highlights_done(solver, options.highlight)
    if options.view == "states":
        from probtree.figure import states  # it imports networkx

        return states.draw(solver, options)
    if options.blank:
        solver, options = _without_unknowns(solver, options)
    if options.counts == "auto":
        counted = solver.given(solver.parse_event(options.given)) if options.given else solver
        options = options._replace(counts=observed_cases(counted) or "auto")
    return tree.draw(solver, options) if options.view in ("tree", "double") else views.draw(solver, options)


def _without_unknowns(solver: Solver, options: Options) -> tuple[Solver, Options]:
    """What to draw so that neither the shape, the population, a total nor a label gives an unknown away."""
    unknowns = Unknowns(solver.scenario)
    for text in options.highlight if solver.scenario.as_stated.unknowns else ():
        query = highlighted_query(solver, text)
        if isinstance(query, Distribution) and not all(isinstance(q, Step | Aggregate) for q in query.of):
            raise ProbtreeError(
                f"with --blank, the values of '{query.text}' may give an unknown away",
                hint="highlight an event or a stage instead",
            )
    if not unknowns.branches:
        return solver, options
    if options.counts == "auto":
        raise ProbtreeError(
            "with --blank, --counts auto would choose the population from the unknowns",
            hint="give the population, as in --counts 1000",
        )
    if options.view == "table":
        options = options._replace(blank="all")
    return unknowns.masked(solver), options
