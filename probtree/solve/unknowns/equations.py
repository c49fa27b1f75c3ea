"""The solved equations as a teacher would write them, for the working."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from probtree.model.scenario import Fact, Scenario, Solved
from probtree.numbers import Number, Style, exact_spelling, superscript
from probtree.solve.unknowns.algebra import Polynomial, RationalFunction, fraction
from probtree.solve.unknowns.constraints import equation_sides
from probtree.solve.unknowns.forks import BranchId, BranchNames
from probtree.solve.unknowns.symbolic_tree import SymbolicTree

_LETTERS = "xyzuvw"
_LONGEST = 200


def with_equations(
    result: Scenario, scenario: Scenario, facts: Sequence[Fact], found: dict[BranchId, Number]
) -> Scenario:
    """`result` is `scenario` once the facts have given its unknown branches these values."""
    tree, names, style = SymbolicTree(scenario, by_joints=False), BranchNames(scenario), result.style()
    letters = [letter for letter in _LETTERS if letter not in scenario.constants]
    if len(tree.unknown_branches) > len(letters):
        letters = [f"x{number}" for number in range(1, len(tree.unknown_branches) + 1)]
    solved = [
        Solved(name, name, value)
        for name in scenario.unknowns
        if isinstance(value := result.constants[name], Number)
    ]
    for letter, branch_id in zip(letters, tree.unknown_branches, strict=False):
        if branch_id in found:
            solved.append(Solved(letter, names.of(branch_id, tree.forks[branch_id.fork]), found[branch_id]))
    printer = _Printer([*scenario.unknowns, *letters], "decimal" if style == "percent" else style)
    equations = [
        ("the branches sum to 1", f"{printer.formula(total)} = 1") for total in tree.probability_sums
    ]
    for fact in facts if len(tree.unknown_branches) <= 2 * len(_LETTERS) else ():
        equations += [
            (fact.text, " = ".join(map(printer.formula, sides)))
            for sides in equation_sides(tree, fact)
            if sides[0] != sides[1]
        ]
    short = tuple(equation for equation in equations if len(equation[1]) <= _LONGEST)
    return result._replace(equations=short, solved=tuple(solved))


class _Printer:
    def __init__(self, symbols: list[str], style: Style) -> None:
        self.symbols = symbols
        self.style: Style = style

    def formula(self, formula: RationalFunction) -> str:
        top, bottom = formula.numer, formula.denom
        if bottom.is_ground:
            return self._sum(top.quo_ground(bottom.LC))
        if top.LC < 0:
            top, bottom = -top, -bottom
        return " / ".join(f"({text})" if " " in text else text for text in map(self._sum, (top, bottom)))

    def _sum(self, polynomial: Polynomial) -> str:
        terms = [(fraction(factor), powers) for powers, factor in polynomial.terms()]
        terms.sort(key=lambda term: (term[0] < 0, any(term[1]) and len(terms) == 2))
        text = " ".join(
            f"{'−' if factor < 0 else '+'} {self._term(abs(factor), powers)}" for factor, powers in terms
        )
        return text.removeprefix("+ ") or "0"

    def _term(self, factor: Fraction, powers: tuple[int, ...]) -> str:
        parts = [
            symbol + (superscript(power) if power > 1 else "")
            for symbol, power in zip(self.symbols, powers, strict=False)
            if power
        ]
        return " × ".join(parts if factor == 1 and parts else [exact_spelling(factor, self.style), *parts])
