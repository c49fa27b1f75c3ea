"""A tree whose numbers are rational functions of its unknowns. The ordinary solver answers queries on it."""

from __future__ import annotations

from fractions import Fraction
from typing import cast

from probtree.errors import ProbtreeError, located
from probtree.letters import Letters
from probtree.model.arithmetic import Real, calculate
from probtree.model.expressions import Quantity
from probtree.model.forks import open_forks
from probtree.model.scenario import Amount, BranchId, Fork, ForkId, OpenFork, Scenario
from probtree.numbers import Number, Style
from probtree.solve.solver import Solver
from probtree.solve.unknowns.algebra import RationalFunction
from probtree.solve.unknowns.forks import ExpressionT, substituted, unknown_branches, varying_forks, with_rest

_LETTERS = "xyzuvw"
MAX_UNKNOWNS = 40
MAX_REPEATS = 100  # of a stage that holds unknowns


class SymbolicTree:
    """With `by_joints`, the unknown of a drawn tree's branch is its path's probability, which keeps most facts linear."""

    def __init__(self, scenario: Scenario, by_joints: bool, style: Style = "fraction") -> None:
        self._style: Style = style
        self.forks = {fork_id: with_rest(fork) for fork_id, fork in open_forks(scenario).items()}
        self.unknown_branches = unknown_branches(self.forks)
        self._refuse_excess(scenario)
        # The unknowns come first, and then the scenario's own letters, in terms of which they are found.
        names = [*scenario.unknowns, *_free_letters(scenario, len(self.unknown_branches))]
        self.count = len(names)
        self.letters = Letters(
            [*names, *(scenario.letters.names if scenario.letters else ())], is_solved_for=True
        )
        self.field = self.letters.field
        self.named = dict(zip(scenario.unknowns, self.field.gens, strict=False))
        self._symbols = dict(zip(self.unknown_branches, self.field.gens[len(self.named) :], strict=False))
        self._numbers = {name: Number(self.letters[name]) for name in self.named}
        self.amounts: dict[BranchId, RationalFunction] = {}  # of every branch of an open fork
        self.sites = scenario.sites()
        self.reach: list[RationalFunction] = []  # of each fork: the product of its parents' branches
        self.not_negative: list[RationalFunction] = []
        self.probability_sums: list[RationalFunction] = []  # of each fork with no `rest`
        self.weight_sums: list[RationalFunction] = []  # of each urn or fork of weights
        payoff = tuple(
            payment._replace(amount=self.with_symbols(payment.amount)) for payment in scenario.payoff
        )
        varying = varying_forks(scenario, self._numbers)
        forks = self._forks(by_joints) | varying
        self.solver = Solver(
            scenario._replace(payoff=payoff, letters=self.letters).with_forks(forks), check=False
        )

    def with_symbols(self, expression: ExpressionT) -> ExpressionT:
        return substituted(expression, self._numbers)

    def number(self, quantity: Quantity) -> RationalFunction:
        return self.function(self.solver.number(self.with_symbols(quantity)))

    def function(self, value: Real) -> RationalFunction:
        return self.letters.function(value)

    def _forks(self, by_joints: bool) -> dict[ForkId, Fork]:
        forks: dict[ForkId, Fork] = {}
        for fork_id, (_, fork, _, parent) in enumerate(self.sites):
            reach = self.field.one
            if parent:
                p = forks[parent.fork].probabilities[parent.position]
                reach = self.reach[parent.fork] * self.function(p.value)
            self.reach.append(reach)
            scale = reach if by_joints and reach else self.field.one
            if isinstance(fork, Fork):
                forks[fork_id] = fork
            elif fork_id in self.forks:
                forks[fork_id] = self._fork(fork_id, self.forks[fork_id], scale)
        return forks

    def _fork(self, fork_id: ForkId, fork: OpenFork, scale: RationalFunction) -> Fork:
        amounts = [
            self._amount(BranchId(fork_id, branch), amount, scale)
            for branch, amount in enumerate(fork.amounts)
        ]
        total = sum(amounts, self.field.zero)
        if "rest" in fork.amounts:
            amounts[fork.amounts.index("rest")] = self.field.one - total
        elif fork.kind == "branches":
            self.probability_sums.append(total)
        else:
            self.weight_sums.append(total)
        self.amounts.update((BranchId(fork_id, branch), amount) for branch, amount in enumerate(amounts))
        for factor in dict.fromkeys([scale, self.reach[fork_id]]):
            self.not_negative += [amount * factor for amount in amounts]
        probabilities = (
            amounts if fork.kind == "branches" or not total else [amount / total for amount in amounts]
        )
        return Fork(
            fork.outcomes,
            tuple(Number(self.letters.number(p), self._style) for p in probabilities),
            cast("tuple[int, ...]", tuple(map(self.letters.number, amounts))) if fork.kind == "urn" else None,
            fork.place,
        )

    def _amount(self, branch_id: BranchId, amount: Amount, scale: RationalFunction) -> RationalFunction:
        if isinstance(amount, str):
            return self._symbols[branch_id] / scale if amount == "unknown" else self.field.zero
        with located(self.forks[branch_id.fork].place):
            return self.function(calculate(self.with_symbols(amount), lambda _: Fraction(0)))

    def _refuse_excess(self, scenario: Scenario) -> None:
        if len(self.unknown_branches) + len(scenario.unknowns) > MAX_UNKNOWNS:
            raise ProbtreeError(
                f"{len(self.unknown_branches) + len(scenario.unknowns)} numbers are still open; facts can fix at most {MAX_UNKNOWNS}",
                self.forks[self.unknown_branches[0].fork].place if self.unknown_branches else None,
                "state more of the branches directly",
            )
        for stage in scenario.stages:
            if (stage.most_steps or 0) > MAX_REPEATS and any(
                isinstance(r.fork, OpenFork) for r in stage.rules
            ):
                message = f"a stage with unknowns may repeat at most {MAX_REPEATS} times"
                raise ProbtreeError(
                    message, stage.place, "find the unknowns with fewer repeats, then type them in"
                )


def _free_letters(scenario: Scenario, count: int) -> list[str]:
    letters = [letter for letter in _LETTERS if letter not in scenario.constants]
    numbered = (f"x{n}" for n in range(1, count + len(scenario.constants) + 1))
    return (letters if count <= len(letters) else [x for x in numbered if x not in scenario.constants])[
        :count
    ]
