"""The population in which probabilities become natural frequencies."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction
from math import lcm

from probtree.model.scenario import Fork
from probtree.numbers import Number
from probtree.solve import Solver
from probtree.solve.traversal import traverse

_POWERS: list[int] = [10**power for power in range(1, 19)]
_LARGEST_UNROUND = 10**6

_Counted = tuple[Hashable, Fraction]  # a state, and the number of cases on a path to it


def observed_cases(solver: Solver) -> int | None:
    """How many cases a tree of frequencies counts, in any order of its stages; if conditioned, those that fit.

    In such a tree each fork splits the count on the branch before it. None for any other tree.
    """
    for fork in solver.scenario.forks():
        if solver.scenario.letters or not isinstance(fork, Fork) or fork.counts or not fork.typed:
            return None
        if any(p.style not in ("fraction", "whole") for p in fork.probabilities):
            return None
    written = Solver(solver.scenario, check=False)
    first = written.process.split(written.process.start)
    total = max(p.denominator for p in first.fork.probabilities) if first else 1

    def following(counted: _Counted) -> list[_Counted]:
        state, count = counted
        split = written.process.split(state)
        return [(after, count * p.value) for _, p, after in split.branches() if p.value] if split else []

    start: _Counted = written.process.start, Fraction(total)
    for state, count in traverse(start, following, key=lambda counted: counted):
        split = written.process.split(state)
        if split and not all(_is_out_of(p, count) for p in split.fork.probabilities):
            return None
    if total == 1:
        return None
    return int(total * written.event_probability(solver.condition.event)) if solver.condition else total


def _is_out_of(p: Number, count: Fraction) -> bool:
    return p.denominator == count or (p.value in (0, 1) and p.denominator == 1)


def population_for(probabilities: Iterable[Fraction]) -> int:
    """The smallest power of ten in which every probability is a whole count; else, as for dice, the smallest number.

    Where that is too large to be of help, a power of ten that leaves no group empty.
    """
    present = list(filter(None, probabilities))
    least = 1
    for denominator in {probability.denominator for probability in present}:
        least = min(lcm(least, denominator), _POWERS[-1] + 1)
    if whole := next((power for power in _POWERS if power % least == 0), None):
        return whole
    if least <= _LARGEST_UNROUND:
        return least
    rarest = min(present)
    return next((power for power in _POWERS[2:] if power * rarest >= 1), _POWERS[-1])
