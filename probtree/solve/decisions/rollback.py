"""Backward induction over merged beliefs: paths share a node where they have the same prospects."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import inf
from typing import Any, NamedTuple, cast

from probtree.errors import ProbtreeError
from probtree.letters import has_letters
from probtree.model.arithmetic import as_fraction
from probtree.model.expressions import (
    ALWAYS,
    NONE,
    WHOLE,
    Aggregate,
    Arithmetic,
    Clause,
    Event,
    Is,
    Not,
    Path,
    Quantity,
    RoundAggregate,
    Step,
    Summary,
    Taken,
    When,
    all_of,
    stage_readers,
)
from probtree.model.scenario import Scenario
from probtree.numbers import Number
from probtree.solve.decisions.beliefs import Belief, Beliefs, Possibility, in_letters, with_whole_path
from probtree.solve.engine.compiler import Compiler, linear_terms
from probtree.solve.engine.measurement import Measurement, add_to
from probtree.solve.engine.process import in_time_order
from probtree.solve.engine.watchers import Combination, Constant, Observed, is_missing
from probtree.solve.solver import Solver
from probtree.solve.traversal import traverse
from probtree.solve.utility import Utility

_LONG_END = 12  # steps after the last decision; more are left to the solver's shortcuts
_ZERO = Fraction(0)


class Goal(NamedTuple):
    """The mean to make greatest, or least if `sign` is -1. Paths outside `only` count as 0."""

    payoff: Quantity
    utility: Utility | None = None
    sign: int = 1
    only: Event = ALWAYS
    options_may_tell: bool = False  # of what is hidden; else that is an error


class Branch(NamedTuple):
    p: Fraction  # 1 for an option
    node: Node
    gain: Fraction  # the mean of what it adds to the payoff, apart from the node's value


class _Kept(NamedTuple):
    """Of a path through stages. What a round adds to the payoff's counts and sums is taken out once it is over."""

    seen: Hashable
    round_so_far: tuple[tuple[int, str], ...] = ()
    gain: Fraction | int = 0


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
        rest, gains = _separated(goal, scenario)
        self._gains = compiler.quantity(gains)
        self._gain_of = cache(self._round_gain)
        self._watcher = Combination(lambda *pair: pair, [compiler.quantity(rest), compiler.event(goal.only)])
        # A drawn tree's levels need not stand in the order of time, which watchers read.
        self._start = Possibility(solver.written.start, () if scenario.drawn else _Kept(self._watcher.start))
        follow = with_whole_path if scenario.drawn else self._watched
        self.beliefs = Beliefs(scenario, solver.written, self.hidden, follow, goal.options_may_tell)
        self._nodes: dict[Hashable, Node] = {}
        self._ends: dict[Possibility, Fraction] = {}
        _, self.root, self._first_gain = self._branch(Fraction(1), {self._start: Fraction(1)})

    def _watched(self, state: Any, kept: _Kept, taken: Taken) -> Possibility:
        (stage, _), outcome = taken
        seen, steps, gain = kept
        if stage in self._gains.stages:
            steps = (*steps, (stage, outcome))
        if steps and (state is None or stage == self.scenario.round_of(stage)[-1]):
            steps, gain = (), gain + self._gain_of(steps)
        kept = _Kept(self._watcher.after(seen, stage, outcome), steps, gain)
        return Possibility(state and self.solver.written.recurring(state), kept)

    def _round_gain(self, steps: tuple[tuple[int, str], ...]) -> Observed:
        seen = self._gains.start
        for stage, outcome in steps:
            seen = self._gains.after(seen, stage, outcome)
        return self._number(self._gains.value(seen), "some paths")

    def _branch(self, p: Fraction, belief: Belief) -> Branch:
        """To the node of the belief without its gains, once its hidden steps have passed."""
        merged: Belief = {}
        gain = _ZERO
        for each, weight in self.beliefs.past_hidden(belief).items():
            if isinstance(kept := each.kept, _Kept) and kept.gain:
                gain += weight * kept.gain
                each = self.beliefs.restated(each, kept._replace(gain=0))
            add_to(merged, [(each, weight)])
        key = frozenset([(each, weight.numerator, weight.denominator) for each, weight in merged.items()])
        return Branch(p, self._nodes.get(key) or self._nodes.setdefault(key, Node(merged)), gain)

    def _along(self, path: Path) -> Possibility:
        at = self._start
        for taken in path:
            split = self.solver.written.split(at.state)
            assert split
            at = self.beliefs.after(at, taken, split.states[split.fork.outcomes.index(taken.outcome)])
        return at

    def after(self, paths: Iterable[tuple[Path, Fraction]]) -> tuple[Node, Fraction]:
        """The node for these paths with their probabilities, and their value with all that they have gained."""
        belief: Belief = {}
        add_to(belief, ((self._along(path), p) for path, p in paths))
        _, node, gain = self._branch(Fraction(1), belief)
        return node, self.value(node) + gain

    def best_mean(self) -> Fraction:
        return self.value(self.root) + self._first_gain

    def settled_nodes(self) -> list[Node]:
        self.value(self.root)
        return list(traverse(self.root, lambda node: (b.node for b in node.branches.values()), key=id))

    def opened(self, node: Node) -> Node:
        if not node.is_opened:
            node.is_opened = True
            sight = None if self._is_at_long_end(node) else self.beliefs.sight(node.belief)
            if sight:
                node.step, node.is_decision = sight.step, sight.is_decision
                node.branches = {o: self._branch(p, belief) for o, (p, belief) in sight.branches.items()}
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
            unknown = [after for _, after, _ in node.branches.values() if after.value is None]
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
        for outcome, (_, after, gain) in node.branches.items():
            assert after.value is not None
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
            self._ends[end] = self._mean_after(end) if goes_on else self._final_worth(end)
        return self._ends[end]

    def _final_worth(self, end: Possibility) -> Fraction:
        if isinstance(end.kept, _Kept):
            return self._worth(self._watcher.value(end.kept.seen), end) + self._gain_of(end.kept.round_so_far)  # type: ignore[no-any-return]
        seen = self._watcher.start
        for step, outcome in in_time_order(self.scenario, self.beliefs.path_to(end, self._start)):
            seen = self._watcher.after(seen, step.stage, outcome)
        return self._worth(self._watcher.value(seen), end)

    def _worth(self, observed: Observed, end: Possibility) -> Fraction:
        payoff, counts = observed
        path = self.beliefs.path_to(end, self._start)[:12] if is_missing(payoff) else ()
        words = ", ".join(f"{self.scenario.step_name(step)} = {o}" for step, o in path if o != NONE)
        amount = Fraction(self._number(payoff, f"the path {words}"))
        return _ZERO if counts is not True else self.goal.utility(amount) if self.goal.utility else amount

    def _number(self, payoff: Observed, where: str) -> Observed:
        if is_missing(payoff):
            reason = payoff.reason if payoff else "it uses a step that is not taken"
            raise ProbtreeError(
                f"on {where}, the payoff has no value: {reason}",
                self.scenario.payoff[0].place,
                "give that amount an event which rules such paths out",
            )
        if has_letters(payoff):
            raise in_letters()
        return Fraction(payoff) if isinstance(payoff, float) else payoff

    def _mean_after(self, end: Possibility) -> Fraction:
        """Where no decision is left, any one path to the possibility stands for all."""
        path = self.beliefs.path_to(end, self._start)
        if self.goal.utility:
            weights, total = self.solver.written.weigh(Measurement(self._watcher, Constant(True)), path)
            return sum((weight * self._worth(seen, end) for seen, weight in weights.items()), _ZERO) / total
        given = Clause(all_taken(self.scenario, path), "")
        mean = self.solver.summary(Summary("E", When(self.goal.only, self.goal.payoff), "payoff", given))
        return Fraction(self._number(mean, "some paths")) - cast(_Kept, self._along(path).kept).gain


