"""An event's paths as a teacher would list them: like outcomes pooled, like paths grouped, and never too many."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from math import inf, lcm, prod
from typing import Any, NamedTuple, TypeAlias

from probtree.errors import ProbtreeError
from probtree.model.expressions import (
    ALWAYS,
    NONE,
    Clause,
    Event,
    Step,
    Taken,
)
from probtree.model.scenario import Fork, Scenario
from probtree.numbers import Number, common_style
from probtree.solve import Solver
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.measurement import Probe, ProbeState
from probtree.solve.engine.process import DrawnProcess, Process, Split, StagedProcess
from probtree.solve.event_span import Horizon, horizon_of, steps_in

MOST_ROUTES = 12  # that a group keeps
LONG_STAGE = 12  # steps; in a longer stage, a path ends as soon as the event is decided
_MOST_BRANCHES = 2500  # that one walk follows
_MOST_DEPTH = 60


class Branch(NamedTuple):
    """`outcomes` are several where nothing tells them apart. `fork` is the fork as it stands on the path."""

    step: Step
    outcomes: tuple[str, ...]
    p: Number
    fork: Fork


Route: TypeAlias = tuple[Branch, ...]


class Group(NamedTuple):
    """`size` paths with the same outcomes in different orders, each with the probability `joint`."""

    routes: tuple[Route, ...]
    size: int
    joint: Fraction
    holds: bool  # whether the hypothesis does

    @property
    def total(self) -> Fraction:
        return self.size * self.joint


class Tip(NamedTuple):
    """Where a group's paths stand so far."""

    state: Any
    seen: ProbeState
    group: Group


