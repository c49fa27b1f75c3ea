"""A stage, or a round of stages, as a state machine: which fork follows a path, from the little that must be known of it."""

from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property, lru_cache
from math import inf
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.expressions import ALWAYS, NONE, Aggregate
from probtree.model.forks import equally_likely
from probtree.model.scenario import MAX_REPEATS, Fork, ForkOrEnd, Stage, VaryingFork
from probtree.numbers import exact_text
from probtree.solve.engine import limits
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.latest import GOES_ON, forgetful
from probtree.solve.engine.measurement import whole_weights
from probtree.solve.engine.rows import set_bits
from probtree.solve.engine.varying import fork_for, gain_of, inputs_of, is_in_proportion, why_inexact
from probtree.solve.engine.watchers import (
    END,
    Failure,
    Observed,
    Signal,
    Watcher,
    step_all,
)

_REMEMBERED = 50_000
NOT_TAKEN = equally_likely((NONE,), None)
_RULE_OUT = "rule such paths out with 'and' or with an earlier key"


class Memory(NamedTuple):
    """What a path brings into a stage."""

    states: tuple[Hashable, ...] = ()  # of the watchers of later stages
    # By stage and rule, the urns drawn from that have an equal elsewhere.
    urns: frozenset[tuple[int, int]] = frozenset()


class Position(NamedTuple):
    """Where a path stands within a machine."""

    own: tuple[Hashable, ...]  # states of `Machine.own`
    memory: Memory
    left: tuple[tuple[int, ...], ...]  # for each rule, what its urn still holds; empty unless draws are kept
    turn: int = 0  # which of the round's stages is next
    fault: str | None = None  # why `until` or `repeat` has no value to go by


class StageState(NamedTuple):
    """Steps are counted over all the stages of a round."""

    stage: int  # the first of its round
    steps_taken: int
    most_steps: int | None
    position: Position


class DeadEnd(ProbtreeError):
    """A possible path that cannot go on."""


