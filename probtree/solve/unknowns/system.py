"""Facts as equations. The ordinary solver builds them, by walking a tree whose numbers are formulas."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from sympy import QQ, Symbol
from sympy.polys.fields import FracField

from probtree.errors import ProbtreeError, located
from probtree.model.arithmetic import calculate
from probtree.model.expressions import (
    Arithmetic,
    BayesFactor,
    Clause,
    Compare,
    Independent,
    Logic,
    Not,
    Probability,
    Summary,
    Variable,
    nodes,
)
from probtree.model.scenario import Amount, Fact, Fork, OpenFork, Scenario
from probtree.numbers import Number
from probtree.solve.solver import Solver
from probtree.solve.unknowns.algebra import Formula
from probtree.solve.unknowns.blanks import (
    Blank,
    Slot,
    all_forks,
    open_forks,
    substitution,
    with_forks,
    with_rest,
)

MAX_UNKNOWNS = 40
MAX_REPEATS = 100  # of a stage that holds unknowns


class System:
    """With `by_joints`, the unknown of a drawn tree's branch is its path's probability, which keeps most facts linear."""

    def __init__(self, scenario: Scenario, by_joints: bool) -> None:
        self.forks = {slot: with_rest(fork) for slot, fork in open_forks(scenario).items()}
        self.blanks = [
            Blank(slot, branch)
            for slot, fork in self.forks.items()
            for branch, amount in enumerate(fork.amounts)
            if amount == "unknown"
        ]
        self._refuse_excess(scenario)
        count = len(scenario.unknowns) + len(self.blanks)
        self.field = FracField([Symbol(f"u{index}") for index in range(max(1, count))], QQ)
        self.named = dict(zip(scenario.unknowns, self.field.gens, strict=False))
        self._put_in = substitution({name: Number(symbol) for name, symbol in self.named.items()})
        self._symbols = dict(zip(self.blanks, self.field.gens[len(self.named) :], strict=False))
        self.amounts: dict[Blank, Formula] = {}  # of every branch of an open fork
        self.reach: dict[Slot, Formula] = {}  # in a drawn tree, the probability of arriving at each fork
        self.not_negative: list[Formula] = []
        self.sums: list[Formula] = []  # each is zero
        self.nonzero: list[Formula] = []
        payoff = tuple(payment._replace(amount=self._put_in(payment.amount)) for payment in scenario.payoff)
        self._solver = Solver(
            with_forks(scenario._replace(payoff=payoff), self._forks(scenario, by_joints)), check=False
        )

    def sides(self, fact: Fact) -> list[tuple[Formula, Formula]]:
        """The two sides of each of the fact's equations. An inequality has none: it only sifts the solutions."""
        with located(fact.place):
            _refuse_unknown_events(fact)
            statement = self._put_in(fact.statement)
            self.nonzero += [
                self.formula(self._solver.event_probability(event)) for event in _conditions(statement)
            ]
            pairs: list[Any] = []
            for part in statement.parts if isinstance(statement, Logic) else [statement]:
                if isinstance(part, Independent):
                    pairs += self._solver.independence_pairs(part)
                elif isinstance(part, Compare) and part.op == "=":
                    pairs.append((self._solver.number(part.left), self._solver.number(part.right)))
        return [(self.formula(left), self.formula(right)) for left, right in pairs]

    def formula(self, value: Any) -> Formula:
        return (
            self.field(QQ(*value.as_integer_ratio())) if isinstance(value, int | float | Fraction) else value
        )

    def _forks(self, scenario: Scenario, by_joints: bool) -> dict[Slot, Fork]:
        forks: dict[Slot, Fork] = {}
        self.reach[0, 0] = self.field.one
        for slot, fork in all_forks(scenario):  # a drawn fork comes after its parent
            reach = self.reach[slot] if scenario.drawn else self.field.one
            if slot in self.forks:
                fork = forks[slot] = self._fork(
                    slot, self.forks[slot], reach if by_joints and reach else self.field.one
                )
            if isinstance(fork, Fork) and scenario.drawn:
                for child, p in zip(scenario.drawn[slot[0]].children, fork.probabilities, strict=True):
                    if child is not None:
                        self.reach[child, 0] = reach * self.formula(p.value)
        return forks

    def _fork(self, slot: Slot, fork: OpenFork, scale: Formula) -> Fork:
        amounts = [
            self._amount(Blank(slot, branch), amount, scale) for branch, amount in enumerate(fork.amounts)
        ]
        total = sum(amounts, self.field.zero)
        if "rest" in fork.amounts:
            amounts[fork.amounts.index("rest")] = 1 - total
        elif fork.kind == "branches":
            self.sums.append(total - 1)
        else:
            self.nonzero.append(total)
        self.amounts.update((Blank(slot, branch), amount) for branch, amount in enumerate(amounts))
        self.not_negative += [amount * scale for amount in amounts]
        shares = amounts if fork.kind == "branches" or not total else [amount / total for amount in amounts]
        return Fork(
            fork.outcomes,
            tuple(map(Number, shares)),
            tuple(amounts) if fork.kind == "urn" else None,
            fork.place,
        )

    def _amount(self, blank: Blank, amount: Amount, scale: Formula) -> Formula:
        if isinstance(amount, str):
            return self._symbols[blank] / scale if amount == "unknown" else self.field.zero
        with located(self.forks[blank.slot].place):
            return self.formula(calculate(self._put_in(amount), lambda _: Fraction(0)))

    def _refuse_excess(self, scenario: Scenario) -> None:
        if len(self.blanks) + len(scenario.unknowns) > MAX_UNKNOWNS:
            raise ProbtreeError(
                f"{len(self.blanks) + len(scenario.unknowns)} numbers are still open; facts can fix at most {MAX_UNKNOWNS}",
                self.forks[self.blanks[0].slot].place if self.blanks else None,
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


def _conditions(statement: Any) -> Iterator[Any]:
    """The events that the statement conditions on, which therefore must be possible."""
    for node in nodes(statement):
        if isinstance(node, BayesFactor):
            yield node.hypothesis.event
            yield node.rival.event if node.rival else Not(node.hypothesis.event)
        elif isinstance(node, Probability | Summary | Independent) and node.given:
            yield node.given.event


def _refuse_unknown_events(fact: Fact) -> None:
    """Which paths count must not depend on what is being solved for."""
    for node in nodes(fact.statement):
        is_ordering = isinstance(node, Arithmetic) and node.op in ("abs", "min", "max", "mod")
        if (is_ordering or isinstance(node, Clause)) and any(
            isinstance(part, Variable) for part in nodes(node)
        ):
            raise ProbtreeError("in a fact, an event, abs, min, max or mod cannot hold an unknown")
