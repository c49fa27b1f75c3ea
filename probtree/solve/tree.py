"""The explicit tree: a networkx graph, expanded only as far as it is shown."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Literal, NamedTuple, NotRequired, TypedDict, cast

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.letters import exported
from probtree.model.arithmetic import ONE
from probtree.model.expressions import NONE, Path, Step, Taken
from probtree.model.scenario import Fork, Scenario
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


Edge = tuple[int, int, EdgeData]  # a parent, its child, and the branch between them


class ExplicitTree:
    """Typed access to `graph`, whose nodes count in reading order from the root, 0. Like nodes may share their data."""

    def __init__(self, scenario: Scenario, nodes: Sequence[NodeData], edges: Sequence[Edge]) -> None:
        self.scenario, self._nodes, self._edges = scenario, nodes, edges

    @cached_property
    def graph(self) -> nx.DiGraph[int]:
        return _digraph(self._nodes, self._edges)

    def __getitem__(self, node: int) -> NodeData:
        return self._nodes[node]

    def items(self) -> Iterator[tuple[int, NodeData]]:
        return enumerate(self._nodes)

    @cached_property
    def distinct_nodes(self) -> Collection[NodeData]:
        return {id(data): data for data in self._nodes}.values()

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
        return in_level_order(self.scenario, {data["step"] for data in self.distinct_nodes} - {ROOT_STEP})

    def leaf_paths(self) -> Iterator[tuple[list[NodeData], Number]]:
        """For each leaf, the nodes from the first branch down to it, and its joint. The list is reused."""
        leaves = set(self.leaves)
        nodes: list[NodeData] = []
        for node, data in self.items():
            if node != ROOT:
                nodes[data["depth"] - 1 :] = [data]
            if node in leaves:
                yield nodes, data["joint"]

    def plain_graph(self) -> nx.DiGraph[int]:
        """A new graph, with names and fractions for attributes."""
        names = {step: self.scenario.step_name(step) for step in self.steps}
        nodes = {
            id(data): {
                "outcome": data["outcome"] if data["depth"] else None,
                "joint": exported(data["joint"].value),
                "stage": names.get(data["step"]),
                **_extras(data, NodeData),
            }
            for data in self.distinct_nodes
        }
        distinct = {id(edge): edge for _, _, edge in self._edges}
        edges = {key: {"p": exported(e["p"].value), **_extras(e, EdgeData)} for key, e in distinct.items()}
        return _digraph(
            [nodes[id(data)] for data in self._nodes],
            ((parent, child, edges[id(edge)]) for parent, child, edge in self._edges),
        )


def _extras(data: Mapping[str, object], kind: type) -> dict[str, object]:
    """What a decision tree adds."""
    return {name: value for name, value in data.items() if name not in kind.__annotations__}


@collector_paused()
def _digraph(
    nodes: Sequence[Mapping[str, object]], edges: Iterable[tuple[int, int, Mapping[str, object]]]
) -> nx.DiGraph[int]:
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(nodes)))
    for attributes, data in zip(graph.nodes.values(), nodes, strict=True):
        attributes.update(data)  # quicker than giving add_nodes_from the pairs
    graph.add_edges_from(cast("Iterable[tuple[int, int, dict[str, object]]]", edges))
    return graph


def in_level_order(scenario: Scenario, steps: set[Step]) -> list[Step]:
    return [step for step in scenario.levels or sorted(steps, key=scenario.time_of) if step in steps]


@collector_paused()
def expand(scenario: Scenario, process: Process, bounds: Bounds) -> ExplicitTree:
    loop_steps = MAX_DEPTH if bounds.depth is not None else _steps_of_loops(scenario, process)

    def fold_at(split: Split, depth: int) -> FoldReason | None:
        if depth == bounds.depth or _in_loop_past(scenario, split, loop_steps):
            return "loop" if _in_loop_past(scenario, split, 0) else "depth"
        return None

    _require_room(scenario, bounds.focus or process, bounds.most_leaves, fold_at)
    return ExplicitTree(scenario, *_nodes_and_edges(process, bounds.focus, fold_at))


def whole_tree(scenario: Scenario, process: Process, most_leaves: int) -> ExplicitTree:
    """Every node of a tree that has an end."""
    require_whole(scenario, process, most_leaves)
    return ExplicitTree(scenario, *_nodes_and_edges(process, None, lambda _split, _depth: None))


def require_whole(scenario: Scenario, process: Process, most_leaves: int) -> None:
    for stage in scenario.stages:
        if stage.most_steps is None and not has_at_most(process, most_leaves):
            raise ProbtreeError(
                f"the loop of {stage.name} has no bound, so its tree has no last level",
                stage.place,
                "add 'repeat' for the most steps",
            )
    _require_room(scenario, process, most_leaves)


def _require_room(scenario: Scenario, process: Process, most: int, fold_at: FoldTest | None = None) -> None:
    drawn_leaves = 1 + sum(len(fork.children) - 1 for fork in scenario.drawn)
    if scenario.drawn and drawn_leaves <= most and len(scenario.levels) <= MAX_DEPTH:
        return
    if not has_at_most(process, most, fold_at):
        raise ProbtreeError(
            f"this tree has more than {most:,} leaves or {MAX_DEPTH:,} levels, the limit for laying it out",
            hint="draw a part with --depth or --focus; queries need no leaves and work at any size",
        )


def _steps_of_loops(scenario: Scenario, process: Process) -> int:
    """How many steps of an endless loop to show. One that ends by itself shows whole."""

    def fits(steps: int) -> bool:
        return has_at_most(process, _LOOP_LEAVES, lambda split, _: _in_loop_past(scenario, split, steps))

    if all(stage.most_steps for stage in scenario.stages) or has_at_most(process, WHOLE_LOOP_LEAVES):
        return MAX_DEPTH
    return next(filter(fits, _LOOP_STEPS), _LOOP_STEPS[-1])


@collector_paused()
def _nodes_and_edges(
    process: Process, focus: Focus | None, fold_at: Callable[[Split, int], FoldReason | None]
) -> tuple[list[NodeData], list[Edge]]:
    """In reading order, which numbers the nodes."""
    nodes: list[NodeData] = []
    edges: list[Edge] = []
    branches = _Branches()

    def children(visit: _Visit) -> list[_Visit]:
        state, (data, _), _, path = visit
        if (split := shown_split(process, state)) is None:
            return []
        is_aside = focus and path and not focus.could_hold_after(path)
        if fold := "focus" if is_aside else fold_at(split, data["depth"]):
            nodes[-1] = {**data, "fold": fold}
            return []
        node = len(nodes) - 1
        return [
            (after, branch, node, (*path, Taken(split.step, branch[0]["outcome"])) if focus else ())
            for after, branch in zip(split.states, branches.after(data, split), strict=True)
        ]

    root: NodeData = {"step": ROOT_STEP, "outcome": "", "depth": 0, "joint": ONE}
    start: _Visit = process.start, (root, None), ROOT, ()
    for node, (_, (data, edge), parent, _) in enumerate(traverse(start, children, depth_first=True)):
        nodes.append(data)
        if edge:
            edges.append((parent, node, edge))
    return nodes, edges


_Branch = tuple[NodeData, EdgeData | None]  # a node, and the edge to it
_Visit = tuple[Hashable, _Branch, int, Path]  # with its state, its parent, and the path if a focus needs it


class _Branches:
    """A large tree has the same few forks after the same few joints, so it shares their data."""

    def __init__(self) -> None:
        self._products: dict[Hashable, Number] = {}
        self._known: dict[Hashable, tuple[Fork, list[_Branch]]] = {}  # holding a fork keeps its id in use

    def after(self, parent: NodeData, split: Split) -> list[_Branch]:
        step, fork, _ = split
        before, depth = parent["joint"], parent["depth"] + 1
        if (known := self._known.get(key := (id(before), depth, step, id(fork)))) is None:
            joints = (
                fork.probabilities if depth == 1 else [self._times(before, p) for p in fork.probabilities]
            )
            branches: list[_Branch] = [
                (
                    {"step": step, "outcome": outcome, "depth": depth, "joint": joint},
                    {"p": p, "derived": outcome in fork.derived},
                )
                for outcome, p, joint in zip(fork.outcomes, fork.probabilities, joints, strict=True)
            ]
            known = self._known[key] = fork, branches
        return known[1]

    def _times(self, before: Number, p: Number) -> Number:
        if (joint := self._products.get(key := (_number_key(before), _number_key(p)))) is None:
            joint = before.times(p)
            joint = self._products[key] = self._products.setdefault(_number_key(joint), joint)
        return joint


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