class Machine:
    """Its rules are numbered through all its stages. Each fork that a varying one becomes is a further rule."""

    def __init__(self, stages: range, all_stages: tuple[Stage, ...], compiler: Compiler) -> None:
        self.stages, self.index, self._all_stages = stages, stages[0], all_stages
        self.stage = stage = all_stages[self.index]
        self.last_outcomes = all_stages[stages[-1]].outcomes
        self.rules = [rule for index in stages for rule in all_stages[index].rules]
        self._owners = [index for index in stages for _ in all_stages[index].rules]
        self.own: list[Watcher] = []
        self._readers: list[int] = []  # the stage that goes by each of `own`, apart from that of `until`
        # By turn: a slot of `own`, and the first rule that it tests.
        self._keys: list[list[tuple[int, int]]] = []
        for index in stages:
            first = self._owners.index(index)
            keys = compiler.keys([rule.condition for rule in all_stages[index].rules])
            self._keys.append([(slot, first + rule) for slot, (rule, _) in enumerate(keys, len(self.own))])
            self.own += [watcher for _, watcher in keys]
            self._readers += [index] * len(keys)
        self._varying: dict[int, tuple[VaryingFork, int]] = {}  # each with the place of its watcher in `own`
        self.forks: list[Fork | None] = []  # None for a rule that stops, skips or varies
        self.stops: set[int] = set()
        self._outcomes_held = 0  # in all the forks
        self.origins: list[int] = []  # of each rule, the written one that it comes from
        for index, rule in enumerate(self.rules):
            self._add(rule.fork if isinstance(rule.fork, Fork | str) else None, index)
            if isinstance(rule.fork, VaryingFork):
                self._varying[index] = rule.fork, len(self.own)
                self.own.append(inputs_of(rule.fork, stages.stop, compiler))
                self._readers.append(self._owners[index])
        self.own += [compiler.event(stage.until)] if stage.until else []
        self.sure_stages = [index for index in stages if not all_stages[index].may_have_gaps]
        self._forgets = self._overwritten() if stage.repeats else {}
        self._times = [] if stage.times is None else [compiler.quantity(stage.times)]
        self.needs = self.own + self._times
        self.later: list[Watcher] = []  # those of later machines that have started
        self.slots: dict[Watcher, int] = {}  # in the memory that a path brings
        self._keeps = [stage.repeats and not all_stages[owner].replace for owner in self._owners]
        self.work = 0.0  # of all the walks through it
        self.keeps_draws = any(self._keeps)
        self.twins: dict[int, list[tuple[int, int]]] = {}  # by rule, the other urns equal to its own
        self.after = lru_cache(_REMEMBERED)(self._after)  # each walk meets the positions of the one before
        self._resolved: dict[tuple[int, Observed], int | ProbtreeError] = {}
        self._whole_weights: dict[int, tuple[tuple[int, ...], int]] = {}

    def _overwritten(self) -> dict[int, list[tuple[int, int]]]:
        """By the stage that reads them, the slots of `own` with each stage that steps before they are read again."""
        found: dict[int, list[tuple[int, int]]] = {stage: [] for stage in self.stages}
        readers = dict(enumerate(self._readers))
        for slot, watcher in enumerate(self.own):
            stages = [stage for stage in self.sure_stages if stage != readers.get(slot)]
            found[readers.get(slot, self.stages[-1])] += [(slot, s) for s in forgetful([watcher], stages)]
        return found

    def _add(self, fork: ForkOrEnd | None, origin: int) -> int:
        if fork == "stop":
            self.stops.add(len(self.forks))
        if fork == "skip" and self.stage.round:
            fork = NOT_TAKEN
        self.forks.append(fork if isinstance(fork, Fork) else None)
        self._outcomes_held += len(fork.outcomes) if isinstance(fork, Fork) else 0
        self.origins.append(origin)
        return len(self.forks) - 1

    def stage_of(self, rule: int) -> int:
        return self._owners[self.origins[rule]]

    def outcomes(self, rule: int) -> tuple[str, ...]:
        fork = self._varying[rule][0] if rule in self._varying else self.forks[rule]
        return fork.outcomes if fork else ()

    def left(self, position: Position, rule: int) -> tuple[int, ...]:
        """What the rule's urn still holds; nothing unless it keeps its draws."""
        return position.left[self.origins[rule]] if position.left else ()

    @cached_property
    def most_draws(self) -> int | None:
        """Urns that keep their draws bound a loop: it ends, or they run out."""
        counts = [sum(fork.counts or ()) for fork in self.forks if fork]
        is_bounded = all(self._keeps) and not self._varying and all(isinstance(n, int) and n for n in counts)
        return sum(counts) + 1 if is_bounded else None

    @cached_property
    def looks_back(self) -> bool:
        """Whether a step's fork, or the end of the stage, depends on the machine's own earlier steps."""
        is_read = any(self.index in watcher.stages for watcher in self.own)
        return is_read or self.stage.until is not None or len(self.stages) > 1

    @cached_property
    def is_unread(self) -> bool:
        """Whether it is a single step, whose outcome makes no difference to any later fork."""
        return not (self.stage.repeats or self.twins or any(self.index in each.stages for each in self.later))

    @cached_property
    def ordered_steps(self) -> float:
        """After how many steps only the number of each outcome matters to the scenario."""
        if self.looks_back and not self.reinforcement:
            return inf
        return max((w.ordered_steps(self.index) for w in self.later if self.index in w.stages), default=0)

    @cached_property
    def reinforcement(self) -> Fraction | int:
        """In Pólya's urn, what each step adds to the weight of its own outcome. Their order then does not matter."""
        fork, is_alone = self.rules[0].fork, len(self.rules) == 1 and self.rules[0].condition == ALWAYS
        if not (is_alone and is_in_proportion(fork)) or self.stage.until:
            return 0
        counts = (Aggregate("count", self.index, frozenset([outcome])) for outcome in fork.outcomes)
        gains = set(map(gain_of, map(fork.formulas().get, range(len(fork.outcomes))), counts))
        return gains.pop() if len(gains) == 1 else 0

    def urn_size(self, position: Position, rule: int) -> int | Fraction:
        """All that an urn which keeps its draws still holds, or all the weights of Pólya's urn."""
        return sum(self.left(position, rule) or self.own[-1].value(position.own[-1]))

    def enter(self, memory: Memory) -> StageState:
        def states(watchers: list[Watcher]) -> tuple[Hashable, ...]:
            return tuple([memory.states[self.slots[w]] if w in self.slots else w.start for w in watchers])

        own = states(self.own)
        left = tuple(self._counts(rule, own) for rule in range(len(self.rules))) if self.keeps_draws else ()
        times, fault = self.stage.most_steps, None
        for watcher, state in zip(self._times, states(self._times), strict=True):
            fault = _fault_of_times(value := watcher.value(state), self.stage)
            times = 1 if fault else int(value)
        position = Position(own, Memory(states(self.later), memory.urns), left, 0, fault)
        return StageState(self.index, 0, times and times * len(self.stages), position)

    def _counts(self, rule: int, own: tuple[Hashable, ...]) -> tuple[int, ...]:
        found = self._resolve(rule, own) if self._keeps[rule] else None
        fork = self.forks[found] if isinstance(found, int) else None
        return (fork and fork.counts) or ()

    def rule_at(self, position: Position) -> int | None:
        """The first rule whose key holds. None if there is none, or if something on the way has no value."""
        found = self._choose(position)
        return found if isinstance(found, int) else None

    def _choose(self, position: Position) -> int | ProbtreeError | None:
        for slot, rule in self._keys[position.turn] if position.fault is None else ():
            if isinstance(holds := self.own[slot].value(position.own[slot]), Failure):
                _, _, key, place = self.rules[rule]
                subject = f"the key '{key}' of {self._name(rule)}"
                return ProbtreeError(f"{subject} cannot be tested: {holds.reason}", place, _RULE_OUT)
            if holds:
                return self._resolve(rule if holds is True else rule + next(set_bits(holds)), position.own)
        return None

    def _resolve(self, rule: int, own: tuple[Hashable, ...]) -> int | ProbtreeError:
        if rule not in self._varying:
            return rule
        fork, slot = self._varying[rule]
        inputs = self.own[slot].value(own[slot])
        if (rule, inputs) not in self._resolved:
            try:
                self._resolved[rule, inputs] = self._add(fork_for(fork, inputs), rule)
            except ProbtreeError as error:
                self._resolved[rule, inputs] = error
            if self._outcomes_held > limits.MAX_VARYING_OUTCOMES:
                raise limits.too_many_states(self._name(rule))
        return self._resolved[rule, inputs]

    def _name(self, rule: int) -> str:
        return self._all_stages[self.stage_of(rule)].name

    def dead_end(self, position: Position, path: str = "some paths") -> DeadEnd:
        """The error for a position that has no rule, or nothing left to draw."""
        stage, found = self._all_stages[self.stages[position.turn]], self._choose(position)
        if position.fault:
            hint = (
                _RULE_OUT if stage.times is None else "bound it with min(…) or max(…), or rule such paths out"
            )
            return DeadEnd(f"on {path}, {position.fault}", stage.place, hint)
        if found is None:
            hint = "add a key for it, or 'otherwise'; 'stop' ends a path and 'skip' passes the stage by"
            return DeadEnd(f"no key of 'given' in {stage.name} matches {path}", stage.place, hint)
        message, place, advice = (self._runs_out(found) if isinstance(found, int) else found).diagnostics[0]
        return DeadEnd(f"on {path}, {message}", place, advice)

    def weights(self, position: Position, rule: int) -> tuple[tuple[int, ...], int]:
        """The branches' whole weights, and their total."""
        if left := self.left(position, rule):
            if isinstance(total := sum(left), int):
                return left, total
            return tuple(count / total if total else count for count in left), 1 if total else 0  # unknowns
        if rule not in self._whole_weights:
            fork = self.forks[rule]
            assert fork
            self._whole_weights[rule] = whole_weights(fork)
        return self._whole_weights[rule]

    def _after(self, position: Position, rule: int, branch: int) -> tuple[Position, bool]:
        """The position after a branch, and whether the path then leaves however many steps remain."""
        fork, origin = self.forks[rule], self.origins[rule]
        assert fork
        outcome, own, left = fork.outcomes[branch], position.own, position.left
        if self.looks_back:
            own = step_all(self.own, own, self._owners[origin], outcome)
        if left and (counts := left[origin]) and counts[branch]:
            counts = (*counts[:branch], counts[branch] - 1, *counts[branch + 1 :])
            left = (*left[:origin], counts, *left[origin + 1 :])
        memory, turn = self.remember(position.memory, rule, outcome), (position.turn + 1) % len(self.stages)
        is_over = self.own[-1].value(own[-1]) if self.stage.until and not turn else not self.stage.repeats
        if isinstance(is_over, Failure):
            fault = f"'until' of {_loop_name(self.stage)} cannot be tested: {is_over.reason}"
            return Position(own, memory, left, fault=fault), False
        for slot, stage in self._forgets.get(self._owners[origin], ()):
            own = (*own[:slot], self.own[slot].after(own[slot], stage, GOES_ON), *own[slot + 1 :])
        return Position(own, memory, left, turn), is_over is True

    def remember(self, memory: Memory, rule: int, outcome: Signal, times: int = 1) -> Memory:
        if not self.later and rule not in self.twins:
            return memory
        stage = self.stage_of(rule)
        states = step_all(self.later, memory.states, stage, outcome, times)
        return Memory(states, memory.urns | {(stage, rule)} if rule in self.twins else memory.urns)

    def leave(self, memory: Memory) -> Memory:
        states = memory.states
        for stage in self.stages:
            states = step_all(self.later, states, stage, END)
        return Memory(states, memory.urns)

    def signature(self, stage: int, outcome: str) -> Hashable:
        watchers = [*self.own, *self.later] if self.stage.repeats else self.later
        return outcome == NONE, *(watcher.signature(stage, outcome) for watcher in watchers)

    def repeats_urn(self, position: Position, rule: int) -> bool:
        """Whether the path has drawn from an urn equal to the rule's in an earlier stage."""
        stage = self.stage_of(rule)
        return any(urn[0] < stage and urn in position.memory.urns for urn in self.twins.get(rule, ()))

    def require_drawable(self, position: Position, rule: int, draws: int = 1) -> None:
        """Refuse an urn that runs out, or that may or may not share its draws with that of another key."""
        if not (left := self.left(position, rule)):
            return
        if (total := sum(left)) == 0 or (isinstance(total, int) and total < draws):
            error = self._runs_out(rule)
            raise DeadEnd.of(error.diagnostics) if self._times or self._varying else error
        stage = self.stage_of(rule)
        if any(urn[0] == stage and urn in position.memory.urns for urn in self.twins.get(rule, ())):
            raise self.same_urn(rule)

    def _runs_out(self, rule: int) -> ProbtreeError:
        fork = self.forks[rule]
        assert fork
        return ProbtreeError(
            f"the urn of {self._name(rule)} runs out: it holds only {sum(fork.counts or ())}",
            fork.place,
            "draw fewer times, or put each draw back with 'replace: true'",
        )

    def same_urn(self, rule: int) -> ProbtreeError:
        fork = self.forks[rule]
        return ProbtreeError(
            f"the urn of {self._name(rule)} equals an earlier one on the same path: is it the same urn?",
            fork.place if fork else None,
            "for one urn, write one stage with 'repeat: [First, Second]' and 'replace'; for two, use 'weights'",
        )


