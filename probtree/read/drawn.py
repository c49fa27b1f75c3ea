"""A tree given as drawn, or by its `events` alone."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from probtree.model.expressions import Step
from probtree.model.scenario import EMPTY, AnyFork, BranchId, DrawnFork, Fork, OpenFork, Scenario, Stage
from probtree.query.complements import complemented
from probtree.read.decisions import branch_payments, options_in, read_hidden
from probtree.read.forks import Context, ForkReader, respelt, stage_of
from probtree.read.forks.pitfalls import looks_like_a_row, row_without_outcomes
from probtree.read.nodes import DocumentNode

MAX_EVENTS = 8

LEVEL_KEYS = ("name", "step", "outcomes", "hidden")
BRANCH_KEYS = ("p", "then", "payoff")


class _Level(NamedTuple):
    """`Draw[2]` is position 2 of the stage Draw; a stage that does not repeat has no position."""

    name: str
    stage: str
    position: int | None
    outcomes: list[str]
    node: DocumentNode
    fields: Mapping[str, DocumentNode] = EMPTY


def read_tree(fields: dict[str, DocumentNode], context: Context) -> Scenario:
    tree = fields["tree"]
    levels = (
        [_level(item, context) for item in fields["stages"].items("'stages'")] if "stages" in fields else []
    )
    readers: dict[str, ForkReader] = {}
    forks: list[tuple[int, AnyFork, tuple[int | None, ...]]] = []
    payoffs: dict[BranchId, DocumentNode] = {}
    pending = deque([(tree, 0)])
    while pending:
        node, depth = pending.popleft()
        if depth == len(levels):
            levels.append(_Level(f"Stage {depth + 1}", f"Stage {depth + 1}", None, [], tree))
        if levels[depth].stage not in readers:
            readers[levels[depth].stage] = ForkReader(context, levels[depth].outcomes)
        fork, branches = _read_fork(node, readers[levels[depth].stage])
        read_hidden(levels[depth].fields, isinstance(fork, Fork) and fork.is_decision)
        payoffs |= {BranchId(len(forks), i): b["payoff"] for i, b in enumerate(branches) if "payoff" in b}
        children = []
        for then in (branch.get("then") for branch in branches):
            children.append(None if then is None else len(forks) + 1 + len(pending))
            if then is not None:
                pending.append((then, depth + 1))
        forks.append((depth, fork, tuple(children)))
    for level in levels[forks[-1][0] + 1 :]:  # one that no path reaches is known by its outcomes alone
        if not level.outcomes:
            raise level.node.error(
                f"'stages' names {len(levels)} levels, but the tree has {forks[-1][0] + 1}"
            )
        readers.setdefault(level.stage, ForkReader(context, level.outcomes))
    order, rounds = _chronology(fields.get("chronology"), list(readers))
    spellings = {name: reader.spellings() for name, reader in readers.items()}
    stages = tuple(
        _stage([level for level in levels if level.stage == name], spellings[name]) for name in order
    )
    stages = _in_rounds(stages, rounds)
    steps = tuple(Step(order.index(level.stage), level.position or 1) for level in levels)
    drawn = tuple(
        DrawnFork(steps[depth], respelt(fork, spellings[levels[depth].stage]), children)
        for depth, fork, children in forks
    )
    scenario = Scenario(stages, _as_frequencies(drawn) or drawn, steps)
    return scenario._replace(payoff=tuple(branch_payments(scenario, payoffs, context)))


def _as_frequencies(drawn: tuple[DrawnFork, ...]) -> tuple[DrawnFork, ...] | None:
    """The forks with their numbers so marked, if each one splits the count on the branch before it."""
    marked = list(drawn)
    for _, fork, children in drawn:
        if not isinstance(fork, Fork) or fork.is_decision:
            return None
        for p, child in zip(fork.probabilities, children, strict=True):
            if child is not None and isinstance(after := drawn[child].fork, Fork):
                if any(later.denominator != p.value * p.denominator for later in after.probabilities):
                    return None
                splits = tuple(later._replace(splits_count=True) for later in after.probabilities)
                marked[child] = drawn[child]._replace(fork=after._replace(probabilities=splits))
    return tuple(marked)


def _read_fork(node: DocumentNode, reader: ForkReader) -> tuple[AnyFork, list[dict[str, DocumentNode]]]:
    """The fork, and the keys of each of its branches."""
    if options := options_in(node):
        return _read_decision(options, reader)
    if not node.holds_pairs:
        if not reader.declared and looks_like_a_row(node):
            raise row_without_outcomes(node)
        fork = reader.read("branches", node)
        return fork, [{}] * len(fork.outcomes)
    problems = reader.context.problems
    entries, following = {}, []
    for name, (key, value) in node.entries("this fork", problems).items():
        branch = (
            value.fields(f"the branch '{name}'", BRANCH_KEYS, problems)
            if value.kind == "mapping"
            else {"p": value}
        )
        if "p" not in branch and not reader.context.any_sum:
            problems.add(
                f"the branch '{name}' has no 'p'",
                key.place,
                "write p: PROBABILITY, and then: {…} for what follows; options go under the key 'decision'",
            )
        entries[name] = (
            key,
            branch.get("p", DocumentNode("text", "" if reader.context.any_sum else "unknown")),
        )
        following.append(branch)
    return reader.context.fork(reader.of_entries("branches", node, entries)), following


def _read_decision(node: DocumentNode, reader: ForkReader) -> tuple[Fork, list[dict[str, DocumentNode]]]:
    if not node.holds_pairs:
        fork = reader.decision(node)
        return fork, [{}] * len(fork.outcomes)
    entries, branches = node.entries("'decision'", reader.context.problems), list[dict[str, DocumentNode]]()
    if not entries:
        raise node.error("this decision has no options")
    for name, (_, value) in entries.items():
        for key, inner in value.pairs("an option") if value.kind == "mapping" else ():
            if key.word not in BRANCH_KEYS and (inner.kind == "mapping" or len(value.children) > 2):
                hint = f"the fork that follows it goes under 'then': {name}: {{then: {{{key.value}: …}}}}"
                raise key.error(f"the option '{name}' takes 'payoff' and 'then', not '{key.value}'", hint)
        if value.kind != "mapping" and not value.is_empty:
            raise value.error(
                f"the option '{name}' takes 'payoff' and 'then'",
                f"write {name}: {{payoff: {value.value or 10}}}",
            )
        branches.append(
            {}
            if value.is_empty
            else value.fields(f"the option '{name}'", BRANCH_KEYS, reader.context.problems)
        )
        if "p" in branches[-1]:
            raise branches[-1]["p"].error(f"'{name}' is an option, so it has no probability", "remove 'p'")
    return reader.decision(node, list(entries)), branches


def _level(node: DocumentNode, context: Context) -> _Level:
    what = "a level of 'tree'"
    fields = node.fields(what, LEVEL_KEYS, context.problems) if node.kind == "mapping" else {"name": node}
    if "name" not in fields:
        raise node.error(f"{what} needs a 'name'")
    name = fields["name"].text("a level's name")
    step = re.fullmatch(
        r"(.*\S)\s*\[([1-9]\d{0,3})\]", fields["step"].text("'step'") if "step" in fields else name
    )
    if "step" in fields and not step:
        raise fields["step"].error("'step' names a step of a repeated stage", "write it like Draw[2]")
    outcomes = context.outcomes(fields.get("outcomes"))
    return _Level(name, step[1] if step else name, int(step[2]) if step else None, outcomes, node, fields)


def _stage(levels: list[_Level], spellings: dict[str, str]) -> Stage:
    stage = stage_of(levels[0].stage, spellings, levels[0].node)
    hidden = {read_hidden(level.fields, False) or False for level in levels}
    if len(hidden) > 1:
        raise levels[-1].node.error(f"either all the steps of {stage.name} are hidden, or none")
    stage = stage._replace(hidden=hidden.pop())
    names = {level.position: level.name for level in levels}
    if len(names) < len(levels) or (None in names and len(names) > 1):
        raise levels[-1].node.error(
            f"two levels are named {stage.name}", f"number them: {stage.name}[1], {stage.name}[2]"
        )
    if None in names:
        return stage
    most = max(filter(None, names))
    own = tuple(names.get(position, f"{stage.name}[{position}]") for position in range(1, most + 1))
    has_own = any(name != f"{stage.name}[{position}]" for position, name in enumerate(own, 1))
    return stage._replace(repeats=True, most_steps=most, step_names=own if has_own else ())


def _chronology(node: DocumentNode | None, stages: list[str]) -> tuple[list[str], list[range]]:
    """The stages in the order in which they happen, and those that an inner list makes a round."""
    if node is None:
        return stages, []
    order, rounds = list[str](), list[range]()
    for item in node.items("'chronology'"):
        if item.kind == "list":
            rounds.append(range(len(order), len(order) + len(item.children)))
        order += [name.text("a name in 'chronology'") for name in item.items("'chronology'")]
    if sorted(order) != sorted(stages):
        raise node.error("'chronology' must name each stage once", f"the stages are {', '.join(stages)}")
    return order, rounds


def _in_rounds(stages: tuple[Stage, ...], rounds: list[range]) -> tuple[Stage, ...]:
    marked = list(stages)
    for members in rounds:
        most = max((stages[index].most_steps or 1 for index in members), default=1)
        for index in members:
            marked[index] = stages[index]._replace(repeats=True, most_steps=most, round=members)
    return tuple(marked)


def read_events(node: DocumentNode, context: Context) -> Scenario:
    """Every branch is unknown. Fork `n` has its children at `2n + 1` and `2n + 2`."""
    names = context.names(node, "'events'")
    if len(names) > MAX_EVENTS:
        raise node.error(
            f"'events' takes at most {MAX_EVENTS} names", "for more, write 'stages' with 'unknown' branches"
        )
    if any(map(complemented, names)):
        raise node.error("each event brings its complement with it", "list the events without 'not'")
    stages = tuple(Stage(name, (name, f"¬{name}"), place=node.place) for name in names)
    drawn: list[DrawnFork] = []
    for index, stage in enumerate(stages):
        fork = OpenFork("branches", stage.outcomes, ("unknown", "rest"), node.place)
        for position in range(2**index - 1, 2 ** (index + 1) - 1):
            children = (2 * position + 1, 2 * position + 2) if index + 1 < len(stages) else (None, None)
            drawn.append(DrawnFork(Step(index), fork, children))
    return Scenario(stages, tuple(drawn), tuple(Step(index) for index in range(len(stages))))
