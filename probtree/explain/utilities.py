"""The utilities of payoffs, and the way back from a mean utility to a sure amount."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from probtree.explain.board import TreeBoard
from probtree.explain.distributions import MOST_ROWS
from probtree.model.arithmetic import Real
from probtree.model.expressions import Arithmetic, Quantity, Variable, contains
from probtree.notation import Node, message
from probtree.notation.nodes import (
    ZERO,
    Negative,
    Power,
    Quotient,
    Sum,
    abridged,
    applied,
    product,
    whole,
)
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.query.printer import arithmetic
from probtree.solve.utility import Utility

_INVERTED_DIGITS = 6  # an inverse magnifies what was rounded off


def write_utilities(board: TreeBoard, payoffs: Iterable[Fraction]) -> None:
    formula, amounts = board.solver.scenario.utility, sorted(payoffs)
    if not (formula and amounts):
        return
    utility = Utility(formula)
    board.say(message("Find the utility of each payoff:"))
    for amount in board.with_gaps(abridged(amounts, MOST_ROWS)):
        calculation = _with_payoff(board, formula.quantity, in_full(amount))
        board.write(applied("u", in_full(amount)), calculation, board.amount(utility(amount)))


def write_sure_amount(board: TreeBoard, name: Node, mean: Fraction, amount: Real) -> None:
    """`CE = u⁻¹(0.1387) = −75 × log(1 − 0.1387)`."""
    formula = board.solver.scenario.utility
    assert formula
    value = board.numbers.term(mean, False, _INVERTED_DIGITS)
    inverse = _inverse(board, formula.quantity, value)
    pieces = applied(Power("u", whole(-1)), value), *([inverse] if inverse else [])
    board.write(name, *pieces, result=amount, is_probability=False)


def _has_payoff(quantity: Quantity) -> bool:
    return contains(quantity, Variable)


def _with_payoff(board: TreeBoard, quantity: Quantity, payoff: Node) -> Node:
    if isinstance(quantity, Arithmetic):
        node = arithmetic(quantity, lambda part: _with_payoff(board, part, payoff))
        return _negated(payoff) if node == Negative(payoff) else node
    return payoff if isinstance(quantity, Variable) else board.printer.expression(quantity)


def _inverse(board: TreeBoard, quantity: Quantity, value: Node) -> Node | None:
    """The formula undone from the outside in. None unless each operation has one way back."""
    while isinstance(quantity, Arithmetic):
        inner, *others = sorted(quantity.parts, key=_has_payoff, reverse=True)
        if any(map(_has_payoff, others)):
            return None
        rest, is_first = [board.printer.expression(other) for other in others], inner is quantity.parts[0]
        number = others[0].value if len(others) == 1 and isinstance(others[0], Number) else None
        match quantity.op:
            case "+":
                value = Sum((value, *map(_negated, rest))) if rest else value
            case "*":
                value = _negated(value) if number == -1 else Quotient(value, product(rest))
            case "/":
                value = product([rest[0], value]) if is_first else Quotient(rest[0], value)
            case "^" if not is_first:
                value = Quotient(applied("log", value), applied("log", rest[0]))
            case "^" if number and 0 < number < 1:
                value = Power(value, in_full(1 / number, "fraction"))
            case "exp":
                value = applied("log", value)
            case "log" if is_first:
                value = Power(rest[0], value) if rest else applied("exp", value)
            case _:
                return None
        quantity = inner
    return value


def _negated(node: Node) -> Node:
    if isinstance(node, Sum):
        return Sum(tuple(map(_negated, reversed(node.terms))))
    return node.of if isinstance(node, Negative) else node if node == ZERO else Negative(node)
