"""A process as one who decides sees it: hidden steps pass unseen, and each visible one updates a belief."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.expressions import NONE, Step
from probtree.model.scenario import Scenario
from probtree.solve.decisions.ledger import Amount
from probtree.solve.decisions.prospects import Possibility, Prospects

_STEP = 30  # the work of a belief's step, in branches
_BITS = 1000  # of a weight, which take as long as a branch

Belief = dict[Possibility, int]  # whole weights


class OptionsTell(ProbtreeError):
    """The options on offer would give away a hidden stage."""


class Part(NamedTuple):
    """Some of a belief's paths: their weight, the belief in them alone, and the mean of what they have gained."""

    weight: int
    belief: Belief
    gain: Amount = 0


class Sight(NamedTuple):
    """The next visible step, with the part of `total` that each outcome has. An option has all of it."""

    step: Step
    is_decision: bool
    parts: dict[str, Part]
    total: int


class Beliefs:
    def __init__(
        self,
        scenario: Scenario,
        prospects: Prospects,
        hidden: Collection[int],
        options_may_tell: bool = False,
    ) -> None:
        self._scenario, self._prospects, self._hidden = scenario, prospects, hidden
        self._options_may_tell = options_may_tell

    def past_hidden(self, belief: Belief, earned: Amount = 0) -> Part:
        """`earned` is the sum of the gains so far, each times its weight."""
        weight = total = sum(belief.values())
        while going := [each for each in belief if each[0].site.stage in self._hidden]:
            beliefs, gains, scale = self._stepped(belief, going, is_seen=False)
            belief, earned, total = beliefs[NONE], earned * scale + gains[NONE], total * scale
        if (common := gcd(*belief.values())) > 1:
            belief = {each: own // common for each, own in belief.items()}
        return Part(weight, belief, Fraction(earned, total) if earned % total else earned // total)

    def sight(self, belief: Belief) -> Sight | None:
        """Of a belief that is past its hidden steps, as are those of the parts. None where every path has ended."""
        steps = {each: site.step_at(each[1]) for each in belief if (site := each[0].site).split}
        if not steps:
            return None
        step, *others = set(steps.values())
        step = min(step, *others, key=self._scenario.rank_of) if others else step
        going = [each for each in steps if steps[each] == step]
        is_decision = any(each[0].site.is_decision for each in going)
        if is_decision and len(belief) > 1:
            forks = {each: split.fork for each in going if (split := each[0].site.split)}
            offers = [
                repr((f := forks.get(each)) and f.is_decision and sorted(f.outcomes)) for each in belief
            ]
            if len(set(offers)) > 1 and self._options_may_tell:
                return self.parted(belief, step, offers)
            if len(set(offers)) > 1:
                raise OptionsTell(
                    f"the options of {self._scenario.step_name(step)} depend on a stage that it does not see, so they would give that away",
                    forks[going[0]].place,
                    "give it the same options whatever is hidden",
                )
        beliefs, gains, scale = self._stepped(belief, going, is_seen=True)
        parts = {outcome: self.past_hidden(part, gains[outcome]) for outcome, part in beliefs.items()}
        return Sight(step, is_decision, parts, sum(belief.values()) * scale)

    def parted(self, belief: Belief, step: Step, outcomes: Sequence[str]) -> Sight:
        """Of something that has happened already, and had these outcomes in the possibilities."""
        groups: dict[str, Belief] = defaultdict(dict)
        for outcome, (each, weight) in zip(outcomes, belief.items(), strict=True):
            groups[outcome][each] = weight
        parts = {outcome: self.past_hidden(group) for outcome, group in groups.items()}
        return Sight(step, False, parts, sum(belief.values()))

    def _stepped(
        self, belief: Belief, going: Sequence[Possibility], is_seen: bool
    ) -> tuple[dict[str, Belief], dict[str, Amount], int]:
        """By what is seen, the weights after a step of some paths and their weighted gains; and how much weights grow."""
        moves = {each: self._prospects.move(each) for each in going}
        scale = lcm(*[move.ways.total for move in moves.values()])
        branches = len(belief) + sum(len(move.gains) for move in moves.values())
        self._prospects.spend(_STEP + branches * (1 + max(belief.values()).bit_length() // _BITS))
        beliefs: dict[str, Belief] = defaultdict(lambda: defaultdict(int))
        gains: dict[str, Amount] = defaultdict(int)
        for each, weight in belief.items():
            if (move := moves.get(each)) is None:
                beliefs[NONE][each] += weight * scale
                continue
            outcomes, weights, total, *_ = move.ways
            weight *= scale // total
            reached = move.after(each[1])
            for outcome, own, after, gain in zip(outcomes, weights, reached, move.gains, strict=True):
                seen = outcome if is_seen else NONE
                beliefs[seen][after] += weight * own
                gains[seen] += weight * own * gain
        return beliefs, gains, scale
