"""A stage as a state machine: which fork follows a path, from the little that must be known of it."""

from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.expressions import NONE
from probtree.model.scenario import Fork, Stage
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.measurement import Weights
from probtree.solve.engine.watchers import END, Failure, Signal, Watcher, step_all


class Memory(NamedTuple):
    """What a path brings into a stage."""

    states: tuple[Hashable, ...] = ()  # of the conditions of later stages
    # By stage and rule, the urns drawn from that have an equal elsewhere.
    urns: frozenset[tuple[int, int]] = frozenset()


class Position(NamedTuple):
    """Where a path stands within a stage."""

    own: tuple[Hashable, ...]  # states of the stage's keys, and last of its `until`
    memory: Memory
    left: tuple[tuple[int, ...], ...]  # for each rule, what its urn still holds; empty unless draws are kept
    undecided: Failure | None = None  # why `until` had no value after the last step


class DeadEnd(ProbtreeError):
    """A possible path for which no rule can be chosen."""


class Machine:
    def __init__(
        self, stage: Stage, index: int, own: list[Watcher], before: list[Watcher], later: list[Watcher]
    ):
        self.stage, self.index = stage, index
        self.own, self.later = own, later
        self._slots = {watcher: slot for slot, watcher in enumerate(before)}
        self.forks = [rule.fork if isinstance(rule.fork, Fork) else None for rule in stage.rules]
        self.keeps_draws = stage.repeats and not stage.replace
        self.twins: dict[int, list[tuple[int, int]]] = {}  # by rule, the other urns equal to its own

    @cached_property
    def _whole_forks(self) -> list[tuple[tuple[int, ...], int]]:
        parts = (
            Weights.of(dict(enumerate(p.value for p in fork.probabilities)) if fork else {})
            for fork in self.forks
        )
        return [(tuple(part.numerators.values()), part.denominator) for part in parts]

    @cached_property
    def most_steps(self) -> int | None:
        """Urns that keep their draws bound a loop: it ends, or they run out."""
        counts = [sum(fork.counts or ()) for fork in self.forks if fork]
        is_bounded = self.keeps_draws and all(isinstance(count, int) and count for count in counts)
        return self.stage.most_steps or (sum(counts) + 1 if is_bounded else None)

    def enter(self, memory: Memory) -> Position:
        def states(watchers: list[Watcher]) -> tuple[Hashable, ...]:
            return tuple([memory.states[self._slots[w]] if w in self._slots else w.start for w in watchers])

        left = tuple((fork and fork.counts) or () for fork in self.forks) if self.keeps_draws else ()
        return Position(states(self.own), Memory(states(self.later), memory.urns), left)

    def rule_at(self, position: Position) -> int | None:
        """The first rule whose key holds. None if there is none, or if a test on the way has no value."""
        if position.undecided is None:
            for index in range(len(self.forks)):
                if (holds := self.own[index].value(position.own[index])) is True:
                    return index
                if isinstance(holds, Failure):
                    break
        return None

    def dead_end(self, position: Position, path: str = "some paths") -> DeadEnd:
        """The error for a position that has no rule."""
        stage = self.stage
        tests = [(f"'until' of {stage.name}", position.undecided, stage.place)] + [
            (f"the key '{rule.text}' of {stage.name}", watcher.value(state), rule.place)
            for rule, watcher, state in zip(stage.rules, self.own, position.own, strict=False)
        ]
        for name, value, place in tests:
            if isinstance(value, Failure):
                hint = "rule such paths out with 'and' or with an earlier key"
                return DeadEnd(f"{name} cannot be tested on {path}: {value.reason}", place, hint)
        hint = "add a key for it, or 'otherwise'; 'stop' ends a path and 'skip' passes the stage by"
        return DeadEnd(f"no key of 'given' in {stage.name} matches {path}", stage.place, hint)

    def weights(self, position: Position, rule: int) -> tuple[tuple[int, ...], int]:
        """The branches' whole weights, and their total."""
        if not (self.keeps_draws and position.left[rule]):
            return self._whole_forks[rule]
        left = position.left[rule]
        total = sum(left)
        if isinstance(total, int):
            return left, total
        return tuple(count / total if total else count for count in left), 1 if total else 0  # unknown counts

    def after(self, position: Position, rule: int, branch: int) -> tuple[Position, bool]:
        """The position after a branch, and whether the path then leaves the stage however many steps remain."""
        fork = self.forks[rule]
        assert fork
        outcome, own, left = fork.outcomes[branch], position.own, position.left
        if self.looks_back:
            own = step_all(self.own, own, self.index, outcome)
        if self.keeps_draws and (counts := left[rule]) and counts[branch]:
            counts = (*counts[:branch], counts[branch] - 1, *counts[branch + 1 :])
            left = (*left[:rule], counts, *left[rule + 1 :])
        memory = self.remember(position.memory, rule, outcome)
        if self.stage.until is not None:
            is_over = self.own[-1].value(own[-1])
            return Position(
                own, memory, left, is_over if isinstance(is_over, Failure) else None
            ), is_over is True
        is_same = own is position.own and memory is position.memory and left is position.left
        return position if is_same else Position(own, memory, left), not self.stage.repeats

    def remember(self, memory: Memory, rule: int, outcome: Signal, times: int = 1) -> Memory:
        if not self.later and rule not in self.twins:
            return memory
        states = step_all(self.later, memory.states, self.index, outcome, times)
        return Memory(states, memory.urns | {(self.index, rule)} if rule in self.twins else memory.urns)

    def leave(self, memory: Memory) -> Memory:
        return Memory(step_all(self.later, memory.states, self.index, END), memory.urns)

    def signature(self, outcome: str) -> Hashable:
        watchers = [*self.own, *self.later] if self.stage.repeats else self.later
        return outcome == NONE, *(watcher.signature(self.index, outcome) for watcher in watchers)

    @cached_property
    def looks_back(self) -> bool:
        """Whether a step's fork, or the end of the stage, depends on the stage's own earlier steps."""
        return self.stage.until is not None or any(self.index in watcher.stages for watcher in self.own)

    def repeats_urn(self, position: Position, rule: int) -> bool:
        """Whether the path has drawn from an urn equal to the rule's in an earlier stage."""
        return any(urn[0] < self.index and urn in position.memory.urns for urn in self.twins.get(rule, ()))

    def require_drawable(self, position: Position, rule: int, draws: int = 1) -> None:
        """Refuse an urn that runs out, or that may or may not share its draws with that of another key."""
        fork = self.forks[rule]
        assert fork
        left = sum(position.left[rule]) if self.keeps_draws and position.left[rule] else None
        if left == 0 or (isinstance(left, int) and left < draws):
            raise ProbtreeError(
                f"the urn of {self.stage.name} runs out: it holds only {sum(fork.counts or ())}",
                fork.place,
                "draw fewer times, or put each draw back with 'replace: true'",
            )
        twins = self.twins.get(rule, ()) if self.keeps_draws else ()
        if any(urn[0] == self.index and urn in position.memory.urns for urn in twins):
            raise self.same_urn(rule)

    def same_urn(self, rule: int) -> ProbtreeError:
        fork = self.forks[rule]
        return ProbtreeError(
            f"the urn of {self.stage.name} equals an earlier one on the same path: is it the same urn?",
            fork.place if fork else None,
            "for one urn, write one stage with 'repeat: [First, Second]' and 'replace'; for two, use 'weights'",
        )


