"""The explicit tree: a networkx graph, expanded only as far as it is shown."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Literal, NamedTuple, NotRequired, TypedDict, cast

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.letters import exported
from probtree.model.expressions import NONE, Path, Step, Taken
from probtree.model.scenario import Scenario
from probtree.numbers import Number
from probtree.solve.engine.focus import Focus
from probtree.solve.engine.process import Process, Split
from probtree.solve.traversal import traverse

if TYPE_CHECKING:
    import networkx as nx

MAX_LEAVES = 300_000
MAX_DEPTH = 1000
WHOLE_LOOP_LEAVES = 300  # a loop with no more than this ends by itself, as a best of five does
_LOOP_STEPS = (4, 3, 2)  # an endless loop is drawn to the first of these that gives few enough leaves
_LOOP_LEAVES = 16

ROOT = 0
ROOT_STEP = Step(-1, 0)

FoldReason = Literal["depth", "focus", "loop"]
FoldTest = Callable[[Split, int], FoldReason | bool | None]  # of a fork and its depth


class NodeData(TypedDict):
    step: Step
    outcome: str
    depth: int
    joint: Number
    fold: NotRequired[FoldReason]  # why the tree goes on unseen after the node


class EdgeData(TypedDict):
    p: Number
    derived: bool  # worked out from facts, or as the rest


class Bounds(NamedTuple):
    """How far to expand. `focus` folds what cannot lead to its event."""

    depth: int | None = None
    focus: Focus | None = None
    most_leaves: int = MAX_LEAVES


class ExplicitTree:
    """Typed access to `graph`, whose nodes count in reading order from the root, 0."""

    def __init__(self, scenario: Scenario, graph: nx.DiGraph[int]) -> None:
        self.scenario, self.graph = scenario, graph

    def __getitem__(self, node: int) -> NodeData:
        return cast(NodeData, self.graph.nodes[node])

    def items(self) -> Iterator[tuple[int, NodeData]]:
        return cast("Iterator[tuple[int, NodeData]]", iter(self.graph.nodes(data=True)))

    def parent(self, node: int) -> int:
        return next(self.graph.predecessors(node))

    def edge_to(self, node: int) -> EdgeData:
        return cast(EdgeData, self.graph.get_edge_data(self.parent(node), node))

    def is_folded(self, node: int) -> bool:
        return "fold" in self[node]

    def path(self, node: int) -> Path:
        taken = []
        while node != ROOT:
            data, node = self[node], self.parent(node)
            taken.append(Taken(data["step"], data["outcome"]))
        return tuple(reversed(taken))

    @cached_property
    def leaves(self) -> list[int]:
        """Folded nodes among them."""
        return [node for node, children in self.graph.adjacency() if not children]

    @cached_property
    def steps(self) -> list[Step]:
        """Those that some node takes, in the order of the scenario's levels."""
        present = {data["step"] for _, data in self.items()} - {ROOT_STEP}
        levels = self.scenario.levels or sorted(present, key=self.scenario.time_of)
        return [step for step in levels if step in present]

    def leaf_paths(self) -> Iterator[tuple[list[NodeData], Number]]:
        """For each leaf, the nodes from the first branch down to it, and its joint. The list is reused."""
        leaves = set(self.leaves)
        nodes: list[NodeData] = []
        for node, data in self.items():
            if node != ROOT:
                nodes[data["depth"] - 1 :] = [data]
            if node in leaves:
                yield nodes, data["joint"]

    def into_plain_graph(self) -> nx.DiGraph[int]:
        """The graph with names and fractions for attributes. It is changed in place, which ends this tree's use."""
        names = {step: self.scenario.step_name(step) for step in self.steps}
        for _, data in self.graph.nodes(data=True):
            data["stage"], data["joint"] = names.get(data.pop("step")), exported(data["joint"].value)
            del data["depth"]
            data.pop("fold", None)
        self.graph.nodes[ROOT]["outcome"] = None
        for _, edges in self.graph.adjacency():
            for edge in edges.values():
                edge["p"] = exported(edge["p"].value)
                del edge["derived"]
        return self.graph


@collector_paused()
def expand(scenario: Scenario, process: Process, bounds: Bounds) -> ExplicitTree:
    import networkx as nx

    loop_steps = MAX_DEPTH if bounds.depth is not None else _steps_of_loops(scenario, process)

    def fold_at(split: Split, depth: int) -> FoldReason | None:
        if depth == bounds.depth or _in_loop_past(scenario, split, loop_steps):
            return "loop" if _in_loop_past(scenario, split, 0) else "depth"
        return None

    if not has_at_most(bounds.focus or process, bounds.most_leaves, fold_at):
        raise ProbtreeError(
            f"this tree has more than {bounds.most_leaves:,} leaves or {MAX_DEPTH:,} levels, the limit for laying it out",
            hint="draw a part with --depth or --focus; queries need no leaves and work at any size",
        )
    nodes, edges = _nodes_and_edges(process, bounds.focus, fold_at)
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(nodes)))
    for attributes, data in zip(graph.nodes.values(), nodes, strict=True):
        attributes.update(data)  # quicker than giving add_nodes_from the pairs
    graph.add_edges_from(cast("list[tuple[int, int, dict[str, object]]]", edges))
    return ExplicitTree(scenario, graph)


