"""Variable elimination: a product of small tables, summed over one stage at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import reduce
from heapq import heappop, heappush
from math import prod
from operator import itemgetter
from typing import NamedTuple

Outcomes = tuple[str, ...]  # one for each of some stages

MOST_ENTRIES = 3_000_000  # of all the tables on the way
_FEW_ENTRIES = 30  # for each factor, which are not worth a second plan


class Factor(NamedTuple):
    """Outcomes that are not listed have no weight."""

    stages: tuple[int, ...]
    weights: dict[Outcomes, int]

    def _picker(self, stages: Sequence[int]) -> Callable[[Outcomes], Outcomes]:
        places = [self.stages.index(stage) for stage in stages]
        if len(places) > 1:
            return itemgetter(*places)
        return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))

    def times(self, other: Factor) -> Factor:
        shared = [stage for stage in other.stages if stage in self.stages]
        added = [stage for stage in other.stages if stage not in self.stages]
        ours, theirs, rest = self._picker(shared), other._picker(shared), other._picker(added)
        matching: dict[Outcomes, list[tuple[Outcomes, int]]] = defaultdict(list)
        for key, weight in other.weights.items():
            matching[theirs(key)].append((rest(key), weight))
        weights = {key + more: w * v for key, w in self.weights.items() for more, v in matching[ours(key)]}
        return Factor((*self.stages, *added), weights)

    def summed_to(self, stages: Sequence[int]) -> Factor:
        weights: dict[Outcomes, int] = defaultdict(int)
        for key, weight in zip(map(self._picker(stages), self.weights), self.weights.values(), strict=True):
            weights[key] += weight
        return Factor(tuple(stages), weights)

    def without(self, stage: int) -> Factor:
        return self.summed_to([each for each in self.stages if each != stage])


def marginal(factors: Iterable[Factor], kept: Sequence[int], sizes: Mapping[int, int]) -> Factor | None:
    """Their product, summed over all but the kept stages; None if that is too much work."""
    factors = _with_known_fixed(list(factors), kept)
    if (order := _elimination_order([factor.stages for factor in factors], kept, sizes)) is None:
        return None
    # Each factor waits for the first of its stages to be eliminated.
    turns = {stage: turn for turn, stage in enumerate(order)}
    waiting: list[list[Factor]] = [[] for _ in range(len(order) + 1)]

    def put(factor: Factor) -> None:
        waiting[min((turns[s] for s in factor.stages if s in turns), default=-1)].append(factor)

    for factor in factors:
        put(factor)
    for stage, own in zip(order, waiting, strict=False):
        put(_product(own).without(stage))
        own.clear()
    return _product(waiting[-1]).summed_to(kept)


def _product(factors: list[Factor]) -> Factor:
    return reduce(
        Factor.times, sorted(factors, key=lambda factor: len(factor.weights)) or [Factor((), {(): 1})]
    )


def _with_known_fixed(factors: list[Factor], kept: Collection[int]) -> list[Factor]:
    """A stage whose outcome is known no longer ties its neighbours together."""
    known = {
        stages[0]: Factor(stages, dict.fromkeys(weights, 1))
        for stages, weights in factors
        if len(stages) == len(weights) == 1 and stages[0] not in kept
    }
    return [
        reduce(lambda part, stage: part.times(known[stage]).without(stage), known.keys() & f.stages, f)
        for f in factors
    ]


def _elimination_order(
    scopes: Sequence[Sequence[int]], kept: Collection[int], sizes: Mapping[int, int]
) -> list[int] | None:
    """Always the stage that needs the smallest table; or the file's own order, which is better for a grid."""
    work, order = _plan(scopes, kept, sizes, lambda entries, _: entries)
    if work > _FEW_ENTRIES * len(scopes):
        work, order = min((work, order), _plan(scopes, kept, sizes, lambda _, stage: stage))
    return order if work <= MOST_ENTRIES else None


def _plan(
    scopes: Iterable[Sequence[int]],
    kept: Collection[int],
    sizes: Mapping[int, int],
    rank: Callable[[int, int], int],
) -> tuple[int, list[int]]:
    """The entries of all the tables, and the order. `rank` takes a stage's entries and the stage."""
    around: dict[int, set[int]] = defaultdict(set)  # each stage with all that share a table with it
    for scope in scopes:
        for stage in scope:
            around[stage].update(scope)
    entries = {
        stage: prod(map(sizes.__getitem__, near)) for stage, near in around.items() if stage not in kept
    }
    queue, order, work = sorted((rank(size, stage), stage) for stage, size in entries.items()), [], 0
    while entries and work <= MOST_ENTRIES:
        place, stage = heappop(queue)
        if stage not in entries or rank(entries[stage], stage) != place:
            continue
        work += entries.pop(stage)
        order.append(stage)
        near = around.pop(stage) - {stage}
        for other in near & entries.keys():
            entries[other] = entries[other] // sizes[stage] * prod(sizes[new] for new in near - around[other])
            around[other] |= near
            around[other].discard(stage)
            heappush(queue, (rank(entries[other], other), other))
    return work, order
