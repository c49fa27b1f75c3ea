"""What one walk measures: the weight of each value of a target, on the paths where the evidence holds."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from math import lcm, prod
from typing import Any, NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import is_formula
from probtree.solve.engine.watchers import Failure, Settled, Signal, Table, Watcher

ProbeState = tuple[
    Any, Any, int
]  # of the evidence, of the target, and a bit for each factor still to be used


class Mass(NamedTuple):
    """Probabilities as whole numerators over one denominator, which is far quicker than fractions.

    While facts are being solved, the numerators are formulas in the unknowns and the denominator is 1.
    """

    weights: dict[Any, int]
    denominator: int = 1

    @staticmethod
    def of(fractions: dict[Any, Any]) -> "Mass":
        if any(map(is_formula, fractions.values())):
            return Mass(fractions)
        common = lcm(*{value.denominator for value in fractions.values()})
        return Mass({key: v.numerator * (common // v.denominator) for key, v in fractions.items()}, common)

    @staticmethod
    def merged(masses: "Sequence[Mass]") -> "Mass":
        if len(masses) == 1:
            return masses[0]
        common = lcm(*(mass.denominator for mass in masses))
        weights: dict[Any, int] = {}
        for mass in masses:
            scale = common // mass.denominator
            add_to(weights, ((key, weight * scale) for key, weight in mass.weights.items()))
        return Mass(weights, common)


def add_to(weights: dict[Any, Any], additions: Iterable[tuple[Any, Any]]) -> None:
    for key, weight in additions:
        weights[key] = weights[key] + weight if key in weights else weight


class Probe:
    """`factors` multiply each path's weight by counts or sums, each given as a stage and its increments.

    They never enter the state, which is how an endless loop has an exact expected length. A product of
    sums is a sum over which step each factor uses; the state only marks the factors not used yet.
    """

    def __init__(self, target: Watcher, evidence: Watcher, factors: Sequence[tuple[int, Table]] = ()) -> None:
        self.target, self.evidence = target, evidence
        wholes = [(stage, Mass.of(dict(table))) for stage, table in factors]
        self._factors: list[tuple[int, dict[Any, int]]] = [(stage, whole.weights) for stage, whole in wholes]
        self._scale = prod(whole.denominator for _, whole in wholes)
        # The two change independently, so each meets the same few steps many times.
        self._target_after, self._evidence_after = (lru_cache(1024)(w.after) for w in (target, evidence))
        self.stages = target.stages | evidence.stages | {stage for stage, _ in factors}
        self.start: ProbeState = (evidence.start, target.start, (1 << len(factors)) - 1)

    def after(
        self, state: ProbeState, stage: int, outcome: Signal, times: int = 1
    ) -> list[tuple[ProbeState, int]]:
        """The following states, each with a multiplier. A path that the evidence rules out has none."""
        evidence = self._evidence_after(state[0], stage, outcome, times)
        if type(evidence) is Settled and evidence.value is False:
            return []
        target = self._target_after(state[1], stage, outcome, times)
        following = [((evidence, target, state[2]), 1)]
        for index, (own_stage, increments) in enumerate(self._factors):
            if (
                own_stage == stage
                and state[2] >> index & 1
                and (amount := increments.get(outcome, 0) * times)
            ):
                following += [((evidence, target, s[2] ^ 1 << index), m * amount) for s, m in following]
        return following

    def is_done(self, state: ProbeState) -> bool:
        """Whether the rest of the path makes no difference."""
        return type(state[0]) is Settled and type(state[1]) is Settled and not state[2]

    def signature(self, stage: int, outcome: str) -> Hashable:
        amounts = (increments.get(outcome, 0) for own, increments in self._factors if own == stage)
        return self.target.signature(stage, outcome), self.evidence.signature(stage, outcome), *amounts

    def ordered_steps(self, stage: int) -> float:
        watchers = (self.target, self.evidence)
        return max(
            (watcher.ordered_steps(stage) for watcher in watchers if stage in watcher.stages), default=0
        )

    def results(self, ends: Mass, ignore_failures: bool = False) -> Mass:
        """From the states in which paths end, to the target's values."""
        weights: dict[Any, int] = {}
        for (evidence, target, unused), weight in ends.weights.items():
            holds = self.evidence.value(evidence)
            if holds is False or not weight:
                continue
            value = self.target.value(target) if holds is True else holds
            if isinstance(value, Failure) and not ignore_failures:
                raise ProbtreeError(value.reason, hint="add a condition after '|' that rules those paths out")
            add_to(weights, [(value, 0 if unused else weight)])  # a value of no weight may still be missing
        return Mass(weights, ends.denominator * self._scale)
