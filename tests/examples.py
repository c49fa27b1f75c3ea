"""The scenarios that probtree ships."""

from pathlib import Path

import probtree

ROOT = Path(__file__).parents[1]
TREES = ROOT / "trees"


def example(name):
    return probtree.load(TREES / f"{name}.yaml")
