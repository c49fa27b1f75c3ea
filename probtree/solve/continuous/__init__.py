"""A continuous parameter: closed forms where there are any, and numerical integration elsewhere."""

from probtree.solve.continuous.discretise import as_tree
from probtree.solve.continuous.solver import ContinuousSolver

__all__ = ["ContinuousSolver", "as_tree"]
