"""Which wrong numbers are right working on an earlier wrong one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from math import lcm, prod
from typing import NamedTuple

from probtree.grade.feedback import quoting
from probtree.grade.trees.branch import MarkedBranch, Pairing
from probtree.letters import has_letters
from probtree.model.arithmetic import divide
from probtree.model.expressions import Step
from probtree.notation.nodes import Message
from probtree.query.parser import parse_number

_DEEPEST = 60  # nobody carries a product further by hand
_COARSEST = Fraction(1, 50)  # the part of a number that its rounding may explain


class Derivation(NamedTuple):
    """`sentence` leaves `{source}` open for the branches that the number comes from."""

    sources: list[MarkedBranch]
    sentence: Message


def inherited(branch: MarkedBranch) -> Derivation | None:
    """A conditional from the student's own total, or a draw from their own urn."""
    earlier = branch.fork.earlier if branch.fork.depth <= _DEEPEST else []
    off = [each for each in earlier if each.value != each.right.value]
    if off and all(each.value for each in earlier):
        joint = _product([branch.right.value, *(each.right.value for each in off)])
        if branch.is_near(joint / _product([each.value for each in off])):
            return Derivation(off, quoting("{answer} is the right joint divided by your own {source}."))
    draws = draws_before(branch)
    if draws and (wrong := [each for each in draws[-1].fork.branches if each.is_faulty]):
        shares = (drawn_from(urn, branch) for urn in _own_urns(draws[-1].fork, branch))
        if any(total and branch.is_near(divide(left, total)) for left, total in shares):
            return Derivation(
                wrong[:1], quoting("{answer} is the right draw from the urn behind your {source}.")
            )
    return None


def _product(values: list[Fraction]) -> Fraction:
    """Reduced once, at the end."""
    ratios = [value.as_integer_ratio() for value in values]
    return divide(prod(top for top, _ in ratios), prod(bottom for _, bottom in ratios))


def draws_before(branch: MarkedBranch) -> list[MarkedBranch]:
    """The earlier draws from the branch's urn, the latest first."""
    fork = branch.fork
    earlier = fork.earlier if fork.urn else []
    return [each for each in earlier if each.fork.step.stage == fork.step.stage and each.fork.urn == fork.urn]


def drawn_from(urn: dict[str, int], branch: MarkedBranch) -> tuple[int, int]:
    """How many of the branch's kind are left if no draw is put back, and how many in all."""
    gone = Counter(outcome for each in draws_before(branch) for outcome in each.outcomes)
    return sum(urn.get(o, 0) - gone[o] for o in branch.outcomes), sum(urn.values()) - gone.total()


def _own_urns(first: Pairing, later: MarkedBranch) -> Iterator[dict[str, int]]:
    """The urns that the student's first draw may stand for."""
    branches = {branch.outcomes[0]: branch for branch in first.branches if branch.answer and branch.outcomes}
    if any(map(has_letters, (*first.urn.values(), *(branch.value for branch in branches.values())))):
        return
    totals = sum(first.urn.values()), lcm(*map(_denominator, branches.values()))
    for total in (*totals, _denominator(later) + len(draws_before(later))):
        counts = {outcome: round(branch.value * total) for outcome, branch in branches.items()}
        if all(branch.is_near(Fraction(counts[outcome], total)) for outcome, branch in branches.items()):
            yield counts | {"": total - sum(counts.values())}


def _denominator(branch: MarkedBranch) -> int:
    """Before reducing."""
    top, _, bottom = branch.text.partition("/")
    return parse_number(f"{top}/{bottom}").denominator if top.isdecimal() and bottom.isdecimal() else 1


class Repeats:
    """The wrong numbers so far, by where they were typed and by what they took the place of."""

    def __init__(self) -> None:
        self._first: dict[Hashable, MarkedBranch] = {}

    def note(self, branch: MarkedBranch) -> None:
        for key, _ in self._keys(branch):
            self._first.setdefault(key, branch)

    def cause(self, branch: MarkedBranch) -> Derivation | None:
        found = (Derivation([self._first[k]], text) for k, text in self._keys(branch) if k in self._first)
        return next(found, None)

    @staticmethod
    def _keys(branch: MarkedBranch) -> Iterator[tuple[Hashable, Message]]:
        numbers = branch.fork.step.stage, branch.outcomes, branch.value, branch.right.value
        yield numbers, quoting("{answer} repeats your {source}.")
        source, is_urn = branch.fork.origin
        if is_urn:
            yield source, quoting("{answer} comes from the same urn as your {source}.")
        elif source:
            yield (source, branch.name), quoting("{answer} comes from the same line as your {source}.")


def sums_to_one(branches: Iterable[MarkedBranch]) -> bool:
    """As nearly as their rounding allows."""
    written = [branch for branch in branches if branch.written]
    gap = sum((branch.value for branch in written), Fraction(-1))
    if has_letters(gap) or not all(branch.answer for branch in written):
        return False
    return not gap or abs(gap) < sum(map(_slack, written))


def _slack(branch: MarkedBranch) -> Fraction:
    power = branch.answer.power if branch.answer else None
    if power is None or power > -2:
        return Fraction(0)
    return min(Fraction(10) ** power / 2, _COARSEST * abs(branch.value))


def has_other_prior(forks: list[Pairing], first: Step) -> bool:
    """Whether a reordered tree is the exercise's own, but for the probabilities of its first step."""
    ratios: dict[tuple[str, ...], list[tuple[Fraction, Fraction]]] = {}
    for leaf in (branch for fork in forks for branch in fork.branches if not branch.next):
        path = list(leaf.lineage())
        prior = next((each.outcomes for each in path if each.fork.step == first), ())
        right = prod(each.right.value for each in path)
        if len(prior) != 1 or not all(each.answer for each in path) or (leaf.value and not right):
            return False
        if has_letters(right) or any(has_letters(each.value) for each in path):
            return False
        if right:
            low, high = (prod(each.value + sign * _slack(each) for each in path) for sign in (-1, 1))
            ratios.setdefault(prior, []).append((Fraction(low / right), Fraction(high / right)))
    is_tested = any(len(group) > 1 for group in ratios.values())
    return is_tested and all(max(low for low, _ in g) <= min(high for _, high in g) for g in ratios.values())
