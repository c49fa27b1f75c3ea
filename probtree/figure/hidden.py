"""The numbers that a figure with blanks must not print: unknowns, what depends on them, and answers."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.model.expressions import Event, Measure, Path, Variable, asks_probability, contains
from probtree.model.forks import closed, open_forks
from probtree.model.scenario import Amount, Fork, OpenFork, Scenario, VaryingFork
from probtree.numbers import Number
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.solve.unknowns.direct import with_stated_branches
from probtree.solve.unknowns.forks import with_rest

_ENDLESS_URN = 400  # of each kind: enough for a loop of draws to be drawn as endless


class Unknowns:
    """What the exercise leaves open. A fact that simply states a branch gives that branch."""

    def __init__(self, scenario: Scenario) -> None:
        stated = scenario.stated
        self._given = with_stated_branches(stated, stated.facts)[0] if stated else None
        self._forks = open_forks(self._given) if self._given else {}
        sites = self._given.sites() if self._given else []
        self.branches = {  # by stage and outcome
            (sites[fork_id].step.stage, outcome)
            for fork_id, fork in self._forks.items()
            for outcome in _open_outcomes(fork)
        } | {
            (step.stage, outcome)
            for step, fork, _, _ in sites
            if isinstance(fork, VaryingFork) and contains(fork.amounts, Variable)
            for outcome in fork.outcomes
        }
        self.in_payoff = any(
            contains(payment.amount, Variable | Measure) for payment in scenario.as_stated.payoff
        )

    def masked(self, solver: Solver) -> Solver:
        """The tree with arbitrary values for its unknown branches, where its shape would give the real ones away.

        An urn that runs out lacks branches, and so does a reordered tree after a probability of 0.
        """
        given, scenario = self._given, solver.scenario
        if not (given and self.branches and _may_lack_branches(scenario)):
            return solver
        if solver.condition or solver.shown_scenario is not scenario:
            return solver  # already conditioned or reordered
        with suppress(ProbtreeError):  # the file may have no fork for the paths that this adds
            forks = {slot: _with_any_values(fork, _most_draws(given)) for slot, fork in self._forks.items()}
            filled = given.with_forks(forks)._replace(stated=scenario.stated, solved=scenario.solved)
            return Solver(filled._replace(constants=scenario.constants, payoff=scenario.payoff))
        return solver


class Answers:
    """The numbers that answer a scenario's questions."""

    def __init__(self, solver: Answerer) -> None:
        # Each with the event that it is the probability of, if the question asks for just that.
        self._events: dict[Fraction, list[Event | None]] = {}
        for question in solver.scenario.questions:
            with suppress(ProbtreeError):
                query, value, _ = solver.answer(question.ask, question.place)
                asked = query.expression
                event = asked.of.event if asks_probability(asked) else None
                for number in value.values() if isinstance(value, dict) else [value]:
                    if isinstance(number, Fraction):
                        self._events.setdefault(number, []).append(event)

    def __contains__(self, value: Fraction) -> bool:
        return value in self._events

    def is_branch(self, solver: Solver, path: Path, p: Number) -> bool:
        """Whether the path's last branch is an answer, and not merely equal to one."""
        return any(
            p.typed is None if event is None else solver.probability_after(path, event) == 1
            for event in self._events.get(p.value, ())
        )


def _open_outcomes(fork: OpenFork) -> list[str]:
    amounts = dict(zip(fork.outcomes, with_rest(fork).amounts, strict=True))
    if all(isinstance(amount, Number) or amount == "rest" for amount in amounts.values()):
        return []
    return [name for name in amounts if fork.kind != "branches" or not isinstance(amounts[name], Number)]


def _most_draws(scenario: Scenario) -> int:
    return max((s.most_steps or _ENDLESS_URN for s in scenario.stages if not s.replace), default=1)


def _may_lack_branches(scenario: Scenario) -> bool:
    draws = _most_draws(scenario)
    return any(
        min(fork.counts or [draws]) < draws or not all(p.value for p in fork.probabilities)
        for fork in scenario.forks()
        if isinstance(fork, Fork)
    )


def _with_any_values(fork: OpenFork, count: int) -> Fork:
    given = [amount.value for amount in fork.amounts if isinstance(amount, Number)]
    pairs = list(zip(fork.outcomes, fork.amounts, strict=True))
    derived = frozenset(o for o, amount in pairs if fork.kind != "branches" or not isinstance(amount, Number))
    value = Fraction(1 - sum(given), len(derived) or 1) if fork.kind == "branches" else Fraction(count)
    amounts: tuple[Amount, ...] = tuple(
        a if isinstance(a, Number) else Number(value, "whole") for a in fork.amounts
    )
    if not _open_outcomes(fork):
        amounts = with_rest(fork).amounts
    return closed(fork._replace(amounts=amounts))._replace(derived=derived)