def whole_tree(scenario: Scenario, process: Process, most_leaves: int) -> ExplicitTree:
    """Every node of a tree that has an end."""
    for stage in scenario.stages:
        if stage.most_steps is None and not has_at_most(process, most_leaves):
            raise ProbtreeError(
                f"the loop of {stage.name} has no bound, so its tree has no last level",
                stage.place,
                "add 'repeat' for the most steps",
            )
    return expand(scenario, process, Bounds(depth=-1, most_leaves=most_leaves))


def _steps_of_loops(scenario: Scenario, process: Process) -> int:
    """How many steps of an endless loop to show. One that ends by itself shows whole."""

    def fits(steps: int) -> bool:
        return has_at_most(process, _LOOP_LEAVES, lambda split, _: _in_loop_past(scenario, split, steps))

    if all(stage.most_steps for stage in scenario.stages) or has_at_most(process, WHOLE_LOOP_LEAVES):
        return MAX_DEPTH
    return next(filter(fits, _LOOP_STEPS), _LOOP_STEPS[-1])


def _nodes_and_edges(
    process: Process, focus: Focus | None, fold_at: Callable[[Split, int], FoldReason | None]
) -> tuple[list[NodeData], list[tuple[int, int, EdgeData]]]:
    """In reading order, which numbers the nodes."""
    nodes: list[NodeData] = []
    edges: list[tuple[int, int, EdgeData]] = []
    products: dict[Hashable, Number] = {}  # a large tree multiplies the same few numbers many times

    def children(visit: _Visit) -> list[_Visit]:
        state, data, _, _, path = visit
        if (split := shown_split(process, state)) is None:
            return []
        node, depth, before = len(nodes) - 1, data["depth"], data["joint"]
        if fold := "focus" if focus and path and not focus.could_hold_after(path) else fold_at(split, depth):
            data["fold"] = fold
            return []
        step, derived, before_key = split.step, split.fork.derived, _number_key(before)
        visits: list[_Visit] = []
        for outcome, p, after in split.branches():
            if (joint := products.get(key := (before_key, _number_key(p))) if depth else p) is None:
                joint = products[key] = before.times(p)
            child: NodeData = {"step": step, "outcome": outcome, "depth": depth + 1, "joint": joint}
            edge: EdgeData = {"p": p, "derived": outcome in derived}
            visits.append((after, child, node, edge, (*path, Taken(step, outcome)) if focus else ()))
        return visits

    root: NodeData = {"step": ROOT_STEP, "outcome": "", "depth": 0, "joint": Number(Fraction(1))}
    start: _Visit = process.start, root, ROOT, None, ()
    for node, (_, data, parent, edge, _) in enumerate(traverse(start, children, depth_first=True)):
        nodes.append(data)
        if edge:
            edges.append((parent, node, edge))
    return nodes, edges


# A state, its node, that node's parent, the edge between them, and the path if a focus needs it.
_Visit = tuple[Hashable, NodeData, int, EdgeData | None, Path]


def _number_key(number: Number) -> Hashable:
    """Equal for equal numbers, and far quicker to hash than a Fraction."""
    return number.value.as_integer_ratio(), number[1:]


def shown_split(process: Process, state: Hashable) -> Split | None:
    """The next fork, past any whose only branch says that the step is not taken."""
    while (split := process.split(state)) and split.fork.outcomes == (NONE,):
        (state,) = split.states
    return split


def has_at_most(process: Process, most_leaves: int, fold_at: FoldTest | None = None) -> bool:
    """Whether the tree keeps within so many leaves, and MAX_DEPTH. Merged states make it quick at any size."""
    leaves = 1

    def following(layered: _Layered) -> list[_Layered]:
        nonlocal leaves
        state, depth, paths = layered
        if (split := shown_split(process, state)) is None or (fold_at and fold_at(split, depth)):
            return []
        leaves += paths * (len(split.states) - 1)
        return [(after, depth + 1, paths) for after in split.states]

    start: _Layered = process.start, 0, 1
    merged = traverse(start, following, key=itemgetter(0, 1), merge=_with_paths_of)
    return all(leaves <= most_leaves and depth <= MAX_DEPTH for _, depth, _ in merged)


_Layered = tuple[Hashable, int, int]  # a state, its depth, and the number of paths that lead there


def _with_paths_of(first: _Layered, second: _Layered) -> _Layered:
    (state, depth, paths), (_, _, more) = first, second
    return state, depth, paths + more


def depth_within(scenario: Scenario, process: Process, most: int) -> int | None:
    """The greatest depth with at most so many leaves; None if the tree needs no folding, or folds its own loop."""
    if has_at_most(process, most, lambda split, _: _in_loop_past(scenario, split, _LOOP_STEPS[-1])):
        return None
    depths = range(2, min(most, MAX_DEPTH))
    return 1 + bisect(
        depths, False, key=lambda cut: not has_at_most(process, most, lambda _, depth: depth == cut)
    )


def _in_loop_past(scenario: Scenario, split: Split, steps: int) -> bool:
    return scenario.stages[split.step.stage].most_steps is None and split.step.position > steps
