"""An event's paths as a teacher would list them: like outcomes pooled, like paths grouped, and never too many."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import islice
from math import inf
from typing import NamedTuple, TypeAlias

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE
from probtree.model.expressions import (
    ALWAYS,
    NONE,
    Clause,
    Event,
    Step,
    Taken,
)
from probtree.model.scenario import Fork, Scenario, Time, VaryingFork
from probtree.numbers import Number, common_denominator, common_style
from probtree.solve.engine.machine import Machine
from probtree.solve.engine.measurement import Measurement, MeasurementState
from probtree.solve.engine.process import Split, StagedProcess, with_earlier_steps
from probtree.solve.event_span import horizon_of, steps_in
from probtree.solve.solver import Solver
from probtree.solve.traversal import traverse

MOST_ROUTES = 12  # that a group keeps
LONG_STAGE = 12  # steps; in a longer stage, a path ends as soon as the event is decided
_MOST_BRANCHES = 2500  # that one walk follows
_MOST_DEPTH = 60


class PathBranch(NamedTuple):
    """`outcomes` are several where nothing tells them apart. `fork` is the fork as it stands on the path."""

    step: Step
    outcomes: tuple[str, ...]
    p: Number
    fork: Fork


Route: TypeAlias = tuple[PathBranch, ...]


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

    state: Hashable
    seen: MeasurementState
    group: Group
    depth: int = 0


class Paths:
    """The possible paths on which the evidence holds, each as far as it matters, marked by the hypothesis."""

    def __init__(
        self, solver: Solver, evidence: Event, hypothesis: Event = ALWAYS, pooled: bool = True
    ) -> None:
        self.scenario = scenario = solver.scenario
        self.measurement = solver.measurement(hypothesis, evidence)
        self.horizon = max(horizon_of(evidence, scenario), horizon_of(hypothesis, scenario))
        self._read_whole = {
            stage for event in (evidence, hypothesis) for stage, last in steps_in(event) if last == inf
        }
        self._pools: list[dict[str, tuple[str, ...]]] = []
        self.process = solver.written
        if pooled and isinstance(self.process, StagedProcess):
            self._pools = _pools(scenario, self.process.machines, self.measurement)
            forks = {
                fork_id: _pooled(fork, self._pools[step.stage])
                for fork_id, (step, fork, _, _) in enumerate(scenario.sites())
                if isinstance(fork, Fork)
            }
            self.process = self.process.with_stages(scenario.with_forks(forks).stages)
        # Watchers read steps in the order in which they happen, so other trees are judged at their leaves.
        self._is_in_order = is_in_order(scenario)
        self._start = Tip(self.process.start, self.measurement.start, Group(((),), 1, Fraction(1), True))

    def groups(self) -> list[Group] | None:
        """In reading order; None where they are too many."""
        tips = self.tips(self.horizon)
        if tips is None:
            return None
        merged: dict[Hashable, Tip] = {}
        for tip in tips:
            if (holds := self._verdict(tip)) is not None:
                judged, key = (
                    tip._replace(group=tip.group._replace(holds=holds)),
                    (holds, _likeness(tip.group)),
                )
                merged[key] = _merged(merged[key], judged) if key in merged else judged
        return sorted((tip.group for tip in merged.values()), key=lambda g: _reading_order(g.routes[0]))

    def tips(self, horizon: Time) -> list[Tip] | None:
        """The paths up to the horizon that the evidence has not ruled out."""
        if self._has_long_path(horizon):
            return None
        merged = traverse(
            self._start,
            partial(self._after, horizon),
            key=(lambda tip: (tip.depth, tip.state, tip.seen, _likeness(tip.group)))
            if self._is_in_order
            else None,
            merge=_merged,
        )
        ended, followed = [], 0
        for tip in merged:
            if split := self._next_split(tip, horizon):
                followed += len(split.states)
            else:
                ended.append(tip)
            if followed > _MOST_BRANCHES or tip.depth == _MOST_DEPTH:
                return None
        return ended

    def branches(self, split: Split) -> Iterator[tuple[PathBranch, Hashable]]:
        """The possible branches, each with the state after it."""
        pools = self._pools[split.step.stage] if self._pools else {}
        for outcome, p, state in split.branches():
            if p.value:
                yield PathBranch(split.step, pools.get(outcome, (outcome,)), p, split.fork), state

    def _has_long_path(self, horizon: Time) -> bool:
        """Looking for one path that is too long costs far less than following them all until they are too many."""
        if sum(stage.most_steps or inf for stage in self.scenario.stages) < _MOST_DEPTH:
            return False

        def following(tip: Tip) -> Iterator[Tip]:
            split = self._next_split(tip, horizon)
            for branch, state in self.branches(split) if split else ():
                yield from (
                    Tip(state, seen, tip.group, tip.depth + 1) for seen in self._seen_after(tip.seen, branch)
                )

        # The last branch first: in a loop, it is most often the one that goes on.
        tips = traverse(self._start, lambda tip: reversed([*following(tip)]), depth_first=True)
        return any(tip.depth == _MOST_DEPTH for tip in islice(tips, _MOST_DEPTH * 4))

    def _seen_after(self, seen: MeasurementState, branch: PathBranch) -> list[MeasurementState]:
        """None is left where the evidence rules the branch out."""
        if not self._is_in_order:
            return [seen]
        return [then for then, _ in self.measurement.after(seen, branch.step.stage, branch.outcomes[0])]

    def _next_split(self, tip: Tip, horizon: Time) -> Split | None:
        """None where the path ends, or the rest of it does not matter."""
        if (split := self.process.split(tip.state)) is None or not self._is_in_order:
            return split
        is_long = (self.scenario.stages[split.step.stage].most_steps or inf) > LONG_STAGE
        return (
            None
            if self.scenario.time_of(split.step) > horizon or (is_long and self.measurement.is_done(tip.seen))
            else split
        )

    def _after(self, horizon: Time, tip: Tip) -> list[Tip]:
        if (split := self._next_split(tip, horizon)) is None:
            return []
        routes, size, joint, _ = tip.group
        tips, branches = [], list(self.branches(split))
        for branch, state in branches:
            for seen in self._seen_after(tip.seen, branch):
                longer = tuple([(*route, branch) for route in routes])
                tips.append(
                    Tip(state, seen, Group(longer, size, joint * branch.p.value, True), tip.depth + 1)
                )
        is_idle = (
            self._is_in_order
            and split.step.stage not in self._read_whole
            and len(tips) == len(branches)
            and all((after.state, after.seen) == (tips[0].state, tips[0].seen) for after in tips)
        )
        stage = split.step.stage
        is_aside = self.scenario.stages[stage].round and stage not in self.measurement.stages
        if is_idle and (is_aside or not self.measurement.is_done(tips[0].seen)) and not _is_single(branches):
            return [tips[0]._replace(group=tip.group)]  # a step that makes no difference is left out
        return tips

    def _verdict(self, tip: Tip) -> bool | None:
        """Whether the hypothesis holds; None if the evidence does not."""
        if self._is_in_order:
            evidence, hypothesis, _ = tip.seen
            holds = self.measurement.evidence.value(evidence) is True
            return self.measurement.target.value(hypothesis) is True if holds else None
        path = tuple(Taken(branch.step, branch.outcomes[0]) for branch in tip.group.routes[0])
        weights = self.process.weigh(self.measurement, path).numerators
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
    return reduce(Number.times, (branch.p for branch in route)) if route else ONE


def summed(numbers: list[Number]) -> Number:
    """Fractions keep their common denominator: 24/110 + 24/110 = 48/110."""
    if len(numbers) == 1:
        return numbers[0]
    style = common_style(number.style for number in numbers)
    over = common_denominator(numbers) if style == "fraction" else None
    return Number(sum((number.value for number in numbers), Fraction(0)), style, over=over)


def steps_of(scenario: Scenario) -> int:
    """A measure of what it costs to solve the scenario again."""
    return max(len(scenario.forks()), sum(stage.most_steps or 1 for stage in scenario.stages))


def is_in_order(scenario: Scenario) -> bool:
    """Whether the tree's levels stand in the order in which they happen, with no step left out."""
    levels = list(scenario.levels)
    return levels == with_earlier_steps(scenario, levels)[: len(levels)]


