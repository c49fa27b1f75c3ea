"""Formulas in the parameter, worked out at many values at once."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import fabs, inf
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real
from probtree.model.expressions import Arithmetic, Quantity, varies
from probtree.solve.continuous.formulas import linear, minus, ratio, value_at
from probtree.solve.continuous.log_numbers import rounded

Array: TypeAlias = Any  # of floats; a formula that is a constant gives one float


class Points(NamedTuple):
    """Values of the parameter, as distances from an exact one: 1 − θ stays accurate where θ rounds to 1."""

    offsets: Array
    anchor: Fraction = Fraction(0)


Function: TypeAlias = Callable[[Points], Array]

_OPERATIONS: dict[str, np.ufunc] = {
    "+": np.add, "*": np.multiply, "^": np.power, "min": np.minimum, "max": np.maximum, "abs": np.abs, "exp": np.exp,
}  # fmt: skip
_DISTANCES = np.exp(np.arange(-140, 140, 0.25))


def ignoring_float_errors() -> np.errstate:
    """Far from where it matters, a density overflows or is undefined. Callers deal with inf and nan."""
    return np.errstate(all="ignore")


def compiled(formula: Quantity) -> Function:
    if line := linear(formula):
        slope, intercept = Fraction(line[0]), Fraction(line[1])
        steepness, level = rounded(slope), np.float64(rounded(intercept))
        if slope == 0:
            return lambda _: level
        return lambda at: rounded(slope * at.anchor + intercept) + steepness * at.offsets
    assert isinstance(formula, Arithmetic)
    parts = [compiled(part) for part in formula.parts]
    if formula.op in ("abs", "exp"):
        return lambda at: _OPERATIONS[formula.op](parts[0](at))
    if formula.op == "log":
        return lambda at: reduce(np.divide, [np.log(part(at)) for part in parts])
    if formula.op == "/":
        return _quotient(formula, *parts)
    return lambda at: reduce(_OPERATIONS[formula.op], [part(at) for part in parts])


def _quotient(formula: Quantity, above: Function, below: Function) -> Function:
    """2^x / (1 + 2^x) keeps its value where both of its sides overflow."""

    def quotient(at: Points) -> Array:
        top, bottom = above(at), below(at)
        is_lost = np.isinf(top) & np.isinf(bottom)
        if not np.any(is_lost):
            return top / bottom
        return np.where(is_lost, np.sign(top * bottom) * np.exp(log_size(formula)(at)), top / bottom)

    return quotient


def log_size(formula: Quantity) -> Function:
    """log |formula|, which stays in range where a power itself would overflow."""
    if isinstance(formula, Arithmetic) and formula.op == "exp":
        return compiled(formula.parts[0])
    if isinstance(formula, Arithmetic) and formula.op == "^":
        base, exponent = log_size(formula.parts[0]), compiled(formula.parts[1])
        return lambda at: exponent(at) * base(at)
    if isinstance(formula, Arithmetic) and formula.op in ("*", "/"):
        first, *rest = map(log_size, formula.parts)
        sign = 1 if formula.op == "*" else -1
        return lambda at: first(at) + sign * sum(part(at) for part in rest)
    function = compiled(formula)

    def size(at: Points) -> Array:
        found = np.log(np.abs(function(at)))
        if isinstance(formula, Arithmetic) and formula.op == "+" and np.any(found == inf):
            return np.where(
                found == inf, reduce(np.logaddexp, [log_size(p)(at) for p in formula.parts]), found
            )
        return found

    return size


def around(centres: list[Real]) -> Array:
    """Values in order that close in on 0 and on each centre from both sides, at every scale."""
    grids = [-_DISTANCES, _DISTANCES, np.zeros(1)]
    for centre in {rounded(centre) for centre in centres} - {0}:
        near = _DISTANCES[(abs(centre) * 1e-14 < _DISTANCES) & (abs(centre) > _DISTANCES)]
        grids += [centre - near, centre + near, np.array([centre])]
    return np.unique(np.concatenate(grids))


def critical_points(formula: Quantity) -> list[Real]:
    """The values at which the formula may have a kink, a pole, a turn or an end."""
    if not isinstance(formula, Arithmetic) or not varies(formula):
        return []
    op, parts = formula.op, formula.parts
    critical = {"/": parts[1:], "^": parts[:1], "abs": parts, "log": parts[:1]}.get(op, ())
    if op in ("min", "max"):
        critical = tuple(minus(a, b) for index, a in enumerate(parts) for b in parts[:index])
    found = [point for part in parts for point in critical_points(part)]
    return sorted({*found, *(root for part in critical for root in _crossings(part, found))})


def crossings(formula: Quantity) -> list[Real]:
    """The values at which the formula may change its sign, or stop being defined."""
    return _crossings(formula, critical_points(formula))


def signs(formula: Quantity) -> list[tuple[Real, Real, float]]:
    """Intervals that cover the line, each with the formula's sign there; nan where it has no value."""
    function, found = compiled(formula), []
    for low, high in pairwise([-inf, *crossings(formula), inf]):
        with ignoring_float_errors():
            found.append((low, high, float(np.sign(function(Points(np.float64(_between(low, high))))))))
    return found


