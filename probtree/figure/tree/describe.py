"""A drawn tree in plain text: the nodes, branches and alt text of its scene."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, reduce

from probtree.figure.formula import BLANK_TEXT, SPOKEN_BLANK
from probtree.figure.scene import Choice, SceneBranch, SceneNode
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Correction, DiagramNode, LeafResult, NumberLabel
from probtree.figure.tree.styles import NodeStyle
from probtree.notation import Node, message, plural
from probtree.notation.equations import ended, ending
from probtree.notation.nodes import (
    ELLIPSIS,
    Bracketed,
    compared,
    spaced,
)

_MOST_BRANCHES = 64  # in alt text


def described(
    nodes: list[DiagramNode],
    meets: Mapping[DiagramNode, DiagramNode],
    styles: Mapping[DiagramNode, NodeStyle],
    results: bool,
    theme: Theme,
) -> tuple[tuple[SceneNode, ...], tuple[SceneBranch, ...]]:
    found, branches, plain = [], [], cache(theme.plain)
    number_text = cache(lambda label, correction: plain(_number(label, correction, BLANK_TEXT)))
    labels: dict[object, str] = {}
    for node in nodes:
        emphasis = styles[node].emphasis
        if node not in meets:
            text = labels.get(likeness := (node.label, node.symbol, node.fold, node.below))
            if text is None:
                lines = (plain(line).replace("\n", " ") for line in _lines(node, BLANK_TEXT))
                text = labels[likeness] = "\n".join(lines).strip()
            if node.kind:
                text = plain(spaced(_value(node, styles[node], BLANK_TEXT), ELLIPSIS if node.fold else None))
            row = node.row if results else None
            name = theme.plain(row.name) if row else ""
            result = (
                theme.plain(_result(row._replace(name=name, working=plain(row.working)), BLANK_TEXT))
                if row
                else ""
            )
            found.append(SceneNode(node.id, text, result, node.tooltip, emphasis, name, node.kind))
        if node.parent:
            child, number = meets.get(node, node).id, number_text(node.branch, node.correction)
            if node.kind:
                number = plain(spaced(node.label, node.paid, number)).replace("\n", " ")
            choice = _choice(node, styles[node])
            branches.append(SceneBranch(f"to{node.id}", node.parent.id, child, number, emphasis, choice))
    return tuple(found), tuple(branches)


def spoken(
    nodes: list[DiagramNode],
    meets: Mapping[DiagramNode, DiagramNode],
    styles: Mapping[DiagramNode, NodeStyle],
    headings: Sequence[Node],
    results: bool,
) -> list[Node]:
    """The sentences of the alt text."""

    def name(node: DiagramNode) -> Node:
        if node.kind:
            return spaced(node.label, node.paid)
        return spaced(*_lines(meets.get(node, node), SPOKEN_BLANK), by=", ")

    stages = reduce(
        lambda a, b: message("{earlier}, then {later}", earlier=a, later=b), headings[:_MOST_BRANCHES]
    )
    sentences: list[Node] = [message("Probability tree of {stages}", stages=stages)]
    if nodes[0].kind:
        sentences = [message("Decision tree of {stages}", stages=stages)]
    children = [(node, node.parent) for node in nodes if node.parent]
    ways: dict[DiagramNode, list[Node]] = {}
    forks: dict[DiagramNode, list[Node]] = {}
    for node, parent in children[:_MOST_BRANCHES]:
        ways[node] = [*ways.get(parent, ()), name(node)]
        forks.setdefault(parent, []).append(_spoken_branch(node, name(node), styles[node]))
    for parent, fork in forks.items():
        branches = spaced(*fork, by="; ")
        if parent.kind:
            branches = _spoken_fork(parent, branches, styles[parent])
        if parent in ways:
            path = spaced(*ways[parent], by=", ")
            sentences.append(message("After {path}: {branches}", path=path, branches=branches))
        elif _lines(parent, SPOKEN_BLANK):
            sentences.append(message("From {root}: {branches}", root=name(parent), branches=branches))
        else:
            sentences.append(message("From the start: {branches}", branches=branches))
    if (more := len(children) - _MOST_BRANCHES) > 0:
        sentences.append(
            plural("{count} more branch follows", "{count} more branches follow", more, count=more)
        )
    rows = [node.row for node in ways if results and node.row and not node.kind]
    return sentences + [_result(row, SPOKEN_BLANK) for row in rows]


def _spoken_branch(node: DiagramNode, name: Node, style: NodeStyle) -> Node:
    """In a decision tree, it ends in its payoff, or in its value where the tree is folded."""
    if not node.choice:
        number = _number(node.branch, node.correction, SPOKEN_BLANK)
        name = message("{outcome} with probability {p}", outcome=name, p=number)
    elif (choice := _choice(node, style)) != "open":
        is_best = choice == "best"
        name = (
            message("{option}, the best", option=name)
            if is_best
            else message("{option}, struck off", option=name)
        )
    if node.kind and node.fold:
        return message("{branch}, worth {value}", branch=name, value=_value(node, style, SPOKEN_BLANK))
    if node.kind and node.row:
        return spaced(name, _amount(node.row), by=", ")
    return name


def _spoken_fork(node: DiagramNode, branches: Node, style: NodeStyle) -> Node:
    value = _value(node, style, SPOKEN_BLANK) or SPOKEN_BLANK
    if node.kind == "decision":
        return message("a decision, value {value}, with {branches}", value=value, branches=branches)
    return message("a chance node, value {value}, with {branches}", value=value, branches=branches)


def _value(node: DiagramNode, style: NodeStyle, blank: Node) -> Node:
    return node.below.node(blank) if node.below and style.is_rolled_back else ""


def _choice(node: DiagramNode, style: NodeStyle) -> Choice:
    return "open" if node.choice and not style.is_chosen else node.choice


def _lines(node: DiagramNode, blank: Node) -> list[Node]:
    name = spaced(node.label, Bracketed(node.symbol)) if node.symbol else node.label
    name = spaced(name, ELLIPSIS) if node.fold == "more" else name
    return list(filter(None, (name, node.below and node.below.node(blank))))


def _number(label: NumberLabel | None, correction: Correction | None, blank: Node) -> Node:
    number = label.node(blank) if label else ""
    return spaced("✗", correction.written, "✓", number) if correction else number


def _result(row: LeafResult, blank: Node) -> Node:
    start = compared(row.name, "=", row.working) if row.name and row.working else row.name or row.working
    value = row.value or (ending(blank) if row.blank else None)
    joint = ended(start, value) if value else start
    if not row.payoff:
        return joint
    if not joint:
        return _amount(row)
    if row.is_cost:
        return message("{probability}; cost {amount}", probability=joint, amount=row.payoff)
    return message("{probability}; payoff {amount}", probability=joint, amount=row.payoff)


def _amount(row: LeafResult) -> Node:
    if row.is_cost:
        return message("cost {amount}", amount=row.payoff)
    return message("payoff {amount}", amount=row.payoff)
