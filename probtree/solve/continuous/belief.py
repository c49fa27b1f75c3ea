"""The former name of `Density`, which `explain` imports."""

from probtree.solve.continuous.density import Density as Belief

__all__ = ["Belief"]
