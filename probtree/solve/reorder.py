"""The same joint distribution with its steps in another order, and the tree given some evidence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import gcd
from operator import itemgetter
from typing import NamedTuple

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError, suggestion
from probtree.model.arithmetic import divide
from probtree.model.expressions import NONE, WHOLE, Path, Step, Taken
from probtree.model.scenario import DrawnFork, Fork, Scenario
from probtree.numbers import Number, Style, is_whole
from probtree.query import Names
from probtree.query.parser import parse_step
from probtree.solve.engine.measurement import Measurement, Weights
from probtree.solve.engine.process import Process, Split
from probtree.solve.engine.state_graph import Reach
from probtree.solve.engine.watchers import Constant, Observed, Watcher
from probtree.solve.traversal import traverse
from probtree.solve.tree import in_level_order, require_whole, shown_split


def chosen_order(names: Names, present: Sequence[Step], wanted: Sequence[str] | None) -> list[Step]:
    """The steps named, and then the others as they stand; with no names, all reversed."""
    if wanted is None:
        return list(reversed(present))
    order: dict[Step, None] = {}
    for name in wanted:
        try:
            stage, position = parse_step(name, names)
        except ProbtreeError as error:
            known = [names.scenario.step_name(step) for step in present]
            raise ProbtreeError(
                f"cannot order by '{name}': {error.message}", hint=suggestion(name, known)
            ) from None
        own = sorted(step for step in present if step.stage == stage)
        if position < 0:
            own = own[position:][:1]
        for step in [step for step in own if position <= WHOLE or step.position == position]:
            if step in order:
                raise ProbtreeError(f"the order names {names.scenario.step_name(step)} twice")
            order[step] = None
    return list(order | dict.fromkeys(present))


Groups = dict[str, list[int]]  # leaves, by their outcome at one step


class JointTable:
    """A whole tree's leaves, from which any step's fork follows, given any other steps.

    Leaves are numbered from 0. Each has a whole weight, and an outcome in the column of each step.
    """

    @collector_paused()
    def __init__(self, scenario: Scenario, process: Process, most_leaves: int, style: Style) -> None:
        require_whole(scenario, process, most_leaves)
        self._style: Style = style
        self._ranks = [{name: rank for rank, name in enumerate((*s.outcomes, NONE))} for s in scenario.stages]
        self._forks: dict[Hashable, Fork] = {}  # a large tree has the same few forks many times
        ends = _whole_paths(process)
        self.steps = in_level_order(scenario, {step for end in ends for step in end.steps})
        scales = Weights.of({end.denominator: Fraction(1, end.denominator) for end in ends}).numerators
        self.weights = [weight * scales[end.denominator] for end in ends for weight in end.weights]
        self.columns: dict[Step, list[str]] = {step: [] for step in self.steps}
        for end in ends:
            own = dict(zip(end.steps, zip(*end.outcomes, strict=True), strict=True))
            for step, column in self.columns.items():
                column += own.get(step) or [NONE] * len(end.weights)

    def grouped(self, leaves: list[int], step: Step) -> Groups:
        """In the order typed. That the step is not taken is a group only where it is possible."""
        if (column := self.columns.get(step)) is None:
            return {NONE: leaves} if leaves else {}
        groups: Groups = defaultdict(list)
        for leaf in leaves:
            groups[column[leaf]].append(leaf)
        if NONE in groups and not any(self.weights[leaf] for leaf in groups[NONE]):
            del groups[NONE]
        return {name: groups[name] for name in sorted(groups, key=self._ranks[step.stage].__getitem__)}

    def fork(self, groups: Groups) -> Fork:
        weights = _proportions([sum(map(self.weights.__getitem__, leaves)) for leaves in groups.values()])
        if (key := (*groups, *weights)) not in self._forks:
            total = sum(weights)
            numbers = tuple(derived_number(divide(weight, total), self._style) for weight in weights)
            self._forks[key] = Fork(tuple(groups), numbers)
        return self._forks[key]

    def tails(self, order: Sequence[Step]) -> list[list[int]]:
        """For each level and leaf, a number for its outcomes after that level: 0 if it takes no more steps."""
        tails = [[0] * len(self.weights)]
        for step in reversed(order[1:]):
            numbers: dict[tuple[str, int], int] = defaultdict(count(1).__next__, {(NONE, 0): 0})
            tails.append(list(map(numbers.__getitem__, zip(self.columns[step], tails[-1], strict=True))))
        return tails[::-1]


class _Paths(NamedTuple):
    """Paths that reach one state by the same steps, with their joints over one denominator."""

    state: Hashable
    steps: tuple[Step, ...]
    denominator: int
    outcomes: list[tuple[str, ...]]
    weights: list[int]

    def joined(self, other: _Paths) -> _Paths:
        self.outcomes.extend(other.outcomes)
        self.weights.extend(other.weights)
        return self


def _whole_paths(process: Process) -> list[_Paths]:
    def following(paths: _Paths) -> Iterator[_Paths]:
        if split := shown_split(process, paths.state):
            fork = Weights.of({outcome: p.value for outcome, p, _ in split.branches()})
            steps, denominator = (*paths.steps, split.step), paths.denominator * fork.denominator
            for (outcome, factor), after in zip(fork.numerators.items(), split.states, strict=True):
                outcomes = [(*earlier, outcome) for earlier in paths.outcomes]
                yield _Paths(
                    after, steps, denominator, outcomes, [weight * factor for weight in paths.weights]
                )

    start = _Paths(process.start, (), 1, [()], [1])
    merged = traverse(start, following, key=itemgetter(0, 1, 2), merge=_Paths.joined)
    return [paths for paths in merged if not shown_split(process, paths.state)]


def _proportions(weights: list[int]) -> list[int]:
    """In lowest terms, unless they are formulas."""
    common = gcd(*weights) if set(map(type, weights)) == {int} else 1
    return [weight // common for weight in weights] if common > 1 else weights


@collector_paused()
def redrawn(table: JointTable, order: list[Step], scenario: Scenario) -> Scenario:
    """The scenario's tree with its levels in this order. A branch of probability 0 has no fork after it."""
    drawn: list[DrawnFork] = []
    positions = count(1)  # in `drawn`, which lists the forks level by level
    levels = list(_distinct_forks(table, order, _options(scenario)))
    kinds = [0]
    for forks in levels:
        level = [forks[kind] for kind in kinds]
        for step, fork, children in level:
            own = [None if child is None else next(positions) for child in children]
            drawn.append(DrawnFork(step, fork, tuple(own)))
        kinds = [child for _, _, children in level for child in children if child is not None]
    reached = dict(sorted(order))
    stages = tuple(
        stage._replace(rules=(), until=None, times=None, most_steps=stage.most_steps or reached.get(index, 1))
        for index, stage in enumerate(scenario.stages)
    )
    return scenario._replace(stages=stages, drawn=tuple(drawn), levels=tuple(order[: len(levels)]))


