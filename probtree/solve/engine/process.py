"""Every way of writing a scenario becomes one thing: a start state, and the branches out of a state."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from typing import Any, NamedTuple, Protocol

from probtree.model.arithmetic import divide
from probtree.model.expressions import NONE, Path, Step, Taken
from probtree.model.scenario import Fork, Scenario, Stage
from probtree.numbers import Number
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.machine import Machine, Memory, Position, StageState, build_machines
from probtree.solve.engine.measurement import Measurement, MeasurementState, Weights
from probtree.solve.engine.network import Network
from probtree.solve.engine.state_graph import Reach
from probtree.solve.engine.walk import WeightedWalk
from probtree.solve.engine.watchers import Observed
from probtree.solve.traversal import traverse


class Split(NamedTuple):
    """A fork as it stands on one path, with the state after each branch."""

    step: Step
    fork: Fork
    states: Sequence[Hashable]

    def branches(self) -> Iterator[tuple[str, Number, Hashable]]:
        """Each outcome with its probability and the state after it."""
        return zip(self.fork.outcomes, self.fork.probabilities, self.states, strict=True)


class PathEnd(NamedTuple):
    state: Hashable
    path: Path = ()
    joint: Fraction | int = 1


class Process(Protocol):
    @property
    def start(self) -> Hashable: ...

    def split(self, state: Any) -> Split | None:
        """None at a leaf."""

    def weigh(
        self, measurement: Measurement, path: Path = (), reach: Reach = "possible"
    ) -> Weights[Observed]:
        """The measurement's results, given that the path starts so."""


class WrittenProcess(Process, Protocol):
    """The process of a scenario as its author wrote it."""

    def recurring(self, state: Any) -> Hashable:
        """The state without its count of steps in an endless loop, so that a loop can return to it."""


