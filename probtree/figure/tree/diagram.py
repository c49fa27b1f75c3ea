"""What a tree figure shows, as notation, before anything is measured or placed."""

from __future__ import annotations

from typing import Literal, NamedTuple

from probtree.figure.formula import Blank, FormulaPart
from probtree.figure.scene import Choice, Emphasis, NodeKind
from probtree.model.expressions import Path
from probtree.notation import Node
from probtree.notation.equations import ended, ending, unsigned
from probtree.notation.nodes import (
    Equation,
    spaced,
)
from probtree.solve.tree import ExplicitTree

# "more" goes on past the figure's depth; "aside" is off the focus, and may stand for several branches.
Fold = Literal["", "more", "aside"]


class NumberLabel(NamedTuple):
    """A number to show, or a box for it. Only in a key does a blank hold its number."""

    number: Equation | None  # an `ending`
    name: Node = ""  # `P(B | A)`
    blank: bool = False

    def parts(self) -> list[FormulaPart]:
        if self.blank:
            return [self.name and spaced(self.name, "="), Blank(self.number and unsigned(self.number))]
        return [self.node()]

    def node(self, blank: Node = "") -> Node:
        return ended(self.name, self.number or ending(blank))


class LeafResult(NamedTuple):
    """What follows a leaf."""

    name: Node  # `P(A, B)`
    working: Node  # `0.6 × 2/3`
    value: Equation | None  # `= 0.4`, or `= 6/110 = 3/55`
    payoff: Node = ""
    blank: bool = False
    is_cost: bool = False


class Correction(NamedTuple):
    """A wrong number on a branch of a student's tree."""

    written: Node
    follows: bool = False  # from an earlier error, and is no new one


class DiagramNode:
    """The text of a node of `tree`, and of the branch to it. Only a merged stub stands for several of them."""

    def __init__(
        self, id: str, parent: DiagramNode | None, level: int, tree: ExplicitTree, nodes: tuple[int, ...]
    ) -> None:
        self.id, self.parent, self.level, self.tree, self.tree_nodes = id, parent, level, tree, nodes
        data = tree[nodes[0]]
        self.step, self.outcome, self.joint = data["step"], data["outcome"], data["joint"]
        self.number = tree.edge_to(nodes[0])["p"] if data["depth"] else self.joint
        self.children: list[DiagramNode] = []
        self.fold: Fold = ""
        self.label: Node = ""
        self.symbol: Node = ""  # the short name that formulas use, where the label is another
        self.branch: NumberLabel | None = None
        self.below: NumberLabel | None = None  # a count, a double tree's joint, or a decision tree's value
        self.row: LeafResult | None = None
        self.tooltip: Node = ""
        self.derived = False
        self.correction: Correction | None = None
        self.kind: NodeKind = ""
        self.choice: Choice = ""
        self.paid: Node = ""  # on the branch of a decision tree
        if parent:
            parent.children.append(self)

    @property
    def path(self) -> Path:
        return self.tree.path(self.tree_nodes[0])

    @property
    def paths(self) -> list[Path]:
        return [self.tree.path(node) for node in self.tree_nodes]

    @property
    def is_folded(self) -> bool:
        return any(map(self.tree.is_folded, self.tree_nodes))


class Note(NamedTuple):
    """Working under the tree: sums, and the answers that they lead to."""

    sums: list[list[FormulaPart]]
    answers: list[list[FormulaPart]]

    @classmethod
    def line(cls, *parts: FormulaPart) -> Note:
        return cls([], [list(parts)])


class Highlight(NamedTuple):
    leaves: dict[DiagramNode, Emphasis]
    note: Note


class Diagram(NamedTuple):
    nodes: list[DiagramNode]  # depth first
    headings: list[Node]  # of level 1 and on
    title: str = ""
    result_heading: Node = ""
    payoff_heading: Node = ""
    notes: tuple[Note, ...] = ()  # these appear with the joints
    highlights: tuple[Highlight, ...] = ()
    # A double tree's other half. Each of its leaves in `meets` is drawn as that leaf of this half.
    mirror: Diagram | None = None
    meets: dict[DiagramNode, DiagramNode] | None = None

    @property
    def has_decisions(self) -> bool:
        return bool(self.nodes[0].kind)

    @property
    def leaves(self) -> list[DiagramNode]:
        return [node for node in self.nodes if not node.children]
