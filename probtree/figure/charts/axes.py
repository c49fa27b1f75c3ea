"""A rectangle with a scale along each side, and the lines that follow a function across it."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtree.figure.scene import Box, Item, Line, Point
from probtree.figure.text import Label, measure, wrap
from probtree.figure.theme import Theme
from probtree.notation import Node
from probtree.notation.nodes import Numeral, with_numerals
from probtree.notation.policy import rounded
from probtree.numbers import magnitude
from probtree.solve.continuous.arrays import Array

# In ems.
_PLOT = (37.0, 16.0)  # on a 16:9 slide
SMALL = 0.875  # the size of secondary text
_TICK = 0.35

_TICK_DIGITS = 17
_SLACK = Fraction(1, 10**9)
_STRAIGHT = 0.04  # in points: a bend that nobody sees


class Axes(NamedTuple):
    """Values from `low` to `high` run across `box`, and from `floor` to `top` up it."""

    box: Box
    low: float
    high: float
    top: float
    floor: float = 0.0
    is_log: bool = False  # across

    def x(self, value: Array) -> Array:
        if self.is_log:
            return self.box.left + np.log(value / self.low) / math.log(self.high / self.low) * self.box.width
        return self.box.left + (value - self.low) / (self.high - self.low) * self.box.width

    def y(self, height: Array) -> Array:
        above = np.minimum(height, self.top) - self.floor
        return self.box.bottom - above / (self.top - self.floor) * self.box.height

    def outline(self, values: Array, heights: Array) -> list[Point]:
        """The curve's corners, with a level stretch wherever it leaves the top."""
        return _simplified(np.column_stack([self.x(values), self.y(heights)]))

    def strokes(self, values: Array, heights: Array) -> list[tuple[Point, ...]]:
        """The parts of a curve that lie under the top, without long runs along the axis."""
        is_hidden = (heights[1:] >= self.top) & (heights[:-1] >= self.top)
        if heights.max() > self.top / 100:
            is_hidden |= np.maximum(heights[1:], heights[:-1]) < self.top / 2000
        runs = np.split(np.arange(len(values)), np.flatnonzero(is_hidden) + 1)
        return [tuple(self.outline(values[run], heights[run])) for run in runs if len(run) > 1]

    def across(
        self, theme: Theme, title: Node | None, is_whole: bool = False, is_percent: bool = False
    ) -> list[Item]:
        """The bottom axis. With no title it has ticks but no numbers."""
        em, (left, _, right, y) = theme.size, self.box
        for most in (10, 7, 5, 3, 2, 1):
            ticks = (
                _powers(self.low, self.high, most)
                if self.is_log
                else _ticks(self.low, self.high, most, is_whole)
            )
            labels = [_tick_label(tick, theme, is_percent) for tick in ticks]
            if (max((label.width for label in labels), default=0) + 2 * em) * (most + 1) < self.box.width:
                break
        items: list[Item] = [Line(((left, y), (right, y)), theme.line, em / 14)]
        for tick, label in zip(ticks, labels, strict=True):
            x = float(self.x(float(tick)))
            items.append(Line(((x, y), (x, y + _TICK * em)), theme.line, em / 14))
            items += label.at(x, y + 1.05 * em, theme.muted, "middle") if title is not None else []
        if title:
            label = wrap(title, theme, self.box.width)
            items += label.at((left + right) / 2, y + 2 * em + label.height / 2, theme.text, "middle")
        return items

    def up(self, theme: Theme, title: Node = "", most: int = 5, is_percent: bool = False) -> list[Item]:
        """The left axis, which stands a little apart so that it hides no curve."""
        em = theme.size
        x = self.box.left - 0.5 * em
        items: list[Item] = [Line(((x, self.box.top), (x, self.box.bottom)), theme.line, em / 14)]
        edge = x
        for tick in _ticks(self.floor, self.top, most):
            y, label = float(self.y(float(tick))), _tick_label(tick, theme, is_percent)
            items.append(Line(((x - _TICK * em, y), (x, y)), theme.line, em / 14))
            items += label.at(x - 0.6 * em, y, theme.muted, "end")
            edge = min(edge, x - 0.6 * em - label.width)
        if title:
            items += measure(title, theme, SMALL).at(edge, self.box.top - 1.2 * em, theme.muted)
        return items


def plot_box(theme: Theme) -> Box:
    """Of one area whatever the slide's shape, short of growing too narrow for its labels."""
    stretch = min(max(math.sqrt(theme.aspect * 9 / 16), 0.62), 1.4)
    return Box(0, 0, _PLOT[0] * stretch * theme.size, _PLOT[1] / stretch * theme.size)


def round_ends(low: float, high: float, most: int = 5) -> tuple[float, float]:
    """The range, widened to the next ticks."""
    high = high if high > low else low + 1
    step = _step(low, high, most)
    first, last = math.floor(Fraction(low) / step + _SLACK), math.ceil(Fraction(high) / step - _SLACK)
    return float(first * step), float(last * step)


def _tick_label(value: Fraction, theme: Theme, is_percent: bool) -> Label:
    """With a power of ten in place of many zeros."""
    power = magnitude(value) if value else 0
    lead = value / Fraction(10) ** power
    if -6 < power < 9 or len(str(abs(lead))) >= 9:
        return measure(rounded(value, _TICK_DIGITS, is_percent), theme, SMALL)
    scaled = with_numerals(rounded(lead, _TICK_DIGITS), lambda numeral: Numeral(numeral.digits, power))
    return measure(scaled, theme, SMALL)


def _step(low: float, high: float, most: int) -> Fraction:
    """1, 2 or 5 times a power of ten, with at most `most` steps between the ends."""
    least = Fraction(high - low) / most * (1 - _SLACK)
    unit = Fraction(10) ** magnitude(least)
    return next(k * unit for k in (1, 2, 5, 10) if k * unit >= least)


def _ticks(low: float, high: float, most: int, is_whole: bool = False) -> list[Fraction]:
    step = max(_step(low, high, most), Fraction(is_whole))
    first, last = math.ceil(Fraction(low) / step - _SLACK), math.floor(Fraction(high) / step + _SLACK)
    return [index * step for index in range(first, last + 1)]


def _powers(low: float, high: float, most: int) -> list[Fraction]:
    return [Fraction(10) ** int(power) for power in _ticks(math.log10(low), math.log10(high), most, True)]


def _simplified(points: Array) -> list[Point]:
    """Douglas and Peucker's rule, which keeps files small and shapes easy to edit."""
    is_kept = np.zeros(len(points), bool)
    is_kept[[0, -1]] = True
    pending = [(0, len(points) - 1)]
    while pending:
        first, last = pending.pop()
        (dx, dy), inner = points[last] - points[first], points[first + 1 : last] - points[first]
        gaps = np.abs(inner[:, 0] * dy - inner[:, 1] * dx)
        if len(gaps) and gaps.max() > _STRAIGHT * math.hypot(dx, dy):
            middle = first + 1 + int(gaps.argmax())
            is_kept[middle] = True
            pending += [(first, middle), (middle, last)]
    return [(x, y) for x, y in points[is_kept].tolist()]
