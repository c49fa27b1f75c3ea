"""Walking a student's tree and the exercise's together, a level at a time."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.grade.trees.branch import MarkedBranch, Origin, Pairing
from probtree.grade.trees.names import Matcher, NameMatch, StageMatch
from probtree.grade.trees.reference import Reference, ReferencePath
from probtree.grade.trees.student import Written, branch_reader
from probtree.grade.trees.urn_forks import share_more_than
from probtree.model.arithmetic import ZERO
from probtree.model.expressions import NONE, Step
from probtree.model.scenario import Fork
from probtree.numbers import Number
from probtree.solve import Solver, Split
from probtree.solve.paths import summed
from probtree.solve.traversal import traverse

MOST_FORKS = 10_000  # different ones, of a tree given by stages
_LOOP_FORKS, _LOOP_STEPS = 2000, 100  # a loop with no end is marked as far as the first of these
_SMALL = 256  # leaves; in a larger tree given by stages, paths that cannot be told apart are marked once
_MOST_FILLED_IN = 32  # forks that are listed after branches which are themselves missing


class _PathEnds(NamedTuple):
    """The end of a path in both trees."""

    parent: MarkedBranch | None
    state: Hashable  # the student's
    spot: ReferencePath


class Walk:
    """`order` says which step a level is where its names fit several; by default, the exercise's next."""

    def __init__(
        self, reference: Reference, student: Solver, matcher: Matcher, order: Sequence[Step] = ()
    ) -> None:
        self._reference, self._student, self._matcher = reference, student, matcher
        self._order = {step: rank for rank, step in enumerate(order)}
        shares_forks = any(stage.rules for stage in student.scenario.stages)
        self._is_large = shares_forks and not student.has_at_most(_SMALL)
        self._written = cache(partial(Written, reader=branch_reader(reference.scenario)))
        self._filled_in = 0
        self.forks: list[Pairing] = []
        self.guesses: dict[str, tuple[str, ...]] = {}  # names that were not spelt as in the exercise
        self.is_order_open = False  # whether the names would fit another order too
        self.is_loop_cut = self.has_merged = False
        self._seen: set[Hashable] = set()
        self._reached: set[Hashable] = set()  # the student's states reached, each with a fork to mark
        if self._is_large and share_more_than(MOST_FORKS, reference.solver, student, matcher):
            raise _too_many_forks()
        for _ in traverse(_PathEnds(None, student.process.start, reference.start), self._mark):
            pass
        if self._is_large:
            _list_once(self.forks)

    def _mark(self, visit: _PathEnds) -> Iterator[_PathEnds]:
        """Pair the next fork, and give the branches to go on from."""
        parent, state, spot = visit
        split = self._student.fork_at(state)
        if parent and split and self._is_cut(visit, split):
            parent.goes_on = True
        elif fork := self._pair(parent, split, spot) if split else self._left_out(parent, spot):
            self._add(fork)
            states = dict(zip(split.fork.outcomes, split.states, strict=True)) if split else {}
            for branch in fork.branches:
                if branch.outcomes and fork.is_taken and (branch.right.value or not branch.value):
                    after = spot.after(fork.step, branch.outcomes, branch.right.value)
                    reached = states.get(branch.name) if branch.written else None
                    self._reached.add(reached)
                    yield _PathEnds(branch, reached, after)

    def _is_cut(self, visit: _PathEnds, split: Split) -> bool:
        """In a large tree, marking stops far into an endless loop, and where an earlier path had the same states."""
        _, state, spot = visit
        if not (self._is_large and spot.is_in_order):
            return False
        is_endless = spot.split and self._reference.goes_on_for_ever(spot.split.step)
        is_far = len(self.forks) > _LOOP_FORKS or split.step.position > _LOOP_STEPS
        if is_endless and is_far and self._loops(split.step):
            self.is_loop_cut = True
            return True
        if (state, spot.state) in self._seen:
            self.has_merged = True
            return True
        self._seen.add((state, spot.state))
        return False

    def _add(self, fork: Pairing) -> None:
        self.forks.append(fork)
        if self._is_large and max(len(self.forks), len(self._reached)) > MOST_FORKS:
            raise _too_many_forks()

    def _loops(self, step: Step) -> bool:
        return self._student.scenario.stages[step.stage].most_steps is None

    def _due(self, parent: MarkedBranch | None, spot: ReferencePath) -> Step | None:
        return spot.due()

    def _left_out(
        self, parent: MarkedBranch | None, spot: ReferencePath, may_stop: bool = True
    ) -> Pairing | None:
        """The fork that should follow where the student's path ends."""
        if not spot.is_possible or (step := self._due(parent, spot)) is None:
            return None
        has_loop = any(stage.most_steps is None for stage in self._student.scenario.stages)
        if parent and parent.written is None:
            self._filled_in += 1
            if self._filled_in > _MOST_FILLED_IN or self._reference.goes_on_for_ever(step):
                parent.goes_on = True
                return None
        elif parent and may_stop and not has_loop and self._reference.goes_on_for_ever(step):
            parent.goes_on = self.is_loop_cut = True
            return None
        fork = Pairing(self._reference, parent, step, self._reference.scenario.step_name(step), Origin())
        fork.branches = _missing(fork, spot.fork(step))
        return fork

    def _pair(self, parent: MarkedBranch | None, split: Split, spot: ReferencePath) -> Pairing | None:
        """The student's fork beside the right one."""
        own = split.fork
        typed = own.typed if own.typed and not own.counts else [""] * len(own.outcomes)
        written = list(map(self._written, own.probabilities, typed))
        possible = tuple([not each.is_zero for each in written])
        step, meanings = self._choose(spot, self._matcher.readings(split.step, own.outcomes, possible))
        if step and self._skips_loop(spot, step):
            return self._left_out(parent, spot, may_stop=False)
        rights = spot.fork(step) if step else {}
        if not (rights or spot.is_possible):
            return None
        exercise = self._reference.scenario
        level = exercise.step_name(step) if step else self._student.scenario.step_name(split.step)
        fork = Pairing(self._reference, parent, step or spot.due() or Step(0), level, _origin(split))
        fork.own_step, fork.is_possible = split.step, spot.is_possible
        fork.is_taken = any(outcome != NONE for outcome in rights)
        if spot.split and spot.split.step == step:
            fork.urn = self._urn(spot.split)
        named = zip(own.outcomes, meanings or [NameMatch()] * len(written), written, strict=True)
        fork.branches = [self._branch(fork, name, meaning, each, rights) for name, meaning, each in named]
        if fork.is_taken:
            fork.branches += _missing(fork, rights)
        return fork

    def _skips_loop(self, spot: ReferencePath, step: Step) -> bool:
        """Whether the step comes after an endless loop that the path is still in."""
        if not (spot.split and self._reference.goes_on_for_ever(spot.split.step)):
            return False
        return self._reference.scenario.time_of(step) > self._reference.scenario.time_of(spot.split.step)

    def _urn(self, split: Split) -> dict[str, int]:
        """What the exercise's urn held before any draw. Its fork on a path lacks the outcomes that have run out."""
        fork = split.fork
        for rule in self._reference.scenario.stages[split.step.stage].rules:
            urn = rule.fork
            if isinstance(urn, Fork) and urn.counts and (urn.counts, urn.place) == (fork.counts, fork.place):
                return dict(zip(urn.outcomes, urn.counts, strict=True))
        return {}

    def _branch(
        self, fork: Pairing, name: str, meaning: NameMatch, written: Written, rights: dict[str, Number]
    ) -> MarkedBranch:
        outcomes = tuple([outcome for outcome in meaning.outcomes if outcome in rights]) or meaning.outcomes
        if outcomes and (meaning.is_guess or len(outcomes) > 1):
            self.guesses.setdefault(name, outcomes)
        return MarkedBranch(
            fork, name, outcomes, written, summed([rights.get(o, ZERO) for o in outcomes] or [ZERO])
        )

    def _choose(
        self, spot: ReferencePath, readings: list[StageMatch]
    ) -> tuple[Step | None, tuple[NameMatch, ...]]:
        """The step that a fork stands for, and what its names then mean."""
        stages = self._reference.scenario.stages
        best = [reading for reading in readings if reading.score == readings[0].score]
        self.is_order_open |= len(best) > 1 or any(stages[r.stage].repeats and not r.position for r in best)
        for reading in best if spot.split and not self._order else ():
            assert spot.split
            if reading.stage == spot.split.step.stage and reading.position in (0, spot.split.step.position):
                return spot.split.step, reading.meanings
        taken = {each.step for each in spot.lineage()}
        choices = [(step, reading) for reading in readings if (step := self._free_step(reading, taken))]
        choices.sort(key=lambda choice: (self._order.get(choice[0], 0), self._reference.rank(choice[0])))
        if not choices:
            return (None if readings else spot.due()), ()
        step, reading = max(choices, key=lambda choice: (choice[1].score, spot.may_take(choice[0])))
        return step, reading.meanings

    def _free_step(self, reading: StageMatch, taken: set[Step]) -> Step | None:
        most = self._reference.scenario.stages[reading.stage].most_steps
        first = next(n for n in count(1) if Step(reading.stage, n) not in taken)
        preferred = [step.position for step in self._order if step.stage == reading.stage]
        steps = (
            Step(reading.stage, n) for n in (reading.position, *preferred, first) if 0 < n <= (most or n)
        )
        return next((step for step in steps if step not in taken), None)


def _too_many_forks() -> ProbtreeError:
    return ProbtreeError(
        f"this tree has more than {MOST_FORKS:,} different forks, the limit for marking",
        hint="check answers to queries instead, with -a",
    )


def _list_once(forks: list[Pairing]) -> None:
    """Of like forks, only the first."""
    first: dict[Hashable, Pairing] = {}
    for fork in forks:
        like = [(b.outcomes, b.written and b.text, b.is_rest, b.right.value) for b in fork.branches]
        fork.is_listed = first.setdefault((fork.step.stage, *like), fork) is fork


def _origin(split: Split) -> Origin:
    """An urn's numbers change from draw to draw, though they come from the same words."""
    fork = split.fork
    words = fork.counts or (fork.outcomes, fork.probabilities, fork.typed)
    return Origin((split.step.stage, fork.place, words), bool(fork.counts))


def _missing(fork: Pairing, rights: dict[str, Number]) -> list[MarkedBranch]:
    """The possible branches that the fork does not cover."""
    covered = {outcome for branch in fork.branches for outcome in branch.outcomes}
    return [MarkedBranch(fork, o, (o,), None, p) for o, p in rights.items() if p.value and o not in covered]
