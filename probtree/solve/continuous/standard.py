"""The continuous distributions in closed form. Results are exact wherever they are rational."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from statistics import NormalDist

from probtree.integers import fraction, product
from probtree.model.arithmetic import Real, power
from probtree.model.estimate import NamedDistribution
from probtree.solve.continuous.formulas import constant
from probtree.solve.continuous.log_numbers import MOST_BITS, LogNumber, bits, log, rounded
from probtree.solve.continuous.regions import EVERYWHERE, POSITIVE, Region

HALF = Fraction(1, 2)
_LARGEST_SHAPE = 30_000  # above which scipy's incomplete gamma function loses digits in its lower tail
_MOST_TERMS = 10_000  # of the sum for an exact beta probability


class Standard(ABC):
    """Methods give None or nan where they have no answer; integration then decides."""

    family: str
    names: tuple[str, ...]
    support: Region = EVERYWHERE
    is_symmetric = False  # about one peak, or flat: the shortest interval then has equal tails

    def __init__(self, *values: Real) -> None:
        self.values = values

    @property
    def named(self) -> NamedDistribution:
        return NamedDistribution(self.family, dict(zip(self.names, map(constant, self.values), strict=True)))

    @abstractmethod
    def tail(self, x: Real, upper: bool) -> Real:
        """The probability below x, or above it. x is inside the support."""

    @abstractmethod
    def quantile(self, level: Real) -> Real: ...

    @abstractmethod
    def moment(self, order: int) -> Real | None:
        """The mean of this power of the parameter."""

    def mode(self) -> Real | None:
        return self.quantile(HALF) if self.is_symmetric else None

    def between(self, low: Real, high: Real) -> LogNumber | None:
        """The probability of an interval in the support; None where floats would lose its digits."""
        ((least, most),) = self.support
        if low <= least and high >= most:
            return LogNumber.of(Fraction(1))
        smaller: Real = Fraction(0)
        if low <= least or high >= most:
            larger = self.tail(high, False) if low <= least else self.tail(low, True)
        else:
            larger, smaller = self.tail(high, False), self.tail(low, False)
            if isinstance(larger - smaller, float) and smaller > HALF:
                larger, smaller = self.tail(low, True), self.tail(high, True)
        found = larger - smaller
        return (
            None if isinstance(found, float) and not found > 1e-290 + 1e-5 * larger else LogNumber.of(found)
        )


def rising(start: Real, steps: int) -> Real:
    """Γ(start + steps) / Γ(start): start × (start + 1) × …"""
    if steps < 0:
        return 1 / rising(start + steps, -steps)
    top, bottom = start.as_integer_ratio()
    found = fraction(product(range(top, top + steps * bottom, bottom)), bottom**steps)
    return rounded(found) if isinstance(start, float) else found


def is_whole(value: Real) -> bool:
    return not isinstance(value, float) and value.denominator == 1


class Gamma(Standard):
    family, names, support = "gamma", ("shape", "rate"), POSITIVE

    def tail(self, x: Real, upper: bool) -> Real:
        shape, rate = self.values
        scaled = float(min(rate * x, 1e300))
        if shape == 1:
            return math.exp(-scaled) if upper else -math.expm1(-scaled)
        if shape > _LARGEST_SHAPE:
            return math.nan
        from scipy.special import gammainc, gammaincc

        return float((gammaincc if upper else gammainc)(float(shape), scaled))

    def quantile(self, level: Real) -> Real:
        shape, rate = self.values
        if shape == 1:
            return -log(1 - level) / rate
        if shape > _LARGEST_SHAPE:
            return math.nan
        from scipy.special import gammainccinv, gammaincinv

        inverse, tail = (gammaincinv, level) if level < HALF else (gammainccinv, 1 - level)
        return float(inverse(float(shape), float(tail))) / rate

    def moment(self, order: int) -> Real | None:
        shape, rate = self.values
        return rising(shape, order) / rate**order if shape + order > 0 else None

    def mode(self) -> Real | None:
        shape, rate = self.values
        return (shape - 1) / rate if shape > 1 else Fraction(0)


class Beta(Standard):
    family, names, support = "beta", ("a", "b"), ((Fraction(0), Fraction(1)),)

    def __init__(self, a: Real, b: Real) -> None:
        super().__init__(a, b)
        self.is_symmetric = a == b >= 1

    def tail(self, x: Real, upper: bool) -> Real:
        if (exact := self._exactly_below(x)) is not None:
            return 1 - exact if upper else exact
        from scipy.special import betainc, betaincc

        a, b = map(float, self.values)
        if x > HALF:
            a, b, x, upper = b, a, 1 - x, not upper
        return float((betaincc if upper else betainc)(a, b, float(x)))

    def _exactly_below(self, x: Real) -> Fraction | None:
        a, b = self.values
        if isinstance(x, float) or isinstance(a + b, float):
            return None
        if a == b and x == HALF:
            return HALF
        if a + b > _MOST_TERMS or (a + b) * bits(x) > MOST_BITS / 4:
            return None
        if is_whole(a) and (a < b or not is_whole(b)):
            above = _beta_sum(Fraction(b), int(a), 1 - x)
            return None if above is None else 1 - above
        return _beta_sum(Fraction(a), int(b), x) if is_whole(b) else None

    def quantile(self, level: Real) -> Real:
        a, b = self.values
        if a == b and level == HALF and not isinstance(a + level, float):
            return HALF
        if a == b == 1:
            return level
        from scipy.special import betainccinv, betaincinv

        inverse, tail = (betaincinv, level) if level < HALF else (betainccinv, 1 - level)
        found = float(inverse(float(a), float(b), float(tail)))
        if isinstance(level, float) or not 0 < found < 1:
            return found
        guess = Fraction(found).limit_denominator(10**5)
        return guess if 0 < guess < 1 and self._exactly_below(guess) == level else found

    def moment(self, order: int, of_complement: int = 0) -> Real | None:
        """The mean of x^order × (1 − x)^of_complement."""
        a, b = self.values
        if a + order <= 0 or b + of_complement <= 0:
            return None
        return rising(a, order) * rising(b, of_complement) / rising(a + b, order + of_complement)

    def mode(self) -> Real | None:
        a, b = self.values
        if a > 1 and b > 1:
            return (a - 1) / (a + b - 2)
        return None if a == b or max(a, b) < 1 else Fraction(a > b)


def _beta_sum(a: Fraction, b: int, x: Fraction) -> Fraction | None:
    """P(below x) = x^a × Σ a(a + 1)…(a + j − 1) / j! × (1 − x)^j, over j < b, by Horner's rule."""
    lead = power(x, a)
    if isinstance(lead, float):
        return None
    rest, top, bottom = 1 - x, 1, 1
    for j in range(b - 1, 0, -1):
        factor = (a + j - 1) * rest / j
        bottom *= factor.denominator
        top = bottom + top * factor.numerator
    return lead * Fraction(top, bottom)


