import pyagrum as gum

network = gum.fastBN("M->D")
network.cpt("M").fillWith([0.999, 0.001])
network.cpt("D").fillWith([0.98, 0.02, 0.01, 0.99])
inference = gum.VariableElimination(network)
inference.setEvidence({"D": 1})
print(inference.posterior("M")[1])
