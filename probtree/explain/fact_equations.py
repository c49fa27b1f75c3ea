"""The equations that a scenario's facts give in the letters of its unknowns, as a teacher would write them."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from probtree.letters import fraction
from probtree.notation import Node, message, plain
from probtree.notation.nodes import ONE, ZERO, Equation, Negative, Product, Quotient, Sum, compared, raised
from probtree.notation.policy import in_full
from probtree.numbers import Number, Style
from probtree.query import Names
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.unknowns.algebra import Polynomial, RationalFunction
from probtree.solve.unknowns.constraints import equation_sides
from probtree.solve.unknowns.direct import with_stated_branches
from probtree.solve.unknowns.forks import BranchNames
from probtree.solve.unknowns.symbolic_tree import SymbolicTree

_LETTERS = "xyzuvw"
_MOST_UNKNOWN_BRANCHES = 12  # past which the facts' equations are not written out
_LONGEST_EQUATION = 200  # characters


class SolvedUnknown(NamedTuple):
    """`x`, which stands for `P(late | bike)`, is 0.05. An unknown with a name of its own has no `meaning`."""

    letter: str
    meaning: Node | None
    value: Number


class EquationSystem(NamedTuple):
    equations: list[tuple[Node, Equation]]  # each after the fact that gives it
    solution: list[SolvedUnknown]


@lru_cache(maxsize=1)  # the workings of a file's questions follow each other
def equation_system(solver: Solver) -> EquationSystem:
    result = solver.scenario
    assert result.stated
    scenario, facts = with_stated_branches(result.stated, result.stated.facts)
    tree, names = SymbolicTree(scenario, by_joints=False), BranchNames(scenario)
    letters = [letter for letter in _LETTERS if letter not in scenario.constants]
    if len(tree.unknown_branches) > len(letters):
        letters = [f"x{number}" for number in range(1, len(tree.unknown_branches) + 1)]
    named = ((name, result.constants[name]) for name in scenario.unknowns)
    solution = [SolvedUnknown(name, None, value) for name, value in named if isinstance(value, Number)]
    for letter, branch_id, value in zip(letters, tree.unknown_branches, result.solved, strict=False):
        if value is not None:
            solution.append(SolvedUnknown(letter, names.notation(branch_id), value))
    symbols = [*scenario.unknowns, *letters]
    style: Style = "fraction" if result.style() == "fraction" else "decimal"

    def formula(function: RationalFunction) -> Node:
        top, bottom = function.numer, function.denom
        if bottom.is_ground:
            return _polynomial(top.quo_ground(bottom.LC), symbols, style)
        if top.LC < 0:
            top, bottom = -top, -bottom
        return Quotient(_polynomial(top, symbols, style), _polynomial(bottom, symbols, style))

    equations: list[tuple[Node, Equation]] = [
        (message("the branches sum to 1"), compared(formula(total), "=", ONE))
        for total in tree.probability_sums
    ]
    printer = Printer(Names(scenario))
    for fact in facts if len(tree.unknown_branches) <= _MOST_UNKNOWN_BRANCHES else ():
        equations += [
            (printer.expression(fact.statement), compared(formula(left), "=", formula(right)))
            for left, right in equation_sides(tree, fact)
            if left != right
        ]
    return EquationSystem([pair for pair in equations if len(plain(pair[1])) <= _LONGEST_EQUATION], solution)


def _polynomial(polynomial: Polynomial, symbols: list[str], style: Style) -> Node:
    def term(factor: Fraction, powers: tuple[int, ...]) -> Node:
        parts = [raised(symbol, power) for symbol, power in zip(symbols, powers, strict=False) if power]
        if abs(factor) != 1 or not parts:
            parts.insert(0, in_full(abs(factor), style))
        size = Product(tuple(parts)) if len(parts) > 1 else parts[0]
        return Negative(size) if factor < 0 else size

    terms = [(fraction(factor), powers) for powers, factor in polynomial.terms()]
    # Positive terms come first, and of two terms the constant: 1 − x.
    terms.sort(key=lambda each: (each[0] < 0, any(each[1]) and len(terms) == 2))
    written = [term(*each) for each in terms] or [ZERO]
    return Sum(tuple(written)) if len(written) > 1 else written[0]
