"""The views that plot queries: `curve`, `bars` and `tornado`."""

from __future__ import annotations

from probtree.errors import ProbtreeError
from probtree.figure.charts import bars, curves, tornado
from probtree.figure.options import Options
from probtree.figure.scene import Scene
from probtree.figure.stale import require_current_labels
from probtree.solve import Solver
from probtree.solve.answers import Answerer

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
        return curves.draw(solver, options)
    if options.view == "tornado":
        return tornado.draw(solver, options)
    if not isinstance(solver, Solver):
        raise ProbtreeError(
            "an 'estimate' has a density, not bars", hint="use --view prior or --view posterior"
        )
    return bars.draw(solver, options)
