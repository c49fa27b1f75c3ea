"""Faults of a scenario that show only along its paths: unmatched paths, idle keys, empty urns, endless loops."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from typing import Any

from probtree.errors import Problems, ProbtreeError, located
from probtree.model.expressions import ALWAYS
from probtree.model.scenario import Scenario
from probtree.solve.engine.limits import MAX_LOOP_STATES
from probtree.solve.engine.machine import Machine
from probtree.solve.engine.measurement import Probe
from probtree.solve.engine.process import StagedProcess
from probtree.solve.engine.state_graph import NoKeyMatches, Reach
from probtree.solve.engine.walk import Walk
from probtree.solve.engine.watchers import Constant


def survey(scenario: Scenario, process: StagedProcess) -> None:
    last = max((machine.index for machine in process.machines if _can_go_wrong(machine)), default=None)
    if last is None:
        return
    machines = process.machines[: last + 1]
    problems = Problems()
    idle = [(m.index, rule) for m in machines for rule, entry in enumerate(m.stage.rules) if entry.text]
    try:
        with located(machines[-1].stage.place):
            idle = _unused(idle, machines, process, "possible")
    except NoKeyMatches as error:
        hint = "add a key for it, or 'otherwise'; 'stop' ends a path and 'skip' passes the stage by"
        path = _unmatched_path(scenario, process, error.stage)
        problems.add(error.message.replace("some paths", path), machines[error.stage].stage.place, hint)
    with suppress(
        ProbtreeError
    ):  # impossible paths may have endless states; their keys get the benefit of the doubt
        for stage, index in idle and _unused(idle, machines, process, "drawn"):
            rule = scenario.stages[stage].rules[index]
            hint = "an earlier key always matches first, or no path leads here; remove it or move it up"
            problems.add(f"no path can select the key '{rule.text}'", rule.place, hint)
    problems.raise_any()


def _can_go_wrong(machine: Machine) -> bool:
    stage = machine.stage
    has_keys = len(stage.rules) > 1 or stage.rules[0].condition != ALWAYS
    return has_keys or stage.most_steps is None or machine.keeps_draws or bool(machine.twins)


def _unused(
    rules: list[tuple[int, int]], machines: list[Machine], process: StagedProcess, reach: Reach
) -> list[tuple[int, int]]:
    probe = Probe(Constant(True), Constant(True))
    walk = Walk(machines, probe, reach, stop_early=False)
    walk.run(*process.start, probe.start)
    return [(stage, rule) for stage, rule in rules if rule not in walk.rules_used.get(stage, ())]


def _unmatched_path(scenario: Scenario, process: StagedProcess, stage: int) -> str:
    """A shortest possible path that reaches the stage and matches no key, in words."""
    pending: deque[tuple[Any, tuple[str, ...]]] = deque([(process.start, ())])
    seen = {process.start}
    while pending and len(seen) < MAX_LOOP_STATES:
        state, path = pending.popleft()
        at, rule = process.next_rule(state)
        if at is not None and at.stage == stage and rule is None:
            return f"the path {', '.join(path)}" if path else "the start, where no step has been taken"
        if split := process.split(state):
            for outcome, p, following in zip(
                split.fork.outcomes, split.fork.probabilities, split.states, strict=True
            ):
                if p.value and following not in seen:
                    seen.add(following)  # type: ignore[arg-type]
                    shown = path if len(path) < 6 else ("…", *path[-4:])
                    pending.append((following, (*shown, f"{scenario.step_name(split.step)} = {outcome}")))
    return "some paths"
