"""A tree from a networkx graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from probtree.api.loading import from_dict
from probtree.api.tree import Tree

if TYPE_CHECKING:
    import networkx as nx


def from_networkx(graph: nx.DiGraph[Any]) -> Tree:
    """The inverse of `Tree.to_networkx`. Edges carry `p`, and nodes may carry `outcome` and `stage`."""
    from probtree.read.graph import scenario_of_graph  # imports networkx

    return from_dict(scenario_of_graph(graph))
