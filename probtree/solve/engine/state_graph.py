"""The graph of merged states within one stage, for one measurement. It grows as it is explored."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from math import inf
from typing import Literal, NamedTuple

from probtree.model.expressions import NONE
from probtree.solve.engine import limits
from probtree.solve.engine.latest import GOES_ON, forgetful
from probtree.solve.engine.machine import Machine, Memory, Position
from probtree.solve.engine.measurement import Measurement, MeasurementState
from probtree.solve.engine.numbered import Numbered
from probtree.solve.engine.scouts import Report, scout
from probtree.solve.engine.tally import as_weight
from probtree.solve.engine.unordered import Distinct, Unordered
from probtree.solve.engine.watchers import (
    END,
    Cue,
    Handover,
    Table,
    Watcher,
    step_all,
)
from probtree.solve.engine.workload import Workload

_Named = dict[str, int]  # branches by their outcomes


class Exit(NamedTuple):
    """A path that has left the stage. With no `memory`, nothing that follows matters."""

    memory: Memory | None
    seen: MeasurementState


class Inside(NamedTuple):
    position: Position
    seen: MeasurementState


class Move(NamedTuple):
    """The states that one step leads to, by number, with whole weights that sum to `total`."""

    targets: list[tuple[int, int]]
    total: int


class _Fork(NamedTuple):
    """For each class of branches: an outcome, its weight, the position after it, and whether that ends the stage."""

    rule: int | None
    branches: list[tuple[str, int, Position, bool]]
    total: int = 1


# "possible" follows branches with a probability. "drawn" takes every branch, as if none were impossible.
Reach = Literal["possible", "drawn"]


class StateGraph:
    def __init__(self, machine: Machine, measurement: Measurement, reach: Reach, explores: bool) -> None:
        self.machine, self.measurement, self.reach = machine, measurement, reach
        tally = measurement.tally
        # None in the stages before those that it adds up.
        self.tally = tally if tally and min(tally.amounts) < machine.stages.stop else None
        self._cap = tally.cap if tally else inf
        self.states: list[Inside | Exit] = []
        self.exits: set[int] = set()
        self.rules_used: set[int] = set()
        # For each draw, its stage and whether its path has met an equal urn before.
        self.urns_repeated: set[tuple[int, bool]] = set()
        self.explores = explores
        self._entries: list[Position] = []
        self.scouted = cache(lambda steps: list(self._scout(steps)))
        self.watchers = measurement.target, measurement.evidence, *machine.own, *machine.later
        self.load = Workload(machine, sum(watcher.size for watcher in self.watchers))
        # Inside a loop that only `until` can end, another round is sure to follow.
        goes_on = machine.stage.most_steps is None and machine.stage.times is None and not machine.stops
        self._overwrites = forgetful(self.watchers[:2], machine.sure_stages if reach == "possible" else [])
        self._forgets = self._overwrites if goes_on else []
        self._numbers: dict[Inside | Exit, int] = {}
        self.moves: dict[int, Move] = {}
        self.cued = cache(self._cued)
        self._fork_at = lru_cache(256)(self._fork)  # a position recurs with many states of the measurement
        self._alike_at = lru_cache(1)(self._alike)
        self._classes: dict[tuple[int, tuple[str, ...]], list[list[int]]] = {}
        self._signatures: dict[Hashable, int] = {}
        self.class_of = cache(self._class)  # forks that vary, such as 1..N, share their outcomes

    @cached_property
    def _readers(self) -> list[Watcher]:
        """Of the machine's first stage."""
        stage = self.machine.index
        return list(dict.fromkeys(each for watcher in self.watchers for each in watcher.readers(stage)))

    @cached_property
    def unordered(self) -> list[Unordered]:
        return [watcher for watcher in self._readers if isinstance(watcher, Unordered)]

    @cached_property
    def other_tables(self) -> list[Table]:
        """What outcomes mean to all else, once the steps that are asked for by number are past."""
        stage = self.machine.index
        tables = [
            watcher.tables[stage]
            for watcher in self._readers
            if not isinstance(watcher, Unordered | Numbered)
        ]
        return tables + self.measurement.increments(stage)

    def number(self, state: Inside | Exit) -> int:
        if not self.explores and self.measurement.is_done(state.seen):
            state = Exit(None, state.seen)
        number = self._numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            if number > self.load.most_states:
                raise self.load.refusal()
            self.states.append(state)
            if isinstance(state, Exit):
                self.exits.add(number)
        return number

    def _scout(self, steps: int) -> Iterator[Report]:
        def branches(position: Position, rule: int) -> list[int]:
            return [branch for branch, _ in self.branches(position, rule)[0]]

        starts = {self._entries[0], self._entries[-1]}
        return (report for start in starts for report in scout(self.machine, start, branches, steps))

    def _runs_away(self, most: int) -> bool:
        """Whether a single path passes through more than so many states, which is far quicker to find out."""
        return self.explores and any(report.fresh_steps == most for report in self._scout(most))

    def out_of(self, layer: Collection[int], growing_steps: float = 0) -> list[Move]:
        """The moves of one step. It is refused before they are worked out, or as soon as they reach too far."""
        new = [number for number in layer if number not in self.moves]
        likely = self.load.new_states_after(len(new), growing_steps)
        if new:
            before, branchings = len(self.states), self.load.branchings
            self[new[0]]
            each = self.load.branchings - branchings
            self.load.require_room(0, 0, (len(new) - 1) * each, each * likely)
            for done, number in enumerate(new, 1):
                self[number]
                made = len(self.states) - before
                is_ever_new = made > max(limits.MAX_STATES * limits.PATIENCE, 0.9 * max(done, 2) * each)
                self.load.require_room(made * len(new) // done if is_ever_new else made, 0)
        return [self.moves[number] for number in layer]

    def enter(self, position: Position, seen: MeasurementState) -> int:
        """Merge the outcomes of an urn that nothing distinguishes, which saves most of its states."""
        self.machine.rule_at(position)  # a shortcut needs to know the fork
        left = tuple(counts and self.pooled(rule, counts) for rule, counts in enumerate(position.left))
        self._entries.append(position._replace(left=left) if self.reach == "possible" else position)
        return self.number(Inside(self._entries[-1], seen))

    def inside(self, number: int) -> Inside:
        state = self.states[number]
        assert isinstance(state, Inside)
        return state

    def _cued(self, number: int, cue: Cue) -> int:
        position, seen = self.inside(number)
        for stage in self.machine.stages:
            ((seen, _),) = self.measurement.after(seen, stage, cue)
        return self.number(Inside(position, seen))

    def leave(self, memory: Memory, seen: MeasurementState) -> list[int]:
        """The exit to the next stage; none if the evidence now rules the path out."""
        following = [seen]
        for stage in self.machine.stages:
            following = [
                after for state in following for after, _ in self.measurement.after(state, stage, END)
            ]
        return [self.number(Exit(self.machine.leave(memory), state)) for state in following]

    def classes(self, rule: int) -> list[list[int]]:
        """The rule's branches, grouped where neither the scenario nor the measurement tells them apart."""
        stage, outcomes = self.machine.stage_of(rule), self.machine.outcomes(rule)
        if outcomes and self.machine.is_unread and stage not in self.measurement.stages:
            return [list(range(len(outcomes)))]
        if (classes := self._classes.get((stage, outcomes))) is None:
            groups: dict[int, list[int]] = defaultdict(list)
            for branch, outcome in enumerate(outcomes):
                groups[self.class_of(stage, outcome)].append(branch)
            classes = self._classes[stage, outcomes] = list(groups.values())
        return classes

    def _class(self, stage: int, outcome: str) -> int:
        key = self.machine.signature(stage, outcome), self.measurement.signature(stage, outcome)
        return self._signatures.setdefault(key, len(self._signatures))

    def pooled(self, rule: int, weights: tuple[int, ...]) -> tuple[int, ...]:
        """The weights with each class's on its first branch."""
        sums = {group[0]: sum(weights[branch] for branch in group) for group in self.classes(rule)}
        return tuple(sums.get(branch, 0) for branch in range(len(weights)))

    def branches(self, position: Position, rule: int) -> tuple[list[tuple[int, int]], int]:
        """One branch of each class that can be taken, with the class's weight; and the total."""
        if self.reach == "drawn":
            return [(group[0], 1) for group in self.classes(rule)], len(self.classes(rule))
        weights, total = self.machine.weights(position, rule)
        if amounts := self.tally and self.tally.amounts.get(self.machine.stage_of(rule)):
            parts = [
                (amounts.get(o, 0), w) for o, w in zip(self.machine.outcomes(rule), weights, strict=True)
            ]
            sums = [
                (group[0], as_weight([parts[b] for b in group], self._cap)) for group in self.classes(rule)
            ]
        else:
            sums = [(group[0], sum(map(weights.__getitem__, group))) for group in self.classes(rule)]
        return [pair for pair in sums if pair[1]], total

    def rule_at(self, position: Position) -> int | None:
        machine = self.machine
        if (rule := machine.rule_at(position)) is not None:
            self.rules_used.add(machine.origins[rule])
            if machine.twins and (fork := machine.forks[rule]) and fork.counts:
                self.urns_repeated.add((machine.stage_of(rule), machine.repeats_urn(position, rule)))
        elif self.reach == "possible":
            raise machine.dead_end(position)
        return rule

    def __getitem__(self, number: int) -> Move:
        if number not in self.moves:
            self.moves[number] = self._move(*self.inside(number))
        return self.moves[number]

    def _outcomes_seen(self, position: Position, seen: MeasurementState) -> frozenset[str] | None:
        """Those that `Distinct` watchers hold; None unless outcomes of equal weight can stand in for each other."""
        machine = self.machine
        if not self._is_symmetric:
            return None
        step_all(machine.own, position.own, machine.index, handover := Handover())
        step_all(machine.later, position.memory.states, machine.index, handover)
        self.measurement.after(seen, machine.index, handover)
        return next(
            (held for watcher, held in handover.contents.items() if isinstance(watcher, Distinct)),
            frozenset(),
        )

    @cached_property
    def _is_symmetric(self) -> bool:
        machine = self.machine
        has_one_fork = len(machine.stages) == len(machine.rules) == 1 and machine.forks[0] is not None
        return has_one_fork and any(isinstance(watcher, Distinct) for watcher in self.unordered)

    def _alike(self, rule: int, left: tuple[tuple[int, ...], ...]) -> tuple[list[tuple[int, _Named]], int]:
        """Groups of classes that only `Distinct` tells apart, with the weight of each member; and the total."""
        tables = [w.tables[self.machine.index] for w in self._readers if not isinstance(w, Distinct)]
        tables += self.measurement.increments(self.machine.index)
        groups: dict[tuple[int, Hashable], _Named] = {}
        classes, total = self.branches(Position((), Memory(), left), rule)
        for branch, weight in classes:
            outcome = self.machine.outcomes(rule)[branch]
            meaning = outcome == NONE, *(table.get(outcome) for table in tables)
            groups.setdefault((weight, meaning), {})[outcome] = branch
        return [(weight, group) for (weight, _), group in groups.items()], total

    def _up_to_names(
        self, position: Position, rule: int, held: frozenset[str]
    ) -> tuple[list[tuple[int, int]], int]:
        """The first new outcome stands for all the new ones, so a state tells only how many have occurred."""
        (groups, total), classes = self._alike_at(rule, position.left), []
        for weight, group in groups:
            old = len(held.intersection(group))
            for choose, count in ((filter, old), (filterfalse, len(group) - old)):
                classes += [(group[next(choose(held.__contains__, group))], weight * count)] if count else []
        return classes, total

    def _fork(self, position: Position, held: frozenset[str] | None) -> _Fork:
        machine, rule = self.machine, self.rule_at(position)
        if rule is None or (fork := machine.forks[rule]) is None:
            return _Fork(rule, [])
        if self.reach == "possible":
            machine.require_drawable(position, rule)
        classes, total = (
            self.branches(position, rule) if held is None else self._up_to_names(position, rule, held)
        )
        if position.left and len(classes) > self.load.most_states:
            raise self.load.refusal()
        branches = []
        for branch, weight in classes:
            reached, is_over = machine.after(position, rule, branch)
            if self.reach == "drawn":
                reached = reached._replace(left=position.left)
            branches.append((fork.outcomes[branch], weight, reached, is_over))
        return _Fork(rule, branches, total)

    def _move(self, position: Position, seen: MeasurementState) -> Move:
        machine = self.machine
        rule, branches, total = self._fork_at(position, self._outcomes_seen(position, seen))
        if rule is None or rule in machine.stops:
            return Move([(self.number(Exit(None, seen)), 1)], 1)
        if machine.forks[rule] is None:
            return Move([(number, 1) for number in self.leave(position.memory, seen)], 1)
        if (
            stage := machine.stage_of(rule)
        ) in self._overwrites:  # states that differ only in that share a move
            ((rest, _),) = self.measurement.after(seen, stage, GOES_ON)
            if rest != seen:
                return self[self.number(Inside(position, rest))]
        self.load.branchings += len(branches)
        targets: dict[int, int] = {}
        for outcome, weight, reached, is_over in branches:
            for state, multiplier in self.measurement.after(seen, stage, outcome):
                for sure in () if is_over or reached.turn else self._forgets:
                    ((state, _),) = self.measurement.after(state, sure, GOES_ON)
                for number in (
                    self.leave(reached.memory, state) if is_over else (self.number(Inside(reached, state)),)
                ):
                    targets[number] = targets.get(number, 0) + weight * multiplier
        return Move(list(targets.items()), total)

    def closure(self, numbers: list[int], most: int, steps: float) -> list[int] | None:
        """The states inside the stage that `steps` steps can start from, or None if there are more than `most`."""
        found = dict.fromkeys(numbers)
        layer = list(found)
        while layer and steps > 1 and len(found) <= most:
            reached: dict[int, int] = {}
            before, most_branchings = self.load.branchings, self.load.most_branchings * limits.LOOP_SHARE
            for done, number in enumerate(layer, 1):
                reached.update(self[number].targets)
                # A tenth of a layer tells how many branches all of it has.
                likely = before + (self.load.branchings - before) * (
                    len(layer) / done if done > 9 + len(layer) / 10 else 1
                )
                if len(reached) > most + len(self.exits) or (steps == inf and likely > most_branchings):
                    return None
            layer = [number for number in reached if number not in found and number not in self.exits]
            if (
                steps == inf
                and len(found) <= most * limits.PATIENCE < len(found) + len(layer)
                and self._runs_away(most)
            ):
                return None
            found.update(dict.fromkeys(layer))
            steps -= 1
        return list(found) if len(found) <= most else None
