"""Trees from facts: unknown branches and counts, solved exactly."""

from probtree.solve.facts.completion import completed

__all__ = ["completed"]
