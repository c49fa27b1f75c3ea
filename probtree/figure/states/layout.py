"""A plan of states stretched to fill some room, with a curve for each branch and a free place for each text."""

from __future__ import annotations

from cmath import phase, rect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile, product
from math import ceil, inf, pi
from typing import NamedTuple

from probtree.figure.scene import Box, box_around
from probtree.figure.states.plan import Plan, extent
from probtree.solve.states.diagram import Edge

Size = tuple[float, float]
_Owner = int | Edge | None  # of something drawn: a state, or a branch
Curve = list[complex]  # points that are closer together than any clearance

# In ems.
ARROWHEAD = (0.55, 0.21)  # its length, and half its width
_CLEARANCE = 0.2  # round a text
_APART = 0.65  # between a label and another branch or its label, lest it be read as theirs
_WELL_APART = 1.0  # beside a bow, where there is room
_OFF_CROSSING = 0.5  # of a label that stands on its branch, where there is room
_STEP = 0.2  # between the points of a curve
_SHORTEST = 1.0  # branch
_STUB = 0.6  # of a branch on each side of a label that stands on it
_START_ARROW = 1.1
_LOOP = 0.62  # its radius
_BOW = 0.75  # of two branches that run opposite ways
_CELL = 1.5  # of the index of what is drawn

_DETOURS = (0.15, -0.15, 0.22, -0.22, 0.32, -0.32)  # the bow of a long branch, over its length
_ALONG = sorted((step / 20 for step in range(3, 18)), key=lambda along: abs(along - 0.49))
_RIGHT, _UP, _DOWN = 1, -1j, 1j
_CORNERS = (1 - 1j, 1 + 1j, -1 - 1j, -1 + 1j)


class Sizes(NamedTuple):
    """`results` follow their states. `labels` has every branch, also one with no text."""

    states: Mapping[int, Size]
    results: Mapping[int, Size]
    labels: Mapping[Edge, Size]
    start: Size
    is_down: bool


class _Crowded(Exception):
    """Something finds no free place."""


def fitted(plan: Plan, sizes: Sizes, em: float, rooms: Iterable[Size], on_line: bool) -> Placement | None:
    """In the first of the rooms that is large enough. Labels stand `on_line`, or else beside their branches."""
    turned = {n: 1j * centre.conjugate() for n, centre in plan.items()} if sizes.is_down else plan
    spans = extent(turned)
    state, label = (
        [max(each) for each in zip(*s.values(), strict=True)] for s in (sizes.states, sizes.labels)
    )
    margins, ample = state, [state[0] + label[0] + 9 * em, state[1] + label[1] + 2.5 * em]
    for room in rooms:
        for _ in range(2):  # the first try shows how far the drawing reaches beyond the states' centres
            x, y = (min(ample[i], max(0, room[i] - margins[i]) / (spans[i] or 1e-9)) for i in (0, 1))
            try:
                centres = {n: complex(x * centre.real, y * centre.imag) for n, centre in turned.items()}
                placed = Placement(plan, centres, sizes, em, on_line)
            except _Crowded:
                ample = [1.08 * length for length in ample]
                break
            if (box := placed.box).width <= room[0] + em / 4 and box.height <= room[1] + em / 4:
                return placed
            margins = [box.width - x * spans[0], box.height - y * spans[1]]
    return None


