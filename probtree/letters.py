"""Numbers that are not rational: formulas in a scenario's letters, and irrational solutions of its facts.

Both wrap sympy's sparse rational functions, and stand wherever a fraction does.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import islice, product
from math import comb, floor, inf, prod
from numbers import Rational
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeGuard, cast

from probtree.errors import ProbtreeError, listing

if TYPE_CHECKING:
    from sympy.polys.fields import FracElement
    from sympy.polys.rings import PolyElement

MAX_DEGREE = 200
MAX_TERMS = 1000
_MOST_BITS = 20_000  # of a coefficient
_PLACES = 60  # to which a root is found
_ANY_SIGN = frozenset((-1, 0, 1))
_SMALL = tuple(map(Fraction, ("1/10", "1/1000", "3/5", "99/100")))
_LARGE = tuple(map(Fraction, (1000, 10**5, 10, 2)))
_MOST_POINTS = 2000
_FEW_TERMS = 10
_LARGE_PRIME = 10007

Operand: TypeAlias = Fraction | float
Relation: TypeAlias = Callable[[Operand, Operand], bool]


class DependsOnLetter(ProbtreeError):
    """What was asked has no one answer for all values of the letters."""

    def __init__(self, names: Sequence[str], problem: str = "the answer depends on the value of") -> None:
        settings = " ".join(f"--set {name}=VALUE" for name in names)
        whom = "it" if len(names) == 1 else "each"
        super().__init__(f"{problem} {listing(names)}", hint=f"give {whom} one with {settings}")
        self.names = names


class Letters:
    """The variables of some formulas, and the values that they may take."""

    root: Fraction | None = None  # of an `Irrational`

    def __init__(self, names: Sequence[str], is_solved_for: bool = False) -> None:
        """Whole coefficients are several times as fast, but solving equations needs fractions."""
        from sympy import QQ, ZZ, Symbol
        from sympy.polys.fields import FracField

        self.names = tuple(names)
        self.field = FracField([Symbol(name) for name in names], QQ if is_solved_for else ZZ)
        self.in_decimals = False  # how coefficients print where nothing else says
        self._positive: list[PolyElement] = []
        self._linear: set[PolyElement] = set()  # all that the arithmetic has met
        self._counts: Collection[str] = ()
        self._ranges: list[tuple[Operand, Operand]] = [(-inf, inf)] * len(names)  # open intervals

    def __getitem__(self, name: str) -> Fraction:
        return self.number(self.field.gens[self.names.index(name)])

    def restrict(self, positive: Iterable[Symbolic], counts: Collection[str] = ()) -> None:
        """To the values that make these formulas positive. Typical values of `counts` are large."""
        self._counts = counts
        for function in sorted(dict.fromkeys(map(self.function, positive)), key=lambda f: len(f.numer)):
            for known, other in ((function.numer, function.denom), (function.denom, function.numer)):
                if len(signs := self.signs(self.field(other))) == 1 and not known.is_ground:
                    self._require_positive(known * min(signs))

    def _require_positive(self, known: PolyElement) -> None:
        self._positive.append(known)
        if sum(known.degrees()) == 1:
            low, high = self._ranges[index := known.degrees().index(1)]
            (root,) = real_roots(known)
            low, high = (max(low, root), high) if known.LC > 0 else (low, min(high, root))
            if low >= high:
                name = self.names[index]
                raise ProbtreeError(
                    f"the probabilities and counts of this tree leave {name} no range of values",
                    hint=f"mend those that hold {name}, or give it a value under 'let'",
                )
            self._ranges[index] = low, high

    def number(self, function: FracElement) -> Fraction:
        """A plain fraction where no letter is left."""
        top, bottom = function.numer, function.denom
        if top.is_ground and bottom.is_ground:
            return fraction(top.LC) / fraction(bottom.LC)
        for part in (top, bottom):
            _require_small(max(map(max, part)), len(part), part.LC.numerator.bit_length())
            if len(part) > 1 and part.is_linear:
                self._linear.add(part)
        return Symbolic(self, function)

    def factors(self, polynomial: PolyElement) -> tuple[Fraction, list[tuple[PolyElement, int]]]:
        """A number, and irreducible factors with their powers.

        sympy is slow to split a product such as (r + b)(r + b − 1)…, so factors that are known are tried first.
        """
        found: Counter[PolyElement] = Counter()
        if len(self.names) > 1 and len(polynomial) > _FEW_TERMS:
            point = [Fraction(_LARGE_PRIME**power + power) for power in range(1, len(self.names) + 1)]
            value = value_at(polynomial.primitive()[1], point)
            for factor in set(map(_primitive, self._linear)):
                divisor = value_at(factor, point) or 1
                while not value % divisor and not (division := polynomial.div(factor))[1]:
                    polynomial, value = division[0], value / divisor
                    found[factor] += 1
        content, others = polynomial.factor_list()
        found.update(dict(others))
        return fraction(content), sorted(found.items(), key=lambda item: (item[1], item[0].to_dense()))

    def function(self, value: Operand) -> FracElement:
        if isinstance(value, Symbolic):
            return value.function.set_field(self.field)
        top, bottom = map(self.field.ring, value.as_integer_ratio())
        return self.field.raw_new(top, bottom)

    def signs(self, function: FracElement) -> frozenset[int]:
        """Those that it may take. Too many, where that cannot be told from its factors one by one."""
        (top, above), (bottom, below) = self.factors(function.numer), self.factors(function.denom)
        signs = frozenset([_sign(top * bottom)])
        for factor, power in above:
            signs = frozenset(a * b**power for a in signs for b in self._factor_signs(factor))
        for factor, power in below:
            signs = frozenset(a * b**power for a in signs for b in self._factor_signs(factor) if b)
        return signs

    def _factor_signs(self, factor: PolyElement) -> frozenset[int]:
        used = [index for index, degree in enumerate(factor.degrees()) if degree]
        for known in self._positive:
            if _primitive(known) == _primitive(factor):
                return frozenset([_sign(known.LC * factor.LC)])
        if all(self._ranges[index][0] >= 0 for index in used) and len({*map(_sign, factor.values())}) == 1:
            return frozenset([_sign(factor.LC)])
        if len(used) > 1:
            return _ANY_SIGN
        low, high = self._ranges[used[0]]
        if any(low < root < high for root in real_roots(factor)):
            return _ANY_SIGN
        inside = Fraction(max(low, min(high, 0) - 2) + min(high, max(low, 0) + 2)) / 2
        return frozenset([_sign(value_at(factor, [inside] * len(self.names)))])

    def typical(self, most: int = 1) -> list[Sequence[Fraction]]:
        """Valid values for the letters. The first make a factor 1 − p positive, but n − 1 too."""
        choices = []
        for name, (low, high) in zip(self.names, self._ranges, strict=True):
            usual = _LARGE + _SMALL if name in self._counts else _SMALL + _LARGE
            near_end = [Fraction(low + (high - low) / 7)] if high - low < inf else []
            choices.append(near_end + [value for value in usual if low < value < high] or usual)
        points: list[Sequence[Fraction]] = list(islice(product(*choices), _MOST_POINTS))
        valid = (point for point in points if all(value_at(known, point) > 0 for known in self._positive))
        return list(islice(valid, most)) or points[:1]

    def approximately(self, value: Symbolic) -> Fraction:
        raise DependsOnLetter(value.names, "a formula will not do here: this needs a value for")


class Irrational(Letters):
    """The numbers made from one root of an irreducible polynomial. Each has one form, so equality is exact."""

    root: Fraction

    def __init__(self, polynomial: PolyElement, root: Fraction) -> None:
        super().__init__(["root"], is_solved_for=True)
        self.polynomial, self.root = self.field.ring.from_dict(polynomial), root

    def number(self, function: FracElement) -> Fraction:
        top, bottom = function.numer % self.polynomial, function.denom % self.polynomial
        if not bottom:
            raise ZeroDivisionError
        if not bottom.is_ground:
            top, bottom = top * bottom.half_gcdex(self.polynomial)[0] % self.polynomial, top.ring.one
        return super().number(self.field.new(top, bottom))

    def approximately(self, value: Symbolic) -> Fraction:
        return value.at([self.root])

    def signs(self, function: FracElement) -> frozenset[int]:
        return frozenset([_sign(Symbolic(self, function).at([self.root]))])


def _operator(op: Callable[[Any, Any], Any], is_reflected: bool = False) -> Any:
    def operate(self: Symbolic, other: Operand) -> Operand:
        sides = (other, self) if is_reflected else (self, other)
        if not isinstance(other, int | Fraction):  # an irrational number, which no formula can hold
            return op(*map(float, sides)) if isinstance(other, float) else NotImplemented  # type: ignore[no-any-return]
        is_wider = isinstance(other, Symbolic) and len(other.letters.names) > len(self.letters.names)
        letters = other.letters if isinstance(other, Symbolic) and is_wider else self.letters
        left, right = map(letters.function, sides)
        if op is not operator.truediv and left.denom == 1 == right.denom:  # nothing can cancel
            return letters.number(left.raw_new(op(left.numer, right.numer), left.denom))
        return letters.number(op(left, right))

    return operate


def _comparison(relation: Relation) -> Any:
    return lambda self, other: decided(relation, self, other)


class Symbolic(Fraction):
    """A formula that is not constant. `==` asks whether two are the same formula; `<` raises if it depends.

    Whatever else a fraction can do needs its digits. An irrational number lends close ones, and letters refuse.
    """

    letters: Letters
    _function: FracElement

    def __new__(cls, letters: Letters, function: FracElement) -> Self:
        self = object.__new__(cls)
        self.letters, self._function = letters, function
        return self

    @property
    def function(self) -> FracElement:
        return self._function

    @property
    def names(self) -> list[str]:
        degrees = zip(self._function.numer.degrees(), self._function.denom.degrees(), strict=True)
        return [name for name, pair in zip(self.letters.names, degrees, strict=True) if any(pair)]

    @property
    def numerator(self) -> int:
        return self.letters.approximately(self).numerator

    @property
    def denominator(self) -> int:
        """Letters bring no whole number to a common denominator."""
        return 1 if has_letters(self) else self.letters.approximately(self).denominator

    _numerator, _denominator = numerator, denominator

    def as_integer_ratio(self) -> tuple[int, int]:
        """A formula in letters stands over 1."""
        return (cast(int, self) if has_letters(self) else self.numerator), self.denominator

    def at(self, point: Sequence[Fraction]) -> Fraction:
        return value_at(self._function.numer, point) / value_at(self._function.denom, point)

    __add__ = __radd__ = _operator(operator.add)
    __mul__ = __rmul__ = _operator(operator.mul)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, True)
    __truediv__, __rtruediv__ = _operator(operator.truediv), _operator(operator.truediv, True)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __neg__(self) -> Fraction:
        return cast(Fraction, self * -1)

    def __abs__(self) -> Fraction:
        return self if self >= 0 else -self

    def __mod__(self, other: Operand) -> Fraction:  # type: ignore[override]
        return cast(Fraction, self - other * floor(self / other))

    def __rmod__(self, other: Operand) -> Fraction:  # type: ignore[override]
        return cast(Fraction, other - self * floor(other / self))

    def __bool__(self) -> bool:
        return True

    def __pow__(self, exponent: int) -> Fraction:  # type: ignore[override]
        if exponent < 0:
            return cast(Fraction, 1 / self) ** -exponent
        for part in (self.function.numer, self.function.denom):
            degree, bits = max(part.degrees()), max(c.numerator.bit_length() for c in part.values())
            terms = min(
                comb(len(part) + exponent - 1, exponent), prod(d * exponent + 1 for d in part.degrees())
            )
            _require_small(degree * exponent, terms, bits * exponent)
        return self.letters.number(self.function**exponent)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        return self._function == other._function and self.letters.root == other.letters.root

    def __hash__(self) -> int:  # type: ignore[override]
        return hash((frozenset(self._function.numer.items()), frozenset(self._function.denom.items())))

    def __repr__(self) -> str:
        return str(self._function)

    __str__ = __repr__


class SymbolicRoot(Symbolic):
    """The square root of a formula, such as a standard deviation. It can be shown, but not calculated with."""

    @property
    def square(self) -> Symbolic:
        return Symbolic(self.letters, self._function)

    @property
    def function(self) -> FracElement:
        raise DependsOnLetter(self.names, "arithmetic on a square root needs a value for")


def has_letters(value: object) -> TypeGuard[Symbolic]:
    return isinstance(value, Symbolic) and not isinstance(value.letters, Irrational)


def evaluated(value: Operand) -> Operand:
    """An irrational number as a float. Anything else as it is."""
    return float(value) if isinstance(value, Symbolic) and not has_letters(value) else value


def exported(value: object) -> Any:
    """For the API: a formula as a sympy expression, and an irrational number as a float. Also inside a dict."""
    if isinstance(value, dict):
        return {key: exported(each) for key, each in value.items()}
    if not has_letters(value):
        return float(value) if isinstance(value, Symbolic) else value
    from sympy import Mul, factor, sqrt

    if isinstance(value, SymbolicRoot):
        return sqrt(exported(value.square))
    (top, above), (bottom, below) = map(value.letters.factors, (value.function.numer, value.function.denom))
    powers = [*above, *((part, -power) for part, power in below)]
    return factor(Mul(top / bottom, *(part.as_expr() ** power for part, power in powers)))


def decided(relation: Relation, left: Operand, right: Operand) -> bool:
    """Whether the relation holds for all values of the letters, or for none. Anything between raises."""
    if not isinstance(left, Symbolic) and not isinstance(right, Symbolic):
        return relation(left, right)
    if not isinstance(gap := left - right, Symbolic):
        return relation(gap, 0)
    truths = {relation(sign, 0) for sign in gap.letters.signs(gap.function)}
    if len(truths) > 1:
        raise DependsOnLetter(gap.names)
    return truths.pop()


def is_surely(relation: Relation, left: Operand, right: Operand) -> bool:
    try:
        return decided(relation, left, right)
    except DependsOnLetter:
        return False


def has_positive_terms(value: Operand) -> bool:
    """Whether it is positive if its letters are."""
    if not has_letters(value):
        return value > 0
    return all(c > 0 for part in (value.function.numer, value.function.denom) for c in part.values())


def fraction(rational: Rational) -> Fraction:
    return Fraction(int(rational.numerator), int(rational.denominator))


def value_at(polynomial: PolyElement, point: Sequence[Fraction]) -> Fraction:
    terms = (fraction(c) * prod(map(pow, point, powers)) for powers, c in polynomial.items())
    return sum(terms, Fraction(0))


def real_roots(polynomial: PolyElement) -> list[Fraction]:
    """Of an irreducible polynomial in one variable: exact if it is linear, and else very close."""
    if polynomial.is_linear:
        return [-fraction(polynomial.coeff(1)) / fraction(polynomial.LC)]
    from sympy import QQ, Poly

    intervals = Poly(polynomial.as_expr()).intervals(eps=QQ(1, 10**_PLACES), fast=True)
    return [fraction(low) for (low, _), _ in intervals]


def _primitive(polynomial: PolyElement) -> PolyElement:
    """The same for all its multiples."""
    return polynomial.primitive()[1] * _sign(polynomial.LC)


def _sign(value: Fraction) -> int:
    return (value > 0) - (value < 0)


def _require_small(degree: int, terms: int, bits: int) -> None:
    if degree > MAX_DEGREE or terms > MAX_TERMS or bits > _MOST_BITS:
        raise ProbtreeError(
            f"this formula is too large: the limit is degree {MAX_DEGREE} and {MAX_TERMS:,} terms",
            hint="use fewer steps, or give a letter a value with --set",
        )
