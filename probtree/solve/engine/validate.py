"""Faults of a scenario that show only along its paths: unmatched paths, idle keys, empty urns, endless loops."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from probtree.errors import Problems, ProbtreeError, located
from probtree.letters import has_positive_terms
from probtree.model.expressions import NONE, Aggregate, Arithmetic, RoundAggregate, nodes
from probtree.model.scenario import Fork, Scenario, VaryingFork
from probtree.numbers import Number
from probtree.solve.engine.limits import MAX_LOOP_STATES
from probtree.solve.engine.machine import DeadEnd, Machine, StageState
from probtree.solve.engine.measurement import Measurement
from probtree.solve.engine.process import StagedProcess
from probtree.solve.engine.state_graph import Reach
from probtree.solve.engine.varying import is_in_proportion
from probtree.solve.engine.walk import WeightedWalk
from probtree.solve.engine.watchers import Constant
from probtree.solve.traversal import traverse

_LONGEST_PATH = 6  # steps that an error shows

_Visit = tuple[StageState | None, tuple[str, ...]]  # a state, and the last steps before it in words


def validate(scenario: Scenario, process: StagedProcess) -> None:
    last = max((machine.stages[-1] for machine in process.machines if _can_go_wrong(machine)), default=None)
    if last is None:
        return
    machines = process.machines[: last + 1]
    problems = Problems()
    idle = [
        (m.index, rule) for m in dict.fromkeys(machines) for rule, entry in enumerate(m.rules) if entry.text
    ]
    if (used := process.network.rules_used(last)) is None:
        try:
            with located(machines[-1].stage.place):
                idle = _unused(idle, _used_on_possible_paths(machines, process))
        except DeadEnd as error:
            problems.record(_first_dead_end(scenario, process) or error)
    # Impossible paths may have endless states. Their keys are then taken to be in use.
    with suppress(ProbtreeError):
        for stage, index in idle and _unused(idle, used or _walk(machines, process, "drawn").rules_used):
            rule = machines[stage].rules[index]
            hint = "an earlier key always matches first, or no path leads here; remove it or move it up"
            problems.add(f"no path can select the key '{rule.text}'", rule.place, hint)
    problems.raise_any()


def _used_on_possible_paths(machines: list[Machine], process: StagedProcess) -> dict[int, set[int]]:
    walk = _walk(machines, process, "possible")
    for stage, _ in sorted(walk.urns_repeated):
        # Where some path has another urn, the equal one is a coincidence.
        if (stage, False) not in walk.urns_repeated:
            machine = machines[stage]
            used = walk.rules_used[machine.index] & machine.twins.keys()
            raise machine.same_urn(min(rule for rule in used if machine.stage_of(rule) == stage))
    return walk.rules_used


def _can_go_wrong(machine: Machine) -> bool:
    stage = machine.stage
    has_keys = any(rule.text or _may_be_invalid(rule.fork) for rule in machine.rules)
    return (
        has_keys
        or (stage.until is not None and any(map(_may_fail, nodes(stage.until))))
        or stage.times is not None
        or stage.most_steps is None
        or (machine.keeps_draws and any(_may_run_out(fork, stage.most_steps) for fork in machine.forks))
        or bool(machine.twins)
    )


def _may_be_invalid(fork: object) -> bool:
    """Weights such as `1 + count(red)` are valid on every path."""
    if not isinstance(fork, VaryingFork):
        return False
    signs = list(map(_least_sign, fork.amounts))
    return not is_in_proportion(fork) or -1 in signs or 1 not in signs


def _least_sign(amount: object) -> int:
    match amount:
        case Number(value):
            return 1 if has_positive_terms(value) else -1 if value else 0
        case Aggregate("count"):
            return 0
        case Arithmetic("+" | "*" as op, parts) if min(signs := list(map(_least_sign, parts))) >= 0:
            return max(signs) if op == "+" else min(signs)
    return -1


def _may_fail(node: object) -> bool:
    """Whether it may have no value, as a quotient has none at 0, or the highest of no steps."""
    safe = ("+", "*", "abs", "count", "sum", "distinct")
    return isinstance(node, Arithmetic | Aggregate | RoundAggregate) and node.op not in safe


def _may_run_out(fork: Fork | None, draws: int) -> bool:
    total = sum(fork.counts) if fork and fork.counts else draws
    return type(total) is not int or total < draws


def _walk(machines: list[Machine], process: StagedProcess, reach: Reach) -> WeightedWalk:
    measurement = Measurement(Constant(True), Constant(True))
    walk = WeightedWalk(machines, measurement, reach, explores=True)
    walk.run(process.start, measurement.start)
    return walk


def _unused(rules: list[tuple[int, int]], used: dict[int, set[int]]) -> list[tuple[int, int]]:
    return [(stage, rule) for stage, rule in rules if rule not in used.get(stage, ())]


def _first_dead_end(scenario: Scenario, process: StagedProcess) -> DeadEnd | None:
    """The error for a shortest possible path that has no rule; None if the search is too long."""

    def following(visit: _Visit) -> Iterator[_Visit]:
        state, words = visit
        if split := process.split(state):
            shown = words if len(words) < _LONGEST_PATH else ("…", *words[2 - _LONGEST_PATH :])
            for outcome, p, after in split.branches():
                if p.value and isinstance(after, StageState):
                    taken = f"{scenario.step_name(split.step)} = {outcome}"
                    yield after, words if split.fork.outcomes == (NONE,) else (*shown, taken)

    start: _Visit = process.start, ()
    for state, words in islice(traverse(start, following, key=lambda visit: visit[0]), MAX_LOOP_STATES):
        at, _ = process.next_rule(state)
        if at is not None and not process.split(state):
            path = f"the path {', '.join(words)}" if words else "the empty path, where no step has been taken"
            return process.machines[at.stage].dead_end(at.position, path)
    return None
