"""A loop with no bound, worked out from one equation for each of its states."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import TreeBoard
from probtree.explain.distribution_entries import value_event
from probtree.explain.path_names import branch_name
from probtree.model.expressions import ALWAYS, Aggregate, Event, Step, Summary
from probtree.notation import Node, message
from probtree.notation.nodes import Subscripted, joined, product, spaced, total, whole
from probtree.solve.paths import Paths
from probtree.solve.states.loop_states import LoopState, loop_states

_MOST_UNKNOWNS = 8


def write_loop_probability(board: TreeBoard, event: Event) -> bool:
    """False where there is no loop, or too large a one."""
    states = loop_states(Paths(board.solver, ALWAYS, event))
    if not 0 < len(states) <= _MOST_UNKNOWNS:
        return False
    board.say(message("A path can come back to where it stood, so name the probability from there on:"))
    board.write(board.name(event), _write_equations(board, states, "x"), result=board.probability(event))
    return True


def write_loop_mean(board: TreeBoard, quantity: Aggregate, mean: Summary) -> bool:
    """False where there is no loop, or too large a one."""
    paths = Paths(board.solver, ALWAYS, value_event(quantity, Fraction(0)))
    states = loop_states(paths, lambda branch: gain(board, quantity, branch.step, branch.outcomes[0]))
    if not 0 < len(states) <= _MOST_UNKNOWNS:
        return False
    board.say(message("A path can come back to where it stood, so name the mean of what is still to come:"))
    start = _write_equations(board, states, "m")
    board.write(board.printer.expression(mean), start, result=board.solver.number(mean), is_probability=False)
    return True


def gain(board: TreeBoard, quantity: Aggregate, step: Step, outcome: str) -> Fraction:
    """What a step adds to a count or a sum."""
    if step.stage != quantity.stage or outcome not in quantity.outcomes:
        return Fraction(0)
    return Fraction(1) if quantity.op == "count" else board.solver.scenario.stages[step.stage].values[outcome]


def _write_equations(board: TreeBoard, states: dict[int, LoopState], letter: str) -> Node:
    """Returns the unknown of the start."""
    unknowns = {number: Subscripted(letter, whole(index)) for index, number in enumerate(states)}
    meanings = [
        message(
            "{unknown} after {path}",
            unknown=unknowns[number],
            path=joined("list", (branch_name(board.printer, b) for b in route)),
        )
        for number, (route, _) in states.items()
        if route
    ]
    legend = spaced(message("{unknown} at the start", unknown=unknowns[0]), *meanings, by="; ")
    board.say(message("{unknowns}. One step gives:", unknowns=legend))
    for number, state in states.items():
        terms = []
        for branch, amount, target in state.transitions:
            now = [board.amount(amount)] if amount else []
            later = [] if target is None else [unknowns[target]]
            terms.append(product([board.number(branch.p), total([*now, *later])]))
        board.write(unknowns[number], total(terms))
    board.say(message("Solve for {unknown}:", unknown=unknowns[0]))
    return unknowns[0]
