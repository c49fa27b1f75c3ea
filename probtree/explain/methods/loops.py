"""A loop with no bound, worked out from one equation for each of its states."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.explain.board import TreeBoard
from probtree.explain.distribution_entries import value_event
from probtree.explain.path_names import branch_name
from probtree.model.expressions import ALWAYS, Aggregate, Event, Quantity, Step, Summary
from probtree.notation import Node, message
from probtree.notation.nodes import Subscripted, compared, joined, product, spaced, total, whole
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
    board.write_value(mean, _write_equations(board, states, "m"))
    return True


def gain(board: TreeBoard, quantity: Aggregate, step: Step, outcome: str) -> Fraction:
    """What a step adds to a count or a sum."""
    if step.stage != quantity.stage or outcome not in quantity.outcomes:
        return Fraction(0)
    return Fraction(1) if quantity.op == "count" else board.solver.scenario.stages[step.stage].values[outcome]


def _numbering(board: TreeBoard, states: dict[int, LoopState]) -> tuple[Node, dict[int, int]] | None:
    """A whole quantity that tells the states apart, such as a gambler's fortune, and its value in each."""
    if len(states) == 1:
        return None
    from probtree.solve.states.diagram import state_diagram  # needs networkx

    with suppress(ProbtreeError):
        diagram = state_diagram(board.solver)
        values = {number: diagram.values_after(state.route)[0] for number, state in states.items()}
        indices = {n: int(v) for n, v in values.items() if isinstance(v, int | Fraction) and v == int(v)}
        # With more states than values, a value would not say which unknown is meant.
        inner = [n for n in diagram.graph if diagram.graph.out_degree(n)]
        is_named = isinstance(diagram.features[0], Quantity) and len(inner) == len(states)
        if is_named and len(set(indices.values())) == len(states):
            return board.printer.expression(diagram.features[0]), indices
    return None


def _write_equations(board: TreeBoard, states: dict[int, LoopState], letter: str) -> Node:
    """Returns the unknown of the start."""
    quantity, indices = _numbering(board, states) or (None, {number: i for i, number in enumerate(states)})
    unknowns = {number: Subscripted(letter, whole(index)) for number, index in indices.items()}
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
    if quantity:
        legend = message(
            "{unknown} where {case}", unknown=Subscripted(letter, "i"), case=compared(quantity, "=", "i")
        )
    board.say(message("{unknowns}. One step gives:", unknowns=legend))
    for number in sorted(states, key=indices.__getitem__):
        terms = []
        for branch, amount, target in states[number].transitions:
            now = [board.amount(amount)] if amount else []
            later = [] if target is None else [unknowns[target]]
            terms.append(product([board.number(branch.p), total([*now, *later])]))
        board.write(unknowns[number], total(terms))
    board.say(message("Solve for {unknown}:", unknown=unknowns[0]))
    return unknowns[0]
