"""The working for a covariance, and for the independence of steps and quantities."""

from __future__ import annotations

from dataclasses import replace

from probtree.explain.board import TreeBoard
from probtree.explain.distribution_entries import has_value, small_distribution
from probtree.explain.event_parts import both
from probtree.explain.rules import weighted_sum
from probtree.model.expressions import (
    Arithmetic,
    Independent,
    Not,
    Summary,
    event_of,
)
from probtree.notation import message
from probtree.notation.nodes import Side, abridged, difference, product
from probtree.solve.distributions import product_tests

_MOST_TESTS = 6


def write_covariance(board: TreeBoard, query: Summary) -> None:
    assert isinstance(query.of, Arithmetic)
    means = [replace(query, op="E", of=of) for of in (*query.of.parts, query.of)]
    board.say(message("Weight each value by its probability, and add:"))
    for mean in means:
        table = small_distribution(board.solver, mean)
        terms = [weighted_sum(((value, board.number(p)) for value, p in table), 1)] if table else []
        board.write(board.printer.expression(mean), *terms, board.amount(board.solver.number(mean)))
    board.say(message("The covariance is the mean of the product, less the product of the means:"))
    names, numbers = (
        map(board.printer.expression, means),
        (board.amount(board.solver.number(m)) for m in means),
    )
    sides = (difference(joint, product([first, second])) for first, second, joint in (names, numbers))
    board.write_value(query, *sides)


def write_value_tests(board: TreeBoard, query: Independent, holds: bool) -> None:
    """One combination of values that fails the product rule, or some of those that all pass it."""
    given, tests = event_of(query.given), list(product_tests(board.solver.joint_weights(query)).items())
    failed = [(values, pair) for values, pair in tests if pair[0] != pair[1]]
    board.say(
        message(
            "For each combination of values, compare the product of the probabilities with the joint one:"
        )
    )
    for test in board.with_gaps(abridged(failed[:1] or tests, _MOST_TESTS)):
        values, (joint, multiplied) = test
        events = [c.event if value else Not(c.event) for c, value in zip(query.events, values, strict=False)]
        events += [
            has_value(board.solver, *pair)
            for pair in zip(query.variables, values[len(events) :], strict=True)
        ]
        board.write(
            *(product(shown(event, given) for event in events) for shown in (board.name, board.value)),
            board.number(multiplied),
            *([] if holds else [Side("≠", board.number(joint))]),
            board.name(both(*events), given),
        )
    board.say(
        message("They agree every time, so the answer is true.")
        if holds
        else message("They differ, so the answer is false.")
    )
