"""A scene as a Graphviz file that people can edit: a node for each node, a labelled edge for each branch."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from textwrap import wrap

from graphviz import Digraph, nohtml

from probtree.figure.page import bounds
from probtree.figure.scene import Box, Item, Line, Run, Scene, Shape, Text
from probtree.render import xdot

_ADVICE = "Positions are in points. To have Graphviz place the tree anew, set layout=dot; delete the captions and _background."
_LONGEST_LINE = 4000  # older Graphviz cannot read 16 kB of a string at once


def write(frames: Sequence[Scene]) -> bytes:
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
        loose += _add_node(graph, node.id, owned[node.id])
    for branch in scene.branches:
        loose += _add_edge(graph, branch.parent, branch.child, owned[branch.id])
    _add_captions(graph, [item for item in loose if isinstance(item, Text)])
    if drawing := " ".join(xdot.operations(item) for item in loose if not isinstance(item, Text)):
        graph.attr(_background="\\\n".join(wrap(drawing, _LONGEST_LINE, drop_whitespace=False)))
    source: str = graph.source
    return source.encode()


def _add_node(graph: Digraph, name: str, items: list[Item]) -> list[Item]:
    """Add a node of the tree, and return those of its items that a Graphviz node cannot hold."""
    texts = [item for item in items if isinstance(item, Text)]
    shapes = [item for item in items if isinstance(item, Shape)]
    if not shapes:
        graph.node(name, shape="plaintext", **_label(texts), **_frame(bounds(items)))
        return []
    shape = shapes[0]
    styles = ["rounded"] * bool(shape.radius) + ["filled"] * bool(shape.fill) + [shape.dash]
    graph.node(
        name,
        shape="ellipse" if shape.kind == "ellipse" else None,
        style=",".join(styles),
        fillcolor=shape.fill,
        color=shape.stroke or "transparent",
        penwidth=f"{shape.width:.3g}",
        **_label(texts),
        **_frame(shape.box),
    )
    return [*shapes[1:]]


def _add_edge(graph: Digraph, parent: str, child: str, items: list[Item]) -> list[Item]:
    line = next(item for item in items if isinstance(item, Line))
    texts = [item for item in items if isinstance(item, Text)]
    graph.edge(
        parent,
        child,
        color=line.colour,
        penwidth=f"{line.width:.3g}",
        style=None if line.dash == "solid" else line.dash,
        pos=xdot.spline(line),
        lp=xdot.position(bounds(texts).centre) if texts else None,
        **_label(texts),
    )
    return [item for item in items if item is not line and not isinstance(item, Text)]


def _add_captions(graph: Digraph, texts: list[Text]) -> None:
    with graph.subgraph(name="captions", node_attr={"shape": "plaintext"}) as captions:
        for number, text in enumerate(texts, 1):
            captions.node(f"caption{number}", **_label([text]), **_frame(text.box))


def _frame(box: Box) -> dict[str, str]:
    return {
        "pos": xdot.position(box.centre),
        "width": f"{box.width / 72:.3f}",
        "height": f"{box.height / 72:.3f}",
    }


def _label(texts: list[Text]) -> dict[str, str]:
    if not texts:
        return {"label": ""}
    lines: dict[float, list[Run]] = defaultdict(list)
    for text in texts:
        lines[text.y] += [Run("  ")] * bool(lines[text.y]) + list(text.runs)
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
    for tag in (
        ["B"] * is_bold + ["I"] * run.italic + ["O"] * run.bar + [run.script.upper()] * bool(run.script)
    ):
        text = f"<{tag}>{text}</{tag}>"
    return text
