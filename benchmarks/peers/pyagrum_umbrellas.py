import random
import sys

import pyagrum as gum

gum.setNumberOfThreads(1)
seen = random.Random(1).choices([0, 1], k=int(sys.argv[1]))
network, days = gum.BayesNet(), []
for day in range(len(seen)):
    days.append(weather := network.add(f"W{day}", 2))
    if day:
        network.addArc(days[-2], weather)
    network.cpt(weather).fillWith([0.7, 0.3, 0.4, 0.6] if day else [0.5, 0.5])
inference = gum.VariableElimination(network)
for weather, umbrella in zip(
    days, seen, strict=True
):  # likelihoods are quicker than a node for each umbrella
    inference.addEvidence(weather, [0.15, 0.9] if umbrella else [0.85, 0.1])
print(inference.posterior(days[len(days) // 2 - 1])[0])
