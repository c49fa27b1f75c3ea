"""The curves of a density figure, and the stretch of the parameter that shows them best."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from probtree.errors import ProbtreeError
from probtree.figure.options import Options
from probtree.solve.continuous import ContinuousSolver
from probtree.solve.continuous.arrays import Array
from probtree.solve.continuous.density import Density
from probtree.solve.continuous.discretise import read_values
from probtree.solve.continuous.regions import Region, finite_ends

Extent = tuple[float, float]

_NARROWEST = 1 / 9  # of the axis: the least that the main curve may be squeezed to, to show another
_SAMPLES = 400


@dataclass(frozen=True, eq=False)
class Series:
    """Points along one curve. Two that look alike are still two curves."""

    values: Array
    heights: Array
    tallest: float  # apart from an edge at which it has no bound

    def over(self, low: float, high: float) -> tuple[Array, Array]:
        """The part between two values, from the axis up and down to it again."""
        inner = self.values[(self.values > low) & (self.values < high)]
        values = np.concatenate([[low, low], inner, [high, high]])
        heights = np.interp(values, self.values, self.heights)
        heights[[0, -1]] = 0
        return values, heights


def chosen_range(solver: ContinuousSolver, options: Options) -> Extent | None:
    if not options.range:
        return None
    ends = [float(end) for end in read_values(solver, options.range, "--range")]
    if len(ends) != 2 or not ends[1] - ends[0] > 1e-12 * abs(ends[0]) + 1e-60:
        raise ProbtreeError("--range takes a low end and a high end", hint="write it like 0,30")
    return ends[0], ends[1]


def bulk(distribution: Density, tail: Fraction = Fraction(1, 2000)) -> Extent:
    """Where nearly all the probability is. A heavy tail is cut short."""
    low, first, third, high = (
        float(distribution.quantile(p)) for p in (tail, Fraction(1, 4), Fraction(3, 4), 1 - tail)
    )
    reach = 4.5 * (third - first)
    if reach > 1e-6 * (high - low):
        low, high = max(low, first - reach), min(high, third + reach)
    return low, max(high, low + 1e-9 * abs(low) + 1e-60)


def likely(solver: ContinuousSolver, around: Extent) -> Extent:
    """Where the likelihood is within sight of its peak, no further off than could be shown."""
    reach = (around[1] - around[0]) / _NARROWEST
    values = np.linspace(around[0] - reach, around[1] + reach, 2 * _SAMPLES)
    logs = solver.likelihood.logs(values, solver.posterior.region)
    seen = values[logs >= logs.max() - 4.5]
    peak, near = float(values[logs.argmax()]), 0.7 * (around[1] - around[0])
    return max(float(seen[0]), peak - near), min(float(seen[-1]), peak + near)


def window(main: Extent, others: Iterable[Extent], needed: Iterable[float], support: Region) -> Extent:
    """The main span, with each other one that leaves it room, and out to an edge that is near."""
    low, high = main
    for start, end in others:
        if (max(high, end) - min(low, start)) * _NARROWEST <= main[1] - main[0]:
            low, high = min(low, start), max(high, end)
    if (low, high) == main:
        low, high = low - 0.06 * (high - low), high + 0.06 * (high - low)
    margin = 0.06 * (high - low)
    for value in needed:
        low, high = min(low, value - margin), max(high, value + margin)
    least, most, near = float(support[0][0]), float(support[-1][1]), 0.25 * (high - low)
    return least if low - near < least else low, most if high + near > most else high


def density(distribution: Density, span: Extent) -> Series:
    values = _grid(span, distribution.region, [bulk(distribution)], distribution.peaks)
    return _series(
        values, np.exp(np.minimum(distribution.log_density(values), 700)), span, distribution.region
    )


def scaled_likelihood(solver: ContinuousSolver, span: Extent, ceiling: float) -> Series:
    """Scaled to an area of 1 across the figure, as a density is, and to no more than `ceiling`."""
    curve = solver.likelihood
    values = _grid(span, curve.support, [bulk(solver.posterior)], curve.peaks)
    logs = curve.logs(values)
    heights = np.exp(logs - logs.max()) if logs.max() > -math.inf else np.zeros(len(values))
    area = float(np.diff(values) @ (heights[1:] + heights[:-1]) / 2)
    scale = 1 / max(area, 1 / ceiling)
    return Series(values, heights * scale, float(heights.max()) * scale)


def _grid(span: Extent, region: Region, finer: list[Extent], peaks: list[float]) -> Array:
    low, high = span
    ends = [float(end) for end in finite_ends(region)]
    offsets = (high - low) * np.geomspace(1e-9, 0.02, 25)
    near = [centre + side * offsets for centre in (*ends, *peaks) for side in (-1, 1)]
    values = np.unique(
        np.concatenate([*(np.linspace(*s, _SAMPLES) for s in (span, *finer)), ends, peaks, *near])
    )
    return values[(values >= low) & (values <= high)]


def _series(values: Array, heights: Array, span: Extent, region: Region) -> Series:
    is_inner = np.ones(len(values), bool)
    for end in finite_ends(region):
        is_inner &= np.abs(values - float(end)) > 0.008 * (span[1] - span[0])
    inner, tallest = float(heights[is_inner].max(initial=0)), float(heights.max())
    return Series(
        values,
        heights,
        inner if 0 < 3 * inner < tallest and heights.argmax() in _brinks(heights) else tallest,
    )


def _brinks(heights: Array) -> Array:
    """The first and last positions at which there is a curve."""
    return np.flatnonzero(heights)[[0, -1]]
