"""Single steps that each depend on a few earlier ones, as in a Bayesian network.

The walk takes the stages in the file's order, and must remember all that any later one reads. Here each stage is a
table of its own, only those that bear on the query are used, and they are summed out in a good order.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from math import lcm, prod
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.scenario import Fork, VaryingFork
from probtree.solve.engine.factors import MOST_ENTRIES, Factor, Outcomes, marginal
from probtree.solve.engine.machine import NOT_TAKEN, Machine, Memory, Position
from probtree.solve.engine.measurement import Weights, whole_weights
from probtree.solve.engine.state_graph import Reach
from probtree.solve.engine.values import summed
from probtree.solve.engine.watchers import Failure, Observed, Watcher, step_all
from probtree.solve.traversal import reachable

# The walk is as good unless it has to remember so many stages at once, with more than so many cases.
_FEW_STAGES, _FEW_CASES = 3, 32
_FEW_PARTS = 5  # of a query, under way at once
_FEW_OUTCOMES = 3  # of more, the walk may merge enough to manage where the tables cannot
_MOST_ROWS = 16  # times the keys and outcomes that a table is made from


class _Unsuited(Exception):
    """The walk has to do it."""


class _TooWide(_Unsuited):
    """The tables on the way would be too large."""


class Table(NamedTuple):
    """A stage's fork after each case of its parents. A case with no rule has no fork."""

    parents: tuple[int, ...]
    positions: dict[Outcomes, Position]
    forks: dict[Outcomes, Fork]
    weights: Weights[Outcomes]  # of each case with an outcome, also where they are 0
    outcomes: Outcomes


