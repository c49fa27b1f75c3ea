"""Trees from facts: unknown branches and counts, solved exactly."""

from probtree.solve.unknowns.completion import completed, facts_that_leave_letters_open

__all__ = ["completed", "facts_that_leave_letters_open"]
