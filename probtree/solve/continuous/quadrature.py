"""Integrals of a function that is known by its logarithm, at any scale.

The line is cut at every peak, kink and edge, and halfway between them. Each stretch is integrated over
u = log(distance from its cut), in which a peak of any width is smooth and broad, and a power law, whether a
singular edge or a heavy tail, is a straight line that can be followed to infinity.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real
from probtree.solve.continuous.arrays import Array, Function, Points, ignoring_float_errors
from probtree.solve.continuous.log_numbers import DivergenceError, LogNumber, log, rounded
from probtree.solve.continuous.regions import Region

_REACH = 230.0  # in u: distances from 1e-100 to 1e100
_STEP = 2.0
_DEPTH = 50.0  # below the greatest logarithm, from where a panel is left out
_NODES = chebyshev.chebpts1(20)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1)).T
_WEIGHTS = _TO_SERIES @ [0 if k % 2 else 2 / (1 - k * k) for k in range(len(_NODES))]
_TOLERANCE = 1e-10
_WORST_ERROR = 3e-7
_MOST_PANELS = 600  # of one stretch


def _imprecise() -> ProbtreeError:
    return ProbtreeError(
        "this cannot be worked out to 6 significant digits: its numbers are too extreme",
        hint="use another unit, or a prior nearer to the data",
    )


class _Stretch(NamedTuple):
    """The values anchor + direction × e^u, for u up to `end`."""

    anchor: Fraction
    direction: int
    end: float

    def logs(self, function: Function, u: Array) -> Array:
        return function(Points(self.direction * np.exp(u), self.anchor)) + u


class _Panel(NamedTuple):
    """A part of a stretch. One with an infinite end falls off as e^(slope × u) from its other end."""

    stretch: _Stretch
    low: float
    high: float
    log: float
    heights: Array = None  # at the nodes, as portions of the panel's integral
    slope: float = 0.0

    def position(self, portion: float, from_low: bool) -> Real:
        """The parameter's value at which this portion of the panel has been passed."""
        if self.heights is None:
            beyond = portion if from_low == (self.slope > 0) else 1 - portion
            u = (self.high if self.slope > 0 else self.low) + math.log(max(beyond, 1e-300)) / self.slope
        else:
            from scipy.optimize import brentq

            series = chebyshev.chebint(self.heights @ _TO_SERIES, lbnd=-1 if from_low else 1)
            target = portion if from_low else -portion

            def excess(t: float) -> float:
                return float(chebyshev.chebval(t, series) - target)

            # Rounding may put the target just beyond an end of the panel.
            t = -1 if excess(-1) >= 0 else 1 if excess(1) <= 0 else brentq(excess, -1, 1, xtol=1e-15)
            u = self.low + (t + 1) / 2 * (self.high - self.low)
        return self.stretch.anchor + self.stretch.direction * Fraction(LogNumber(u).value)


