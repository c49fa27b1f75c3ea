"""Probabilities whose paths are too many to list: by counting orders, or step by step."""

from __future__ import annotations

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, hypotheses, route_event
from probtree.explain.path_names import branch_name
from probtree.model.expressions import LAST, Event, Is, Step
from probtree.notation import Node, message, plain
from probtree.notation.nodes import (
    ELLIPSIS,
    ONE,
    Quotient,
    abridged,
    applied,
    difference,
    product,
    raised,
    total,
    whole,
)
from probtree.solve.paths import steps_of
from probtree.solve.trials import Counted

_FEW_COUNTS = 3
_MOST_PARTS = 6
_LONG = 100  # steps, past which fewer parts are shown: each costs as much as the answer itself
_LONGEST_NAMES = 70  # characters


def write_counted(board: TreeBoard, of: Event, given: Event, sums: list[Counted]) -> None:
    """A binomial or hypergeometric sum for each way into the stage, and their total."""
    steps, hit = sums[0].steps, branch_name(board.printer, sums[0].hit)
    if sums[0].urn:
        words = message(
            "Count the ways to choose the {steps} draws, with k of them {outcome}, out of all ways:",
            steps=steps,
            outcome=hit,
        )
    else:
        words = message(
            "Every path with k times {outcome} in {steps} steps has the same probability, and there are {orders} such paths:",
            outcome=hit,
            steps=steps,
            orders=choose(steps, "k"),
        )
    board.say(words)
    starts = [route_event(board.solver.names, entry.before.routes[0]) for entry in sums]
    if len(sums) == 1 and board.probability(starts[0], given) == 1:
        _write_counts(board, of, given, sums[0])
        return
    for entry, start in zip(sums, starts, strict=True):
        _write_counts(board, of, start if start == given else both(given, start), entry)
    board.say(message("Weight each by its own probability, and add (sum rule):"))
    write_total_probability(board, of, given, starts)


def choose(size: int, chosen: int | str) -> Node:
    return applied("C", whole(size), whole(chosen) if isinstance(chosen, int) else chosen)


def _write_counts(board: TreeBoard, of: Event, given: Event, entry: Counted) -> None:
    others = sorted(set(entry.possible) - set(entry.counts))
    is_opposite = 0 < len(others) <= _FEW_COUNTS and len(others) + 1 < len(entry.counts)
    counts = abridged(others if is_opposite else entry.counts, _FEW_COUNTS)
    terms = total(ELLIPSIS if hits is None else _count_term(board, entry, hits) for hits in counts)
    if entry.urn:
        terms = Quotient(terms, choose(sum(entry.urn), entry.steps))
    board.write(
        board.name(of, given),
        difference(ONE, terms) if is_opposite else terms,
        result=board.probability(of, given),
    )


def _count_term(board: TreeBoard, entry: Counted, hits: int) -> Node:
    misses = entry.steps - hits
    if entry.urn:
        return product([choose(entry.urn[0], hits), choose(entry.urn[1], misses)])
    orders = [choose(entry.steps, hits)] if hits and misses else []
    powers = [
        raised(board.number(b.p), times) for b, times in ((entry.hit, hits), (entry.miss, misses)) if times
    ]
    return product(orders + powers)


def write_total_probability(board: TreeBoard, of: Event, given: Event, parts: list[Event]) -> None:
    """The law of total probability over `parts`."""
    parts = [part for part in parts if board.probability(part, given)]
    names, numbers = (
        total(product([shown(part, given), shown(of, both(given, part))]) for part in parts)
        for shown in (board.name, board.value)
    )
    sides = [names, numbers] if len(plain(names)) <= _LONGEST_NAMES else [numbers]
    board.write(board.name(of, given), *sides, result=board.probability(of, given))


def write_split(board: TreeBoard, of: Event, given: Event) -> None:
    """One step of the walk that the solver repeats: the last step for a chain, else the first."""
    step, is_chain = Step(0, 1), False
    if isinstance(of, Is) and of.step.stage != LAST and of.step.position > 1:
        step, is_chain = Step(of.step.stage, of.step.position - 1), True
    parts = [
        part for part in hypotheses(board.solver, Is(step, frozenset())) if board.probability(part, given)
    ]
    most = _MOST_PARTS if is_chain or steps_of(board.solver.scenario) <= _LONG else _MOST_PARTS // 2
    if not 1 < len(parts) <= most or sum(board.probability(part, given) for part in parts) != 1:
        board.say(message("The paths are too many to list. Multiplying along each of them and adding gives:"))
        board.write(board.name(of, given), result=board.probability(of, given))
        return
    name = board.printer.step(step)
    board.say(
        message("The paths are too many to list, so go a step at a time."),
        message("Split by {step}; the parts come from the step before in the same way:", step=name)
        if is_chain
        else message("Split by {step}; the parts are split in the same way:", step=name),
    )
    write_total_probability(board, of, given, parts)
