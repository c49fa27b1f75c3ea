"""The decisions that someone meets who follows a policy of their own."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.expressions import Event, Path, Step, Taken
from probtree.solve.decisions.rollback import Node, Rollback
from probtree.solve.engine.compiler import Compiler
from probtree.solve.traversal import traverse

_MOST_VISITS = 20_000


class Situation(NamedTuple):
    """`path` is one that leads here, and `holding` are those of the events that it has made true."""

    step: Step
    path: Path
    options: tuple[str, ...]
    best: tuple[str, ...]
    holding: set[Event]


class _Visit(NamedTuple):
    node: Node
    states: tuple[Hashable, ...]
    path: Path


def follow_policy(
    rollback: Rollback, events: Sequence[Event], choose: Callable[[Situation], Iterable[str]]
) -> None:
    """`choose` meets each situation that the events tell apart, earliest first, and gives the options to follow."""
    watchers = list(map(Compiler(rollback.scenario.stages).event, events))

    def following(visit: _Visit) -> Iterator[_Visit]:
        node, states, path = visit
        rollback.solved(node)
        if not (node.step and node.has_decision_ahead):
            return
        outcomes: Iterable[str] = node.branches
        if node.is_decision:
            holding = {
                e for e, w, state in zip(events, watchers, states, strict=True) if w.value(state) is True
            }
            outcomes = choose(Situation(node.step, path, tuple(node.branches), node.best, holding))
        for outcome in outcomes:
            after = (
                w.after(state, node.step.stage, outcome) for w, state in zip(watchers, states, strict=True)
            )
            yield _Visit(node.branches[outcome].node, tuple(after), (*path, Taken(node.step, outcome)))

    start = _Visit(rollback.root, tuple(watcher.start for watcher in watchers), ())
    for count, _ in enumerate(traverse(start, following, key=lambda visit: visit[:2])):
        if count > _MOST_VISITS:
            raise ProbtreeError("this policy has too many cases to follow")
