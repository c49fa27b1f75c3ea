"""Which stages depend on which."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable

from probtree.model.expressions import (
    LAST,
    Aggregate,
    Expression,
    InOrder,
    Is,
    Path,
    Pattern,
    Step,
    Taken,
    rewritten,
)
from probtree.model.scenario import Fork, Scenario, VaryingFork
from probtree.solve.traversal import reachable

Parents = list[set[int]]  # by stage


def stages_read(scenario: Scenario, expressions: Iterable[Expression], before: int) -> set[int]:
    """`last` may read any stage before the one given, but `last = red` only those that have red."""
    found: set[int] = set()

    def visit(node: object) -> object:
        if isinstance(node, Is) and node.step.stage == LAST:
            found.update(i for i in range(before) if node.outcomes.intersection(scenario.stages[i].outcomes))
            return node
        if isinstance(node, Step | Aggregate | Pattern | InOrder):
            found.update(range(before) if node.stage == LAST else [node.stage])
        return None

    rewritten(tuple(expressions), visit)
    return found


def parents_of(scenario: Scenario) -> Parents:
    """What each stage's chances depend on. A drawn tree's levels must stand in the order of time."""
    if scenario.drawn:
        return _drawn_parents(scenario)
    parents = []
    for index, stage in enumerate(scenario.stages):
        before = scenario.round_of(index).stop if stage.repeats else index
        varying = [rule.fork for rule in stage.rules if isinstance(rule.fork, VaryingFork)]
        read: list[Expression] = [rule.condition for rule in stage.rules]
        read += [formula for fork in varying for formula in fork.formulas().values()]
        own = stages_read(scenario, [*read, *([] if stage.times is None else [stage.times])], before)
        parents.append((set(range(before)) if any(fork.function for fork in varying) else own) - {index})
    return parents


def _drawn_parents(scenario: Scenario) -> Parents:
    """A level depends on an earlier one if two of its forks differ, whose paths differ only there."""
    parents: Parents = [set() for _ in scenario.stages]
    paths: dict[int | None, Path] = {0: ()}
    chances: dict[Hashable, object] = {}
    for index, (step, fork, children) in enumerate(scenario.drawn):
        assert isinstance(fork, Fork)
        path = paths[index]
        paths |= {child: (*path, Taken(step, o)) for o, child in zip(fork.outcomes, children, strict=True)}
        for at, (earlier, _) in enumerate(path):
            if chances.setdefault((at, path[:at], path[at + 1 :]), own := fork.chances) != own:
                parents[step.stage].add(earlier.stage)
    return parents


def with_ancestors(parents: Parents, stages: Iterable[int], ends: Collection[int] = ()) -> set[int]:
    """The search goes no further back than the stages among `ends`."""
    return reachable(stages, lambda stage: () if stage in ends else parents[stage])
