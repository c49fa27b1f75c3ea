"""Logarithms of densities and likelihoods, in forms that keep their digits for any amount of data.

One formula serves each family twice: a prior is the density of one observation that is the parameter.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from probtree.model.estimate import Law
from probtree.model.expressions import Quantity, varies
from probtree.solve.continuous.arrays import Array, Function, Points, compiled, quietly
from probtree.solve.continuous.cauchy import CauchySum
from probtree.solve.continuous.formulas import PARAMETER, complement, constant, minus
from probtree.solve.continuous.sample import Sample

Terms = Callable[[Points], list[Array]]

_LOG_ROOT_TAU = math.log(math.tau) / 2


class Observed:
    """What the formulas ask of a sample. With none, the one observation is the parameter."""

    def __init__(self, sample: Sample | None) -> None:
        self.sample = sample
        self.size = sample.size if sample else 1
        self.mean: Quantity = constant(sample.mean) if sample else PARAMETER

    @cached_property
    def distinct(self) -> tuple[Array, Array]:
        """The values in order, and how often each occurs."""
        counts = self.sample.counts if self.sample else {}
        values = np.array([top / bottom for top, bottom in counts])
        order = np.argsort(values)
        return values[order], np.array(list(counts.values()), float)[order]

    def average(self, function: Callable[[Array], Array]) -> float:
        values, times = self.distinct
        return float(np.sum(times * function(values))) / self.size if self.sample else 0.0

    def log_gap(self, of_complement: bool = False) -> float:
        """The mean of the logarithms, less the logarithm of the mean."""
        mean = self.average(lambda x: 1 - x if of_complement else x)
        return self.average(lambda x: _shortfall((1 - x if of_complement else x) / mean))


class Kernel:
    """A log density is `constant` plus a call. Kept apart, a huge constant costs the rest no digits."""

    def __init__(self, law: Law, observed: Observed) -> None:
        with quietly():
            self._terms = _FAMILIES[law.family](law, observed)
            self.constant = math.fsum(t for t in self._terms(Points(np.zeros(1))) if not np.ndim(t))

    def __call__(self, at: Points) -> Array:
        return sum((term for term in self._terms(at) if np.ndim(term)), np.zeros(np.shape(at.offsets)))


def _shortfall(ratio: Array) -> Array:
    """log r − (r − 1), which is small near r = 1, where a likelihood peaks."""
    return np.log(ratio) - (ratio - 1)


def _stirling(shape: Array) -> Array:
    """a log a − a − log Γ(a), whose parts nearly cancel."""
    small = np.clip(shape, 1e-300, 100)
    log_gamma = np.reshape(list(map(math.lgamma, np.ravel(small).tolist())), np.shape(small))
    series = (
        np.log(shape) / 2 - _LOG_ROOT_TAU - (1 - (1 - 2 / (7 * shape**2)) / (30 * shape**2)) / (12 * shape)
    )
    return np.where(shape < 100, small * np.log(small) - small - log_gamma, series)[()]


def _functions(*formulas: Quantity) -> Callable[[Points], list[Array]]:
    functions: list[Function] = list(map(compiled, formulas))
    return lambda at: [function(at) for function in functions]


def _normal(law: Law, seen: Observed) -> Terms:
    values = _functions(minus(seen.mean, law.formula("mean")), law.formula("sd"))
    spread = math.sqrt(seen.sample.spread) if seen.sample else 0.0
    return lambda at: _bell(seen.size, spread, *values(at))


def _bell(n: int, spread: float, gap: Array, sd: Array) -> list[Array]:
    return [-n * (np.log(sd) + _LOG_ROOT_TAU), -n / 2 * (gap / sd) ** 2, -n / 2 * (spread / sd) ** 2]


def _lognormal(law: Law, seen: Observed) -> Terms:
    values = _functions(seen.mean, law.formula("meanlog"), law.formula("sdlog"))
    gap, centre = seen.log_gap(), seen.average(np.log)
    spread = math.sqrt(seen.average(lambda x: (np.log(x) - centre) ** 2))

    def terms(at: Points) -> list[Array]:
        mean, meanlog, sdlog = values(at)
        logs = np.log(mean) + gap
        return [*_bell(seen.size, spread, logs - meanlog, sdlog), -seen.size * logs]

    return terms


def _gamma(law: Law, seen: Observed) -> Terms:
    values, n = _functions(seen.mean, law.formula("shape"), law.formula("rate")), seen.size
    if not varies(law.formula("shape")) and law.value("shape") == 1:  # observations may be 0
        if seen.sample and seen.sample.total:
            return lambda at: [n * _shortfall((v := values(at))[0] * v[2]), -n * (1 + np.log(v[0]))]
        return lambda at: [n * np.log((v := values(at))[2]), -n * v[0] * v[2]]
    gap = seen.log_gap()

    def terms(at: Points) -> list[Array]:
        mean, shape, rate = values(at)
        fit = shape * _shortfall(rate * mean / shape)
        return [n * fit, n * _stirling(shape), n * (shape - 1) * gap, -n * np.log(mean)]

    return terms


def _beta(law: Law, seen: Observed) -> Terms:
    values = _functions(seen.mean, complement(seen.mean), law.formula("a"), law.formula("b"))
    gaps = seen.log_gap(), seen.log_gap(of_complement=True)

    def terms(at: Points) -> list[Array]:
        mean, rest, a, b = values(at)
        found = [
            a * _shortfall(mean * (a + b) / a) + b * _shortfall(rest * (a + b) / b),
            _stirling(a) + _stirling(b) - _stirling(a + b),
            (a - 1) * gaps[0] + (b - 1) * gaps[1],
            -np.log(mean) - np.log(rest),
        ]
        return [seen.size * term for term in found]

    return terms


def _uniform(law: Law, seen: Observed) -> Terms:
    width = compiled(minus(law.formula("high"), law.formula("low")))
    return lambda at: [-seen.size * np.log(width(at))]


def _cauchy(law: Law, seen: Observed) -> Terms:
    distances, middle = None, seen.mean
    if seen.sample:
        values, times = seen.distinct
        median = float(values[len(values) // 2])
        distances, middle = CauchySum(values - median, times), constant(median)
    arguments = _functions(minus(law.formula("location"), middle), law.formula("scale"))

    def terms(at: Points) -> list[Array]:
        location, scale = arguments(at)
        logs = distances(location, scale) if distances else 2 * np.log(np.hypot(location, scale))
        return [seen.size * np.log(scale / math.pi), -logs]

    return terms


def _counted(count: float, expected: Array) -> Array:
    """log(e^−expected × expected^count), less its greatest value."""
    return count * _shortfall(expected / count) if count else -expected


def _log_peak(counts: Array) -> Array:
    """log(e^−k × k^k / k!), the Poisson probability of a count at its own rate."""
    return np.where(counts > 0, _stirling(counts) - np.log(counts), 0.0)


def _misfit(seen: Observed, counts: Callable[[Array], Array]) -> float:
    """The log likelihood of Poisson counts at the rate that fits them best."""
    mean = seen.average(counts)
    if not mean:
        return 0.0
    return seen.size * seen.average(
        lambda x: _log_peak(k := counts(x)) + np.where(k > 0, k * _shortfall(mean / k), -mean)
    )


def _poisson(law: Law, seen: Observed) -> Terms:
    assert seen.sample
    rate, total, best = compiled(law.formula("rate")), float(seen.sample.total), _misfit(seen, lambda x: x)
    return lambda at: [_counted(total, seen.size * rate(at)), best]


def _binomial(law: Law, seen: Observed) -> Terms:
    """Successes and failures are two Poisson counts, given their sum."""
    assert seen.sample
    values, n = _functions(law.formula("p"), complement(law.formula("p"))), law.value("n")
    trials = float(n * seen.size)
    counts = float(seen.sample.total), float(n * seen.size - seen.sample.total)
    best = _misfit(seen, lambda x: x) + _misfit(seen, lambda x: float(n) - x)
    best -= seen.size * float(_log_peak(np.float64(n)))
    return lambda at: [*(_counted(k, trials * p) for k, p in zip(counts, values(at), strict=True)), best]


_FAMILIES: dict[str, Callable[[Law, Observed], Terms]] = {
    "normal": _normal,
    "lognormal": _lognormal,
    "gamma": _gamma,
    "exponential": _gamma,
    "beta": _beta,
    "uniform": _uniform,
    "cauchy": _cauchy,
    "poisson": _poisson,
    "bernoulli": _binomial,
    "binomial": _binomial,
}
