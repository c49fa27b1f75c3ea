"""The weights of all the values of a whole-numbered sum, as a polynomial. Adding independent sums multiplies theirs.

Costs are estimates in nanoseconds. They choose between methods, and refuse work before it is begun.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import comb, gcd, inf, log2
from typing import NamedTuple

from probtree.integers import EXACT, digits_of, from_digits

Terms = dict[int, int]  # the weight of each value; only the factor of a mean can make one negative
Band = tuple[float, int]  # the values from one to another

_FEW_TERMS = 32  # which are quicker to add up in turn than by halves
_TERM_COST = 150
_PACKED_TERM_COST = 700
_PACKED_BIT_COST = 12


class Series:
    """It stands in the walk wherever a whole weight does. Values past `cap` count only in the `total`."""

    __slots__ = ("cap", "terms", "total")

    def __init__(self, terms: Terms, total: int, cap: float = inf) -> None:
        self.terms, self.total, self.cap = terms, total, cap

    @staticmethod
    def of(weight: Series | int) -> Series:
        return weight if isinstance(weight, Series) else Series({0: weight}, weight)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Series) and (self.terms, self.total) == (other.terms, other.total)

    def __hash__(self) -> int:
        return hash(self.total)

    def __bool__(self) -> bool:
        return bool(self.total) or any(self.terms.values())

    def __add__(self, other: Series | int) -> Series:
        if not other:
            return self
        other = Series.of(other)
        shorter, longer = sorted((self.terms, other.terms), key=len)
        known = longer.get
        terms = longer | {value: known(value, 0) + weight for value, weight in shorter.items()}
        return Series(terms, self.total + other.total, min(self.cap, other.cap))

    def __mul__(self, other: Series | int) -> Series:
        if other == 1:
            return self
        other = Series.of(other)
        cap = min(self.cap, other.cap)
        return Series(convolve(self.terms, other.terms, cap), self.total * other.total, cap)

    __radd__, __rmul__ = __add__, __mul__


class Shape(NamedTuple):
    """The size of a series: its terms, the distance from its first to its last, and the bits of a weight."""

    terms: float
    span: float
    bits: float

    @staticmethod
    def of(terms: Terms) -> Shape:
        if not terms:
            return Shape(0, 0, 0)
        return Shape(
            len(terms), (max(terms) - min(terms)) // _stride(terms), log2(abs(max(terms.values())) + 1)
        )

    def after(self, steps: int, longest: float = inf) -> Shape:
        """That of a sum of so many such steps."""
        span, kinds = min(self.span * steps, longest), int(self.terms)
        ways = comb(steps + kinds - 1, kinds - 1) if 0 < min(kinds, steps) < 20 else inf
        return Shape(min(span + 1, ways), span, steps * (self.bits + log2(kinds or 1)))


def multiplying_cost(bits: float, other_bits: float) -> float:
    """Of two whole numbers. Python changes to Karatsuba's method at 70 words."""
    short, long = sorted((bits / 30 + 1, other_bits / 30 + 1))
    return _TERM_COST + 1.2 * long * min(short, 6 * short**0.585)


def _costs(one: Shape, other: Shape) -> tuple[float, float]:
    """Of a product, pair by pair and packed."""
    bits = one.bits + other.bits
    packed = (one.span + other.span + 1) * (_PACKED_TERM_COST + bits * _PACKED_BIT_COST * (1 + bits / 60_000))
    return one.terms * other.terms * multiplying_cost(one.bits, other.bits), packed


def product_cost(one: Shape, other: Shape) -> float:
    return min(_costs(one, other))


def _stride(*polynomials: Terms) -> int:
    firsts = [(next(iter(terms)), terms) for terms in polynomials]
    return gcd(*[value - first for first, terms in firsts for value in terms]) or 1


