import itertools
import sys

import pyagrum as gum

gum.setNumberOfThreads(1)
side, network = int(sys.argv[1]), gum.BayesNet()
for cell in range(side * side):
    parents = [cell - 1] * (cell % side > 0) + [cell - side] * (cell >= side)
    network.add(f"N{cell}", 2)
    for parent in parents:
        network.addArc(parent, cell)
    chances = [(1 + 3 * sum(states)) / 8 for states in itertools.product([0, 1], repeat=len(parents))]
    network.cpt(cell).fillWith([p for on in chances for p in (1 - on, on)])
inference = gum.VariableElimination(network)
inference.setEvidence({side * side - 1: 1})
print(inference.posterior(0)[1])
