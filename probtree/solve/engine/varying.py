"""Forks whose numbers depend on the path: what they read of it, and what they then are."""

from fractions import Fraction
from typing import TypeGuard, cast

from probtree.errors import ProbtreeError
from probtree.letters import has_positive_terms
from probtree.model.expressions import Aggregate, Arithmetic, Quantity, nodes
from probtree.model.forks import on_path
from probtree.model.scenario import ForkOrEnd, VaryingFork
from probtree.numbers import Number, is_whole
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.linear import linear_terms
from probtree.solve.engine.watchers import Combination, Fold, Observed, Scan, Watcher, is_missing


def why_inexact(value: Observed) -> str | None:
    """What is wrong with a value that should be an exact number."""
    if is_missing(value):
        return f"has no value: {value.reason if value else 'it uses a step that has not been taken'}"
    return "is not a rational number" if isinstance(value, float) else None


def inputs_of(fork: VaryingFork, stages: int, compiler: Compiler) -> Watcher:
    """Its value is what the fork depends on: the values of its amounts, or for a function the whole path."""
    if fork.function:
        tables = {i: {o: (i, o) for o in stage.outcomes} for i, stage in enumerate(compiler.stages[:stages])}
        if fork.memory:
            start, after = fork.memory
            return Fold(tables, start, lambda kept, step: after(kept, *step), lambda kept: kept, True)
        return Scan(tables, (), lambda path, step: (*path, step), lambda path: path, True)
    return Combination(lambda *values: values, list(map(compiler.quantity, fork.formulas().values())))


def fork_for(fork: VaryingFork, inputs: Observed) -> ForkOrEnd:
    if fork.function:
        return fork.function(inputs)
    values = dict(zip(fork.formulas(), inputs, strict=True))
    for branch, value in values.items():
        if fault := why_inexact(value):
            raise ProbtreeError(
                f"'{fork.typed[branch]}' {fault}",
                fork.places[branch],
                "give such paths a fork of their own under 'given'",
            )
    return on_path(fork, values)


def is_in_proportion(fork: object) -> TypeGuard[VaryingFork]:
    """Whether its amounts need only be positive: they are weights, or counts made of whole numbers."""
    if not isinstance(fork, VaryingFork) or fork.kind == "branches":
        return False
    parts = list(nodes(fork.amounts))
    return fork.kind == "weights" or (
        all(is_whole(part.value) for part in parts if isinstance(part, Number))
        and all(part.op in ("+", "*") for part in parts if isinstance(part, Arithmetic))
    )


def gain_of(weight: Quantity | None, count: Aggregate) -> Fraction | int:
    """The positive factor of the count in a weight that only adds a number to it; otherwise 0."""
    terms = list(linear_terms(weight, 1)) if weight else []
    gain = sum(factor for factor, term in terms if term == count)
    others = [(factor, term) for factor, term in terms if term != count]
    if not all(isinstance(term, Number) for _, term in others) or not has_positive_terms(gain):
        return 0
    start = sum(factor * cast(Number, term).value for factor, term in others)
    return gain if not start or has_positive_terms(start) else 0
