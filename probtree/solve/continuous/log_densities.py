"""Logarithms of densities and likelihoods, in forms that keep their digits for any amount of data.

One formula serves each family twice: a prior is the density of one observation that is the parameter.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import Quantity, varies
from probtree.solve.continuous.arrays import Array, Function, Points, compiled, ignoring_float_errors
from probtree.solve.continuous.formulas import PARAMETER, complement, constant, minus
from probtree.solve.continuous.sample import Sample

Terms = Callable[[Points], list[Array]]

_BLOCK = 50_000  # numbers in one array
_LOG_ROOT_TAU = math.log(math.tau) / 2


class SampleArrays:
    """A sample as arrays, with its averages. With none, the one observation is the parameter."""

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
        return self.average(lambda x: _log_minus_tangent((1 - x if of_complement else x) / mean))


class LogDensity:
    """A log density is `constant` plus a call. Kept apart, a huge constant costs the rest no digits."""

    def __init__(self, distribution: NamedDistribution, observed: SampleArrays) -> None:
        with ignoring_float_errors():
            self._terms = _FAMILIES[distribution.family](distribution, observed)
            self.constant = math.fsum(t for t in self._terms(Points(np.zeros(1))) if not np.ndim(t))

    def __call__(self, at: Points) -> Array:
        return sum((term for term in self._terms(at) if np.ndim(term)), np.zeros(np.shape(at.offsets)))


def _log_minus_tangent(ratio: Array) -> Array:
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


def _normal(distribution: NamedDistribution, observed: SampleArrays) -> Terms:
    values = _functions(minus(observed.mean, distribution.formula("mean")), distribution.formula("sd"))
    spread = math.sqrt(observed.sample.spread) if observed.sample else 0.0
    return lambda at: _normal_terms(observed.size, spread, *values(at))


def _normal_terms(n: int, spread: float, gap: Array, sd: Array) -> list[Array]:
    return [-n * (np.log(sd) + _LOG_ROOT_TAU), -n / 2 * (gap / sd) ** 2, -n / 2 * (spread / sd) ** 2]


def _lognormal(distribution: NamedDistribution, observed: SampleArrays) -> Terms:
    values = _functions(observed.mean, distribution.formula("meanlog"), distribution.formula("sdlog"))
    gap, centre = observed.log_gap(), observed.average(np.log)
    spread = math.sqrt(observed.average(lambda x: (np.log(x) - centre) ** 2))

    def terms(at: Points) -> list[Array]:
        mean, meanlog, sdlog = values(at)
        logs = np.log(mean) + gap
        return [*_normal_terms(observed.size, spread, logs - meanlog, sdlog), -observed.size * logs]

    return terms


def _gamma(distribution: NamedDistribution, observed: SampleArrays) -> Terms:
    values, n = _functions(observed.mean, *map(distribution.formula, ("shape", "rate"))), observed.size
    # An exponential's observations may be 0.
    if not varies(distribution.formula("shape")) and distribution.value("shape") == 1:
        if observed.sample and observed.sample.total:
            return lambda at: [n * _log_minus_tangent((v := values(at))[0] * v[2]), -n * (1 + np.log(v[0]))]
        return lambda at: [n * np.log((v := values(at))[2]), -n * v[0] * v[2]]
    gap = observed.log_gap()

    def terms(at: Points) -> list[Array]:
        mean, shape, rate = values(at)
        fit = shape * _log_minus_tangent(rate * mean / shape)
        return [n * fit, n * _stirling(shape), n * (shape - 1) * gap, -n * np.log(mean)]

    return terms


def _beta(distribution: NamedDistribution, observed: SampleArrays) -> Terms:
    values = _functions(
        observed.mean, complement(observed.mean), distribution.formula("a"), distribution.formula("b")
    )
    gaps = observed.log_gap(), observed.log_gap(of_complement=True)

    def terms(at: Points) -> list[Array]:
        mean, rest, a, b = values(at)
        found = [
            a * _log_minus_tangent(mean * (a + b) / a) + b * _log_minus_tangent(rest * (a + b) / b),
            _stirling(a) + _stirling(b) - _stirling(a + b),
            (a - 1) * gaps[0] + (b - 1) * gaps[1],
            -np.log(mean) - np.log(rest),
        ]
        return [observed.size * term for term in found]

    return terms


def _uniform(distribution: NamedDistribution, observed: SampleArrays) -> Terms:
    width = compiled(minus(distribution.formula("high"), distribution.formula("low")))
    return lambda at: [-observed.size * np.log(width(at))]


def _cauchy(distribution: NamedDistribution, observed: SampleArrays) -> Terms:
    """The Cauchy likelihood has no fixed-size sufficient statistic, so it sums over the data each time."""
    values, times, middle = np.zeros(1), np.ones(1), observed.mean
    if observed.sample:
        values, times = observed.distinct
        median = float(values[len(values) // 2])
        values, middle = values - median, constant(median)
    arguments = _functions(minus(distribution.formula("location"), middle), distribution.formula("scale"))

    def terms(at: Points) -> list[Array]:
        location, scale = arguments(at)
        # Tiny steps from an anchor all round to it, so many points repeat.
        pairs, positions = np.unique(location + 1j * scale, return_inverse=True)
        blocks = np.array_split(pairs[:, None], min(len(pairs), len(pairs) * len(values) // _BLOCK) + 1)
        logs = np.concatenate(
            [np.log((values - block.real) ** 2 + block.imag**2) @ times for block in blocks]
        )
        return [observed.size * np.log(scale / math.pi), -logs[positions].reshape(np.shape(location + scale))]

    return terms


def _poisson_term(count: float, expected: Array) -> Array:
    """log(e^−expected × expected^count), less its greatest value."""
    return count * _log_minus_tangent(expected / count) if count else -expected


def _log_peak(counts: Array) -> Array:
    """log(e^−k × k^k / k!), the Poisson probability of a count at its own rate."""
    return np.where(counts > 0, _stirling(counts) - np.log(counts), 0.0)


def _best_poisson_fit(observed: SampleArrays, counts: Callable[[Array], Array]) -> float:
    """The log likelihood of Poisson counts at the rate that fits them best."""
    mean = observed.average(counts)
    if not mean:
        return 0.0
    return observed.size * observed.average(
        lambda x: _log_peak(k := counts(x)) + np.where(k > 0, k * _log_minus_tangent(mean / k), -mean)
    )


def _poisson(distribution: NamedDistribution, observed: SampleArrays) -> Terms:
    assert observed.sample
    rate, total = compiled(distribution.formula("rate")), float(observed.sample.total)
    best = _best_poisson_fit(observed, lambda x: x)
    return lambda at: [_poisson_term(total, observed.size * rate(at)), best]


def _binomial(distribution: NamedDistribution, observed: SampleArrays) -> Terms:
    """Successes and failures are two Poisson counts, given their sum."""
    assert observed.sample
    p, n = distribution.formula("p"), distribution.value("n")
    values = _functions(p, complement(p))
    trials = float(n * observed.size)
    counts = float(observed.sample.total), float(n * observed.size - observed.sample.total)
    best = _best_poisson_fit(observed, lambda x: x) + _best_poisson_fit(observed, lambda x: float(n) - x)
    best -= observed.size * float(_log_peak(np.float64(n)))
    return lambda at: [*(_poisson_term(k, trials * p) for k, p in zip(counts, values(at), strict=True)), best]


_FAMILIES: dict[str, Callable[[NamedDistribution, SampleArrays], Terms]] = {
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
