import sys

import pandas as pd
from cegpy import EventTree

paths = [(plant, verdict) for plant in ("Mutant", "Normal") for verdict in ("Says mutant", "Says normal")]
EventTree(pd.DataFrame(paths, columns=["Plant", "Spell"])).create_figure(sys.argv[1])
