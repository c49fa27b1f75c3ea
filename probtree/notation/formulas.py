"""A formula in letters, factored as a teacher would write it: `2p(1 − p)`, `p/(2 − p)`, `1 − (1 − p)¹⁰`."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache
from keyword import iskeyword
from typing import TYPE_CHECKING

from probtree.letters import Letters, Symbolic, SymbolicRoot, fraction, value_at
from probtree.notation.nodes import (
    ONE,
    CommonFraction,
    Compound,
    Juxtaposed,
    Negative,
    Node,
    Numeral,
    Power,
    Product,
    Root,
    Span,
    Sum,
    difference,
    raised,
    whole,
)
from probtree.numbers import Style

if TYPE_CHECKING:
    from sympy.polys.fields import FracElement
    from sympy.polys.rings import PolyElement

_MUCH_SHORTER = 0.7  # another form replaces the factored one only at this part of its size
_MOST_PLACES = 8


def tidy(value: Symbolic, style: Style | None = None) -> Node:
    """In the style of decimals, a polynomial has them as its coefficients: `0.94p + 0.05`."""
    if isinstance(value, SymbolicRoot):
        return Root(tidy(value.square, style))
    return _tidy(
        value, value.letters, style in ("decimal", "percent") if style else value.letters.in_decimals
    )


def in_python(value: Symbolic, style: Style = "fraction", keeps_names: bool = False) -> str:
    """`2*p*(1 - p)`, which a scenario file reads too. Unless they are kept, names become identifiers."""

    def written(node: Node, *bracketed: type) -> str:
        if isinstance(node, bracketed):
            return f"({written(node)})"
        match node:
            case Sum(terms):
                return " + ".join(map(written, terms)).replace("+ -", "- ")
            case Negative(of):
                return f"-{written(of, Sum)}"
            case Product(parts):
                return "*".join(written(part, Sum) for part in parts)
            case CommonFraction(top, bottom):
                return f"{written(top, Sum)}/{written(bottom, Sum, Product)}"
            case Power(base, exponent):
                return f"{written(base, Sum)}**{written(exponent)}"
            case Root(of):
                return f"sqrt({written(of)})"
            case Numeral(digits):
                return digits
        assert isinstance(node, Span)
        return node.text if keeps_names else re.sub(r"\W", "_", node.text) + "_" * iskeyword(node.text)

    return written(tidy(value, style))


@lru_cache(maxsize=4096)
def _tidy(value: Symbolic, letters: Letters, in_decimals: bool) -> Node:
    function = value.function
    factored = _factored(function, letters, in_decimals)
    others = [difference(ONE, _factored(1 - function, letters, in_decimals))]
    if function.denom.is_ground:
        terms, over = function.numer, fraction(function.denom.LC)
        if all(_coefficient(fraction(c) / over, in_decimals) for c in terms.values()):
            expanded = polynomial(terms, in_decimals, over)
            if terms.is_linear and (in_decimals or over == 1):
                has_common_factor = len({*map(abs, terms.values())}) == 1
                return factored if has_common_factor or not in_decimals else expanded
            others.insert(0, expanded)
    shortest = min(others, key=_size)
    return shortest if _size(shortest) < _MUCH_SHORTER * _size(factored) else factored


def _factored(function: FracElement, letters: Letters, in_decimals: bool) -> Node:
    (top, above), (bottom, below) = (factors(part, letters) for part in (function.numer, function.denom))
    scale = abs(top / bottom)
    if not below and (coefficient := _coefficient(scale, in_decimals)):
        size = term(coefficient, above)
    else:
        size = CommonFraction(
            term(whole(scale.numerator), above),
            term(whole(scale.denominator), below),
        )
    return Negative(size) if top * bottom < 0 else size


def factors(whole_polynomial: PolyElement, letters: Letters | None = None) -> tuple[Fraction, list[Node]]:
    """A number, and powers of factors that are positive at the letters' typical values, if those are given."""
    content, found = letters.factors(whole_polynomial) if letters else whole_polynomial.factor_list()
    scale, typical, ordered = fraction(content), letters.typical()[0] if letters else (), []
    for factor, power in found:
        if typical and len(factor) > 1 and value_at(factor, typical) < 0:
            factor, scale = -factor, scale * (-1) ** power
        rank = len(factor), sum(factor.degrees()), [-d for d in factor.degrees()], abs(factor.coeff(1))
        ordered.append((rank, raised(polynomial(factor), power)))
    return scale, [node for _, node in sorted(ordered, key=lambda pair: pair[0])]


def polynomial(terms: PolyElement, in_decimals: bool = False, over: Fraction | int = 1) -> Node:
    """By falling powers, or by rising ones where that spares a first minus sign: `1 − p`."""
    ordered = sorted(terms.terms(), key=lambda each: (sum(each[0]), each[0]), reverse=True)
    if ordered and ordered[0][1] < 0:
        ordered.sort(key=lambda each: sum(each[0]))
        if ordered[0][1] < 0:
            ordered.sort(key=lambda each: each[1] < 0)
    names = list(map(str, terms.ring.symbols))
    written: list[Node] = []
    for powers, factor in ordered:
        parts = [
            raised(Span(n, italic=True), power) for n, power in zip(names, powers, strict=False) if power
        ]
        scale = abs(fraction(factor) / over)
        coefficient = _coefficient(scale, in_decimals)
        size = term(coefficient or whole(scale.numerator), parts)
        size = size if coefficient else CommonFraction(size, whole(scale.denominator))
        written.append(Negative(size) if factor < 0 else size)
    return Sum(tuple(written)) if len(written) > 1 else written[0] if written else whole(0)


def term(coefficient: Node, parts: list[Node]) -> Node:
    """Names longer than a letter need a sign between them."""
    every = parts if parts and coefficient == ONE else [coefficient, *parts]
    if len(every) == 1:
        return every[0]
    bases = (part.base if isinstance(part, Power) else part for part in parts)
    has_word = any(isinstance(base, Span) and len(base.text) > 1 for base in bases)
    return (Product if has_word else Juxtaposed)(tuple(every))


def _coefficient(value: Fraction, in_decimals: bool) -> Node | None:
    """The size of a whole number, or of a short decimal where those are wanted."""
    for places in range(_MOST_PLACES + 1 if in_decimals else 1):
        if 10**places % value.denominator == 0:
            units, decimals = divmod(int(abs(value) * 10**places), 10**places)
            return Numeral(f"{units}.{decimals:0{places}}" if places else str(units))
    return None


def _size(node: object) -> int:
    """Roughly, in characters."""
    if isinstance(node, Numeral):
        return len(node.digits)
    if isinstance(node, Sum):
        return sum(_size(each) + 1 for each in node.terms)
    if isinstance(node, Compound):
        return sum(map(_size, vars(node).values()))
    return sum(map(_size, node)) if type(node) is tuple else 1
