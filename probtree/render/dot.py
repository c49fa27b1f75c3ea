"""A scene as DOT: a file that people can edit, and a pinned drawing for the Graphviz engine.

Graphviz's y grows upwards, so every y changes its sign.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from itertools import pairwise
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

from probtree.figure.page import bounds
from probtree.figure.scene import (
    Box,
    Dash,
    Item,
    Line,
    Point,
    Run,
    Scene,
    SceneBranch,
    SceneNode,
    Shape,
    Text,
)
from probtree.render.svg import font_list

if TYPE_CHECKING:
    from graphviz import Digraph

_ADVICE = "Positions are in points. To have Graphviz place the tree anew, set layout=dot; delete the captions and _background."
_PINNED = """graph [notranslate=true bgcolor=transparent]
node [shape=none style=invis label="" width=0 height=0]
edge [dir=none]"""
_LONGEST_LINE = 4000  # older Graphviz cannot read 16 kB of a string at once
_JUSTIFY = {"start": -1, "middle": 0, "end": 1}
_LIFT = 0.05  # Graphviz raises text by this fraction of its size
_ARC = 0.448  # from a corner to the control points of its quarter circle, in radii
# Graphviz's versions count a backslash in an xdot string differently. No label holds this control character.
BACKSLASH = "\x80"


def write(frames: Sequence[Scene]) -> bytes:
    """The editable file: a node for each node, and a labelled edge for each branch."""
    from graphviz import Digraph

    scene = frames[-1]
    graph = Digraph(
        "probtree",
        comment=_ADVICE,
        graph_attr={
            "layout": "nop2",
            "notranslate": "true",
            "rankdir": "LR" if scene.direction == "right" else "TB",
            "bgcolor": scene.background or "transparent",
            "pad": "0.2",
        },
        node_attr={"fontname": "Arial", "shape": "box", "margin": "0"},
        edge_attr={"fontname": "Arial", "dir": "none"},
    )
    owned: dict[str, list[Item]] = defaultdict(list)
    loose: list[Item] = []
    ids = {part.id for parts in (scene.nodes, scene.branches) for part in parts}
    for item in scene.items:
        (owned[item.owner] if item.role in ("node", "branch") and item.owner in ids else loose).append(item)
    for node in scene.nodes:
        loose += _add_node(graph, node, owned[node.id])
    for branch in scene.branches:
        loose += _add_edge(graph, branch, owned[branch.id])
    _add_captions(graph, [item for item in loose if isinstance(item, Text)])
    if drawing := " ".join(_operations(item)[0] for item in loose if not isinstance(item, Text)):
        graph.attr(_background="\\\n".join(wrap(drawing, _LONGEST_LINE, drop_whitespace=False)))
    source: str = graph.source
    return source.encode()


class Pinned(NamedTuple):
    """The engine's input: DOT with an edge for each branch, and the `_background` that draws everything else."""

    source: str
    background: str
    marks: list[int]  # for each item, how many texts, lines and shapes of the background it is; 0 for an edge


def pinned(scene: Scene) -> Pinned:
    """Text and boxes are xdot operations and not labels, because Graphviz places a label by the fonts that it finds,
    and the same input must give the same bytes everywhere.
    """
    branches = {branch.id: branch for branch in scene.branches}
    places: dict[str, Point] = {"origin": (0, 0)}
    edges, operations, marks = [], [], []
    for item in scene.items:
        if isinstance(item, Line) and item.role == "branch" and (branch := branches.pop(item.owner, None)):
            places[branch.parent], places[branch.child] = item.points[0], item.points[-1]
            pen = f'color="{item.colour}" penwidth={item.width:.2f} style={item.dash}'
            edges.append(f'{branch.parent} -> {branch.child} [pos="{_spline(item)}" {pen}]')
            marks.append(0)
        else:
            operations += (own := _operations(item))
            marks.append(len(own))
    nodes = (f'{node} [pos="{_position(place)}"]' for node, place in places.items())
    return Pinned("\n".join(["digraph {", _PINNED, *nodes, *edges, "}"]), " ".join(operations), marks)


def _add_node(graph: Digraph, node: SceneNode, items: list[Item]) -> list[Item]:
    """Add a node of the tree, and return those of its items that a Graphviz node cannot hold."""
    texts = [item for item in items if isinstance(item, Text)]
    shapes = [item for item in items if isinstance(item, Shape)]
    if not shapes:
        graph.node(node.id, shape="plaintext", **_label(texts), **_frame(bounds(items)))
        return []
    shape = shapes[0]
    styles = ["rounded" if shape.radius else "", "filled" if shape.fill else "", shape.dash]
    beside = texts if node.kind else []  # a decision tree's value
    graph.node(
        node.id,
        **({"xlp": _position(bounds(beside).centre)} if beside else {}),
        **({"xlabel": _label(beside)["label"]} if beside else {}),
        shape={"ellipse": "ellipse", "polygon": "triangle"}.get(shape.kind),
        orientation="90" if shape.points and shape.points[0][0] == shape.box.left else None,
        style=",".join(filter(None, styles)),
        fillcolor=shape.fill,
        color=shape.stroke or "transparent",
        penwidth=f"{shape.width:.3g}",
        **_label(texts) | ({"label": ""} if beside else {}),
        **_frame(shape.box),
    )
    return [*shapes[1:]]


