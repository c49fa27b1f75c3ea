"""A marked tree as a scenario of its own: the student's shape, with the right numbers and what was left out."""

from __future__ import annotations

from probtree.grade.trees.branch import MarkedBranch, Pairing
from probtree.model.expressions import Path, Step, Taken
from probtree.model.scenario import DrawnFork, Fork, Scenario, Stage
from probtree.notation import plain
from probtree.notation.nodes import joined
from probtree.numbers import Number


def corrected(exercise: Scenario, forks: list[Pairing]) -> tuple[Scenario, dict[Path, MarkedBranch]]:
    """The scenario, and the branch at the end of each of its paths."""
    shown = _with_ancestors(forks)
    positions = {fork: position for position, fork in enumerate(shown)}
    headings: dict[int, dict[str, None]] = {}
    outcomes: dict[int, dict[str, str]] = {}  # with their labels
    paths: dict[MarkedBranch | None, Path] = {None: ()}
    drawn = []
    for fork in shown:
        step = Step(fork.depth - 1)
        is_known = fork.level == exercise.step_name(fork.step)
        headings.setdefault(step.stage, {})[exercise.heading(fork.step) if is_known else fork.level] = None
        names: dict[str, None] = {}
        for branch in fork.branches:
            is_single = len(branch.outcomes) == 1
            name = branch.outcomes[0] if is_single else branch.name
            label = exercise.label(fork.step, name) if is_single else name
            if branch.goes_on or (branch.next and branch.next not in positions):
                name, label = f"{name}\u00a0…", f"{label}\u00a0…"
            while name in names:  # a stray name that is also a missing outcome's
                name += " "
            names[name] = None
            outcomes.setdefault(step.stage, {})[name] = label
            paths[branch] = (*paths[fork.parent], Taken(step, name))
        children = tuple(positions.get(branch.next) if branch.next else None for branch in fork.branches)
        drawn.append(DrawnFork(step, Fork(tuple(names), tuple(map(_number, fork.branches))), children))
    stages = tuple(Stage(f"Level {level}", tuple(outcomes[level])) for level in headings)
    labels: dict[tuple[str, str | None], str] = {}
    for level, stage in enumerate(stages):
        labels |= {(stage.name, None): plain(joined("or", headings[level]), exercise.conventions)}
        labels |= {(stage.name, name): label for name, label in outcomes[level].items()}
    scenario = Scenario(stages, tuple(drawn), tuple(map(Step, headings)), labels=labels)
    scenario = scenario._replace(
        title=exercise.title, source=exercise.source, conventions=exercise.conventions
    )
    return scenario, {path: branch for branch, path in paths.items() if branch}


def _with_ancestors(forks: list[Pairing]) -> list[Pairing]:
    wanted: set[Pairing] = set()
    for fork in reversed(forks):
        if fork.is_listed or fork in wanted:
            wanted.update([fork, fork.parent.fork] if fork.parent else [fork])
    return [fork for fork in forks if fork in wanted]


def _number(branch: MarkedBranch) -> Number:
    """Beside a student's fraction, a derived number reads best as a fraction too."""
    is_fraction = branch.answer is not None and branch.answer.power is None
    return branch.right._replace(style="fraction") if is_fraction and not branch.right.typed else branch.right