def is_taken(scenario: Scenario, taken: Taken) -> Event:
    step, outcome = taken
    if outcome == NONE:
        return Not(Is(step, frozenset(scenario.stages[step.stage].outcomes)))
    return Is(step, frozenset([outcome]))


def all_taken(scenario: Scenario, path: Iterable[Taken]) -> Event:
    return all_of(is_taken(scenario, taken) for taken in path)


def _separated(goal: Goal, scenario: Scenario) -> tuple[Quantity, Quantity]:
    """The payoff in two parts. The second is a sum of what each step or round adds, whatever the others do."""
    rest: list[Quantity] = []
    gains: list[Quantity] = []
    is_linear = not (goal.utility or goal.only != ALWAYS or scenario.drawn)
    for times, term in linear_terms(goal.payoff, 1):
        part = gains if is_linear and _adds_up(term, scenario) else rest
        part.append(term if times == 1 else Arithmetic("*", (Number(as_fraction(times)), term)))
    return Arithmetic("+", (Number(_ZERO), *rest)), Arithmetic("+", (Number(_ZERO), *gains))


def _adds_up(term: Quantity, scenario: Scenario) -> bool:
    if not isinstance(term, Aggregate | RoundAggregate) or term.op not in ("count", "sum"):
        return False
    steps = (node for node in stage_readers(term) if node is not term)
    return all(
        isinstance(s, Step) and s.position == WHOLE and s.stage in scenario.round_of(term.stage)
        for s in steps
    )
