"""Graphviz places the states: `dot` in a row or in layers, and `circo` round a ring."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import networkx as nx

from probtree.errors import ProbtreeError
from probtree.figure.graphviz_calls import calling_graphviz
from probtree.figure.scene import box_around

OTHER_VIEW = "draw a tree, with --depth if it is large"
_INCH = 72

Plan = dict[int, complex]  # the centre of each state, about 1 from its neighbours


def extent(plan: Plan) -> tuple[float, float]:
    box = box_around(tuple((centre.real, centre.imag) for centre in plan.values()))
    return box.width, box.height


def row(states: Sequence[int]) -> Plan:
    return _laid_out(nx.DiGraph(pairwise(states)), "dot")


def layers(graph: nx.DiGraph[int]) -> Plan:
    """A lattice, or a loop in the order in which its states are reached. Only branches to the next layer count."""
    is_lattice = nx.is_directed_acyclic_graph(graph)
    forward = nx.DiGraph((a, b) for a, b in graph.edges if is_lattice or a < b or not graph.out_degree(b))
    layer = {n: index for index, members in enumerate(nx.topological_generations(forward)) for n in members}
    return _laid_out(nx.DiGraph((a, b) for a, b in forward.edges if layer[b] == layer[a] + 1), "dot")


def ring(graph: nx.DiGraph[int]) -> Plan:
    """Turned so that the first two states with a branch back and forth stand side by side."""
    edges = [(a, b) for a, b in graph.edges if a != b]
    plan = _laid_out(nx.DiGraph(edges), "circo")
    first, second = max(edges, key=lambda edge: graph.has_edge(*edge[::-1]))
    turned = {n: (centre - plan[first]) / (plan[second] - plan[first]) for n, centre in plan.items()}
    is_below = sum(turned.values()).imag > 0
    return {n: centre if is_below else centre.conjugate() for n, centre in turned.items()}


def _laid_out(graph: nx.DiGraph[int], program: str) -> Plan:
    try:
        import pygraphviz  # noqa: F401
    except (ImportError, OSError) as error:
        raise ProbtreeError(
            f"--view states needs Graphviz, which cannot be loaded here: {error}",
            hint=f"install pygraphviz and the libraries that it names, or {OTHER_VIEW}",
        ) from None
    # No text, since Graphviz would measure that in whatever fonts it finds.
    graph.graph.update(rankdir="LR", ranksep=0.5, nodesep=0.5, splines=False)
    graph.graph["node"] = {"shape": "circle", "width": 0.5, "label": ""}
    with calling_graphviz(OTHER_VIEW):
        positions = nx.nx_agraph.graphviz_layout(graph, program)
    return {number: complex(x, -y) / _INCH for number, (x, y) in positions.items()}