class StagedProcess:
    """A scenario of stages. Its states are None at a leaf."""

    def __init__(self, stages: tuple[Stage, ...], compiler: Compiler) -> None:
        self._compiler = compiler
        self.machines = build_machines(stages, compiler)
        self.network = Network(self.machines)
        self.start = self.machines[0].enter(Memory())
        self._splits: dict[StageState, Split | None] = {}
        self._weighed: dict[tuple[Measurement, Reach, StageState, MeasurementState], Weights[Observed]] = {}

    def with_stages(self, stages: tuple[Stage, ...]) -> "StagedProcess":
        """The same stages and outcomes with other forks."""
        return StagedProcess(stages, self._compiler)

    def recurring(self, state: StageState) -> Hashable:
        return state._replace(steps_taken=0) if state.most_steps is None else state

    def split(self, state: StageState | None) -> Split | None:
        if state is None:
            return None
        if state not in self._splits:
            at, rule = self.next_rule(state)
            self._splits[state] = None if at is None or rule is None else self._split(at, rule)
        return self._splits[state]

    def next_rule(self, state: StageState | None) -> tuple[StageState | None, int | None]:
        """Where the path next meets a fork, past any skipped stage; the rule is None if no key matches."""
        while state is not None:
            machine = self.machines[state.stage]
            if state.most_steps != 0:
                rule = machine.rule_at(state.position)
                if rule is None or machine.forks[rule]:
                    return state, rule
                if rule in machine.stops:
                    break
            state = self._next_stage(machine, state.position)
        return None, None

    def _split(self, at: StageState, rule: int) -> Split | None:
        machine = self.machines[at.stage]
        fork = machine.forks[rule]
        assert fork
        branches: Sequence[int] = range(len(fork.outcomes))
        is_varying = machine.origins[rule] != rule
        if fork.counts and (is_varying or machine.left(at.position, rule)):
            left = machine.left(at.position, rule) or fork.counts
            if not (total := sum(left)):
                return None
            # An outcome that is used up has no branch; one that was typed with a count of 0 has.
            branches = [b for b in branches if left[b] or not (is_varying or fork.counts[b])]
            over = total if type(total) is int else None
            fork = fork._replace(
                outcomes=tuple(fork.outcomes[branch] for branch in branches),
                probabilities=tuple(Number(divide(left[b], total), "fraction", over=over) for b in branches),
            )
        states = []
        for branch in branches[: 1 if machine.is_unread else None]:
            position, is_over = machine.after(at.position, rule, branch)
            states.append(
                self._next_stage(machine, position)
                if is_over or at.steps_taken + 1 == at.most_steps
                else StageState(at.stage, at.steps_taken + 1, at.most_steps, position)
            )
        states *= len(branches) // len(states)
        return Split(Step(machine.stage_of(rule), at.steps_taken // len(machine.stages) + 1), fork, states)

    def _next_stage(self, machine: Machine, position: Position) -> StageState | None:
        if machine is self.machines[-1]:
            return None
        return self.machines[machine.stages.stop].enter(machine.leave(position.memory))

    def weigh(
        self, measurement: Measurement, path: Path = (), reach: Reach = "possible"
    ) -> Weights[Observed]:
        state, path = descend(self, path)
        seen = follow(measurement, path)
        if seen is None or (path and self.split(state) is None):
            return measurement.results(Weights({} if seen is None else {seen: 1}), ignore_failures=True)
        key = measurement, reach, state, seen
        if key not in self._weighed:
            results = measurement.results(
                WeightedWalk(self.machines, measurement, reach).run(state, seen),
                ignore_failures=bool(path),
            )
            if not path:
                return results
            self._weighed[key] = results
        return self._weighed[key]


def descend(process: Process, path: Path) -> tuple[Any, Path]:
    """The state after a path as it is shown, and that path with the steps that it surely does not take."""
    state, whole = process.start, []
    for taken in path:
        while (split := process.split(state)) and split.step != taken.step:
            whole.append(Taken(split.step, NONE))
            state = split.states[split.fork.outcomes.index(NONE)]  # a condition may rule out the others
        assert split
        whole.append(taken)
        state = split.states[split.fork.outcomes.index(taken.outcome)]
    return state, tuple(whole)


def in_time_order(scenario: Scenario, path: Path) -> Path:
    """The path as it happens, with a gap for each earlier step of a stage that it lacks."""
    outcomes = dict(path)
    return tuple([Taken(step, outcomes.get(step, NONE)) for step in with_earlier_steps(scenario, outcomes)])


def follow(measurement: Measurement, path: Path) -> MeasurementState | None:
    """The state after a path of a measurement without factors; None if its evidence rules the path out."""
    state = measurement.start
    for (stage, _), outcome in path:
        if not (following := measurement.after(state, stage, outcome)):
            return None
        ((state, _),) = following
    return state


class DrawnProcess:
    """A tree given branch by branch. Its states are positions in `Scenario.drawn`, and None at a leaf."""

    start = 0

    def __init__(self, scenario: Scenario) -> None:
        self._forks = scenario.drawn
        # Watchers read a path in the order in which it happens, whatever the order of the levels.
        self._steps = with_earlier_steps(scenario, scenario.levels)
        self._remembered = lru_cache(8)(
            lambda measurement: cache(measurement.after)
        )  # leaves repeat the same few steps

    def recurring(self, state: int) -> Hashable:
        return state

    def split(self, state: int | None) -> Split | None:
        if state is None:
            return None
        step, fork, children = self._forks[state]
        assert isinstance(fork, Fork)
        return Split(step, fork, children)

    def weigh(
        self, measurement: Measurement, path: Path = (), reach: Reach = "possible"
    ) -> Weights[Observed]:
        leaves = self._leaves if not path and reach == "possible" else self._leaves_after(path, reach)
        levels = [level for level, step in enumerate(self._steps) if step.stage in measurement.stages]
        layer: dict[tuple[MeasurementState, tuple[str, ...]], int] = defaultdict(int)
        for outcomes, weight in leaves.numerators.items():
            layer[measurement.start, tuple([outcomes[level] for level in levels])] += weight
        after = self._remembered(measurement)
        for level in levels:  # leaves merge as the steps that set them apart are read
            following: dict[tuple[MeasurementState, tuple[str, ...]], int] = defaultdict(int)
            for (state, outcomes), weight in layer.items():
                for reached, times in after(state, self._steps[level].stage, outcomes[0]):
                    following[reached, outcomes[1:]] += weight * times
            layer = following
        ends = Weights({state: weight for (state, _), weight in layer.items()}, leaves.denominator)
        return measurement.results(ends, ignore_failures=bool(path))

    @cached_property
    def _leaves(self) -> Weights[tuple[str, ...]]:
        return self._leaves_after((), "possible")

    def _leaves_after(self, path: Path, reach: Reach) -> Weights[tuple[str, ...]]:
        state, path = descend(self, path)
        joints: dict[tuple[str, ...], Fraction | int] = {}
        for end, whole, joint in traverse(PathEnd(state, path), partial(extensions, self), depth_first=True):
            if end is None and (joint or reach == "drawn"):
                outcomes = dict(whole)
                key = tuple([outcomes.get(step, NONE) for step in self._steps])
                joints[key] = joint if reach == "possible" else 1
        return Weights.of(joints)


def with_earlier_steps(scenario: Scenario, steps: Iterable[Step]) -> list[Step]:
    """In time order. `Draw[3]` is the third step of Draw also where the first two are missing."""
    most = {scenario.round_of(step.stage): step.position for step in sorted(steps, key=scenario.time_of)}
    return [Step(stage, n) for stages, last in most.items() for n in range(1, last + 1) for stage in stages]


def extensions(process: Process, end: PathEnd) -> list[PathEnd]:
    """The path continued by each branch of its next fork."""
    if (split := process.split(end.state)) is None:
        return []
    return [
        PathEnd(state, (*end.path, Taken(split.step, outcome)), end.joint * p.value)
        for outcome, p, state in split.branches()
    ]
