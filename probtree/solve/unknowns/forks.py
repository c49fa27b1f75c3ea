"""A scenario's open forks, and the scenario with values put in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from probtree.model.expressions import ALWAYS, WHOLE, Is, Step, Variable, all_of, rewritten
from probtree.model.scenario import Amount, DrawnFork, Fork, OpenFork, Scenario
from probtree.notation import Node, message, plain
from probtree.numbers import Number
from probtree.query import Names
from probtree.query.printer import Printer

# A fork's address: its position in `Scenario.drawn` and 0, or its stage and its rule.
ForkId = tuple[int, int]
ExpressionT = TypeVar("ExpressionT")


class BranchId(NamedTuple):
    fork: ForkId
    position: int


def open_forks(scenario: Scenario) -> dict[ForkId, OpenFork]:
    return {fork_id: fork for fork_id, fork in all_forks(scenario) if isinstance(fork, OpenFork)}


def all_forks(scenario: Scenario) -> Iterator[tuple[ForkId, Fork | OpenFork | str]]:
    yield from (((position, 0), drawn.fork) for position, drawn in enumerate(scenario.drawn))
    for index, stage in enumerate(scenario.stages):
        yield from (((index, position), rule.fork) for position, rule in enumerate(stage.rules))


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


def with_forks(scenario: Scenario, forks: Mapping[ForkId, Fork | OpenFork]) -> Scenario:
    if scenario.drawn:
        drawn = (entry._replace(fork=forks.get((i, 0), entry.fork)) for i, entry in enumerate(scenario.drawn))
        return scenario._replace(drawn=tuple(drawn))
    stages = (
        stage._replace(
            rules=tuple(r._replace(fork=forks.get((i, j), r.fork)) for j, r in enumerate(stage.rules))
        )
        for i, stage in enumerate(scenario.stages)
    )
    return scenario._replace(stages=tuple(stages))


def substituted(expression: ExpressionT, values: Mapping[str, Number]) -> ExpressionT:
    """The expression with these values for its unknowns."""
    return rewritten(expression, lambda node: values.get(node.name) if isinstance(node, Variable) else None)


def without_forks(scenario: Scenario, fork_ids: set[ForkId]) -> Scenario:
    """A drawn tree that ends before these forks."""
    order = [0]
    drawn: list[DrawnFork] = []
    for position in order:
        children: list[int | None] = []
        for child in scenario.drawn[position].children:
            if child is None or (child, 0) in fork_ids:
                children.append(None)
            else:
                children.append(len(order))
                order.append(child)
        drawn.append(scenario.drawn[position]._replace(children=tuple(children)))
    return scenario._replace(drawn=tuple(drawn))


class BranchNames:
    """What a branch is called: `P(late | bike)`."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self._printer = scenario, Printer(Names(scenario))
        self._parents = {
            child: (position, branch)
            for position, entry in enumerate(scenario.drawn)
            for branch, child in enumerate(entry.children)
        }

    def of(self, branch_id: BranchId, fork: OpenFork) -> str:
        return plain(self.notation(branch_id, fork))

    def notation(self, branch_id: BranchId, fork: OpenFork) -> Node:
        (index, position), outcome = branch_id.fork, fork.outcomes[branch_id.position]
        if fork.kind == "urn":
            return message("the count of {outcome}", outcome=outcome)
        if fork.kind == "weights":
            return message("the weight of {outcome}", outcome=outcome)
        if self.scenario.drawn:
            path = [self._taken(index, branch_id.position)]
            while index in self._parents:
                index, branch = self._parents[index]
                path.insert(0, self._taken(index, branch))
            return self._printer.probability(path[-1], all_of(path[:-1]))
        rule = self.scenario.stages[index].rules[position]
        name = self._printer.probability(Is(Step(index, WHOLE), frozenset([outcome])), rule.condition)
        if rule.condition == ALWAYS and rule.text:
            return message("{probability} under '{key}'", probability=name, key=rule.text)
        return name

    def _taken(self, position: int, branch: int) -> Is:
        step, fork, _ = self.scenario.drawn[position]
        return Is(step, frozenset([fork.outcomes[branch]]))
