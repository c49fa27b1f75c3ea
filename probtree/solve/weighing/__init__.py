"""Choosing how to weigh the values of a query: from independent parts, with a tally, or by the plain walk."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import cast

from probtree.errors import ProbtreeError
from probtree.letters import Symbolic
from probtree.model.expressions import (
    Aggregate,
    Arithmetic,
    Compare,
    Event,
    Logic,
    Not,
    Quantity,
    RoundAggregate,
    RoundPattern,
    all_of,
    conjuncts,
    contains,
    nodes,
    rewritten,
)
from probtree.model.scenario import Fork, Scenario, VaryingFork
from probtree.numbers import Number
from probtree.solve.distributions import joint_watcher
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.extremes import bound_on_each
from probtree.solve.engine.limits import TooCostly
from probtree.solve.engine.logic import united
from probtree.solve.engine.measurement import Measurement, Weights
from probtree.solve.engine.process import StagedProcess, WrittenProcess
from probtree.solve.engine.tally import Tally
from probtree.solve.engine.walk import WeightedWalk
from probtree.solve.engine.watchers import Observed, Watcher
from probtree.solve.weighing.cases import (
    Case,
    Factors,
    bound_as_pattern,
    split_into_cases,
    surely_gives_number,
)
from probtree.solve.weighing.exchange import with_first_steps, with_sums_ranked
from probtree.solve.weighing.independent import IndependentParts, Node
from probtree.solve.weighing.tallies import TALLY, Tallies, TallyCompiler, is_wide

Target = Event | Quantity | tuple[Quantity, ...]  # of a tuple, the values together

_READING = 80
_FEW_STAGES = 4  # fewer make no network
_FEW_BRANCHES = 24  # over all the steps: the plain walk is then as quick as choosing


class Weigher:
    def __init__(self, scenario: Scenario, process: WrittenProcess, compiler: Compiler) -> None:
        self._scenario, self._process, self._compiler = scenario, process, compiler
        self._machines = process.machines if isinstance(process, StagedProcess) else []
        self.tallies = Tallies(self._machines, compiler)
        self._parts = IndependentParts(self._machines, compiler, self._walk)

    def weigh(self, target: Target, evidence: Event, factors: Factors = ()) -> Weights[Observed]:
        """Of each value of the target, on the paths where the evidence holds."""
        if not self.has_choice(target, evidence):
            return self._walk(target, evidence, factors)
        target, evidence = rewritten(with_first_steps(self._machines, (target, evidence)), self._as_pattern)
        if factors:
            return self._walk(target, evidence, factors)
        target, evidence = with_sums_ranked(self._machines, self._scenario.stages, (target, evidence))
        found = None
        if type(target) is not tuple:
            found = self._parts.weigh(cast(Node, target), evidence)
        elif len(target) == 1 and (alone := self._parts.weigh(target[0], evidence)):
            found = Weights(
                {(value,): weight for value, weight in alone.numerators.items()}, alone.denominator
            )
        return found or self._walk(target, evidence)

    def _as_pattern(self, node: object) -> object:
        if isinstance(node, RoundAggregate | RoundPattern):
            return node
        pattern = bound_as_pattern(stages := self._scenario.stages, node)
        if pattern and surely_gives_number(stages, pattern.stage):
            return pattern
        # An extreme over several stages is better weighed from its independent parts.
        if isinstance(node, Compare) and len({n.stage for n in nodes(node) if isinstance(n, Aggregate)}) == 1:
            return None if (bounds := bound_on_each(node, stages)) is node else bounds
        return None

    def _walk(self, target: Target, evidence: Event, factors: Factors = ()) -> Weights[Observed]:
        if not factors and (weights := self._in_network(target, evidence)):
            return weights
        found = self.has_choice(target, evidence) and self.tallies.find((target, evidence), bool(factors))
        if not found:
            return self._plainly(target, evidence, factors)
        try:
            return self.with_tally(*found[0], found[1], factors)
        except TooCostly:
            with suppress(ProbtreeError):
                return self._plainly(target, evidence, factors)
            raise

    def _in_network(self, target: Target, evidence: Event) -> Weights[Observed] | None:
        process, compiler = self._process, self._compiler
        if not isinstance(process, StagedProcess) or len(self._scenario.stages) < _FEW_STAGES:
            return None
        if isinstance(target, Logic) and target.op == "or":  # by De Morgan's law
            found = self._in_network(all_of(map(Not, united(target.parts))), evidence)
            return found and Weights(
                {not truth: w for truth, w in found.numerators.items()}, found.denominator
            )
        targets = conjuncts(target) if isinstance(target, Event) else [target]
        return process.network.weigh(
            [_watcher(compiler, part) for part in targets], list(map(compiler.event, conjuncts(evidence)))
        )

    def _plainly(self, target: Target, evidence: Event, factors: Factors) -> Weights[Observed]:
        compiler, parts = self._compiler, []
        for part, given, times in split_into_cases(self._scenario, Case(target, evidence), factors):
            measurement = Measurement(_watcher(compiler, part), compiler.event(given), factors)
            weights, total = self._process.weigh(measurement)
            parts.append(Weights({value: weight * times for value, weight in weights.items()}, total))
        return Weights.merged(parts)

    def with_tally(
        self, target: Target, evidence: Event, tally: Tally, factors: Factors = ()
    ) -> Weights[Observed]:
        assert isinstance(self._process, StagedProcess)
        compiler = TallyCompiler(self._compiler.stages)
        measurement = Measurement(_watcher(compiler, target), compiler.event(evidence), factors, tally)
        last = self._machines[max([*tally.amounts, *(measurement.stages - {tally.slot})])].stages[-1]
        walk = WeightedWalk(self._machines[: last + 1], measurement)
        return measurement.results(walk.run(self._process.start, measurement.start))

    @property
    def work(self) -> float:
        """All that reading the scenario and walking it have taken, in branches or their equal."""
        sizes = (len(stage.outcomes) + (stage.most_steps or 0) / 10 for stage in self._scenario.stages)
        return _READING + sum(sizes) + sum(machine.work for machine in set(self._machines))

    def has_choice(self, *query: Target) -> bool:
        """Only the plain walk takes formulas for numbers."""
        return self._is_large and not _has_formulas(query)

    @cached_property
    def _is_large(self) -> bool:
        stages, forks = self._scenario.stages, self._scenario.forks()
        if (
            not self._machines
            or sum((s.most_steps or inf) * len(s.outcomes) for s in stages) <= _FEW_BRANCHES
        ):
            return False
        return all(
            Symbolic not in {type(p.value) for p in fork.probabilities} | set(map(type, fork.counts or ()))
            if isinstance(fork, Fork)
            else isinstance(fork, VaryingFork) and not fork.function and not _has_formulas(fork.amounts)
            for fork in forks
        ) and not any(Symbolic in map(type, stage.values.values()) for stage in stages)

    def independent_parts(self, quantity: Arithmetic) -> list[Quantity]:
        """The independent terms of a sum, or factors of a product; none unless there are several."""
        groups = self._parts.groups(quantity.parts) if self.has_choice(quantity) else []
        if sum(bool(group.sources) for group in groups) < 2:
            return []
        return [group.joined(quantity.op) for group in groups]

    def mean_and_variance(self, quantity: Quantity) -> tuple[Fraction, Fraction] | None:
        """By linearity; None unless it only adds up steps that depend on nothing."""
        form = self.tallies.form(quantity) if self.has_choice(quantity) else None
        if not form or form.others or not (moments := self._parts.mean_and_variance(form.amounts)):
            return None
        return form.constant + form.scale * moments[0], form.scale**2 * moments[1]

    def tallies_whole(self, quantity: Quantity, evidence: Event) -> bool:
        """Whether the evidence needs every value of a wide sum, and the quantity nothing else."""
        found = self.has_choice(quantity, evidence) and self.tallies.find((quantity, evidence))
        if not found or not is_wide(found[1].amounts) or TALLY not in nodes(found[0][1]):
            return False
        return not contains(found[0][0], Aggregate)


def _has_formulas(query: tuple[object, ...]) -> bool:
    return any(isinstance(n, Number) and isinstance(n.value, Symbolic) for n in nodes(query))


def _watcher(compiler: Compiler, target: Target) -> Watcher:
    if type(target) is tuple:
        return joint_watcher(compiler, cast("tuple[Quantity, ...]", target))
    return compiler.event(target) if isinstance(target, Event) else compiler.quantity(target)  # type: ignore[arg-type]
