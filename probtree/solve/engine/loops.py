"""A stage that repeats with no bound, solved exactly on its graph of states."""

from __future__ import annotations

from fractions import Fraction
from math import inf

from probtree.errors import ProbtreeError
from probtree.letters import DependsOnLetter, has_letters
from probtree.model.arithmetic import divide
from probtree.solve.engine.limits import MAX_DRAWS_WITH_LETTERS, MAX_LOOP_STATES, endless_states
from probtree.solve.engine.measurement import Weights, add_to
from probtree.solve.engine.state_graph import StateGraph


def through_loop(graph: StateGraph, current: Weights[int]) -> Weights[int]:
    """Removes one state at a time, passing its probability and its incoming edges on to its successors."""
    stage = graph.machine.stage
    counts = (count for fork in graph.machine.forks if fork for count in fork.counts or ())
    formula = next(filter(has_letters, counts), None) if graph.machine.keeps_draws else None
    entries = [number for number in current.numerators if number not in graph.exits]
    inside = graph.closure(entries, MAX_DRAWS_WITH_LETTERS if formula else MAX_LOOP_STATES, inf)
    if inside is None and formula:
        raise DependsOnLetter(formula.names, f"how long the loop of {stage.name} can last depends on")
    if inside is None:
        raise endless_states(stage.name)
    edges = {n: {target: divide(w, graph[n].total) for target, w in graph[n].targets} for n in inside}
    sources: dict[int, set[int]] = {number: set() for number in (*inside, *graph.exits)}
    for number, targets in edges.items():
        for target in targets:
            sources[target].add(number)
    flow = {number: divide(weight, 1) for number, weight in current.numerators.items()}
    for number in _removal_order(edges):
        targets = edges.pop(number)
        escape = 1 - targets.pop(number, 0)
        if not escape and graph.reach == "possible":
            raise ProbtreeError(
                f"the loop of {stage.name} may never end: on some paths, 'until' can no longer come true",
                stage.place,
                "mend 'until', or bound the loop with 'repeat'",
            )
        onward = {target: divide(p, escape) for target, p in targets.items() if escape}
        arriving = flow.pop(number, 0)
        add_to(flow, ((target, arriving * p) for target, p in onward.items()))
        for source in sources.pop(number):
            if source in edges:
                via = edges[source].pop(number)
                add_to(edges[source], ((target, via * p) for target, p in onward.items()))
                for target in onward:
                    sources[target].add(source)
    weights, denominator = Weights.of(flow)
    return Weights(weights, denominator * current.denominator)


def _removal_order(edges: dict[int, dict[int, Fraction]]) -> list[int]:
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
