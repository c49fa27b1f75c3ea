"""What is kept of a path: all of it, or only what the payoff still needs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import repeat
from operator import add, mul
from typing import Any, NamedTuple, cast

from probtree.errors import ProbtreeError
from probtree.letters import has_letters
from probtree.model.expressions import (
    ALWAYS,
    NONE,
    WHOLE,
    Aggregate,
    Event,
    Path,
    Quantity,
    RoundAggregate,
    Step,
    Taken,
    stage_readers,
)
from probtree.model.scenario import Scenario
from probtree.solve.engine import last_step
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.latest import GOES_ON, forgetful
from probtree.solve.engine.linear import linear_terms, plain_number
from probtree.solve.engine.process import in_time_order
from probtree.solve.engine.rows import AmountTable, set_bits, tabulated
from probtree.solve.engine.watchers import Columns, Observed, Settled, is_missing
from probtree.solve.utility import Utility

Amount = int | Fraction


class Goal(NamedTuple):
    """The mean to make greatest, or least if `sign` is -1. Paths outside `only` count as 0."""

    payoff: Quantity
    utility: Utility | None = None
    sign: int = 1
    only: Event = ALWAYS
    options_may_tell: bool = False  # of what is hidden; else that is an error


class Keeper:
    """Keeps the whole path."""

    start: Hashable = ()
    first_gain: Amount = 0
    counts_steps = True  # of a loop with no bound

    def after(self, kept: Any, step: Step, outcome: str) -> tuple[Hashable, Amount]:
        """What is kept after a branch, and what the branch gains."""
        return (*kept, Taken(step, outcome)), 0

    def after_each(
        self, kept: Any, step: Step, outcomes: tuple[str, ...]
    ) -> tuple[Sequence[Hashable], Sequence[Amount]]:
        following, gains = zip(*[self.after(kept, step, outcome) for outcome in outcomes], strict=True)
        return following, gains

    def before(self, kept: Any, stage: int) -> Any:
        """What need be kept, if a step of the stage surely comes next."""
        return kept


class _Term:
    """One of the amounts that the payoff adds up. A count or a sum starts afresh after each step of `due`."""

    def __init__(
        self, factor: Amount, of: Quantity | AmountTable, compiler: Compiler, scenario: Scenario
    ) -> None:
        self.factor, self.table = factor, of if isinstance(of, AmountTable) else None
        if isinstance(of, AmountTable):
            self.lines: Sequence[Quantity] = of.terms
            self.watcher, self.due = compiler.rows(of.events), None
        else:
            self.lines, self.watcher, self.due = [of], compiler.quantity(of), _due(of, scenario)
        last = max(self.watcher.stages, default=None)
        # After a step of it, the amount is sure to be known.
        self.closing_stage = self.due if last is None or scenario.stages[last].repeats else last
        self.earned = 0  # a bit for each line


# The sum that is held back, the state of the goal's event, and that of each term whose amount is still open.
_Account = tuple[Amount, Hashable, tuple[tuple[_Term, Any], ...]]


class Ledger(Keeper):
    """Pays each term as soon as its amount is known, so that it keeps no paths apart.

    A utility, or an event that paths must be in, needs the whole sum, which is then held back to the end.
    """

    start: _Account
    counts_steps = False

    def __init__(self, scenario: Scenario, goal: Goal) -> None:
        compiler = Compiler(scenario.stages)
        self._scenario, self._only = scenario, compiler.event(goal.only)
        self._holds_back = goal.utility is not None or goal.only != ALWAYS
        tables, others = tabulated(linear_terms(goal.payoff, 1))
        self._terms = [_Term(1, table, compiler, scenario) for table in tables]
        self._terms += [_Term(factor, term, compiler, scenario) for factor, term in others]
        self._overwriting = forgetful([term.watcher for term in self._terms], range(len(scenario.stages)))
        self._columns, self._known_amount = lru_cache(16)(Columns), lru_cache(4096, typed=True)(self._amount)
        self.is_exact = True  # until some amount is irrational
        account = 0, self._only.start, tuple([(term, term.watcher.start) for term in self._terms])
        self.start, self.first_gain = self.after(account, Step(len(scenario.stages)), NONE)
        self._booked = {cast(Path, ()): (self.start, self.first_gain)}

    def after(self, kept: _Account, step: Step, outcome: str) -> tuple[_Account, Amount]:
        gain, only, terms = kept
        stage, still_open = step.stage, []
        for term, state in terms:
            state = term.watcher.after(state, stage, outcome)
            if type(state) is not Settled and stage != term.due:
                still_open.append((term, state))
            elif is_missing(value := term.watcher.value(state)):
                still_open.append((term, Settled(value)))
            else:
                gain += self._amount(term, value)
                if term.due is not None:
                    still_open.append((term, term.watcher.start))
        if self._holds_back:
            return (gain, self._only.after(only, stage, outcome), tuple(still_open)), 0
        return (0, only, tuple(still_open)), gain

    def after_each(
        self, kept: _Account, step: Step, outcomes: tuple[str, ...]
    ) -> tuple[Sequence[Hashable], Sequence[Amount]]:
        """A wide fork that closes every term which reads it is paid by columns."""
        (held, only, terms), stage = kept, step.stage
        paid = [(term, state) for term, state in terms if stage in term.watcher.stages or stage == term.due]
        is_closing = all(stage == term.closing_stage for term, _ in paid) and stage not in self._only.stages
        if len(outcomes) < last_step.WIDE_FORK or not is_closing:
            return super().after_each(kept, step, outcomes)
        columns = self._columns(stage, outcomes)
        gains = [held] * len(outcomes)
        for term, state in paid:
            if (values := columns.of(term.watcher, state)) is None:
                return super().after_each(kept, step, outcomes)
            gains = list(map(add, gains, self._amounts(term, values)))
        rest = tuple(
            (term, state if stage != term.due else term.watcher.start)
            for term, state in terms
            if stage == term.due or stage not in term.watcher.stages
        )
        if self._holds_back:
            return [(gain, only, rest) for gain in gains], [0] * len(gains)
        return [(0, only, rest)] * len(gains), gains

    def before(self, kept: _Account, stage: int) -> Hashable:
        if stage not in self._overwriting:
            return kept
        held, only, terms = kept
        return held, only, tuple([(term, term.watcher.after(state, stage, GOES_ON)) for term, state in terms])

    def along(self, path: Path) -> tuple[_Account, Amount]:
        """The account after a path in any order of its steps, and all its gains."""
        path, booked = in_time_order(self._scenario, path), self._booked
        for length, taken in enumerate(path):
            if path[: length + 1] not in booked:
                kept, earlier = booked[path[:length]]
                kept, gain = self.after(kept, *taken)
                booked[path[: length + 1]] = kept, earlier + gain
        return booked[path]

    def balance(self, kept: _Account) -> Observed:
        """The payoff of a path that ends here, apart from its gains. It may be missing."""
        payoff, _, terms = kept
        for term, state in terms:
            if is_missing(value := term.watcher.value(state)):
                return value
            payoff += self._amount(term, value)
        return payoff

    def counts(self, kept: _Account) -> bool:
        return self._only.value(kept[1]) is True

    @property
    def earned(self) -> set[Quantity]:
        """Terms that are known to count on some path."""
        return {term.lines[line] for term in self._terms for line in set_bits(term.earned)}

    def _amount(self, term: _Term, value: Observed) -> Amount:
        term.earned |= value if term.table else value != 0
        amount = term.table.amount(value) if term.table else term.factor * value
        return amount if type(amount) is int else self.exactly(amount)

    def _amounts(self, term: _Term, values: list[Observed]) -> Iterable[Amount]:
        if term.table or {type(term.factor), *map(type, values)} != {int}:
            return map(self._known_amount, repeat(term), values)
        term.earned |= any(values)
        return map(mul, repeat(term.factor), values)

    def exactly(self, amount: Observed) -> Amount:
        if has_letters(amount):
            raise in_letters()
        self.is_exact &= not isinstance(amount, float)
        return plain_number(Fraction(amount) if isinstance(amount, float) else amount)  # type: ignore[no-any-return]


def _due(term: Quantity, scenario: Scenario) -> int | None:
    """The stage after which a step or a round has added its part to the term, whatever the others do."""
    if not isinstance(term, Aggregate | RoundAggregate) or term.op not in ("count", "sum"):
        return None
    if isinstance(term, Aggregate):
        return term.stage
    stages, steps = scenario.round_of(term.stage), stage_readers(term.of)
    is_own = all(isinstance(s, Step) and s.position == WHOLE and s.stage in stages for s in steps)
    return stages[-1] if is_own else None


def in_letters() -> ProbtreeError:
    return ProbtreeError(
        "the best option depends on the letters' values",
        hint="give each a value under 'let' or with --set; --vary shows where the best option changes",
    )
