"""The equations that a scenario's facts give, and their solution."""

from __future__ import annotations

from probtree.explain.board import TreeBoard
from probtree.notation import message
from probtree.notation.nodes import abridged


def write_unknowns(board: TreeBoard) -> None:
    scenario = board.solver.scenario
    if not scenario.solved:
        return
    letters = [
        message("Write {letter} for {event}.", letter=solved.symbol, event=solved.meaning)
        for solved in abridged(scenario.solved)
        if solved and solved.symbol != solved.meaning
    ]
    for entry in abridged(scenario.equations):
        if entry:
            board.say(*letters, message("On the tree, {fact} says:", fact=entry[0]))
            board.write(*entry[1].split(" = "))
        else:
            board.say(message("The other facts give equations in the same way."))
        letters = []
    board.say(*letters, message("Solve:"))
    for solved in abridged(scenario.solved):
        if solved:
            board.write(solved.symbol, board.amount(solved.value))
        else:
            board.leave_gap()
