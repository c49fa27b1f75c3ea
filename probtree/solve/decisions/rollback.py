"""Backward induction over merged beliefs: paths share a node where they have the same prospects."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from probtree.errors import ProbtreeError
from probtree.letters import has_letters
from probtree.model.arithmetic import calculate
from probtree.model.expressions import (
    ALWAYS,
    NONE,
    Arithmetic,
    Clause,
    Event,
    Is,
    Not,
    Path,
    Quantity,
    Step,
    Summary,
    Taken,
    When,
    all_of,
    varies,
)
from probtree.model.scenario import Scenario
from probtree.solve.decisions.beliefs import Belief, Beliefs, Possibility, in_letters, with_whole_path
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.measurement import Measurement, add_to
from probtree.solve.engine.moments import polynomial
from probtree.solve.engine.process import in_time_order
from probtree.solve.engine.watchers import Combination, Constant, Observed, is_missing
from probtree.solve.solver import Solver
from probtree.solve.utility import Utility

_LONG_END = 12  # steps after the last decision; more are left to the solver's shortcuts
_ZERO = Fraction(0)


class Goal(NamedTuple):
    """The mean to make greatest, or least if `sign` is -1. Paths outside `only` count as 0."""

    payoff: Quantity
    utility: Utility | None = None
    sign: int = 1
    only: Event = ALWAYS


class Branch(NamedTuple):
    p: Fraction  # 1 for an option
    node: Node


class Node:
    """What is known at some point. `value` leaves out the gains so far, so that they keep no paths apart."""

    def __init__(self, belief: Belief) -> None:
        self.belief = belief
        self.step: Step | None = None  # None at an end
        self.is_decision = False
        self.branches: dict[str, Branch] = {}
        self.is_opened = False
        self.value: Fraction | None = None
        self.best: tuple[str, ...] = ()
        self.has_decision_ahead = False


Offer = Callable[[Node], Sequence[str]]  # the options that may be taken


class Rollback:
    """`solver` is of the scenario with its decisions open."""

    def __init__(
        self, solver: Solver, goal: Goal, hidden: Collection[int], offer: Offer | None = None
    ) -> None:
        self.solver, self.goal, self._offer = solver, goal, offer
        self.scenario = scenario = solver.scenario
        self._last_decision = scenario.round_of(max(scenario.decision_stages()))[-1]
        self.hidden = frozenset(stage for stage in hidden if scenario.drawn or stage <= self._last_decision)
        later = scenario.stages[self._last_decision + 1 :]
        self._has_long_end = not scenario.drawn and sum(s.most_steps or inf for s in later) > _LONG_END
        compiler = Compiler(scenario.stages)
        rest, self._gains = _separated(goal, self.hidden, scenario, compiler)
        self._watcher = Combination(lambda *pair: pair, [compiler.quantity(rest), compiler.event(goal.only)])
        # A drawn tree's levels need not stand in the order of time, which watchers read.
        self._start = Possibility(solver.written.start, () if scenario.drawn else self._watcher.start)
        follow = with_whole_path if scenario.drawn else self._watched
        self.beliefs = Beliefs(scenario, solver.written, self.hidden, follow)
        self._nodes: dict[Hashable, Node] = {}
        self._ends: dict[Possibility, Fraction] = {}
        self.root = self._node({self._start: Fraction(1)})

    def _watched(self, state: Any, seen: Hashable, taken: Taken) -> Possibility:
        state = state and self.solver.written.recurring(state)
        return Possibility(state, self._watcher.after(seen, taken.step.stage, taken.outcome))

    def _node(self, belief: Belief) -> Node:
        belief = self.beliefs.past_hidden(belief)
        key = frozenset([(each, p.numerator, p.denominator) for each, p in belief.items()])
        return self._nodes.get(key) or self._nodes.setdefault(key, Node(belief))

    def node_of(self, paths: Iterable[tuple[Path, Fraction]]) -> Node:
        """For these paths with their probabilities."""
        belief: Belief = {}
        for path, p in paths:
            at = self._start
            for taken in path:
                split = self.solver.written.split(at.state)
                assert split
                at = self.beliefs.after(at, taken, split.states[split.fork.outcomes.index(taken.outcome)])
            add_to(belief, [(at, p)])
        return self._node(belief)

    def gain(self, path: Iterable[Taken]) -> Fraction:
        """What these steps add to the payoff, of the part that nodes' values leave out."""
        return sum((self._gains.get((step.stage, outcome), _ZERO) for step, outcome in path), _ZERO)

    def opened(self, node: Node) -> Node:
        if not node.is_opened:
            node.is_opened = True
            sight = None if self._is_at_long_end(node) else self.beliefs.sight(node.belief)
            if sight:
                node.step, node.is_decision = sight.step, sight.is_decision
                node.branches = {
                    o: Branch(p, self._node(belief)) for o, (p, belief) in sight.branches.items()
                }
            if node.is_decision and self._offer:
                node.branches = {option: node.branches[option] for option in self._offer(node)}
        return node

    def _is_at_long_end(self, node: Node) -> bool:
        splits = (self.solver.written.split(each.state) for each in node.belief)
        return self._has_long_end and all(not s or s.step.stage > self._last_decision for s in splits)

    def value(self, start: Node) -> Fraction:
        """Depth first, without recursion, since a path may have thousands of steps."""
        pending, waiting = [start], set()
        while pending:
            node = self.opened(pending[-1])
            unknown = [after for _, after in node.branches.values() if after.value is None]
            if node.value is not None or not unknown:
                self._settle(pending.pop())
            elif node in waiting:
                assert node.step
                stage = self.scenario.stages[node.step.stage]
                raise ProbtreeError(
                    f"the loop of {stage.name} has no bound, so it cannot be rolled back from a later decision",
                    stage.place,
                    "add 'repeat' for the most steps",
                )
            else:
                waiting.add(node)
                pending += unknown
        assert start.value is not None
        return start.value

    def _settle(self, node: Node) -> None:
        if node.value is not None:
            return
        if node.step is None:
            node.value = sum((p * self._end_value(each) for each, p in node.belief.items()), _ZERO)
            return
        values = {}
        for outcome, (_, after) in node.branches.items():
            assert after.value is not None
            gain = self._gains.get((node.step.stage, outcome))
            values[outcome] = after.value + gain if gain else after.value
            node.has_decision_ahead |= node.is_decision or after.has_decision_ahead
        if not node.is_decision:
            node.value = sum((node.branches[o].p * value for o, value in values.items()), _ZERO)
            return
        node.value = best = (max if self.goal.sign > 0 else min)(values.values())
        utility = self.goal.utility
        node.best = tuple(
            o for o, v in values.items() if (utility.are_tied(v, best) if utility else v == best)
        )

    def _end_value(self, end: Possibility) -> Fraction:
        if end not in self._ends:
            goes_on = self.solver.written.split(end.state) is not None
            self._ends[end] = self._mean_after(end) if goes_on else self._worth(self._observed(end), end)
        return self._ends[end]

    def _observed(self, end: Possibility) -> Observed:
        seen = end.kept
        if self.scenario.drawn:
            seen = self._watcher.start
            for step, outcome in in_time_order(self.scenario, self.beliefs.path_to(end, self._start)):
                seen = self._watcher.after(seen, step.stage, outcome)
        return self._watcher.value(seen)

    def _worth(self, observed: Observed, end: Possibility) -> Fraction:
        payoff, counts = observed
        if is_missing(payoff):
            path = self.beliefs.path_to(end, self._start)
            words = ", ".join(f"{self.scenario.step_name(s)} = {o}" for s, o in path[:12] if o != NONE)
            raise ProbtreeError(
                f"on the path {words}, the payoff has no value: {payoff.reason if payoff else 'it uses a step that is not taken'}",
                self.scenario.payoff[0].place,
                "give that amount an event which rules such paths out",
            )
        if has_letters(payoff):
            raise in_letters()
        if counts is not True:
            return _ZERO
        return self.goal.utility(Fraction(payoff)) if self.goal.utility else Fraction(payoff)

    def _mean_after(self, end: Possibility) -> Fraction:
        """Where no decision is left, any one path to the possibility stands for all."""
        path = self.beliefs.path_to(end, self._start)
        if self.goal.utility:
            weights, total = self.solver.written.weigh(Measurement(self._watcher, Constant(True)), path)
            return sum((weight * self._worth(seen, end) for seen, weight in weights.items()), _ZERO) / total
        given = Clause(all_of(is_taken(self.scenario, taken) for taken in path), "")
        mean = self.solver.summary(Summary("E", When(self.goal.only, self.goal.payoff), "payoff", given))
        if has_letters(mean):
            raise in_letters()
        return Fraction(mean) - self.gain(path)


