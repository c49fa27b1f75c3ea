"""Many steps of a stage at once, where the weights carry a `Tally`."""

from __future__ import annotations

from math import inf, lcm, log2
from typing import cast

from probtree.model.scenario import Fork
from probtree.solve.engine.measurement import Weights, add_to
from probtree.solve.engine.series import Draw, Power, Series, Shape, Terms, binomial_bands, product_cost
from probtree.solve.engine.state_graph import StateGraph
from probtree.solve.engine.tally import Tally, as_weight

_FEW_VALUES = 4  # of the sum so far
_EDGE_COST, _ADDING_COST = 8000, 200  # nanoseconds for a branch, and for each term that it adds


def by_powers(graph: StateGraph, tally: Tally, current: Weights[int], steps: int) -> Weights[int] | None:
    """Where every step leads back to the same state, all of them are a power of one."""
    inside = [number for number in current.numerators if number not in graph.exits]
    moves = dict(zip(inside, graph.out_of(inside), strict=True))
    if any([target for target, _ in move.targets] != [number] for number, move in moves.items()):
        return None
    is_last = max(tally.amounts) in graph.machine.stages
    parts = [
        Weights({number: weight for number, weight in current.numerators.items() if number not in moves})
    ]
    powers: dict[tuple[frozenset[tuple[int, int]], float], Terms] = {}
    for number, (((_, weight),), total) in moves.items():
        before, step = Series.of(current.numerators[number]), Series.of(weight)
        graph.load.afford_power(total, steps)
        whole = int(step.total**steps)
        if not (before.terms and step.terms):
            after = Series({}, before.total * whole, tally.cap)
        elif is_last and tally.bands and len(step.terms) == 2 and len(before.terms) <= _FEW_VALUES:
            after = Series(_banded(before, step.terms, steps, tally), before.total * whole)
        else:
            cap = (tally.highest if is_last else tally.cap) - min(before.terms)
            if (key := (frozenset(step.terms.items()), cap)) not in powers:
                power = Power(step.terms, steps, cap)
                graph.load.spend(power.cost, power.shape.terms * power.shape.bits)
                powers[key] = power.terms()
            graph.load.spend(product_cost(Shape.of(before.terms), Shape.of(powers[key])))
            after = before * Series(powers[key], whole, tally.cap)
        parts.append(Weights({number: cast(int, after)}, total**steps))
    weights, denominator = Weights.merged(parts)
    return Weights(weights, denominator * current.denominator)


def from_urn(graph: StateGraph, tally: Tally, current: Weights[int], steps: int) -> Weights[int]:
    """All the draws from an urn that nothing else reads."""
    parts, amounts = [], tally.amounts[graph.machine.index]
    draws: dict[int | None, Series] = {}
    for number, weight in current.numerators.items():
        drawn = Series.of(1)
        if number not in graph.exits:
            if (rule := graph.rule_at(graph.inside(number).position)) not in draws:
                fork = cast(Fork, graph.machine.forks[rule or 0])
                counts = zip(
                    [amounts.get(outcome, 0) for outcome in fork.outcomes], fork.counts or (), strict=True
                )
                draw = Draw(Series.of(as_weight(counts, inf)).terms, steps)
                graph.load.spend(draw.cost, draw.bits * steps)
                draws[rule] = Series(draw.terms(), draw.ways, tally.cap)
            drawn = draws[rule]
            graph.load.spend(product_cost(Shape.of(Series.of(weight).terms), Shape.of(drawn.terms)))
        parts.append(Weights({number: cast(int, drawn * weight)}, drawn.total))
    weights, denominator = Weights.merged(parts)
    return Weights(weights, denominator * current.denominator)


def _banded(before: Series, step: Terms, steps: int, tally: Tally) -> Terms:
    terms: Terms = {}
    for start, weight in before.terms.items():
        bands = [(bottom - start, top - start) for bottom, top in tally.bands or ()]
        add_to(terms, ((top + start, weight * w) for top, w in binomial_bands(step, steps, bands).items()))
    return terms


def squaring_pays(graph: StateGraph, tally: Tally, states: list[int], steps: int) -> bool:
    """Against going step by step. The cheaper of the two is refused if it is too much."""
    edges = [Series.of(weight).terms for number in states for _, weight in graph[number].targets]
    amounts = {amount: 1 for terms in edges for amount in terms}
    bits = log2(lcm(*(graph[number].total for number in states)))
    step = Shape.of(amounts)._replace(bits=bits - log2(len(amounts) or 1))
    half, whole = (step.after(n, tally.cap) for n in (steps // 2, steps))
    by_steps = steps * sum(product_cost(half, Shape.of(terms)) for terms in edges) * 2
    by_squares = len(states) ** 2 * (1 + len(states) / 2) * product_cost(half, half)
    graph.load.spend(0, len(states) * whole.terms * whole.bits, to_come=min(by_steps, by_squares))
    if by_squares < by_steps:
        graph.load.spend(by_squares)
    return by_squares < by_steps


def step_cost(graph: StateGraph, layer: dict[int, int]) -> tuple[float, float]:
    """With the bits that the layer holds."""
    shapes = {number: Shape.of(Series.of(weight).terms) for number, weight in layer.items()}
    cost = sum(
        product_cost(shape, Shape.of(Series.of(factor).terms)) + _EDGE_COST + shape.terms * _ADDING_COST
        for number, shape in shapes.items()
        for _, factor in graph[number].targets
    )
    return cost, sum(shape.terms * shape.bits for shape in shapes.values())
