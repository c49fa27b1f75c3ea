"""Random paths through a process, drawn for all runs at once.

Runs that have had the same outcomes so far are one group, which a multinomial draw divides among its branches.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from probtree.errors import ProbtreeError
from probtree.model.expressions import Path, Taken
from probtree.solve.simulation.guides import Guide, Indices, compacted, merged

_MOST_GROUP_STEPS = 10**8  # groups, summed over the steps: what is kept in memory
_LONGEST_RUN = 20_000  # steps

_State = TypeVar("_State", bound=Hashable)


class _Layer(NamedTuple):
    """The groups after one more step."""

    parents: NDArray[np.int32] | slice  # in the layer before; a slice where each group has one child
    branches: NDArray[np.unsignedinteger]  # in `taken`
    taken: list[Taken]
    ended: Indices  # the groups that go no further


class Runs:
    """Each group that ends is a leaf, and `sizes` says how many runs end there. No run ends within `fewest_steps`."""

    def __init__(self, guide: Guide, count: int, seed: int, fewest_steps: int) -> None:
        self._random = np.random.default_rng(seed)
        self._layers: list[_Layer] = []
        states, at, sizes = [guide.start], np.zeros(1, int), np.array([count])
        layer = _Layer(slice(None), np.zeros(1, np.uint8), [], at)
        ends, kept = [], 0
        while True:
            splits = [guide.split(state) for state in states]
            is_over = np.array([split is None for split in splits])
            ended = np.flatnonzero(is_over[at]) if is_over.any() else at[:0]
            self._layers.append(layer._replace(ended=ended))
            ends.append(sizes[ended])
            if len(ended) == len(at):
                break
            kept += len(at)
            ahead = max(0, fewest_steps - len(self._layers))  # groups only divide, so a refusal need not wait
            if kept + ahead * len(at) > _MOST_GROUP_STEPS or len(self._layers) + ahead > _LONGEST_RUN:
                raise ProbtreeError(
                    f"a simulation takes at most {_LONGEST_RUN:,} steps in a run, and {_MOST_GROUP_STEPS:,} in all",
                    hint="simulate fewer runs, or shorter ones",
                )
            forks = [
                [
                    (Taken(s.step, outcome), float(p.value), after)
                    for outcome, p, after in s.branches()
                    if p.value
                ]
                if s
                else []
                for s in splits
            ]
            going = np.flatnonzero(~is_over[at]) if len(ended) else np.arange(len(at))
            parents, chosen, sizes = self._divided([[p for _, p, _ in f] for f in forks], going, at, sizes)
            branches = [branch for fork in forks for branch in fork]
            used, chosen = compacted(chosen, len(branches))
            is_same = len(parents) == len(at) and not len(ended)
            layer = _Layer(
                slice(None) if is_same else parents.astype(np.int32),
                chosen.astype(np.min_scalar_type(len(used))),
                [branches[index][0] for index in used],
                ended,
            )
            states, at = guide.following([branches[index][::2] for index in used], parents, chosen)
        self.sizes: Indices = np.concatenate(ends)

    def _divided(
        self, forks: list[list[float]], going: Indices, at: Indices, sizes: Indices
    ) -> tuple[Indices, Indices, Indices]:
        """For each new group: its parent, its branch among those of all the forks, and its size."""
        width, sizes = max(map(len, forks)), sizes[going]
        # Padding goes first, because what rounding leaves over goes to the last branch.
        table = np.array([[0.0] * (width - len(fork)) + fork for fork in forks])
        offsets = np.cumsum([len(fork) for fork in forks]) - width
        if 4 * width * len(going) <= sizes.sum():
            counts = self._random.multinomial(sizes, table[at[going]])
            rows, columns = np.nonzero(counts)
            return going[rows], offsets[at[going[rows]]] + columns, counts[rows, columns]
        parents = np.repeat(going, sizes) if sizes.max() > 1 else going
        states, draws = at[parents], self._random.random(len(parents))
        bounds = np.minimum(table.cumsum(axis=1), 1)[:, :-1]
        if width <= 8:
            chosen = offsets[states] + sum(draws >= column[states] for column in bounds.T)
        else:  # one search among all the forks, each moved to an interval of its own
            moved = (bounds + 2 * np.arange(len(forks))[:, None]).ravel()
            chosen = (
                offsets[states] + np.searchsorted(moved, draws + 2 * states, "right") - states * (width - 1)
            )
        return parents, chosen, np.ones(len(parents), int)

    @cached_property
    def order(self) -> Indices:
        """The leaf of each run, from the first run to the last."""
        return self._random.permutation(np.repeat(np.arange(len(self.sizes)), self.sizes))

    def folded(self, start: _State, after: Callable[[_State, Taken], _State]) -> tuple[list[_State], Indices]:
        """The states in which leaves end, and which is each leaf's. Equal states are followed once."""
        states, at = [start], np.zeros(1, int)
        ends: list[_State] = []
        found = []
        for layer in self._layers:
            if layer.taken:
                taken, kinds = merged(layer.taken)
                pairs = at[layer.parents] * len(taken) + kinds[layer.branches]
                used, at = compacted(pairs, len(states) * len(taken))
                states, numbers = merged(
                    [after(states[i // len(taken)], taken[i % len(taken)]) for i in used]
                )
                at = numbers[at]
            used, ended = compacted(at[layer.ended], len(states))
            found.append(ended + len(ends))
            ends += [states[index] for index in used]
        return ends, np.concatenate(found)

    def paths(self, is_kept: Callable[[Taken], bool] = bool) -> tuple[list[Path], Indices]:
        """As `folded`: the leaves' paths, of only the branches that are kept."""
        start: Path = ()
        return self.folded(start, lambda path, taken: (*path, taken) if is_kept(taken) else path)

    def tally(self, states: Sequence[_State], leaves: Indices) -> Iterator[tuple[_State, int]]:
        """The result of `folded` as the number of runs for each state."""
        return zip(states, np.bincount(leaves, self.sizes).astype(int).tolist(), strict=True)
