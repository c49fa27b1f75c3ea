"""Exact probabilities: one forward walk over merged states, and the explicit tree for drawing."""

from probtree.solve.answers import Result, Value
from probtree.solve.engine.process import Split
from probtree.solve.solver import Solver

__all__ = ["Result", "Solver", "Split", "Value"]
