import pyagrum as gum

gum.setNumberOfThreads(1)
diagram = gum.fastID("*Plan->Report[3]->*Action->$Gain<-Spring[3]->Report;Plan->Action;Plan->$Price")
diagram.cpt("Spring").fillWith([0.2, 0.3, 0.5])
for spring, (promising, gain) in enumerate([(0.9, 160), (0.6, 20), (0.2, -60)]):
    diagram.cpt("Report")[{"Plan": 0, "Spring": spring}] = [promising, 1 - promising, 0]
    diagram.cpt("Report")[{"Plan": 1, "Spring": spring}] = [0, 0, 1]
    diagram.utility("Gain")[{"Action": 0, "Spring": spring}] = gain
diagram.utility("Gain")[{"Action": 1}] = 0
diagram.utility("Price").fillWith([-5, 0])
inference = gum.ShaferShenoyLIMIDInference(diagram)
inference.makeInference()
print(inference.MEU()["mean"])
