"""Equations that are true as they are printed."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import prod, sqrt

from probtree.notation.nodes import (
    Bracketed,
    CommonFraction,
    Equation,
    Negative,
    Node,
    Numeral,
    Power,
    Product,
    Quotient,
    Root,
    Side,
    Sum,
    is_exact,
    numerals,
    with_numerals,
)
from probtree.notation.policy import rounded

_MOST_DIGITS = 15
_LARGEST_POWER = 100  # that is worked out to test a line


def equation(*pieces: Node | Side) -> Equation:
    """The pieces joined by `=`, or by `≈` beside a rounded number. One that repeats the last is left out.

    Rounded numbers in a calculation get as many digits as it takes for it to give the last piece.
    """
    sides: list[Side] = []
    for piece in pieces:
        relation, node = piece if isinstance(piece, Side) else ("=", piece)
        if sides and relation == "=":
            if node == sides[-1].node:
                continue
            if not (is_exact(node) and is_exact(sides[-1].node)):
                relation = "≈"
        sides.append(Side(relation if sides else "", node))
    for index, (side, following) in enumerate(pairwise(sides)):
        if following.relation == "≈" and not isinstance(side.node, Numeral) and not is_exact(side.node):
            sides[index] = Side(side.relation, _precise_enough(side.node, sides[-1].node))
    return Equation(tuple(sides))


def ending(*forms: Node) -> Equation:
    """The last sides of an equation on their own: `= 6/110 = 3/55`, or `≈ 0.727`."""
    return Equation(equation("", *forms).sides[1:])


def unsigned(end: Equation) -> Equation:
    """An `ending` with nothing before it, which keeps a first `≈` and drops a first `=`."""
    first, *rest = end.sides
    return Equation((Side("", first.node), *rest)) if first.relation == "=" else end


def ended(start: Node | None, end: Equation) -> Equation:
    """`start` followed by an `ending`."""
    if not start:
        return unsigned(end)
    return Equation((*(start.sides if isinstance(start, Equation) else (Side("", start),)), *end.sides))


def value_of(node: Node) -> Fraction | None:
    """What the digits come to as they are printed; None for anything but arithmetic."""
    with suppress(_NotArithmetic, ZeroDivisionError, OverflowError):
        return _value(node)
    return None


class _NotArithmetic(Exception):
    pass


def _value(node: Node) -> Fraction:
    match node:
        case Numeral():
            return Fraction(node.digits) * _scale(node)
        case Negative(of):
            return -_value(of)
        case Bracketed(inside, "()"):
            return _value(inside)
        case Sum(terms):
            return sum(map(_value, terms), Fraction(0))
        case Product(factors):
            return prod(map(_value, factors), start=Fraction(1))
        case Quotient(top, bottom) | CommonFraction(top, bottom):
            return _value(top) / _value(bottom)
        case Root(of) if _value(of) >= 0:
            return Fraction(sqrt(_value(of)))
        case Power(base, exponent) if (n := _value(exponent)).denominator == 1 and abs(n) <= _LARGEST_POWER:
            return _value(base) ** int(n)
    raise _NotArithmetic


def _scale(numeral: Numeral) -> Fraction:
    return Fraction(10) ** (numeral.power - 2 * numeral.is_percent)


def _precise_enough(calculation: Node, result: Node) -> Node:
    wanted = value_of(result)
    if wanted is None:
        return calculation
    *_, last = numerals(result)
    last_place = _scale(last) / 10 ** len(last.digits.partition(".")[2])
    tolerance = abs(wanted) / 2000 if last.rounded_from is None else last_place / 2
    longer = calculation
    for digits in range(2, _MOST_DIGITS + 2):
        if (found := value_of(longer)) is None or abs(found - wanted) <= tolerance:
            return longer
        longer = with_numerals(calculation, partial(_lengthened, digits))
    return calculation


def _lengthened(digits: int, numeral: Numeral) -> Node:
    """With at least so many significant digits, if it is rounded."""
    is_enough = len(numeral.digits.replace(".", "").lstrip("0")) >= digits
    if numeral.rounded_from is None or numeral.is_grouped or is_enough:
        return numeral
    return rounded(numeral.rounded_from, digits, numeral.is_percent)