class Placement:
    """Raises `_Crowded` unless nothing touches. A curve is in two pieces where its label stands on it."""

    def __init__(self, plan: Plan, centres: Plan, sizes: Sizes, em: float, on_line: bool) -> None:
        self._em, self._centres, self._gap = em, centres, _CLEARANCE * em
        ahead, aside = (_DOWN, _RIGHT) if sizes.is_down else (_RIGHT, _DOWN)
        self._drawn: dict[tuple[int, int], list[tuple[Box, _Owner]]] = defaultdict(list)
        self._exits: dict[int, list[complex]] = defaultdict(list)  # the ways in which lines leave each state
        self.states = {n: self._take([_box(centres[n], size)], n, 0.6) for n, size in sizes.states.items()}
        lines = {}
        for a, b in sorted(sizes.labels, key=lambda edge: abs(plan[edge[0]] - plan[edge[1]]) or inf):
            is_long = abs((plan[a] - plan[b]).real) > 1.5
            if a == b:
                line = self._loop(a, self._open_side(a, (-aside, aside, ahead, -ahead)))
            else:
                line = self._between(a, b, (b, a) in sizes.labels, is_long)
            lines[a, b] = self._arrow(line, (a, b))
        first = next(iter(sizes.labels))[0]
        side = self._open_side(first, (-ahead, -aside, aside))
        rim = self._rim(first, side)
        self.start_arrow = self._arrow(_arc(rim + _START_ARROW * em * side, rim, 0, _STEP * em), None)
        self.start = self._take([_beside(self.start_arrow[0], side, sizes.start, 1.2 * self._gap)])
        sides = (
            (ahead, aside) if extent(plan)[1] else (aside, ahead)
        )  # a row has no room to spare at its ends
        self.results = {
            n: self._take(
                _beside(self._rim(n, side), side, size, 1.6 * self._gap) for side in (*sides, -aside, -ahead)
            )
            for n, size in sizes.results.items()
        }
        self.curves, self.labels = {edge: [line] for edge, line in lines.items()}, {}
        for (a, b), size in sizes.labels.items():
            line = lines[a, b]
            if size[0] and on_line and a != b:
                boxes = (_box(line[int(along * len(line))], size) for along in _ALONG)
                ends = [_box(point, (2 * _STUB * em,) * 2) for point in (line[0], line[-2])]
                free = [box for box in boxes if not any(map(box.overlaps, ends))]
                self.labels[a, b] = self._take(self._alone(free, (a, b), (_OFF_CROSSING, 0)), (a, b))
                self.curves[a, b] = _cut(line, self.labels[a, b].grown(self._gap))
            elif size[0]:
                distances = (_APART,) if is_straight(line) else (_WELL_APART, _APART)
                self.labels[a, b] = self._take(
                    self._alone([*self._by(line, size, (a, b))], (a, b), distances)
                )
                self._add(self.labels[a, b], (a, b))

    @property
    def box(self) -> Box:
        boxes = [box for cell in self._drawn.values() for box, _ in cell]
        return box_around(tuple(corner for box in boxes for corner in (box[:2], box[2:])))

    def _between(self, start: int, end: int, is_mutual: bool, is_long: bool) -> Curve:
        """Straight, or bowed to pass other states or the branch that comes back; where it meets least."""
        a, b, em = self._centres[start], self._centres[end], self._em
        bows = [min(_BOW * em, abs(b - a) / 5) * is_mutual]
        bows += [share * abs(b - a) for share in _DETOURS if is_long and (share > 0 or not is_mutual)]
        clear = []
        for bow in bows:
            line = self._outside(_arc(a, b, bow, _STEP * em), start, end)
            passed = [owner for point in line[::2] for owner in self._at(_box(point, (3 * self._gap,) * 2))]
            if len(line) * _STEP >= _SHORTEST and {o for o in passed if isinstance(o, int)} <= {start, end}:
                clear.append((len(passed) + 2 * abs(bow) / em, line))
                if not bow:
                    break
        if not clear:
            raise _Crowded
        line = min(clear, key=lambda pair: pair[0])[1]
        self._exits[start].append(line[2] - a)
        self._exits[end].append(line[-3] - b)
        return line

    def _arrow(self, line: Curve, owner: Edge | None) -> Curve:
        for point in line:
            self._add(_box(point, (0, 0)), owner)
        self._add(_box(line[-3], (2 * ARROWHEAD[1] * self._em,) * 2), None)
        return line

    def _loop(self, number: int, side: complex) -> Curve:
        radius = _LOOP * self._em
        centre, count = self._rim(number, side) + 0.7 * radius * side, ceil(2 * pi * _LOOP / _STEP)
        if self._at(_box(centre, (2.4 * radius,) * 2)) - {number}:
            raise _Crowded
        circle = [centre - side * rect(radius, 2 * pi * step / count) for step in range(count + 1)]
        return self._outside(circle, number, number)

    def _outside(self, line: Curve, start: int, end: int) -> Curve:
        """From the outline of one state to that of the other."""
        kept = self._from_rim(self._from_rim(line[::-1], end)[::-1], start)
        if len(kept) < 3:
            raise _Crowded
        first, last = (self._rim(n, p - self._centres[n]) for n, p in ((start, kept[0]), (end, kept[-1])))
        return [first, *kept[1:-1], last]

    def _from_rim(self, line: Curve, number: int) -> Curve:
        return [*dropwhile(lambda point: self._depth(number, point - self._centres[number]) <= 1, line)]

    def _depth(self, number: int, offset: complex) -> float:
        """How many times as far from the state's centre as its outline is."""
        box = self.states[number]
        across = 2 * offset.real / box.width, 2 * offset.imag / box.height
        return abs(complex(*across)) if is_round(box) else max(map(abs, across))

    def _rim(self, number: int, side: complex) -> complex:
        return self._centres[number] + side / self._depth(number, side)

    def _open_side(self, number: int, preferred: Sequence[complex]) -> complex:
        """The first that is well clear of the state's lines, or else the clearest. It is open no longer."""

        def clearance(side: complex) -> float:
            return min([0.9, *(abs(phase(side / exit)) for exit in self._exits[number])])

        side = max([*preferred, *(corner / abs(corner) for corner in _CORNERS)], key=clearance)
        self._exits[number] += [side * rect(1, turn) for turn in (-0.5, 0.5)]
        return side

    def _by(self, line: Curve, size: Size, edge: Edge) -> Iterator[Box]:
        """Places beside a line, from its middle outwards: outside its bow, or else above it first."""
        middle = (self._centres[edge[0]] + self._centres[edge[1]]) / 2
        is_bowed = not is_straight(line)
        for along in _ALONG:
            index = min(int(along * len(line)), len(line) - 2)
            point, normal = line[index], rect(1, phase(line[index + 1] - line[index]) + pi / 2)
            away = point - middle if is_bowed else _DOWN if (line[-1] - line[0]).imag > 1 else _UP
            normal *= 1 if (normal / away).real > 0 else -1
            for side in (normal,) if is_bowed else (normal, -normal):
                yield _beside(point, side, size, 1.5 * self._gap)

    def _alone(self, boxes: Sequence[Box], edge: Edge, distances: Iterable[float]) -> Iterator[Box]:
        """The places that keep the first distance from other branches, and then those that keep the next."""
        for distance, box in product(distances, boxes):
            near = self._at(box.grown(distance * self._em)) - {edge}
            if not any(isinstance(owner, tuple) for owner in near):
                yield box

    def _take(self, boxes: Iterable[Box], owner: _Owner = None, gaps: float = 1) -> Box:
        """The first place that is clear of all but the owner's line."""
        for box in boxes:
            if not self._at(box.grown(gaps * self._gap)) - ({owner} - {None}):
                self._add(box, owner if isinstance(owner, int) else None)
                return box
        raise _Crowded

    def _add(self, box: Box, owner: _Owner) -> None:
        for cell in self._cells(box):
            self._drawn[cell].append((box, owner))

    def _at(self, box: Box) -> set[_Owner]:
        """The owners of what is drawn there."""
        near = (each for cell in self._cells(box) for each in self._drawn.get(cell, ()))
        return {owner for other, owner in near if box.overlaps(other)}

    def _cells(self, box: Box) -> Iterator[tuple[int, int]]:
        left, top, right, bottom = (int(edge // (_CELL * self._em)) for edge in box)
        return product(range(left, right + 1), range(top, bottom + 1))


def is_round(state: Box) -> bool:
    return abs(state.width - state.height) < 1e-6


def is_straight(line: Curve) -> bool:
    return abs(((line[len(line) // 2] - line[0]) / (line[-1] - line[0])).imag) < 1e-6


def _arc(start: complex, end: complex, bow: float, step: float) -> Curve:
    """A parabola whose middle is `bow` to the left of the straight line."""
    chord, count = end - start, ceil((abs(end - start) + 2 * abs(bow)) / step)
    left = -1j * bow * chord / abs(chord)
    return [start + t * chord + 4 * t * (1 - t) * left for t in (i / count for i in range(count + 1))]


def _cut(line: Curve, box: Box) -> list[Curve]:
    """The line before the box and after it."""
    inside = [index for index, point in enumerate(line) if box.overlaps(_box(point, (0, 0)))]
    return [piece for piece in (line[: inside[0]], line[inside[-1] + 1 :]) if len(piece) > 1]


def _beside(point: complex, side: complex, size: Size, gap: float) -> Box:
    """A box that is `gap` clear of the line through the point, square to `side`."""
    return _box(point + side * (gap + (abs(side.real) * size[0] + abs(side.imag) * size[1]) / 2), size)


def _box(centre: complex, size: Sequence[float]) -> Box:
    return Box.centred((centre.real, centre.imag), *size)