class Paths:
    """The possible paths on which the evidence holds, each as far as it matters, marked by the hypothesis."""

    def __init__(
        self, solver: Solver, evidence: Event, hypothesis: Event = ALWAYS, pooled: bool = True
    ) -> None:
        self.scenario = scenario = solver.scenario
        self.probe = solver.probe(hypothesis, evidence)
        self.horizon = max(horizon_of(evidence), horizon_of(hypothesis))
        self._read_whole = {
            stage for event in (evidence, hypothesis) for stage, last in steps_in(event) if last == inf
        }
        self._pools: list[dict[str, tuple[str, ...]]] = []
        self.process: Process
        if scenario.drawn:
            self.process = DrawnProcess(scenario)
        else:
            self._pools = _pools(scenario, self.probe) if pooled else []
            shown = _pooled(scenario, self._pools) if pooled else scenario
            self.process = StagedProcess(shown, Compiler(scenario.stages))
        # Watchers read steps in the order in which they happen, so other trees are judged at their leaves.
        self._is_in_order = is_in_order(scenario)

    def groups(self) -> list[Group] | None:
        """In reading order; None where they are too many."""
        tips = self.tips(self.horizon)
        if tips is None:
            return None
        merged: dict[Hashable, Tip] = {}
        for tip in tips:
            if (holds := self._verdict(tip)) is not None:
                _merge(merged, tip._replace(group=tip.group._replace(holds=holds)), holds)
        return sorted((tip.group for tip in merged.values()), key=lambda g: _reading_order(g.routes[0]))

    def tips(self, horizon: Horizon) -> list[Tip] | None:
        """The paths up to the horizon that the evidence has not ruled out."""
        if self._has_long_path(horizon):
            return None
        layer = [Tip(self.process.start, self.probe.start, Group(((),), 1, Fraction(1), True))]
        ended: list[Tip] = []
        followed = 0
        for _ in range(_MOST_DEPTH):
            following: dict[Hashable, Tip] = {}
            for tip in layer:
                split = self.process.split(tip.state)
                if split is None or self._is_past(split.step, tip.seen, horizon):
                    ended.append(tip)
                    continue
                if (followed := followed + len(split.states)) > _MOST_BRANCHES:
                    return None
                for after in self._after(tip, split):
                    _merge(
                        following, after, (after.state, after.seen) if self._is_in_order else len(following)
                    )
            if not (layer := list(following.values())):
                return ended
        return None

    def branches(self, split: Split) -> Iterator[tuple[Branch, Any]]:
        """The possible branches, each with the state after it."""
        step, fork, states = split
        pools = self._pools[step.stage] if self._pools else {}
        for outcome, p, state in zip(fork.outcomes, fork.probabilities, states, strict=True):
            if p.value:
                yield Branch(step, pools.get(outcome, (outcome,)), p, fork), state

    def _has_long_path(self, horizon: Horizon) -> bool:
        """Looking for one path that is too long costs far less than following them all until they are too many."""
        if (
            self.scenario.drawn
            or sum(stage.most_steps or inf for stage in self.scenario.stages) < _MOST_DEPTH
        ):
            return False
        pending = [(self.process.start, self.probe.start, 0)]
        for _ in range(_MOST_DEPTH * 4):
            if not pending:
                break
            state, seen, depth = pending.pop()
            if depth == _MOST_DEPTH:
                return True
            if (split := self.process.split(state)) and not self._is_past(split.step, seen, horizon):
                for branch, after in self.branches(split):
                    pending += [(after, then, depth + 1) for then in self._seen_after(seen, branch)]
        return False

    def _seen_after(self, seen: ProbeState, branch: Branch) -> list[ProbeState]:
        """None is left where the evidence rules the branch out."""
        if not self._is_in_order:
            return [seen]
        return [then for then, _ in self.probe.after(seen, branch.step.stage, branch.outcomes[0])]

    def _is_past(self, step: Step, seen: ProbeState, horizon: Horizon) -> bool:
        is_long = (self.scenario.stages[step.stage].most_steps or inf) > LONG_STAGE
        return self._is_in_order and (step > horizon or (is_long and self.probe.is_done(seen)))

    def _after(self, tip: Tip, split: Split) -> list[Tip]:
        routes, size, joint, _ = tip.group
        tips, branches = [], list(self.branches(split))
        for branch, state in branches:
            for seen in self._seen_after(tip.seen, branch):
                longer = tuple([(*route, branch) for route in routes])
                tips.append(Tip(state, seen, Group(longer, size, joint * branch.p.value, True)))
        is_idle = (
            self._is_in_order
            and split.step.stage not in self._read_whole
            and len(tips) == len(branches)
            and all(after[:2] == tips[0][:2] for after in tips)
        )
        if is_idle and not self.probe.is_done(tips[0].seen) and not _is_single(branches):
            return [tips[0]._replace(group=tip.group)]  # a step that makes no difference is left out
        return tips

    def _verdict(self, tip: Tip) -> bool | None:
        """Whether the hypothesis holds; None if the evidence does not."""
        if self._is_in_order:
            evidence, hypothesis, _ = tip.seen
            holds = self.probe.evidence.value(evidence) is True
            return self.probe.target.value(hypothesis) is True if holds else None
        path = tuple(Taken(branch.step, branch.outcomes[0]) for branch in tip.group.routes[0])
        weights = self.process.weigh(self.probe, path).weights
        return True in weights if weights else None


@lru_cache(maxsize=16)  # slips and early roundings ask for the same paths
def groups_of(
    solver: Solver, evidence: Event, hypothesis: Event = ALWAYS, pooled: bool = True
) -> list[Group] | None:
    try:
        return Paths(solver, evidence, hypothesis, pooled).groups()
    except ProbtreeError:
        return None


def groupings(solver: Solver, of: Clause, given: Clause | None) -> list[list[Group]]:
    """The paths behind P(of | given) as a student may have them: pooled, and if that differs, as drawn."""
    events = (given.event, of.event) if given else (of.event, ALWAYS)
    groups = groups_of(solver, *events) or []
    if any(len(branch.outcomes) > 1 for group in groups for branch in group.routes[0]):
        return [groups, groups_of(solver, *events, pooled=False) or []]
    return [groups]


