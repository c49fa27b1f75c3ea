"""The sum over the data in a Cauchy likelihood, the one that no few statistics can stand in for."""

from __future__ import annotations

import numpy as np

from probtree.solve.continuous.arrays import Array

_DIRECT = 400  # values that are quicker to sum one by one
_GROUPS = 24
_ORDER = 18
_FAR = 0.25  # a group's radius over its distance, below which its series is good to 1e-12
_BLOCK = 50_000  # numbers in one array


class CauchySum:
    """Σ log((x − location)² + scale²), which is 2 Re Σ log(x − w) for w = location + i × scale.

    A group of neighbouring values that is far from w is summed by the power series in its moments.
    """

    def __init__(self, values: Array, times: Array) -> None:
        cuts: Array = []
        if len(values) > _DIRECT:
            # Groups shrink towards the ends, where a Cauchy sample is spread thin.
            ends = len(values) / _GROUPS * 1.5 ** np.arange(-11, 3)
            even = np.arange(1, _GROUPS) * len(values) / _GROUPS
            cuts = np.setdiff1d(np.concatenate([ends, even, len(values) - ends]).astype(int), [0])
        self._groups = list(zip(np.split(values, cuts), np.split(times, cuts), strict=True))
        self._centres = np.array([(x[0] + x[-1]) / 2 for x, _ in self._groups])
        self._radii = np.array([(x[-1] - x[0]) / 2 or 1e-300 for x, _ in self._groups])
        self._moments = np.transpose(
            [
                weights @ np.vander((x - centre) / radius, _ORDER + 1, increasing=True)
                for (x, weights), centre, radius in zip(self._groups, self._centres, self._radii, strict=True)
            ]
        )

    def __call__(self, location: Array, scale: Array) -> Array:
        w = np.asarray(location + 1j * scale)
        distinct, positions = np.unique(w, return_inverse=True)  # tiny steps from an anchor all round to it
        blocks = np.array_split(distinct, 1 + 4 * _GROUPS * distinct.size // _BLOCK)
        return np.concatenate(list(map(self._sum, blocks)))[positions].reshape(w.shape)

    def _sum(self, w: Array) -> Array:
        gaps = w[:, None] - self._centres
        ratios, series = self._radii / gaps, np.zeros_like(gaps)
        sizes = np.abs(ratios)
        is_near = sizes > _FAR
        largest = np.clip(np.nan_to_num(sizes).max(initial=0), 1e-20, _FAR)
        for order in range(round(_ORDER * np.log(_FAR) / np.log(largest)), 0, -1):
            series += self._moments[order] / order
            series *= ratios
        found = 2 * np.where(is_near, 0, self._moments[0] * np.log(np.abs(gaps)) - series.real).sum(axis=1)
        for group in np.flatnonzero(is_near.any(axis=0)):
            (values, times), rows = self._groups[group], np.flatnonzero(is_near[:, group])
            for part in np.array_split(rows, 1 + len(rows) * len(values) // _BLOCK):
                near = w[part, None]
                found[part] += np.log((values - near.real) ** 2 + near.imag**2) @ times
        return found
