"""The merged states that a figure shows, each described by the values of a few quantities or outcomes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import networkx as nx

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import divide
from probtree.model.expressions import (
    ALWAYS,
    LAST,
    NONE,
    Aggregate,
    Arithmetic,
    Compare,
    Event,
    Expression,
    Is,
    Logic,
    Pattern,
    Quantity,
    RoundAggregate,
    RoundPattern,
    Step,
    contains,
    free_steps,
    nodes,
    varies,
)
from probtree.model.scenario import Scenario
from probtree.query import Names
from probtree.query.parser import parse_definition
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.measurement import Measurement, MeasurementState
from probtree.solve.engine.process import Split
from probtree.solve.engine.watchers import Combination, Observed, is_missing
from probtree.solve.paths import PathBranch, Route, is_in_order, summed
from probtree.solve.solver import Solver
from probtree.solve.states.loop_states import Arrival, Same, explore, first_alike, quotient
from probtree.solve.traversal import traverse

MOST_STATES, MOST_BRANCHES = 250, 500
_FEW_STATES = 70  # past this, a description with fewer is looked for
_MOST_EXPLORED = 1500  # before merging
_MOST_OUTCOMES = 140  # of one fork
_MOST_MARKED = 20_000  # pairs of a state and what an event remembers
_LATEST = Step(LAST, -1)

Feature = Quantity | Event  # describes a state; a step does so by its outcome
Edge = tuple[int, int]
_Place = tuple[int, MeasurementState]  # a state before merging, and what an event remembers there


class StateDiagram:
    """`graph` has a node for each state, the start first, and a `branch` on each edge.

    Paths share a state if they agree in the features, and in all that can follow. In a chain that
    remembers only its latest outcome, the steps share their states too, and `is_folded` is set.
    Where only the names of outcomes would keep equal values apart, as in collecting coupons, the
    branches lose those names, and `is_lumped` is set.
    """

    def __init__(self, solver: Solver, features: Sequence[Feature]) -> None:
        self._solver, self.features, self._is_chain = solver, features, _is_chain(solver.scenario)
        compiler, process = Compiler(solver.scenario.stages), solver.written
        watchers = [
            compiler.outcome(feature)
            if isinstance(feature, Step)
            else compiler.quantity(feature)
            if isinstance(feature, Quantity)
            else compiler.event(feature)
            for feature in features
        ]
        self._watcher = Combination(
            lambda *values: tuple(None if is_missing(v) else v for v in values), watchers
        )

        def values_at(arrival: Arrival) -> tuple[Observed, ...]:
            split = process.split(arrival.state)
            return self._current(self._watcher.value(arrival.seen.target), split.step if split else None)

        def key(arrival: Arrival) -> Hashable:
            if process.split(arrival.state) is None:
                return (values_at(arrival),)
            return process.recurring(arrival.state), arrival.seen

        states, arrivals = explore(
            process, self._given(ALWAYS), _branches, key, _MOST_EXPLORED, _MOST_OUTCOMES
        )
        self.values: dict[int, tuple[Observed, ...]] = {n: values_at(each) for n, each in arrivals.items()}
        self._unmerged = states
        same = first_alike(states, self._by_outcomes)
        self.is_folded = self.is_lumped = False
        if list(features) == [_LATEST] and self._is_chain:
            folded = first_alike(states, lambda number, _: self.values[number])
            self.is_folded = all(
                self._by_outcomes(n, folded) == self._by_outcomes(folded[n], folded)
                for n in states
                if states[n].transitions
            )
            same = folded if self.is_folded else same
        elif any(isinstance(each, Aggregate | Arithmetic) for each in features) and self._ambiguous(same):
            lumped = first_alike(states, self._by_probabilities)
            self.is_lumped = not self._ambiguous(lumped)
            same = lumped if self.is_lumped else same
        self._skips = {
            n: on[0].target or 0
            for n, (_, on) in states.items()
            if n and [t.branch.outcomes for t in on] == [(NONE,)] and not (self.is_folded or self.is_lumped)
        }
        same = {number: same[self._past_skips(number)] for number in same}
        self._same, self.states = same, quotient(states, same)
        self.ambiguous = self._ambiguous(same)
        self._ends = {self.values[n]: same[n] for n in states if not states[n].transitions}

    def _past_skips(self, number: int) -> int:
        """A stage that is sure to be passed by takes no branch."""
        while number in self._skips:
            number = self._skips[number]
        return number

    def _by_outcomes(self, number: int, same: Same) -> Hashable:
        transitions = self._unmerged[number].transitions
        return self.values[number], *(
            (t.branch.outcomes, t.branch.p.value, same[t.target or 0]) for t in transitions
        )

    def _by_probabilities(self, number: int, same: Same) -> Hashable:
        totals: dict[int, Fraction] = defaultdict(Fraction)
        for branch, _, target in self._unmerged[number].transitions:
            totals[same[target or 0]] += branch.p.value
        return self.values[number], frozenset(totals.items())

    def _ambiguous(self, same: Same) -> set[int]:
        """The states that their values do not tell from another, at the same step if there is no loop."""
        states = quotient(self._unmerged, same)
        graph = nx.DiGraph((n, t.target) for n, state in states.items() for t in state.transitions)
        has_loop = not nx.is_directed_acyclic_graph(graph)
        keys = {n: (self.values[n], has_loop or len(route)) for n, (route, on) in states.items() if on}
        counts = Counter(keys.values())
        return {number for number, key in keys.items() if counts[key] > 1}

    def _current(self, values: tuple[Observed, ...], coming: Step | None) -> tuple[Observed, ...]:
        """Without the steps of earlier rounds. A round that has just ended counts if all of it is shown.

        An event only tells the ends apart, as does the latest outcome in a loop that does not remember it.
        """
        stages = self._solver.scenario.stages

        def is_past(feature: Feature) -> bool:
            if not isinstance(feature, Quantity):
                return bool(coming)
            if feature == _LATEST:
                return bool(coming) and any(stage.until for stage in stages) and not self._is_chain
            if not isinstance(feature, Step) or not (members := stages[feature.stage].round):
                return False
            if coming and coming.stage in members[1:]:
                return feature.stage >= coming.stage
            return Step(members[-1], -1) not in self.features

        return tuple(None if is_past(f) else value for f, value in zip(self.features, values, strict=True))

    @cached_property
    def graph(self) -> nx.DiGraph[int]:
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(self.states)
        for number, state in self.states.items():
            parallel = defaultdict(list)
            for branch, _, target in state.transitions:
                parallel[target or 0].append(branch)
            for target, branches in parallel.items():
                outcomes = tuple(branch.outcomes[0] for branch in branches)
                pooled = branches[0]._replace(outcomes=outcomes, p=summed([branch.p for branch in branches]))
                graph.add_edge(number, target, branch=pooled)
        if self.is_folded and graph.degree(0) == 1:  # the start is certain
            graph.remove_node(0)
        return graph

    def values_after(self, route: Route) -> tuple[Observed, ...]:
        number = 0
        for taken in route:
            transitions = self._unmerged[number].transitions
            number = next(t.target or 0 for t in transitions if t.branch.outcomes[0] in taken.outcomes)
        return self.values[number]

    def end_probabilities(self, event: Event = ALWAYS) -> dict[int, Fraction]:
        """For each state, the probability that a path of the event ends in it, unless that is 0."""
        weights, total = self._solver.written.weigh(self._given(event))
        ends: Counter[int] = Counter()
        for values, weight in weights.items():
            if weight:
                ends[self._ends[self._current(values, None)]] += weight
        return {number: divide(ends[number], total) for number in sorted(ends)}

    def edges_to(self, event: Event) -> set[Edge]:
        """The edges on some path of the event."""
        measurement = self._solver.measurement(event, ALWAYS)
        places: nx.DiGraph[_Place] = nx.DiGraph()

        def following(place: _Place) -> Iterator[_Place]:
            number, seen = place
            for branch, _, target in self._unmerged[number].transitions:
                ((then, _),) = measurement.after(seen, branch.step.stage, branch.outcomes[0])
                places.add_edge(place, later := (target or 0, then))
                yield later

        ends = []
        for place in traverse((0, measurement.start), following, key=lambda place: place):
            if len(places) > _MOST_MARKED:
                raise ProbtreeError(
                    "cannot highlight this event among the states: it depends on too much of the path",
                    hint="highlight an event about what the states show",
                )
            if not self._unmerged[place[0]].transitions and measurement.target.value(place[1].target) is True:
                ends.append(place)
        leading = {place for layer in nx.bfs_layers(places.reverse(copy=False), ends) for place in layer}
        return {
            (self._same[start[0]], self._same[end[0]])
            for start, end in places.edges
            if end in leading and start[0] not in self._skips
        }

    def _given(self, event: Event) -> Measurement:
        return Measurement(self._watcher, self._solver.measurement(ALWAYS, event).evidence)


def state_diagram(solver: Solver, events: Sequence[Event | Quantity] = ()) -> StateDiagram:
    """With the first description that fits and tells all states apart. `events` will be highlighted."""
    if not is_in_order(solver.scenario):
        raise ProbtreeError("--view states needs the stages in the order in which they happen")
    if solver.written.split(solver.written.start) is None:
        raise ProbtreeError("this tree has no branch: every path stops at the start")
    fitting = []
    for features in dict.fromkeys(_descriptions(solver.names, events)):
        with suppress(ProbtreeError):  # a quantity that holds a query cannot be followed along a path
            diagram = StateDiagram(solver, features)
            if 0 < len(diagram.states) <= MOST_STATES and len(diagram.graph.edges) <= MOST_BRANCHES:
                if not diagram.ambiguous and len(diagram.states) <= _FEW_STATES:
                    return diagram
                fitting.append(diagram)
    if not fitting:
        raise ProbtreeError(
            f"--view states draws at most {MOST_STATES} states and {MOST_BRANCHES} branches, and this has more",
            hint="repeat fewer times, name a quantity with fewer values in 'define', or draw a tree with --depth",
        )
    return min(fitting, key=lambda diagram: max(len(diagram.states), _FEW_STATES))


def _descriptions(names: Names, events: Sequence[Event | Quantity]) -> Iterator[tuple[Feature, ...]]:
    """Best first: the author's names, what `until` tests, what is highlighted, and counts."""
    scenario = names.scenario
    endings = [part for stage in scenario.stages if stage.until for part in _alternatives(stage.until)]
    tested = _compared(endings)
    others = tuple(dict.fromkeys(ending for ending in endings if not _compared([ending])))
    defined = [parse_definition(definition, names) for definition in scenario.definitions]
    defined = [each for each in defined if varies(each) and not free_steps(each)]
    named = tuple(each for each in defined if isinstance(each, Quantity))
    in_round = tuple(Step(index, -1) for index, stage in enumerate(scenario.stages) if stage.round)
    unfinished = tuple(step for step in in_round if step.stage != scenario.stages[step.stage].round[-1])
    single = tuple(Step(index) for index, stage in enumerate(scenario.stages) if not stage.repeats)
    asked = _compared(events) or tuple(e for e in events if isinstance(e, Aggregate | Arithmetic))
    for quantities in filter(None, (named, *((each,) for each in named), tested)):
        yield (*quantities, *others)
        yield (*single, *quantities, *unfinished, *others)
    if _is_chain(scenario):
        yield in_round or (_LATEST,)
    if endings:
        looping = next(index for index, stage in enumerate(scenario.stages) if stage.until)
        if not in_round:
            yield Aggregate("count", looping, frozenset(scenario.stages[looping].outcomes)), *others
        yield others or (_LATEST,)
        return
    per_round = (_counted([*events, *defined]), _counted(events)) if in_round else ()
    for quantities in filter(None, (asked, *per_round, tuple(_tallies(scenario)))):
        yield quantities
        yield (*single, *quantities, *unfinished)
    if in_round:
        yield in_round
    if len(single) == len(scenario.stages):
        yield (_LATEST,)


