"""A scene as text for a terminal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from probtree.figure.scene import Scene, SceneBranch, SceneNode
from probtree.text import columns, padded

_SIGNS = {"strong": "●", "marked": "○"}
_SYMBOLS = {"decision": "□ ", "chance": "◯ ", "leaf": "◁"}
_STEMS = {"best": "━━", "struck": "//"}


def write(frames: Sequence[Scene]) -> bytes:
    return "\n".join(map(_frame, frames)).encode()


def _frame(scene: Scene) -> str:
    body = table_lines(scene.rows) or (_tree(scene) if scene.nodes else [scene.alt])
    blocks = [[scene.title] if scene.title else [], body, list(scene.notes)]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _tree(scene: Scene) -> list[str]:
    nodes = {node.id: node for node in scene.nodes}
    forks: dict[str, list[SceneBranch]] = defaultdict(list)
    for branch in scene.branches:
        forks[branch.parent].append(branch)
    children = {branch.child for branch in scene.branches}
    rows: list[tuple[str, SceneNode]] = []
    for root in (node for node in scene.nodes if node.id not in children):
        headings = scene.headings if not rows else scene.headings[::-1]
        rows += [("", SceneNode("", ""))] if rows else []
        # Each entry: what stands before the node, what stands before the lines under it, and the node.
        stack = [(" → ".join(headings) + ("  " if root.label and headings else ""), "", root)]
        while stack:
            lead, indent, node = stack.pop()
            rows.append((lead + _SYMBOLS.get(node.kind, "") + node.label.replace("\n", ": "), node))
            fork = forks[node.id]
            widest = max((columns(branch.label) for branch in fork), default=0)
            for branch in reversed(fork):
                corner, rail = ("└─", "   ") if branch is fork[-1] else ("├─", "│  ")
                rule = ("━" if branch.choice == "best" else "─") * (1 + widest - columns(branch.label))
                number = f" {branch.label} {rule}" if branch.label else ""
                if branch.choice:
                    corner = corner[0] + _STEMS.get(branch.choice, "──")
                stack.append((f"{indent}{corner}{number} ", indent + rail, nodes[branch.child]))
    return _with_results(rows)


def _with_results(rows: list[tuple[str, SceneNode]]) -> list[str]:
    """The results in a column of their own, lined up on their first equals sign."""
    cells = [(line, node.path_name, node.result.removeprefix(node.path_name), node) for line, node in rows]
    tree_width = max((columns(line) for line, node in rows if node.result), default=0)
    name_width = max(columns(name) for _, name, _, _ in cells)
    lines = []
    for line, name, rest, node in cells:
        if node.result:
            line = f"{padded(line, tree_width)}   {padded(name, name_width)}{rest}"
        if node.result and node.emphasis in _SIGNS:
            line += f"  {_SIGNS[node.emphasis]}"
        lines.append(line.rstrip())
    return lines


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    widths: dict[int, int] = defaultdict(int)
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], columns(cell))
    return ["   ".join(padded(cell, widths[i]) for i, cell in enumerate(row)).rstrip() for row in rows]
