"""Formulas in the parameter, as exact quotients of polynomials where they are that simple."""

from __future__ import annotations

from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE, TWO, Real, calculate
from probtree.model.expressions import Arithmetic, Quantity, Variable, varies
from probtree.numbers import Number
from probtree.solve.continuous.log_numbers import bits

Coefficients: TypeAlias = tuple[Real, ...]  # from the constant up; the last is not 0

PARAMETER = Variable("x", "parameter")
_UNIT: Coefficients = (Fraction(1),)
_HIGHEST_DEGREE = 60
_LONGEST_COEFFICIENT = 5_000  # in bits


class Ratio(NamedTuple):
    top: Coefficients
    bottom: Coefficients = _UNIT


def constant(value: Real) -> Number:
    return Number(Fraction(value))


def minus(left: Quantity, right: Quantity) -> Quantity:
    return Arithmetic("+", (left, Arithmetic("*", (constant(Fraction(-1)), right))))


def complement(formula: Quantity) -> Quantity:
    return minus(ONE, formula)


def squared(formula: Quantity) -> Quantity:
    return Arithmetic("^", (formula, TWO))


def value_at(formula: Quantity, parameter: Real) -> Real:
    return calculate(formula, lambda _: parameter)


def linear(formula: Quantity) -> tuple[Real, Real] | None:
    """The slope and the intercept, if the formula is a straight line."""
    found = ratio(formula)
    if found is None or len(found.top) > 2 or len(found.bottom) > 1:
        return None
    intercept, slope, *_ = (*found.top, Fraction(0), Fraction(0))
    return slope / found.bottom[0], intercept / found.bottom[0]


def ratio(formula: Quantity) -> Ratio | None:
    if not varies(formula):
        return Ratio(_trimmed([value_at(formula, Fraction(0))]))
    if not isinstance(formula, Arithmetic):
        return Ratio((Fraction(0), Fraction(1)))
    if formula.op == "mod":
        raise ProbtreeError("'mod' cannot apply to a continuous parameter")
    if formula.op not in ("+", "*", "/", "^") or len(formula.parts) > 10 * _HIGHEST_DEGREE:
        return None
    found = [ratio(part) for part in formula.parts]
    parts = [part for part in found if part]
    if len(parts) < len(found):
        return None
    if formula.op == "^":
        exponent = 0.5 if varies(formula.parts[1]) else value_at(formula.parts[1], Fraction(0))
        if exponent != int(exponent) or abs(int(exponent)) > _HIGHEST_DEGREE:
            return None
        parts = [Ratio(_UNIT), *[parts[0] if exponent > 0 else _inverse(parts[0])] * abs(int(exponent))]
    elif formula.op == "/":
        parts[1] = _inverse(parts[1])
    whole = parts[0]
    for part in parts[1:]:
        whole = (_sum if formula.op == "+" else _product)(whole, part)
        degree = max(map(len, whole)) - 1
        if degree > _HIGHEST_DEGREE or (
            degree > 1 and bits(*whole.top, *whole.bottom) > _LONGEST_COEFFICIENT
        ):
            return None
    return whole


def divided_out(polynomial: Coefficients, root: Fraction) -> tuple[Coefficients, int]:
    """What is left after dividing by (x − root) as often as that goes, and how often it went."""
    times = 0
    while len(polynomial) > 1:
        quotient = [polynomial[-1]]
        for coefficient in polynomial[-2::-1]:
            quotient.append(coefficient + root * quotient[-1])
        if quotient.pop():
            break
        polynomial, times = tuple(reversed(quotient)), times + 1
    return polynomial, times


def _inverse(value: Ratio) -> Ratio:
    if not value.top:
        raise ProbtreeError("this divides by zero")
    return Ratio(value.bottom, value.top)


def _sum(one: Ratio, other: Ratio) -> Ratio:
    if one.bottom == other.bottom:
        return Ratio(_added(one.top, other.top), one.bottom)
    top = _added(_multiplied(one.top, other.bottom), _multiplied(other.top, one.bottom))
    return Ratio(top, _multiplied(one.bottom, other.bottom))


def _product(one: Ratio, other: Ratio) -> Ratio:
    return Ratio(_multiplied(one.top, other.top), _multiplied(one.bottom, other.bottom))


def _added(one: Coefficients, other: Coefficients) -> Coefficients:
    return _trimmed([a + b for a, b in zip_longest(one, other, fillvalue=Fraction(0))])


def _multiplied(one: Coefficients, other: Coefficients) -> Coefficients:
    product: list[Real] = [Fraction(0)] * (len(one) + len(other))
    for i, a in enumerate(one):
        for j, b in enumerate(other):
            product[i + j] += a * b
    return _trimmed(product)


def _trimmed(coefficients: list[Real]) -> Coefficients:
    while coefficients and coefficients[-1] == 0:
        coefficients.pop()
    return tuple(coefficients)
