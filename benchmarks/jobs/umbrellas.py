"""A hidden Markov model: was the middle one of N days wet, given on which there was an umbrella?"""

import random
import sys

import probtree

days = int(sys.argv[1])
SCENARIO = """
stages:
  - repeat: DAYS
    stages:
      - name: Weather
        given:
          Weather[-1] = wet: {wet: 0.7, dry: rest}
          Weather[-1] = dry: {wet: 0.4, dry: rest}
          otherwise: [wet, dry]
      - name: Umbrella
        given:
          Weather[-1] = wet: {yes: 0.85, no: rest}
          Weather[-1] = dry: {yes: 0.1, no: rest}
"""
seen = random.Random(1).choices(["yes", "no"], k=days)
tree = probtree.loads(SCENARIO.replace("DAYS", str(days)))
print(float(tree.prob(f"Weather[{days // 2}] = wet | Umbrella = [{', '.join(seen)}]")))
