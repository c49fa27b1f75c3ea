import pyagrum as gum

gum.setNumberOfThreads(1)
diagram, amounts = gum.fastID("*Order[200]->$Gain<-Demand[200]"), range(1, 201)
diagram.cpt("Demand").fillWith(1 / 200)
diagram.utility("Gain").fillWith(
    [5 * min(order, demand) - 2 * order for demand in amounts for order in amounts]
)
inference = gum.ShaferShenoyLIMIDInference(diagram)
inference.makeInference()
print(inference.MEU()["mean"])
