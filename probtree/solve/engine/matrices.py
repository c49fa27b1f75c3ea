"""Many equal steps among a few states, by squaring the matrix of one step."""

from __future__ import annotations

from collections.abc import Mapping
from math import gcd, lcm

from probtree.solve.engine.measurement import Weights, add_to

_SHORT_SCALE = 256  # bits, up to which a common factor is cheap to find


class Matrix:
    """A state with no row stays as it is. With `precision`, weights are rounded down to so many bits."""

    def __init__(self, rows: Mapping[int, Weights[int]], precision: int | None = None) -> None:
        self.scale, self._precision = lcm(*(row.denominator for row in rows.values())), precision
        self._rows = {
            number: {target: weight * (self.scale // total) for target, weight in row.items()}
            for number, (row, total) in rows.items()
        }
        self._square: Matrix | None = None

    def step(self, current: Weights[int]) -> Weights[int]:
        weights: dict[int, int] = {}
        for number, weight in current.numerators.items():
            row = self._rows.get(number, {number: self.scale})
            add_to(weights, [(target, weight * factor) for target, factor in row.items()])
        total = current.denominator * self.scale
        if self._precision is None:
            return Weights(weights, total)
        rounded = ((number, (weight << self._precision) // total) for number, weight in weights.items())
        return Weights({number: weight for number, weight in rounded if weight}, 1 << self._precision)

    def steps(self, current: Weights[int], steps: int) -> Weights[int]:
        """The last square is the dearest, so two steps with its root take its place."""
        matrix = self
        while steps and not self.is_at_rest(current):
            if steps % 2 or steps == 2:
                current, steps = matrix.step(current), steps - 1
            else:
                matrix, steps = matrix._squared(), steps // 2
        return current

    def is_at_rest(self, current: Weights[int]) -> bool:
        return self._rows.keys().isdisjoint(current.numerators)

    def _squared(self) -> Matrix:
        if self._square is None:
            rows = {
                number: _reduced(self.step(Weights(row, self.scale))) for number, row in self._rows.items()
            }
            self._square = Matrix(rows, self._precision)
        return self._square


def _reduced(row: Weights[int]) -> Weights[int]:
    """The steps of a mean keep a short denominator however many they are."""
    weights, total = row
    if total.bit_length() > _SHORT_SCALE or any(type(weight) is not int for weight in weights.values()):
        return row
    common = gcd(total, *weights.values())
    return Weights({number: weight // common for number, weight in weights.items()}, total // common)
