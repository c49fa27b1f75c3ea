"""The values that satisfy the facts' equations, before they are tried in the tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import listing
from probtree.model.scenario import BranchId, Fact, ForkId, Scenario
from probtree.notation import NumberPolicy, plain
from probtree.solve.unknowns.algebra import Elimination, Family, Polynomial, fraction
from probtree.solve.unknowns.constraints import Constraints
from probtree.solve.unknowns.feasibility import forced_to_zero
from probtree.solve.unknowns.forks import BranchNames
from probtree.solve.unknowns.symbolic_tree import SymbolicTree


class Candidate(NamedTuple):
    """None is a value that the facts leave open. `cut` are open forks that follow an impossible branch."""

    named: dict[str, Fraction | None]
    amounts: dict[BranchId, Fraction | None]
    cut: set[ForkId]
    is_feasible: bool  # False if the values that are open cannot meet the inequalities


def candidates(scenario: Scenario, facts: Sequence[Fact]) -> tuple[list[Candidate], str | None]:
    """The candidates, and a reason if some solutions were passed over."""
    tree = SymbolicTree(scenario, by_joints=not scenario.unknowns)
    constraints, elimination = Constraints(tree, facts), Elimination()
    equations = [function.numer for function in constraints.zero]
    nonzero = [f.numer for f in constraints.nonzero] + [f.denom for f in constraints.zero]
    nonzero = [p for p in dict.fromkeys(nonzero) if not p or not p.is_ground]

    def families(equations: list[Polynomial]) -> Iterator[tuple[Family, bool]]:
        """`P(A or B) = 0` is one equation, but fixes several branches, since none can be negative."""
        for family in elimination.families(equations, nonzero):
            zeros = _zero_by_signs(tree, constraints, family)
            if any(zero.is_ground for zero in zeros):
                yield family, False
            elif new := [zero for zero in zeros if zero not in equations]:
                yield from families([*equations, *family.equations(), *new])
            else:
                yield family, True

    # The linear equations go first, since the signs can be decided completely for them.
    found = list(families([equation for equation in equations if equation.is_linear]))
    if found and found[0][1] and not all(equation.is_linear for equation in equations):
        found = list(families([*equations, *found[0][0].equations()]))
    return [_candidate(tree, *entry) for entry in found], _irrational(tree, scenario, elimination)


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


def _candidate(tree: SymbolicTree, family: Family, is_feasible: bool) -> Candidate:
    named = {name: family.value(symbol) for name, symbol in tree.named.items()}
    amounts = {branch_id: family.value(amount) for branch_id, amount in tree.amounts.items()}
    unfixed = {branch_id.fork for branch_id, value in amounts.items() if value is None}
    cut = {fork_id for fork_id in unfixed if family.value(tree.reach[fork_id]) == 0}
    return Candidate(named, amounts, cut, is_feasible)


def _irrational(tree: SymbolicTree, scenario: Scenario, elimination: Elimination) -> str | None:
    names = [*tree.named, *map(BranchNames(scenario).of, tree.unknown_branches)]
    for variable, roots in elimination.irrational:
        index = variable.ring.index(variable)
        if roots:
            is_own_value = index < len(tree.named) or not tree.sites[tree.unknown_branches[index].fork].parent
            values = listing((plain(NumberPolicy().decimal(root)) for root in roots), "or")
            which = f" ({names[index]} ≈ {values})" if is_own_value else ""
            return f"the only solutions left are not rational numbers{which}"
    return None
