"""The explicit tree, expanded only as far as it is shown."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.model.expressions import NONE, Path, Step, Taken
from probtree.model.scenario import Scenario
from probtree.numbers import Number
from probtree.solve.engine.measurement import add_to
from probtree.solve.engine.process import Process, Split

if TYPE_CHECKING:
    import networkx as nx

    from probtree.solve.engine.focus import Focus

MAX_LEAVES = 300_000
MAX_DEPTH = 1000
_LOOP_STEPS = (4, 3, 2)  # an endless loop is drawn to the first of these that gives few enough leaves
_LOOP_LEAVES = 16
_WHOLE_LOOP_LEAVES = 300

Fold = Literal["depth", "focus", "loop"]

_CERTAIN = Number(Fraction(1))
ROOT_STEP = Step(-1, 0)


class Node:
    """A node with the branch that leads to it. `fold` says why the tree goes on unseen after it.

    Ids count in reading order from the root, 0. `derived` marks a branch worked out from facts.
    """

    __slots__ = ("children", "depth", "derived", "fold", "id", "joint", "outcome", "p", "parent", "step")

    def __init__(
        self, parent: Node | None, step: Step, outcome: str, p: Number, joint: Number, derived: bool
    ) -> None:
        self.id = 0
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.step, self.outcome = step, outcome
        self.p, self.joint, self.derived = p, joint, derived
        self.fold: Fold | None = None
        self.children: Sequence[Node] = ()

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
    """How far to expand. `focus` folds what cannot lead to its event."""

    depth: int | None = None
    focus: Focus | None = None
    most_leaves: int = MAX_LEAVES


class ExplicitTree:
    """The nodes in reading order, and the same tree as a networkx graph.

    The graph is built when it is first asked for, since importing networkx takes longer than drawing a figure.
    """

    def __init__(self, scenario: Scenario, nodes: list[Node]) -> None:
        self.scenario, self.nodes, self.root = scenario, nodes, nodes[0]
        self.steps = steps_of(scenario, nodes)

    @property
    def leaves(self) -> list[Node]:
        """Folded nodes among them."""
        return [node for node in self.nodes if not node.children]

    @cached_property
    @collector_paused()
    def graph(self) -> nx.DiGraph[int]:
        """By the nodes' ids. Edges carry `p`, and nodes `outcome`, `stage` and `joint`."""
        import networkx as nx

        names = {step: self.scenario.step_name(step) for step in self.steps}
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_node(0, outcome=None, stage=None, joint=Fraction(1))
        add_node, add_edge = graph.add_node, graph.add_edge
        for node in self.nodes:
            if node.parent:
                add_node(node.id, outcome=node.outcome, stage=names[node.step], joint=node.joint.value)
                add_edge(node.parent.id, node.id, p=node.p.value)
        return graph


def steps_of(scenario: Scenario, nodes: list[Node]) -> list[Step]:
    """The steps that the nodes take, in the order of the scenario's levels."""
    present = {node.step for node in nodes[1:]}
    return [step for step in scenario.levels or sorted(present) if step in present]


@collector_paused()
def expand(scenario: Scenario, process: Process, bounds: Bounds) -> list[Node]:
    """The nodes in reading order."""
    loop_steps = MAX_DEPTH if bounds.depth is not None else _steps_of_loops(scenario, process)

    def fold_at(split: Split, depth: int) -> Fold | None:
        if depth == bounds.depth or _in_loop_past(scenario, split, loop_steps):
            return "loop" if _in_loop_past(scenario, split, 0) else "depth"
        return None

    if count_leaves(bounds.focus or process, bounds.most_leaves, fold_at) > bounds.most_leaves:
        raise too_large(bounds.most_leaves)
    return list(_nodes(process, bounds, fold_at))


def _steps_of_loops(scenario: Scenario, process: Process) -> int:
    """How many steps of an endless loop to show. One that ends by itself, as a best of five does, shows whole."""

    def leaves(steps: int, most: int) -> int:
        return count_leaves(process, most, lambda split, _: _in_loop_past(scenario, split, steps))

    if (
        all(stage.most_steps for stage in scenario.stages)
        or leaves(MAX_DEPTH, _WHOLE_LOOP_LEAVES) <= _WHOLE_LOOP_LEAVES
    ):
        return MAX_DEPTH
    return next(
        (steps for steps in _LOOP_STEPS if leaves(steps, _LOOP_LEAVES) <= _LOOP_LEAVES), _LOOP_STEPS[-1]
    )


def _nodes(process: Process, bounds: Bounds, fold_at: Callable[[Split, int], Fold | None]) -> Iterator[Node]:
    pending: list[tuple[Node, Hashable]] = [
        (Node(None, ROOT_STEP, "", _CERTAIN, _CERTAIN, False), process.start)
    ]
    products = _Products()
    count = 0
    while pending:
        node, state = pending.pop()
        node.id, count = count, count + 1
        yield node
        if (split := shown_split(process, state)) is None:
            continue
        node.fold = fold_at(split, node.depth)
        if bounds.focus and node.parent and not bounds.focus.could_hold_after(node.path):
            node.fold = "focus"
        if node.fold:
            continue
        step, fork, states = split
        node.children = children = []
        for outcome, p in zip(fork.outcomes, fork.probabilities, strict=True):
            joint = products.of(node.joint, p) if node.parent else p
            children.append(Node(node, step, outcome, p, joint, outcome in fork.derived))
        pending += zip(node.children[::-1], states[::-1], strict=True)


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
            # Holding the factors keeps their ids from being reused.
            self._by_identity[key] = product, joint, p
        return self._by_identity[key][0]


def shown_split(process: Process, state: Hashable) -> Split | None:
    """The next fork, past any whose only branch says that the step is not taken."""
    while (split := process.split(state)) and split.fork.outcomes == (NONE,):
        state = split.states[0]
    return split


def count_leaves(process: Process, most: int, fold_at: Callable[[Split, int], object]) -> int:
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


def depth_within(scenario: Scenario, process: Process, most: int) -> int | None:
    """The greatest depth with at most so many leaves; None if the tree needs no folding, or folds its own loop."""
    if count_leaves(process, most, lambda split, _: _in_loop_past(scenario, split, _LOOP_STEPS[-1])) <= most:
        return None
    depths = range(2, min(most, MAX_DEPTH))
    return 1 + bisect(
        depths, most, key=lambda cut: count_leaves(process, most, lambda _, depth: depth == cut)
    )


def _in_loop_past(scenario: Scenario, split: Split, steps: int) -> bool:
    return scenario.stages[split.step.stage].most_steps is None and split.step.position > steps


def too_large(most_leaves: int) -> ProbtreeError:
    return ProbtreeError(
        f"this tree has more than {most_leaves:,} leaves or {MAX_DEPTH:,} levels, the limit for laying it out",
        hint="draw a part with --depth or --focus; queries need no leaves and work at any size",
    )
