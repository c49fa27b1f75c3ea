"""Many steps of a repeated stage at once: by counting arrangements, or by squaring a small matrix."""

from __future__ import annotations

from math import comb, inf

from probtree.letters import Symbolic
from probtree.solve.engine import limits
from probtree.solve.engine.by_outcomes import OutcomeCounter, goes_by_outcomes
from probtree.solve.engine.counting import FormulaCounter, StepCounter, by_counting, is_separable
from probtree.solve.engine.matrices import Matrix
from probtree.solve.engine.measurement import Weights
from probtree.solve.engine.state_graph import StateGraph
from probtree.solve.engine.sums import by_powers, from_urn, squaring_pays
from probtree.solve.engine.tally import Tally

_SMALL_MATRIX = 10
WORTH_SQUARING = 300  # steps
_NEW_STATE_COST = 100  # against one step from a state that is already known


def through_steps(
    graph: StateGraph, current: Weights[int], steps: int, is_exchangeable: bool
) -> Weights[int] | None:
    """The weights after all the steps, or None where going step by step is as good."""
    if (tally := graph.tally) is not None:
        return _with_series(graph, tally, current, steps)
    inside = [number for number in current.numerators if number not in graph.exits]
    forks = [fork for fork in graph.machine.forks if fork]
    amounts = [*current.numerators.values(), *(p.value for fork in forks for p in fork.probabilities)]
    amounts += [count for fork in forks for count in fork.counts or ()]
    amounts.append(graph.machine.reinforcement)
    keeps_draws = graph.machine.keeps_draws and graph.reach == "possible"
    fork_changes = keeps_draws or graph.machine.reinforcement
    if not forks:
        return None
    if any(isinstance(amount, Symbolic) for amount in amounts):
        pays = is_exchangeable and not graph.unordered and _counting_formulas_pays(graph, inside, steps)
        return by_counting(graph, current, steps, FormulaCounter) if pays else None
    wholes, scale = Weights.of(current.numerators)  # letters that have cancelled may leave fractions
    current = Weights(wholes, current.denominator * scale)
    if is_exchangeable and goes_by_outcomes(graph, steps):
        return by_counting(graph, current, steps, OutcomeCounter)
    if is_exchangeable and (fork_changes or _counting_pays(graph, inside, steps)):
        return by_counting(graph, current, steps, StepCounter)
    if (
        not keeps_draws
        and steps >= WORTH_SQUARING
        and (states := graph.closure(inside, _SMALL_MATRIX, steps))
    ):
        return _by_squaring(graph, current, states, steps)
    return None


def _counting_formulas_pays(graph: StateGraph, inside: list[int], steps: int) -> bool:
    """Over few states, as where a colour soon runs out, the terms of a formula may cancel at each step."""
    if graph.machine.keeps_draws and graph.reach == "possible":
        counts = (count for n in inside for urn in graph.inside(n).position.left for count in urn)
        return all(isinstance(count, Symbolic) or not 0 < count < steps for count in counts)
    return bool(graph.machine.reinforcement) or (
        not graph.measurement.start.unused_factors
        and not graph.closure(inside, _SMALL_MATRIX, steps)
        and _counting_pays(graph, inside, steps)
    )


def _counting_pays(graph: StateGraph, inside: list[int], steps: int) -> bool:
    classes = max(len(graph.classes(rule)) for rule in range(len(graph.machine.forks)))
    if classes <= 2:  # a mean has few states but no term that can be skipped
        return (
            not graph.measurement.start.unused_factors or graph.closure(inside, _SMALL_MATRIX, steps) is None
        )
    terms = comb(steps + classes - 1, classes - 1) * len(inside) if classes < 50 else inf
    if terms > classes * steps**2 and is_separable(graph, inside):
        terms = min(terms, classes * steps**2 // 2, limits.MAX_BRANCHINGS)
    if terms > limits.MAX_BRANCHINGS:
        return False
    affordable = int(terms * _NEW_STATE_COST / (classes * (_NEW_STATE_COST + steps)))
    return graph.closure(inside, affordable, steps) is None


def _with_series(graph: StateGraph, tally: Tally, current: Weights[int], steps: int) -> Weights[int] | None:
    if graph.machine.keeps_draws:
        return from_urn(graph, tally, current, steps)
    if powers := by_powers(graph, tally, current, steps):
        return powers
    inside = [number for number in current.numerators if number not in graph.exits]
    states = graph.closure(inside, _SMALL_MATRIX, steps)
    if states and squaring_pays(graph, tally, states, steps):
        return _by_squaring(graph, current, states, steps)
    return None


def _by_squaring(graph: StateGraph, current: Weights[int], states: list[int], steps: int) -> Weights[int]:
    return Matrix({n: Weights(dict(graph[n].targets), graph[n].total) for n in states}).steps(current, steps)
