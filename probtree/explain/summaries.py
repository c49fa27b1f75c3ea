"""The working for a mean, a variance, a standard deviation, a mode or a quantile."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from probtree.explain.board import TreeBoard
from probtree.explain.distribution_entries import small_distribution, value_event
from probtree.explain.distributions import MOST_ROWS, write_rows
from probtree.explain.methods.loops import gain, write_loop_mean
from probtree.explain.methods.repeats import write_distinct_mean
from probtree.explain.rules import weighted_sum
from probtree.model.expressions import (
    Aggregate,
    Arithmetic,
    Is,
    Quantity,
    Step,
    Summary,
    event_of,
    is_irrational,
    rewritten,
    varies,
)
from probtree.notation import Node, message
from probtree.notation.nodes import (
    ELLIPSIS,
    ONE,
    Root,
    abridged,
    applied,
    difference,
    product,
    raised,
    total,
    whole,
)
from probtree.notation.policy import in_full
from probtree.numbers import Number

_FEW_VALUES = 4  # past which a sum over like steps is worked out from one step

ValueTable = list[tuple[Fraction, Fraction]]  # each value with its probability


def write_summary(board: TreeBoard, query: Summary) -> None:
    if write_distinct_mean(board, query):
        return
    table = small_distribution(board.solver, query)
    is_moment = query.op in ("E", "Var", "SD")
    if not (is_moment and not 0 < len(table) <= _FEW_VALUES and _write_by_steps(board, query)):
        if table and not (is_moment and query.of == Step(0) and not query.given):  # the tree shows those
            rows = [(value_event(query.of, value), probability) for value, probability in table]
            write_rows(board, abridged(rows, MOST_ROWS), event_of(query.given))
        (_write_moments if is_moment else _write_position)(board, query, table)
    if query.op == "SD":
        board.say(message("The standard deviation is the root of the variance:"))
        board.write_value(query, Root(board.amount(board.solver.number(replace(query, op="Var")))))


def _weighted(board: TreeBoard, table: ValueTable, power: int) -> Node:
    return weighted_sum(((value, board.number(probability)) for value, probability in table), power)


def _running_total(query: Summary) -> Aggregate | None:
    """The count or the sum that the query is about, if it has no condition."""
    quantity = query.of
    return (
        quantity
        if not query.given and isinstance(quantity, Aggregate) and quantity.op in ("count", "sum")
        else None
    )


def _write_moments(board: TreeBoard, query: Summary, table: ValueTable) -> None:
    mean, running_total = replace(query, op="E"), _running_total(query)
    if table:
        board.say(message("Weight each value by its probability, and add:"))
        board.write_value(mean, _weighted(board, table, 1))
    elif not (
        _write_through_function(board, mean)
        or (running_total and write_loop_mean(board, running_total, mean))
    ):
        board.say(
            message("The values are too many to list. Weighting each by its probability and adding gives:")
        )
        board.write_value(mean)
    if query.op == "E":
        return
    variance, centre = replace(query, op="Var"), board.solver.number(mean)
    squares = board.amount(board.solver.number(variance) + centre**2)
    name = board.printer.conditional(
        "E", raised(board.printer.expression(query.of), 2), event_of(query.given)
    )
    board.say(message("The variance is the mean of the squares, less the square of the mean:"))
    board.write(name, *([_weighted(board, table, 2)] if table else []), squares)
    board.write_value(variance, difference(squares, raised(board.amount(centre), 2)))


def _write_through_function(board: TreeBoard, mean: Summary) -> bool:
    """`E(sqrt(X))` from the values of X. False unless it is an irrational function of one quantity."""
    inner = {node for node in _rational_parts(mean.of) if varies(node)}
    if not is_irrational(mean.of) or len(inner) != 1:
        return False
    (quantity,) = inner
    if not (table := small_distribution(board.solver, replace(mean, of=quantity))):
        return False

    def term(value: Fraction, p: Fraction) -> Node:
        formula = rewritten(mean.of, lambda node: Number(value, "decimal") if node == quantity else None)
        return product([board.printer.expression(formula), board.number(p)])

    write_rows(
        board, abridged([(value_event(quantity, x), p) for x, p in table], MOST_ROWS), event_of(mean.given)
    )
    board.say(message("Weight each value by its probability, and add:"))
    board.write_value(mean, total(term(*row) if row else ELLIPSIS for row in abridged(table)))
    return True


def _rational_parts(quantity: Quantity) -> list[Quantity]:
    if isinstance(quantity, Arithmetic) and is_irrational(quantity):
        return [inner for part in quantity.parts for inner in _rational_parts(part)]
    return [quantity]


def _write_by_steps(board: TreeBoard, query: Summary) -> bool:
    """A count or a sum over like steps, from one step's mean and variance."""
    if (quantity := _running_total(query)) is None:
        return False
    stage, first = board.solver.scenario.stages[quantity.stage], Step(quantity.stage, 1)
    is_alike = stage.only_fork and stage.has_fixed_length and (stage.replace or query.op == "E")
    if not is_alike or not stage.most_steps or len(quantity.outcomes) > MOST_ROWS:
        return False
    table = [
        (gain(board, quantity, first, outcome), board.probability(Is(first, frozenset([outcome]))))
        for outcome in stage.outcomes
        if outcome in quantity.outcomes
    ]
    mean = sum((x * p for x, p in table), Fraction(0))
    each = mean if query.op == "E" else sum(x * x * p for x, p in table) - mean**2
    moment = replace(query, op="E" if query.op == "E" else "Var")
    if each * stage.most_steps != board.solver.number(moment):  # some paths end before the stage
        return False
    if quantity.op == "count" and stage.replace:
        _write_binomial(board, moment, stage.most_steps, mean)
        return True
    if quantity.op == "count":
        board.say(
            message("Each of the {steps} draws adds 1 with the same probability:", steps=stage.most_steps)
        )
        board.write_value(moment, product([whole(stage.most_steps), board.number(mean)]))
        return True
    board.say(message("Take one step of {stage} first:", stage=stage.name))
    board.write(applied("E", message("one step")), _weighted(board, table, 1), board.amount(mean))
    if query.op == "E":
        board.say(message("Means add up over the steps:"))
    else:
        variance = difference(_weighted(board, table, 2), raised(board.amount(mean), 2))
        board.write(applied("Var", message("one step")), variance, board.amount(each))
        board.say(message("Variances of independent steps add up:"))
    board.write_value(moment, product([whole(stage.most_steps), board.amount(each)]))
    return True


def _write_binomial(board: TreeBoard, moment: Summary, steps: int, p: Fraction) -> None:
    letters: list[Node] = ["n", "p", difference(ONE, "p")]
    numbers = [whole(steps), board.number(p), board.number(1 - p)]
    board.say(message("The count is binomial, with n = {steps} and p = {p}:", steps=steps, p=numbers[1]))
    board.write_value(moment, *(product(each[: 2 if moment.op == "E" else 3]) for each in (letters, numbers)))


def _write_position(board: TreeBoard, query: Summary, table: ValueTable) -> None:
    if not table:
        board.say(message("The values are too many to list. Their probabilities give:"))
    elif query.op == "mode":
        board.say(message("The mode is the value with the highest probability:"))
    else:
        level, value = (
            query.quantile_level,
            Fraction(board.solver.number(query)),
        )
        reached = board.number(sum((p for x, p in table if x <= value), Fraction(0)))
        board.say(
            message("Add the probabilities from the lowest value up."),
            message(
                "They first reach {level} at {value}, where their sum is {sum}:",
                level=in_full(level),
                value=in_full(value),
                sum=reached,
            ),
        )
    board.write_value(query)
