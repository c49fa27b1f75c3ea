"""A figure as Mermaid, which lays it out anew: a tree as a flowchart, anything else as the table of its numbers."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import fill

from probtree.errors import ProbtreeError
from probtree.figure.scene import DASHES, Dash, Line, Scene, Shape, Text
from probtree.figure.theme import is_dark
from probtree.render.svg import number

# Mermaid reads Markdown, HTML, maths and icon names in a label. As entities, these stay as typed.
_SPECIAL = re.compile(r"""["#&<>`*_\\$~\[\]{}]|(?<=fa):|(?<=fa.):|%(?=%)|^[-+](?= |$|-)|(?<=^\d)[.)](?= )""")
_WIDEST_LABEL = 32  # characters
_BARE = "fill:none,stroke:none"


def write(frames: Sequence[Scene]) -> bytes:
    scene = frames[-1]
    if not (scene.nodes or scene.rows):
        raise ProbtreeError("Mermaid draws only trees and tables", hint="write this figure as .svg or .png")
    inks = (item.colour for item in scene.items if isinstance(item, Text))
    lines = [
        "---",
        *[f"title: {json.dumps(_title(scene.title), ensure_ascii=False)}"]
        * bool(scene.title and scene.nodes),
        "config:",
        f"  theme: {'neutral' if is_dark(next(inks, '#000000')) else 'dark'}",
        "  flowchart: {curve: linear, wrappingWidth: 900, nodeSpacing: 20}",
        "---",
        *(_flowchart(scene) if scene.nodes else _table(scene)),
    ]
    return "\n".join([*lines, ""]).encode()


def _flowchart(scene: Scene) -> list[str]:
    boxes = {
        item.owner: item for item in reversed(scene.items) if isinstance(item, Shape) and item.role == "node"
    }
    inks = {item.owner: item.colour for item in scene.items if isinstance(item, Text) and item.role == "node"}
    lines = {item.owner: item for item in reversed(scene.items) if isinstance(item, Line)}
    body = [f"accDescr: {_title(scene.alt)}"]
    looks: dict[str, list[str]] = defaultdict(list)
    # Captions are bare nodes, which unseen links put in the right column.
    over = [" ", *(scene.headings if _is_even(scene) else [" "] * len(scene.headings))]
    if scene.notes or _is_even(scene):
        body.append(" ~~~ ".join(f"stage{n}[{_label(text)}]" for n, text in enumerate(over)))
        looks[_BARE] += [f"stage{n}" for n in range(len(over))]
    for node in scene.nodes:
        lines_of_label = (fill(line, _WIDEST_LABEL) for line in node.label.split("\n"))
        body.append(f"{node.id}({_label(*lines_of_label)})" if node.label else f'{node.id}((" "))')
        box = boxes.get(node.id)
        look = f"fill:{box.fill},{_stroke(box.stroke, box.width, box.dash)}" if box else _BARE
        looks[look + f",color:{inks.get(node.id)}" * (node.id in inks)].append(node.id)
    pens: dict[str, list[str]] = defaultdict(list)
    for index, (branch, (start, end)) in enumerate(zip(scene.branches, _flow(scene), strict=True)):
        body.append(f"{start} ---{f'|{_label(branch.label)}|' if branch.label else ''} {end}")
        line = lines[branch.id]
        pens[_stroke(line.colour, line.width, line.dash)].append(str(index))
    captions = [(f"of{node.id}", node.id, node.result) for node in scene.nodes if node.result]
    captions += [("notes", f"stage{len(over) - 1}", "\n".join(scene.notes))] * bool(scene.notes)
    body += [f"{after} ~~~ {name}[{_label(text)}]" for name, after, text in captions]
    looks[_BARE] += [name for name, _, _ in captions]
    for index, (look, names) in enumerate(looks.items()):
        body += [f"classDef look{index} {look}", f"class {','.join(names)} look{index}"] * bool(names)
    body += [f"linkStyle {','.join(indices)} {pen}" for pen, indices in pens.items()]
    return [f"flowchart {'LR' if scene.direction == 'right' else 'TB'}", *_indented(body)]


def _is_even(scene: Scene) -> bool:
    """Whether every path takes every stage. Only then does Mermaid give each stage a column to head."""
    depths = {scene.nodes[0].id: 0}
    for branch in scene.branches:
        depths[branch.child] = depths.get(branch.parent, len(scene.branches)) + 1
    parents = {branch.parent for branch in scene.branches}
    return all(depth == len(scene.headings) for node, depth in depths.items() if node not in parents)


def _flow(scene: Scene) -> Iterator[tuple[str, str]]:
    """Each branch's ends in the chart's direction, which a double tree's second half runs against."""
    onward = {scene.nodes[0].id}
    for branch in scene.branches:
        if branch.parent in onward:
            onward.add(branch.child)
        yield (branch.parent, branch.child) if branch.parent in onward else (branch.child, branch.parent)


def _table(scene: Scene) -> list[str]:
    columns = max(map(len, scene.rows))
    body = [f"columns {columns}", *[f"heading[{_label(scene.title)}]:{columns}"] * bool(scene.title)]
    for r, row in enumerate(scene.rows):
        cells = [*row, *[""] * (columns - len(row))]
        body.append(
            " ".join(f"r{r}c{c}[{_label(cell)}]" if cell else "space" for c, cell in enumerate(cells))
        )
    body += [f"note{n}[{_label(note)}]:{columns}" for n, note in enumerate(scene.notes)]
    return ["block-beta", *_indented(body)]


def _label(*texts: str) -> str:
    lines = (line for text in texts for line in text.split("\n"))
    return '"' + "<br/>".join(_SPECIAL.sub(lambda found: f"#{ord(found[0])};", line) for line in lines) + '"'


def _title(text: str) -> str:
    """A title takes no entities, so a space of no width breaks up what Mermaid would read as markup."""
    return re.sub(r"[<&\\$#]|%(?=%)", "\\g<0>\u200b", " ".join(text.split()))


def _stroke(colour: str | None, width: float, dash: Dash) -> str:
    style = f"stroke:{colour or 'none'},stroke-width:{number(width)}px"
    return style + f",stroke-dasharray:{' '.join(map(number, DASHES[dash]))}" * bool(DASHES[dash])


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]
