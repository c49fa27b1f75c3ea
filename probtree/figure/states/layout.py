"""Graphviz's `dot` places the states and routes the branches. Each label then takes a free place by its branch."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from math import ceil, dist
from typing import Literal, NamedTuple

import networkx as nx

from probtree.errors import ProbtreeError
from probtree.figure.graphviz_calls import calling_graphviz
from probtree.figure.scene import Box, Point, box_around
from probtree.solve.states.diagram import Edge

Size = tuple[float, float]

# In ems.
_CLEARANCE = 0.22  # round a label
_STEP = 0.25  # between the points of a line that a label keeps clear of
_LONGEST_CROSSING = 1.25
_START_ARROW = 1.2
_ARROWHEAD = 0.8  # the square that it takes

_INCH = 72
_SPREADS = (1, 1.15, 1.35, 1.6, 2)
_ALONG = sorted((step / 32 for step in range(4, 28)), key=lambda along: abs(along - 0.5))
_CORNERS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_SIDES = {
    "right": ((1, 0), (0, 1), (0, -1), (-1, 0), *_CORNERS),
    "down": ((0, 1), (1, 0), (-1, 0), (0, -1), *_CORNERS),
}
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
    curves: dict[Edge, list[list[Point]]]  # in two pieces where the label stands on the line
    labels: dict[Edge, Box]
    start: Box
    start_arrow: list[Point]


class _Attempt(NamedTuple):
    """A label stands `beside` its branch, `on` it, or `between` two curves as a node of its own."""

    labels: Literal["beside", "on", "between"]
    spread: float


def place(graph: nx.DiGraph[int], sizes: Sizes, em: float, down: bool, aspect: float) -> Placement:
    """The first layout in which nothing touches. Labels that are nodes always have room, but take most."""
    is_lattice = nx.is_directed_acyclic_graph(graph)
    attempts = [_Attempt("beside", spread) for spread in _SPREADS]
    attempts += [_Attempt("on", spread) for spread in _SPREADS if is_lattice]
    for attempt in (*attempts, *(_Attempt("between", spread) for spread in _SPREADS)):
        drawing = _for_dot(sizes, em, attempt, down, is_lattice)
        if is_lattice and attempt.labels != "between":
            drawing.graph.update(_lattice_spacing(graph, sizes, em, attempt.spread, down, aspect))
        if placement := _labelled(_run_dot(drawing), sizes, em, attempt, down, is_lattice):
            return placement
    raise ProbtreeError("the branches between these states cross too often to be labelled", hint=_OTHER_VIEW)


def _for_dot(
    sizes: Sizes, em: float, attempt: _Attempt, down: bool, is_lattice: bool
) -> nx.MultiDiGraph[str]:
    """Only boxes and no text, since Graphviz would measure that in whatever fonts it finds."""
    drawing: nx.MultiDiGraph[str] = nx.MultiDiGraph(
        rankdir="TB" if down else "LR",
        ranksep=attempt.spread * (2 if attempt.labels == "between" else 0.7) * em / _INCH,
        nodesep=attempt.spread * (0.5 if attempt.labels == "between" else 1.1) * em / _INCH,
    )

    def add(name: str, width: float, height: float) -> None:
        shape = "ellipse" if width == height else "box"
        drawing.add_node(
            name, shape=shape, width=width / _INCH, height=height / _INCH, label="", fixedsize=True
        )

    for number, size in sizes.states.items():
        add(state_id(number), *size)
    # A chain's branches all point one way for `dot`, and those that really do come first, so that they run on top.
    order = {number: index for index, number in enumerate(sizes.states)}
    for edge in sorted(sizes.labels, key=lambda edge: not is_lattice and order[edge[0]] > order[edge[1]]):
        tail, head = map(state_id, edge if is_lattice else sorted(edge, key=order.__getitem__))
        name, (width, height) = branch_id(edge), (side + 3 * _CLEARANCE * em for side in sizes.labels[edge])
        if attempt.labels == "between":
            add(name, width, height + 0.1)
            drawing.add_edge(tail, name, "first", dir="none")
            drawing.add_edge(name, head, "second", dir="none")
        else:
            room = f'<<TABLE FIXEDSIZE="TRUE" WIDTH="{width:.0f}" HEIGHT="{height:.0f}"><TR><TD></TD></TR></TABLE>>'
            drawing.add_edge(tail, head, name, dir="none", label="" if is_lattice else room)
    return drawing


def _lattice_spacing(
    graph: nx.DiGraph[int], sizes: Sizes, em: float, spread: float, down: bool, aspect: float
) -> dict[str, object]:
    """Room for a label by each straight branch. A lattice that is narrower than the slide takes its width."""
    width, height = (max(size[axis] for size in sizes.labels.values()) for axis in (0, 1))
    along, across = (height, width) if down else (width, height)
    between, within = spread * (along + 1.6 * em), spread * (1.3 * across + 0.6 * em)
    if not down:
        layers = list(nx.topological_generations(graph))
        slide_width = aspect * (max(map(len, layers)) * (within + 2 * em) + 6 * em)
        longest = graph.number_of_edges() / graph.number_of_nodes() * 2 * between  # crossings need length
        between = max(between, min(longest, (slide_width - 12 * em) / (len(layers) - 1) - 2 * em))
    return {"splines": "line", "ranksep": between / _INCH, "nodesep": within / _INCH}


class _DotLayout(NamedTuple):
    centres: dict[str, Point]
    curves: dict[str, list[list[Point]]]  # the pieces of each branch, as `dot` was given it


def _run_dot(drawing: nx.MultiDiGraph[str]) -> _DotLayout:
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
    curves: dict[str, list[list[Point]]] = defaultdict(list)
    for tail, head, key in sorted(drawing.edges(keys=True), key=lambda edge: edge[2]):
        controls = laid_out.get_edge(tail, head, key).attr["pos"].split()
        curves[{"first": head, "second": tail}.get(key, key)].append(_flattened([*map(_point, controls)]))
    return _DotLayout({name: _point(laid_out.get_node(name).attr["pos"]) for name in drawing}, curves)


class _Space:
    """What is drawn so far: boxes, and points along each branch."""

    def __init__(self, boxes: list[Box], lines: dict[Edge, list[Point]], gap: float) -> None:
        self.boxes, self._gap = boxes, gap
        self._lines = [(edge, box_around(tuple(points)), points) for edge, points in lines.items()]

    def is_free(self, box: Box, own: Edge | None = None, gaps: float = 1) -> bool:
        """Other branches than its `own` keep twice as far off, or a label could be read as theirs."""
        near = box.grown(gaps * self._gap)
        left, top, right, bottom = far = near.grown(self._gap if own else 0)
        return not any(_overlap(near, other) for other in self.boxes) and not any(
            left < x < right and top < y < bottom
            for edge, extent, points in self._lines
            if edge != own and _overlap(far, extent)
            for x, y in points
        )

    def take(self, free: Iterable[Box]) -> Box | None:
        box = next(iter(free), None)
        self.boxes += [box] if box else []
        return box


def _labelled(
    layout: _DotLayout, sizes: Sizes, em: float, attempt: _Attempt, down: bool, is_lattice: bool
) -> Placement | None:
    """None if some text finds no free place."""
    gap = _CLEARANCE * em
    states = {number: _box(layout.centres[state_id(number)], size) for number, size in sizes.states.items()}
    curves, labels = {}, {}
    for edge, size in sizes.labels.items():
        pieces, start = layout.curves[branch_id(edge)], states[edge[0]].centre
        is_reversed = edge[0] != edge[1] and dist(pieces[0][0], start) > dist(pieces[-1][-1], start)
        curves[edge] = [piece[::-1] for piece in pieces[::-1]] if is_reversed else pieces
        if attempt.labels == "between":
            labels[edge] = _box(layout.centres[branch_id(edge)], size)
    dots = {
        edge: [p for piece in pieces for p in _dotted(piece, _STEP * em)] for edge, pieces in curves.items()
    }
    heads = (_box(line[-2], (_ARROWHEAD * em, _ARROWHEAD * em)) for line in dots.values())
    space = _Space([*states.values(), *labels.values(), *heads], dots, gap)
    if not is_lattice and attempt.labels == "beside" and _run_together(dots.values(), 1.5 * gap):
        return None
    results = {}
    for number, size in sizes.results.items():
        sides = _SIDES["down" if down or not is_lattice else "right"]
        if not (
            box := space.take(
                filter(space.is_free, (_beside(states[number], size, s, 2 * gap) for s in sides))
            )
        ):
            return None
        results[number] = box
    for x, y in _SIDES["down" if down else "right"]:
        start_box = _beside(states[0], sizes.start, (-x, -y), _START_ARROW * em + 1.5 * gap)
        arrow = [_beside(states[0], (0, 0), (-x, -y), away).centre for away in (_START_ARROW * em, gap / 4)]
        if space.is_free(start_box) and space.is_free(box_around(tuple(arrow)), gaps=0.1):
            space.boxes += [start_box, box_around(tuple(arrow))]
            break
    else:
        return None
    for edge, size in sizes.labels.items():
        if attempt.labels == "on":
            on_line = (_box(dots[edge][int(along * len(dots[edge]))], size) for along in _ALONG)
            head = dots[edge][-ceil(_ARROWHEAD / _STEP) - 1 :]  # which the cut must leave whole
            clear = (box for box in on_line if not _overlap(box.grown(gap), box_around(tuple(head))))
            box = space.take(box for box in clear if space.is_free(box, edge, gaps=0.5))
        elif attempt.labels == "beside":
            middle = box_around((states[edge[0]].centre, states[edge[1]].centre)).centre
            places = [*_places(dots[edge], size, 1.3 * gap, middle if edge[::-1] in curves else None)]
            box = space.take(
                box
                for gaps in ((3, 1) if is_lattice else (1,))  # where it can, far from the other branches
                for box in places
                if space.is_free(box) and space.is_free(box, edge, gaps)
            )
        else:
            continue
        if box is None:
            return None
        labels[edge] = box
        if attempt.labels == "on":
            curves[edge] = _cut(curves[edge][0], dots[edge], box.grown(gap))
    return Placement(states, results, curves, labels, start_box, arrow)


def state_id(number: int) -> str:
    return f"s{number}"


def branch_id(edge: Edge) -> str:
    return f"b{edge[0]}x{edge[1]}"


def _cut(curve: list[Point], dots: list[Point], box: Box) -> list[list[Point]]:
    """The curve before the box and after it."""
    inside = [index for index, point in enumerate(dots) if _overlap(box, Box(*point, *point))]
    pieces = dots[: inside[0]], dots[inside[-1] + 1 :]
    return [[piece[0], piece[-1]] if len(curve) == 2 else piece for piece in pieces if piece]


def _run_together(lines: Iterable[list[Point]], gap: float) -> bool:
    """Whether two lines stay close for longer than a crossing takes."""
    return any(
        sum(any(dist(point, other) < gap for other in second) for point in first) > _LONGEST_CROSSING / _STEP
        for first, second in combinations(lines, 2)
        if _overlap(box_around(tuple(first)).grown(gap), box_around(tuple(second)))
    )


def _overlap(one: Box, other: Box) -> bool:
    return (
        one.left < other.right
        and other.left < one.right
        and one.top < other.bottom
        and other.top < one.bottom
    )


def _places(line: Sequence[Point], size: Size, gap: float, inside: Point | None) -> Iterator[Box]:
    """Beside the line, from its middle outwards. First on the side away from `inside`, or else above."""
    for along in _ALONG:
        index = min(int(along * len(line)), len(line) - 2)
        (x, y), (next_x, next_y) = line[index : index + 2]
        length = dist((x, y), (next_x, next_y)) or 1
        dx, dy = (next_y - y) / length, (x - next_x) / length
        reach = abs(dx) * (size[0] / 2 + gap) + abs(dy) * (size[1] / 2 + gap)
        boxes = [_box((x + side * dx * reach, y + side * dy * reach), size) for side in (1, -1)]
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
