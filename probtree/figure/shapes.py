"""Polygons, hatching and markers, made of a scene's plain items."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, cos, pi, sin, sqrt

from probtree.figure.scene import Box, Line, Point, Shape, box_around

# Corners, the angle of the first, and a size that makes them look alike. The first marker is a circle.
_MARKERS = ((4, pi / 4, 1.25), (3, -pi / 2, 1.25), (4, 0.0, 1.25), (3, pi / 2, 1.25), (5, -pi / 2, 1.1))
MARKER_KINDS = len(_MARKERS) + 1


def polygon(
    points: Sequence[Point], fill: str | None, stroke: str | None = None, width: float = 1.0
) -> Shape:
    corners = tuple(points)
    return Shape("polygon", box_around(corners), fill, stroke, width, points=corners)


def marker(kind: int, centre: Point, radius: float, fill: str | None, stroke: str | None) -> Shape:
    """A circle, square, triangle, diamond and so on, so that a colour is never the only sign."""
    x, y = centre
    if kind % MARKER_KINDS == 0:
        return Shape("ellipse", Box(x, y, x, y).grown(radius), fill, stroke, radius / 3)
    corners, first, scale = _MARKERS[kind % MARKER_KINDS - 1]
    angles = [first + 2 * pi * i / corners for i in range(corners)]
    points = [(x + scale * radius * cos(a), y + scale * radius * sin(a)) for a in angles]
    return polygon(points, fill, stroke, radius / 3)


def hatch(
    outline: Sequence[Point], colour: str, spacing: float = 6.0, width: float = 0.8, rising: bool = True
) -> list[Line]:
    """Diagonal lines that fill any polygon, such as `box.corners`. Those of neighbouring shapes line up."""
    slope = 1 if rising else -1
    step = spacing * sqrt(2)
    crossings: dict[int, list[Point]] = {}
    for (x0, y0), (x1, y1) in pairwise([*outline, outline[0]]):
        # Hatch line i is where x + slope × y = i × step.
        start, end = (x0 + slope * y0) / step, (x1 + slope * y1) / step
        for i in range(ceil(min(start, end)), ceil(max(start, end))):
            share = (i - start) / (end - start)
            crossings.setdefault(i, []).append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
    lines = []
    for _, points in sorted(crossings.items()):
        points.sort()
        lines += [Line(ends, colour, width) for ends in zip(points[::2], points[1::2], strict=True)]
    return lines