def _tallies(scenario: Scenario) -> Iterator[Quantity]:
    """Of each repeated stage, its sum, or else the count of each outcome; of two, that of the first."""
    for index, stage in enumerate(scenario.stages):
        if stage.repeats and stage.is_numeric:
            yield Aggregate("sum", index, frozenset(stage.outcomes))
        elif stage.repeats:
            counted = stage.outcomes if len(stage.outcomes) > 2 else stage.outcomes[:-1]
            yield from (Aggregate("count", index, frozenset([outcome])) for outcome in counted)


def _counted(events: Iterable[Expression]) -> tuple[Quantity, ...]:
    """The counts that decide each `any` and `all` of the events."""
    counts: list[Quantity] = []
    for node in (node for event in events for node in nodes(event, False)):
        if isinstance(node, RoundPattern):
            counts.append(RoundAggregate("count", node.stage, node.of))
        elif isinstance(node, Pattern) and node.op in ("any", "all"):
            counts.append(Aggregate("count", node.stage, node.outcomes))
    return tuple(dict.fromkeys(counts))


def _compared(events: Iterable[Event | Quantity]) -> tuple[Quantity, ...]:
    """The counts and sums that the events compare. A lead keeps its sign."""
    comparisons = (node for event in events for node in nodes(event, False) if isinstance(node, Compare))
    sides = (side for each in comparisons for side in (each.left, each.right) if varies(side))
    signed = (side.parts[0] if isinstance(side, Arithmetic) and side.op == "abs" else side for side in sides)
    return tuple(dict.fromkeys(q for q in signed if contains(q, Aggregate)))


def _alternatives(event: Event) -> Sequence[Event]:
    return event.parts if isinstance(event, Logic) and event.op == "or" else [event]


def _is_chain(scenario: Scenario) -> bool:
    """Whether a repeated stage's fork depends on the latest outcome, and not just on its own round."""
    return any(
        isinstance(node, Is)
        and node.step.position == -1
        and not (stage.round and 0 <= node.step.stage < index)
        for index, stage in enumerate(scenario.stages)
        if stage.repeats
        for rule in stage.rules
        for node in nodes(rule.condition)
    )


def _branches(split: Split) -> Iterator[tuple[PathBranch, Hashable]]:
    return (
        (PathBranch(split.step, (o,), p, split.fork), state) for o, p, state in split.branches() if p.value
    )
