"""The same job as jobs/reversal.py: lea's joint, then sums over each prefix of the reversed paths."""

from collections import defaultdict
from fractions import Fraction

import lea
import networkx as nx


def day(wet):
    return lea.pmf({"wet": wet, "dry": 1 - wet})


days = [day(Fraction(3, 5))]
for _ in range(15):
    days.append(days[-1].switch({"wet": day(Fraction(2, 3)), "dry": day(Fraction(3, 8))}))
layer = dict(lea.joint(*days[::-1]).calc(sorting=False).pmf_tuple())

graph = nx.DiGraph()
for depth in range(16, 0, -1):
    parents = defaultdict(int)
    for path, joint in layer.items():
        parents[path[:-1]] += joint
    for path, joint in layer.items():
        graph.add_node(path, outcome=path[-1], stage=f"Day[{17 - depth}]", joint=joint)
        graph.add_edge(path[:-1], path, p=joint / parents[path[:-1]])
    layer = parents
print(len(graph), graph.edges[("wet",) * 15, ("wet",) * 16]["p"])
