"""Facts that simply state a branch, such as `P(D | M) = 99%`. They need no algebra, and keep their spelling."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from probtree.errors import ProbtreeError
from probtree.model.expressions import Compare, Probability, Variable, asks_probability, contains
from probtree.model.forks import closed, open_forks
from probtree.model.scenario import BranchId, Fact, Fork, ForkId, OpenFork, Scenario
from probtree.numbers import Number
from probtree.solve.solver import Solver
from probtree.solve.unknowns.forks import with_amount, with_rest


def stated_value(fact: Fact) -> tuple[Probability, Number] | None:
    statement = fact.statement
    if isinstance(statement, Compare) and statement.op == "=":
        for query, number in ((statement.left, statement.right), (statement.right, statement.left)):
            is_plain = not contains(statement, Variable)
            if asks_probability(query) and isinstance(number, Number) and is_plain:
                return query, number
    return None


def with_stated_branches(scenario: Scenario, facts: Sequence[Fact]) -> tuple[Scenario, list[Fact]]:
    """The scenario with those branches filled in, and the other facts.

    A probability is a branch if the two agree when the unknown branches are given arbitrary 64-bit values.
    """
    forks = open_forks(scenario)
    try:
        samples = _sampled(forks)
        solver = Solver(scenario.with_forks(samples), check=False)
    except ProbtreeError:
        return scenario, list(facts)
    branches = {
        p.value: BranchId(fork_id, branch)
        for fork_id, fork in samples.items()
        for branch, p in enumerate(fork.probabilities)
        if isinstance(forks[fork_id].amounts[branch], str)
    }
    others = []
    for fact in facts:
        stated = stated_value(fact)
        try:
            branch_id = branches.get(solver.probability(stated[0].of, stated[0].given)) if stated else None
        except ProbtreeError:
            branch_id = None
        if stated and branch_id and _is_free(forks[branch_id.fork], branch_id.position):
            forks[branch_id.fork] = with_amount(forks[branch_id.fork], branch_id.position, stated[1])
        else:
            others.append(fact)
    return scenario.with_forks(forks), others


def _is_free(fork: OpenFork, branch: int) -> bool:
    """The last open branch of a fork is fixed by the others; a fact about it is checked instead."""
    return (
        isinstance(fork.amounts[branch], str) and sum(isinstance(amount, str) for amount in fork.amounts) > 1
    )


def _sampled(forks: dict[ForkId, OpenFork]) -> dict[ForkId, Fork]:
    random, samples = Random(0), {}
    for fork_id, fork in forks.items():
        typed = [amount.value for amount in fork.amounts if isinstance(amount, Number)]
        if fork.kind != "branches" or not all(isinstance(amount, Number | str) for amount in fork.amounts):
            raise ProbtreeError("formulas and counts cannot be sampled")
        room = (1 - sum(typed)) / Fraction(len(fork.amounts) << 64)
        amounts = [
            Number(room * random.getrandbits(64)) if a == "unknown" else a for a in with_rest(fork).amounts
        ]
        samples[fork_id] = closed(fork._replace(amounts=tuple(amounts)))
    return samples
