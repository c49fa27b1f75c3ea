"""How one figure names its events and prints its numbers."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from probtree.figure.options import Options
from probtree.letters import has_letters
from probtree.model.expressions import ALWAYS, Event, all_of, event_of
from probtree.model.scenario import Fork
from probtree.notation import Node, label, message, plain
from probtree.notation.equations import ending
from probtree.notation.nodes import Equation, is_exact, numerals
from probtree.notation.policy import LABEL_DIGITS, rounded
from probtree.numbers import Number
from probtree.query.printer import Printer
from probtree.solve import Solver

BEST_OPTIONS = message("Each decision takes its best option.")


class FigureText:
    """Numbers come as an equation's `ending`. A large tree has few distinct ones, so they are cached."""

    def __init__(self, solver: Solver, options: Options) -> None:
        self.solver, self.options, self.unit = solver, options, label(options.unit)
        self.printer, self._conventions = Printer(solver.names, uses_labels=True), options.conventions
        self.granted = event_of(solver.condition)
        shown = all_of([*solver.scenario.settings, self.granted])
        self.given = self.printer.expression(shown) if shown != ALWAYS else ""
        forks = (fork for fork in solver.scenario.forks() if isinstance(fork, Fork))
        self.stated = [pair for fork in forks for pair in zip(fork.outcomes, fork.probabilities, strict=True)]
        has_fractions = any(number.style == "fraction" for _, number in self.stated)
        self.numbers = options.number_policy(solver.scenario.style(), has_fractions)
        self._has_rounded_joints = False
        self.branch, self.joint, self.factor = cache(self._branch), cache(self._joint), cache(self._factor)

    def name(self, of: Event, given: Event = ALWAYS) -> Node:
        """`P(A | B)`, with the figure's own condition."""
        return self.printer.probability(of, all_of([given, self.granted]))

    def remarks(self) -> list[Node]:
        """What a reader cannot tell from the picture itself."""
        return [BEST_OPTIONS] if self.solver.has_policy else []

    def plain(self, node: Node) -> str:
        return plain(node, self._conventions)

    def derived(self, value: Fraction) -> Number:
        return Number(value, self.solver.scenario.style())

    def round_alike(self, joints: Iterable[Number]) -> None:
        """If one of these joints has to be rounded, all are decimals of as many digits."""
        firsts = (self.numbers.in_cell(joint)[0] for joint in set(joints))
        self._has_rounded_joints = self.numbers.digits is None and not all(map(is_exact, firsts))

    def _branch(self, number: Number) -> Equation:
        return ending(*self.numbers.on_branch(number))

    def _joint(self, number: Number) -> Equation:
        forms = self.numbers.in_cell(number)
        if self._has_rounded_joints and not number.typed and not has_letters(number.value):
            forms = [rounded(number.value, LABEL_DIGITS, any(n.is_percent for n in numerals(tuple(forms))))]
        return ending(*forms)

    def _factor(self, number: Number) -> Node:
        return self.numbers.term(number, digits=LABEL_DIGITS)
