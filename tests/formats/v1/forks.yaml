# yaml-language-server: $schema=probtree.schema.json
title: Every kind of fork
text: |
  A machine makes a part.
  Good parts go on to be packed.
stages:
  - name: Machine
    weights: {old: 1, new: 3}
  - name: Part
    outcomes: [good, usable, scrap]
    given:
      old: [0.7, 0.2, 0.1]
      new: [0.9, 0.08, rest]
  - name: Box
    given:
      scrap: stop
      usable: skip
      old, good: {urn: {Full: 1, empty: 1}}
      otherwise: {weights: {full: 4, empty: 1}}
  - name: Van
    given:
      empty: {branches: [early, late]}
      otherwise: {early: 0, late: rest}
labels: {old: Old machine, Part: Quality, Van = late: Too late}
questions:
  - P(old | scrap)
  - {ask: P(full), text: "Is the box full?", answer: 0.6275, tolerance: 0.001, points: 2}
  - P(early)
  - P(Box = (none))