def all_routes(groups: list[Group] | None, most: int = MOST_ROUTES) -> list[tuple[Route, bool]]:
    """Every path singly and in reading order, with whether the hypothesis holds; none if they are over `most`."""
    if not groups or sum(g.size for g in groups) > most or any(g.size > len(g.routes) for g in groups):
        return []
    routes = [(route, group.holds) for group in groups for route in group.routes]
    return sorted(routes, key=lambda entry: _reading_order(entry[0]))


def joint_of(route: Route) -> Number:
    return reduce(Number.times, (branch.p for branch in route)) if route else Number(Fraction(1))


def chance_of(route: Route) -> Fraction:
    return prod((branch.p.value for branch in route), start=Fraction(1))


def summed(numbers: list[Number]) -> Number:
    """Fractions keep their common denominator: 24/110 + 24/110 = 48/110."""
    if len(numbers) == 1:
        return numbers[0]
    style = common_style(number.style for number in numbers)
    over = lcm(*(number.denominator for number in numbers)) if style == "fraction" else None
    return Number(sum((number.value for number in numbers), Fraction(0)), style, over=over)


def steps_of(scenario: Scenario) -> int:
    """A measure of what it costs to solve the scenario again."""
    return len(scenario.drawn) or sum(stage.most_steps or 1 for stage in scenario.stages)


def is_in_order(scenario: Scenario) -> bool:
    """Whether the tree's levels stand in the order in which they happen, with no step left out."""
    levels = set(scenario.levels)
    return list(scenario.levels) == sorted(levels) and all(
        n == 1 or (stage, n - 1) in levels for stage, n in levels
    )


def _is_single(branches: list[tuple[Branch, Any]]) -> bool:
    return len(branches) == 1 and len(branches[0][0].outcomes) == 1


def _merge(tips: dict[Hashable, Tip], tip: Tip, key: Hashable) -> None:
    group = tip.group
    key = key, group.joint.as_integer_ratio(), *sorted([branch.outcomes[0] for branch in group.routes[0]])
    if (first := tips.setdefault(key, tip)) is not tip:
        routes = (first.group.routes + group.routes)[:MOST_ROUTES]
        tips[key] = first._replace(group=group._replace(routes=routes, size=first.group.size + group.size))


def _reading_order(route: Route) -> list[int]:
    return [branch.fork.outcomes.index(branch.outcomes[0]) for branch in route]


def _pools(scenario: Scenario, probe: Probe) -> list[dict[str, tuple[str, ...]]]:
    """For each stage and outcome, the outcomes that neither the query nor a later fork tells from it."""
    pools = []
    for machine in StagedProcess(scenario, Compiler(scenario.stages)).machines:
        alike: dict[Hashable, list[str]] = {}
        for outcome in (*machine.stage.outcomes, NONE):
            key = machine.signature(outcome), probe.signature(machine.index, outcome)
            alike.setdefault(key, []).append(outcome)
        pools.append({outcome: pool for pool in map(tuple, alike.values()) for outcome in pool})
    return pools


def _pooled(scenario: Scenario, pools: list[dict[str, tuple[str, ...]]]) -> Scenario:
    """The scenario in which the first outcome of each pool stands for it."""
    stages = []
    for stage, pool_of in zip(scenario.stages, pools, strict=True):
        rules = [
            rule._replace(fork=_pooled_fork(rule.fork, pool_of)) if isinstance(rule.fork, Fork) else rule
            for rule in stage.rules
        ]
        stages.append(stage._replace(rules=tuple(rules)))
    return scenario._replace(stages=tuple(stages))


def _pooled_fork(fork: Fork, pool_of: dict[str, tuple[str, ...]]) -> Fork:
    members: dict[str, list[int]] = {}
    for index, outcome in enumerate(fork.outcomes):
        members.setdefault(pool_of[outcome][0], []).append(index)
    return fork._replace(
        outcomes=tuple(members),
        probabilities=tuple(summed([fork.probabilities[i] for i in pool]) for pool in members.values()),
        counts=fork.counts and tuple(sum(fork.counts[i] for i in pool) for pool in members.values()),
    )
