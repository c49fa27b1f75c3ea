"""What one walk measures: the weight of each value of a target, on the paths where the evidence holds."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm, prod
from typing import Any, Generic, NamedTuple, TypeVar, cast

from probtree.errors import ProbtreeError
from probtree.letters import Symbolic
from probtree.model.scenario import Fork
from probtree.solve.engine.tally import Tally
from probtree.solve.engine.watchers import Failure, Observed, Settled, Signal, Table, Watcher

_Key = TypeVar("_Key")
_Amount = TypeVar("_Amount", int, Fraction)


class NoValue(ProbtreeError):
    """On some paths that count."""


class MeasurementState(NamedTuple):
    evidence: Hashable
    target: Hashable
    unused_factors: int  # a bit for each


class Weights(NamedTuple, Generic[_Key]):
    """Probabilities as whole numerators over one denominator, which is far quicker than fractions.

    In a tree with letters, the numerators may be formulas.
    """

    numerators: dict[_Key, int]
    denominator: int = 1

    @staticmethod
    def of(fractions: dict[_Key, Any]) -> Weights[_Key]:
        if Symbolic in map(type, fractions.values()):
            return Weights(fractions)
        common = lcm(*{value.denominator for value in fractions.values()})
        return Weights({key: v.numerator * (common // v.denominator) for key, v in fractions.items()}, common)

    @staticmethod
    def merged(parts: Sequence[Weights[_Key]]) -> Weights[_Key]:
        if len(parts) == 1:
            return parts[0]
        common = lcm(*(part.denominator for part in parts))
        weights: dict[_Key, int] = {}
        for part in parts:
            scale = common // part.denominator
            add_to(weights, ((key, weight * scale) for key, weight in part.numerators.items()))
        return Weights(weights, common)


def whole_weights(fork: Fork) -> tuple[tuple[int, ...], int]:
    """Of its branches, with their total."""
    first, size = fork.probabilities[0], len(fork.probabilities)
    is_even = all(p is first for p in fork.probabilities)
    weights, total = Weights.of({fork.outcomes[0]: first.value} if is_even else fork.chances)
    return tuple(weights.values()) * (size if is_even else 1), total


def add_to(weights: dict[_Key, _Amount], additions: Iterable[tuple[_Key, _Amount]]) -> None:
    for key, weight in additions:
        weights[key] = weights[key] + weight if key in weights else weight


class Measurement:
    """`factors` multiply each path's weight by counts or sums, each given as a stage and its increments.

    They never enter the state, which is how an endless loop has an exact expected length. A product of
    sums is a sum over which step each factor uses; the state only marks the factors not used yet.
    """

    def __init__(
        self,
        target: Watcher,
        evidence: Watcher,
        factors: Sequence[tuple[int, Table]] = (),
        tally: Tally | None = None,
    ) -> None:
        self.target, self.evidence, self.tally = target, evidence, tally
        wholes = [(stage, Weights[Signal].of(dict(table.items()))) for stage, table in factors]
        self._factors: list[tuple[int, Mapping[Signal, int]]] = [
            (stage, whole.numerators) for stage, whole in wholes
        ]
        self._scale = prod(whole.denominator for _, whole in wholes)
        # The two change independently, so each meets the same few steps many times.
        self._target_after, self._evidence_after = (lru_cache(1024)(w.after) for w in (target, evidence))
        self.stages = target.stages | evidence.stages | {stage for stage, _ in factors}
        self.start = MeasurementState(evidence.start, target.start, (1 << len(factors)) - 1)

    def after(
        self, state: MeasurementState, stage: int, outcome: Signal, times: int = 1
    ) -> list[tuple[MeasurementState, int]]:
        """The following states, each with a multiplier. A path that the evidence rules out has none."""
        evidence, target, unused = state
        evidence = self._evidence_after(evidence, stage, outcome, times)
        if type(evidence) is Settled and evidence.value is False:
            return []
        target = self._target_after(target, stage, outcome, times)
        following = [(MeasurementState(evidence, target, unused), 1)]
        if not unused:
            return following
        for index, (own_stage, increments) in enumerate(self._factors):
            bit = 1 << index
            if own_stage == stage and unused & bit and (amount := increments.get(outcome, 0) * times):
                following += [
                    (MeasurementState(evidence, target, before.unused_factors ^ bit), multiplier * amount)
                    for before, multiplier in following
                ]
        return following

    def is_done(self, state: MeasurementState) -> bool:
        """Whether the rest of the path makes no difference."""
        return type(state.evidence) is Settled and type(state.target) is Settled and not state.unused_factors

    def signature(self, stage: int, outcome: str) -> Hashable:
        amounts = (increments.get(outcome, 0) for increments in self.increments(stage))
        return self.target.signature(stage, outcome), self.evidence.signature(stage, outcome), *amounts

    def increments(self, stage: int) -> list[Table]:
        return [cast(Table, increments) for own, increments in self._factors if own == stage]

    def ordered_steps(self, stage: int) -> float:
        watchers = (self.target, self.evidence)
        return max(
            (watcher.ordered_steps(stage) for watcher in watchers if stage in watcher.stages), default=0
        )

    def results(self, ends: Weights[MeasurementState], ignore_failures: bool = False) -> Weights[Observed]:
        """From the states in which paths end, to the target's values."""
        weights: dict[Observed, int] = {}
        for (evidence, target, unused), weight in self._with_tally(ends.numerators):
            holds = self.evidence.value(evidence)
            if holds is False or not weight:
                continue
            value = self.target.value(target) if holds is True else holds
            if isinstance(value, Failure) and not ignore_failures:
                raise NoValue(
                    f"on some paths, {value.reason}",
                    hint="add a condition after '|' that rules those paths out",
                )
            add_to(weights, [(value, 0 if unused else weight)])  # a value of no weight may still be missing
        return Weights(weights, ends.denominator * self._scale)

    def _with_tally(self, ends: dict[MeasurementState, int]) -> Iterable[tuple[MeasurementState, int]]:
        if not (tally := self.tally):
            return ends.items()
        return (
            (told, part)
            for state, weight in ends.items()
            for value, part in tally.values(weight)
            for told, _ in self.after(state, tally.slot, cast(Signal, value))
        )
