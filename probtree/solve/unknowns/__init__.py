"""Trees from facts: unknown branches and counts, solved exactly."""

from probtree.solve.unknowns.completion import completed

__all__ = ["completed"]
