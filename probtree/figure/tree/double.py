"""The double tree: a tree and its reverse, meeting in their joints."""

from __future__ import annotations

from probtree.errors import ProbtreeError
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import Diagram, Twig, Value
from probtree.model.expressions import NONE, Taken
from probtree.solve import Solver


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
    diagram = diagram._replace(twigs=_depth_first(diagram.twigs[0]))
    content.leaves = diagram.leaves
    for twin in meets:
        twin.label, twin.symbol, twin.below = " ", "", None
    heading = "Count" if content.population else "Joint probability"
    mirror = mirror._replace(twigs=_depth_first(mirror.twigs[0]), headings=[*mirror.headings[:-1], heading])
    return diagram._replace(result_heading=heading, mirror=mirror, meets=meets)


def _outcomes(leaf: Twig) -> frozenset[Taken]:
    return frozenset(taken for taken in leaf.path if taken.outcome != NONE)


def _joint(leaf: Twig, content: Content, diagram: Diagram) -> Twig:
    """The leaf's box in the middle column, which names its whole path."""
    joint = _in_last_level(leaf, diagram)
    blank = leaf in content.blank_joints
    value = Value(content.shown_unless(content.wording.joint(leaf.joint), blank), "", blank)
    joint.label, joint.symbol = content.trails[leaf].names or leaf.label, ""
    joint.below, joint.tooltip = leaf.below or value, leaf.tooltip
    return joint


def _in_last_level(leaf: Twig, diagram: Diagram) -> Twig:
    """The leaf, or for a path that ends early a new one that a bare line leads to."""
    if leaf.level == len(diagram.headings):
        return leaf
    return Twig(f"{leaf.id}end", leaf, len(diagram.headings), leaf.tree, leaf.nodes)


def _depth_first(root: Twig) -> list[Twig]:
    twigs, pending = [], [root]
    while pending:
        twigs.append(pending.pop())
        pending += reversed(twigs[-1].children)
    return twigs
