"""What a query comes to when numbers are rounded on the way, to 2–4 decimal places or significant digits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from math import prod
from typing import NamedTuple

from probtree.explain.decisions import is_rolled_back
from probtree.explain.distribution_entries import small_distribution
from probtree.explain.event_parts import both, hypotheses, observations, opposite
from probtree.grade.feedback import ANSWER, filled
from probtree.grade.slips.query_slips import inner_probability
from probtree.grade.slips.slip import computable, probability_query
from probtree.model.arithmetic import Real
from probtree.model.expressions import ALWAYS, Event, Expression, Probability, Summary, Worth, event_of
from probtree.notation import Node, message
from probtree.notation.nodes import Message
from probtree.numbers import magnitude, round_half_up
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.decisions import DecisionSolver
from probtree.solve.decisions.outline import outline, revalued
from probtree.solve.event_span import horizon_of
from probtree.solve.paths import Group, groupings

_MOST_GROUPS = 64

_BRANCHES = message("{answer} probably comes from rounding the branches to {precision}.", answer=ANSWER)
_JOINT = message("{answer} probably comes from rounding the joint to {precision}.", answer=ANSWER)
_JOINTS = message("{answer} probably comes from rounding the joints to {precision}.", answer=ANSWER)
_EVIDENCE = message("{answer} probably comes from rounding {evidence} to {precision}.", answer=ANSWER)
_JOINT_AND_EVIDENCE = message(
    "{answer} probably comes from rounding the joint and {evidence} to {precision}.", answer=ANSWER
)
_POSTERIORS = message(
    "{answer} probably comes from rounding the posterior after each observation to {precision}.",
    answer=ANSWER,
)
_PROBABILITY = message("{answer} probably comes from rounding the probability to {precision}.", answer=ANSWER)
_PROBABILITIES = message(
    "{answer} probably comes from rounding the probabilities to {precision}.", answer=ANSWER
)
_VALUES = message(
    "{answer} probably comes from rounding the values on the tree to {precision}.", answer=ANSWER
)
_RESULT = message("{answer} probably comes from rounding the result to {precision}.", answer=ANSWER)


class Rounding(NamedTuple):
    digits: int
    is_significant: bool

    @property
    def name(self) -> Node:
        if self.is_significant:
            return message("{digits} sf", digits=self.digits)
        return message("{digits} dp", digits=self.digits)

    def __call__(self, value: Fraction) -> Fraction:
        places = self.digits - 1 - magnitude(value) if self.is_significant and value else self.digits
        if places < 0:
            return Fraction(round_half_up(value / 10**-places) * 10**-places)
        return Fraction(round_half_up(value * 10**places), 10**places)


class Rounded(NamedTuple):
    value: Real
    finding: Node


_ROUNDINGS = [Rounding(digits, is_significant) for digits in (2, 3, 4) for is_significant in (False, True)]


def rounded_early(solver: Solver, expression: Expression) -> list[Rounded]:
    if isinstance(expression, Summary) and expression.op == "E":
        return computable(partial(each, solver, expression) for each in (_mean, _rolled_back))
    if isinstance(expression, Worth):
        return computable([partial(_rolled_back, solver, expression)])
    if not (found := inner_probability(expression)):
        return []
    probability, outer = found
    of, given = probability.of.event, both(event_of(solver.condition), event_of(probability.given))
    query = probability_query(of, given)
    solver = Solver(solver.scenario, check=False) if solver.condition else solver
    sources: list[Callable[[], Iterable[Rounded]]] = [
        partial(_paths, groups, given) for groups in groupings(solver, query.of, query.given)
    ]
    if given != ALWAYS:
        sources += [partial(_quotient, solver, of, given), partial(_updates, solver, of, given)]
    if not isinstance(expression, Probability) or expression.op == "odds":
        sources.append(
            partial(_each, _PROBABILITY, lambda rounded: rounded(solver.event_probability(of, given)))
        )

    def carried(entry: Rounded) -> list[Rounded]:
        return [entry._replace(value=outer(entry.value))]

    return computable(partial(carried, entry) for entry in computable(sources))


def _each(finding: Message, result: Callable[[Rounding], Real], **terms: Node) -> list[Rounded]:
    def rounded(rounding: Rounding) -> list[Rounded]:
        return [Rounded(result(rounding), filled(finding, precision=rounding.name, **terms))]

    return computable(partial(rounded, rounding) for rounding in _ROUNDINGS)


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
    for order in dict.fromkeys(
        [tuple(seen), tuple(sorted(seen, key=lambda event: horizon_of(event, solver.scenario)))]
    ):
        for partition in [pair, rivals] if len(rivals) > 2 else [pair]:
            update = _Update(solver, of, partition, order, keeps_total=partition is pair)
            yield from _each(finding, update.result)
            yield from _each(finding, update.rounded_result)


class _Update:
    def __init__(
        self, solver: Solver, of: Event, partition: list[Event], seen: Iterable[Event], keeps_total: bool
    ) -> None:
        self.keeps_total = keeps_total
        self.holds = [solver.event_probability(of, hypothesis) for hypothesis in partition]
        self.priors = joints = [solver.event_probability(hypothesis) for hypothesis in partition]
        self.likelihoods = []
        known: Event = ALWAYS
        for observation in seen:
            known = both(known, observation)
            before, joints = (
                joints,
                [solver.event_probability(both(hypothesis, known)) for hypothesis in partition],
            )
            self.likelihoods.append([b and j / b for j, b in zip(joints, before, strict=True)])

    def rounded_result(self, rounded: Rounding) -> Fraction:
        return rounded(self.result(rounded))

    def result(self, rounded: Rounding) -> Fraction:
        beliefs = self.priors
        for likelihoods in self.likelihoods:
            if beliefs is not self.priors:
                beliefs = [rounded(belief) for belief in beliefs]
                if self.keeps_total:
                    beliefs[1] = 1 - beliefs[0]
            joints = [belief * likelihood for belief, likelihood in zip(beliefs, likelihoods, strict=True)]
            total = sum(joints)
            beliefs = [joint / total for joint in joints]
        return sum((belief * holds for belief, holds in zip(beliefs, self.holds, strict=True)), Fraction(0))


def _rolled_back(answerer: Solver, asked: Summary | Worth) -> list[Rounded]:
    """With the probabilities on a decision tree rounded, as its posteriors usually are, or the values at its nodes."""
    solver, query = answerer.apart_from_do(asked)
    if not isinstance(solver, DecisionSolver) or solver.condition:
        return []
    rollback, rival = solver.rollback if is_rolled_back(solver, query) else None, None
    if isinstance(query, Worth) and query.op == "EVSI":
        sides = solver.sides(query)
        rollback, rival = sides.informed[0].rollback, solver.sure_amount(sides.uninformed.best_mean())
    if not rollback or (tree := outline(rollback)).is_recurrence:
        return []

    def result(rounds_chances: bool, rounds_values: bool, rounding: Rounding) -> Real:
        chance, worth = (rounding.__call__ if each else Fraction for each in (rounds_chances, rounds_values))
        mean = revalued(tree.start.to, chance, worth, solver.rollback.goal.sign)
        value: Real = solver.sure_amount(worth(mean)) if query.op != "E" and solver.utility else mean
        return value if rival is None else max(value - rival, rival - value)

    return [
        *_each(_PROBABILITIES, partial(result, True, False)),
        *_each(_VALUES, partial(result, False, True)),
        *_each(_VALUES, partial(result, True, True)),
    ]


def _mean(solver: Solver, query: Summary) -> list[Rounded]:
    table = small_distribution(solver, query)
    if not table:
        return []
    return _each(_PROBABILITIES, lambda rounded: sum((x * rounded(p) for x, p in table), Fraction(0)))
