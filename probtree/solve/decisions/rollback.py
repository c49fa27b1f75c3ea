"""Backward induction over merged beliefs: paths share a node where they have the same prospects."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from math import inf, lcm
from operator import eq, mul
from typing import NamedTuple

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE
from probtree.model.expressions import NONE, Clause, Event, Is, Not, Path, Step, Summary, Taken, When, all_of
from probtree.model.scenario import Scenario
from probtree.solve.decisions.beliefs import Belief, Beliefs
from probtree.solve.decisions.late_aggregate import LateAggregate
from probtree.solve.decisions.ledger import Amount, Goal, Keeper, Ledger
from probtree.solve.decisions.prospects import Possibility, Prospects, Site
from probtree.solve.engine.measurement import NoValue
from probtree.solve.engine.watchers import Observed, is_missing
from probtree.solve.solver import Solver
from probtree.solve.traversal import traverse

_LONG_END = 12  # steps after the last decision; more are left to the solver's shortcuts
# Work, in branches: of a node, a payoff, a branch in the solver's own walks, and n² for a value of n × `_BITS` bits.
_NODE = 6
_PAYOFF = 2
_WALKED = 5
_BITS = 800
_SAMPLES = 3  # long ends whose work stands for that of the others at their site
_MARGIN = 4  # by which the work to come may be overrated


class Branch(NamedTuple):
    p: Fraction  # 1 for an option
    node: Node
    gain: Amount  # the mean of what it adds to the payoff, apart from the node's value


class Node:
    """What is known at some point. `value` leaves out the gains so far, so that they keep no paths apart."""

    is_opened = False
    step: Step | None = None  # None at an end
    is_decision = False
    # Of the branches.
    outcomes: Sequence[str] = ()
    weights: Sequence[int] = ()
    total = 1
    successors: Sequence[Node] = ()  # only one, if all the branches meet in it
    gains: Sequence[Amount] = ()

    is_settled = False
    value: Amount = 0
    best: tuple[str, ...] = ()
    has_decision_ahead = False
    has_tie_ahead = False  # where the best policy leads

    def __init__(self, belief: Belief) -> None:
        self.belief = belief

    @property
    def children(self) -> list[Node]:
        return [*self.successors] * (len(self.gains) if len(self.successors) == 1 else 1)

    @cached_property
    def branches(self) -> dict[str, Branch]:
        chances = [Fraction(weight, self.total) for weight in self.weights]
        return dict(zip(self.outcomes, map(Branch, chances, self.children, self.gains), strict=True))


Offer = Callable[[Belief, Collection[str]], Iterable[str]]  # of the options, those that may be taken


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
        self.is_bounded = all(s.most_steps is not None for s in scenario.stages[: self._last_decision])
        self.ledger = Ledger(scenario, goal)
        # A drawn tree's levels need not stand in the order of time, which the ledger reads.
        keeper = Keeper() if scenario.drawn else self.ledger
        self.prospects = Prospects(solver.written, keeper)
        self._beliefs = Beliefs(scenario, self.prospects, self.hidden, goal.options_may_tell)
        self._nodes: dict[Hashable, Node] = {}
        self._end_values = cache(self._end_value)
        self._walked: dict[Site, list[int]] = defaultdict(list)  # the work of each long end
        self.settled: list[Node] = []  # each after all that follow it
        self.root, self._first_gain = self._reached({(): 1})

    def _node(self, belief: Belief) -> Node:
        key = next(iter(belief)) if len(belief) == 1 else frozenset(belief.items())
        return self._nodes.get(key) or self._nodes.setdefault(key, Node(belief))

    def _reached(self, paths: Mapping[Path, int]) -> tuple[Node, Amount]:
        belief: Belief = defaultdict(int)
        earned: Amount = 0
        for path, weight in paths.items():
            possibility, gain = self.prospects.along(path)
            belief[possibility] += weight
            earned += weight * gain
        _, belief, gain = self._beliefs.past_hidden(belief, earned)
        return self._node(belief), gain

    def after(self, paths: Mapping[Path, int]) -> tuple[Node, Fraction]:
        """The node for these paths with their weights, and their value with all that they have gained."""
        node, gain = self._reached(paths)
        return node, self.value(node) + gain

    def best_mean(self) -> Fraction:
        return self.value(self.root) + self._first_gain

    def forced_means(self, step: Step, options: Iterable[str]) -> dict[str, Fraction]:
        """The best mean with each option taken wherever the first decision, at this step, offers it."""
        means, chances = dict.fromkeys(options, self.best_mean()), {self.root: Fraction(1)}
        for node in reversed(self.settled):
            if (chance := chances.get(node)) and node.has_decision_ahead:
                for outcome, (p, child, gain) in node.branches.items():
                    if not node.is_decision:
                        chances[child] = chances.get(child, 0) + chance * p
                    elif node.step == step:
                        means[outcome] += chance * (child.value + gain - node.value)
        return means

    def first_decisions(self) -> list[Node]:
        """Settled. A loop with no bound may lead to them, so the root may have no value."""
        nodes = traverse(self.root, lambda node: () if node.is_decision else node.successors, key=id)
        with collector_paused():
            return [self.solved(node) for node in nodes if self.opened(node).is_decision]

    def opened(self, node: Node) -> Node:
        if node.is_opened or (self._has_long_end and self._is_past_decisions(node)):
            return node
        known = len(self._nodes)
        if not self._opened_alone(node) and (sight := self._beliefs.sight(node.belief)):
            node.step, node.is_decision, parts, node.total = sight
            node.outcomes = list(
                self._offer(node.belief, parts) if self._offer and node.is_decision else parts
            )
            node.weights, beliefs, node.gains = zip(*map(parts.__getitem__, node.outcomes), strict=True)
            node.successors = list(map(self._node, beliefs))
        self.prospects.spend(_NODE * (len(self._nodes) - known))
        node.is_opened = True
        return node

    def _is_past_decisions(self, node: Node) -> bool:
        return not any(0 <= prospect.site.stage <= self._last_decision for prospect, _ in node.belief)

    def _opened_alone(self, node: Node) -> bool:
        """Where nothing is in doubt before or after a step, its branches are those of the one possibility."""
        if len(node.belief) > 1 or self._offer:
            return False
        (possibility,) = node.belief
        site, count = possibility[0].site, possibility[1]
        if not site.split:
            return True
        move = self.prospects.move(possibility)
        if not self.hidden.isdisjoint(move.ways.stages):
            return False
        node.step, node.is_decision, node.gains = site.step_at(count), site.is_decision, move.gains
        node.outcomes, node.weights, node.total = move.ways[:3]
        self.prospects.spend(move.size)
        nodes, reached = self._nodes, move.after(count)[: 1 if move.meets else None]
        node.successors = [nodes.get(each) or nodes.setdefault(each, Node({each: 1})) for each in reached]
        return True

    def value(self, node: Node) -> Fraction:
        return Fraction(self.solved(node).value)

    def solved(self, start: Node) -> Node:
        """Depth first, without recursion, since a path may have thousands of steps."""
        pending, waiting = [start], set()
        while pending:
            node = pending[-1]
            if node.is_settled:
                pending.pop()
            elif not (unknown := [child for child in self.opened(node).successors if not child.is_settled]):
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
        return start

    def _settle(self, node: Node) -> None:
        if not (children := node.successors):
            earned = sum([weight * self._end_values(each) for each, weight in node.belief.items()])
            node.value = Fraction(earned, sum(node.belief.values()))
        else:
            values = [child.value.as_integer_ratio() for child in children]
            common = lcm(*[denominator for _, denominator in values])
            amounts: list[Amount] = [n * (common // d) for n, d in values]
            amounts *= len(node.gains) // len(values)
            if any(node.gains):
                amounts = [amount + gain * common for amount, gain in zip(amounts, node.gains, strict=True)]
            if node.is_decision:
                self._choose(node, amounts, common)
            else:
                self.prospects.spend((common.bit_length() // _BITS) ** 2)
                node.value = Fraction(sum(map(mul, node.weights, amounts)), common * node.total)
                node.has_decision_ahead = any(child.has_decision_ahead for child in children)
                node.has_tie_ahead = any(child.has_tie_ahead for child in children)
        node.is_settled = True
        self.settled.append(node)

    def _choose(self, node: Node, amounts: list[Amount], common: int) -> None:
        """`amounts` are the options' values, times `common`."""
        at = amounts.index(best := max(amounts) if self.goal.sign > 0 else min(amounts))
        child, gain, utility = node.children[at], node.gains[at], self.goal.utility
        node.value, node.best = child.value + gain if gain else child.value, (node.outcomes[at],)
        if utility or amounts.count(best) > 1:
            are_tied = partial(utility.are_tied, over=common) if utility else eq
            node.best = tuple(o for o, own in zip(node.outcomes, amounts, strict=True) if are_tied(own, best))
        node.has_decision_ahead, node.has_tie_ahead = True, len(node.best) > 1 or child.has_tie_ahead

    def _end_value(self, end: Possibility) -> Amount:
        prospect, ledger = end[0], self.ledger
        if prospect.site.split:
            work, walked = self.solver.work(), self._walked[prospect.site]
            try:
                mean = self._mean_after(end)
            except NoValue as error:
                raise self._no_payoff(end, error.message) from None
            if walks := _WALKED * int(self.solver.work() - work):  # a walk also reads every outcome
                walks += sum(len(stage.outcomes) for stage in self.scenario.stages)
            walked.append(walks)
            waiting = len(prospect.site.prospects) - len(walked) if len(walked) == _SAMPLES else 0
            self.prospects.spend(walked[-1], waiting * min(walked) // _MARGIN)
            return mean
        kept, gain = ledger.along(prospect.kept) if self.scenario.drawn else (prospect.kept, 0)
        payoff = self._required(ledger.balance(kept), end) + gain
        return self._worth(payoff) if ledger.counts(kept) else 0

    def _worth(self, payoff: Amount) -> Amount:
        return self.goal.utility(Fraction(payoff)) if self.goal.utility else payoff

    def _required(self, payoff: Observed, end: Possibility) -> Amount:
        if not is_missing(payoff):
            return self.ledger.exactly(payoff)
        raise self._no_payoff(end, payoff.reason if payoff else "it uses a step that is not taken")

    def _no_payoff(self, end: Possibility, reason: str) -> ProbtreeError:
        path = self.prospects.path_to(end)[:12]
        words = ", ".join(f"{self.scenario.step_name(step)} = {o}" for step, o in path if o != NONE)
        return ProbtreeError(
            f"on the path {words}, the payoff has no value: {reason}",
            self.scenario.payoff[0].place,
            "give that amount an event which rules such paths out",
        )

    def _mean_after(self, end: Possibility) -> Amount:
        """Where no decision is left, any one path to the possibility stands for all."""
        path, (payoff, utility, _, only, _) = self.prospects.path_to(end), self.goal
        given = Clause(all_taken(self.scenario, path), "")
        site, gained = end[0].site, self.prospects.along(path)[1]
        is_shared = len(site.prospects) > _SAMPLES and all(s.stage <= self._last_decision for s, _ in path)
        if is_shared and self._late_aggregate:
            ends = self._late_aggregate.ends(site, path, given)
            work = _PAYOFF * len(ends)
            self.prospects.spend(work, work * (len(site.prospects) - len(self._walked[site]) - 1))
        elif utility:
            weights = self.solver.joint([payoff, When(only, ONE)], given)
            ends = [(x, counts, weight) for (x, counts), weight in weights.items()]
        else:
            mean = self.solver.summary(Summary("E", When(only, payoff), "payoff", given))
            return self._required(mean, end) - gained
        worths = (weight * self._worth(self._required(x, end)) for x, counts, weight in ends if counts)
        return Fraction(sum(worths), sum(weight for _, _, weight in ends)) - gained

    @cached_property
    def _late_aggregate(self) -> LateAggregate | None:
        return LateAggregate.find(self.solver, self.goal, self._last_decision)


def is_taken(scenario: Scenario, taken: Taken) -> Event:
    step, outcome = taken
    if outcome == NONE:
        return Not(Is(step, frozenset(scenario.stages[step.stage].outcomes)))
    return Is(step, frozenset([outcome]))


def all_taken(scenario: Scenario, path: Iterable[Taken]) -> Event:
    return all_of(is_taken(scenario, taken) for taken in path)
