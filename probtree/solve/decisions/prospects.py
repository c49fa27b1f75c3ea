"""A process without its count of steps, so that what follows a point is worked out once for all the rounds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from probtree.errors import ProbtreeError
from probtree.letters import has_letters
from probtree.model.expressions import NONE, Path, Step, Taken
from probtree.solve.decisions.ledger import Amount, Keeper, in_letters
from probtree.solve.engine.machine import StageState
from probtree.solve.engine.measurement import whole_weights
from probtree.solve.engine.process import Split, StagedProcess, WrittenProcess

MAX_BRANCHES = 1_400_000
# The work of finding each for the first time, in branches.
_NEW_BRANCH = 3
_NEW_MOVE = 9
_NEW_FORK = 60
_GAINS_PER_BRANCH = 12  # where the ways meet


class TooManyCases(ProbtreeError):
    """The limit of a rollback."""


class _Ways(NamedTuple):
    """The possible branches of a fork. Each leads to a site, and may add 1 to the count of steps."""

    outcomes: tuple[str, ...]
    weights: list[int]
    total: int  # an option has the whole weight
    sites: list[Site]
    goes_on: list[bool]
    stages: frozenset[int]  # of those sites
    meet: bool  # whether all are alike in that


class Site:
    """A state of the process, whatever its count of steps. At an end it has no `split`, and its `stage` is -1."""

    def __init__(self, state: Hashable, split: Split | None, round_size: int) -> None:
        self.state, self.split, self.round_size = state, split, round_size
        self.stage = split.step.stage if split else -1
        self.is_decision = bool(split and split.fork.is_decision)
        self.is_sure = bool(split and NONE not in split.fork.outcomes)
        self.last_count = (state.most_steps or 0) - 1 if isinstance(state, StageState) else -1
        self.ways: dict[bool, _Ways] = {}  # by whether the step is the last of its repeat
        self.prospects: dict[Hashable, Prospect] = {}

    def state_at(self, count: int) -> Hashable:
        return self.state._replace(steps_taken=count) if isinstance(self.state, StageState) else self.state

    def step_at(self, count: int) -> Step:
        assert self.split
        return Step(self.stage, count // self.round_size + 1) if self.round_size else self.split.step


class Prospect:
    """A site, with what is kept of the paths to it."""

    __slots__ = ("kept", "moves", "site")

    def __init__(self, site: Site, kept: Any) -> None:
        self.site, self.kept = site, kept
        self.moves: dict[bool, Move] = {}  # as `Site.ways`


Possibility = tuple[Prospect, int]  # with the count of steps that its repeat has taken


class Move(NamedTuple):
    """For each of the ways, where it leads and what it gains."""

    ways: _Ways
    prospects: Sequence[Prospect]
    gains: Sequence[Amount]
    meets: bool  # whether all lead to one possibility

    @property
    def size(self) -> int:
        """In branches or their equal."""
        return len(self.gains) // _GAINS_PER_BRANCH + 1 if self.meets else len(self.gains)

    def after(self, count: int) -> list[Possibility]:
        count += 1
        if self.meets:
            return [(self.prospects[0], self.ways.goes_on[0] * count)] * len(self.gains)
        return [
            (each, goes_on * count) for each, goes_on in zip(self.prospects, self.ways.goes_on, strict=True)
        ]


class Prospects:
    """Those of a process, found as they are needed. `branches` is the work so far."""

    def __init__(self, process: WrittenProcess, keeper: Keeper) -> None:
        self._process, self._keeper = process, keeper
        self._sites: dict[Hashable, Site] = {}
        self._followed: dict[Possibility, Move] = {}  # and not yet among the origins
        self._origins: dict[Possibility, tuple[Possibility, str]] = {}
        self.branches = 0
        self.start: Possibility = self._prospect(self._site(self._entered(process.start)), keeper.start), 0

    def spend(self, branches: int, to_come: int = 0) -> None:
        self.branches += branches
        if self.branches + to_come > MAX_BRANCHES:
            raise TooManyCases(
                f"these decisions have too many cases to tell apart (the limit is {MAX_BRANCHES:,} branches; fewer if rounds differ or stages are hidden)",
                hint="lower 'repeat', or let the payoff depend on counts and sums rather than on single steps",
            )

    def move(self, possibility: Possibility) -> Move:
        self._followed[possibility] = move = self._move(*possibility)
        return move

    def _move(self, prospect: Prospect, count: int) -> Move:
        site = prospect.site
        is_last = count == site.last_count
        if (move := prospect.moves.get(is_last)) is None:
            ways = site.ways.get(is_last) or site.ways.setdefault(is_last, self._ways(site, count))
            kept, gains = self._keeper.after_each(prospect.kept, site.step_at(count), ways.outcomes)
            if ways.meet and kept.count(kept[0]) == len(kept):
                move = Move(ways, [self._prospect(ways.sites[0], kept[0])] * len(kept), gains, True)
            else:
                move = Move(ways, list(map(self._prospect, ways.sites, kept)), gains, False)
            self.spend(_NEW_MOVE + _NEW_BRANCH * move.size)
            prospect.moves[is_last] = move
        return move

    def _prospect(self, site: Site, kept: Hashable) -> Prospect:
        if site.is_sure:
            kept = self._keeper.before(kept, site.stage)
        return site.prospects.get(kept) or site.prospects.setdefault(kept, Prospect(site, kept))

    def _ways(self, site: Site, count: int) -> _Ways:
        split = self._process.split(site.state_at(count))
        assert split
        if any(has_letters(p.value) for p in split.fork.probabilities):
            raise in_letters()
        self.spend(_NEW_FORK + _NEW_BRANCH * len(split.states))
        entered = {state: self._entered(state) for state in set(split.states)}
        states = {outcome: entered[state] for outcome, p, state in split.branches() if p.value}
        weights, total = ((1,) * len(states), 1) if site.is_decision else whole_weights(split.fork)
        sites = list(map(lru_cache(1)(self._site), states.values()))
        goes_on = [
            isinstance(state, StageState)
            and state.steps_taken > 0
            and (state.most_steps is not None or self._keeper.counts_steps)
            for state in states.values()
        ]
        stages = frozenset([site.stage for site in sites])
        meet = len({*zip(sites, goes_on, strict=True)}) == 1
        return _Ways(tuple(states), list(filter(None, weights)), total, sites, goes_on, stages, meet)

    def _entered(self, state: Any) -> Hashable:
        """Past any stages that are skipped."""
        return self._process.next_rule(state)[0] if isinstance(self._process, StagedProcess) else state

    def _site(self, state: Hashable) -> Site:
        key, round_size = state, 0
        if isinstance(state, StageState) and isinstance(self._process, StagedProcess):
            key = state.stage, state.most_steps, state.position
            round_size = len(self._process.machines[state.stage].stages)
        if key not in self._sites:
            self._sites[key] = Site(state, self._process.split(state), round_size)
        return self._sites[key]

    def along(self, path: Path) -> tuple[Possibility, Amount]:
        """Where the path leads, and all that it gains."""
        at, gain = self.start, self._keeper.first_gain
        for _, outcome in path:
            before, move = at, self._move(*at)
            branch = move.ways.outcomes.index(outcome)
            at = move.prospects[branch], move.ways.goes_on[branch] * (at[1] + 1)
            self._origins.setdefault(at, (before, outcome))
            gain += move.gains[branch]
        return at, gain

    def path_to(self, at: Possibility) -> Path:
        """One that has been followed."""
        for before, move in self._followed.items():
            for outcome, after in zip(move.ways.outcomes, move.after(before[1]), strict=True):
                self._origins.setdefault(after, (before, outcome))
        self._followed.clear()
        branches, path, counts = [], [], Counter[int]()
        while at != self.start:
            at, outcome = self._origins[at]
            branches.append((at[0].site, outcome))
        for site, outcome in reversed(branches):  # the possibilities of an endless loop count no steps
            path.append(Taken(site.step_at(counts[site.stage] * site.round_size), outcome))
            counts[site.stage] += 1
        return tuple(path)
