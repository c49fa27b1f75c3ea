"""The same joint distribution with its steps in another order, and the tree given some evidence."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import gcd
from typing import Any

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError, suggestion
from probtree.model.expressions import NONE, WHOLE, Path, Step, Taken
from probtree.model.scenario import DrawnFork, Fork, Scenario
from probtree.numbers import Number, Style
from probtree.query import Names
from probtree.query.parser import parse_step
from probtree.solve.engine.measurement import Measurement, Weights
from probtree.solve.engine.process import Process, Split
from probtree.solve.engine.state_graph import Reach
from probtree.solve.engine.watchers import Constant, Watcher
from probtree.solve.tree import Bounds, Node, count_leaves, expand


def whole_tree(scenario: Scenario, process: Process, most_leaves: int) -> list[Node]:
    """Every node of a tree that has an end."""
    for stage in scenario.stages:
        if stage.most_steps is None and count_leaves(process, most_leaves, lambda *_: None) > most_leaves:
            raise ProbtreeError(
                f"the loop of {stage.name} has no bound, so its tree has no last level",
                stage.place,
                "add 'repeat' for the most steps",
            )
    return expand(scenario, process, Bounds(depth=-1, most_leaves=most_leaves))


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


@collector_paused()
def redrawn(scenario: Scenario, nodes: list[Node], order: list[Step]) -> Scenario:
    """The tree of these nodes with its levels in this order. A branch of probability 0 has no fork after it."""
    ranks = [
        {name: rank for rank, name in enumerate((*scenario.stages[s.stage].outcomes, NONE))} for s in order
    ]
    style = scenario.style()
    forks: dict[Hashable, Fork] = {}  # a large tree has the same few forks many times
    drawn: list[DrawnFork] = []
    queue = [(leaf_rows(nodes, order), 0)]
    for position, (rows, level) in enumerate(queue):
        groups: dict[str, list[list[Any]]] = {}
        for row in rows:
            groups.setdefault(row[level], []).append(row)
        weights = {
            name: sum([row[-1] for row in groups[name]])
            for name in sorted(groups, key=ranks[level].__getitem__)
        }
        if weights.get(NONE) == 0:
            del weights[NONE]
        children: list[int | None] = []
        for name, weight in weights.items():
            goes_on = weight and level + 1 < len(order) and _has_steps_after(groups[name], level)
            children.append(len(queue) if goes_on else None)
            if goes_on:
                queue.append((groups[name], level + 1))
        common = gcd(*weights.values())
        if (key := (*weights, *[weight // common for weight in weights.values()])) not in forks:
            total = sum(weights.values())
            forks[key] = Fork(
                tuple(weights), tuple(derived_number(Fraction(m, total), style) for m in weights.values())
            )
        drawn.append(DrawnFork(order[level], forks[key], tuple(children)))
        queue[position] = [], level
    reached = dict(sorted(order))
    stages = tuple(
        stage._replace(rules=(), until=None, most_steps=stage.most_steps or reached.get(index, 1))
        for index, stage in enumerate(scenario.stages)
    )
    return scenario._replace(
        stages=stages, drawn=tuple(drawn), levels=tuple(order[: order.index(drawn[-1].step) + 1])
    )


def leaf_rows(nodes: list[Node], order: list[Step]) -> list[list[Any]]:
    """For each leaf, its outcome at each level and then its whole weight."""
    levels = {step: level for level, step in enumerate(order)}
    rows: list[list[Any]] = []
    stack: list[list[Any]] = [[NONE] * len(order)]
    for node, following in zip(nodes[1:], [*nodes[2:], nodes[0]], strict=True):
        row = stack[node.depth - 1].copy()
        row[levels[node.step]] = node.outcome
        stack[node.depth :] = [row]
        if following.parent is not node:
            row.append(node.joint.value)
            rows.append(row)
    weights = Weights.of({id(row[-1]): row[-1] for row in rows}).numerators
    for row in rows:
        row[-1] = weights[id(row[-1])]
    return rows


def _has_steps_after(rows: list[list[Any]], level: int) -> bool:
    return len(rows) > 1 or any(name != NONE for name in rows[0][level + 1 : -1])


def derived_number(value: Fraction, style: Style) -> Number:
    return Number(value, "whole" if value.denominator == 1 and style == "fraction" else style)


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
        for outcome, p, after in zip(
            split.fork.outcomes, split.fork.probabilities, split.states, strict=True
        ):
            longer = (*path, Taken(split.step, outcome))
            weights, denominator = self._inner.weigh(
                self._measurement, longer, "possible" if p.value else "drawn"
            )
            if probability := Fraction(weights.get(True, 0), denominator):
                kept.append((outcome, p, p.value * probability, (after if p.value else None, longer)))
        total = sum(weight for _, _, weight, _ in kept)
        numbers = tuple(
            p if weight / total == p.value else derived_number(weight / total, self._style)
            for _, p, weight, _ in kept
        )
        fork = Fork(tuple(outcome for outcome, *_ in kept), numbers, derived=split.fork.derived)
        return Split(split.step, fork, [after for *_, after in kept])

    def weigh(self, measurement: Measurement, path: Path = (), reach: Reach = "possible") -> Weights:
        """The caller's measurement carries the evidence."""
        return self._inner.weigh(measurement, path, reach)
