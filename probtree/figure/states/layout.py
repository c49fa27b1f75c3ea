"""Graphviz's `dot` places the states and routes the branches. Each label then takes a free place by its branch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

import networkx as nx

from probtree.errors import ProbtreeError
from probtree.figure.graphviz_calls import calling_graphviz
from probtree.figure.scene import Box, Point, box_around
from probtree.solve.state_diagram import Edge

Size = tuple[float, float]

# In ems.
_CLEARANCE = 0.22  # round a label
_STEP = 0.25  # between the points of a line that a label keeps clear of
_START_ARROW = 1.2
_ARROWHEAD = 0.3  # the radius that it takes

_INCH = 72
_SPREADS = (1, 1.2, 1.5, 2, 3)
_ALONG = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82)
_OTHER_VIEW = "draw a tree, with --depth if it is large"


class Sizes(NamedTuple):
    """`states` stand in the order that a chain should have. `results` follow their states."""

    states: Mapping[int, Size]
    results: Mapping[int, Size]
    labels: Mapping[Edge, Size]
    start: Size


class Placement(NamedTuple):
    states: dict[int, Box]
    results: dict[int, Box]
    curves: dict[Edge, list[Point]]
    labels: dict[Edge, Box]
    start: Box
    start_arrow: list[Point]


def place(graph: nx.DiGraph[int], sizes: Sizes, em: float, down: bool, aspect: float) -> Placement:
    """The tightest layout in which nothing touches. A lattice has straight branches if they leave room."""
    is_lattice = nx.is_directed_acyclic_graph(graph)
    for is_straight, spreads in ((True, _SPREADS[:4] if is_lattice else ()), (False, _SPREADS)):
        for spread in spreads:
            drawing = _for_dot(graph, sizes, em, spread, down, is_straight, aspect)
            if placement := _labelled(*_run_dot(drawing, sizes), sizes, em):
                return placement
    raise ProbtreeError("the branches between these states cross too often to be labelled", hint=_OTHER_VIEW)


def _for_dot(
    graph: nx.DiGraph[int],
    sizes: Sizes,
    em: float,
    spread: float,
    down: bool,
    is_straight: bool,
    aspect: float,
) -> nx.MultiDiGraph[str]:
    """Only boxes and no text, since Graphviz would measure that in whatever fonts it finds."""
    width, height = (max(size[axis] for size in sizes.labels.values()) for axis in (0, 1))
    along, across = (height, width) if down else (width, height)
    between_ranks, within_rank = (
        (along + 1.6 * em, 1.3 * across + 0.6 * em) if is_straight else (0.7 * em, 0.9 * em)
    )
    if is_straight and not down:  # a lattice that would be narrower than the slide takes its width
        layers = list(nx.topological_generations(graph))
        tall = max(map(len, layers)) * (within_rank + 2 * em)
        between_ranks = max(
            between_ranks, min(2 * between_ranks, (aspect * tall - 10 * em) / len(layers) - 2 * em)
        )
    drawing: nx.MultiDiGraph[str] = nx.MultiDiGraph(
        rankdir="TB" if down else "LR",
        splines="line" if is_straight else "spline",
        ranksep=spread * between_ranks / _INCH,
        nodesep=spread * within_rank / _INCH,
    )
    for number, (width, height) in sizes.states.items():
        shape = "ellipse" if width == height else "box"
        drawing.add_node(
            f"s{number}", shape=shape, width=width / _INCH, height=height / _INCH, label="", fixedsize=True
        )
    order = {number: index for index, number in enumerate(sizes.states)}
    is_lattice = nx.is_directed_acyclic_graph(graph)
    for edge, (width, height) in sizes.labels.items():
        ends = edge if is_lattice else sorted(edge, key=order.__getitem__)
        room = f'<TABLE FIXEDSIZE="TRUE" WIDTH="{width + 0.6 * em:.0f}" HEIGHT="{height + 0.6 * em:.0f}">'
        label = "" if is_straight else f"<{room}<TR><TD></TD></TR></TABLE>>"
        drawing.add_edge(f"s{ends[0]}", f"s{ends[1]}", f"{edge[0]} {edge[1]}", label=label, dir="none")
    return drawing


def _run_dot(
    drawing: nx.MultiDiGraph[str], sizes: Sizes
) -> tuple[dict[int, Box], dict[Edge, list[Point]], bool]:
    try:
        import pygraphviz  # noqa: F401
    except (ImportError, OSError) as error:
        raise ProbtreeError(
            f"--view states needs Graphviz, which cannot be loaded here: {error}",
            hint=f"install pygraphviz and the libraries that it names, or {_OTHER_VIEW}",
        ) from None
    with calling_graphviz(_OTHER_VIEW):
        laid_out = nx.nx_agraph.to_agraph(drawing)
        laid_out.layout("dot")
    boxes = {
        n: _box(_point(laid_out.get_node(f"s{n}").attr["pos"]), size) for n, size in sizes.states.items()
    }
    curves = {}
    for tail, head, key in drawing.edges(keys=True):
        start, end = map(int, key.split())
        curve = _flattened([*map(_point, laid_out.get_edge(tail, head, key).attr["pos"].split())])
        curves[start, end] = curve if tail == f"s{start}" else curve[::-1]
    return boxes, curves, drawing.graph["rankdir"] == "TB"


def _labelled(
    states: dict[int, Box], curves: dict[Edge, list[Point]], down: bool, sizes: Sizes, em: float
) -> Placement | None:
    """None if some text finds no free place."""
    gap = _CLEARANCE * em
    dots = {edge: _dotted(curve, _STEP * em) for edge, curve in curves.items()}
    points = [point for line in dots.values() for point in line]
    taken = [
        *states.values(),
        *(Box(*curve[-1], *curve[-1]).grown(_ARROWHEAD * em) for curve in curves.values()),
    ]

    def is_free(box: Box, clearance: float = gap) -> bool:
        left, top, right, bottom = box.grown(clearance)
        return not (
            any(left < b.right and b.left < right and top < b.bottom and b.top < bottom for b in taken)
            or any(left < x < right and top < y < bottom for x, y in points)
        )

    results = {}
    for number, size in sizes.results.items():
        sides = [(0, 1), (1, 0), (-1, 0)] if down else [(1, 0), (0, 1), (0, -1)]
        if not (
            box := next(filter(is_free, (_beside(states[number], size, s, 2 * gap) for s in sides)), None)
        ):
            return None
        results[number] = box
        taken.append(box)
    for side in [(0, -1), (-1, 0), (1, 0), (0, 1)] if down else [(-1, 0), (0, -1), (0, 1), (1, 0)]:
        start = _beside(states[0], sizes.start, side, _START_ARROW * em + 1.5 * gap)
        arrow = [_beside(states[0], (0, 0), side, away).centre for away in (_START_ARROW * em, gap / 4)]
        if is_free(start) and is_free(box_around(tuple(arrow)), gap / 8):
            taken += [start, box_around(tuple(arrow))]
            break
    else:
        return None
    labels = {}
    for edge, size in sizes.labels.items():
        others = [point for other, line in dots.items() if other != edge for point in line]
        is_returning = edge[::-1] in curves
        middle = box_around((states[edge[0]].centre, states[edge[1]].centre)).centre
        for box in _places(dots[edge], size, 1.3 * gap, middle if is_returning else None):
            # A label that is as near to another branch could be read as that one's.
            left, top, right, bottom = box.grown(2 * gap)
            if is_free(box) and not any(left < x < right and top < y < bottom for x, y in others):
                labels[edge] = box
                taken.append(box)
                break
        else:
            return None
    return Placement(states, results, curves, labels, start, arrow)


def _places(line: Sequence[Point], size: Size, gap: float, inside: Point | None) -> Iterator[Box]:
    """Beside the line, from its middle outwards. First on the side away from `inside`, or from level."""
    for along in _ALONG:
        index = min(int(along * len(line)), len(line) - 2)
        (x, y), (next_x, next_y) = line[index : index + 2]
        length = dist((x, y), (next_x, next_y)) or 1
        nx_, ny = (next_y - y) / length, (x - next_x) / length
        reach = abs(nx_) * (size[0] / 2 + gap) + abs(ny) * (size[1] / 2 + gap)
        boxes = [_box((x + side * nx_ * reach, y + side * ny * reach), size) for side in (1, -1)]
        away_from = inside or (x, line[0][1] + gap)
        yield from sorted(boxes, key=lambda box: -dist(box.centre, away_from))


def _beside(box: Box, size: Size, side: tuple[int, int], gap: float) -> Box:
    x, y = box.centre
    return _box(
        (x + side[0] * ((box.width + size[0]) / 2 + gap), y + side[1] * ((box.height + size[1]) / 2 + gap)),
        size,
    )


def _box(centre: Point, size: Size) -> Box:
    (x, y), (width, height) = centre, size
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _point(text: str) -> Point:
    x, y = map(float, text.split(","))
    return x, -y


def _flattened(controls: Sequence[Point]) -> list[Point]:
    """A chain of cubic Bézier curves as straight segments."""
    first, last = controls[0], controls[-1]
    if sum(dist(*pair) for pair in pairwise(controls)) < 1.0002 * dist(first, last):
        return [first, last]
    points = [first]
    for index in range(0, len(controls) - 1, 3):
        a, b, c, d = (complex(*point) for point in controls[index : index + 4])
        for t in (step / 12 for step in range(1, 13)):
            point = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
            points.append((point.real, point.imag))
    return points


def _dotted(curve: Sequence[Point], step: float) -> list[Point]:
    """Points along the curve, `step` apart."""
    points, ahead = [], 0.0
    for (x, y), (next_x, next_y) in pairwise(curve):
        length = dist((x, y), (next_x, next_y))
        while ahead < length:
            points.append((x + (next_x - x) * ahead / length, y + (next_y - y) * ahead / length))
            ahead += step
        ahead -= length
    return [*points, curve[-1]]