class Network:
    def __init__(self, machines: list[Machine]) -> None:
        self._machines = machines
        self._tables: dict[int, Table] = {}
        self._sizes: dict[int, int] = {}

    @cached_property
    def is_tangled(self) -> bool:
        """Whether it gains on the walk."""
        for machine in self._machines:
            held = {stage for watcher in machine.later for stage in watcher.stages if stage <= machine.index}
            if (
                len(held) >= _FEW_STAGES
                and prod(len(self._machines[s].stage.outcomes) for s in held) > _FEW_CASES
            ):
                return True
        return False

    def weigh(self, target: Sequence[Watcher], evidence: Sequence[Watcher]) -> Weights[Observed] | None:
        """Of the target's values. All the evidence must hold; several targets are events that must all hold."""
        if not (self.is_tangled or _overlap([*target, *evidence]) > _FEW_PARTS):
            return None
        try:
            stages = self._ancestors(stage for watcher in (*target, *evidence) for stage in watcher.stages)
            factors = [*map(self._factor, stages), *map(self._holding, evidence)]
            total = prod(self._tables[stage].weights.denominator for stage in stages)
            if len(target) == 1:
                scope, values = self._values(target[0])
                found = [(values[case], w) for case, w in self._marginal(factors, scope).weights.items()]
            else:
                whole, part = (
                    self._marginal(each, ()).weights.get((), 0)
                    for each in (factors, [*factors, *map(self._holding, target)])
                )
                found = [(True, part), (False, whole - part)]
        except _TooWide:
            if max(map(self._sizes.__getitem__, stages)) > _FEW_OUTCOMES:
                return None
            raise ProbtreeError(
                f"these stages are tied together in too many ways (the limit is {MOST_ENTRIES:,} entries in the tables of one query)",
                hint="let each stage depend on fewer others, or give the outcomes of some as a condition",
            ) from None
        except _Unsuited:
            return None
        return summed(found, total)

    def tables(self) -> list[Table] | None:
        """Of all the stages, where they serve better than states."""
        with suppress(_Unsuited):
            if self.is_tangled:
                return [self._tables[stage] for stage in self._ancestors(range(len(self._machines)))]
        return None

    def rules_used(self, last: int) -> dict[int, set[int]] | None:
        """By stage, those that some path selects, even one of probability 0. A dead end is an error."""
        if not self.is_tangled:
            return None
        used: dict[int, set[int]] = {}
        try:
            for index in self._ancestors(range(last + 1)):
                machine, positions = self._machines[index], self._tables[index].positions
                if machine.twins:
                    return None
                rules = {case: machine.rule_at(position) for case, position in positions.items()}
                for case in self._cases(index, "possible") if None in rules.values() else ():
                    if rules[case] is None:
                        raise machine.dead_end(positions[case], self._in_words(index, case))
                selected = map(rules.get, self._cases(index, "drawn"))
                used[index] = {machine.origins[rule] for rule in selected if rule is not None}
        except _Unsuited:
            return None
        return used

    def _in_words(self, index: int, case: Outcomes) -> str:
        names = (self._machines[parent].stage.name for parent in self._tables[index].parents)
        steps = ", ".join(f"{name} = {outcome}" for name, outcome in zip(names, case, strict=True))
        return f"the paths with {steps}" if steps else "any path"

    def _cases(self, index: int, reach: Reach) -> Iterable[Outcomes]:
        """Those of the stage's parents that occur. A stage that always has all its outcomes rules none out."""
        parents, limiting = self._tables[index].parents, []

        def following(stage: int) -> Sequence[int]:
            table = self._tables[stage]
            cases = {
                case: 1 for case, weight in table.weights.numerators.items() if weight or reach == "drawn"
            }
            if len(cases) == len(table.positions) * len(table.outcomes):
                limiting.append(Factor((stage,), {(outcome,): 1 for outcome in table.outcomes}))
                return ()
            limiting.append(Factor((*table.parents, stage), cases))
            return table.parents

        reachable(parents, following)
        return self._marginal(limiting, parents).weights

    def _marginal(self, factors: list[Factor], kept: Sequence[int]) -> Factor:
        if (found := marginal(factors, kept, self._sizes)) is None:
            raise _TooWide
        return found

    def _factor(self, stage: int) -> Factor:
        parents, weights = self._tables[stage].parents, self._tables[stage].weights.numerators
        return Factor((*parents, stage), {case: weight for case, weight in weights.items() if weight})

    def _holding(self, event: Watcher) -> Factor:
        scope, truths = self._values(event)
        return Factor(scope, {case: 1 for case, holds in truths.items() if holds})

    def _values(self, watcher: Watcher) -> tuple[tuple[int, ...], dict[Outcomes, Observed]]:
        scope = tuple(sorted(watcher.stages))
        states = self._states([watcher], scope, len(self._tables))
        values = {case: watcher.value(state) for case, (state,) in states.items()}
        if Failure in map(type, values.values()):  # the walk knows whether such a path counts
            raise _Unsuited
        return scope, values

    def _states(
        self, watchers: list[Watcher], stages: Sequence[int], keys: int
    ) -> dict[Outcomes, tuple[Hashable, ...]]:
        """After each case of these stages."""
        sizes = [self._sizes[stage] for stage in stages]
        if prod(sizes) > _MOST_ROWS * (keys + sum(sizes)):
            raise _Unsuited
        layer: dict[Outcomes, tuple[Hashable, ...]] = {(): tuple(watcher.start for watcher in watchers)}
        for stage in stages:
            layer = {
                (*case, outcome): step_all(watchers, states, stage, outcome)
                for case, states in layer.items()
                for outcome in self._tables[stage].outcomes
            }
        return layer

    def _ancestors(self, stages: Iterable[int]) -> list[int]:
        """With the stages themselves, in order, and each with its table."""
        found = sorted(reachable(stages, self._parents))
        if found and any(machine.stops for machine in self._machines[: found[-1] + 1]):
            raise _Unsuited
        for index in found:
            if index not in self._tables:
                self._tables[index] = table = self._table(index)
                self._sizes[index] = len(table.outcomes) or 1
        return found

    def _parents(self, index: int) -> tuple[int, ...]:
        machine = self._machines[index]
        has_function = any(
            isinstance(rule.fork, VaryingFork) and rule.fork.function for rule in machine.rules
        )
        if machine.stage.repeats or has_function:
            raise _Unsuited
        return tuple(sorted({stage for watcher in machine.own for stage in watcher.stages if stage < index}))

    def _table(self, index: int) -> Table:
        machine, parents = self._machines[index], self._parents(index)
        states = self._states(machine.own, parents, len(machine.rules))
        positions = {case: Position(own, Memory(), ()) for case, own in states.items()}
        rules = {case: machine.rule_at(position) for case, position in positions.items()}
        forks = {case: machine.forks[rule] or NOT_TAKEN for case, rule in rules.items() if rule is not None}
        wholes = {case: whole_weights(fork) for case, fork in forks.items()}
        common = lcm(*{total for _, total in wholes.values()})
        weights = {
            (*case, outcome): weight * (common // total)
            for case, (own, total) in wholes.items()
            for outcome, weight in zip(forks[case].outcomes, own, strict=True)
        }
        outcomes = tuple(dict.fromkeys(case[-1] for case in weights))
        return Table(parents, positions, forks, Weights(weights, common), outcomes)


def _overlap(watchers: Iterable[Watcher]) -> int:
    """The most that have read one stage and wait for a later one."""
    spans = [(min(each.stages), max(each.stages)) for each in watchers if len(each.stages) > 1]
    changes = sorted(change for first, last in spans for change in ((first, 1), (last, -1)))
    return max(accumulate(change for _, change in changes), default=0)
