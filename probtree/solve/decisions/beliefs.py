"""A process as one who decides sees it: hidden steps pass unseen, and each visible one updates a belief."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from probtree.errors import ProbtreeError
from probtree.letters import has_letters
from probtree.model.expressions import NONE, Path, Step, Taken
from probtree.model.scenario import Scenario
from probtree.solve.engine.measurement import add_to
from probtree.solve.engine.process import Process, Split

MAX_BRANCHES = 500_000


class OptionsTell(ProbtreeError):
    """The options on offer would give away a hidden stage."""


class Possibility(NamedTuple):
    """A state of the process, with as much of the path to it as is kept."""

    state: Hashable
    kept: Hashable


Belief = dict[Possibility, Fraction]  # probabilities that sum to 1


class Sight(NamedTuple):
    """The next visible step. Each outcome has its probability, 1 for an option, and the belief after it."""

    step: Step
    is_decision: bool
    branches: dict[str, tuple[Fraction, Belief]]


class Beliefs:
    """`follow` gives the possibility in a state, from what was kept before the branch that leads there."""

    def __init__(
        self,
        scenario: Scenario,
        process: Process,
        hidden: Collection[int],
        follow: Callable[[Any, Any, Taken], Possibility],
        options_may_tell: bool = False,
    ) -> None:
        self._scenario, self._process, self._hidden, self._follow = scenario, process, hidden, follow
        self._origins: dict[Possibility, tuple[Possibility, Taken]] = {}
        self._options_may_tell, self._branches = options_may_tell, 0

    def after(self, possibility: Possibility, taken: Taken, state: Hashable) -> Possibility:
        self._branches += 1
        if self._branches > MAX_BRANCHES:
            raise ProbtreeError(
                f"these decisions have too many cases to tell apart (the limit is {MAX_BRANCHES:,} branches)",
                hint="lower 'repeat', or let the payoff depend on counts and sums rather than on single steps",
            )
        reached = self._follow(state, possibility.kept, taken)
        self._origins.setdefault(reached, (possibility, taken))
        return reached

    def restated(self, possibility: Possibility, kept: Hashable) -> Possibility:
        self._origins.setdefault(other := Possibility(possibility.state, kept), self._origins[possibility])
        return other

    def path_to(self, possibility: Possibility, start: Possibility) -> Path:
        """The first that was found."""
        path = []
        while possibility != start:
            possibility, taken = self._origins[possibility]
            path.append(taken)
        return tuple(reversed(path))

    def past_hidden(self, belief: Belief) -> Belief:
        arrived: Belief = {}
        while belief and self._hidden:
            going: Belief = {}
            for possibility, weight in belief.items():
                split = self._process.split(possibility.state)
                if split and split.step.stage in self._hidden:
                    add_to(going, ((after, weight * p) for _, p, after in self._out(possibility, split)))
                else:
                    add_to(arrived, [(possibility, weight)])
            belief = going
        return arrived or belief

    def sight(self, belief: Belief) -> Sight | None:
        """Of a belief that is past its hidden steps. None where every path has ended."""
        splits = {each: split for each in belief if (split := self._process.split(each.state))}
        if not splits:
            return None
        step = min((split.step for split in splits.values()), key=self._scenario.rank_of)
        forks = [split.fork for split in splits.values() if split.step == step]
        is_decision = any(fork.is_decision for fork in forks)
        groups: dict[str, Belief] = {}
        for each, weight in belief.items() if is_decision else ():
            fork = splits[each].fork if each in splits and splits[each].step == step else None
            groups.setdefault(repr(fork and fork.is_decision and sorted(fork.outcomes)), {})[each] = weight
        if len(groups) > 1 and self._options_may_tell:
            return Sight(step, False, {name: normalised(group) for name, group in groups.items()})
        if len(groups) > 1:
            raise OptionsTell(
                f"the options of {self._scenario.step_name(step)} depend on a stage that it does not see, so they would give that away",
                forks[0].place,
                "give it the same options whatever is hidden",
            )
        groups = {}
        for possibility, weight in belief.items():
            if possibility in splits and splits[possibility].step == step:
                for outcome, p, after in self._out(possibility, splits[possibility]):
                    add_to(groups.setdefault(outcome, {}), [(after, weight if is_decision else weight * p)])
            else:
                add_to(groups.setdefault(NONE, {}), [(possibility, weight)])
        return Sight(step, is_decision, {name: normalised(group) for name, group in groups.items()})

    def _out(self, possibility: Possibility, split: Split) -> list[tuple[str, Fraction, Possibility]]:
        if any(has_letters(p.value) for p in split.fork.probabilities):
            raise in_letters()
        return [
            (outcome, p.value, self.after(possibility, Taken(split.step, outcome), state))
            for outcome, p, state in split.branches()
            if p.value
        ]


def with_whole_path(state: Hashable, path: Path, taken: Taken) -> Possibility:
    return Possibility(state, (*path, taken))


def normalised(weights: Belief) -> tuple[Fraction, Belief]:
    """Their total, and their shares of it."""
    if len(weights) == 1:
        ((possibility, weight),) = weights.items()
        return weight, {possibility: Fraction(1)}
    total = sum(weights.values(), Fraction(0))
    return total, {possibility: weight / total for possibility, weight in weights.items()}


def in_letters() -> ProbtreeError:
    return ProbtreeError(
        "the best option depends on the letters' values",
        hint="give each a value under 'let' or with --set; --vary shows where the best option changes",
    )
