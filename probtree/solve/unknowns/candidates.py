"""The values that satisfy the facts' equations, before they are tried in the tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from probtree.letters import DependsOnLetter, fraction
from probtree.model.scenario import BranchId, Fact, ForkId, Scenario
from probtree.solve.unknowns.algebra import Elimination, Family, Polynomial
from probtree.solve.unknowns.constraints import Constraints
from probtree.solve.unknowns.feasibility import forced_to_zero
from probtree.solve.unknowns.symbolic_tree import SymbolicTree


class Candidate(NamedTuple):
    """None is a value that the facts leave open. `cut` are open forks that follow an impossible branch."""

    named: dict[str, Fraction | None]
    amounts: dict[BranchId, Fraction | None]
    cut: set[ForkId]
    is_feasible: bool  # False if the values that are open cannot meet the inequalities


def candidates(scenario: Scenario, facts: Sequence[Fact]) -> list[Candidate]:
    tree = SymbolicTree(scenario, by_joints=not scenario.unknowns)
    constraints, elimination = Constraints(tree, facts), Elimination(tree.count)
    equations = [function.numer for function in constraints.zero]
    nonzero = [f.numer for f in constraints.nonzero] + [f.denom for f in constraints.zero]
    nonzero = [p for p in dict.fromkeys(nonzero) if not p or not p.is_ground]

    def families(equations: list[Polynomial]) -> Iterator[tuple[Family, bool]]:
        """`P(A or B) = 0` is one equation, but fixes several branches, since none can be negative."""
        for family in elimination.families(equations, nonzero):
            zeros = _zero_by_signs(tree, constraints, family)
            if any(map(elimination.is_false, zeros)):
                yield family, False
            elif new := [zero for zero in zeros if zero not in equations]:
                yield from families([*equations, *family.equations(), *new])
            else:
                yield family, True

    # The linear equations go first, since the signs can be decided completely for them.
    found = list(families([equation for equation in equations if equation.is_linear]))
    if found and found[0][1] and not all(equation.is_linear for equation in equations):
        found = list(families([*equations, *found[0][0].equations()]))
    letters = scenario.letters
    if letters and any(family.unsolved for family, _ in found):
        raise DependsOnLetter(letters.names, "these facts can be solved only with a value for")
    known = dict(enumerate(map(letters.__getitem__, letters.names), tree.count)) if letters else {}
    return [
        _candidate(tree, family, known | root, is_feasible)
        for family, is_feasible in found
        for root in family.roots()
    ]


def _zero_by_signs(tree: SymbolicTree, constraints: Constraints, family: Family) -> list[Polynomial]:
    """Polynomials that the inequalities force to be 0. A constant among them means that they conflict.

    Each monomial counts as a variable of its own, which may miss a consequence but never invents one.
    """
    functions = map(family.apply, reversed(constraints.not_negative))  # leaves first
    polynomials = [f.numer.quo_ground(f.denom.LC) for f in functions if f and f.denom.is_ground]
    polynomials = list(dict.fromkeys([*polynomials, tree.field.ring.one]))
    monomials = sorted({monomial for polynomial in polynomials for monomial in polynomial})
    forms = [[fraction(p.get(monomial, 0)) for monomial in monomials] for p in polynomials]
    return [polynomials[index] for index in forced_to_zero(forms)]


def _candidate(
    tree: SymbolicTree, family: Family, known: dict[int, Fraction], is_feasible: bool
) -> Candidate:
    named = {name: family.value(symbol, known) for name, symbol in tree.named.items()}
    amounts = {branch_id: family.value(amount, known) for branch_id, amount in tree.amounts.items()}
    unfixed = {branch_id.fork for branch_id, value in amounts.items() if value is None}
    cut = {fork_id for fork_id in unfixed if family.value(tree.reach[fork_id], known) == 0}
    return Candidate(named, amounts, cut, is_feasible)
