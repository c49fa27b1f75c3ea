"""A loop with no bound, worked out from one equation for each of its states."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from probtree.explain.board import Board, product, total
from probtree.explain.events import pool_text
from probtree.numbers import Number, Shown
from probtree.solve.engine.measurement import ProbeState
from probtree.solve.paths import Branch, Paths, Route

_MOST_STATES = 24
_MOST_UNKNOWNS = 8
_MOST_BRANCHES = 6
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇"

Gain = Callable[[Branch], Fraction]


class _Move(NamedTuple):
    """A branch is worth `amount`, and whatever the state `after` it is worth."""

    p: Number
    amount: Fraction
    after: int | None


class _State(NamedTuple):
    route: Route  # the first that leads here
    moves: tuple[_Move, ...]


def write_loop(board: Board, paths: Paths, name: str, value: Fraction, gain: Gain | None = None) -> bool:
    """For the paths' hypothesis, or with `gain` for a mean. False where there is no loop, or too large a one."""
    if board.solver.scenario.drawn or all(stage.most_steps for stage in board.names.stages):
        return False
    states = _merged(_states(paths, gain))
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
        for p, amount, after in state.moves:
            worth = [board.number(amount, False)] * bool(amount) + (
                [] if after is None else [Shown(unknowns[after])]
            )
            terms.append(product([board.number(p), total(worth)]))
        board.write(unknowns[number], total(terms))
    board.say(f"Solve for {unknowns[0]}:")
    board.write(name, unknowns[0], *board.forms(value, not gain))
    return True


def _states(paths: Paths, gain: Gain | None) -> dict[int, _State]:
    """By number, from 0 at the start; none where they are too many."""
    process, probe = paths.process, paths.probe
    pending: list[tuple[Any, ProbeState, Route]] = []
    numbers: dict[Hashable, int] = {}

    def number_of(state: Any, seen: ProbeState, route: Route) -> int | None:
        if process.split(state) is None or (not gain and probe.is_done(seen)):
            return None
        is_endless = paths.scenario.stages[state.stage].most_steps is None
        key = state._replace(steps_taken=0) if is_endless else state, None if gain else seen
        if numbers.setdefault(key, len(pending)) == len(pending):
            pending.append((state, seen, route))
        return numbers[key]

    number_of(process.start, probe.start, ())
    states = {}
    for number, (state, seen, route) in enumerate(pending):  # grows as new states are met
        split, moves = process.split(state), []
        if split is None or len(pending) > _MOST_STATES or len(split.states) > _MOST_BRANCHES:
            return {}
        for branch, following in paths.branches(split):
            ((then, _),) = probe.after(seen, split.step.stage, branch.outcomes[0])
            after = number_of(following, then, (*route, branch))
            amount = gain(branch) if gain else Fraction(after is None and probe.target.value(then[1]) is True)
            moves.append(_Move(branch.p, amount, after))
        states[number] = _State(route, tuple(moves))
    return states


def _merged(states: dict[int, _State]) -> dict[int, _State]:
    """States with the same equation are one: deuce is deuce, whoever won the last point."""
    while True:
        firsts: dict[tuple[_Move, ...], int] = {}
        same = {number: firsts.setdefault(state.moves, number) for number, state in states.items()}
        if len(firsts) == len(states):
            return states
        states = {
            number: _State(
                states[number].route,
                tuple(move._replace(after=move.after and same[move.after]) for move in moves),
            )
            for moves, number in firsts.items()
        }
