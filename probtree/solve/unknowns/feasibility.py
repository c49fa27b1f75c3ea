"""Which of some linear forms must be 0 when none may be negative.

By Gordan's theorem, either some point makes every form positive, or a positive combination of some of them is
identically 0. The simplex method finds one or the other. It runs on whole numbers here, since a margin such as
1e-12 decides the answer, and solvers in floats lose it.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from probtree.solve.engine.by_outcomes import in_units


def forced_to_zero(forms: Sequence[Sequence[Fraction]]) -> list[int]:
    """The positions of some forms that can only be 0; empty if all can be positive at once."""
    rows, unit = [in_units(form)[1] for form in forms], 1  # each form as a combination of the basis, in units
    basis: dict[int, int] = {}  # for a column, the form that has become its variable

    def exchange(index: int, column: int) -> None:
        """Bareiss's pivot, whose divisions are exact."""
        nonlocal unit
        pivot, basis[column] = rows[index], index
        for number, row in enumerate(rows):
            rows[number] = [
                (a * pivot[column] - row[column] * b) // unit for a, b in zip(row, pivot, strict=True)
            ]
            rows[number][column] = row[column]
        unit = pivot[column]

    for index in range(len(rows)):
        if free := [column for column, factor in enumerate(rows[index]) if factor and column not in basis]:
            exchange(index, free[0])
    if unit < 0:
        rows, unit = [[-factor for factor in row] for row in rows], -unit
    # The point at hand makes each form of the basis 1. Bland's rule, to take the first each time, never cycles.
    while min(map(sum, rows)) <= 0:
        for index, row in enumerate(rows):
            if max(row) <= 0:  # this form plus a positive combination of the basis is 0
                return [index, *(basis[column] for column, factor in enumerate(row) if factor)]
        index = next(index for index, row in enumerate(rows) if sum(row) < unit)
        exchange(index, min((c for c, factor in enumerate(rows[index]) if factor > 0), key=basis.__getitem__))
    return []