def convolve(one: Terms, other: Terms, cap: float = inf) -> Terms:
    """The weights of the sum of two independent values."""
    one, other = sorted((one, other), key=len)
    if len(one) == 1:
        ((shift, factor),) = one.items()
        return {value + shift: weight * factor for value, weight in other.items() if value + shift <= cap}
    if len(one) > 4:
        stride = _stride(one, other)
        by_pairs, packed = _costs(
            *(Shape.of(terms)._replace(span=(max(terms) - min(terms)) // stride) for terms in (one, other))
        )
        if packed < by_pairs:
            return _packed_product(one, other, stride, cap)
    sums: Terms = defaultdict(int)
    for shift, factor in one.items():
        for value, weight in other.items():
            if value + shift <= cap:
                sums[value + shift] += weight * factor
    return dict(sums)


def _packed_product(one: Terms, other: Terms, stride: int, cap: float) -> Terms:
    """Each polynomial's weights become the digits of one number, wide enough apart that none carries over."""
    width = len(digits_of(max(one.values()) * sum(other.values())))

    def packed(terms: Terms) -> Decimal:
        values = range(max(terms), min(terms) - 1, -stride)
        return Decimal("".join([digits_of(terms.get(value, 0)).zfill(width) for value in values]))

    first = packed(one)
    values = range(min(one) + min(other), int(min(max(one) + max(other), cap)) + 1, stride)
    digits = str(EXACT.multiply(first, first if other is one else packed(other))).zfill(width * len(values))
    ends = range(len(digits), 0, -width)
    weights = (
        (value, from_digits(digits[end - width : end])) for value, end in zip(values, ends, strict=False)
    )
    return {value: weight for value, weight in weights if weight}


class Power:
    """The sum of so many independent steps, up to a cap. Its `cost` is known before `terms` works it out."""

    def __init__(self, step: Terms, steps: int, cap: float = inf) -> None:
        self._steps, self._least, self._stride = steps, min(step), _stride(step)
        self._step = {(value - self._least) // self._stride: weight for value, weight in step.items()}
        longest = inf if cap == inf else (cap - steps * self._least) // self._stride
        self._last = int(min(steps * max(self._step), longest))
        one = Shape.of(self._step)._replace(bits=log2(sum(step.values()) / len(step) if len(step) > 1 else 1))
        self.shape, half = (one.after(n, max(self._last, 0)) for n in (steps, steps // 2 + 1))
        self._recurrence = _recurrence(self._step, steps)
        self._rest = dict(sorted(self._step.items())[:-1])
        bits, rest = self.shape.bits, Shape.of(self._rest).after(steps, max(self._last, 0))
        costs = {
            self._recurring: self.shape.span * (len(self._recurrence) + 3) * multiplying_cost(bits, 30),
            self._squaring: 2 * product_cost(half, half),
            self._expanding: steps * (1 + rest.terms * len(step)) * multiplying_cost(bits / 2, bits / 2),
        }
        self._method, self.cost = min(costs.items(), key=lambda item: item[1])

    def terms(self) -> Terms:
        if self._last < 0:
            return {}
        first, weights = self._steps * self._least, self._method()
        return {first + place * self._stride: weight for place, weight in weights if weight}

    def _squaring(self) -> Iterable[tuple[int, int]]:
        power = {0: 1}
        for bit in f"{self._steps:b}":
            power = convolve(power, power, self._last)
            power = convolve(power, self._step, self._last) if bit == "1" else power
        return power.items()

    def _expanding(self) -> Iterable[tuple[int, int]]:
        """By the binomial theorem, in the highest value and the rest. It suits a few values that are far apart."""
        top, weight = max(self._step.items())
        sums: Terms = defaultdict(int)
        rest, factor = {0: 1}, weight**self._steps
        for times in range(self._steps, -1, -1):
            for value, part in convolve({top * times: factor}, rest, self._last).items():
                sums[value] += part
            rest = convolve(rest, self._rest, self._last)
            factor = factor * times // ((self._steps - times + 1) * weight)
        return sums.items()

    def _recurring(self) -> Iterable[tuple[int, int]]:
        first = self._step[0]
        weights = [first**self._steps]
        for k in range(1, self._last + 1):
            parts = [(c - a * k) * weights[k - j] for j, a, c in self._recurrence if j <= k]
            weights.append(sum(parts[1:], parts[0]) // (k * first) if parts else 0)
        return enumerate(weights)


def _recurrence(step: Terms, steps: int) -> list[tuple[int, int, int]]:
    """Each j, a and c of k·p₀·fₖ = Σ (c − a·k)·fₖ₋ⱼ, which follows from P·f′ = n·P′·f for f = Pⁿ.

    Both sides may be multiplied by (1 − x)². A run of equal weights then cancels, so a fair die has three terms.
    """
    sides = step, {j: steps * j * weight for j, weight in step.items()}
    differenced = [convolve(side, {0: 1, 1: -2, 2: 1}) for side in sides]
    options = (
        [(j, left[j], right[j] + j * left[j]) for j in left if j and (left[j] or right[j])]
        for left, right in (sides, differenced)
    )
    return min(options, key=len)


class Draw:
    """The sum of so many draws without replacement, from an urn with these counts of each value."""

    def __init__(self, urn: Terms, draws: int) -> None:
        self._urn, self._draws, self._least, self._stride = urn, draws, min(urn), _stride(urn)
        self.ways = comb(sum(urn.values()), draws)
        self._width = comb(sum(urn.values()), min(draws, sum(urn.values()) // 2)).bit_length() // 8 + 1
        self.bits = Shape.of(urn).span * draws * self._width * 8
        self.cost = sum(min(count, draws) for count in urn.values()) * draws * multiplying_cost(self.bits, 30)

    def terms(self) -> Terms:
        """For each number of draws, the weights of its sums are the digits of one number."""
        rows = [1] + [0] * self._draws
        for value, count in sorted(self._urn.items()):
            shift = (value - self._least) // self._stride * self._width * 8
            ways = [comb(count, times) for times in range(min(count, self._draws) + 1)]
            for drawn in range(self._draws, 0, -1):
                for times in range(1, min(count, drawn) + 1):
                    rows[drawn] += rows[drawn - times] * ways[times] << shift * times
        first = self._least * self._draws
        return {first + place * self._stride: weight for place, weight in unpacked(rows[-1], self._width)}


def unpacked(packed: int, width: int) -> list[tuple[int, int]]:
    """Each digit of so many bytes that is not 0, with its place."""
    raw = packed.to_bytes(-(-packed.bit_length() // 8), "little")
    digits = (int.from_bytes(raw[at : at + width], "little") for at in range(0, len(raw), width))
    return [(place, digit) for place, digit in enumerate(digits) if digit]


def binomial_bands(step: Terms, steps: int, bands: Sequence[Band]) -> Terms:
    """For a step with two values, the weight of each band at its highest value, without those of its members."""
    (low, failure), (high, success) = sorted(step.items())

    def successes(value: float) -> int:
        """How many numbers of successes give a sum below the value."""
        return 0 if value == -inf else min(max(0, -((steps * low - int(value)) // (high - low))), steps + 1)

    def between(start: int, stop: int, p: int = success, q: int = failure) -> int:
        if start >= stop:
            return 0
        if 2 * (stop - start) > steps + 1:
            return int((p + q) ** steps) - between(0, start) - between(stop, steps + 1)
        _, below, series = _split_series(start, stop, steps, p, q)
        return int(comb(steps, start) * p**start * q ** (steps - start) * series // below)

    return {top: between(successes(bottom), successes(top + 1)) for bottom, top in bands}


def _split_series(start: int, stop: int, steps: int, p: int, q: int) -> tuple[int, int, int]:
    """Binary splitting: over one denominator, the term after these and the sum of these, where the first is 1."""
    if stop - start <= _FEW_TERMS:
        above, below, series = 1, 1, 0
        for k in range(start + 1, stop + 1):
            above, below, series = above * (steps - k + 1) * p, below * k * q, (series + above) * k * q
        return above, below, series
    middle = (start + stop) // 2
    (above, below, series), (later_above, later_below, later) = (
        _split_series(*part, steps, p, q) for part in ((start, middle), (middle, stop))
    )
    return above * later_above, below * later_below, series * later_below + above * later
