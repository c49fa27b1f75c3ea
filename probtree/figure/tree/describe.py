"""A drawn tree in plain text: the nodes, branches and alt text of its scene."""

from __future__ import annotations

from collections.abc import Mapping

from probtree.figure.markup_formula import UNKNOWN, spoken
from probtree.figure.maths import plain
from probtree.figure.page import alt_text
from probtree.figure.scene import Branch, Node, Scene
from probtree.figure.tree.diagram import Row, Twig, Value
from probtree.figure.tree.styles import Pen

_MOST_BRANCHES = 64  # in alt text


def described(
    scene: Scene, twigs: list[Twig], meets: Mapping[Twig, Twig], pens: Mapping[Twig, Pen], results: bool
) -> Scene:
    """The scene, which has its headings and notes, with the nodes and branches of these twigs and alt text."""
    nodes, branches = {}, []
    for twig in twigs:
        emphasis = pens[twig].emphasis
        if twig not in meets:
            result = _result(twig.row) if results and twig.row else ""
            nodes[twig.id] = Node(twig.id, _label(twig), result, plain(twig.tooltip), emphasis)
        if twig.parent:
            child = meets.get(twig, twig).id
            branches.append(Branch(f"to{twig.id}", twig.parent.id, child, _number(twig), emphasis))
    scene = scene._replace(nodes=tuple(nodes.values()), branches=tuple(branches))
    return scene._replace(alt=_alt(scene, nodes))


def _label(twig: Twig) -> str:
    label = plain(twig.label).replace("\n", " ")
    if twig.symbol:
        label = f"{label} ({plain(twig.symbol)})"
    if twig.fold == "more":
        label += " …"
    return f"{label}\n{_value(twig.below)}".strip() if twig.below else label


def _number(twig: Twig) -> str:
    number = _value(twig.branch) if twig.branch else ""
    return f"✗ {twig.correction.written} ✓ {number}" if twig.correction else number


def _value(value: Value) -> str:
    if not (value.name or value.blank):
        return plain(str(value.shown))
    return " ".join(map(spoken, value.terms())).strip()


def _result(row: Row) -> str:
    text = " = ".join(part for part in (plain(row.name), row.working) if part)
    if row.blank and not row.value.text:
        text = f"{text} = {UNKNOWN}" if text else UNKNOWN
    elif row.value.text:
        text = f"{text} {row.value.equated}" if text else str(row.value)
    return f"{text}; payoff {row.payoff}".lstrip("; ") if row.payoff else text


def _alt(scene: Scene, nodes: Mapping[str, Node]) -> str:
    names = {id: node.label.replace("\n", ", ") for id, node in nodes.items()}
    sentences = [f"Probability tree of {', then '.join(scene.headings[:_MOST_BRANCHES])}"]
    ways: dict[str, str] = {}
    forks: dict[str, list[str]] = {}
    for branch in scene.branches[:_MOST_BRANCHES]:
        name, way = names[branch.child], ways.get(branch.parent)
        ways[branch.child] = f"{way}, {name}" if way else name
        forks.setdefault(branch.parent, []).append(f"{name} with probability {branch.label}")
    for parent, fork in forks.items():
        lead = f"After {ways[parent]}" if parent in ways else f"From {names[parent] or 'the start'}"
        sentences.append(f"{lead}: {'; '.join(fork)}")
    if len(scene.branches) > _MOST_BRANCHES:
        sentences.append(f"{len(scene.branches) - _MOST_BRANCHES:,} more branches follow")
    sentences += [nodes[id].result for id in ways if nodes[id].result]
    return alt_text([*sentences, *scene.notes])
