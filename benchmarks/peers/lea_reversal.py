"""The same job as jobs/reversal.py: lea's joint, then sums over each prefix of the reversed paths."""

import sys
from collections import defaultdict
from fractions import Fraction

import lea


def day(wet):
    return lea.pmf({"wet": wet, "dry": 1 - wet})


days = [day(Fraction(3, 5))]
for _ in range(15):
    days.append(days[-1].switch({"wet": day(Fraction(2, 3)), "dry": day(Fraction(3, 8))}))
layer = dict(lea.joint(*days[::-1]).calc(sorting=False).pmf_tuple())

branches = []
for _ in range(16):
    parents = defaultdict(int)
    for path, joint in layer.items():
        parents[path[:-1]] += joint
    branches += [(path, joint, joint / parents[path[:-1]]) for path, joint in layer.items()]
    layer = parents

if "graph" in sys.argv:
    import networkx as nx

    graph = nx.DiGraph()
    for path, joint, p in branches:
        graph.add_node(path, outcome=path[-1], stage=f"Day[{17 - len(path)}]", joint=joint)
        graph.add_edge(path[:-1], path, p=p)
print(1 + len(branches), next(p for path, _, p in branches if "dry" not in path))