def is_taken(scenario: Scenario, taken: Taken) -> Event:
    step, outcome = taken
    if outcome == NONE:
        return Not(Is(step, frozenset(scenario.stages[step.stage].outcomes)))
    return Is(step, frozenset([outcome]))


def _separated(
    goal: Goal, hidden: Collection[int], scenario: Scenario, compiler: Compiler
) -> tuple[Quantity, dict[tuple[int, str], Fraction]]:
    """The payoff without its counts and sums of visible steps, and what each outcome gains by those."""
    gains: dict[tuple[int, str], Fraction] = {}
    if goal.utility or goal.only != ALWAYS or scenario.drawn or not isinstance(goal.payoff, Arithmetic):
        return goal.payoff, gains
    rest: list[Quantity] = []
    for payment in goal.payoff.parts:
        if not (isinstance(payment, When) and payment.event == ALWAYS):
            rest.append(payment)
            continue
        for factors, times in polynomial(payment.amount).items():
            if len(factors) != 1 or varies(times) or factors[0].stage in hidden:
                rest.append(Arithmetic("*", (*factors, times)))
                continue
            scale = calculate(times, lambda _: _ZERO)
            if has_letters(scale):
                raise in_letters()
            increments = compiler.increments(factors[0]).items()
            add_to(gains, (((factors[0].stage, o), Fraction(scale) * amount) for o, amount in increments))
    return Arithmetic("+", tuple(rest)), gains
