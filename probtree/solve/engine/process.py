"""Every way of writing a scenario becomes one thing: a start state, and the branches out of a state."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple, Protocol

from probtree.model.expressions import NONE, Path, Step, Taken
from probtree.model.scenario import Fork, Scenario
from probtree.numbers import Number
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.machine import Machine, Memory, Position, build_machines
from probtree.solve.engine.measurement import Mass, Probe, ProbeState
from probtree.solve.engine.state_graph import Reach
from probtree.solve.engine.walk import Walk


class Split(NamedTuple):
    """A fork as it stands on one path, with the state after each branch."""

    step: Step
    fork: Fork
    states: Sequence[Hashable]


class Process(Protocol):
    @property
    def start(self) -> Hashable: ...

    def split(self, state: Any) -> Split | None:
        """None at a leaf."""

    def weigh(self, probe: Probe, path: Path = (), reach: Reach = "possible") -> Mass:
        """The probe's results, given that the path starts so."""


class _At(NamedTuple):
    stage: int
    steps_taken: int
    position: Position


class StagedProcess:
    """A scenario of stages. Its states are None at a leaf."""

    def __init__(self, scenario: Scenario, compiler: Compiler) -> None:
        self.machines = build_machines(scenario.stages, compiler)
        self.start = _At(0, 0, self.machines[0].enter(Memory()))
        self._splits: dict[_At, Split | None] = {}
        self._weighed: dict[tuple[Probe, Reach, _At, ProbeState], Mass] = {}

    def split(self, state: _At | None) -> Split | None:
        if state is None:
            return None
        if state not in self._splits:
            at, rule = self.next_rule(state)
            self._splits[state] = None if at is None or rule is None else self._split(at, rule)
        return self._splits[state]

    def next_rule(self, state: _At | None) -> tuple[_At | None, int | None]:
        """Where the path next meets a fork, past any skipped stage; the rule is None if no key matches."""
        while state is not None:
            machine = self.machines[state.stage]
            rule = machine.rule_at(state.position)
            if rule is None or machine.forks[rule]:
                return state, rule
            is_stop = machine.stage.rules[rule].fork == "stop"
            state = None if is_stop else self._next_stage(machine, state.position)
        return None, None

    def _split(self, at: _At, rule: int) -> Split | None:
        machine = self.machines[at.stage]
        fork = machine.forks[rule]
        assert fork
        branches: Sequence[int] = range(len(fork.outcomes))
        if machine.keeps_draws and fork.counts:
            left, total = machine.weights(at.position, rule)
            if not total:
                return None
            branches = [branch for branch in branches if left[branch] or not fork.counts[branch]]
            fork = fork._replace(
                outcomes=tuple(fork.outcomes[branch] for branch in branches),
                probabilities=tuple(
                    Number(Fraction(left[b], total), "fraction", over=total) for b in branches
                ),
            )
        states = []
        for branch in branches:
            position = machine.after(at.position, rule, branch)
            is_over = machine.is_over(position) or at.steps_taken + 1 == machine.stage.most_steps
            states.append(
                self._next_stage(machine, position)
                if is_over
                else _At(at.stage, at.steps_taken + 1, position)
            )
        return Split(Step(at.stage, at.steps_taken + 1), fork, states)

    def _next_stage(self, machine: Machine, position: Position) -> _At | None:
        if machine is self.machines[-1]:
            return None
        return _At(
            machine.index + 1, 0, self.machines[machine.index + 1].enter(machine.leave(position.memory))
        )

    def weigh(self, probe: Probe, path: Path = (), reach: Reach = "possible") -> Mass:
        state, path = descend(self, path)
        seen = follow(probe, path)
        if seen is None or (path and self.split(state) is None):
            return probe.results(Mass({} if seen is None else {seen: 1}), ignore_failures=True)
        key = probe, reach, state, seen
        if key not in self._weighed:
            mass = probe.results(
                Walk(self.machines, probe, reach).run(state.stage, state.steps_taken, state.position, seen),
                ignore_failures=bool(path),
            )
            if not path:
                return mass
            self._weighed[key] = mass
        return self._weighed[key]


