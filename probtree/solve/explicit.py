"""The explicit tree: a networkx graph, expanded only as far as it is shown."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.expressions import NONE, Path, Step, Taken
from probtree.model.scenario import Scenario
from probtree.numbers import Number
from probtree.solve.probe import add_to
from probtree.solve.process import Process, Split

if TYPE_CHECKING:
    import networkx as nx

MAX_LEAVES = 300_000
MAX_DEPTH = 1000
_LOOP_STEPS = (4, 3, 2)  # an endless loop is drawn to the first of these that gives few enough leaves
_LOOP_LEAVES = 16

Fold = Literal["depth", "focus", "loop"]

_CERTAIN = Number(Fraction(1))
ROOT_STEP = Step(-1, 0)


class Node:
    """A node with the branch that leads to it. `fold` says why the tree goes on unseen after it.

    Ids count in reading order from the root, 0. `derived` marks a branch worked out from facts.
    """

    __slots__ = ("depth", "derived", "fold", "id", "joint", "outcome", "p", "parent", "step")

    def __init__(
        self, parent: Node | None, step: Step, outcome: str, p: Number, joint: Number, derived: bool
    ) -> None:
        self.id = 0
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.step, self.outcome = step, outcome
        self.p, self.joint, self.derived = p, joint, derived
        self.fold: Fold | None = None

    @property
    def lineage(self) -> list[Node]:
        """The nodes from the first branch down to this one."""
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    @property
    def path(self) -> Path:
        return tuple([Taken(node.step, node.outcome) for node in self.lineage])


class Bounds(NamedTuple):
    """How far to expand. `keeps` says whether the tree after a path is worth showing."""

    depth: int | None = None
    keeps: Callable[[Path], bool] | None = None
    most_leaves: int = MAX_LEAVES


class ExplicitTree:
    """`graph` has the nodes' ids. Its edges carry `p`, and its nodes `outcome`, `stage` and `joint`."""

    def __init__(self, scenario: Scenario, nodes: list[Node]) -> None:
        import networkx as nx

        self.nodes, self.root = nodes, nodes[0]
        present = {node.step for node in nodes[1:]}
        self.steps = [step for step in scenario.levels or sorted(present) if step in present]
        names = {step: scenario.step_name(step) for step in present}
        self.graph: nx.DiGraph[int] = nx.DiGraph()
        self.graph.add_node(0, outcome=None, stage=None, joint=Fraction(1))
        add_node, add_edge = self.graph.add_node, self.graph.add_edge
        for node in nodes:
            if node.parent:
                add_node(node.id, outcome=node.outcome, stage=names[node.step], joint=node.joint.value)
                add_edge(node.parent.id, node.id, p=node.p.value)

    def children(self, node: Node) -> list[Node]:
        return [self.nodes[child] for child in self.graph.successors(node.id)]

    @property
    def leaves(self) -> list[Node]:
        """Folded nodes among them."""
        return [self.nodes[id_] for id_, children in self.graph.adjacency() if not children]


def expand(scenario: Scenario, process: Process, bounds: Bounds) -> list[Node]:
    """The nodes in reading order."""
    endless = {index for index, stage in enumerate(scenario.stages) if stage.most_steps is None}
    loop_steps = MAX_DEPTH

    def fold_at(split: Split, depth: int) -> Fold | None:
        is_loop = split.step.stage in endless
        if depth == bounds.depth or (is_loop and split.step.position > loop_steps):
            return "loop" if is_loop else "depth"
        return None

    if endless and bounds.depth is None:
        for loop_steps in _LOOP_STEPS:  # noqa: B007 (fold_at reads it)
            if count_leaves(process, _LOOP_LEAVES, fold_at) <= _LOOP_LEAVES:
                break
    if bounds.keeps is None and count_leaves(process, bounds.most_leaves, fold_at) > bounds.most_leaves:
        raise too_large(bounds.most_leaves)
    return list(_nodes(process, bounds, fold_at))


def _nodes(process: Process, bounds: Bounds, fold_at: Callable[[Split, int], Fold | None]) -> Iterator[Node]:
    pending: list[tuple[Node, Hashable]] = [
        (Node(None, ROOT_STEP, "", _CERTAIN, _CERTAIN, False), process.start)
    ]
    products = _Products()
    count, leaves = 0, 1
    while pending:
        node, state = pending.pop()
        node.id, count = count, count + 1
        yield node
        if (split := shown_split(process, state)) is None:
            continue
        node.fold = fold_at(split, node.depth)
        if bounds.keeps and node.parent and not bounds.keeps(node.path):
            node.fold = "focus"
        if node.fold:
            continue
        step, fork, states = split
        leaves += len(states) - 1
        if leaves > bounds.most_leaves or node.depth >= MAX_DEPTH:
            raise too_large(bounds.most_leaves)
        for branch in reversed(range(len(states))):
            outcome, p = fork.outcomes[branch], fork.probabilities[branch]
            joint = products.of(node.joint, p) if node.parent else p
            pending.append((Node(node, step, outcome, p, joint, outcome in fork.derived), states[branch]))


class _Products:
    """A large tree multiplies the same few numbers again and again."""

    def __init__(self) -> None:
        self._by_identity: dict[tuple[int, int], tuple[Number, Number, Number]] = {}
        self._by_value: dict[Hashable, Number] = {}

    def of(self, joint: Number, p: Number) -> Number:
        key = id(joint), id(p)
        if key not in self._by_identity:
            product = joint.times(p)
            product = self._by_value.setdefault((product.value.as_integer_ratio(), product[1:]), product)
            self._by_identity[key] = (
                product,
                joint,
                p,
            )  # holding the factors keeps their ids from being reused
        return self._by_identity[key][0]


def shown_split(process: Process, state: Hashable) -> Split | None:
    """The next fork, past any whose only branch says that the step is not taken."""
    while (split := process.split(state)) and split.fork.outcomes == (NONE,):
        state = split.states[0]
    return split


def count_leaves(process: Process, most: int, fold_at: Callable[[Split, int], Fold | None]) -> int:
    """The number of leaves, or any number above `most`. Merged states make it quick at any size."""
    layer: dict[Hashable, int] = {process.start: 1}
    leaves = 1
    for depth in range(MAX_DEPTH + 1):
        following: dict[Hashable, int] = {}
        for state, paths in layer.items():
            if (split := shown_split(process, state)) and not fold_at(split, depth):
                add_to(following, [(after, paths) for after in split.states])
                leaves += paths * (len(split.states) - 1)
                if leaves > most:
                    return leaves
        if not (layer := following):
            return leaves
    return most + 1


def too_large(most_leaves: int) -> ProbtreeError:
    return ProbtreeError(
        f"this tree has more than {most_leaves:,} leaves or {MAX_DEPTH:,} levels, the limit for laying it out",
        hint="draw a part with --depth or --focus; queries need no leaves and work at any size",
    )
