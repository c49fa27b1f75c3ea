"""A loop with no bound, worked out from one equation for each of its states."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import Board, product, total
from probtree.explain.events import pool_text
from probtree.numbers import Shown
from probtree.solve.loop_states import Gain, loop_states
from probtree.solve.paths import Paths

_MOST_UNKNOWNS = 8
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇"


def write_loop(board: Board, paths: Paths, name: str, value: Fraction, gain: Gain | None = None) -> bool:
    """For the paths' hypothesis, or with `gain` for a mean. False where there is no loop, or too large a one."""
    states = loop_states(paths, gain)
    if not 0 < len(states) <= _MOST_UNKNOWNS:
        return False
    unknowns = {
        number: ("m" if gain else "x") + index for number, index in zip(states, _SUBSCRIPTS, strict=False)
    }
    meanings = [
        f"{unknowns[number]} after {', '.join(pool_text(board.names, branch) for branch in state.route)}"
        for number, state in states.items()
        if number
    ]
    what = "the mean of what is still to come" if gain else "the probability from there on"
    board.say(f"A path can come back to where it stood, so name {what}:")
    board.say(f"{'; '.join([f'{unknowns[0]} at the start', *meanings])}. One step gives:")
    for number, state in states.items():
        terms = []
        for branch, amount, after in state.transitions:
            worth = [board.number(amount, False)] * bool(amount) + (
                [] if after is None else [Shown(unknowns[after])]
            )
            terms.append(product([board.number(branch.p), total(worth)]))
        board.write(unknowns[number], total(terms))
    board.say(f"Solve for {unknowns[0]}:")
    board.write(name, unknowns[0], *board.forms(value, not gain))
    return True