def descend(process: Process, path: Path) -> tuple[Any, Path]:
    """The state after a path as it is shown, and that path with the steps that it surely does not take."""
    state, whole = process.start, []
    for taken in path:
        while (split := process.split(state)) and split.step != taken.step:
            whole.append(Taken(split.step, NONE))
            state = split.states[0]
        assert split
        whole.append(taken)
        state = split.states[split.fork.outcomes.index(taken.outcome)]
    return state, tuple(whole)


def in_time_order(path: Path) -> Path:
    """The path as it happens, with a gap for each earlier step of a stage that it lacks."""
    outcomes = dict(path)
    return tuple([Taken(step, outcomes.get(step, NONE)) for step in _with_earlier_steps(outcomes)])


def follow(probe: Probe, path: Path) -> ProbeState | None:
    """The state after a path of a probe without factors; None if its evidence rules the path out."""
    state = probe.start
    for (stage, _), outcome in path:
        if not (following := probe.after(state, stage, outcome)):
            return None
        state = following[0][0]
    return state


class DrawnProcess:
    """A tree given branch by branch. Its states are positions in `Scenario.drawn`, and None at a leaf."""

    start = 0

    def __init__(self, scenario: Scenario) -> None:
        self._forks = scenario.drawn
        # Watchers read a path in the order in which it happens, whatever the order of the levels.
        self._steps = _with_earlier_steps(scenario.levels)
        self._remembered = lru_cache(8)(lambda probe: cache(probe.after))  # leaves repeat the same few steps

    def split(self, state: int | None) -> Split | None:
        if state is None:
            return None
        step, fork, children = self._forks[state]
        assert isinstance(fork, Fork)
        return Split(step, fork, children)

    def weigh(self, probe: Probe, path: Path = (), reach: Reach = "possible") -> Mass:
        leaves = self._leaves if not path and reach == "possible" else self._leaves_after(path, reach)
        levels = [level for level, step in enumerate(self._steps) if step.stage in probe.stages]
        layer: dict[Any, int] = defaultdict(int)
        for outcomes, weight in leaves.weights.items():
            layer[probe.start, tuple([outcomes[level] for level in levels])] += weight
        after = self._remembered(probe)
        for level in levels:  # leaves merge as the steps that set them apart are read
            following: dict[Any, int] = defaultdict(int)
            for (state, outcomes), weight in layer.items():
                for reached, times in after(state, self._steps[level].stage, outcomes[0]):
                    following[reached, outcomes[1:]] += weight * times
            layer = following
        ends = Mass({state: weight for (state, _), weight in layer.items()}, leaves.denominator)
        return probe.results(ends, ignore_failures=bool(path))

    @cached_property
    def _leaves(self) -> Mass:
        return self._leaves_after((), "possible")

    def _leaves_after(self, path: Path, reach: Reach) -> Mass:
        state, path = descend(self, path)
        joints: dict[tuple[str, ...], Any] = {}
        for rest, joint in leaves(self, state):
            if joint or reach == "drawn":
                outcomes = dict(path + rest)
                key = tuple([outcomes.get(step, NONE) for step in self._steps])
                joints[key] = joint if reach == "possible" else 1
        return Mass.of(joints)


def _with_earlier_steps(steps: Iterable[Step]) -> list[Step]:
    """In time order. `Draw[3]` is the third step of Draw also where the first two are missing."""
    most = dict(sorted(steps))
    return [Step(stage, position) for stage, last in most.items() for position in range(1, last + 1)]


def leaves(process: Process, state: Hashable) -> Iterator[tuple[Path, Any]]:
    """Each path from the state, in the order typed, with its probability."""
    pending: list[tuple[Hashable, Path, Any]] = [(state, (), 1)]
    while pending:
        state, path, joint = pending.pop()
        if (split := process.split(state)) is None:
            yield path, joint
            continue
        step, fork, states = split
        for branch in reversed(range(len(states))):
            taken = Taken(step, fork.outcomes[branch])
            pending.append((states[branch], (*path, taken), joint * fork.probabilities[branch].value))
