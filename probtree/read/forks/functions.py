"""A fork that is a Python function of the path so far."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from numbers import Real
from typing import Any

from probtree.errors import Problems, ProbtreeError
from probtree.model.expressions import NONE
from probtree.model.scenario import Fork, ForkKind, ForkOrEnd, Stage, VaryingFork
from probtree.query import Names, read_outcome
from probtree.query.names import folded
from probtree.read.forks import Context, ForkReader, Outline, case_kind, respelt
from probtree.read.nodes import DocumentNode, from_python

MAX_STEPS = 1000  # before a function, which tells all paths apart


class _Face(str):
    """An outcome that reads as a number equals that number too, or `path[0] == 6` would never hold."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Real):
            return float(read_outcome(str(self)) or 0) == float(other)
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class PathSoFar(tuple[str, ...]):
    """The outcomes in order. A stage's name gives its outcome, or if it repeats, a tuple of its outcomes."""

    _by_stage: dict[str, str | tuple[str, ...] | None]

    @classmethod
    def of(cls, steps: Sequence[tuple[int, str]], stages: Sequence[Stage]) -> PathSoFar:
        steps = [(index, _Face(o) if o in stages[index].values else o) for index, o in steps]
        path = cls(outcome for _, outcome in steps)
        path._by_stage = {}
        for index, stage in enumerate(stages):
            own = tuple(outcome for taken, outcome in steps if taken == index)
            path._by_stage[stage.name] = own if stage.repeats else next(iter(own), None)
        return path

    def __getitem__(self, key: Any) -> Any:
        return self._by_stage[key] if isinstance(key, str) else super().__getitem__(key)


def function_fork(outline: Outline, names: Names, context: Context) -> VaryingFork:
    kind, outcomes, node, _ = outline
    stages = names.stages[: names.visible]
    if sum(stage.most_steps or inf for stage in stages) > MAX_STEPS:
        raise node.error(
            f"a function is asked about each path, so at most {MAX_STEPS:,} steps may lead to it",
            "bound each loop with 'repeat', or write the amounts as quantities, such as '2 + count(red)'",
        )
    spellings = {folded(outcome): outcome for outcome in outcomes} | {o: o for o in outcomes}

    def fork_after(steps: Sequence[tuple[int, str]]) -> ForkOrEnd:
        fork = _returned(kind, node, PathSoFar.of(steps, stages), context)
        if isinstance(fork, str):
            return fork
        own = {o: spellings.get(o) or spellings.get(folded(o), o) for o in fork.outcomes}
        for name in own.values():
            if name not in spellings and name != NONE:
                raise node.error(
                    f"'{name}' is not among 'outcomes'", "list all that the function gives there"
                )
        if len(set(own.values())) < len(own):
            raise node.error("the function gives one outcome twice")
        return respelt(fork, own)

    return VaryingFork(kind, outcomes, (), node.place, function=fork_after)


def outcomes_at_start(kind: ForkKind, node: DocumentNode, context: Context) -> list[str]:
    """Those of the first fork; none if the function needs more than an empty path to give it."""
    try:
        fork = _returned(kind, node, PathSoFar.of((), ()), context)
    except ProbtreeError:
        return []
    return [] if isinstance(fork, str) else list(fork.outcomes)


def _returned(kind: ForkKind, node: DocumentNode, path: PathSoFar, context: Context) -> ForkOrEnd:
    assert node.function
    try:
        result = node.function(path)
    except Exception as error:
        raise node.error(f"the function raises {type(error).__name__}: {error}") from error
    inner = Context(context.constants, Problems())
    try:
        own_kind, returned = case_kind(from_python(result))
        if own_kind == "stop" or own_kind == "skip":
            return own_kind
        fork = ForkReader(inner).read(kind if own_kind == "branches" else own_kind, returned)
        inner.problems.raise_any()
    except ProbtreeError as error:
        message, _, hint = error.diagnostics[0]
        raise node.error(f"the function's result is no fork: {message}", hint) from None
    if not isinstance(fork, Fork):
        raise node.error("the function must give known numbers")
    return fork._replace(place=node.place)
