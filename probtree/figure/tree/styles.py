"""How much of a tree a frame shows, and the styles that tell its highlighted paths from the rest."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from math import hypot
from typing import NamedTuple

from probtree.figure.scene import Dash, Emphasis, Line, NodeKind, Point
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Diagram, DiagramNode

RANK: dict[Emphasis, int] = {"faded": 0, "plain": 1, "marked": 2, "strong": 3}
_STRIPES = 0.32  # ems: the width of a branch that highlights share


class FrameExtent(NamedTuple):
    levels: int
    mirror_levels: int  # counted back from the joints
    results: bool
    highlights: int
    unrolled: int = 0  # a decision tree's forks up to this level have no value yet


class NodeStyle(NamedTuple):
    """Strong paths are thick and marked ones dashed, so that neither rests on colour."""

    emphasis: Emphasis
    text: str
    number: str
    line: str
    line_width: float
    fill: str
    border: str
    border_width: float
    dash: Dash = "solid"
    shared: tuple[NodeStyle, ...] = ()  # the styles of other highlights whose paths take this branch
    is_rolled_back: bool = True  # its value shows
    is_chosen: bool = True  # so does the choice at the fork before it


@lru_cache(maxsize=256)
def node_style(theme: Theme, emphasis: Emphasis = "plain", series: int = 0) -> NodeStyle:
    point, colour = theme.size / 16, theme.series(series)
    if emphasis == "strong":
        fill = theme.paper if theme.monochrome else theme.tint(colour)
        return NodeStyle(emphasis, theme.text, colour, colour, 3.2 * point, fill, colour, 2.2 * point)
    if emphasis == "marked":
        return NodeStyle(
            emphasis, theme.text, colour, colour, 1.7 * point, theme.paper, colour, 1.3 * point, "dashed"
        )
    if emphasis == "faded":
        text, line = theme.faded(theme.text), theme.faded(theme.border if theme.monochrome else theme.line)
        return NodeStyle(emphasis, text, text, line, point, theme.paper, theme.faded(theme.border), point)
    return NodeStyle(
        emphasis, theme.text, theme.number, theme.line, 1.5 * point, theme.box, theme.border, point
    )


def strongest(styles: Iterable[NodeStyle], theme: Theme) -> NodeStyle:
    """Of the styles that several highlights give to one branch. It is shared with the others that mark it."""
    first, *others = sorted(styles, key=lambda style: -RANK[style.emphasis])
    shared = tuple(style for style in others if style.emphasis in ("strong", "marked"))
    return first._replace(number=theme.text, shared=shared) if shared else first


def strokes(pieces: Iterable[tuple[Point, ...]], style: NodeStyle, em: float, owner: str) -> list[Line]:
    """A branch, which its number may break in two. The first piece stands for it."""
    first, *others = (_stripes(points, style, em, owner) for points in pieces)
    return first + [line._replace(role="") for lines in others for line in lines]


def _stripes(points: tuple[Point, ...], style: NodeStyle, em: float, owner: str) -> list[Line]:
    """A line for each highlight that shares the branch, side by side."""
    if not style.shared:
        return [Line(points, style.line, style.line_width, style.dash, "branch", owner)]
    styles = (style, *style.shared)
    width = _STRIPES * em / len(styles)
    normals = [
        ((y0 - y1) / (d := hypot(x1 - x0, y1 - y0) or 1), (x1 - x0) / d)
        for (x0, y0), (x1, y1) in pairwise(points)
    ]
    corners = [((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in pairwise([normals[0], *normals, normals[-1]])]
    lines = []
    for index, each in enumerate(styles):
        shift = (index - (len(styles) - 1) / 2) * width
        moved = tuple(
            (x + shift * dx, y + shift * dy) for (x, y), (dx, dy) in zip(points, corners, strict=True)
        )
        lines.append(Line(moved, each.line, min(0.9 * width, each.line_width), each.dash, "branch", owner))
    return lines


def derived_colour(theme: Theme) -> str:
    return theme.series(3)


def fork_colour(theme: Theme, kind: NodeKind) -> str:
    """Of a square or a circle, and its value."""
    return theme.text if theme.monochrome else theme.right if kind == "decision" else theme.series(4)


def rolled_back(
    styles: dict[DiagramNode, NodeStyle], unrolled: int, theme: Theme
) -> dict[DiagramNode, NodeStyle]:
    """Each decision that has its value has its best options thick, and the others struck off."""
    found = {}
    for node, style in styles.items():
        is_chosen = node.level > unrolled
        if is_chosen and node.choice == "best":
            line = fork_colour(theme, "decision")
            line = {"plain": line, "faded": theme.faded(line)}.get(style.emphasis, style.line)
            style = style._replace(line=line, line_width=theme.size / 4)
        found[node] = style._replace(
            is_rolled_back=not node.children or node.children[0].level > unrolled,
            is_chosen=is_chosen,
        )
    return found


def node_styles(diagram: Diagram, highlights: int, theme: Theme) -> dict[DiagramNode, NodeStyle]:
    """Each node's style under the first few highlights: that of the strongest path through it, with the others."""
    halves = [diagram, diagram.mirror] if diagram.mirror else [diagram]
    base = node_style(theme, "faded" if highlights else "plain")
    found = {node: base for half in halves for node in half.nodes}
    twins = {leaf: twin for twin, leaf in (diagram.meets or {}).items()}
    claims: dict[DiagramNode, list[NodeStyle]] = {}
    for series, highlight in enumerate(diagram.highlights[:highlights]):
        own: dict[DiagramNode, Emphasis] = {}
        for leaf, emphasis in highlight.leaves.items():
            for node in (leaf, twins.get(leaf)):
                while node and RANK[own.get(node, "faded")] < RANK[emphasis]:
                    own[node], node = emphasis, node.parent
        for node, emphasis in own.items():
            claims.setdefault(node, []).append(node_style(theme, emphasis, series))
    found |= {node: strongest(styles, theme) for node, styles in claims.items()}
    return found | {half.nodes[0]: node_style(theme) for half in halves}


def frame_extents(diagram: Diagram, steps: bool) -> list[FrameExtent]:
    """The whole figure, or its frames: a stage at a time, then the joints, then each highlight.

    A decision tree is whole from the start, and rolls back from its leaves.
    """
    levels = len(diagram.headings)
    back = len(diagram.mirror.headings) if diagram.mirror else 0
    frames = [FrameExtent(level, 0, False, 0) for level in range(1, levels + 1)]
    if diagram.has_decisions:
        frames = [FrameExtent(levels, 0, True, 0, unrolled) for unrolled in range(levels, 0, -1)]
    frames += [FrameExtent(levels, level, False, 0) for level in range(1, back + 1)]
    if diagram.has_decisions or diagram.notes or any(node.row for node in diagram.nodes):
        frames.append(FrameExtent(levels, back, True, 0))
    frames += [FrameExtent(levels, back, True, count + 1) for count in range(len(diagram.highlights))]
    return frames if steps else frames[-1:]
