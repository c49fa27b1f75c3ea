"""A scenario with some of its steps set from outside."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import MINUS_ONE, ONE
from probtree.model.expressions import (
    LAST,
    NONE,
    WHOLE,
    Aggregate,
    Arithmetic,
    Clause,
    Compare,
    Do,
    Event,
    InOrder,
    Is,
    Not,
    Pattern,
    Step,
    Taken,
    all_of,
    conjuncts,
)
from probtree.model.scenario import AnyFork, DrawnFork, Fork, Rule, Scenario, Stage, VaryingFork
from probtree.numbers import Number


def intervened(scenario: Scenario, setting: Clause) -> Scenario:
    """A step is set wherever it is taken, and a decision wherever it has that option."""
    for step, outcome in (
        t for part in conjuncts(setting.event) for t in _steps_set(scenario, part, setting)
    ):
        for other, own in scenario.interventions:
            overlaps = other.stage == step.stage and (
                other == step or WHOLE in (other.position, step.position)
            )
            if overlaps and own != outcome:
                raise ProbtreeError(f"{scenario.step_name(step)} cannot be set to both {own} and {outcome}")
        if Taken(step, outcome) not in scenario.interventions:
            scenario = (_set_in_drawn if scenario.drawn else _set_in_stage)(scenario, step, outcome)
            scenario = scenario._replace(interventions=(*scenario.interventions, Taken(step, outcome)))
    settings = (Do(Clause(part, "")) for part in conjuncts(setting.event))
    return scenario._replace(settings=tuple(dict.fromkeys((*scenario.settings, *settings))))


def certain(outcome: str, fork: AnyFork) -> Fork:
    return Fork((outcome,), (ONE,), place=fork.place, is_decision=isinstance(fork, Fork) and fork.is_decision)


def with_one_branch(drawn: DrawnFork, outcome: str) -> DrawnFork:
    child = drawn.children[drawn.fork.outcomes.index(outcome)]
    return DrawnFork(drawn.step, certain(outcome, drawn.fork), (child,))


def _steps_set(scenario: Scenario, event: Event, setting: Clause) -> Iterator[Taken]:
    picked: list[tuple[Step, frozenset[str]]] = []
    match event:
        case Is(step, outcomes):
            picked = [(step, outcomes)]
        case Not(Is(step, outcomes)) if step.stage != LAST:
            picked = [(step, frozenset(scenario.stages[step.stage].outcomes) - outcomes)]
        case Pattern("all", stage, outcomes):
            picked = [(scenario.whole_stage(stage), outcomes)]
        case InOrder(stage, sequence):
            picked = [(Step(stage, position), each) for position, each in enumerate(sequence, 1)]
    if not picked or any(len(outcomes) != 1 or step.position < 0 for step, outcomes in picked):
        raise ProbtreeError(
            f"'{setting.text}' does not set each step to one outcome",
            hint="write it like do(Plan = test), do(Draw[2] = red) or do(all(red))",
        )
    return (Taken(step, min(outcomes)) for step, outcomes in picked)


def _set_in_drawn(scenario: Scenario, step: Step, outcome: str) -> Scenario:
    own = [
        index
        for index, (at, _, _) in enumerate(scenario.drawn)
        if at.stage == step.stage and step.position in (WHOLE, at.position)
    ]
    having = [index for index in own if outcome in scenario.drawn[index].fork.outcomes]
    rivals = {other for index in having for other in scenario.drawn[index].fork.outcomes} - {NONE}
    drawn = list(scenario.drawn)
    for index in own:
        at, fork, children = drawn[index]
        if index in having:
            drawn[index] = with_one_branch(drawn[index], outcome)
        elif rivals.intersection(fork.outcomes) and not (isinstance(fork, Fork) and fork.is_decision):
            if any(children):
                raise ProbtreeError(
                    f"this fork has no branch {outcome}, so the tree does not say what would follow it",
                    fork.place,
                    "add it with p: 0",
                )
            drawn[index] = DrawnFork(at, certain(outcome, fork), (None,))
    return scenario._replace(drawn=tuple(drawn)).without_forks(())


def _set_in_stage(scenario: Scenario, step: Step, outcome: str) -> Scenario:
    stage = scenario.stages[step.stage]
    is_one_of_several = stage.repeats and step.position != WHOLE
    if is_one_of_several and not stage.replace:
        stage = _with_counts_spelt_out(stage, step.stage)
    rules: list[Rule] = []
    for rule in stage.rules:
        fork = rule.fork
        if isinstance(fork, str) or (
            isinstance(fork, Fork) and fork.is_decision and outcome not in fork.outcomes
        ):
            rules.append(rule)
        elif is_one_of_several:
            condition = all_of([_is_due(scenario, step), rule.condition])
            rules += [rule._replace(condition=condition, fork=certain(outcome, fork)), rule]
        else:
            rules.append(rule._replace(fork=certain(outcome, fork)))
    stages = list(scenario.stages)
    stages[step.stage] = stage._replace(rules=tuple(rules))
    return scenario._replace(stages=tuple(stages))


def _is_due(scenario: Scenario, step: Step) -> Event:
    """That the step is its stage's next, which the count of a stage that every round takes can tell."""
    for index in scenario.round_of(step.stage):
        stage = scenario.stages[index]
        forks = [rule.fork for rule in stage.rules]
        if not any(f == "skip" and stage.round if isinstance(f, str) else NONE in f.outcomes for f in forks):
            taken = Fraction(step.position - (index >= step.stage))
            return Compare("=", Aggregate("count", index, frozenset(stage.outcomes)), Number(taken))
    raise ProbtreeError(f"cannot set {scenario.step_name(step)} alone, since earlier steps may be left out")


def _with_counts_spelt_out(stage: Stage, index: int) -> Stage:
    """So that a draw which is set from outside also leaves the urn."""
    rule, *others = stage.rules
    urn = rule.fork
    if others or not (isinstance(urn, Fork) and urn.counts):
        raise ProbtreeError(f"cannot set one draw of {stage.name} alone, since the path decides its urn")
    amounts = tuple(
        Arithmetic(
            "+",
            (Number(Fraction(n)), Arithmetic("*", (MINUS_ONE, Aggregate("count", index, frozenset([name]))))),
        )
        for name, n in zip(urn.outcomes, urn.counts, strict=True)
    )
    varying = VaryingFork("urn", urn.outcomes, amounts, urn.place, (urn.place,) * len(amounts), urn.typed)
    return stage._replace(rules=(rule._replace(fork=varying),), replace=True)
