"""A scenario's open forks, and the scenario with values put in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from probtree.model.expressions import ALWAYS, Is, Variable, all_of, rewritten
from probtree.model.scenario import Amount, BranchId, ForkId, OpenFork, Scenario, VaryingFork
from probtree.notation import Node, message, plain
from probtree.numbers import Number
from probtree.query import Names
from probtree.query.printer import Printer

ExpressionT = TypeVar("ExpressionT")


def with_rest(fork: OpenFork) -> OpenFork:
    """Probabilities sum to 1, so the last `unknown` of a fork with no `rest` is that."""
    if fork.kind != "branches" or "rest" in fork.amounts or "unknown" not in fork.amounts:
        return fork
    last = max(branch for branch, amount in enumerate(fork.amounts) if amount == "unknown")
    return with_amount(fork, last, "rest")


def unknown_branches(forks: Mapping[ForkId, OpenFork]) -> list[BranchId]:
    return [
        BranchId(fork_id, position)
        for fork_id, fork in forks.items()
        for position, amount in enumerate(with_rest(fork).amounts)
        if amount == "unknown"
    ]


def with_amount(fork: OpenFork, branch: int, amount: Amount) -> OpenFork:
    return fork._replace(amounts=(*fork.amounts[:branch], amount, *fork.amounts[branch + 1 :]))


def varying_forks(scenario: Scenario, values: Mapping[str, Number]) -> dict[ForkId, VaryingFork]:
    """The forks that depend on the path, with these values for their unknowns."""
    return {
        fork_id: fork._replace(amounts=substituted(fork.amounts, values))
        for fork_id, fork in enumerate(scenario.forks())
        if isinstance(fork, VaryingFork)
    }


def substituted(expression: ExpressionT, values: Mapping[str, Number]) -> ExpressionT:
    """The expression with these values for its unknowns."""
    return rewritten(expression, lambda node: values.get(node.name) if isinstance(node, Variable) else None)


class BranchNames:
    """What a branch is called: `P(late | bike)`."""

    def __init__(self, scenario: Scenario) -> None:
        self._sites, self._printer = scenario.sites(), Printer(Names(scenario))

    def of(self, branch_id: BranchId) -> str:
        return plain(self.notation(branch_id))

    def notation(self, branch_id: BranchId) -> Node:
        _, fork, rule, parent = self._sites[branch_id.fork]
        assert isinstance(fork, OpenFork)
        if fork.kind == "urn":
            return message("the count of {outcome}", outcome=fork.outcomes[branch_id.position])
        if fork.kind == "weights":
            return message("the weight of {outcome}", outcome=fork.outcomes[branch_id.position])
        given = [rule.condition] if rule else []
        while parent:
            given.insert(0, self._taken(parent))
            parent = self._sites[parent.fork].parent
        name = self._printer.probability(self._taken(branch_id), all_of(given))
        if rule and rule.condition == ALWAYS and rule.text:
            return message("{probability} under '{key}'", probability=name, key=rule.text)
        return name

    def _taken(self, branch_id: BranchId) -> Is:
        site = self._sites[branch_id.fork]
        return Is(site.step, frozenset([site.fork.outcomes[branch_id.position]]))
