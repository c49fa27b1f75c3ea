"""What a query comes to when numbers are rounded on the way, to 2–4 decimal places or significant digits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from math import prod
from operator import mul
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.answers import last_place
from probtree.explain.distribution_entries import small_distribution
from probtree.explain.event_parts import both, hypotheses, observations, opposite
from probtree.grade.feedback import filled, quoting
from probtree.grade.slips.query_slips import inner_probability
from probtree.grade.slips.slip import computable, probability_query
from probtree.model.arithmetic import Real
from probtree.model.exercise import Precision
from probtree.model.expressions import (
    ALWAYS,
    Event,
    Expression,
    Summary,
    Worth,
    asks_probability,
    event_of,
)
from probtree.notation import Node, message
from probtree.notation.nodes import Message
from probtree.numbers import rounded_at
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.decisions import DecisionSolver
from probtree.solve.decisions.outline import outline, revalued
from probtree.solve.event_span import horizon_of
from probtree.solve.paths import Group, groupings

_MOST_GROUPS = 64

_BRANCHES = quoting("{answer} probably comes from rounding the branches to {precision}.")
_JOINT = quoting("{answer} probably comes from rounding the joint to {precision}.")
_JOINTS = quoting("{answer} probably comes from rounding the joints to {precision}.")
_EVIDENCE = quoting("{answer} probably comes from rounding {evidence} to {precision}.")
_JOINT_AND_EVIDENCE = quoting(
    "{answer} probably comes from rounding the joint and {evidence} to {precision}."
)
_POSTERIORS = quoting(
    "{answer} probably comes from rounding the posterior after each observation to {precision}."
)
_PROBABILITY = quoting("{answer} probably comes from rounding the probability to {precision}.")
_PROBABILITIES = quoting("{answer} probably comes from rounding the probabilities to {precision}.")
_VALUES = quoting("{answer} probably comes from rounding the values on the tree to {precision}.")
_RESULT = quoting("{answer} probably comes from rounding the result to {precision}.")


Rounding = Callable[[Fraction], Fraction]


class Rounded(NamedTuple):
    value: Real
    finding: Node


def rounded_early(solver: Solver, expression: Expression) -> Iterator[Rounded]:
    if isinstance(expression, Summary) and expression.op == "E":
        yield from computable([_mean(solver, expression), _rolled_back(solver, expression)])
    elif isinstance(expression, Worth):
        yield from computable([_rolled_back(solver, expression)])
    elif found := inner_probability(expression):
        probability, outer = found
        of, given = probability.of.event, both(event_of(solver.condition), event_of(probability.given))
        query = probability_query(of, given)
        solver = Solver(solver.scenario, check=False) if solver.condition else solver
        sources = [_paths(groups, given) for groups in groupings(solver, query.of, query.given)]
        if given != ALWAYS:
            sources += [_quotient(solver, of, given), _updates(solver, of, given)]
        if not asks_probability(expression):
            sources.append(_each(_PROBABILITY, lambda rounded: rounded(solver.event_probability(of, given))))
        for value, finding in computable(sources):
            with suppress(ProbtreeError, ZeroDivisionError):
                yield Rounded(outer(value), finding)


def _each(finding: Message, result: Callable[[Rounding], Real], **terms: Node) -> Iterator[Rounded]:
    """The result under each way of rounding."""
    for digits in (2, 3, 4):
        for precision, name in (
            (Precision("dp", digits), message("{digits} dp", digits=digits)),
            (Precision("sf", digits), message("{digits} sf", digits=digits)),
        ):
            with suppress(ProbtreeError, ZeroDivisionError):
                yield Rounded(result(partial(_rounded, precision)), filled(finding, precision=name, **terms))


def _rounded(precision: Precision, value: Fraction) -> Fraction:
    return rounded_at(value, last_place(value, precision))


def _paths(groups: list[Group], given: Event) -> Iterator[Rounded]:
    def result(total_of: Callable[[Group, Rounding], Fraction], rounded: Rounding) -> Fraction:
        totals = [(total_of(group, rounded), group.holds) for group in groups]
        top = sum((total for total, holds in totals if holds), Fraction(0))
        return top / sum(total for total, _ in totals) if given != ALWAYS else top

    def from_branches(group: Group, rounded: Rounding) -> Fraction:
        return prod((rounded(branch.p.value) for branch in group.routes[0]), start=Fraction(group.size))

    if 0 < len(groups) <= _MOST_GROUPS:
        yield from _each(_JOINTS, partial(result, lambda group, rounded: group.size * rounded(group.joint)))
        if any(group.size > 1 for group in groups):
            yield from _each(_JOINTS, partial(result, lambda group, rounded: rounded(group.total)))
        if sum(len(group.routes[0]) for group in groups) <= _MOST_GROUPS:
            yield from _each(_BRANCHES, partial(result, from_branches))


def _quotient(solver: Solver, of: Event, given: Event) -> Iterator[Rounded]:
    joint, total = solver.event_probability(both(of, given)), solver.event_probability(given)
    evidence = Printer(solver.names).probability(given)
    yield from _each(_EVIDENCE, lambda rounded: joint / rounded(total), evidence=evidence)
    yield from _each(_JOINT, lambda rounded: rounded(joint) / total)
    yield from _each(_JOINT_AND_EVIDENCE, lambda rounded: rounded(joint) / rounded(total), evidence=evidence)
    yield from _each(_JOINTS, lambda rounded: rounded(joint) / (rounded(joint) + rounded(total - joint)))


def _updates(solver: Solver, of: Event, given: Event) -> Iterator[Rounded]:
    """Each posterior rounded and used as the next prior: of the event, or of each outcome of its step."""
    seen = observations(solver, given)
    pair, rivals = [of, opposite(solver, of)], hypotheses(solver, of)
    finding = _POSTERIORS if len(seen) > 1 else _RESULT
    in_time = sorted(seen, key=lambda event: horizon_of(event, solver.scenario))
    for order in dict.fromkeys([tuple(seen), tuple(in_time)]):
        for partition in [pair, rivals] if len(rivals) > 2 else [pair]:
            posterior = _updating(solver, of, partition, order, keeps_total=partition is pair)
            yield from _each(finding, posterior)
            yield from _each(finding, partial(posterior, rounds_result=True))


def _updating(
    solver: Solver, of: Event, partition: list[Event], seen: Iterable[Event], keeps_total: bool
) -> Callable[..., Fraction]:
    """The last posterior of the event, for a way of rounding those of the partition before it."""
    holds = [solver.event_probability(of, hypothesis) for hypothesis in partition]
    known = [ALWAYS, *accumulate(seen, both)]
    joints = [[solver.event_probability(both(each, so_far)) for each in partition] for so_far in known]
    likelihoods = [[b and a / b for b, a in zip(*pair, strict=True)] for pair in pairwise(joints)]

    def posterior(rounded: Rounding, rounds_result: bool = False) -> Fraction:
        beliefs = joints[0]
        for index, factors in enumerate(likelihoods):
            if index:
                beliefs = [rounded(belief) for belief in beliefs]
                beliefs = [beliefs[0], 1 - beliefs[0]] if keeps_total else beliefs
            weights = list(map(mul, beliefs, factors))
            total = sum(weights)
            beliefs = [weight / total for weight in weights]
        result = Fraction(sum(map(mul, beliefs, holds)))
        return rounded(result) if rounds_result else result

    return posterior


def _rolled_back(answerer: Solver, asked: Summary | Worth) -> Iterator[Rounded]:
    """With the probabilities on a decision tree rounded, as its posteriors usually are, or the values at its nodes."""
    solver, query = answerer.apart_from_do(asked)
    if not isinstance(solver, DecisionSolver) or solver.condition:
        return
    rollback, rival = solver.rollback if solver.is_rolled_back(query) else None, None
    if isinstance(query, Worth) and query.op == "EVSI":
        sides = solver.sides(query)
        rollback, rival = sides.informed[0].rollback, solver.sure_amount(sides.uninformed.best_mean())
    if not rollback or (tree := outline(rollback)).is_recurrence:
        return

    def result(rounds_chances: bool, rounds_values: bool, rounding: Rounding) -> Real:
        chance, worth = (rounding if each else Fraction for each in (rounds_chances, rounds_values))
        mean = revalued(tree.start.to, chance, worth, solver.rollback.goal.sign)
        value: Real = solver.sure_amount(worth(mean)) if query.op != "E" and solver.utility else mean
        return value if rival is None else max(value - rival, rival - value)

    yield from _each(_PROBABILITIES, partial(result, True, False))
    yield from _each(_VALUES, partial(result, False, True))
    yield from _each(_VALUES, partial(result, True, True))


def _mean(solver: Solver, query: Summary) -> Iterator[Rounded]:
    if table := small_distribution(solver, query):
        yield from _each(_PROBABILITIES, lambda rounded: sum((x * rounded(p) for x, p in table), Fraction(0)))
