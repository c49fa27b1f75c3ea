"""The working for `least(n, CONDITION)`: by logarithms, or the condition just before the answer, and at it."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from probtree.errors import ProbtreeError
from probtree.explain.board import Board, TreeBoard
from probtree.explain.formulas import as_it_stands
from probtree.explain.probabilities import write_probability
from probtree.model.arithmetic import operate
from probtree.model.expressions import (
    Compare,
    Least,
    Quantity,
    asks_probability,
    event_of,
    nodes,
)
from probtree.notation import Node, equation, message
from probtree.notation.equations import value_of
from probtree.notation.nodes import (
    Equation,
    Power,
    Product,
    Quotient,
    Side,
    Sum,
    applied,
    compared,
    difference,
    is_exact,
    whole,
)
from probtree.notation.policy import rounded
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.answers import Answerer

_Solver = TypeVar("_Solver", bound=Answerer)


def write_least(board: Board[_Solver], query: Least) -> None:
    answer = int(board.solver.number(query))
    if not _by_logarithms(board, query, answer):
        _by_trial(board, query, answer)
    board.say(message("So:"))
    board.write(query.name, whole(answer))


def _by_logarithms(board: Board[_Solver], query: Least, answer: int) -> bool:
    """For at least one success in n trials, whose probability is 1 − qⁿ."""
    bounds, misses = set(), {}
    for n in (1, 2, max(answer - 1, 1), max(answer, 1)):
        try:
            other = board.solver.with_settings({query.name: str(n)})
            match other.parse(query.condition.text).expression:
                case Compare(">" | ">=" as relation, left, Number() as bound) if asks_probability(left):
                    misses[n] = 1 - other.number(left)
                    bounds.add(bound.value)
                case _:
                    return False
        except ProbtreeError:
            return False
        if not isinstance(q := misses[1], Fraction) or misses[n] != q**n:
            return False
    rest = 1 - bound.value
    if not (len(bounds) == 1 and 0 < rest < q < 1):
        return False
    real = operate("log", [rest, q])
    shown = (
        board.amount(real) if isinstance(real, Fraction) else rounded(Fraction(real), len(str(answer)) + 2)
    )
    if not is_exact(shown) and value_of(shown) in (answer - 1, answer):
        return False  # it would hide which way n is rounded
    above, below = (">", "<") if relation == ">" else ("≥", "≤")
    base, most = board.amount(q), board.amount(rest)
    power, name = Power(base, query.name), Printer(other.names).expression(left)
    board.say(message("Use the complement:"))
    board.write(name, difference(whole(1), power), Side(above, board.amount(bound.value)))
    board.say(
        message("Rearrange, and take logarithms. Dividing by a negative number reverses the inequality:")
    )
    board.write(power, Side(below, most))
    quotient = Quotient(applied("ln", most), applied("ln", base))
    board.write(query.name, Side(above, quotient), shown)
    return True


def _by_trial(board: Board[_Solver], query: Least, answer: int) -> None:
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
