"""The forward walk: multiply along paths, sum over them, and merge those that cannot be told apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from math import gcd, lcm, prod

from probtree.collector import collector_paused
from probtree.integers import product
from probtree.solve.engine import shortcuts
from probtree.solve.engine.forecast import Forecast
from probtree.solve.engine.last_step import LastStep, steps_read
from probtree.solve.engine.loops import through_loop
from probtree.solve.engine.machine import Machine, StageState
from probtree.solve.engine.measurement import Measurement, MeasurementState, Weights, add_to
from probtree.solve.engine.numbered import cues
from probtree.solve.engine.state_graph import Exit, Move, Reach, StateGraph
from probtree.solve.engine.watchers import Cue, Settled

_FEW_STEPS = 8  # shortcuts do not pay below this
_MOST_EXPLORED = 500
_FEW_STATES = 16  # so many known states are within every limit, however many steps they take


class WeightedWalk:
    """A path is followed until the measurement is done with it.

    A walk that `explores` goes on to the end, and is only after the faults and the rules that it meets.
    """

    def __init__(
        self,
        machines: list[Machine],
        measurement: Measurement,
        reach: Reach = "possible",
        explores: bool = False,
    ):
        self.machines, self.measurement = machines, measurement
        self.reach: Reach = reach
        self.explores = explores
        self.rules_used: dict[int, set[int]] = {}
        self.urns_repeated: set[tuple[int, bool]] = set()

    @collector_paused()
    def run(self, start: StageState, seen: MeasurementState) -> Weights[MeasurementState]:
        """The measurement's states at the ends of all paths from here."""
        if seen.evidence == Settled(False):
            return Weights({})
        ended: list[Weights[MeasurementState]] = []
        going, steps_taken = Weights({(start, seen): 1}), start.steps_taken
        for machine in dict.fromkeys(self.machines[start.stage :]):
            graph = StateGraph(machine, self.measurement, self.reach, self.explores)
            entered: dict[int | None, Weights[int]] = {}  # by their most steps
            for (entry, seen), weight in going.numerators.items():
                group = entered.setdefault(entry.most_steps, Weights({}, going.denominator))
                add_to(group.numerators, [(graph.enter(entry.position, seen), weight)])
            is_explored = self.explores and machine is self.machines[-1] and _has_few_states(graph, entered)
            exits = Weights({}) if is_explored else _through_machine(graph, entered, steps_taken)
            machine.work += graph.load.work
            self.rules_used[machine.index] = graph.rules_used
            self.urns_repeated |= graph.urns_repeated
            following = self.machines[machine.stages.stop] if machine is not self.machines[-1] else None
            going, steps_taken = Weights({}, exits.denominator), 0
            done: Weights[MeasurementState] = Weights({}, exits.denominator)
            for number, weight in exits.numerators.items():
                state = graph.states[number]
                assert isinstance(state, Exit)
                if following is None or state.memory is None:
                    add_to(done.numerators, [(state.seen, weight)])
                else:
                    add_to(going.numerators, [((following.enter(state.memory), state.seen), weight)])
            if done.numerators:
                ended.append(done)
            if not going.numerators:
                break
        return Weights.merged(ended)


def _has_few_states(graph: StateGraph, entered: dict[int | None, Weights[int]]) -> bool:
    """If so, each has been met once, however many steps pass through it."""
    (steps, group), *others = entered.items()
    machine = graph.machine
    if others or not steps or machine.keeps_draws or machine.reinforcement or not machine.looks_back:
        return False
    states = graph.closure(list(group.numerators), _MOST_EXPLORED, steps)
    return bool(states and graph.out_of(states))


def _through_machine(
    graph: StateGraph, entered: dict[int | None, Weights[int]], steps_taken: int
) -> Weights[int]:
    """From the states in which paths enter, grouped by their most steps, to those in which they leave."""
    if len(entered) > _FEW_STEPS and not graph.unordered:
        # Each group joins the walk when as many steps are left as it takes.
        current: Weights[int] = Weights({})
        lengths = sorted(filter(None, entered), reverse=True)
        for steps, later in pairwise([*lengths, 0]):
            current = _step_by_step(graph, Weights.merged([current, entered[steps]]), steps - later, later)
        return _leaving(graph, Weights.merged([current, entered.get(0, Weights({}))]))
    exits = []
    for most_steps, group in entered.items():
        most = graph.machine.most_draws if most_steps is None else most_steps
        exits.append(
            through_loop(graph, group) if most is None else _through_steps(graph, group, most, steps_taken)
        )
    return Weights.merged(exits)


