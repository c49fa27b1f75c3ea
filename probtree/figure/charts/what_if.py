"""The views that plot queries: `curve`, `bars` and `tornado`."""

from __future__ import annotations

from probtree.errors import ProbtreeError
from probtree.figure.charts import bars, running, swept, tornado
from probtree.figure.charts.curves import CurveChart
from probtree.figure.options import Options
from probtree.figure.scene import Scene
from probtree.figure.stale import require_current_labels
from probtree.query import as_query
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.solve.simulation import Simulation
from probtree.solve.sweep import Sweep, usual_query

_OTHER_OPTIONS = (
    "reverse order counts unit focus depth notation derived joints direction steps blank cuts at range"
)


def draw(solver: Answerer, options: Options) -> tuple[Scene, ...]:
    options.refuse(_OTHER_OPTIONS, f"the {options.view} view")
    require_current_labels(solver.scenario, options.title)
    if not isinstance(solver, Solver):
        options.refuse("given", "an 'estimate'")
    elif options.given:
        solver = solver.given(solver.parse_event(options.given))
    if options.view == "curve":
        return _curve(solver, options)
    if options.view == "tornado":
        return tornado.draw(solver, options)
    if not isinstance(solver, Solver):
        raise ProbtreeError(
            "an 'estimate' has a density, not bars", hint="use --view prior or --view posterior"
        )
    return bars.draw(solver, options)


def _curve(solver: Answerer, options: Options) -> tuple[Scene, ...]:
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
        return running.draw(chart, queries, Simulation(solver, options.simulate, options.seed))
    return swept.draw(chart, queries, Sweep(solver, options.vary[0], options.points))
