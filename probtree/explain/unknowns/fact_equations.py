"""The equations that a scenario's facts give, read off its tree in the letters of its unknowns."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from typing import cast

from probtree.errors import ProbtreeError
from probtree.explain.board import TreeBoard
from probtree.explain.distribution_entries import small_distribution
from probtree.explain.event_parts import both
from probtree.explain.methods.few_paths import forward_terms, in_one_line
from probtree.explain.rules import weighted_sum
from probtree.explain.unknowns.roots import write_roots
from probtree.letters import has_letters
from probtree.model.expressions import (
    ALWAYS,
    Arithmetic,
    Compare,
    Event,
    Expression,
    Quantity,
    Summary,
    asks_probability,
    conjuncts,
    event_of,
    nodes,
)
from probtree.model.scenario import Fact
from probtree.notation import Node, NumberPolicy, message, plain
from probtree.notation.nodes import Quotient, abridged, compared
from probtree.numbers import Number
from probtree.query import Names
from probtree.query.printer import Printer, arithmetic
from probtree.read.symbols import restrict_letters
from probtree.solve import Solver
from probtree.solve.unknowns.algebra import RationalFunction
from probtree.solve.unknowns.constraints import equation_sides
from probtree.solve.unknowns.direct import with_stated_branches
from probtree.solve.unknowns.forks import BranchNames
from probtree.solve.unknowns.symbolic_tree import SymbolicTree

_MOST_UNKNOWN_BRANCHES = 12  # past which the facts' equations are not written out
_LONGEST_EQUATION = 200  # characters
_MOST_VALUES = 6  # of a mean that is written out


@lru_cache(maxsize=1)  # the workings of a file's questions follow each other
def solution_lines(solver: Solver, numbers: NumberPolicy) -> list[Node]:
    result = solver.scenario
    assert result.stated
    stated, facts = with_stated_branches(result.stated, result.stated.facts)
    tree, names = SymbolicTree(stated, by_joints=False, style=result.style()), BranchNames(stated)
    with suppress(ProbtreeError):  # the ranges only decide between n − 1 and 1 − n
        restrict_letters(tree.solver.scenario)
    constants = (result.constants[name] for name in stated.unknowns)
    found = zip(tree.letters.names, [*constants, *result.solved], strict=False)
    solution = {letter: value for letter, value in found if isinstance(value, Number)}
    board = TreeBoard(tree.solver, numbers)
    letters = zip(tree.letters.names[len(stated.unknowns) :], tree.unknown_branches, strict=False)
    meanings = [
        message("Write {letter} for {event}.", letter=letter, event=names.notation(branch))
        for letter, branch in letters
        if letter in solution
    ]
    if meanings:
        board.say(*abridged(meanings))
    equations = _Equations(board, tree, Printer(Names(stated)))
    for fork_sum in filter(lambda each: each != 1, tree.probability_sums):
        board.say(message("The branches of a fork sum to 1:"))
        equations.write(fork_sum, tree.field.one)
    for fact in abridged(facts) if len(tree.unknown_branches) <= _MOST_UNKNOWN_BRANCHES else ():
        if fact:
            equations.write_fact(fact)
        else:
            board.say(message("The other facts give equations in the same way."))
    if not (
        len(solution) == 1
        and equations.zero
        and write_roots(board, tree, names, equations.zero[-1], solution)
    ):
        board.say(message("Solve:"))
    for entry in board.with_gaps(abridged(list(solution.items()))):
        board.write(board.amount(tree.letters[entry[0]]), board.amount(entry[1]))
    return board.lines


class _Equations:
    """`zero` are the differences between the sides of those that have been written."""

    def __init__(self, board: TreeBoard, tree: SymbolicTree, stated: Printer) -> None:
        self._board, self._tree, self._stated = board, tree, stated
        self.zero: list[RationalFunction] = []

    def write_fact(self, fact: Fact) -> None:
        for part in conjuncts(cast(Event, fact.statement)):
            for left, right in equation_sides(self._tree, fact._replace(statement=part)):
                if left != right:
                    statement = self._tree.with_symbols(part)
                    has_prize = self._write_prize(statement)
                    self._board.say(message("On the tree, {fact} says:", fact=self._stated.expression(part)))
                    self.write(
                        left, right, statement if isinstance(statement, Compare) and not has_prize else None
                    )

    def write(
        self, left: RationalFunction, right: RationalFunction, statement: Compare | None = None
    ) -> None:
        """As the tree gives it, and then tidied."""
        self.zero.append(left - right)
        values = [self._board.amount(self._tree.letters.number(side)) for side in (left, right)]
        forms = [[self._spelt_out(statement.left), self._spelt_out(statement.right)]] if statement else []
        if statement and isinstance(statement.right, Number):
            values[1] = forms[0][1]
        for equation in dict.fromkeys(compared(one, "=", other) for one, other in (*forms, values)):
            if len(plain(equation)) <= _LONGEST_EQUATION:
                self._board.lines.append(equation)

    def _spelt_out(self, quantity: Quantity) -> Node:
        """`5/n × 4/(n − 1)` for a probability."""
        board = self._board
        if isinstance(quantity, Number):
            return board.amount(
                quantity._replace(style=board.numbers.style) if has_letters(quantity.value) else quantity
            )
        if isinstance(quantity, Arithmetic):
            return arithmetic(quantity, self._spelt_out)
        if asks_probability(quantity):
            given = event_of(quantity.given)
            joint = self._over_paths(both(given, quantity.of.event))
            return joint if given == ALWAYS else Quotient(joint, self._over_paths(given))
        if isinstance(quantity, Summary) and quantity.op == "E":
            table = small_distribution(board.solver, quantity)
            if 0 < len(table) <= _MOST_VALUES:
                return weighted_sum((value, board.number(p)) for value, p in table)
        return board.amount(board.solver.number(quantity))

    def _over_paths(self, event: Event) -> Node:
        terms = forward_terms(self._board, event, ALWAYS)
        return next(iter(in_one_line(self._board, terms) if terms else []), self._board.value(event))

    def _write_prize(self, statement: Expression) -> bool:
        """False unless the statement is about the mean payoff, of which an unknown stake is paid on every path."""
        board, scenario = self._board, self._board.solver.scenario
        means = [node for node in nodes(statement) if isinstance(node, Summary) and node.op == "E"]
        stakes = [payment.amount for payment in scenario.payoff if payment.event == ALWAYS]
        if len(means) != 1 or means[0].of != scenario.total_payoff() or not any(map(_is_unknown, stakes)):
            return False
        prizes = scenario._replace(payoff=tuple(each for each in scenario.payoff if each.event != ALWAYS))
        if not prizes.payoff:
            return False
        mean = Summary("E", prizes.total_payoff(), "", means[0].given)
        table = [(value, board.number(p)) for value, p in small_distribution(board.solver, mean)]
        if any(has_letters(value) or value < 0 for value, _ in table):
            board.say(message("First find the expected payoff without what is paid on every path:"))
        else:
            board.say(
                message("First find the expected prize. Weight each prize by its probability, and add:")
            )
        board.write(*([weighted_sum(table)] if table else []), board.amount(board.solver.number(mean)))
        return True


def _is_unknown(amount: Quantity) -> bool:
    return any(isinstance(node, Number) and has_letters(node.value) for node in nodes(amount))
