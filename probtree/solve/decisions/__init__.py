"""Decisions: the best policy by rollback, the value of information, and the decision tree to draw."""

from probtree.solve.decisions.solver import DecisionSolver

__all__ = ["DecisionSolver"]