def _add_edge(graph: Digraph, branch: SceneBranch, items: list[Item]) -> list[Item]:
    line = next(item for item in items if isinstance(item, Line))
    texts = [item for item in items if isinstance(item, Text)]
    graph.edge(
        branch.parent,
        branch.child,
        color=line.colour,
        penwidth=f"{line.width:.3g}",
        style=None if line.dash == "solid" else line.dash,
        pos=_spline(line),
        lp=_position(bounds(texts).centre) if texts else None,
        **_label(texts),
    )
    return [item for item in items if item is not line and not isinstance(item, Text)]


def _add_captions(graph: Digraph, texts: list[Text]) -> None:
    with graph.subgraph(name="captions", node_attr={"shape": "plaintext"}) as captions:
        for number, text in enumerate(texts, 1):
            captions.node(f"caption{number}", **_label([text]), **_frame(text.box))


def _frame(box: Box) -> dict[str, str]:
    return {
        "pos": _position(box.centre),
        "width": f"{box.width / 72:.3f}",
        "height": f"{box.height / 72:.3f}",
    }


def _label(texts: list[Text]) -> dict[str, str]:
    from graphviz import nohtml

    if not texts:
        return {"label": ""}
    lines: dict[float, list[Run]] = defaultdict(list)
    # A letter beside a label of several lines goes on the first of them.
    has_letter = len(texts) > 2 and all(texts[0].box.right < text.left for text in texts[1:])
    for text in texts:
        y = texts[1].y if has_letter and text is texts[0] else text.y
        y = round(y, 3)
        lines[y] += [Run("  "), *text.runs] if lines[y] else text.runs
    is_bold = all(text.bold for text in texts)
    if is_bold or any(run.italic or run.script or run.bar for text in texts for run in text.runs):
        rows = ("".join(_marked_up(run, is_bold) for run in line) for line in lines.values())
        label = f"<{'<BR/>'.join(rows)}>"
    else:
        label = nohtml("\\n".join(_literal("".join(run.text for run in line)) for line in lines.values()))
    return {"label": label, "fontsize": f"{texts[0].size:.4g}", "fontcolor": texts[-1].colour}


def _literal(text: str) -> str:
    """Graphviz reads both backslashes and entities in a label. The `graphviz` package escapes the quotes."""
    return text.replace("&", "&amp;").replace("\\", "\\\\")


def _marked_up(run: Run, is_bold: bool) -> str:
    text = escape(run.text).replace("\\", "\\\\").replace("]", "&#93;")
    for tag, applies in (("B", is_bold), ("I", run.italic), ("O", run.bar), (run.script.upper(), run.script)):
        if applies:
            text = f"<{tag}>{text}</{tag}>"
    return text


def _operations(item: Item) -> list[str]:
    """The xdot operations that draw an item, a mark at a time, whatever pen and font came before."""
    if isinstance(item, Text):
        return [*_runs(item), *(_operations(bar)[0] for bar in item.bars())]
    if isinstance(item, Line):
        return [f"{_pen(item.colour, None, item.width, item.dash)} L {_points(item.points)}"]
    operation, geometry = _outline(item)
    pen = _pen(item.stroke, item.fill, item.width, item.dash)
    # The filled forms are the capitals, except for Bézier curves.
    return [f"{pen} {operation.swapcase() if item.fill else operation} {geometry}"]


def _position(point: Point) -> str:
    return f"{point[0]:.2f},{-point[1]:.2f}"


def _spline(line: Line) -> str:
    """An edge's `pos`: straight segments, written as the Bézier curves that Graphviz expects."""
    points = [_position(point) for point in line.points]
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


def _runs(text: Text) -> Iterator[str]:
    for run, left, baseline, size in text.placed():
        x, justify = (text.x, _JUSTIFY[text.anchor]) if len(text.runs) == 1 else (left, -1)
        font = _font(run.font, size, text.bold, run.italic, text.colour)
        literal = _string(run.text.replace("\\", BACKSLASH))
        yield f"{font} T {x:.2f} {-baseline - _LIFT * size:.2f} {justify} {run.width:.0f} {literal}"


def _outline(shape: Shape) -> tuple[str, str]:
    """The unfilled operation and its operands."""
    box = shape.box
    if shape.kind == "ellipse":
        x, y = box.centre
        return "e", f"{x:.2f} {-y:.2f} {box.width / 2:.2f} {box.height / 2:.2f}"
    if not shape.radius:
        return "p", _points(shape.points or box.corners)
    radius = min(shape.radius, box.width / 2, box.height / 2)
    return "B", _ROUNDED.format(
        *_stops(box.left, box.right, radius, 1), *_stops(box.top, box.bottom, radius, -1)
    )


def _stops(low: float, high: float, radius: float, sign: int) -> list[str]:
    near = _ARC * radius
    return [f"{sign * at:.2f}" for at in (low, low + near, low + radius, high - radius, high - near, high)]


# Clockwise round a rounded box: each pair of digits picks one of six x and one of six y.
_ROUNDED_POINTS = "20 20 30 30 40 51 52 52 53 53 54 45 35 35 25 25 15 04 03 03 02 02 01 10 20"
_ROUNDED = "25 " + " ".join(f"{{{pair[0]}}} {{{int(pair[1]) + 6}}}" for pair in _ROUNDED_POINTS.split())
