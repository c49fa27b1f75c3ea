"""The last step that a measurement reads, where its forks are wide: all the outcomes at once, and no state after it."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, lru_cache
from itertools import compress
from math import lcm
from typing import cast

from probtree.model.expressions import NONE
from probtree.solve.engine.machine import Memory, Position
from probtree.solve.engine.measurement import MeasurementState, Weights
from probtree.solve.engine.numbered import Numbered
from probtree.solve.engine.state_graph import Exit, StateGraph
from probtree.solve.engine.watchers import Columns, Observed, Settled

WIDE_FORK = 8  # outcomes
ENTRIES_PER_BRANCH = 20  # of a column, which take as long as one branch of the walk

_Row = tuple[list[int], int]  # the weight of each entry, and their total


def _reads_no_further(graph: StateGraph) -> bool:
    """Whether all that is wanted of a path is known by the end of the machine's last stage."""
    measurement = graph.measurement
    is_plain = not (graph.explores or graph.tally or measurement.start.unused_factors)
    return (
        is_plain
        and graph.reach == "possible"
        and max(measurement.stages, default=None) == graph.machine.stages[-1]
    )


def steps_read(graph: StateGraph) -> int | None:
    """Of a stage that is only asked for its steps by number, the last of those."""
    machine, measurement = graph.machine, graph.measurement
    if len(machine.stages) > 1 or not machine.stage.repeats or not _reads_no_further(graph):
        return None
    readers = [*measurement.target.readers(machine.index), *measurement.evidence.readers(machine.index)]
    is_numbered = readers and all(isinstance(reader, Numbered) for reader in readers)
    return int(max(reader.horizon for reader in readers)) if is_numbered else None


class LastStep:
    """The outcomes of a class share an entry of the columns."""

    def __init__(self, graph: StateGraph, outcomes: tuple[str, ...]) -> None:
        self._graph, stage = graph, graph.machine.stages[-1]
        firsts: dict[int, str] = {}
        stand_ins = {o: firsts.setdefault(graph.class_of(stage, o), o) for o in outcomes}
        entries = {outcome: entry for entry, outcome in enumerate(firsts.values())}
        self._entries = {outcome: entries[stand_in] for outcome, stand_in in stand_ins.items()}
        self.columns = Columns(stage, list(entries))
        self._rows, self._is_wide = lru_cache(256)(self._pooled), cache(self._fills_columns)

    @staticmethod
    def find(graph: StateGraph) -> LastStep | None:
        if len(outcomes := graph.machine.last_outcomes) < WIDE_FORK or not _reads_no_further(graph):
            return None
        step = LastStep(graph, outcomes)
        return step if len(step.columns.outcomes) >= WIDE_FORK else None

    def taken(self, current: Weights[int]) -> Weights[int]:
        """Paths that have taken the step are in exits. Any that the columns cannot take are where they were."""
        graph, load, width = self._graph, self._graph.load, len(self.columns.outcomes)
        inside = [number for number in current.numerators if number not in graph.exits]
        wide = [number for number in inside if self._is_wide(graph.rule_at(graph.inside(number).position))]
        load.require_room(0, 0, branchings := len(wide) * (1 + width // ENTRIES_PER_BRANCH))
        load.branchings += branchings
        rows = {number: self._row(graph.inside(number).position) for number in wide}
        scale = lcm(*{total for _, total in rows.values()})
        ends: dict[Observed, int] = defaultdict(int)
        weights: dict[int, int] = defaultdict(int)
        for number, weight in current.numerators.items():
            if number in rows and (found := self._columns_of(graph.inside(number).seen)):
                (values, holds), (shares, total) = found, rows[number]
                weight *= scale // total
                for value, share in compress(zip(values, shares, strict=True), holds):
                    if share:
                        ends[value] += weight * share
                load.require_room(len(ends), current.denominator.bit_length())
            else:
                weights[number] = weight * scale
        for value, weight in ends.items():
            weights[graph.number(Exit(None, MeasurementState(Settled(True), Settled(value), 0)))] += weight
        return Weights(weights, current.denominator * scale)

    def _columns_of(self, seen: MeasurementState) -> tuple[list[Observed], list[Observed]] | None:
        measurement = self._graph.measurement
        values = self.columns.of(measurement.target, seen.target)
        holds = values and self.columns.of(measurement.evidence, seen.evidence)
        return (values, holds) if values and holds else None

    def _fills_columns(self, rule: int | None) -> bool:
        outcomes = () if rule is None else self._graph.machine.outcomes(rule)
        return len(outcomes) * ENTRIES_PER_BRANCH >= len(self.columns.outcomes) and NONE not in outcomes

    def _row(self, position: Position) -> _Row:
        rule = cast(int, self._graph.rule_at(position))
        self._graph.machine.require_drawable(position, rule)
        return self._rows(rule, position.left)

    def _pooled(self, rule: int, left: tuple[tuple[int, ...], ...]) -> _Row:
        machine, width = self._graph.machine, len(self.columns.outcomes)
        (weights, total), shares = machine.weights(Position((), Memory(), left), rule), [0] * width
        for outcome, weight in zip(machine.outcomes(rule), weights, strict=True):
            shares[self._entries[outcome]] += weight
        return shares, total