def _through_steps(
    graph: StateGraph, current: Weights[int], most_steps: int, steps_taken: int
) -> Weights[int]:
    most_steps = max(steps_taken, min(most_steps, steps_read(graph) or most_steps))
    if most_steps - steps_taken > _FEW_STEPS:
        current, steps_taken = _through_numbered(graph, current, most_steps, steps_taken)
    steps = most_steps - steps_taken
    if (
        steps > _FEW_STEPS
        or (graph.unordered and steps > 1)
        or (graph.machine.keeps_draws and steps > 3)
        or (graph.tally and steps > 1)
    ):
        by_order = max(graph.machine.ordered_steps, graph.measurement.ordered_steps(graph.machine.index))
        ordered = max(0, by_order - steps_taken)
        if is_exchangeable := ordered < steps:
            current, steps = _step_by_step(graph, current, int(ordered)), steps - int(ordered)
        if steps > 1 and (shortcut := shortcuts.through_steps(graph, current, steps, is_exchangeable)):
            current, steps = shortcut, 0
    if steps and (last := LastStep.find(graph)):
        current, steps = last.taken(_step_by_step(graph, current, steps - 1, 1)), 1
    return _leaving(graph, _step_by_step(graph, current, steps))


def _through_numbered(
    graph: StateGraph, current: Weights[int], most_steps: int, taken: int
) -> tuple[Weights[int], int]:
    """Up to the last step that is asked for by number, with the steps taken by then."""
    measurement = graph.measurement
    due = cues((measurement.target, measurement.evidence), graph.machine.stages)
    times = sorted(time for time in due if taken <= time < most_steps)
    if not times or times[-1] < taken + _FEW_STEPS:
        return current, taken

    def up_to(stop: int) -> Weights[int]:
        return _step_by_step(
            graph, current, stop - taken, most_steps - stop, map(due.get, range(taken, stop))
        )

    for time, later in pairwise(times):
        if later - time > shortcuts.WORTH_SQUARING and not graph.tally:
            current, taken = up_to(time + 1), time + 1
            if shortcut := shortcuts.through_steps(graph, current, later - taken, is_exchangeable=False):
                current, taken = shortcut, later
    return up_to(times[-1] + 1), times[-1] + 1


def _leaving(graph: StateGraph, current: Weights[int]) -> Weights[int]:
    exits: dict[int, int] = {}
    for number, weight in current.numerators.items():
        state = graph.states[number]
        numbers = [number] if isinstance(state, Exit) else graph.leave(state.position.memory, state.seen)
        add_to(exits, [(number, weight) for number in numbers])
    return Weights(exits, current.denominator)


def _step_by_step(
    graph: StateGraph,
    current: Weights[int],
    steps: int,
    later_steps: int = 0,
    cued: Iterator[Cue | None] | None = None,
) -> Weights[int]:
    exits, moves = graph.exits, graph.moves
    layer = {number: weight for number, weight in current.numerators.items() if number not in exits}
    # An exit's weight is brought up to the current denominator only when it changes, and at the end.
    left = {number: (weight, 0) for number, weight in current.numerators.items() if number in exits}
    scales: list[int] = []
    bits = current.denominator.bit_length()
    forecast = Forecast(graph, steps + later_steps, cued is not None)
    known: dict[Hashable, tuple[list[Move], int]] = {}  # the moves out of small layers, after their cues
    while layer and len(scales) < steps:
        cue = next(cued) if cued else None
        key = (cue, *layer) if len(layer) <= _FEW_STATES and not graph.tally else None
        graph.load.visits += len(layer)
        if (found := known.get(key)) is None:
            numbers = [graph.cued(number, cue) for number in layer] if cue else list(layer)
            if key and all(number in moves for number in numbers):
                found = known[key] = _scaled([moves[number] for number in numbers])
            else:
                if cue:
                    pairs, layer = zip(numbers, layer.values(), strict=True), {}
                    add_to(layer, pairs)
                found = _scaled(forecast.moves(layer, len(scales), len(left), bits))
        out, scale = found
        following: dict[int, int] = defaultdict(int)
        for weight, (targets, total) in zip(layer.values(), out, strict=True):
            if total != scale:
                weight *= scale // total
            for target, factor in targets:
                following[target] += weight * factor
        if scale > 1 and (common := _common_factor(scale, following)) > 1:
            following = {number: weight // common for number, weight in following.items()}
            scale //= common
        scales.append(scale)
        bits += scale.bit_length() - 1
        for number in exits.intersection(following):
            weight, since = left.get(number, (0, len(scales)))
            left[number] = weight * prod(scales[since:]) + following.pop(number), len(scales)
        layer = following
    weights, scale, upto = dict(layer), 1, len(scales)
    for number, (weight, since) in sorted(left.items(), key=lambda item: -item[1][1]):
        scale, upto = scale * product(scales[since:upto]), since
        weights[number] = weight * scale
    return Weights(weights, current.denominator * scale * product(scales[:upto]))


def _scaled(moves: list[Move]) -> tuple[list[Move], int]:
    """With their common denominator."""
    return moves, lcm(*{move.total for move in moves})


def _common_factor(scale: int, weights: dict[int, int]) -> int:
    for weight in weights.values():
        if not isinstance(weight, int) or (scale := gcd(scale, weight)) == 1:
            return 1
    return scale
