"""Which of some linear forms must be 0 when none may be negative.

By Gordan's theorem, either some point makes every form positive, or a positive combination of some
of them is identically 0. HiGHS looks for both in floats. Only what holds in rationals is accepted.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from probtree.errors import ProbtreeError
from probtree.letters import fraction

LinearForm = Sequence[Fraction]  # a coefficient for each variable

_MOST_ROUNDS = 60
_ROUNDS_WITHOUT_HIGHS = 3  # these try the point (1, …, 1), which settles textbook cases without scipy


def forced_to_zero(forms: Sequence[LinearForm]) -> list[int]:
    """The positions of some forms that can only be 0; empty if all can be positive at once.

    Each round takes the forms that were tightest at the last point as the variables, and rescales them. A margin
    that was below its tolerance, such as 1e-12, is then of ordinary size.
    """
    order = list(range(len(forms)))
    scales = [Fraction(1)] * len(forms)
    for round_number in range(_MOST_ROUNDS):
        basis, rows = _in_basis(forms, order)
        for index, row in rows.items():
            if max(row) <= 0:  # this form plus a positive combination of the basis is 0
                return [
                    index,
                    *(variable for variable, factor in zip(basis, row, strict=True) if factor),
                ]
        _rescale(scales, basis, rows)
        scaled = [
            [factor * scales[variable] / scales[index] for variable, factor in zip(basis, row, strict=True)]
            for index, row in rows.items()
        ]
        point, multipliers = [Fraction(1)] * len(basis), [0.0] * len(rows)
        if round_number >= _ROUNDS_WITHOUT_HIGHS:
            point, multipliers = _maximise_least(scaled)
        values = [sum(map(mul, row, point)) for row in scaled]
        if min(values) > 0:
            return []
        tightness = {index: (-y, value) for index, y, value in zip(rows, multipliers, values, strict=True)}
        order.sort(key=tightness.__getitem__)
    raise ProbtreeError(
        "these facts are too close to a conflict to decide", hint="state more of the branches directly"
    )


def _in_basis(forms: Sequence[LinearForm], order: list[int]) -> tuple[list[int], dict[int, list[Fraction]]]:
    """The first independent forms in this order, and every form as a combination of those."""
    columns = [[QQ(*factor.as_integer_ratio()) for factor in forms[index]] for index in order]
    reduced, pivots = DomainMatrix(columns, (len(order), len(forms[0])), QQ).transpose().rref()
    rows = [list(map(fraction, row)) for row in reduced[: len(pivots), :].transpose().to_list()]
    return [order[pivot] for pivot in pivots], dict(zip(order, rows, strict=True))


def _rescale(scales: list[Fraction], basis: list[int], rows: dict[int, list[Fraction]]) -> None:
    """Estimate how large each form can be: a negative term cannot exceed the positive terms beside it."""

    def positive_part(row: list[Fraction]) -> Fraction:
        return max(factor * scales[variable] for variable, factor in zip(basis, row, strict=True))

    for _ in range(3):
        for row in rows.values():
            most = positive_part(row)
            for variable, factor in zip(basis, row, strict=True):
                if factor < 0:
                    scales[variable] = min(scales[variable], _power_of_two(most / -factor))
    for index, row in rows.items():
        scales[index] = _power_of_two(positive_part(row))


def _power_of_two(value: Fraction) -> Fraction:
    """One within a factor of 2 of the value, which keeps the scales short."""
    return Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length())


def _maximise_least(rows: list[list[Fraction]]) -> tuple[list[Fraction], list[float]]:
    """The point, with coordinates that sum to 1, at which the least row is greatest; and the dual solution."""
    from scipy.optimize import linprog

    size, limit = len(rows[0]), Fraction(10**9)  # HiGHS rejects huge coefficients
    upper = [[-float(max(factor, -limit)) for factor in row] + [1.0] for row in rows]
    result = linprog(
        [0] * size + [-1],
        A_ub=upper,
        b_ub=[0] * len(rows),
        A_eq=[[1.0] * size + [0.0]],
        b_eq=[1.0],
        bounds=(None, None),
        method="highs-ds",
    )
    if result.x is None:
        return [Fraction(0)] * size, [0.0] * len(rows)
    return list(map(Fraction, result.x[:size])), list(-result["ineqlin"].marginals)
