"""The last lines for a formula or a comparison over queries: their values, put in."""

from __future__ import annotations

from fractions import Fraction
from typing import TypeVar

from probtree.explain.board import Board
from probtree.letters import has_letters
from probtree.model.arithmetic import Real
from probtree.model.expressions import (
    Arithmetic,
    Compare,
    Expression,
    Independent,
    Measure,
    Quantity,
    asks_probability,
    nodes,
)
from probtree.notation import Node, message
from probtree.notation.nodes import compared
from probtree.notation.policy import RESULT_DIGITS, digits_to_tell_apart
from probtree.numbers import Number
from probtree.query.printer import arithmetic
from probtree.solve.answers import Answerer, Result

_Solver = TypeVar("_Solver", bound=Answerer)


def measures_in(expression: Expression) -> list[Measure]:
    return list(
        dict.fromkeys(node for node in nodes(expression, into_measures=False) if isinstance(node, Measure))
    )


def write_formula(board: Board[_Solver], expression: Expression, result: Result) -> None:
    solver, value, has_measures = board.solver, result.value, bool(measures_in(expression))
    if isinstance(value, dict | tuple | list) or result.query.text in solver.scenario.unknowns:
        return
    name = board.printer.query(result.query)
    if not isinstance(expression, Independent):
        board.say(message("Put the values in:") if has_measures else message("So:"))
    if not isinstance(value, bool):
        assert isinstance(expression, Quantity)
        board.write(name, _filled_in(board, expression), result=value, is_probability=False)
        return
    for test in () if isinstance(expression, Independent) else nodes(expression, into_measures=False):
        if isinstance(test, Compare):
            board.lines.append(compared(*as_it_stands(board, test)))
    board.say(
        message("So {statement} is true.", statement=name)
        if value
        else message("So {statement} is false.", statement=name)
    )


def as_it_stands(board: Board[_Solver], test: Compare) -> tuple[Node, str, Node]:
    """The values of its sides, with the sign that holds. Unequal ones are decimals that show the difference."""
    left, right = board.solver.number(test.left), board.solver.number(test.right)

    def shown(value: Real) -> Node:
        if left == right or has_letters(left) or has_letters(right):
            return board.amount(value)
        digits = digits_to_tell_apart(value, abs(Fraction(left) - Fraction(right)), least=2)
        return board.numbers.decimal(value, max(RESULT_DIGITS, digits))

    return shown(left), "=" if left == right else "<" if left < right else ">", shown(right)


def _filled_in(board: Board[_Solver], quantity: Quantity) -> Node:
    """The formula with a number for each query in it."""
    if isinstance(quantity, Arithmetic):
        return arithmetic(quantity, lambda part: _filled_in(board, part))
    if isinstance(quantity, Number):
        return board.amount(quantity)
    is_probability = asks_probability(quantity)
    return board.numbers.term(board.solver.number(quantity), is_probability)