def _loop_name(stage: Stage) -> str:
    return stage.round_name or (f"the round of {stage.name}" if stage.round else stage.name)


def _fault_of_times(value: Observed, stage: Stage) -> str | None:
    subject = f"'repeat' of {_loop_name(stage)}"
    if fault := why_inexact(value):
        return f"{subject} {fault}"
    if value.denominator != 1 or not 0 <= value <= MAX_REPEATS:
        return f"{subject} is {exact_text(Fraction(value))}, not a whole number from 0 to {MAX_REPEATS:,}"
    return None


def build_machines(stages: tuple[Stage, ...], compiler: Compiler) -> list[Machine]:
    """One for each stage. The stages of a round share theirs."""
    rounds = dict.fromkeys(stage.round or range(index, index + 1) for index, stage in enumerate(stages))
    machines = [Machine(indices, stages, compiler) for indices in rounds]
    last_use = {watcher: machine.index for machine in machines for watcher in machine.needs}
    starting: dict[int, list[Watcher]] = {}
    for watcher in last_use:
        starting.setdefault(min(watcher.stages, default=len(stages)), []).append(watcher)
    before: list[Watcher] = []
    for machine in machines:
        machine.slots = {watcher: slot for slot, watcher in enumerate(before)}
        started = [*before, *(watcher for index in machine.stages for watcher in starting.get(index, ()))]
        machine.later = before = [watcher for watcher in started if last_use[watcher] > machine.index]
    _pair_equal_urns(machines)
    return [machine for machine in machines for _ in machine.stages]


def _pair_equal_urns(machines: list[Machine]) -> None:
    equal: dict[Hashable, list[tuple[Machine, int]]] = {}
    for machine in machines:
        for rule, fork in enumerate(machine.forks):
            if fork and fork.counts:
                contents = frozenset(zip(fork.outcomes, fork.counts, strict=True))
                equal.setdefault(contents, []).append((machine, rule))
    for urns in equal.values():
        for machine, rule in urns if len(urns) > 1 else ():
            machine.twins[rule] = [(m.stage_of(r), r) for m, r in urns if (m, r) != (machine, rule)]
