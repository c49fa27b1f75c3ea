"""Walking a student's tree and the exercise's together, a level at a time."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import count

from probtree.errors import ProbtreeError
from probtree.grade.trees.branch import Branch, Origin, Pairing
from probtree.grade.trees.names import Matcher, Meaning, Reading
from probtree.grade.trees.reference import Reference, Spot
from probtree.grade.trees.student import Written, written_on
from probtree.model.expressions import NONE, Step
from probtree.numbers import Number
from probtree.solve import Solver
from probtree.solve.engine.process import Split
from probtree.solve.tree import count_leaves, shown_split

MOST_FORKS = 10_000  # different ones, of a tree given by stages
_LOOP_FORKS, _LOOP_STEPS = 2000, 100  # a loop with no end is marked as far as the first of these
_SMALL = 256  # leaves; in a larger tree given by stages, paths that cannot be told apart are marked once
_MOST_FILLED_IN = 32  # forks that are listed after branches which are themselves missing
_ZERO = Number(Fraction(0))


class Walk:
    """`order` says which step a level is where its names fit several; by default, the exercise's next."""

    def __init__(
        self, reference: Reference, student: Solver, matcher: Matcher, order: Sequence[Step] = ()
    ) -> None:
        self._reference, self._student, self._matcher = reference, student, matcher
        self._order = {step: rank for rank, step in enumerate(order)}
        self._is_large = (
            not student.scenario.drawn and count_leaves(student.process, _SMALL, lambda *_: None) > _SMALL
        )
        self._written: dict[Hashable, list[Written]] = {}
        self._likes: set[Hashable] = set()
        self._filled_in = 0
        self.forks: list[Pairing] = []
        self.guesses: dict[str, tuple[str, ...]] = {}  # names that were not spelt as in the exercise
        self.is_order_open = False  # whether the names would fit another order too
        self.is_loop_cut = self.has_merged = False
        self._run()

    def _run(self) -> None:
        pending: deque[tuple[Branch | None, Hashable, Spot]] = deque()
        pending.append((None, self._student.process.start, self._reference.start))
        seen: set[Hashable] = set()
        while pending:
            parent, state, spot = pending.popleft()
            split = shown_split(self._student.process, state)
            if parent and split and self._is_large and spot.is_in_order:
                is_endless = spot.split and self._reference.goes_on_for_ever(spot.split.step)
                is_far = len(self.forks) > _LOOP_FORKS or split.step.position > _LOOP_STEPS
                if is_endless and is_far and self._loops(split.step):
                    parent.goes_on = self.is_loop_cut = True
                elif (state, spot.state) in seen:
                    parent.goes_on = self.has_merged = True
                if parent.goes_on:
                    continue
                seen.add((state, spot.state))
            fork = self._pair(parent, split, spot) if split else self._left_out(parent, spot)
            if fork:
                self._add(fork)
                states = dict(zip(split.fork.outcomes, split.states, strict=True)) if split else {}
                for branch in fork.branches:
                    if branch.outcomes and fork.is_taken and (branch.right.value or not branch.value):
                        after = spot.after(fork.step, branch.outcomes, branch.right.value)
                        pending.append((branch, states.get(branch.name) if branch.written else None, after))

    def _add(self, fork: Pairing) -> None:
        self.forks.append(fork)
        if self._is_large:
            like = fork.step.stage, *((b.outcomes, b.written, b.right.value) for b in fork.branches)
            fork.is_listed = like not in self._likes
            self._likes.add(like)
            if len(self.forks) > MOST_FORKS:
                raise ProbtreeError(
                    f"this tree has more than {MOST_FORKS:,} different forks, the limit for marking",
                    hint="check answers to queries instead, with -a",
                )

    def _loops(self, step: Step) -> bool:
        return self._student.scenario.stages[step.stage].most_steps is None

    def _left_out(self, parent: Branch | None, spot: Spot, may_stop: bool = True) -> Pairing | None:
        """The fork that should follow where the student's path ends."""
        if not spot.is_possible or (step := spot.due()) is None:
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
        fork = Pairing(parent, step, self._reference.scenario.step_name(step), Origin())
        fork.branches = [
            Branch(fork, name, (name,), None, p) for name, p in spot.fork(step).items() if p.value
        ]
        return fork

    def _pair(self, parent: Branch | None, split: Split, spot: Spot) -> Pairing | None:
        scenario, own = self._reference.scenario, split.fork
        key = own.probabilities, own.typed
        written = self._written.get(key) or self._written.setdefault(key, written_on(own))
        possible = tuple([each.answer is None or each.answer.value != 0 for each in written])
        step, meanings = self._choose(spot, self._matcher.readings(split.step, own.outcomes, possible))
        if (
            step
            and spot.split
            and step > spot.split.step
            and self._reference.goes_on_for_ever(spot.split.step)
        ):
            return self._left_out(parent, spot, may_stop=False)
        rights = spot.fork(step) if step else {}
        if not (rights or spot.is_possible):
            return None
        level = scenario.step_name(step) if step else self._student.scenario.step_name(split.step)
        source = (split.step.stage, own.place, own.counts) if own.counts else id(own)
        fork = Pairing(parent, step or spot.due() or Step(0), level, Origin(source, bool(own.counts)))
        fork.is_taken = any(outcome != NONE for outcome in rights)
        if spot.split and spot.split.step == step and spot.split.fork.counts:
            urns = (rule.fork for rule in scenario.stages[spot.split.step.stage].rules)
            urn = next(u for u in urns if getattr(u, "counts", None) is spot.split.fork.counts)
            fork.urn = dict(zip(urn.outcomes, urn.counts, strict=True))  # type: ignore[union-attr,arg-type]
        for name, meaning, each in zip(
            own.outcomes, meanings or [Meaning()] * len(written), written, strict=True
        ):
            outcomes = (
                tuple([outcome for outcome in meaning.outcomes if outcome in rights]) or meaning.outcomes
            )
            fork.branches.append(
                Branch(fork, name, outcomes, each, _total([rights.get(o, _ZERO) for o in outcomes]))
            )
            if outcomes and (meaning.is_guess or len(outcomes) > 1):
                self.guesses.setdefault(name, outcomes)
        covered = {outcome for branch in fork.branches for outcome in branch.outcomes}
        missing = (name for name, p in rights.items() if p.value and name not in covered and fork.is_taken)
        fork.branches += [Branch(fork, name, (name,), None, rights[name]) for name in missing]
        return fork

    def _choose(self, spot: Spot, readings: list[Reading]) -> tuple[Step | None, tuple[Meaning, ...]]:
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

    def _free_step(self, reading: Reading, taken: set[Step]) -> Step | None:
        most = self._reference.scenario.stages[reading.stage].most_steps
        first = next(n for n in count(1) if Step(reading.stage, n) not in taken)
        preferred = [step.position for step in self._order if step.stage == reading.stage]
        steps = (
            Step(reading.stage, n) for n in (reading.position, *preferred, first) if 0 < n <= (most or n)
        )
        return next((step for step in steps if step not in taken), None)


def _total(numbers: list[Number]) -> Number:
    if len(numbers) == 1:
        return numbers[0]
    return Number(sum((n.value for n in numbers), Fraction(0)), numbers[0].style if numbers else "whole")
