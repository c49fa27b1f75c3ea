"""The watcher of steps that are asked for by number, as in `Day[75]` or `Umbrella[1..150] = […]`.

Its state counts steps, so no two steps of a walk would share a state. A walk that counts them itself can
`Cue` it instead, with one number for all the steps that it reads alike. A few states then serve throughout,
which for a hidden Markov model is the forward algorithm.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import inf

from probtree.solve.engine.watchers import END, Cue, Observed, Settled, Signal, Table, Watcher

_Combine = Callable[[Observed, Observed], Observed]


class Numbered(Watcher):
    """One step's entry, or those of several combined. The state is the next step's number and the result so far.

    `missing` is the entry of a step that is not taken. As an entry, `decisive` is the result at once.
    """

    def __init__(
        self,
        stage: int,
        steps: Mapping[int, Table],
        missing: Observed,
        combine: _Combine = lambda _, entry: entry,
        initial: Observed = None,
        decisive: Observed = None,
    ) -> None:
        self.stage, self.steps, self.missing = stage, steps, missing
        self._combine, self._decisive = combine, decisive
        self.start, self.horizon = (1, initial), max(steps)
        firsts: dict[tuple[Observed, ...], int] = {}  # of the steps with each table
        self._alike = {n: firsts.setdefault(tuple(steps[n].values()), n) for n in sorted(steps)}
        first, *others = (steps[n] for n in firsts.values())
        table = {o: (entry, *(t[o] for t in others)) for o, entry in first.items()} if others else first
        super().__init__({stage: table})

    def ordered_steps(self, stage: int) -> float:
        return self.horizon

    def stand_ins(self) -> dict[int, float]:
        """For a step, the number that it can go by. Infinity lasts until the next one that is listed."""
        passed_over = dict.fromkeys((1, *(n + 1 for n in self.steps if n < self.horizon)), inf)
        return passed_over | self._alike | {int(self.horizon): self.horizon}

    def _step(self, state: tuple[int, Observed], stage: int, outcome: Signal, times: int) -> Hashable:
        number, result = state
        if isinstance(outcome, Cue):
            return outcome.numbers.get(self, number), result
        if not isinstance(outcome, str) or outcome is END:
            return state
        if number in self.steps:
            result = self._with(result, self.steps[number].get(outcome, self.missing))
            if result is self._decisive or number == self.horizon:
                return Settled(result)
        return number + 1, result

    def _with(self, result: Observed, entry: Observed) -> Observed:
        return entry if entry is self._decisive else self._combine(result, entry)

    def _value(self, state: tuple[int, Observed]) -> Observed:
        return self._with(state[1], self.missing)


def joined(
    parts: Sequence[Watcher], combine: _Combine, initial: Observed, decisive: Observed = None
) -> list[Watcher]:
    """The parts, with one watcher for those that each read another step of one stage."""
    groups: dict[tuple[int, Observed], dict[int, Table]] = defaultdict(dict)
    others = []
    for part in parts:
        if (
            isinstance(part, Numbered)
            and len(part.steps) == 1
            and part.horizon not in groups[part.stage, part.missing]
        ):
            groups[part.stage, part.missing] |= part.steps
        else:
            others.append(part)
    merged = (
        Numbered(s, steps, missing, combine, initial, decisive) for (s, missing), steps in groups.items()
    )
    return [*merged, *others]


def cues(watchers: Iterable[Watcher], stages: range) -> dict[int, Cue]:
    """By the steps taken before each, which are counted over all the stages of a round."""
    due: dict[int, list[tuple[Watcher, float]]] = defaultdict(list)
    readers = (each for watcher in watchers for stage in stages for each in watcher.readers(stage))
    for reader in dict.fromkeys(readers):
        for number, stand_in in reader.stand_ins().items() if isinstance(reader, Numbered) else ():
            due[(number - 1) * len(stages)].append((reader, stand_in))
    known: dict[tuple[tuple[Watcher, float], ...], Cue] = {}
    return {
        taken: known.get(key := tuple(numbers)) or known.setdefault(key, Cue(dict(key)))
        for taken, numbers in due.items()
    }
