"""The working for the queries of a decision problem, and for a certainty equivalent."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.explain.answers import choice, policy_lines
from probtree.explain.board import TreeBoard
from probtree.explain.distribution_entries import value_event
from probtree.explain.distributions import MOST_ROWS, write_rows
from probtree.explain.rollback import RollbackWorking, value_name
from probtree.explain.summaries import write_summary
from probtree.explain.utilities import write_sure_amount, write_utilities
from probtree.model.expressions import (
    BestPolicy,
    Expression,
    Step,
    Summary,
    Worth,
    event_of,
)
from probtree.notation import Node, message
from probtree.notation.nodes import abridged, applied, difference, product, total
from probtree.notation.policy import digits_to_tell_apart
from probtree.solve.decisions import DecisionSolver
from probtree.solve.decisions.information import Sides
from probtree.solve.utility import Utility

_MOST_CASES = 12
_MOST_RULES = 24


def write_decided(board: TreeBoard, query: Expression) -> bool:
    """False if the query is still to be worked out on the paths of the best policy, which is then stated."""
    solver = board.solver
    if not isinstance(solver, DecisionSolver):
        return False
    name = board.printer.expression(query)
    if isinstance(query, Worth) and query.op != "CE":
        _write_information(board, solver, query)
    elif isinstance(query, BestPolicy):
        with suppress(ProbtreeError):  # too many cases to name
            RollbackWorking(board, solver.rollback).write(_mean_name(board))
        _write_policy(board, solver, is_found=True)
    elif solver.is_rolled_back(query):
        is_inverted = isinstance(query, Worth) and solver.utility
        working = RollbackWorking(board, solver.rollback)
        working.write(_mean_name(board) if solver.utility else name)
        if working.is_recurrence:
            _write_policy(board, solver, is_found=True)
        if is_inverted:
            _write_inverse(board, name, solver.rollback.best_mean(), query)
    else:
        _write_policy(board, solver, is_found=False)
        return False
    return True


def _mean_name(board: TreeBoard) -> Node:
    return board.printer.conditional(
        "E", message("utility") if board.solver.scenario.utility else message("payoff")
    )


def _write_policy(board: TreeBoard, solver: DecisionSolver, is_found: bool) -> None:
    """`is_found` if the lines before it have led to it."""
    with suppress(ProbtreeError):  # too many cases to list
        cases = solver.policy()
        if len(cases) == 1 and not cases[0].case:
            found = message("So the best option is {option}.", option=choice(cases[0].best))
            stated = message("The best option is taken, which is {option}.", option=choice(cases[0].best))
            lines = []
        else:
            found = message("So the best policy is:")
            stated = message("The best policy is followed, which is:")
            lines = policy_lines(cases, _MOST_RULES)
        if is_found or not any(line in board.lines for line in (found, stated)):
            board.say(found if is_found else stated)
            board.lines += lines


def write_equivalent(board: TreeBoard, query: Worth) -> None:
    """From the distribution of the payoff."""
    solver, name = board.solver, board.printer.expression(query)
    if not (formula := solver.scenario.utility):
        write_summary(board, mean := Summary("E", query.of, query.text, query.given))
        board.say(message("With no utility, the certainty equivalent is the mean:"))
        board.write(name, result=solver.number(mean), is_probability=False)
        return
    utility, chances = Utility(formula), sorted(solver.chances(query.of, query.given).items())
    rows = [(value_event(query.of, amount), p) for amount, p in chances]
    write_rows(board, abridged(rows, MOST_ROWS), event_of(query.given))
    write_utilities(board, (amount for amount, _ in chances))
    board.say(message("Weight each utility by its probability, and add:"))
    terms = (product([board.number(p), board.amount(utility(amount))]) for amount, p in chances)
    value = utility.mean(dict(chances))
    board.write(message("EU"), total(terms), result=value, is_probability=False)
    _write_inverse(board, name, value, query)


def _write_inverse(board: TreeBoard, name: Node, mean: Fraction, query: Expression) -> None:
    assert isinstance(query, Worth)
    board.say(message("The certainty equivalent is the sure amount with that utility:"))
    write_sure_amount(board, name, mean, board.solver.number(query))


def _write_information(board: TreeBoard, solver: DecisionSolver, query: Worth) -> None:
    sides, stage = solver.sides(query), board.printer.expression(query.of)
    known, unknown = message("with {stage}", stage=stage), message("without {stage}", stage=stage)
    blind = RollbackWorking(board, sides.uninformed, is_brief=True)
    if query.op == "EVPI":
        blind.write_posteriors()
        write_utilities(board, blind.payoffs())
        board.say(blind.meaning, message("If nothing is learnt about {stage}:", stage=stage))
        blind.write_values(value_name(board, unknown))
        board.say(message("If {stage} is known beforehand, choose the best in each case:", stage=stage))
        _write_cases(board, sides, value_name(board, known))
    else:
        ((*_, seeing),) = sides.informed
        assert seeing
        RollbackWorking(board, seeing, is_brief=True).write(value_name(board, known))
        blind.write_posteriors()
        is_bought = isinstance(query.of, Step) and min(board.decisions) < query.of.stage
        board.say(
            message(
                "Both sides take the option that leads to {stage}, so any cost of it cancels.", stage=stage
            )
            if is_bought
            else None,
            message("If {stage} is not seen:", stage=stage),
        )
        blind.write_values(value_name(board, unknown))
    comparison, names = solver.comparison(query), [value_name(board, known), value_name(board, unknown)]
    if solver.utility:
        board.say(message("Find the sure amount with each of these utilities:"))
        names = [applied("CE", known), applied("CE", unknown)]
        for name, mean, amount in zip(names, sides.means(), comparison, strict=False):
            write_sure_amount(board, name, mean, amount)
    digits = digits_to_tell_apart(comparison.informed, comparison.gain)
    amounts = [board.numbers.term(amount, False, digits) for amount in comparison[:2]]
    order = -1 if solver.problem.goal == "min" else 1
    board.say(message("The information is worth the difference:"))
    differences = (difference(*pair[::order]) for pair in (names, amounts))
    board.write(board.printer.expression(query), *differences, result=comparison.gain, is_probability=False)


def _write_cases(board: TreeBoard, sides: Sides, name: Node) -> None:
    for each in board.with_gaps(abridged(sides.informed, _MOST_CASES)):
        own = value_name(board, board.printer.expression(each.case))
        working = each.rollback and RollbackWorking(board, each.rollback, each.case, is_brief=True)
        if working and not working.is_recurrence:
            working.write_values(own)
        else:
            board.write(own, result=each.mean, is_probability=False)
    terms = (product([board.number(each.p), board.amount(each.mean)]) for each in sides.informed)
    board.write(name, total(terms), result=sides.means()[0], is_probability=False)
