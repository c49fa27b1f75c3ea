"""Finding room for a label beside what it names, clear of every line and every other label."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from probtree.figure.formula import Column, FormulaLine
from probtree.figure.scene import Box, Item, Line, Point, Shape, Text
from probtree.figure.shapes import marker
from probtree.figure.text import Label
from probtree.figure.theme import Theme
from probtree.solve.continuous.arrays import Array

# In ems.
_CLEARANCE = 0.36
_SPACING = 0.16  # of the points that stand for a line
_HEADROOM = 14.0  # over the plot, for labels that fit nowhere in it

_MOST_WEIGHED = 60  # free places for one label
_SIDES = ((0, -1), (1, -1), (-1, -1), (1, 0), (-1, 0))


class Caption(Column):
    """Rows of text in one colour, centred on each other."""

    def __init__(self, rows: Sequence[Label | FormulaLine], colour: str, em: float) -> None:
        super().__init__(rows, em)
        self.colour = colour

    def box(self, x: float, y: float) -> Box:
        return Box.centred((x, y), self.width, self.height)

    def items(self, box: Box, side: int = 0) -> list[Item]:
        """A caption that stands to one side of something is ranged against it."""
        x, y = box.centre
        return self.at((x, box.left, box.right)[side], y, self.colour, ("middle", "start", "end")[side])


class Room:
    """What is in the way, within the plot's `area`. Each label that is placed joins it."""

    def __init__(self, area: Box, theme: Theme, items: Iterable[Item]) -> None:
        self._area, self._theme, self._em = area, theme, theme.size
        self._ink: Array = np.zeros((0, 2))
        self._washes: Array = np.zeros((0, 2))  # points all over the shaded areas
        self._texts: list[Box] = []
        self.add(items)

    def add(self, items: Iterable[Item]) -> None:
        lines: list[Sequence[Point]] = []
        for item in items:
            if isinstance(item, Text):
                self._texts.append(item.box)
            elif isinstance(item, Line):
                lines.append(item.points)
            elif item.kind == "polygon" and not item.stroke:
                self._washes = np.concatenate([self._washes, self._filling(item.points)])
            else:
                lines.append((*item.box.corners, item.box.corners[0]))
        self._ink = np.concatenate([self._ink, self._dotted(lines)])

    def beside(
        self, caption: Caption, strokes: Sequence[Sequence[Point]], rivals: Sequence[Sequence[Point]]
    ) -> list[Item]:
        """Next to a curve, as high on it as can be, and nearer to it than to any other."""
        own, others, em = self._dotted(strokes), self._dotted(rivals), self._em
        if not len(own):
            return []
        spots = own[:: max(1, len(own) // 70)]
        top, bottom = spots[:, 1].min(), self._area.bottom
        # A curve's shoulder is best: its summit is where a mean or a mode is marked.
        costs = np.abs(spots[:, 1] - (top + 0.2 * (bottom - top))) + 0.02 * np.abs(
            spots[:, 0] - spots[:, 0].mean()
        )
        spots = spots[np.argsort(costs, kind="stable")]
        for x, y in spots.tolist():
            for across, up in _SIDES:
                gap = (0.45 if across and up else 0.6) * em
                box = caption.box(x + across * (caption.width / 2 + gap), y + up * (caption.height / 2 + gap))
                if (
                    self._is_free(box, 1.0)
                    and not _within(others, box.grown(0.9 * em))
                    and not _is_under(box, own)
                ):
                    return self._taken(caption.items(box, across))
        apart = [spot for spot in spots.tolist() if not _within(others, Box(*spot, *spot).grown(0.6 * em))]
        return self.pointing(caption, (apart or spots.tolist())[:40:4])

    def over(self, caption: Caption, point: Point) -> list[Item]:
        """Just over a marked point, or to one side of it."""
        for across, up in _SIDES:
            gap = 0.75 * self._em
            box = caption.box(
                point[0] + across * (caption.width / 2 + gap), point[1] + up * (caption.height / 2 + gap)
            )
            if self._is_free(box, _HEADROOM):
                return self._taken(caption.items(box, across))
        return self.pointing(caption, [point])

    def inside(self, caption: Caption, outline: Sequence[Point]) -> list[Item]:
        """In a shaded area if it fits there; else outside, pointing into it."""
        spots, em = self._filling(outline), self._em
        if not len(spots):
            x, y = np.mean(outline, axis=0).tolist()
            return self.pointing(caption, [(x, y)])
        spots = spots[np.argsort(np.hypot(*(spots - spots.mean(axis=0)).T), kind="stable")]
        edge = self._dotted([(*outline, outline[0])])
        for x, y in spots[:300].tolist():
            box = caption.box(x, y)
            if not _within(edge, box.grown(0.5 * em)) and self._is_free(box, 0, on_wash=True):
                return self._taken(caption.items(box))
        lines = self._ink if not self._theme.monochrome else edge
        clear = (s for s in spots[:300].tolist() if not _within(lines, Box(*s, *s).grown(0.7 * em)))
        targets = [spot for _, spot in zip(range(60), clear, strict=False)][::6]
        return self.pointing(caption, targets or [spots[0].tolist()], has_dot=True)

    def pointing(self, caption: Caption, targets: Sequence[Point], has_dot: bool = False) -> list[Item]:
        """In the nearest free place, with a line to one of the targets that crosses little."""
        em, best, weighed = self._em, None, 0
        for cost, box, target in self._candidates(caption, targets):
            if best and (cost > best[0] or weighed > _MOST_WEIGHED):
                break
            if not self._is_free(box, _HEADROOM):
                continue
            rim = box.grown(0.22 * em)
            start = (min(max(target[0], rim.left), rim.right), min(max(target[1], rim.top), rim.bottom))
            path = self._dotted([(start, target)])
            if any(_within(path, text.grown(0.2 * em)) for text in self._texts):
                continue
            cost, weighed = cost + 0.25 * em * self._crossed(path), weighed + 1
            if best is None or cost < best[0]:
                best = cost, box, start, target
        if best is None:  # over everything, where its colour alone must tell what it names
            top = min(text.top for text in self._texts) - em - caption.height / 2
            return self._taken(caption.items(caption.box(self._area.centre[0], min(top, -_HEADROOM * em))))
        _, box, start, target = best
        side = (target[0] < box.left) - (target[0] > box.right)
        dot: list[Shape] = [marker(0, target, em / 8, caption.colour, None)] if has_dot else []
        return self._taken([*caption.items(box, side), Line((start, target), caption.colour, em / 18), *dot])

    def _candidates(self, caption: Caption, targets: Sequence[Point]) -> Iterator[tuple[float, Box, Point]]:
        """Places on a grid, the cheapest first: near a target, aslant over it, and within the plot."""
        em, area = self._em, self._area
        xs = np.arange(area.left + caption.width / 2, max(area.right, area.left + caption.width + em), em)
        ys = np.arange(area.bottom - caption.height / 2 - 0.5 * em, area.top - _HEADROOM * em, -0.6 * em)
        x, y = (grid.reshape(-1, 1) for grid in np.meshgrid(xs, ys))
        aims = np.array(targets)
        dx = np.maximum(np.abs(x - aims[:, 0]) - caption.width / 2, 0)
        dy = np.maximum(np.abs(y - aims[:, 1]) - caption.height / 2, 0)
        costs = np.hypot(dx, dy) + 0.25 * np.abs(dx - dy) + 2 * em * (y > aims[:, 1])
        costs += 2 * np.maximum(area.top - y + caption.height / 2, 0) + 0.05 * em * np.arange(len(aims))
        costs += 4 * em * (y > self._skyline(x))
        costs[np.hypot(dx, dy) < 1.5 * em] = np.inf
        for place in np.argsort(costs.min(axis=1), kind="stable").tolist():
            aim = int(costs[place].argmin())
            yield (
                costs[place, aim],
                caption.box(float(x[place, 0]), float(y[place, 0])),
                (targets[aim][0], targets[aim][1]),
            )

    def _skyline(self, x: Array) -> Array:
        """The top of the ink at each x: a label reads better in the open than under a curve."""
        columns = np.full(2 + int(self._area.width / self._em), np.inf)

        def column(x: Array) -> Array:
            return np.clip((x - self._area.left) / self._em, 0, len(columns) - 1).astype(int)

        np.minimum.at(columns, column(self._ink[:, 0]), self._ink[:, 1])
        return columns[column(x)]

    def _is_free(self, box: Box, headroom: float, on_wash: bool = False) -> bool:
        em, area, clear = self._em, self._area, box.grown(_CLEARANCE * self._em)
        if box.left < area.left or box.bottom > area.bottom or box.top < area.top - headroom * em:
            return False
        if box.right > max(area.right, area.left + box.width + em):
            return False
        if any(map(box.grown(0.6 * em).overlaps, self._texts)):
            return False
        return not _within(self._ink, clear) and (on_wash or not _within(self._washes, clear))

    def _crossed(self, path: Array) -> int:
        """How many of a line's points lie on ink."""
        cell = 0.3 * self._em
        on_path, on_ink = (np.floor(points / cell) @ (1, 100_000) for points in (path, self._ink))
        return 3 * int(np.isin(on_path, on_ink).sum())

    def _taken(self, items: list[Item]) -> list[Item]:
        self.add(items)
        return items

    def _dotted(self, lines: Iterable[Sequence[Point]]) -> Array:
        """Points along the lines, closer together than any clearance."""
        ends = np.array([(*start, *end) for line in lines for start, end in pairwise(line)]).reshape(-1, 4)
        steps = ends[:, 2:] - ends[:, :2]
        counts = 2 + (np.hypot(*steps.T) / (_SPACING * self._em)).astype(int)
        segment = np.repeat(np.arange(len(ends)), counts)
        fractions = (np.arange(len(segment)) - (np.cumsum(counts) - counts)[segment]) / (counts[segment] - 1)
        return ends[segment, :2] + fractions[:, None] * steps[segment]

    def _filling(self, outline: Sequence[Point]) -> Array:
        """Points on a grid between the axis and a curve, whose outline runs from left to right."""
        xs, ys = np.transpose(outline)
        step = 0.5 * self._em
        columns = np.linspace(xs[0], xs[-1], 3 + 2 * int((xs[-1] - xs[0]) / step / 2))[1:-1]
        x, y = np.meshgrid(columns, np.arange(self._area.bottom - step / 2, ys.min(), -step))
        is_in = y > np.interp(x, xs, ys)
        return np.column_stack([x[is_in], y[is_in]])


def _mask(points: Array, box: Box) -> Array:
    x, y = points.T
    return (x > box.left) & (x < box.right) & (y > box.top) & (y < box.bottom)


def _within(points: Array, box: Box) -> bool:
    return bool(_mask(points, box).any())


def _is_under(box: Box, curve: Array) -> bool:
    x, y = box.centre
    return _within(curve, Box(x - box.height / 2, -np.inf, x + box.height / 2, y))
