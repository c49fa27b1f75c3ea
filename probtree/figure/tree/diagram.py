"""What a tree figure shows, as text, before anything is measured or placed."""

from __future__ import annotations

from typing import Literal, NamedTuple

from probtree.figure.markup_formula import Blank, Term
from probtree.figure.scene import Emphasis
from probtree.model.expressions import Path
from probtree.numbers import Shown
from probtree.solve.tree import ExplicitTree

# "more" goes on past the figure's depth; "aside" is off the focus, and may stand for several branches.
Fold = Literal["", "more", "aside"]


class Value(NamedTuple):
    """A number to show, or a box for it. Only in a key does a blank hold its number."""

    shown: Shown
    name: str = ""  # `P(B | A)`
    blank: bool = False

    def terms(self) -> list[Term]:
        if self.blank:
            return [self.name and f"{self.name} =", Blank(str(self.shown))]
        return [f"{self.name} {self.shown.equated}" if self.name else str(self.shown)]


class Row(NamedTuple):
    """What follows a leaf."""

    name: str  # `P(A, B)`
    working: str  # `0.6 × 2/3`
    value: Shown  # `0.4`, or `6/110 = 3/55`
    payoff: str = ""
    blank: bool = False


class Correction(NamedTuple):
    """A wrong number on a branch of a student's tree."""

    written: str
    follows: bool = False  # from an earlier error, and is no new one


class Twig:
    """The text of a node of `tree`, and of the branch to it. Only a merged stub stands for several `nodes`."""

    def __init__(
        self, id: str, parent: Twig | None, level: int, tree: ExplicitTree, nodes: tuple[int, ...]
    ) -> None:
        self.id, self.parent, self.level, self.tree, self.nodes = id, parent, level, tree, nodes
        data = tree[nodes[0]]
        self.step, self.outcome, self.joint = data["step"], data["outcome"], data["joint"]
        self.number = tree.edge_to(nodes[0])["p"] if data["depth"] else self.joint
        self.children: list[Twig] = []
        self.fold: Fold = ""
        self.label = ""
        self.symbol = ""  # the short name that formulas use, where the label is another
        self.branch: Value | None = None
        self.below: Value | None = None  # under the label: a count, or a double tree's joint
        self.row: Row | None = None
        self.tooltip = ""
        self.derived = False
        self.correction: Correction | None = None
        if parent:
            parent.children.append(self)

    @property
    def path(self) -> Path:
        return self.tree.path(self.nodes[0])

    @property
    def paths(self) -> list[Path]:
        return [self.tree.path(node) for node in self.nodes]

    @property
    def is_folded(self) -> bool:
        return any(map(self.tree.is_folded, self.nodes))


class Note(NamedTuple):
    """Working under the tree: sums, and the answers that they lead to."""

    sums: list[list[Term]]
    answers: list[list[Term]]

    @classmethod
    def line(cls, *terms: Term) -> Note:
        return cls([], [list(terms)])


class Highlight(NamedTuple):
    leaves: dict[Twig, Emphasis]
    note: Note


class Diagram(NamedTuple):
    twigs: list[Twig]  # depth first
    headings: list[str]  # of level 1 and on
    title: str = ""
    result_heading: str = ""
    payoff_heading: str = ""
    notes: tuple[Note, ...] = ()  # these appear with the joints
    highlights: tuple[Highlight, ...] = ()
    # A double tree's other half. Each of its leaves in `meets` is drawn as that leaf of this half.
    mirror: Diagram | None = None
    meets: dict[Twig, Twig] | None = None

    @property
    def leaves(self) -> list[Twig]:
        return [twig for twig in self.twigs if not twig.children]
