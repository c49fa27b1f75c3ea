"""Queries answered by the frequencies in simulated runs."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from probtree.errors import ProbtreeError
from probtree.letters import DependsOnLetter
from probtree.model.arithmetic import Real, divide
from probtree.model.expressions import (
    ALWAYS,
    NONE,
    Arithmetic,
    Clause,
    Distribution,
    Path,
    Probability,
    Step,
    Summary,
    Taken,
    event_of,
)
from probtree.model.scenario import Fork, Scenario
from probtree.solve.answers import Answerer, Interval
from probtree.solve.distributions import mode, named_distribution, quantile
from probtree.solve.engine.measurement import Measurement, MeasurementState, Weights
from probtree.solve.engine.process import Process, StagedProcess, follow, in_time_order
from probtree.solve.engine.watchers import Observed
from probtree.solve.reorder import ConditionedProcess
from probtree.solve.simulation.guides import ByState, ByTable, Indices
from probtree.solve.simulation.runs import Runs
from probtree.solve.solver import Solver
from probtree.solve.sweep import MOST_RUNS

_MOST_CELLS = 5 * 10**7  # of a sample


class Sample(list[dict[str, str | None]]):
    """A row for each run, with each step's outcome or None. `seed` gives the same rows again."""

    seed: int


class Simulation(Answerer):
    """The runs follow the scenario as it is written, so a seed gives the same ones to a reordered tree."""

    def __init__(self, solver: Answerer, count: int, seed: int | None = None) -> None:
        if not isinstance(solver, Solver):
            raise ProbtreeError(
                "an 'estimate' has no branches to simulate",
                hint="cut it into intervals first, with --cuts or tree.cut",
            )
        if type(count) is not int or not 1 <= count <= MOST_RUNS:
            raise ProbtreeError(f"the number of runs must be a whole number from 1 to {MOST_RUNS:,}")
        if seed is not None and not (type(seed) is int and seed >= 0):
            raise ProbtreeError("a seed must be a whole number, 0 or more")
        if letters := solver.scenario.letters:
            raise DependsOnLetter(letters.names, "a simulation needs a value for")
        super().__init__(solver.scenario)
        self.solver, self.count = solver, count
        self.seed = secrets.randbelow(10**6) if seed is None else seed
        self._condition = solver.measurement(ALWAYS, ALWAYS)
        process: Process = solver.written
        if solver.condition:
            process = ConditionedProcess(process, self._condition.evidence, solver.scenario.style())
        tables = process.network.tables() if isinstance(process, StagedProcess) else None
        guide = ByTable(tables) if tables else ByState(process, self._merge_key)
        self.runs = Runs(guide, count, self.seed, _fewest_steps(solver.scenario))

    def _merge_key(self, state: Hashable) -> Hashable:
        """A conditioned state holds its whole path, of which only what the condition has seen matters."""
        if not self.solver.condition or self.scenario.drawn:
            return state
        inner, path = cast("tuple[Hashable, Path]", state)
        return inner, follow(self._condition, path)

    # Queries

    def probability(self, of: Clause, given: Clause | None = None) -> Fraction:
        counts = self._counts(self.solver.measurement(of.event, event_of(given)), given)
        return Fraction(counts.get(True, 0), sum(counts.values()))

    def summary(self, summary: Summary) -> Real:
        found = self._counts(self._measurement_of(summary), summary.given)
        counts = {value: count for (value,), count in found.items()}
        if summary.op == "mode":
            return mode(counts, summary.text)
        if summary.op not in ("E", "Var"):
            return quantile(counts, summary.quantile_level)
        mean, square = (
            divide(sum(value**power * count for value, count in counts.items()), sum(counts.values()))
            for power in (1, 2)
        )
        return cast(Real, mean if summary.op == "E" else square - mean**2)

    def do(self, setting: Clause) -> Simulation:
        return Simulation(self.solver.do(setting), self.count, self.seed)

    def interval(self, summary: Summary) -> Interval:
        return self.solver.interval(summary)

    def distribution(self, query: Distribution) -> dict[str, Fraction]:
        counts = self._counts(self.solver.values_measurement(query.of, query.given), query.given)
        return named_distribution(self.scenario, query.of, counts, sum(counts.values()))

    def running(self, query: Probability | Summary) -> NDArray[np.float64]:
        """The frequency or the mean after each run; NaN until the condition first occurs."""
        measurement = self._measurement_of(query)
        states, leaves = self._ends(measurement)
        found = [list(measurement.results(Weights({s: 1} if s else {})).numerators) for s in states]
        values = np.array([np.ravel(each).astype(float)[0] if each else np.nan for each in found])
        values = values[leaves][self.runs.order]
        with np.errstate(invalid="ignore"):
            means: NDArray[np.float64] = np.nancumsum(values) / np.cumsum(~np.isnan(values))
        return means

    def _measurement_of(self, query: Probability | Summary) -> Measurement:
        if isinstance(query, Summary):
            return self.solver.values_measurement([Arithmetic("+", (query.of,))], query.given)
        return self.solver.measurement(query.of.event, event_of(query.given))

    def _counts(self, measurement: Measurement, given: Clause | None) -> dict[Observed, int]:
        ends: Counter[MeasurementState] = Counter()
        for state, count in self.runs.tally(*self._ends(measurement)):
            if state:
                ends[state] += count
        if counts := measurement.results(Weights(ends)).numerators:
            return counts
        raise ProbtreeError(f"the condition '{given.text if given else ''}' never occurred")

    def _ends(self, measurement: Measurement) -> tuple[list[MeasurementState | None], Indices]:
        """None stands for the runs that the evidence rules out."""
        if self.scenario.drawn:  # its levels need not stand in the order of time
            paths, leaves = self.runs.paths()
            return [follow(measurement, in_time_order(self.scenario, path)) for path in paths], leaves
        step = lru_cache(1 << 16)(measurement.after)

        def after(state: MeasurementState | None, taken: Taken) -> MeasurementState | None:
            following = step(state, taken.step.stage, taken.outcome) if state else None
            return following[0][0] if following else None

        return self.runs.folded(measurement.start, after)

    # Paths

    def counts_along(self, paths: Collection[Path]) -> dict[Path, int]:
        """How many runs take all the branches of each path, whose steps may stand in any order."""
        steps = {taken.step for path in paths for taken in path}
        seen, counts = zip(*self.runs.tally(*self.runs.paths(lambda t: t.step in steps)), strict=True)
        outcomes = list(map(dict, seen))
        members: dict[Path, list[int]] = {(): list(range(len(seen)))}
        for path in paths:
            for length, (step, outcome) in enumerate(path, 1):
                if path[:length] not in members:
                    before = members[path[: length - 1]]
                    members[path[:length]] = [i for i in before if outcomes[i].get(step, NONE) == outcome]
        return {path: sum(counts[index] for index in members[path]) for path in paths}

    def sample(self) -> Sample:
        paths, leaves = self.runs.paths()
        names = self._column_names(taken.step for path in paths for taken in path if taken.outcome != NONE)
        if len(names) * self.count > _MOST_CELLS:
            raise ProbtreeError(f"a sample may have at most {_MOST_CELLS:,} cells", hint="take fewer rows")
        empty: dict[str, str | None] = dict.fromkeys(names.values())
        rows = [empty | {names[step]: outcome for step, outcome in path if outcome != NONE} for path in paths]
        sample = Sample([rows[index].copy() for index in leaves[self.runs.order].tolist()])
        sample.seed = self.seed
        return sample

    def _column_names(self, taken: Iterable[Step]) -> dict[Step, str]:
        """In the order shown. A stage that is taken once has its column even if no run reached it."""
        once = {Step(index) for index, stage in enumerate(self.scenario.stages) if not stage.repeats}
        steps, levels = once.union(taken), self.solver.shown_scenario.levels
        order = [*levels, *sorted(steps, key=self.scenario.time_of)]
        return {step: self.scenario.step_name(step) for step in order if step in steps}


def _fewest_steps(scenario: Scenario) -> int:
    """So many steps are sure, unless a rule may stop or skip."""
    stages = scenario.stages
    if scenario.drawn or not all(isinstance(rule.fork, Fork) for stage in stages for rule in stage.rules):
        return 0
    return sum(s.most_steps or 0 for s in stages if s.replace and s.has_fixed_length)