def _between(low: Real, high: Real) -> Real:
    if low == -inf:
        return 0.0 if high == inf else high - (fabs(high) / 2 or 1)
    return low + (fabs(low) / 2 or 1) if high == inf else (low + high) / 2


def _crossings(formula: Quantity, known: list[Real]) -> list[Real]:
    if line := linear(formula):
        return [-line[1] / line[0]] if line[0] else []
    function, near = compiled(formula), list(known)
    with ignoring_float_errors():
        if (found := ratio(formula)) and len(found.top) > 1:
            # Two roots may lie closer together than the grid's steps.
            largest = max(max(found.top), -min(found.top))
            with suppress(np.linalg.LinAlgError):
                roots = np.sort(np.roots([float(c / largest) for c in reversed(found.top)]).real)
                near += [*roots, *((roots[1:] + roots[:-1]) / 2)]

        def state(x: Array) -> Array:
            return np.nan_to_num(np.sign(function(Points(x))), nan=2)

        def change(low: float, high: float) -> float:
            from scipy.optimize import bisect

            first = state(np.float64(low))
            return bisect(lambda x: 1 if state(np.float64(x)) == first else -1, low, high, xtol=1e-70)

        grid = around(near)
        states = state(grid)
        left, middle, right = function(Points(np.array([-1e-55, 0, 1e-55]))) + np.zeros(3)
        if np.isfinite(middle) and np.sign(middle) in -np.sign([left, right]) and middle:
            raise ProbtreeError("this formula changes its sign too near to 0 to be worked out")
        changes = [change(grid[i], grid[i + 1]) for i in np.flatnonzero(states[1:] != states[:-1])[:200]]
    distinct: list[Real] = list(known)
    for root in changes:
        if all(fabs(root - other) > 1e-13 * abs(root) + 1e-55 for other in distinct):
            distinct.append(_exact(formula, root))
    return sorted(set(distinct))


def _exact(formula: Quantity, root: float) -> Real:
    guess = Fraction(root).limit_denominator(10**7)
    with suppress(ProbtreeError):
        if abs(guess - Fraction(root)) <= 1e-9 * abs(root) + 1e-55 and value_at(formula, guess) == 0:
            return guess
    return root


def direction(formula: Quantity, low: Real, high: Real, centre: float) -> int:
    """1 if the formula never falls between `low` and `high`, -1 if it never rises, else 0."""
    grid = around([*critical_points(formula), *(end for end in (low, high) if abs(end) != inf), centre])
    with ignoring_float_errors():
        values = compiled(formula)(Points(grid[(grid > rounded(low)) & (grid < rounded(high))]))
        steps = np.nan_to_num(np.diff(values) / np.maximum(np.abs(values[1:]), np.abs(values[:-1])))
    rises, falls = (steps > 1e-12).any(), (steps < -1e-12).any()
    return 0 if np.isnan(values).any() else int(rises) - int(falls)
