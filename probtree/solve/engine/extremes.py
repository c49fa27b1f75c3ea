"""`max`, `min` and `abs` of counts and sums, rewritten so that the walk can forget a count."""

from fractions import Fraction
from math import inf, prod

from probtree.letters import has_letters
from probtree.model.arithmetic import ONE, ZERO
from probtree.model.expressions import (
    Arithmetic,
    Compare,
    Event,
    Logic,
    Quantity,
    When,
    all_of,
    nodes,
    stage_readers,
)
from probtree.model.scenario import Stage
from probtree.numbers import Number
from probtree.solve.engine.linear import difference, is_count_or_sum, linear_terms

Stages = tuple[Stage, ...]

_FEW_BOUNDS = 9  # enough for the gap between the greatest and the least of three counts


def bound_on_each(test: Compare, stages: Stages) -> Event:
    """`max(count(a), count(b)) < 5` says that of each count, which can then be forgotten once it is past 5."""
    terms = list(linear_terms(gap := difference(test), 1))
    extremes = {at: found for at, (_, term) in enumerate(terms) if (found := _as_extreme(term, stages))}
    if not extremes or _bounds(gap, stages) > max(_FEW_BOUNDS, *(len(e.parts) for e in extremes.values())):
        return test
    if test.op == "=":
        return all_of(bound_on_each(Compare(op, test.left, test.right), stages) for op in ("<=", ">="))
    if test.op == "!=":
        return Logic(
            "or", tuple(bound_on_each(Compare(op, test.left, test.right), stages) for op in ("<", ">"))
        )
    at, extreme = extremes.popitem()

    def with_part(part: Quantity) -> Event:
        own = (_times(factor, part if i == at else term) for i, (factor, term) in enumerate(terms))
        return bound_on_each(Compare(test.op, Arithmetic("+", tuple(own)), ZERO), stages)

    is_greatest, tests = (extreme.op == "max") == (terms[at][0] > 0), tuple(map(with_part, extreme.parts))
    return all_of(tests) if is_greatest == ("<" in test.op) else Logic("or", tests)


def piecewise(node: object, stages: Stages) -> object:
    """Over an endless loop, `min(count(S), 10)` as the count up to 10 and 10 beyond, whose mean takes few states."""
    if isinstance(node, Event):
        return node
    if not (extreme := _as_extreme(node, stages)) or _bounds(extreme, stages) > _FEW_BOUNDS:
        return None
    if all(stages[reader.stage].most_steps for reader in stage_readers(extreme)):
        return None

    parts, is_max = extreme.parts, extreme.op == "max"

    def beats(one: int, other: int) -> Compare:
        """A tie goes to the earlier part."""
        greater, less = (one, other) if is_max else (other, one)
        return Compare(">=" if one < other else ">", parts[greater], parts[less])

    indices = range(len(parts))
    pieces = (When(all_of(beats(i, j) for j in indices if j != i), parts[i]) for i in indices)
    return Arithmetic("+", tuple(pieces))


def _as_extreme(term: object, stages: Stages) -> Arithmetic | None:
    """`abs(x)` is `max(x, -x)`. That helps only where x goes one way, and so passes a bound for good."""
    if not isinstance(term, Arithmetic) or term.op not in ("min", "max", "abs"):
        return None
    if any(isinstance(node, Number) and has_letters(node.value) for node in nodes(term)):
        return None
    if term.op != "abs":
        return term
    (inside,) = term.parts
    steps = [
        factor * (1 if part.op == "count" else stages[part.stage].values[outcome])
        for factor, part in linear_terms(inside, 1)
        if is_count_or_sum(part)
        for outcome in part.outcomes
    ]
    is_one_way = steps and not any(map(has_letters, steps)) and min(steps) * max(steps) >= 0
    return Arithmetic("max", (inside, _times(-1, inside))) if is_one_way else None


def _bounds(quantity: Quantity, stages: Stages) -> float:
    """How many a bound on it becomes. Only counts and sums will do, since they have a value on every path."""

    def of(term: Quantity) -> float:
        if extreme := _as_extreme(term, stages):
            return sum(_bounds(part, stages) for part in extreme.parts)
        return 1 if isinstance(term, Number) or is_count_or_sum(term) else inf

    return prod(of(term) for _, term in linear_terms(quantity, 1))


def _times(factor: int | Fraction, term: Quantity) -> Quantity:
    return Arithmetic("*", (Number(ONE.value * factor), term))