def build_machines(stages: tuple[Stage, ...], compiler: Compiler) -> list[Machine]:
    own = [
        [compiler.event(event) for event in (*(rule.condition for rule in stage.rules), stage.until) if event]
        for stage in stages
    ]
    last_use = {watcher: index for index, watchers in enumerate(own) for watcher in watchers}
    starting: dict[int, list[Watcher]] = {}
    for watcher in last_use:
        starting.setdefault(min(watcher.stages, default=len(stages)), []).append(watcher)
    machines: list[Machine] = []
    before: list[Watcher] = []
    for index, stage in enumerate(stages):
        later = [watcher for watcher in (*before, *starting.get(index, ())) if last_use[watcher] > index]
        machines.append(Machine(stage, index, own[index], before, later))
        before = later
    _pair_equal_urns(machines)
    return machines


def _pair_equal_urns(machines: list[Machine]) -> None:
    equal: dict[Hashable, list[tuple[int, int]]] = {}
    for machine in machines:
        for rule, fork in enumerate(machine.forks):
            if fork and fork.counts:
                equal.setdefault(frozenset(zip(fork.outcomes, fork.counts, strict=True)), []).append(
                    (machine.index, rule)
                )
    for urns in equal.values():
        for stage, rule in urns if len(urns) > 1 else ():
            machines[stage].twins[rule] = [urn for urn in urns if urn != (stage, rule)]
