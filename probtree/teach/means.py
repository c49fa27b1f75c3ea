"""The working for a mean, a variance or a standard deviation."""

from __future__ import annotations

from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.model.expressions import Arithmetic, Distribution, Summary
from probtree.query import read_outcome
from probtree.solve import Solver
from probtree.teach.paths import horizon_of

_MOST_STEPS = 40
_MOST_VALUES = 60
_FEW_LEAVES = 500


def small_distribution(solver: Solver, query: Summary) -> list[tuple[Fraction, Fraction]]:
    """The quantity's possible values with their probabilities; none unless they are few and quickly found."""
    stages = solver.scenario.stages[: horizon_of(query)[0] + 1 or None]
    try:
        if sum(stage.most_steps or _MOST_STEPS + 1 for stage in stages) > _MOST_STEPS:
            solver.all_nodes(_FEW_LEAVES)
        table = solver.distribution(Distribution((Arithmetic("+", (query.of,)),), query.text, query.given))
    except ProbtreeError:
        return []
    values = [(read_outcome(name), p) for name, p in table.items() if p]
    return [(x, p) for x, p in values if x is not None] if len(values) <= _MOST_VALUES else []
