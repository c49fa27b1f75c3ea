import sys

import pyagrum as gum

gum.setNumberOfThreads(1)
diagram, before = gum.InfluenceDiagram(), ()
for n in range(int(sys.argv[1])):
    roll = diagram.addChanceNode(f"Roll{n}", 7)  # 0 once the game is over
    keeps = diagram.addDecisionNode(f"Keeps{n}", 2)
    gain = diagram.addUtilityNode(f"Gain{n}")
    for arc in [(roll, keeps), (roll, gain), (keeps, gain), *((parent, roll) for parent in before)]:
        diagram.addArc(*arc)
    die, over = [0] + [1 / 6] * 6, [1] + [0] * 6
    diagram.cpt(roll).fillWith(over + die * 6 + over * 7 if before else die)
    diagram.utility(gain).fillWith([0] * 7 + list(range(7)))
    before = roll, keeps
inference = gum.ShaferShenoyLIMIDInference(diagram)
inference.makeInference()
print(inference.MEU()["mean"])
