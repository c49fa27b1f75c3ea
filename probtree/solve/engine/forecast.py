"""How the layers of a step-by-step walk will grow, so that one past a limit is refused long before it gets there."""

from math import log2

from probtree.solve.engine import limits
from probtree.solve.engine.state_graph import Move, StateGraph
from probtree.solve.engine.sums import step_cost
from probtree.solve.engine.watchers import steps_until

_TELLING_STEPS = 16  # after which the layers show how they grow
_SCOUT_AHEAD = 6  # times the steps taken, at least
_MOST_SCOUTED = 5000  # steps


class Forecast:
    """Of a walk of so many steps. Layers that are cued are no guide to later ones."""

    def __init__(self, graph: StateGraph, steps: int, is_cued: bool) -> None:
        self._graph, self._steps, self._is_cued = graph, steps, is_cued
        self._widest: list[int] = []  # of the layers up to each step
        # Layers seldom shrink without `until`, and never once one has all the states of an earlier one.
        self._is_lasting = not graph.machine.stage.until
        self._earlier: set[int] = set()

    def moves(self, layer: dict[int, int], taken: int, exits: int, bits: int) -> list[Move]:
        """Those out of the layer, if the rest of the walk seems to be within the limits."""
        graph, load, most_left = self._graph, self._graph.load, self._steps - taken - 1
        self._note(layer, taken)
        steps_left = most_left if self._is_lasting else 0
        # An urn that keeps its draws never returns to a state.
        is_ever_new = graph.machine.keeps_draws and graph.reach == "possible"
        most_visits = limits.MAX_BRANCHINGS // 2 if is_ever_new else limits.MAX_VISITS
        if load.visits + len(layer) * steps_left > most_visits:
            raise load.refusal()
        load.require_room(len(layer) + exits, bits)
        if growing := load.trust() and self._growing_steps(taken, most_left):
            self._refuse_growth(growing, max(steps_left, growing), bits)
        out = graph.out_of(layer, growing)
        if graph.tally:
            cost, held = step_cost(graph, layer)
            load.spend(cost, held, cost * steps_left)
        return out

    def _note(self, layer: dict[int, int], taken: int) -> None:
        self._widest += [max([len(layer), *self._widest[-1:]])] * (taken + 1 - len(self._widest))
        if not (self._is_lasting or self._is_cued):
            self._is_lasting = bool(self._earlier) and self._earlier <= layer.keys()
            self._earlier = set(layer) if taken.bit_count() == 1 else self._earlier

    def _growing_steps(self, taken: int, steps_left: float) -> float:
        """Of the steps left, those over which the states can be relied on to multiply as they have."""
        graph, machine = self._graph, self._graph.machine
        if machine.stage.until:
            reports = graph.scouted(min(_SCOUT_AHEAD << taken.bit_length(), _MOST_SCOUTED))
            lasting = max(0, max(report.lifetime for report in reports) - taken)
            steps_left = min(steps_left, lasting, *(report.growing_steps(taken) for report in reports))
        rounds = taken // len(machine.stages)
        steps = [each.growing_steps(stage, rounds) for each in graph.watchers for stage in machine.stages]
        if machine.keeps_draws:
            counts = (count for fork in machine.forks if fork for count in fork.counts or ())
            steps += [steps_until(count, rounds) for count in counts if isinstance(count, int)]
        return min(steps_left, min(steps) * len(machine.stages))

    def _refuse_growth(self, growing: float, steps_left: float, bits: int) -> None:
        """For the `growing` steps, layers that still grow are taken to go on as a power of the number of steps."""
        load, widest = self._graph.load, self._widest
        if (taken := len(widest)) > _TELLING_STEPS and widest[-1] > widest[-3]:
            degree, longer = log2(widest[-1] / widest[taken // 2]), 1 + growing / taken
            last = widest[-1] * longer**degree * load.trust()
            if last * ((taken + growing) / (degree + 1) + steps_left - growing) > limits.MAX_VISITS:
                raise load.refusal()
            load.require_room(int(last), int(bits * longer))
