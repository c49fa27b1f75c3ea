"""The working for `least(n, CONDITION)`: the condition just before the answer, and at it."""

from __future__ import annotations

from contextlib import suppress
from typing import TypeVar

from probtree.errors import ProbtreeError
from probtree.explain.board import Board, TreeBoard
from probtree.explain.formulas import as_it_stands
from probtree.explain.probabilities import write_probability
from probtree.model.expressions import (
    Compare,
    Least,
    Quantity,
    asks_probability,
    event_of,
    nodes,
)
from probtree.notation import Node, equation, message
from probtree.notation.nodes import Equation, Power, Product, Side, Sum, compared, whole
from probtree.numbers import Number
from probtree.solve import Solver
from probtree.solve.answers import Answerer

_Solver = TypeVar("_Solver", bound=Answerer)


def write_least(board: Board[_Solver], query: Least) -> None:
    answer = int(board.solver.number(query))
    board.say(message("Try whole values of {name} in turn.", name=query.name))
    for value in range(max(answer - 1, min(answer, 1)), answer + 1):
        with suppress(ProbtreeError):  # below the answer, the tree may have no meaning
            other = board.solver.with_settings({query.name: str(value)})
            condition = other.parse(query.condition.text).expression
            tests = [test for test in nodes(condition, into_measures=False) if isinstance(test, Compare)]
            lines = [_compared(Board(other, board.numbers), test) for test in tests]
            setting = compared(query.name, "=", whole(value))
            board.say(
                message("With {setting}, the condition holds for the first time:", setting=setting)
                if value == answer
                else message("With {setting}, the condition does not hold yet:", setting=setting)
            )
            board.lines += lines
    board.say(message("So:"))
    board.write(query.name, whole(answer))


def _compared(board: Board[Answerer], test: Compare) -> Node:
    """`P(any(hit)) ≈ 0.9459 < 95%`."""
    (left, sign, right), named = as_it_stands(board, test), board.printer.expression(test.right)
    ends = [named] if isinstance(test.right, Number) else [right, named]
    start = [board.printer.expression(test.left), *_formula(board, test.left)]
    return equation(*start, left, Side(sign, ends[0]), *ends[1:])


def _formula(board: Board[Answerer], quantity: Quantity) -> list[Node]:
    """`1 − (5/6)¹⁷`, where one line of arithmetic gives a probability."""
    if not (isinstance(board.solver, Solver) and asks_probability(quantity)):
        return []
    rough = TreeBoard(board.solver, board.numbers)
    write_probability(rough, quantity.of.event, event_of(quantity.given))
    lines = [line for line in rough.lines if isinstance(line, Equation)]
    calculations: list[Node] = [
        side.node for side in lines[-1].sides if isinstance(side.node, Sum | Product | Power)
    ]
    return calculations[-1:] if len(lines) == 1 else []