def _distinct_forks(
    table: JointTable, order: list[Step], options: set[tuple[int, str]]
) -> Iterator[list[DrawnFork]]:
    """For each level, the first forks of its distinct subtrees. Children are positions in the next level's list."""
    subtrees = [list(range(len(table.weights)))]
    for step, tails in zip(order, table.tails(order), strict=True):
        forks = []
        following: list[list[int]] = []
        positions: dict[Hashable, int] = {}
        for leaves in subtrees:
            groups = table.grouped(leaves, step)
            fork = table.fork(groups)
            if (step.stage, fork.outcomes[0]) in options:
                fork = fork._replace(is_decision=True)
            children: list[int | None] = []
            for group, p in zip(groups.values(), fork.probabilities, strict=True):
                if p.value and any(rests := [tails[leaf] for leaf in group]):
                    key = *rests, *_proportions([table.weights[leaf] for leaf in group])
                    children.append(positions.setdefault(key, len(following)))
                    if len(positions) > len(following):
                        following.append(group)
                else:
                    children.append(None)
            forks.append(DrawnFork(step, fork, tuple(children)))
        yield forks
        if not (subtrees := following):
            break


def _options(scenario: Scenario) -> set[tuple[int, str]]:
    """By stage, the outcomes that are chosen. Their names must tell them from those left to chance."""
    sites = scenario.decision_sites()
    options = {(step.stage, option) for step, fork, _, _ in sites for option in fork.outcomes}
    for step, fork, _, _ in scenario.sites() if options else ():
        if not (isinstance(fork, Fork) and fork.is_decision):
            for outcome in (outcome for outcome in fork.outcomes if (step.stage, outcome) in options):
                raise ProbtreeError(
                    f"'{outcome}' is an option on some paths and left to chance on others, so this tree cannot be redrawn",
                    fork.place,
                    "give the two different names",
                )
    return options


def derived_number(value: Fraction, style: Style) -> Number:
    return Number(value, "whole" if is_whole(value) and style == "fraction" else style)


class ConditionedProcess:
    """A process given an event, without the branches that it rules out. A state is the inner one and its path."""

    def __init__(self, inner: Process, evidence: Watcher, style: Style) -> None:
        self._inner = inner
        self._style: Style = style
        self._measurement = Measurement(Constant(True), evidence)
        self.start = inner.start, ()
        self._splits: dict[Hashable, Split | None] = {}

    def split(self, state: tuple[Hashable, Path]) -> Split | None:
        if state not in self._splits:
            self._splits[state] = self._split(*state)
        return self._splits[state]

    def _split(self, state: Hashable, path: Path) -> Split | None:
        if (split := self._inner.split(state)) is None:
            return None
        kept = []
        for outcome, p, after in split.branches():
            longer = (*path, Taken(split.step, outcome))
            weights, denominator = self._inner.weigh(
                self._measurement, longer, "possible" if p.value else "drawn"
            )
            if probability := divide(weights.get(True, 0), denominator):
                kept.append((outcome, p, p.value * probability, (after if p.value else None, longer)))
        total = sum(weight for _, _, weight, _ in kept)
        numbers = tuple(
            p if weight / total == p.value else derived_number(weight / total, self._style)
            for _, p, weight, _ in kept
        )
        fork = Fork(tuple(outcome for outcome, *_ in kept), numbers, derived=split.fork.derived)
        return Split(split.step, fork, [after for *_, after in kept])

    def weigh(
        self, measurement: Measurement, path: Path = (), reach: Reach = "possible"
    ) -> Weights[Observed]:
        """The caller's measurement carries the evidence."""
        return self._inner.weigh(measurement, path, reach)