def _is_single(branches: list[tuple[PathBranch, Hashable]]) -> bool:
    return len(branches) == 1 and len(branches[0][0].outcomes) == 1


def _likeness(group: Group) -> Hashable:
    """Equal for paths with the same outcomes and probability."""
    return group.joint.as_integer_ratio(), *sorted([branch.outcomes[0] for branch in group.routes[0]])


def _merged(first: Tip, second: Tip) -> Tip:
    routes = (first.group.routes + second.group.routes)[:MOST_ROUTES]
    return first._replace(
        group=first.group._replace(routes=routes, size=first.group.size + second.group.size)
    )


def _reading_order(route: Route) -> list[int]:
    return [branch.fork.outcomes.index(branch.outcomes[0]) for branch in route]


def _pools(
    scenario: Scenario, machines: list[Machine], measurement: Measurement
) -> list[dict[str, tuple[str, ...]]]:
    """For each stage and outcome, the outcomes that neither the query nor a later fork tells from it."""
    pools = []
    for index, (stage, machine) in enumerate(zip(scenario.stages, machines, strict=True)):
        is_varying = any(isinstance(rule.fork, VaryingFork) for rule in stage.rules)
        alike: dict[Hashable, list[str]] = {}
        for outcome in (*stage.outcomes, NONE):
            key = machine.signature(index, outcome), measurement.signature(index, outcome)
            alike.setdefault(outcome if is_varying else key, []).append(outcome)
        pools.append({outcome: pool for pool in map(tuple, alike.values()) for outcome in pool})
    return pools


def _pooled(fork: Fork, pool_of: dict[str, tuple[str, ...]]) -> Fork:
    """The fork in which the first outcome of each pool stands for it."""
    members: dict[str, list[int]] = {}
    for index, outcome in enumerate(fork.outcomes):
        members.setdefault(pool_of[outcome][0], []).append(index)
    return fork._replace(
        outcomes=tuple(members),
        probabilities=tuple(summed([fork.probabilities[i] for i in pool]) for pool in members.values()),
        counts=fork.counts and tuple(sum(fork.counts[i] for i in pool) for pool in members.values()),
    )
