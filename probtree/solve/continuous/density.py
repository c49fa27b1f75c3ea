"""The parameter's prior or posterior density, perhaps narrowed to a region."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from typing import TYPE_CHECKING

from probtree.errors import ProbtreeError, listing
from probtree.model.arithmetic import Real
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import Quantity
from probtree.notation import plain
from probtree.solve.continuous.formulas import constant, divided_out, linear, minus, ratio, squared
from probtree.solve.continuous.log_numbers import NO_WEIGHT, DivergenceError, LogNumber, rounded, total
from probtree.solve.continuous.regions import Region, common, contains, outside, short
from probtree.solve.continuous.sample import Sample
from probtree.solve.continuous.standard import HALF, Beta, Standard, Uniform

if TYPE_CHECKING:
    from probtree.solve.continuous.arrays import Array
    from probtree.solve.continuous.curve import Curve

_SMALLEST_TAIL = Fraction(1, 10**12)  # of a quantile


def lazy_curve(
    factors: list[tuple[NamedDistribution, Sample | None]], support: Region
) -> Callable[[], Curve]:
    @cache
    def curve() -> Curve:
        from probtree.solve.continuous.curve import Curve

        return Curve(factors, support)

    return curve


class Density:
    """`closed` answers what it can, and `curve` the rest. Only the curve needs numpy."""

    def __init__(self, closed: Standard | None, curve: Callable[[], Curve], region: Region) -> None:
        self.closed, self.curve, self.region = closed, curve, region

    @classmethod
    def of(cls, closed: Standard) -> Density:
        return cls(closed, lazy_curve([(closed.named, None)], closed.support), closed.support)

    def within(self, region: Region) -> Density:
        region = common(self.region, region)
        if isinstance(self.closed, Uniform) and len(region) == 1:
            return Density.of(Uniform(*region[0]))
        return Density(self.closed, self.curve, region)

    @property
    def whole_form(self) -> Standard | None:
        """The closed form, if none of it is cut off."""
        return self.closed if self.closed and self.region == self.closed.support else None

    def weight(self, region: Region) -> LogNumber:
        """Under the density before it was narrowed. With no closed form, that is prior × likelihood."""
        region = common(self.region, region)
        if not region:
            return NO_WEIGHT
        if not self.closed:
            return self.curve().weight(region)
        return total(self.closed.between(*piece) or self.curve().weight((piece,)) for piece in region)

    def probability(self, region: Region) -> Real:
        if not common(self.region, region):
            return Fraction(0)
        return self.weight(region).normalised(self.weight(outside(region)))

    def log_density(self, values: Array) -> Array:
        return self.curve().logs(values, self.region) - self._log_scale

    @cached_property
    def _log_scale(self) -> float:
        return self.weight(self.region).log - self.curve().constant

    @property
    def peaks(self) -> list[float]:
        return self.curve().peaks

    def mean(self, formula: Quantity) -> Real | None:
        """None if it does not exist."""
        if (found := self._closed_mean(formula)) is not None:
            return found
        try:
            return self.curve().mean(formula, self.region)
        except DivergenceError:
            return None

    def variance(self, formula: Quantity) -> Real | None:
        mean = self.mean(formula)
        if mean is None:
            return None
        found = self.mean(squared(minus(formula, constant(mean))))
        return rounded(found) if found is not None and isinstance(mean, float) else found

    def _closed_mean(self, formula: Quantity) -> Real | None:
        """From the moments, for a polynomial over powers of x and, under a beta, of 1 − x."""
        found = ratio(formula)
        if not found:
            return None
        if len(found.top) <= 1 and len(found.bottom) == 1:
            return sum(found.top, Fraction(0)) / found.bottom[0]
        bottom, at_zero = divided_out(found.bottom, Fraction(0))
        bottom, at_one = divided_out(bottom, Fraction(1))
        terms: list[Real] = []
        for order, coefficient in enumerate(found.top):
            moment = self._moment(order - at_zero, -at_one) if coefficient and len(bottom) == 1 else None
            if coefficient and moment is None:
                return None
            terms.append(coefficient * (moment or 0))
        mean = sum(terms, Fraction(0))
        if isinstance(mean, float) and abs(mean) < 1e-5 * max(max(terms), -min(terms)):
            return None  # cancellation leaves too few digits
        return mean / bottom[0] * (-1 if at_one % 2 else 1)

    def _moment(self, order: int, of_complement: int) -> Real | None:
        closed = self.closed
        if not isinstance(closed, Beta):
            return self.whole_form.moment(order) if self.whole_form and not of_complement else None
        moment = closed.moment(order, of_complement)
        if moment is None or self.whole_form:
            return moment
        tilted = Density.of(Beta(closed.values[0] + order, closed.values[1] + of_complement))
        return moment * tilted.weight(self.region).over(self.weight(self.region)).value

    def quantile(self, level: Real) -> Real:
        if 0 < min(level, 1 - level) < _SMALLEST_TAIL:
            raise ProbtreeError("a quantile's level must be at least 1e-12 away from 0 and from 1")
        if abs(found := self._quantile(level)) == math.inf:
            raise ProbtreeError(
                f"this quantile is infinite: the parameter has no {'greatest' if level else 'least'} value",
                hint="use a level above 0 and below 1",
            )
        return found

    def _quantile(self, level: Real) -> Real:
        if level <= 0 or level >= 1:
            return self.region[0][0] if level <= 0 else self.region[-1][1]
        if self.whole_form:
            found = self.whole_form.quantile(level)
            if not isinstance(found, float) or self.region[0][0] + 1e-290 < found < self.region[-1][1]:
                return found
        integral = self.curve().integral(self.region).require_precise()
        found = integral.quantile(level)
        # The median of a symmetric density is 0, not the rounding error around it.
        is_noise = math.fabs(found) < 1e-6 and integral.quantile(level * (1 - 1e-10)) < 0 < integral.quantile(
            level + (1 - level) * 1e-10
        )
        return 0.0 if is_noise else found

    def interval(self, level: Real) -> tuple[Real, Real]:
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def mode(self, name: str) -> Real:
        if self.closed and (peak := self.closed.mode()) is not None and contains(self.region, peak):
            return peak
        maxima = self.curve().maxima(self.region)
        top = max(height for _, height in maxima)
        best = sorted(
            x for x, height in maxima if height >= top or top - height < 1e-9 + 1e-14 * abs(top) < math.inf
        )
        if len(best) == 1:
            return best[0]
        shown = [plain(short(x)) for x in best]
        between = float(self.curve().logs(float(best[0] + best[1]) / 2, self.region))
        cause = (
            f"flat from {shown[0]} to {shown[1]}"
            if abs(between - top) < 1e-9
            else f"highest at {listing(shown)}"
        )
        raise ProbtreeError(f"{name} has no single mode: its density is {cause}", hint="ask for the median")

    def hdi(self, level: Real, name: str) -> tuple[Real, Real]:
        """The interval in which every value has a higher density than any outside."""
        equal_tails = self.interval(level)
        if self.whole_form and self.whole_form.is_symmetric:
            return equal_tails
        import numpy as np
        from scipy.optimize import bisect

        curve, spare = self.curve(), 1 - level

        def ends(below: Real) -> tuple[Real, Real]:
            return self._quantile(below), self._quantile(below + level)

        def height_difference(below: Real) -> float:
            left, right = curve.logs(list(map(float, ends(below))), self.region).tolist()
            return 0.0 if left == right else float(left - right)

        maxima = curve.maxima(self.region)
        tails = [spare * Fraction(step, 16) for step in range(17)]
        tails[0], tails[-1] = spare * Fraction(1, 10**9), spare * (1 - Fraction(1, 10**9))
        widths = [float(high - low) for low, high in map(ends, tails)]
        if max(widths) - min(widths) < 1e-9 * min(widths):  # flat, so any interval will do
            return equal_tails
        index = widths.index(min(widths))
        if index == 0 and self.region[0][0] > -math.inf and height_difference(tails[0]) >= 0:
            low, high = ends(Fraction(0))
        elif index == 16 and self.region[-1][1] < math.inf and height_difference(tails[16]) <= 0:
            low, high = ends(spare)
        else:
            start, stop = tails[max(index - 1, 0)], tails[min(index + 1, 16)]
            if height_difference(start) < 0 < height_difference(stop):
                below: Real = bisect(height_difference, float(start), float(stop), xtol=1e-30, rtol=1e-12)
            else:
                below = start if height_difference(start) >= 0 else stop
            low, high = ends(below)
        inside = np.union1d(
            np.linspace(float(low), float(high), 201), [float(x) for x, _ in maxima if low < x < high]
        )
        between = curve.logs(
            np.concatenate([inside[1:-1], (inside[1:] + inside[:-1]) / 2]), self.region
        ).min()
        end_heights = [
            float(curve.logs(float(end)))
            for end in (low, high)
            if self.region[0][0] < end < self.region[-1][1]
        ]
        beyond = [height for x, height in maxima if not low <= x <= high]
        if between < min(end_heights) - 1e-6 or max(beyond, default=-math.inf) > max(end_heights) + 1e-6:
            raise ProbtreeError(
                f"the values of {name} with the highest density do not form one interval: it has several peaks",
                hint="ask for interval(…), which has equal tails",
            )
        return low, high

    def direction(self, formula: Quantity) -> int:
        """1 if the formula rises with the parameter, -1 if it falls, and 0 if it does both or neither."""
        if line := linear(formula):
            return (line[0] > 0) - (line[0] < 0)
        from probtree.solve.continuous.arrays import direction

        return direction(formula, self.region[0][0], self.region[-1][1], float(self.quantile(HALF)))
