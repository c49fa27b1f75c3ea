"""A scene's items in Graphviz's own terms: drawing operations (xdot) and pinned edges.

Graphviz's y grows upwards, so every y changes its sign.
"""

from __future__ import annotations

from functools import cache
from itertools import pairwise

from probtree.figure.scene import Dash, Item, Line, Point, Shape, Text
from probtree.render.svg import font_list

_JUSTIFY = {"start": -1, "middle": 0, "end": 1}
_LIFT = 0.05  # Graphviz raises text by this share of its size
_ARC = 0.448  # from a corner to the control points of its quarter circle, in radii


def operations(item: Item) -> str:
    """What draws an item exactly, whatever came before it."""
    if isinstance(item, Text):
        return " ".join([_text(item), *map(operations, item.bars())])
    if isinstance(item, Line):
        return f"{_pen(item.colour, None, item.width, item.dash)} L {_points(item.points)}"
    operation, geometry = _outline(item)
    pen = _pen(item.stroke, item.fill, item.width, item.dash)
    # The filled forms are the capitals, except for Bézier curves.
    return f"{pen} {operation.swapcase() if item.fill else operation} {geometry}"


def position(point: Point) -> str:
    return f"{point[0]:.2f},{-point[1]:.2f}"


def spline(line: Line) -> str:
    """An edge's `pos`: straight segments, written as the Bézier curves that Graphviz expects."""
    points = [position(point) for point in line.points]
    return " ".join([points[0], *(f"{start} {end} {end}" for start, end in pairwise(points))])


def _string(text: str) -> str:
    return f"{len(text.encode())} -{text}"


def _points(points: tuple[Point, ...] | list[Point]) -> str:
    return f"{len(points)} {' '.join([f'{x:.2f} {-y:.2f}' for x, y in points])}"


@cache
def _pen(stroke: str | None, fill: str | None, width: float, dash: Dash) -> str:
    pen = f"c {_string(stroke or 'transparent')} S {_string(f'setlinewidth({width:.2f})')} S {_string(dash)}"
    return f"{pen} C {_string(fill)}" if fill else pen


@cache
def _font(font: str, size: float, bold: bool, italic: bool, colour: str) -> str:
    return f"F {size:.2f} {_string(font_list(font))} t {bold + 2 * italic} c {_string(colour)}"


def _text(text: Text) -> str:
    parts = []
    for run, left, baseline, size in text.placed():
        x, justify = (text.x, _JUSTIFY[text.anchor]) if len(text.runs) == 1 else (left, -1)
        font = _font(run.font, size, text.bold, run.italic, text.colour)
        parts.append(
            f"{font} T {x:.2f} {-baseline - _LIFT * size:.2f} {justify} {run.width:.0f} {_string(run.text)}"
        )
    return " ".join(parts)


def _outline(shape: Shape) -> tuple[str, str]:
    """The unfilled operation and its operands."""
    box = shape.box
    if shape.kind == "ellipse":
        x, y = box.centre
        return "e", f"{x:.2f} {-y:.2f} {box.width / 2:.2f} {box.height / 2:.2f}"
    if not shape.radius:
        return "p", _points(shape.points or box.corners)
    radius = min(shape.radius, box.width / 2, box.height / 2)
    near, far = _ARC * radius, radius
    xs = [
        f"{x:.2f}"
        for x in (box.left, box.left + near, box.left + far, box.right - far, box.right - near, box.right)
    ]
    ys = [
        f"{-y:.2f}"
        for y in (box.top, box.top + near, box.top + far, box.bottom - far, box.bottom - near, box.bottom)
    ]
    return "B", _ROUNDED.format(*xs, *ys)


# Clockwise round a rounded box: each pair of digits picks one of six x and one of six y.
_ROUND_TRIP = "20 20 30 30 40 51 52 52 53 53 54 45 35 35 25 25 15 04 03 03 02 02 01 10 20"
_ROUNDED = "25 " + " ".join(f"{{{pair[0]}}} {{{int(pair[1]) + 6}}}" for pair in _ROUND_TRIP.split())
