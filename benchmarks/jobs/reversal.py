"""16 days of the rain chain, reversed into a networkx tree. Prints the probability of its last branch."""

from pathlib import Path

import probtree

graph = probtree.load(Path(__file__).with_name("chain.yaml"), set={"days": 16}).reverse().to_networkx()
node = 0
while graph[node]:
    node, edge = next(iter(graph[node].items()))
print(len(graph), edge["p"])
