"""A hidden Markov model: was day 75 wet, given on which of 150 days there was an umbrella?"""

import random

import probtree

SCENARIO = """
stages:
  - repeat: 150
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
seen = random.Random(1).choices(["yes", "no"], k=150)
print(float(probtree.loads(SCENARIO).prob(f"Weather[75] = wet | Umbrella = [{', '.join(seen)}]")))