class Integral:
    """Of e^function over a region, within which `cuts` are all its peaks and kinks."""

    def __init__(self, function: Function, region: Region, cuts: Sequence[Real]) -> None:
        self._function = function
        self._panels: list[_Panel] = []
        self._errors: list[float] = []  # as logarithms
        with ignoring_float_errors():
            scans = [(stretch, *self._scan(stretch)) for stretch in _stretches(region, cuts)]
            self._top = max((logs.max() for _, u, logs in scans if len(u)), default=-math.inf)
            for stretch, u, logs in scans:
                if len(u) > 1 and self._top > -math.inf:
                    self._panels += self._cover(stretch, u, logs)[:: stretch.direction]
            self.log = float(np.logaddexp.reduce([-math.inf, *(panel.log for panel in self._panels)]))
            error = np.logaddexp.reduce([-math.inf, *self._errors])
        self.is_precise = not error > self.log + math.log(_WORST_ERROR)

    def require_precise(self) -> Integral:
        if not self.is_precise or self.log == -math.inf:
            raise _imprecise()
        return self

    def quantile(self, level: Real) -> Real:
        from_left = level <= 0.5
        tail, panels = float(level if from_left else 1 - level), self._panels[:: 1 if from_left else -1]
        portions = np.exp(np.array([panel.log for panel in panels]) - self.log)
        index = int(np.searchsorted(np.cumsum(portions), tail))
        panel, portion = panels[index], (tail - portions[:index].sum()) / portions[index]
        found = panel.position(portion, from_left == (panel.stretch.direction > 0))
        return rounded(found)

    def _scan(self, stretch: _Stretch) -> tuple[Array, Array]:
        """The function at even steps, as far in and out as it can be worked out."""
        end = min(stretch.end, _REACH)
        u = np.arange(end, min(-_REACH, end - 50), -_STEP)[::-1]
        logs = stretch.logs(self._function, u)
        known = np.flatnonzero(logs < math.inf)
        kept = slice(known[0], known[-1] + 1) if len(known) else slice(0)
        return u[kept], np.nan_to_num(logs[kept], nan=-math.inf, neginf=-math.inf)

    def _cover(self, stretch: _Stretch, u: Array, logs: Array) -> list[_Panel]:
        """The stretch's panels, in the order of u."""
        panels = self._beyond(stretch, u, logs, inward=True)
        if u[-1] < stretch.end:
            panels += self._beyond(stretch, u[::-1], logs[::-1], inward=False)
        matters = np.maximum(logs[1:], logs[:-1]) > self._top - _DEPTH
        lows, highs = u[:-1][matters], u[1:][matters]
        while len(lows):
            radii = (highs - lows) / 2
            values = stretch.logs(self._function, (lows + radii)[:, None] + radii[:, None] * _NODES)
            values = np.nan_to_num(values, nan=-1e300, neginf=-1e300)
            tops = values.max(axis=1)
            heights = np.exp(values - tops[:, None])
            sums = heights @ _WEIGHTS
            sizes = tops + np.log(sums * radii)
            errors = tops + np.log(np.abs(heights @ _TO_SERIES[:, -2:]).sum(axis=1) * radii)
            noise = np.log(_TOLERANCE + 1e-15 * np.abs(tops))
            is_done = errors < np.maximum(sizes + noise, self._top - _DEPTH)
            is_done |= (radii < 1e-9) | (len(panels) + 2 * len(lows) > _MOST_PANELS)
            for i in np.flatnonzero(is_done):
                panels.append(_Panel(stretch, lows[i], highs[i], sizes[i], heights[i] / sums[i]))
            self._errors += errors[is_done].tolist()
            lows, highs, middles = lows[~is_done], highs[~is_done], (lows + radii)[~is_done]
            lows, highs = np.concatenate([lows, middles]), np.concatenate([middles, highs])
        return sorted(panels, key=lambda panel: panel.low)

    def _beyond(self, stretch: _Stretch, u: Array, logs: Array, inward: bool) -> list[_Panel]:
        """What lies past the first point of the scan, where the function follows a power law."""
        span = min(5, (len(u) - 1) // 2)
        if not span or logs[0] == -math.inf:
            return []
        fall, before = ((logs[i + span] - logs[i]) / (span * _STEP) for i in (0, span))
        noise = 1e-10 + 1e-14 * abs(logs[0])
        if noise > 0.1 and abs(fall) < noise:  # so far down that no slope can be told
            return []
        if fall < noise:
            # It still rises, but is bending down, or has overflowed before its tail began.
            if fall > before + 1e-6 or abs(u[0]) < 30:
                raise _imprecise()
            raise DivergenceError("this integral is infinite")
        size = logs[0] - math.log(fall)
        self._errors.append(size + log(float(min(1, abs(fall - before) / fall))))
        if size < self._top - _DEPTH:
            return []
        low, high = (-math.inf, u[0]) if inward else (u[0], math.inf)
        return [_Panel(stretch, low, high, size, slope=fall if inward else -fall)]


def _stretches(region: Region, cuts: Sequence[Real]) -> Iterator[_Stretch]:
    """From left to right."""
    for low, high in region:
        inner = sorted({cut for cut in cuts if low < cut < high})
        if not inner and low == -math.inf and high == math.inf:
            inner = [Fraction(0)]
        for left, right in pairwise([low, *inner, high]):
            is_endless = left == -math.inf or right == math.inf
            end = math.inf if is_endless else log((Fraction(right) - Fraction(left)) / 2)
            if left > -math.inf:
                yield _Stretch(Fraction(left), 1, end)
            if right < math.inf:
                yield _Stretch(Fraction(right), -1, end)
