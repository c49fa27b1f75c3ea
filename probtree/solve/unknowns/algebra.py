"""The real solutions of polynomial equations, on sympy's sparse polynomials."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from sympy import QQ, Dummy
from sympy.polys.fields import FracElement
from sympy.polys.groebnertools import groebner
from sympy.polys.rings import PolyElement, PolyRing

from probtree.errors import ProbtreeError
from probtree.letters import Irrational, real_roots, value_at

Polynomial: TypeAlias = PolyElement
RationalFunction: TypeAlias = FracElement

_MOST_CASES = 3000
_MOST_TERMS = 2000


class Family(NamedTuple):
    """Solutions with one form. Each step gives a variable as a quotient of those not yet given.

    `unsolved` are the equations left in the others, which have no rational solutions.
    """

    steps: tuple[tuple[Polynomial, Polynomial, Polynomial], ...] = ()
    unsolved: tuple[Polynomial, ...] = ()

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
        return [*(bottom * variable - top for variable, top, bottom in self.steps), *self.unsolved]

    def value(self, formula: RationalFunction, known: Mapping[int, Fraction]) -> Fraction | None:
        """None unless the formula has one value throughout the family, where these variables have these."""
        if (result := self.apply(formula)) is None or _variables([result.numer, result.denom]) - known.keys():
            return None
        point = [known.get(position, Fraction(0)) for position in range(formula.field.ngens)]
        bottom = value_at(result.denom, point)
        return value_at(result.numer, point) / bottom if bottom else None

    def roots(self) -> list[dict[int, Fraction]]:
        """The real solutions of `unsolved`, by the variables' positions. One empty one if they are endless.

        Each variable is a polynomial in one root: that of an arbitrary sum of them all.
        """
        if not (positions := sorted(_variables(self.unsolved))):
            return [{}]
        symbols = self.unsolved[0].ring.symbols
        ring = PolyRing([*(symbols[position] for position in positions), Dummy()], QQ)
        *variables, mixture = ring.gens
        definition = mixture - sum(7**index * variable for index, variable in enumerate(variables))
        *linear, last = groebner([definition, *(each.set_ring(ring) for each in self.unsolved)], ring)
        if [each.leading_monom() for each in linear] != variables:
            return [{}]
        zeros = [Fraction(0)] * len(variables)
        factors = [factor for factor, _ in last.set_ring(ring.drop(*variables)).factor_list()[1]]
        numbers = [Irrational(factor, root)["root"] for factor in factors for root in real_roots(factor)]
        return [
            {
                position: -value_at(each, [*zeros, number])
                for position, each in zip(positions, linear, strict=True)
            }
            for number in numbers
        ]


# Equations, polynomials that are not 0, and the variables already eliminated.
_Case: TypeAlias = tuple[list[Polynomial], list[Polynomial], Family]


class Elimination:
    """Removes one variable at a time, splitting into cases wherever a factor might be zero."""

    def __init__(self, unknowns: int) -> None:
        self._unknowns = unknowns  # any variables after these are letters, which no equation may fix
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
            if any(map(self.is_false, equations)) or not all(nonzero):
                continue
            cases = self._cases_of(equations, nonzero, family) if equations else None
            if cases is None:
                yield family._replace(unsolved=tuple(equations))
            else:
                pending += cases

    def is_false(self, equation: Polynomial) -> bool:
        return not any(equation.degrees()[: self._unknowns])

    def _cases_of(
        self, equations: list[Polynomial], nonzero: list[Polynomial], family: Family
    ) -> list[_Case] | None:
        pivots = [
            (not slope.is_ground, len(slope), len(equation), index, position)
            for index, equation in enumerate(equations)
            for position, degree in enumerate(equation.degrees()[: self._unknowns])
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
            if len(_variables([equation])) == 1 and not real_roots(equation):
                return []
        return None


def _variables(polynomials: Iterable[Polynomial]) -> set[int]:
    return {position for each in polynomials for position, degree in enumerate(each.degrees()) if degree > 0}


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
