"""A tree as a networkx graph, with the rest of its scenario in the graph's own attributes."""

from __future__ import annotations

import json
from fractions import Fraction

import networkx as nx

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.read.graph import CUT_LOOP, FIELDS
from probtree.read.writer import scenario_fields
from probtree.solve import Solver
from probtree.solve.decisions import DecisionSolver


def graph_of(solver: Solver, depth: int | None) -> nx.DiGraph[int]:
    if depth is not None and not (isinstance(depth, int) and depth >= 0):
        raise ProbtreeError(f"depth must be a whole number, 0 or more, not {depth!r:.40}")
    if isinstance(solver, DecisionSolver) and not solver.condition:
        return _decision_graph(solver, depth)
    with collector_paused():
        tree = solver.expand(depth)
        graph = tree.plain_graph()
        if depth is None and any("fold" in data for data in tree.distinct_nodes):
            graph.graph[CUT_LOOP] = True
        # What the nodes cannot say: the order in time, unreached outcomes, labels, payoffs and questions.
        taken = {(data["step"], data["outcome"]) for data in tree.distinct_nodes}
        rest = tree.scenario._replace(drawn=(), levels=tuple(tree.steps))
        graph.graph[FIELDS] = json.dumps(scenario_fields(rest, keeps_answers=False, taken=taken))
        return graph


def _decision_graph(solver: DecisionSolver, depth: int | None) -> nx.DiGraph[int]:
    """As it is drawn. Its nodes have their payoffs and its order is that of knowing, so neither is stored."""
    tree = solver.decision_tree(depth)
    graph, fields = tree.plain_graph(), scenario_fields(solver.problem._replace(drawn=()))
    for _, data in graph.nodes(data=True):
        data["best"] = ", ".join(data["best"])
    for *_, edge in graph.edges(data=True):
        edge["paid"] = edge["paid"] or Fraction(0)
    kept = {
        key: fields[key] for key in ("title", "text", "language", "let", "goal", "utility") if key in fields
    }
    graph.graph[FIELDS] = json.dumps(kept)
    return graph
