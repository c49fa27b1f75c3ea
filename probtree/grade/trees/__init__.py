"""Marking a student's own tree: read it (student), pair it with the exercise's (pairing), and judge it (judging)."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from math import prod

from probtree.errors import ProbtreeError, listing
from probtree.explain.population import observed_cases
from probtree.grade.trees.decisions import DecisionWalk
from probtree.grade.trees.judging import MOST_SEARCHED, judge_forks
from probtree.grade.trees.names import Matcher
from probtree.grade.trees.pairing import Walk
from probtree.grade.trees.reference import Reference
from probtree.grade.trees.student import written_as
from probtree.model.expressions import Step
from probtree.numbers import is_whole
from probtree.solve import Solver

_MOST_PERMUTED = 4  # steps; of more, only the reverse order is tried
_MOST_RETRIED = 5000  # forks


def marked(solver: Solver, student: Solver) -> Walk:
    """The judged forks. Where the names fit several orders, the exercise's own stands unless the numbers speak
    clearly for another: one that leaves at most half as many branches wrong.
    """
    if solver.scenario.decision_sites():
        decisions = DecisionWalk(solver, student)
        _require_shared_names(decisions, solver, student)
        judge_forks(decisions.forks)
        decisions.judge_options()
        return decisions
    reference, matcher = Reference(solver), Matcher(solver.names, student.scenario)
    walk = Walk(reference, student, matcher)
    _require_shared_names(walk, solver, student)
    order: tuple[Step, ...] = ()
    if walk.is_order_open and len(walk.forks) <= _MOST_RETRIED:
        fewest = own = _faults(solver, walk)
        with suppress(ProbtreeError):  # a tree that is too large to reorder
            for other in _orders(reference) if own else ():
                faults = _faults(solver, Walk(reference, student, matcher, other))
                if 2 * faults <= own and faults < fewest:
                    order, fewest = other, faults
        walk = Walk(reference, student, matcher, order)
    _judge(solver, walk)
    return walk


def _judge(solver: Solver, walk: Walk, searches: int = MOST_SEARCHED) -> None:
    """For an exercise that counts cases, a tree of whole numbers is a frequency tree: 27 after 45 is 27/45."""
    written = [branch for fork in walk.forks for branch in fork.branches if branch.written and branch.answer]
    is_counts = all(is_whole(b.value) for b in written) and any(b.value > 1 for b in written)
    if is_counts and (cases := observed_cases(solver)):
        for branch in written:
            if before := cases * prod(each.right.value for each in branch.fork.earlier):
                count = branch.value - 1 + before if branch.is_rest else branch.value  # so far the rest of 1
                branch.written = written_as(f"{count}/{before}")._replace(is_rest=branch.is_rest)
                branch.answer = branch.written.answer
    judge_forks(walk.forks, searches)


def _orders(reference: Reference) -> Iterator[tuple[Step, ...]]:
    steps = tuple(reference.table.columns)
    yield from permutations(steps) if len(steps) <= _MOST_PERMUTED else [steps[::-1]]


def _faults(solver: Solver, walk: Walk) -> int:
    """How many branches are wrong."""
    _judge(solver, walk, searches=0)
    return sum(branch.is_faulty for fork in walk.forks for branch in fork.branches)


def _require_shared_names(walk: Walk, solver: Solver, student: Solver) -> None:
    written = [branch for branch in (walk.forks[0].branches if walk.forks else ()) if branch.written]
    if not walk.forks or (written and not any(branch.outcomes for branch in written)):
        stages = (f"{s.name} has {listing(s.outcomes, most=6)}" for s in solver.scenario.stages[:6])
        raise ProbtreeError(
            f"the first fork of {student.scenario.source} has none of the outcomes of {solver.scenario.source}",
            student.scenario.stages[0].place,
            f"use the exercise's names or labels: {'; '.join(stages)}",
        )
