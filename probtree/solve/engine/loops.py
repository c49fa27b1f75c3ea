"""A stage that repeats with no bound, solved exactly on its graph of states."""

from __future__ import annotations

from math import inf
from typing import Any

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import divide
from probtree.solve.engine.limits import MAX_LOOP_STATES, endless_states
from probtree.solve.engine.measurement import Mass, add_to
from probtree.solve.engine.state_graph import Moves


def through_loop(moves: Moves, mass: Mass) -> Mass:
    """Removes one state at a time, passing its probability and its incoming edges on to its successors."""
    stage = moves.machine.stage
    inside = moves.closure(
        [number for number in mass.weights if number not in moves.exits], MAX_LOOP_STATES, inf
    )
    if inside is None:
        raise endless_states(stage.name)
    edges = {n: {target: divide(w, moves[n].total) for target, w in moves[n].targets} for n in inside}
    sources: dict[int, set[int]] = {number: set() for number in (*inside, *moves.exits)}
    for number, targets in edges.items():
        for target in targets:
            sources[target].add(number)
    flow: dict[int, Any] = dict(mass.weights)
    for number in _removal_order(edges):
        targets = edges.pop(number)
        escape = 1 - targets.pop(number, 0)
        if not escape and moves.reach == "possible":
            raise ProbtreeError(
                f"the loop of {stage.name} may never end: on some paths, 'until' can no longer come true",
                stage.place,
                "mend 'until', or bound the loop with 'repeat'",
            )
        shares = {target: divide(p, escape) for target, p in targets.items() if escape}
        arriving = flow.pop(number, 0)
        add_to(flow, ((target, arriving * share) for target, share in shares.items()))
        for source in sources.pop(number):
            if source in edges:
                via = edges[source].pop(number)
                add_to(edges[source], ((target, via * share) for target, share in shares.items()))
                for target in shares:
                    sources[target].add(source)
    weights, denominator = Mass.of(flow)
    return Mass(weights, denominator * mass.denominator)


def _removal_order(edges: dict[int, dict[int, Any]]) -> list[int]:
    """A strongly connected component at a time, upstream first, so that no edge is added between them."""
    if all(target >= number or target not in edges for number in edges for target in edges[number]):
        return sorted(edges)  # already in that order, which spares the import
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(edges)
    graph.add_edges_from((number, target) for number in edges for target in edges[number] if target in edges)
    components = nx.condensation(graph)
    return [
        n for index in nx.topological_sort(components) for n in sorted(components.nodes[index]["members"])
    ]
