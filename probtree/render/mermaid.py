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
# It also classes through quotes for `direction TB`, and for `style…:…#…;`, from which it drops the semicolon.
_SPECIAL = re.compile(
    r"""["#&<>`*_\\$~\[\]{}]|"""
    r""":(?! )|(?<=direction)\s(?=\s*(?:TB|TD|BT|LR|RL))|%(?=%)|^[-+](?= |$|-)|(?<=^\d)[.)](?= )"""
)
_WIDEST_LABEL = 32  # characters
_OUTLINES = {"": "({})", "decision": "[{}]", "chance": "(({}))"}
_BARE = "fill:none,stroke:none"


def write(frames: Sequence[Scene]) -> bytes:
    scene = frames[-1]
    if not (scene.nodes or scene.rows):
        raise ProbtreeError("Mermaid draws only trees and tables", hint="write this figure as .svg or .png")
    lines = [
        "---",
        *(
            [f"title: {json.dumps(_title(scene.title), ensure_ascii=False)}"]
            if scene.title and scene.nodes
            else []
        ),
        "config:",
        f"  theme: {'neutral' if is_dark(scene.ink) else 'dark'}",
        "  flowchart: {curve: linear, wrappingWidth: 900, nodeSpacing: 20}",
        "---",
        *(_flowchart(scene) if scene.nodes else _table(scene)),
    ]
    return "\n".join([*lines, ""]).encode()


def _flowchart(scene: Scene) -> list[str]:
    # Captions are bare nodes, which unseen links put in the right column.
    headings = [" ", *scene.headings] if _is_even(scene) else []
    captions = [f"stage{index}" for index in range(len(headings))]
    body = [f"accDescr: {_title(scene.alt)}"]
    if headings:
        body.append(" ~~~ ".join(f"stage{index}[{_label(text)}]" for index, text in enumerate(headings)))
    for node in scene.nodes:
        if node.kind == "leaf":
            body.append(f"{node.id}[{_label(node.result)}]")
            continue
        lines = (fill(line, _WIDEST_LABEL) for line in node.label.split("\n"))
        outline = _OUTLINES[node.kind or ("" if node.label else "chance")]
        body.append(node.id + outline.format(_label(*lines) if node.label else '" "'))
    link = "-->" if scene.rows else "---"  # a graph that is no tree needs arrows
    for branch, (start, end) in zip(scene.branches, _flow(scene), strict=True):
        text = f"// {branch.label}" if branch.choice == "struck" else branch.label
        body.append(f"{start} {link}{f'|{_label(text)}|' if text else ''} {end}")
    for node in scene.nodes:
        if node.result and node.kind != "leaf":
            body.append(f"{node.id} ~~~ after{node.id}[{_label(node.result)}]")
            captions.append(f"after{node.id}")
    if scene.notes:
        body.append(f'foot[" "] ~~~{"~" * len(scene.headings)} notes[{_label(*scene.notes)}]')
        captions += ["foot", "notes"]
    body += _styles(scene, captions, first_branch=len(headings[1:]))
    return [f"flowchart {'LR' if scene.direction == 'right' else 'TB'}", *_indented(body)]


def _styles(scene: Scene, captions: list[str], first_branch: int) -> Iterator[str]:
    """The scene's own colours and strokes. Mermaid knows a link only by its place among all links."""
    drawn = {(type(item), item.role, item.owner): item for item in reversed(scene.items)}
    classes: dict[str, list[str]] = defaultdict(list, {_BARE: captions} if captions else {})
    for node in scene.nodes:
        box, text = drawn.get((Shape, "node", node.id)), drawn.get((Text, "node", node.id))
        look = _BARE
        if isinstance(box, Shape) and node.kind != "leaf":
            look = f"fill:{box.fill},{_stroke(box.stroke, box.width, box.dash)}"
        classes[f"{look},color:{text.colour}" if isinstance(text, Text) else look].append(node.id)
    for index, (look, names) in enumerate(classes.items()):
        yield from (f"classDef look{index} {look}", f"class {','.join(names)} look{index}")
    pens: dict[str, list[str]] = defaultdict(list)
    for index, branch in enumerate(scene.branches, first_branch):
        if isinstance(line := drawn.get((Line, "branch", branch.id)), Line):
            pens[_stroke(line.colour, line.width, line.dash)].append(str(index))
    yield from (f"linkStyle {','.join(indices)} {pen}" for pen, indices in pens.items())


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
    body = [f"columns {columns}"]
    if scene.title:
        body.append(f"heading[{_label(scene.title)}]:{columns}")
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
    return re.sub(r"[<&\\$#]|%(?=%)|direction(?= (?:TB|TD|BT|LR|RL))", "\\g<0>\u200b", " ".join(text.split()))


def _stroke(colour: str | None, width: float, dash: Dash) -> str:
    style = f"stroke:{colour or 'none'},stroke-width:{number(width)}px"
    return f"{style},stroke-dasharray:{' '.join(map(number, DASHES[dash]))}" if DASHES[dash] else style


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]
