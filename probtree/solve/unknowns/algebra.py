"""The rational solutions of polynomial equations, on sympy's sparse polynomials."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from numbers import Rational
from typing import NamedTuple, TypeAlias

from sympy import QQ, Poly
from sympy.polys.fields import FracElement
from sympy.polys.groebnertools import groebner
from sympy.polys.rings import PolyElement

from probtree.errors import ProbtreeError

Polynomial: TypeAlias = PolyElement
RationalFunction: TypeAlias = FracElement

_MOST_CASES = 3000
_MOST_TERMS = 2000


class Family(NamedTuple):
    """Solutions with one form. Each step gives a variable as a quotient of those not yet given."""

    steps: tuple[tuple[Polynomial, Polynomial, Polynomial], ...] = ()

    def apply(self, formula: RationalFunction) -> RationalFunction | None:
        """The formula in the free variables; None where it divides by zero."""
        top, bottom = formula.numer, formula.denom
        for variable, numerator, denominator in self.steps:
            degree = max(top.degree(variable), bottom.degree(variable))
            if degree > 0:
                top, bottom = (
                    _substituted(p, variable, numerator, denominator, degree) for p in (top, bottom)
                )
                if not bottom:
                    return None
                top, bottom = top.cancel(bottom)
        return formula.field.new(top, bottom)

    def equations(self) -> list[Polynomial]:
        return [denominator * variable - numerator for variable, numerator, denominator in self.steps]

    def value(self, formula: RationalFunction) -> Fraction | None:
        """None unless the formula has one value throughout the family."""
        result = self.apply(formula)
        if result is None or not (result.numer.is_ground and result.denom.is_ground):
            return None
        return fraction(result.numer.LC) / fraction(result.denom.LC)


# Equations, polynomials that are not 0, and the variables already eliminated.
_Case: TypeAlias = tuple[list[Polynomial], list[Polynomial], Family]


class Elimination:
    """Removes one variable at a time, splitting into cases wherever a factor might be zero."""

    def __init__(self) -> None:
        # Each variable whose equation has no rational root, with its real roots.
        self.irrational: list[tuple[Polynomial, list[float]]] = []
        self._cases = 0

    def families(self, equations: Sequence[Polynomial], nonzero: Sequence[Polynomial]) -> Iterator[Family]:
        pending = [(list(equations), list(nonzero), Family())]
        while pending:
            equations, nonzero, family = pending.pop()
            equations = list(dict.fromkeys(equation.monic() for equation in equations if equation))
            self._cases += 1
            if self._cases > _MOST_CASES or any(len(equation) > _MOST_TERMS for equation in equations):
                raise ProbtreeError(
                    "these facts are too complex to solve", hint="state more of the branches directly"
                )
            if any(equation.is_ground for equation in equations) or not all(nonzero):
                continue
            cases = self._cases_of(equations, nonzero, family) if equations else None
            if cases is None:
                yield family
            else:
                pending += cases

    def _cases_of(
        self, equations: list[Polynomial], nonzero: list[Polynomial], family: Family
    ) -> list[_Case] | None:
        pivots = [
            (not slope.is_ground, len(slope), len(equation), index, position)
            for index, equation in enumerate(equations)
            for position, degree in enumerate(equation.degrees())
            if degree == 1 and (slope := equation.coeff_wrt(position, 1))
        ]
        pivot = min(pivots, default=None)
        if (pivot is None or pivot[0]) and (
            cases := self._by_factors(equations, nonzero, family)
        ) is not None:
            return cases
        if pivot is None:
            basis = groebner(equations, equations[0].ring)
            return None if set(basis) == set(equations) else [(basis, nonzero, family)]
        equation = equations.pop(pivot[-2])
        variable = equation.ring.gens[pivot[-1]]
        slope, offset = equation.coeff_wrt(variable, 1), equation.coeff_wrt(variable, 0)

        def eliminated(polynomials: list[Polynomial]) -> list[Polynomial]:
            return [_substituted(p, variable, -offset, slope, p.degree(variable)) for p in polynomials]

        step = Family((*family.steps, (variable, -offset, slope)))
        if slope.is_ground:
            return [(eliminated(equations), eliminated(nonzero), step)]
        return [
            ([*equations, slope, offset], nonzero, family),
            (eliminated(equations), [*eliminated(nonzero), slope], step),
        ]

    def _by_factors(
        self, equations: list[Polynomial], nonzero: list[Polynomial], family: Family
    ) -> list[_Case] | None:
        """A case for each factor of the first equation that has several; None if none has."""
        for index, equation in sorted(enumerate(equations), key=lambda item: len(item[1])):
            factors = [f.monic() for f, _ in equation.factor_list()[1] if all(known % f for known in nonzero)]
            if factors != [equation]:
                others = equations[:index] + equations[index + 1 :]
                return [
                    ([*others, factor], nonzero + factors[:n], family) for n, factor in enumerate(factors)
                ]
            variables = [
                v for v, degree in zip(equation.ring.gens, equation.degrees(), strict=True) if degree
            ]
            if len(variables) == 1 and equation.degree(variables[0]) > 1:
                roots = Poly(equation.as_expr()).intervals(eps=QQ(1, 10**9))
                self.irrational.append((variables[0], [float(low) for (low, _), _ in roots]))
                return []
        return None


def fraction(rational: Rational) -> Fraction:
    return Fraction(int(rational.numerator), int(rational.denominator))


def _substituted(
    polynomial: Polynomial, variable: Polynomial, top: Polynomial, bottom: Polynomial, degree: int
) -> Polynomial:
    """With top / bottom for the variable, times bottom to the degree."""
    if degree <= 0:
        return polynomial
    result, scale = polynomial.ring.zero, polynomial.ring.one
    for power in range(degree, -1, -1):
        result = result * top + polynomial.coeff_wrt(variable, power) * scale
        scale *= bottom
    return result
