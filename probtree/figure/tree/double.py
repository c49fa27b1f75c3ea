"""The double tree: a tree and its reverse, meeting in their joints."""

from __future__ import annotations

from probtree.errors import ProbtreeError
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import Diagram, DiagramNode
from probtree.model.expressions import NONE, Taken
from probtree.notation import message
from probtree.notation.nodes import (
    joined,
)
from probtree.solve import Solver
from probtree.solve.traversal import traverse


def doubled(content: Content, diagram: Diagram, reverse: Solver) -> Diagram:
    if len(content.steps) < 2:
        raise ProbtreeError("--view double needs a tree of at least two stages", hint="use --view tree")
    back = Content(reverse, content.options, content.key, prefix="r")
    mirror = back.diagram()
    joints = {_outcomes(leaf): leaf for leaf in content.leaves}
    meets = {}
    for twin in back.leaves:
        if leaf := joints.get(_outcomes(twin)):
            meets[_in_last_level(twin, mirror)] = _joint(leaf, content, diagram)
        elif twin.level == len(mirror.headings) and twin.parent:  # a path of probability 0
            twin.parent.children.remove(twin)
    diagram = diagram._replace(nodes=_depth_first(diagram.nodes[0]))
    content.leaves = diagram.leaves
    for twin in meets:
        twin.label, twin.symbol, twin.below = " ", "", None
    heading = message("Count") if content.population else message("Joint probability")
    mirror = mirror._replace(nodes=_depth_first(mirror.nodes[0]), headings=[*mirror.headings[:-1], heading])
    return diagram._replace(result_heading=heading, mirror=mirror, meets=meets)


def _outcomes(leaf: DiagramNode) -> frozenset[Taken]:
    return frozenset(taken for taken in leaf.path if taken.outcome != NONE)


def _joint(leaf: DiagramNode, content: Content, diagram: Diagram) -> DiagramNode:
    """The leaf's box in the middle column, which names its whole path."""
    joint = _in_last_level(leaf, diagram)
    names = content.path_texts[leaf].names
    value = content.value(content.joint(leaf.joint), leaf in content.blank_joints)
    joint.label, joint.symbol = joined("joint", names.parts) if names else leaf.label, ""
    joint.below, joint.tooltip = leaf.below or value, leaf.tooltip
    return joint


def _in_last_level(leaf: DiagramNode, diagram: Diagram) -> DiagramNode:
    """The leaf, or for a path that ends early a new one that a bare line leads to."""
    if leaf.level == len(diagram.headings):
        return leaf
    return DiagramNode(f"{leaf.id}end", leaf, len(diagram.headings), leaf.tree, leaf.tree_nodes)


def _depth_first(root: DiagramNode) -> list[DiagramNode]:
    return list(traverse(root, lambda node: node.children, depth_first=True))
