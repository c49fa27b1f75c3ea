"""The values that satisfy the facts' equations, before they are tried in the tree."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import listing
from probtree.model.scenario import Fact, Scenario
from probtree.numbers import Format
from probtree.solve.unknowns.algebra import Elimination, Family, Formula, forced_to_zero, is_linear
from probtree.solve.unknowns.blanks import Blank, Slot, Wording
from probtree.solve.unknowns.system import System

_MOST_SIGN_CHECKS = 40


class Candidate(NamedTuple):
    """None is a value that the facts leave open. `cut` are open forks that follow an impossible branch."""

    named: dict[str, Fraction | None]
    amounts: dict[Blank, Fraction | None]
    cut: set[Slot]


def candidates(scenario: Scenario, facts: Sequence[Fact]) -> tuple[list[Candidate], str | None]:
    """The candidates, and a reason if some solutions were passed over."""
    system = System(scenario, by_joints=not scenario.unknowns)
    differences = [left - right for fact in facts for left, right in system.sides(fact)] + system.sums
    nonzero = [formula.numer for formula in system.nonzero] + [formula.denom for formula in differences]
    nonzero = [
        polynomial for polynomial in dict.fromkeys(nonzero) if not polynomial or not polynomial.is_ground
    ]
    elimination, found, reason = Elimination(), [], None
    pending = [differences]
    while pending:
        equations = pending.pop()
        for family in elimination.families([formula.numer for formula in equations], nonzero):
            zeros = _forced_by_signs(system, family)
            if zeros is None:
                reason = "some probability would have to be negative"
            elif zeros:  # what follows holds for this family only
                own = [system.field(bottom * variable - top) for variable, top, bottom in family.steps]
                pending.append([*equations, *own, *zeros])
            else:
                found.append(_candidate(system, family))
    return found, _irrational(system, scenario, elimination) or reason


def _forced_by_signs(system: System, family: Family) -> list[Formula] | None:
    """`P(A or B) = 0` is one equation, but fixes several branches, since none can be negative."""
    formulas = {family.formula(amount) for amount in system.not_negative} - {None}
    varying = sorted((f for f in formulas if is_linear(f) and family.value(f) is None), key=str)
    return forced_to_zero(varying) if 0 < len(varying) <= _MOST_SIGN_CHECKS else []


def _candidate(system: System, family: Family) -> Candidate:
    amounts = {blank: family.value(amount) for blank, amount in system.amounts.items()}
    unfixed = {blank.slot for blank, value in amounts.items() if value is None}
    cut = {slot for slot in unfixed if slot in system.reach and family.value(system.reach[slot]) == 0}
    # Below an impossible branch, a joint that is not 0 has no probability that would give it.
    joints = zip(system.amounts, system.not_negative, strict=True)
    for blank, joint in joints:
        if blank.slot in cut and (value := family.value(joint)) and value < 0:
            amounts[blank], cut = value, cut - {blank.slot}
    return Candidate({name: family.value(symbol) for name, symbol in system.named.items()}, amounts, cut)


def _irrational(system: System, scenario: Scenario, elimination: Elimination) -> str | None:
    wording = Wording(scenario)
    names = [*system.named, *(wording.of(blank, system.forks[blank.slot]) for blank in system.blanks)]
    for variable, roots in elimination.irrational:
        index = variable.ring.index(variable)
        if roots:
            is_own_value = (
                index < len(system.named) or not scenario.drawn or system.blanks[index].slot == (0, 0)
            )
            values = listing((Format(digits=4).value(root).text for root in roots), "or")
            which = f" ({names[index]} ≈ {values})" if is_own_value else ""
            return f"the only solutions left are not rational numbers{which}"
    return None
