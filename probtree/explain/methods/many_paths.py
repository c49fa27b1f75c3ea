"""Probabilities whose paths are too many to list: by counting orders, or step by step."""

from __future__ import annotations

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, hypotheses, route_event
from probtree.explain.path_names import branch_name
from probtree.model.expressions import LAST, Event, Is, Not, Step
from probtree.notation import Node, message, plain
from probtree.notation.nodes import (
    ELLIPSIS,
    ONE,
    Choose,
    Quotient,
    abridged,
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
    board.say(_law(board, sums))
    starts = [route_event(board.solver.names, entry.before.routes[0]) for entry in sums]
    if len(sums) == 1 and board.probability(starts[0], given) == 1:
        _write_counts(board, of, given, sums[0])
        return
    for entry, start in zip(sums, starts, strict=True):
        _write_counts(board, of, start if start == given else both(given, start), entry)
    board.say(message("Weight each by its own probability, and add (sum rule):"))
    write_total_probability(board, of, given, starts)


def _law(board: TreeBoard, sums: list[Counted]) -> Node:
    first = sums[0]
    steps, hit = first.steps, branch_name(board.printer, first.hit)
    if first.urn:
        return message("Count the ways to choose the {steps} draws that fit, out of all ways:", steps=steps)
    if all(set(_counts_to_add(entry)) <= {0, entry.steps} for entry in sums):
        return message("The {steps} steps are independent, so multiply:", steps=steps)
    if len(sums) > 1:
        return message(
            "In each case, the count of {outcome} is binomial, with n = {steps}:", outcome=hit, steps=steps
        )
    return message(
        "The count of {outcome} is binomial, with n = {steps} and p = {p}:",
        outcome=hit,
        steps=steps,
        p=board.number(first.hit.p),
    )


def _counts_to_add(entry: Counted) -> list[int]:
    """The event's own, or those of its opposite where they are far fewer."""
    others = sorted(set(entry.possible) - set(entry.counts))
    return others if 0 < len(others) <= _FEW_COUNTS and len(others) + 1 < len(entry.counts) else entry.counts


def choose(size: int, chosen: int) -> Node:
    return Choose(whole(size), whole(chosen))


def _write_counts(board: TreeBoard, of: Event, given: Event, entry: Counted) -> None:
    added = _counts_to_add(entry)
    counts = abridged(added, _FEW_COUNTS)
    terms = total(ELLIPSIS if hits is None else _count_term(board, entry, hits) for hits in counts)
    if entry.urn:
        terms = Quotient(terms, choose(sum(entry.urn), entry.steps))
    rival = board.name(of.event if isinstance(of, Not) else Not(of), given)
    sides = [terms] if added == entry.counts else [difference(ONE, rival), difference(ONE, terms)]
    board.write(board.name(of, given), *sides, result=board.probability(of, given))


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
