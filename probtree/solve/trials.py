"""Events that only count one kind of outcome in a long stage: binomial and hypergeometric sums."""

from __future__ import annotations

from fractions import Fraction
from math import inf, perm, prod
from typing import NamedTuple, cast

from probtree.letters import has_letters
from probtree.model.arithmetic import divide
from probtree.model.expressions import Event
from probtree.solve.engine.machine import StageState
from probtree.solve.engine.process import StagedProcess
from probtree.solve.paths import Group, PathBranch, Paths, Tip
from probtree.solve.solver import Solver

_MOST_STARTS = 8


class Counted(NamedTuple):
    """After the paths of `before`, `steps` steps are taken, of which any of `counts` may be hits."""

    before: Group
    steps: int
    hit: PathBranch
    miss: PathBranch
    counts: list[int]
    possible: range
    urn: tuple[int, int] | None  # the hits and misses in it, where draws are kept

    def one_order(self, hits: int) -> Fraction:
        """The probability of one sequence with so many hits."""
        misses = self.steps - hits
        if self.urn:
            ways = _falling(self.urn[0], hits) * _falling(self.urn[1], misses)
            return divide(ways, _falling(sum(self.urn), self.steps))
        return self.hit.p.value**hits * self.miss.p.value**misses


def _falling(size: int, draws: int) -> int:
    """The size may be a formula."""
    return perm(size, draws) if type(size) is int else prod(size - drawn for drawn in range(draws))


def counted(solver: Solver, event: Event) -> list[Counted]:
    """One for each way into the event's last stage; none unless only the number of hits there matters."""
    paths = Paths(solver, event)
    stage, position, _ = paths.horizon
    if not isinstance(paths.process, StagedProcess) or not 0 <= stage < len(paths.process.machines):
        return []
    machine = paths.process.machines[stage]
    if (
        position < inf
        or not machine.stage.repeats
        or machine.looks_back
        or paths.measurement.ordered_steps(stage)
    ):
        return []
    tips = paths.tips((stage - 1, inf, stage - 1)) or []
    if len(tips) > _MOST_STARTS or any(tip.group.size > 1 for tip in tips):
        return []
    found = [_counted(paths, tip, stage) for tip in tips]
    is_alike = all(found) and len({entry.steps for entry in found if entry}) == 1
    return [entry for entry in found if entry and entry.counts] if is_alike else []


def _counted(paths: Paths, tip: Tip, index: int) -> Counted | None:
    stage, split = paths.scenario.stages[index], paths.process.split(tip.state)
    branches = [branch for branch, _ in paths.branches(split)] if split and split.step.stage == index else []
    at, _ = cast(StagedProcess, paths.process).next_rule(cast(StageState, tip.state))
    if len(branches) != 2 or not (at and at.most_steps):
        return None
    watcher, start = paths.measurement.evidence, tip.seen.evidence
    # The hit is the outcome that the event speaks of, where only one of them changes what it has seen.
    branches.sort(key=lambda branch: watcher.after(start, index, branch.outcomes[0]) == start)
    hit, miss = branches
    steps, urn = at.most_steps, None
    if hit.fork.counts and not stage.replace:
        left = dict(zip(hit.fork.outcomes, hit.fork.counts, strict=True))
        urn = left[hit.outcomes[0]], left[miss.outcomes[0]]

    def holds(hits: int) -> bool:
        state = watcher.after(start, index, hit.outcomes[0], hits) if hits else start
        if hits < steps:
            state = watcher.after(state, index, miss.outcomes[0], steps - hits)
        return watcher.value(state) is True

    most_hits, most_misses = (steps if has_letters(n) else min(steps, int(n)) for n in urn or (steps, steps))
    possible = range(steps - most_misses, most_hits + 1)
    return Counted(tip.group, steps, hit, miss, list(filter(holds, possible)), possible, urn)
