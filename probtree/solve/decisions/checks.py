"""Decision problems that would give a wrong answer without a word."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import combinations

from probtree.errors import Problems, ProbtreeError
from probtree.model.expressions import ALWAYS, Measure, Quantity, Step, When, contains
from probtree.model.scenario import Fork, Scenario
from probtree.solve.decisions.dependence import parents_of, stages_read, with_ancestors
from probtree.solve.solver import Solver


def refuse_unsolvable(scenario: Scenario) -> None:
    """What can be told without a walk."""
    decisions = [scenario.stages[index] for index in scenario.decision_stages()]
    if not scenario.payoff:
        raise ProbtreeError(
            f"{decisions[0].name} is a decision, but there is no payoff to decide by",
            decisions[0].place,
            f"add the amounts, as in payoff: {{{decisions[0].outcomes[0]}: 100}}",
        )
    for stage in decisions:
        if stage.most_steps is None:
            raise ProbtreeError(
                f"the decision {stage.name} is in a loop with no bound, which has no end to roll back from",
                stage.place,
                "add 'repeat' for the most rounds, such as repeat: 100",
            )
    for payment in scenario.payoff:
        if contains((payment.event, payment.amount), Measure):
            raise ProbtreeError(
                "the decisions depend on the payoff, so it cannot hold a query", payment.place
            )
    if scenario.drawn:
        reached = {step for step, _, _ in scenario.drawn}
        refuse_other_knowledge(scenario, [step for step in scenario.levels if step in reached])
    else:
        _require_hidden(scenario)


def refuse_idle_payments(solver: Solver, earned: Collection[Quantity]) -> None:
    """Branches of probability 0 count as paths, so that a sweep may reach 0. A saved tree ends at them."""
    forks = (fork for _, fork, _ in solver.scenario.drawn if isinstance(fork, Fork))
    if any(0 in fork.chances.values() for fork in forks):
        return
    problems = Problems()
    for event, amount, text, _, place in solver.scenario.payoff:
        is_typed = event != ALWAYS and text.lower() != "otherwise" and place
        if is_typed and When(event, amount) not in earned and not solver.could_hold_after((), event):
            problems.add(
                f"no path earns the payoff for '{text}'", place, "mend the event, or remove the line"
            )
    problems.raise_any()


def _require_hidden(scenario: Scenario) -> None:
    """A stage that both a test and the payoff depend on is most often what the test is for."""
    decisions, parents, stages = scenario.decision_stages(), parents_of(scenario), scenario.stages
    paying = stages_read(scenario, [scenario.total_payoff()], len(stages))
    faults: dict[int, tuple[int, int]] = {}
    for decision in decisions:
        end = scenario.round_of(decision).stop if stages[decision].most_steps != 1 else decision
        chance = [index for index in range(end) if index not in decisions]
        seen = [index for index in chance if index < decision and not stages[index].hidden]
        causes = with_ancestors(parents, paying, ends=[*seen, *decisions])
        for index in causes.intersection(chance):
            tests = [other for other in chance if index in parents[other]]
            if tests and stages[index].hidden is None:
                faults.setdefault(index, (decision, tests[0]))
    problems = Problems()
    for index, (decision, test) in sorted(faults.items()):
        problems.add(
            f"both {stages[test].name} and the payoff depend on {stages[index].name}: is it known when {stages[decision].name} is decided?",
            stages[index].place,
            "add 'hidden: true' if it is not, or 'hidden: false' if it is",
        )
    problems.raise_any()


def refuse_other_knowledge(scenario: Scenario, order: Sequence[Step]) -> None:
    """In this order of the steps, each decision must know just what it knows in time."""
    decisions, time_of, name = scenario.decision_stages(), scenario.time_of, scenario.step_name
    pairs = [(a, b) for a, b in combinations(order, 2) if time_of(a) > time_of(b)]
    faults = [
        (b, f"would let the decision {name(b)} see the future: {name(a)} comes after it")
        for a, b in pairs
        if b.stage in decisions
    ] + [
        (a, f"would keep {name(b)} from the decision {name(a)}, which knows it")
        for a, b in pairs
        if a.stage in decisions and not scenario.stages[b.stage].hidden
    ]
    for decision, fault in faults[:1]:
        known = sorted(order, key=scenario.time_known)
        hint = f"for the order in which things become known, write --order '{', '.join(map(name, known))}'"
        raise ProbtreeError(f"this order {fault}", scenario.stages[decision.stage].place, hint)
