"""A stage that repeats with no bound, solved exactly on its graph of states."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise
from math import inf, lcm, log2
from typing import cast

from probtree.errors import ProbtreeError
from probtree.letters import DependsOnLetter, has_letters
from probtree.model.arithmetic import divide
from probtree.solve.engine.limits import MAX_COST, MAX_DRAWS_WITH_LETTERS, MAX_LOOP_STATES, endless_states
from probtree.solve.engine.matrices import Matrix
from probtree.solve.engine.measurement import Weights, add_to
from probtree.solve.engine.series import Series, multiplying_cost
from probtree.solve.engine.state_graph import StateGraph
from probtree.solve.engine.tally import Tally
from probtree.solve.traversal import reachable, traverse

_Edges = dict[int, dict[int, Fraction]]

_SMALL_MATRIX = 4  # states, whose matrix is always worth squaring


def through_loop(graph: StateGraph, current: Weights[int]) -> Weights[int]:
    stage = graph.machine.stage
    counts = (count for fork in graph.machine.forks if fork for count in fork.counts or ())
    formula = next(filter(has_letters, counts), None) if graph.machine.keeps_draws else None
    entries = [number for number in current.numerators if number not in graph.exits]
    inside = graph.closure(entries, MAX_DRAWS_WITH_LETTERS if formula else MAX_LOOP_STATES, inf)
    if inside is None and formula:
        raise DependsOnLetter(formula.names, f"how long the loop of {stage.name} can last depends on")
    if inside is None:
        raise endless_states(stage.name)
    if graph.explores and _can_all_end(graph, inside):
        return Weights(dict.fromkeys(graph.exits, 1))
    if graph.tally:
        return _with_count(graph, graph.tally, inside, current)
    return _way_out(
        graph, {n: {t: divide(w, graph[n].total) for t, w in graph[n].targets} for n in inside}, current
    )


def _can_all_end(graph: StateGraph, inside: list[int]) -> bool:
    sources: dict[int, list[int]] = defaultdict(list)
    for number in inside:
        for target, _ in graph[number].targets:
            sources[target].append(number)
    return reachable(graph.exits, sources.__getitem__).issuperset(inside)


def _with_count(graph: StateGraph, tally: Tally, inside: list[int], current: Weights[int]) -> Weights[int]:
    """Each exit's series of a count or a rising sum that is only compared with numbers.

    One step of the matrix goes from just after a counted unit, which leads to the state ~n, to just after the next.
    Paths with a count of at most c have therefore left after c + 1 such steps. A step that adds several units
    passes through copies of its target, whose numbers are `size` apart.
    """
    whole: _Edges = {number: {} for number in inside}
    uncounted: _Edges = {number: {} for number in inside}
    size = len(graph.states)
    for number in inside:
        for target, weight in graph[number].targets:
            series, total = Series.of(weight), graph[number].total
            whole[number][target] = divide(series.total, total)
            for units, part in series.terms.items():
                uncounted[number][~(target + (units - 1) * size) if units else target] = divide(part, total)
            for copy in range(target + size, target + max(series.terms, default=0) * size, size):
                uncounted[copy] = {~(copy - size): Fraction(1)}
    ends = _way_out(graph, whole, current)

    def to_next_count(number: int) -> Weights[int]:
        reached = traverse(
            number, lambda n: (t for t in uncounted.get(n, ()) if t in uncounted), key=lambda n: n
        )
        edges = {n: dict(uncounted[n]) for n in reached if n in uncounted}
        return _way_out(graph, edges, Weights({number: 1}))

    rows = {~number: to_next_count(number) for number in (*uncounted, *graph.exits)}
    start = Weights({~number: weight for number, weight in current.numerators.items()}, current.denominator)
    bands = tally.bands or ()
    counts = sorted({int(end) for bottom, top in bands for end in (bottom - 1, top) if end >= 0})
    left = dict(zip(counts, _after_steps(graph, tally, rows, start, [n + 1 for n in counts]), strict=True))
    common = lcm(ends.denominator, *(each.denominator for each in left.values()))

    def weight_of(number: int, weights: Weights[int] | None) -> int:
        return weights.numerators.get(number, 0) * (common // weights.denominator) if weights else 0

    def series_of(number: int) -> int:
        up_to: dict[float, int] = {count: weight_of(number, weights) for count, weights in left.items()}
        terms = {top: up_to.get(top, 0) - up_to.get(bottom - 1, 0) for bottom, top in bands}
        return cast(int, Series(terms, weight_of(number, ends)))

    return Weights({number: series_of(number) for number in ends.numerators}, common)


def _after_steps(
    graph: StateGraph, tally: Tally, rows: dict[int, Weights[int]], current: Weights[int], times: list[int]
) -> Iterator[Weights[int]]:
    """After each of these rising numbers of steps."""
    matrix, edges = Matrix(rows, tally.precision), sum(len(row.numerators) for row in rows.values())
    for before, time in pairwise([0, *times]):
        steps, bits = time - before, tally.precision or time * log2(matrix.scale)
        by_step = edges * multiplying_cost(bits / 2, matrix.scale.bit_length()) * 3
        by_squares = len(rows) ** 3 * multiplying_cost(bits / 2, bits / 2) / (1 if tally.precision else 4)
        if by_squares < min(steps * by_step, MAX_COST / 100) or len(rows) <= _SMALL_MATRIX:
            graph.load.spend(by_squares + multiplying_cost(bits, bits) * 4)
            current = matrix.steps(current, steps)
        else:
            for taken in range(before, time):
                if matrix.is_at_rest(current):
                    break
                cost = by_step * len(current.numerators) / len(rows)
                # A path that outlasts the states goes round, so no step will be spared.
                graph.load.spend(cost, to_come=cost * (times[-1] - taken) * (taken > len(rows)))
                current = matrix.step(current)
        yield current


def _way_out(graph: StateGraph, edges: _Edges, current: Weights[int]) -> Weights[int]:
    """Removes one state at a time, passing its probability and its incoming edges on to its successors."""
    stage = graph.machine.stage
    sources: dict[int, set[int]] = defaultdict(set)
    for number, targets in edges.items():
        for target in targets:
            sources[target].add(number)
    flow = {number: divide(weight, 1) for number, weight in current.numerators.items()}
    for number in _removal_order(edges, sources):
        targets = edges.pop(number)
        escape = 1 - targets.pop(number, 0)
        if not escape and graph.reach == "possible":
            raise ProbtreeError(
                f"the loop of {stage.name} may never end: on some paths, 'until' can no longer come true",
                stage.place,
                "mend 'until', or bound the loop with 'repeat'",
            )
        onward = {target: divide(p, escape) for target, p in targets.items() if escape}
        arriving = flow.pop(number, 0)
        add_to(flow, ((target, arriving * p) for target, p in onward.items()))
        earlier = sources.pop(number) - {number}
        for source in earlier:
            via = edges[source].pop(number)
            add_to(edges[source], ((target, via * p) for target, p in onward.items()))
        for target in targets:
            sources[target].discard(number)
            sources[target].update(earlier if escape else ())
    weights, denominator = Weights.of(flow)
    return Weights(weights, denominator * current.denominator)


def _removal_order(edges: _Edges, sources: dict[int, set[int]]) -> Iterator[int]:
    """As the graph shrinks, always the state whose removal is the least work (Markowitz's rule).

    That is the edges that it makes, times the length of their numbers, which grows with the states removed beside it.
    """
    lengths = dict.fromkeys(edges, 1)

    def ranked(number: int) -> tuple[int, int]:
        has_loop = number in edges[number]
        made = (len(sources[number]) - has_loop) * (len(edges[number]) - has_loop)
        return made * lengths[number], number

    queue = sorted(map(ranked, edges))
    while edges:
        _, number = rank = heappop(queue)
        if number in edges and rank == ranked(number):
            neighbours = sources[number].union(edges[number])
            yield number
            for other in filter(edges.__contains__, neighbours):
                lengths[other] += lengths[number]
                heappush(queue, ranked(other))
