"""How a scenario's unknowns follow from its facts."""

from __future__ import annotations

from probtree.explain.board import TreeBoard


def write_unknowns(board: TreeBoard) -> None:
    scenario = board.solver.scenario
    if scenario.unknowns or any(value is not None for value in scenario.solved):
        from probtree.explain.unknowns.fact_equations import solution_lines  # needs sympy

        board.lines += solution_lines(board.solver, board.numbers)
