"""A Bayesian network: each cell of a square depends on those above it and to its left. Was the first on, if the last is?"""

import itertools
import sys

import probtree

side, stages = int(sys.argv[1]), []
for cell in range(side * side):
    parents = [cell - 1] * (cell % side > 0) + [cell - side] * (cell >= side)
    given = {
        ", ".join(f"N{parent} = {state}" for parent, state in zip(parents, states, strict=True))
        or "otherwise": {"on": f"{1 + 3 * states.count('on')}/8", "off": "rest"}
        for states in itertools.product(["on", "off"], repeat=len(parents))
    }
    stages.append({"name": f"N{cell}", "given": given})
print(float(probtree.from_dict({"stages": stages}).prob(f"N0 = on | N{side * side - 1} = on")))
