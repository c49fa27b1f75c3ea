"""The same joint distribution with its steps in another order, and the tree given some evidence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import gcd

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
from probtree.solve.tree import ExplicitTree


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

    def __init__(self, tree: ExplicitTree, order: Sequence[Step], style: Style) -> None:
        stages = tree.scenario.stages
        self._style: Style = style
        self._ranks = [{name: rank for rank, name in enumerate((*s.outcomes, NONE))} for s in stages]
        self._forks: dict[Hashable, Fork] = {}  # a large tree has the same few forks many times
        levels = {step: level for level, step in enumerate(order)}
        rows, ratios = [], []
        for nodes, joint in tree.leaf_paths():
            rows.append(outcomes := [NONE] * len(order))
            for data in nodes:
                outcomes[levels[data["step"]]] = data["outcome"]
            ratios.append(joint.value.as_integer_ratio())
        weights = Weights.of({ratio: divide(*ratio) for ratio in set(ratios)}).numerators
        self.weights = [weights[ratio] for ratio in ratios]
        self.columns: dict[Step, Sequence[str]] = dict(zip(order, zip(*rows, strict=True), strict=True))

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

    def takes_any(self, leaf: int, steps: Sequence[Step]) -> bool:
        return any(self.columns[step][leaf] != NONE for step in steps)

    def fork(self, groups: Groups) -> Fork:
        weights = [sum(map(self.weights.__getitem__, leaves)) for leaves in groups.values()]
        if all(type(weight) is int for weight in weights):
            common = gcd(*weights)
            weights = [weight // common for weight in weights]
        if (key := (*groups, *weights)) not in self._forks:
            total = sum(weights)
            numbers = tuple(derived_number(divide(weight, total), self._style) for weight in weights)
            self._forks[key] = Fork(tuple(groups), numbers)
        return self._forks[key]


@collector_paused()
def redrawn(tree: ExplicitTree, order: list[Step], scenario: Scenario) -> Scenario:
    """The scenario's tree with its levels in this order. A branch of probability 0 has no fork after it."""
    table = JointTable(tree, order, scenario.style())
    options = _options(scenario)
    drawn: list[DrawnFork] = []
    positions = count(1)  # in `drawn`, which lists the forks level by level

    def following(visit: tuple[list[int], int]) -> Iterator[tuple[list[int], int]]:
        leaves, level = visit
        later = order[level + 1 :]
        groups = table.grouped(leaves, order[level])
        fork = table.fork(groups)
        if options and (order[level].stage, fork.outcomes[0]) in options:
            fork = fork._replace(is_decision=True)
        children: list[int | None] = []
        for group, p in zip(groups.values(), fork.probabilities, strict=True):
            goes_on = later and p.value and (len(group) > 1 or table.takes_any(group[0], later))
            children.append(next(positions) if goes_on else None)
            if goes_on:
                yield group, level + 1
        drawn.append(DrawnFork(order[level], fork, tuple(children)))

    deepest = max(level for _, level in traverse((list(range(len(table.weights))), 0), following))
    reached = dict(sorted(order))
    stages = tuple(
        stage._replace(rules=(), until=None, times=None, most_steps=stage.most_steps or reached.get(index, 1))
        for index, stage in enumerate(scenario.stages)
    )
    return scenario._replace(stages=stages, drawn=tuple(drawn), levels=tuple(order[: deepest + 1]))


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
