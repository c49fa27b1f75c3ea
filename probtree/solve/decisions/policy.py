"""The best policy: as forks that the ordinary solver can walk, and as a list of cases for people."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any, Generic, NamedTuple, TypeVar

from probtree.errors import ProbtreeError
from probtree.model.expressions import (
    ALWAYS,
    NONE,
    Aggregate,
    Compare,
    Event,
    Is,
    Path,
    Relation,
    Step,
    Taken,
    all_of,
)
from probtree.model.scenario import Fork, Scenario, VaryingFork
from probtree.notation import plain
from probtree.numbers import Number
from probtree.query import Names
from probtree.query.printer import Printer
from probtree.solve.answers import PolicyCase
from probtree.solve.decisions.rollback import Node, Rollback, all_taken, is_taken
from probtree.solve.interventions import certain, with_one_branch
from probtree.solve.traversal import traverse

_FEW_CASES = 24  # each is then listed with all that is known in it
_MOST_VISITS = 200_000

_Subject = Step | Aggregate
_Known = tuple[Any, ...]  # the branches of a path, or each subject's outcome or number
_Place = TypeVar("_Place")
_Found = TypeVar("_Found")


class Survey(NamedTuple, Generic[_Place, _Found]):
    """A graph of what is known, and what to note at each place in it."""

    root: _Place
    branches: Callable[[_Place], Iterable[tuple[Taken, _Place]]]
    finding: Callable[[_Place], tuple[Step, _Found] | None]


def under_policy(rollback: Rollback) -> Scenario:
    """The scenario with the first best option as the only branch of each decision."""
    scenario = rollback.scenario
    if not scenario.drawn:
        forks = {
            fork_id: VaryingFork(
                "branches",
                fork.outcomes,
                (),
                fork.place,
                style="whole",
                function=partial(_fork_at, rollback, step.stage, fork),
                memory=(rollback.root, partial(_after, rollback)),
            )
            for fork_id, (step, fork, _, _) in enumerate(scenario.sites())
            if isinstance(fork, Fork) and fork.is_decision
        }
        return scenario.with_forks(forks)
    drawn = list(scenario.drawn)
    nodes: dict[int | None, Node | None] = {0: rollback.root}
    for index, (step, fork, children) in enumerate(scenario.drawn):
        for outcome, child in zip(fork.outcomes, children, strict=True):
            nodes[child] = _after(rollback, nodes[index], step.stage, outcome)
        if isinstance(fork, Fork) and fork.is_decision:
            chosen = _fork_at(rollback, step.stage, fork, nodes[index])
            drawn[index] = with_one_branch(drawn[index], chosen.outcomes[0])._replace(fork=chosen)
    return scenario._replace(drawn=tuple(drawn)).without_forks(())


def _at_stage(rollback: Rollback, node: Node | None, stage: int) -> Node | None:
    """Past the steps that this path turns out not to take. None on an impossible path."""
    while node and (step := rollback.opened(node).step) and step.stage != stage:
        node = node.branches[NONE].node if NONE in node.branches else None
    return node


def _after(rollback: Rollback, node: Node | None, stage: int, outcome: str) -> Node | None:
    if stage not in rollback.hidden:
        node = _at_stage(rollback, node, stage)
        return node.branches[outcome].node if node and outcome in node.branches else None
    return node


def _fork_at(rollback: Rollback, stage: int, fork: Fork, node: Node | None) -> Fork:
    options = fork.outcomes
    if (node := _at_stage(rollback, node, stage)) and node.is_decision:
        options = rollback.solved(node).best
    return certain(options[0], fork)._replace(is_decision=False)


def _taken(node: Node) -> Iterator[tuple[Taken, Node]]:
    """The branches that the policy follows, as long as a decision may come."""
    if node.step and (node.has_decision_ahead or not node.is_settled):
        for outcome in node.best[:1] or node.branches:
            yield Taken(node.step, outcome), node.branches[outcome].node


def policy_of(rollback: Rollback) -> list[PolicyCase]:
    """By whole paths if they are few and short, and else by the least that tells the choices apart."""

    def choice(node: Node) -> tuple[Step, tuple[str, ...]] | None:
        return (node.step, node.best) if node.step and node.is_decision else None

    scenario, survey = rollback.scenario, Survey(rollback.root, _taken, choice)
    paths = _cases(scenario, survey, (), lambda path, taken: (*path, taken), 100 * _FEW_CASES)
    is_many = (
        paths is None
        or sum(map(len, paths.values())) > _FEW_CASES
        or any(step.position > 2 for step in paths)
    )
    if is_many and (rows := shortest_cases(rollback, survey)) is not None:
        return _named(scenario, rows)
    if paths is None:
        raise ProbtreeError(
            "this policy has too many cases to list", hint="ask about one, as in P(OPTION | CASE)"
        )
    return _named(
        scenario,
        ((step, path_event(scenario, path), best) for step in paths for path, best in paths[step].items()),
    )


def path_event(scenario: Scenario, path: Path) -> Event:
    return all_taken(scenario, (taken for taken in path if taken.outcome != NONE))


def shortest_cases(
    rollback: Rollback, survey: Survey[_Place, _Found]
) -> list[tuple[Step, Event, _Found]] | None:
    """What is found at each step, by the latest outcomes, or else by sums and counts too. None if they do not tell."""
    scenario, (latest, tallies) = rollback.scenario, _subjects(rollback)
    for subjects in (latest, [*latest, *tallies]):
        start = tuple(NONE if isinstance(subject, Step) else 0 for subject in subjects)
        cases = _cases(scenario, survey, start, partial(_learnt, scenario, subjects), _MOST_VISITS)
        if cases is not None:
            return [row for step in cases for row in _shortened(scenario, step, subjects, cases[step])]
    return None


def _named(scenario: Scenario, rows: Iterable[tuple[Step, Event, tuple[str, ...]]]) -> list[PolicyCase]:
    printer = Printer(Names(scenario))
    return [
        PolicyCase(
            scenario.step_name(step),
            "" if known == ALWAYS else plain(printer.expression(known), scenario.conventions),
            best,
            step,
            known,
        )
        for step, known, best in rows
    ]


def _cases(
    scenario: Scenario,
    survey: Survey[_Place, _Found],
    start: _Known,
    learn: Callable[[_Known, Taken], _Known],
    most: int,
) -> dict[Step, dict[_Known, _Found]] | None:
    """None if they are too many, or if what is learnt does not settle what is found."""

    def following(visit: tuple[_Place, _Known]) -> Iterator[tuple[_Place, _Known]]:
        place, known = visit
        return ((after, learn(known, taken)) for taken, after in survey.branches(place))

    cases: dict[Step, dict[_Known, _Found]] = {}
    for count, (place, known) in enumerate(
        traverse((survey.root, start), following, key=lambda visit: visit)
    ):
        if count > most:
            return None
        if finding := survey.finding(place):
            step, found = finding
            if cases.setdefault(step, {}).setdefault(known, found) != found:
                return None
    return {step: cases[step] for step in sorted(cases, key=scenario.rank_of)}


def _subjects(rollback: Rollback) -> tuple[list[_Subject], list[_Subject]]:
    """The latest step of each visible stage; and of each that repeats, its sum or else its counts."""
    latest: list[_Subject] = []
    tallies: list[_Subject] = []
    for index, stage in enumerate(rollback.scenario.stages):
        if index in rollback.hidden:
            continue
        latest.append(Step(index, -1 if stage.repeats else 1))
        if stage.repeats and stage.is_numeric:
            tallies.append(Aggregate("sum", index, frozenset(stage.outcomes)))
        elif stage.repeats:
            tallies += [Aggregate("count", index, frozenset([o])) for o in reversed(stage.outcomes)]
    return latest, tallies


def _learnt(scenario: Scenario, subjects: Sequence[_Subject], known: _Known, taken: Taken) -> _Known:
    (stage, _), outcome = taken

    def after(subject: _Subject, value: Any) -> Any:
        if subject.stage != stage or outcome == NONE:
            return value
        if isinstance(subject, Step):
            return outcome
        is_sum = subject.op == "sum"
        return value + (scenario.stages[stage].values[outcome] if is_sum else outcome in subject.outcomes)

    return tuple(map(after, subjects, known))


def _shortened(
    scenario: Scenario, step: Step, subjects: Sequence[_Subject], choices: dict[_Known, _Found]
) -> Iterator[tuple[Step, Event, _Found]]:
    """Without the subjects that no choice depends on, and with the cases joined that differ only in the last."""
    kept: list[_Subject] = []
    for subject in subjects:
        at, fewer = len(kept), dict[_Known, _Found]()
        if all(fewer.setdefault(k[:at] + k[at + 1 :], best) == best for k, best in choices.items()):
            choices = fewer
        else:
            kept.append(subject)
    if not kept:
        yield step, ALWAYS, choices[()]
        return
    groups: dict[_Known, dict[Any, _Found]] = {}
    for (*others, last), best in choices.items():
        groups.setdefault(tuple(others), {})[last] = best
    for common, bests in groups.items():
        facts = [_equals(scenario, subject, value) for subject, value in zip(kept, common, strict=False)]
        for event, best in _joined(scenario, kept[-1], bests):
            yield step, all_of([*facts, event]), best


def _equals(scenario: Scenario, subject: _Subject, value: Any) -> Event:
    if isinstance(subject, Step):
        return is_taken(scenario, Taken(subject, value))
    return Compare("=", subject, Number(Fraction(value)))


def _joined(
    scenario: Scenario, subject: _Subject, bests: Mapping[Any, _Found]
) -> Iterator[tuple[Event, _Found]]:
    """Outcomes with one choice as a set, and neighbouring numbers as a range."""
    if len(set(bests.values())) == 1:
        yield ALWAYS, next(iter(bests.values()))
    elif isinstance(subject, Step):
        for best in dict.fromkeys(bests.values()):
            if outcomes := frozenset(o for o in bests if bests[o] == best and o != NONE):
                yield Is(subject, outcomes), best
        if NONE in bests:
            yield _equals(scenario, subject, NONE), bests[NONE]
    else:
        for best, run in groupby(sorted(bests), bests.__getitem__):
            low, *rest = run
            ends: list[tuple[Relation, Fraction, Fraction]] = [(">=", low, min(bests))]
            ends.append(("<=", max([low, *rest]), max(bests)))
            bounds = (Compare(op, subject, Number(Fraction(end))) for op, end, last in ends if end != last)
            yield all_of(bounds) if rest else _equals(scenario, subject, low), best
