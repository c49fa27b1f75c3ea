"""Simulated counts on a tree."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.what_if import runs_note
from probtree.figure.formula import Styled
from probtree.figure.theme import Theme
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import Note, NumberLabel
from probtree.notation import message
from probtree.notation.equations import ending
from probtree.notation.nodes import spaced
from probtree.notation.policy import headcount


def observed_counts(content: Content, theme: Theme) -> Note:
    """Put under each node the number of runs that reach it. Returns the line that says so."""
    from probtree.solve.simulation import Simulation  # imports numpy

    simulation = Simulation(content.solver, content.options.simulate or 0, content.options.seed)
    root, *others = content.nodes
    counts = simulation.counts_along([path for node in others for path in node.paths])
    for node in content.nodes:
        count = simulation.count if node is root else sum(counts[path] for path in node.paths)
        node.below = NumberLabel(ending(headcount(Fraction(count))))
    key = spaced(
        runs_note(simulation.count, simulation.seed), message("Each count is of the runs that came that way.")
    )
    return Note.line(Styled(key, theme.muted))
