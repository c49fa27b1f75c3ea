"""The equations that a scenario's facts give, and their solution."""

from __future__ import annotations

from probtree.explain.board import TreeBoard
from probtree.notation import message
from probtree.notation.nodes import abridged


def write_unknowns(board: TreeBoard) -> None:
    scenario = board.solver.scenario
    if not scenario.unknowns and all(value is None for value in scenario.solved):
        return
    from probtree.explain.fact_equations import equation_system  # needs sympy

    equations, solution = equation_system(board.solver)
    letters = [
        message("Write {letter} for {event}.", letter=unknown.letter, event=unknown.meaning)
        for unknown in abridged(solution)
        if unknown and unknown.meaning
    ]
    for entry in abridged(equations):
        if entry:
            board.say(*letters, message("On the tree, {fact} says:", fact=entry[0]))
            board.write(*entry[1].sides)
        else:
            board.say(message("The other facts give equations in the same way."))
        letters = []
    board.say(*letters, message("Solve:"))
    for unknown in abridged(solution):
        if unknown:
            board.write(unknown.letter, board.amount(unknown.value))
        else:
            board.leave_gap()
