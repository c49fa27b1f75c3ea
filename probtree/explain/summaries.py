"""The working for a mean, a variance, a standard deviation, a mode or a quantile."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

from probtree.explain.board import Board, abridged, product, raised, total
from probtree.explain.distribution_entries import small_distribution, value_clause
from probtree.explain.distributions import MOST_ROWS, write_rows
from probtree.explain.lines import Side
from probtree.explain.loops import write_loop
from probtree.model.expressions import ALWAYS, Aggregate, Is, Step, Summary
from probtree.numbers import Shown, exact_spelling
from probtree.solve.paths import Branch, Paths

Table = list[tuple[Fraction, Fraction]]


def summary_text(query: Summary, op: str | None = None, of: str | None = None) -> str:
    level = f", {exact_spelling(query.level.value, query.level.style)}" if query.level else ""
    return f"{op or query.op}({of or query.text}{level}{f' | {query.given.text}' if query.given else ''})"


def write_summary(board: Board, query: Summary) -> None:
    table = small_distribution(board.solver, query)
    is_moment = query.op in ("E", "Var", "SD")
    if is_moment and not 0 < len(table) <= MOST_ROWS and _write_by_steps(board, query):
        table = []
    elif table:
        rows = [(value_clause(query.of, x, f"{query.text} = {exact_spelling(x)}"), p) for x, p in table]
        write_rows(board, abridged(rows, MOST_ROWS), query.given)
        (_write_moments if is_moment else _write_position)(board, query, table)
    elif is_moment:
        _write_moments(board, query, table)
    else:
        board.say("The values are too many to list. Their probabilities give:")
        _write_result(board, query)
    if query.op == "SD":
        variance = board.number(board.solver.number(replace(query, op="Var")), False)
        board.say("The standard deviation is the root of the variance:")
        _write_result(board, query, variance._replace(text=f"√({variance.text})"))


def _write_result(board: Board, query: Summary, *pieces: str | Shown | Side) -> None:
    board.write(summary_text(query), *pieces, *board.forms(board.solver.number(query), False))


def _write_moments(board: Board, query: Summary, table: Table) -> None:
    def weighted(power: int) -> list[Shown]:
        terms = (product([raised(Shown(exact_spelling(x)), power), board.number(p)]) for x, p in table)
        return [total(terms)] if table else []

    mean = replace(query, op="E")
    if table:
        board.say("Weight each value by its probability, and add:")
        _write_result(board, mean, *weighted(1))
    elif not _write_loop(board, mean):
        board.say("The values are too many to list. Weighting each by its probability and adding gives:")
        _write_result(board, mean)
    if query.op != "E":
        variance = replace(query, op="Var")
        centre = board.solver.number(mean)
        squares = board.number(board.solver.number(variance) + centre**2, False)
        square = raised(board.number(centre, False), 2)
        board.say("The variance is the mean of the squares, less the square of the mean:")
        board.write(summary_text(mean, of=raised(Shown(query.text), 2).text), *weighted(2), squares)
        _write_result(
            board, variance, Shown(f"{squares.text} − {square.text}", squares.exact and square.exact)
        )


def _gain(board: Board, quantity: Aggregate, stage: int, outcome: str) -> Fraction:
    """What a step adds to a count or a sum."""
    if stage != quantity.stage or outcome not in quantity.outcomes:
        return Fraction(0)
    return Fraction(1) if quantity.op == "count" else board.names.stages[stage].values[outcome]


def _write_loop(board: Board, query: Summary) -> bool:
    quantity = query.of
    if query.given or not isinstance(quantity, Aggregate) or quantity.op not in ("count", "sum"):
        return False

    def gain(branch: Branch) -> Fraction:
        return _gain(board, quantity, branch.step.stage, branch.outcomes[0])

    paths = Paths(board.solver, ALWAYS, value_clause(quantity, Fraction(0), "").event)
    return write_loop(board, paths, summary_text(query), Fraction(board.solver.number(query)), gain)


def _write_by_steps(board: Board, query: Summary) -> bool:
    """A count or a sum over like steps, from one step's mean and variance."""
    quantity = query.of
    if query.given or not isinstance(quantity, Aggregate) or quantity.op not in ("count", "sum"):
        return False
    solver, stage = board.solver, board.names.stages[quantity.stage]
    is_alike = len(stage.rules) == 1 and stage.until is None and (stage.replace or query.op == "E")
    if not is_alike or not stage.most_steps or len(quantity.outcomes) > MOST_ROWS:
        return False
    first = Step(quantity.stage, 1)
    table = [
        (
            _gain(board, quantity, quantity.stage, outcome),
            solver.event_probability(Is(first, frozenset([outcome]))),
        )
        for outcome in stage.outcomes
        if outcome in quantity.outcomes
    ]
    mean = sum((x * p for x, p in table), Fraction(0))
    each = mean if query.op == "E" else sum(x * x * p for x, p in table) - mean**2
    moment = replace(query, op="E" if query.op == "E" else "Var")
    if each * stage.most_steps != solver.number(moment):  # some paths end before the stage
        return False

    def weighted(power: int) -> Shown:
        return total(product([raised(Shown(exact_spelling(x)), power), board.number(p)]) for x, p in table)

    board.say(f"Take one step of {stage.name} first:")
    board.write("E(one step)", weighted(1), board.number(mean, False))
    if query.op != "E":
        squares, square = weighted(2), raised(board.number(mean, False), 2)
        difference = Shown(f"{squares.text} − {square.text}", squares.exact and square.exact)
        board.write("Var(one step)", difference, board.number(each, False))
    board.say("Means add up over the steps:" if query.op == "E" else "Variances of independent steps add up:")
    _write_result(board, moment, product([Shown(str(stage.most_steps)), board.number(each, False)]))
    return True


def _write_position(board: Board, query: Summary, table: Table) -> None:
    if query.op == "mode":
        board.say("The mode is the value with the highest probability:")
    else:
        level, value = query.level.value if query.level else Fraction(1, 2), board.solver.number(query)
        reached = next(
            p for (x, _), p in zip(table, accumulate(p for _, p in table), strict=True) if x >= value
        )
        board.say(
            f"Add the probabilities from the lowest value up. They first reach {exact_spelling(level)} "
            f"at {exact_spelling(Fraction(value))}, where their sum is {board.number(reached)}:"
        )
    _write_result(board, query)