class Normal(Standard):
    family, names, is_symmetric = "normal", ("mean", "var"), True

    def tail(self, x: Real, upper: bool) -> Real:
        mean, variance = self.values
        if x == mean and not isinstance(x - mean, float):
            return HALF
        return math.erfc(rounded(x - mean if upper else mean - x) / math.sqrt(2 * variance)) / 2

    def quantile(self, level: Real) -> Real:
        mean, variance = self.values
        if level == HALF:
            return mean
        distance = -NormalDist().inv_cdf(float(min(level, 1 - level))) * math.sqrt(variance)
        return mean + (distance if level > HALF else -distance)

    def moment(self, order: int) -> Real | None:
        mean, variance = self.values
        before: Real = Fraction(0)
        found: Real = Fraction(1)
        for k in range(order):
            before, found = found, mean * found + (k * variance * before if k else 0)
        return found if order >= 0 else None


class Cauchy(Standard):
    family, names, is_symmetric = "cauchy", ("location", "scale"), True

    def tail(self, x: Real, upper: bool) -> Real:
        location, scale = self.values
        distance = (x - location if upper else location - x) / scale
        return HALF - distance / 4 if distance in (-1, 0, 1) else math.atan2(1, rounded(distance)) / math.pi

    def quantile(self, level: Real) -> Real:
        location, scale = self.values
        if 4 * level in (1, 2, 3):
            return location + scale * (4 * level - 2)
        distance = scale / math.tan(math.pi * min(level, 1 - level))
        return location + (distance if level > HALF else -distance)

    def moment(self, order: int) -> Real | None:
        return None if order else Fraction(1)


class Uniform(Standard):
    family, names, is_symmetric = "uniform", ("low", "high"), True

    def __init__(self, low: Real, high: Real) -> None:
        super().__init__(low, high)
        self.support = ((low, high),)

    def tail(self, x: Real, upper: bool) -> Real:
        low, high = self.values
        return (high - x if upper else x - low) / (high - low)

    def quantile(self, level: Real) -> Real:
        low, high = self.values
        return low + level * (high - low)

    def moment(self, order: int) -> Real | None:
        low, high = self.values
        if order == -1 or (order < 0 and low <= 0 <= high):
            return None
        return (high ** (order + 1) - low ** (order + 1)) / ((order + 1) * (high - low))

    def mode(self) -> Real | None:
        return None


class Lognormal(Standard):
    family, names, support = "lognormal", ("meanlog", "sdlog"), POSITIVE

    def __init__(self, meanlog: Real, sdlog: Real) -> None:
        super().__init__(meanlog, sdlog)
        self._of_log = Normal(meanlog, sdlog**2)

    def tail(self, x: Real, upper: bool) -> Real:
        return self._of_log.tail(x - 1 if x == 1 else log(x), upper)

    def quantile(self, level: Real) -> Real:
        return _exp(self._of_log.quantile(level))

    def moment(self, order: int) -> Real | None:
        mean, variance = self._of_log.values
        return _exp(order * mean + order**2 * variance / 2)

    def mode(self) -> Real | None:
        mean, variance = self._of_log.values
        return _exp(mean - variance)


def _exp(exponent: Real) -> Real:
    return exponent + 1 if exponent == 0 else LogNumber(float(exponent)).value


def standard(distribution: NamedDistribution, parameter: Real = Fraction(0)) -> Standard:
    """The closed form of a continuous distribution, at this value of the parameter."""
    kind = _KINDS[distribution.family]
    return kind(*(distribution.value(name, parameter) for name in kind.names))


_KINDS: dict[str, type[Standard]] = {
    "exponential": Gamma,
    **{kind.family: kind for kind in (Gamma, Beta, Normal, Cauchy, Uniform, Lognormal)},
}
