"""Marking a student's own tree: read it (student), pair it with the exercise's (pairing), and judge it (judging)."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from math import prod

from probtree.errors import ProbtreeError, listing
from probtree.explain.population import observed_cases
from probtree.grade.trees.decisions import DecisionWalk
from probtree.grade.trees.judging import judge_forks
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
    walk = _with_counts_read(solver, Walk(reference, student, matcher))
    _require_shared_names(walk, solver, student)
    if walk.is_order_open and len(walk.forks) <= _MOST_RETRIED:
        fewest = own = _faults(walk)
        with suppress(ProbtreeError):  # a tree that is too large to reorder
            for order in _orders(reference) if own else ():
                other = _with_counts_read(solver, Walk(reference, student, matcher, order))
                faults = _faults(other)
                if 2 * faults <= own and faults < fewest:
                    walk, fewest = other, faults
    judge_forks(walk.forks)
    return walk


def _with_counts_read(solver: Solver, walk: Walk) -> Walk:
    """For an exercise that counts cases, a tree of whole numbers is a frequency tree: 27 after 45 is 27/45."""
    written = [branch for fork in walk.forks for branch in fork.branches if branch.written and branch.answer]
    is_counts = all(is_whole(b.value) for b in written) and any(b.value > 1 for b in written)
    if is_counts and (cases := observed_cases(solver)):
        for branch in written:
            if before := cases * prod(each.right.value for each in branch.fork.earlier):
                count = branch.value - 1 + before if branch.is_rest else branch.value  # so far the rest of 1
                branch.written = written_as(f"{count}/{before}", branch.is_rest)
                branch.answer = branch.written.answer
    return walk


def _orders(reference: Reference) -> Iterator[tuple[Step, ...]]:
    steps = tuple(reference.table.columns)
    yield from permutations(steps) if len(steps) <= _MOST_PERMUTED else [steps[::-1]]


def _faults(walk: Walk) -> int:
    """How many branches are wrong."""
    judge_forks(walk.forks, searches=0)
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
