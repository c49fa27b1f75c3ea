"""A density known up to a factor: its support, its peaks and its integrals."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cached_property

import numpy as np

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import Quantity, varies
from probtree.solve.continuous.arrays import (
    Array,
    Points,
    around,
    critical_points,
    crossings,
    ignoring_float_errors,
    log_size,
    signs,
)
from probtree.solve.continuous.formulas import constant, linear, minus, value_at
from probtree.solve.continuous.log_densities import LogDensity, SampleArrays
from probtree.solve.continuous.log_numbers import NO_WEIGHT, LogNumber, rounded
from probtree.solve.continuous.quadrature import Integral
from probtree.solve.continuous.regions import Region, common, contains, finite_ends, merged
from probtree.solve.continuous.sample import Sample

_MOST_PEAKS = 40
_MOST_STARTS = 1000  # observations at which a Cauchy likelihood is searched for a peak


class Curve:
    """The product of some named densities, each of a sample or, with none, of the parameter itself."""

    def __init__(self, factors: list[tuple[NamedDistribution, Sample | None]], support: Region) -> None:
        self.support = support
        self._factors = [(distribution, SampleArrays(sample)) for distribution, sample in factors]
        self._log_densities = [LogDensity(*factor) for factor in self._factors]
        self.constant = sum(factor.constant for factor in self._log_densities)
        self._integrals: dict[Region, Integral] = {}

    def __call__(self, at: Points) -> Array:
        return sum(factor(at) for factor in self._log_densities)

    def logs(self, values: Array, region: Region | None = None) -> Array:
        """The logarithm, without `constant`: -inf outside the region, and from just inside at its ends."""
        values = np.asarray(values, float)
        found = np.full(values.shape, -math.inf)
        for piece in self.support if region is None else region:
            low, high = map(rounded, piece)
            is_inside = (values >= low) & (values <= high)
            within = np.nextafter(low + 1e-150, high), np.nextafter(high - 1e-150, low)
            with ignoring_float_errors():
                found[is_inside] = self(Points(np.clip(values[is_inside], *within)))
        return np.where(np.isnan(found), -math.inf, found)

    def at(self, value: Real) -> LogNumber:
        """The product itself, at exactly this value."""
        with ignoring_float_errors():
            log = float(self(Points(np.zeros(1), Fraction(value)))[0]) + self.constant
        return LogNumber(log) if log > -math.inf else NO_WEIGHT

    def integral(self, region: Region) -> Integral:
        if region not in self._integrals:
            self._integrals[region] = Integral(self, region, [*self._critical_points, *self.peaks])
        return self._integrals[region]

    def weight(self, region: Region) -> LogNumber:
        integral = self.integral(region)
        # Far out in a tail, the result is reported only as a power of ten.
        is_remote = -math.inf < integral.log < self.integral(self.support).log - 1e6
        return LogNumber((integral if is_remote else integral.require_precise()).log + self.constant)

    def mean(self, formula: Quantity, region: Region) -> float:
        """Raises DivergenceError if there is none."""
        # Measured from the median, a mean is accurate to a small part of the spread, however narrow that is.
        median = self.integral(region).require_precise().quantile(0.5)
        centre = Fraction(value_at(formula, Fraction(median))) if linear(formula) else Fraction(0)
        formula = minus(formula, constant(centre)) if centre else formula
        size, cuts = log_size(formula), [*self._critical_points, *self.peaks, *crossings(formula)]
        whole, parts = self.integral(region).log, {1: 0.0, -1: 0.0}
        pieces = signs(formula)
        if common(region, merged([(low, high) for low, high, sign in pieces if math.isnan(sign)])):
            raise ProbtreeError("this formula has no value for some values that the parameter can take")
        integrals = {
            sign: Integral(lambda at: self(at) + size(at), side, cuts)
            for sign in parts
            if (side := common(region, merged([(low, high) for low, high, s in pieces if s == sign])))
        }
        most = max((integral.log for integral in integrals.values()), default=-math.inf)
        for sign, integral in integrals.items():
            if integral.log > most - 25 or most == -math.inf:
                parts[sign] = math.exp(integral.require_precise().log - most)
        scale = Fraction(LogNumber(most - whole).value) if integrals else Fraction(0)
        mean = centre + Fraction(parts[1] - parts[-1]) * scale
        return rounded(mean) if abs(mean) > scale / 10**11 else 0.0  # the two sides may cancel

    def maxima(self, region: Region) -> list[tuple[Real, float]]:
        """Each peak, kink and end, with the logarithm of the density there; inf where it has no bound."""
        found: list[tuple[Real, float]] = [
            (peak, float(self.logs(peak))) for peak in self.peaks if contains(region, peak)
        ]
        for edge in sorted(
            {*finite_ends(region), *(c for c in self._critical_points if contains(region, c))}
        ):
            sides = [1] if any(a <= edge < b for a, b in region) else []
            sides += [-1] if any(a < edge <= b for a, b in region) else []
            with ignoring_float_errors():
                nearing = self(Points(np.outer(sides, [1e-80, 1e-100]), Fraction(edge))).tolist()
            heights = [math.inf if b - a > 1e-7 + 1e-12 * abs(b) else b for a, b in nearing if b == b]
            found.append((edge, max(heights, default=-math.inf)))
        return found

    @cached_property
    def _critical_points(self) -> list[Real]:
        formulas = [
            formula for distribution, _ in self._factors for formula in distribution.arguments.values()
        ]
        return sorted({point for formula in formulas for point in critical_points(formula)})

    @cached_property
    def peaks(self) -> list[float]:
        """The highest smooth peaks. In logarithms, even a narrow one shows on a coarse grid."""
        edges = [*finite_ends(self.support), *self._critical_points]
        centres, extra_points = self._starting_points()
        grid = np.union1d(around([*edges, *centres]), extra_points)
        found: list[tuple[float, float]] = []
        for low, high in self.support:
            values = grid[(grid > rounded(low)) & (grid < rounded(high))]
            logs = self.logs(values)
            tops = sorted(_prominent(logs.tolist()), key=lambda i: -logs[i])[:_MOST_PEAKS]
            found += [self._refined_peak(values[i - 1], values[i], values[i + 1]) for i in tops]
        peaks = [x for _, x in sorted(found, reverse=True)[:_MOST_PEAKS]]
        return [
            x for x in peaks if all(abs(x - edge) > 1e-13 * abs(x) + 1e-55 for edge in self._critical_points)
        ]

    def _starting_points(self) -> tuple[list[Real], Array]:
        """Values near which a factor peaks, and single values to try."""
        centres: list[Real] = []
        extra_points: Array = np.zeros(0)
        for distribution, observed in self._factors:
            name = next(iter(distribution.arguments)) if distribution.family != "binomial" else "p"
            formula = distribution.formula(name)
            if not observed.sample:
                centres += [distribution.value(name)] if name in ("mean", "location") else []
            elif varies(formula) and distribution.family == "cauchy":
                values = observed.distinct[0]
                line = linear(formula)
                # Among many thousands of observations, no single one makes a peak that matters.
                most = (
                    _MOST_STARTS // (1 if len(values) < 10 * _MOST_STARTS else 10) if line and line[0] else 20
                )
                values = values[:: 1 + len(values) // most]
                if line and line[0]:
                    values = (values - float(line[1])) / float(line[0])
                    extra_points = np.concatenate([values, (values[1:] + values[:-1]) / 2])
                    centres += values[:: 1 + len(values) // 8].tolist()
                else:
                    centres += [x for value in values for x in crossings(minus(formula, constant(value)))]
            elif (
                varies(formula)
                and name in ("mean", "meanlog", "rate", "p")
                and distribution.family != "exponential"
            ):
                typical = (
                    observed.average(np.log)
                    if name == "meanlog"
                    else observed.sample.mean / distribution.value("n")
                )
                centres += crossings(minus(formula, constant(typical)))
        return centres, extra_points

    def _refined_peak(self, low: float, best: float, high: float) -> tuple[float, float]:
        """The height and the place of the peak between two values."""
        step = 0.0
        for _ in range(40):
            values = np.concatenate([np.linspace(low, best, 9), np.linspace(best, high, 9)[1:]])
            logs = self.logs(values)
            index = 8 if logs[8] >= logs[1:-1].max() else 1 + int(np.argmax(logs[1:-1]))
            low, best, high = values[index - 1 : index + 2]
            if high - low <= 4e-16 * abs(best) or logs[index] - logs.min() < 1e-13 * (1 + abs(logs[index])):
                break
        # Heights alone place a flat top to half the digits. Its slope gives the rest.
        steps = np.exp(np.arange(-140, 140.0))
        steps = steps[steps > (high - low) / 4][:60]
        drops = self.logs(best) - np.minimum(self.logs(best - steps), self.logs(best + steps))
        if len(steps) and (step := steps[np.argmax(drops > 1e-5)]):
            far_left, left, top, right, far_right = self.logs(best + step * np.arange(-2, 3))
            with ignoring_float_errors():
                shift = (8 * (right - left) - (far_right - far_left)) / (12 * (2 * top - left - right))
            if abs(shift) < 0.05:
                best += shift * step
            if abs(best) < 1e-8 * step:
                best = 0.0
        return float(self.logs(best)), float(best)


def _prominent(logs: list[float]) -> list[int]:
    """The positions of peaks that stand out from rounding errors on both sides."""
    found, best, is_rising = [], 0, False
    for index, value in enumerate(logs):
        change, margin = value - logs[best], 1e-9 + 1e-12 * min(abs(value), abs(logs[best]))
        if change > 0 if is_rising else change < 0:
            best = index
        elif abs(change) > margin:
            found += [best] if is_rising else []
            best, is_rising = index, not is_rising
    return found
