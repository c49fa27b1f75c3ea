"""A networkx tree as the keys of a scenario file, for the ordinary reader to validate."""

from __future__ import annotations

import json
from collections.abc import Hashable
from typing import Any, TypeAlias

import networkx as nx

from probtree.errors import ProbtreeError, listing
from probtree.model.expressions import NONE
from probtree.read.nodes import python_text

# Attributes of the graph itself, of types that every graph format can hold.
FIELDS = "scenario"  # JSON: the keys of a scenario file other than `tree`
CUT_LOOP = "cut_loop"  # present where the graph holds only the start of an endless loop

_Graph: TypeAlias = "nx.DiGraph[Hashable]"


def scenario_of_graph(graph: object) -> dict[str, object]:
    if not isinstance(graph, nx.DiGraph) or graph.is_multigraph():
        raise ProbtreeError(f"from_networkx takes a networkx DiGraph, not {type(graph).__name__}")
    if CUT_LOOP in graph.graph:
        raise ProbtreeError(
            "this graph holds only the first steps of an endless loop",
            hint="bound the loop with 'repeat', or choose where it ends with to_networkx(depth=N)",
        )
    root = _root(graph)
    depths = {
        node: depth for depth, layer in enumerate(nx.bfs_layers(graph, [root])) if depth for node in layer
    }
    stages = _attribute(graph, root, "stage") or {node: f"Stage {depth}" for node, depth in depths.items()}
    outcomes = _attribute(graph, root, "outcome") or {node: python_text(node) for node in depths}
    order = _stage_order(graph, stages)
    fields = _stored_fields(graph, order) or {"stages": list(nx.topological_sort(order))}
    levels = {name: level for level, name in enumerate(_level_names(fields))}
    level_of = {root: -1} | {node: levels[stage] for node, stage in stages.items()}
    forks: dict[Hashable, dict[str, object]] = {}
    for node in (*reversed(depths), root):  # children before their parents
        if fork := _fork(graph, node, outcomes, stages, forks):
            for _ in range(level_of[node] + 1, level_of[next(graph.successors(node))]):
                fork = {NONE: {"p": 1, "then": fork}}  # a stage that this path skips
            forks[node] = fork
    return fields | {"tree": forks[root]}


def _root(graph: _Graph) -> Hashable:
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [edge[0] for edge in nx.find_cycle(graph)]
        raise ProbtreeError(
            f"the graph has a cycle through {_listed(cycle)}", hint="for a loop, write a stage with 'until'"
        )
    if not graph.number_of_edges():
        raise ProbtreeError(
            "the graph has no edges", hint="add one for each branch, with its probability 'p'"
        )
    roots = [node for node, parents in graph.in_degree if not parents]
    if len(roots) > 1:
        raise ProbtreeError(
            f"the graph has several roots: {_listed(roots)}", hint="edges must point away from one root"
        )
    for node, parents in graph.in_degree:
        if parents > 1:
            raise ProbtreeError(
                f"the node {node!r} has several parents: {_listed(list(graph.predecessors(node)))}",
                hint="give each path a node of its own, and put its name in the attribute 'outcome'",
            )
    return roots[0]


def _attribute(graph: _Graph, root: Hashable, name: str) -> dict[Hashable, str]:
    """Of every node but the root, or of none."""
    values = {node: data.get(name) for node, data in graph.nodes(data=True) if node != root}
    lacking = [node for node, value in values.items() if value is None]
    if 0 < len(lacking) < len(values):
        raise ProbtreeError(f"the node {lacking[0]!r} has no '{name}', though other nodes have one")
    return {} if lacking else {node: python_text(value) for node, value in values.items()}


def _stage_order(graph: _Graph, stages: dict[Hashable, str]) -> nx.DiGraph[str]:
    """An edge for each stage that follows another on some path."""
    order: nx.DiGraph[str] = nx.DiGraph()
    order.add_nodes_from(stages.values())
    order.add_edges_from(dict.fromkeys((stages[a], stages[b]) for a, b in graph.edges if a in stages))
    if not nx.is_directed_acyclic_graph(order):
        names = [edge[0] for edge in nx.find_cycle(order)]
        raise ProbtreeError(
            f"every path must take the stages in one order, and each at most once: see {_listed(names)}",
            hint=f"number the steps of a repeated stage: {names[0]}[1], {names[0]}[2]",
        )
    return order


def _stored_fields(graph: _Graph, order: nx.DiGraph[str]) -> dict[str, Any] | None:
    """What `to_networkx` stored, unless the graph has been given other stages since."""
    try:
        fields: dict[str, Any] = {
            "stages": list(nx.topological_sort(order)),
            **json.loads(graph.graph[FIELDS]),
        }
        levels = {name: level for level, name in enumerate(_level_names(fields))}
    except (KeyError, TypeError, ValueError):
        return None
    fits = levels.keys() >= set(order) and all(levels[a] < levels[b] for a, b in order.edges)
    return fields if fits else None


def _level_names(fields: dict[str, Any]) -> list[str]:
    return [level if isinstance(level, str) else level["name"] for level in fields["stages"]]


def _fork(
    graph: _Graph,
    node: Hashable,
    outcomes: dict[Hashable, str],
    stages: dict[Hashable, str],
    later: dict[Hashable, dict[str, object]],
) -> dict[str, object]:
    fork: dict[str, object] = {}
    if len(names := sorted({stages[child] for child in graph[node]})) > 1:
        raise ProbtreeError(f"the branches out of {node!r} belong to several stages: {listing(names)}")
    for child, edge in graph[node].items():
        if edge.get("p") is None and not edge.get("is_option"):
            raise ProbtreeError(
                f"the edge from {node!r} to {child!r} has no 'p'", hint="give it the branch's probability"
            )
        if outcomes[child] in fork:
            raise ProbtreeError(f"two branches out of {node!r} have the outcome '{outcomes[child]}'")
        data = graph.nodes[child]
        if child not in later and data.get("kind", "leaf") != "leaf" and "is_option" in edge:
            raise ProbtreeError(f"this decision tree is cut at the node {child!r}", hint="leave out 'depth'")
        branch = {} if edge.get("is_option") else {"p": edge["p"]}
        branch |= {"payoff": data["payoff"]} if "is_option" in edge and "payoff" in data else {}
        fork[outcomes[child]] = branch | ({"then": later.pop(child)} if child in later else {})
    return {"decision": fork} if any(edge.get("is_option") for edge in graph[node].values()) else fork


def _listed(nodes: list[Any]) -> str:
    return listing(map(repr, nodes))
