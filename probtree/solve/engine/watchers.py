"""Watchers follow a path and remember only what one event or quantity needs of it.

Paths that leave every watcher in the same state cannot be told apart, so the solver merges them.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import repeat
from math import inf
from operator import and_, or_
from types import NoneType
from typing import Any, NamedTuple, TypeAlias, cast

from probtree.model.expressions import NONE

END = "\0end"  # in place of an outcome: the path leaves the stage
_LONG_PAST = 4  # times a horizon
_LARGE = 6  # the size of a combination that remembers the steps of its parts

# What a watcher finds on a path: a truth, a number, a name or a tuple of these; None where a step is not
# taken; or a Failure. Which of them follows from the expression, which the type checker cannot see.
Observed: TypeAlias = Any
Table = Mapping[str, Observed]  # what each outcome of a stage means to a watcher
Tables = Mapping[int, Table]  # by stage


class Settled(NamedTuple):
    """The state of a watcher whose value no further step can change."""

    value: Observed
    mark: object = ...  # keeps it unequal to any plain tuple


class OnlyLeft(frozenset[str]):
    """In place of an outcome: the stage's remaining steps can have only these outcomes."""


class Handover:
    """In place of an outcome: `Unordered` watchers put their states in it, and take their values from the next."""

    def __init__(self) -> None:
        self.contents: dict[Watcher, Observed] = {}


class Cue:
    """In place of an outcome: the number that some `Numbered` watchers are to give their next step.

    Like `GoesOn`, it settles no watcher.
    """

    def __init__(self, numbers: "Mapping[Watcher, float]") -> None:
        self.numbers = numbers


class GoesOn:
    """In place of an outcome: the stage takes another step before the watcher's value is asked for."""


Signal = str | OnlyLeft | Handover | Cue | GoesOn


class Failure(NamedTuple):
    """In place of a value. It is an error only if a path that counts ends with it."""

    reason: str


Column = list[Observed]


class Columns:
    """Watchers' values after each of these outcomes, on paths that then end. No column has a missing value."""

    def __init__(self, stage: int, outcomes: Sequence[str]) -> None:
        self.stage, self.outcomes = stage, outcomes
        self.of = lru_cache(256)(self._of)  # paths that differ still share most parts of a query
        self.remembering = cache(lru_cache(4096, typed=True))

    def _of(self, watcher: "Watcher", state: Hashable) -> Column | None:
        if type(state) is not Settled and self.stage in watcher.stages:
            return watcher.column(state, self)
        return None if is_missing(value := watcher.value(state)) else [value] * len(self.outcomes)

    def of_all(self, parts: "Iterable[Watcher]", states: Iterable[Hashable]) -> list[Column] | None:
        found = [self.of(part, own) for part, own in zip(parts, states, strict=True) if own is not ABSORBED]
        return None if None in found else cast(list[Column], found)


class Watcher:
    """Each kind of watcher has its own kind of state, which others only store and compare."""

    start: Hashable = ()
    horizon: float = 0  # steps, from which its states may stop multiplying

    def __init__(self, tables: Tables, parts: "Sequence[Watcher]" = ()) -> None:
        self.tables = tables
        self.parts = parts
        self.stages: frozenset[int] = frozenset(tables).union(*(part.stages for part in parts))
        self.size: int = 1 + sum(part.size for part in parts)  # how much a state holds
        self._final_stage = max(self.stages, default=None)

    def after(self, state: Hashable, stage: int, outcome: Signal, times: int = 1) -> Hashable:
        """The state after a step. `times` repeats it, which needs the order of steps not to matter."""
        if type(state) is Settled or stage not in self.stages:
            return state
        if outcome is END and stage == self._final_stage:
            return Settled(self._value(state))
        return self._step(state, stage, outcome, times)

    def value(self, state: Hashable) -> Observed:
        """The value if the path ends here."""
        return state.value if type(state) is Settled else self._value(state)

    def column(self, state: Any, columns: Columns) -> Column | None:
        """A watcher that is made of others combines their columns, which is far quicker than this."""
        return _whole([self.value(self.after(state, columns.stage, outcome)) for outcome in columns.outcomes])

    def signature(self, stage: int, outcome: str) -> Hashable:
        """Equal for outcomes that this watcher treats alike."""
        if stage not in self.stages:
            return None
        own = self.tables[stage].get(outcome) if stage in self.tables else None
        return (own, *(part.signature(stage, outcome) for part in self.parts))

    def readers(self, stage: int) -> "Iterator[Watcher]":
        """This watcher and those inside it, where they have a table for the stage."""
        if stage in self.tables:
            yield self
        for part in self.parts:
            yield from part.readers(stage) if stage in part.stages else ()

    def ordered_steps(self, stage: int) -> float:
        """How many of the stage's first steps matter by their order."""
        return max((part.ordered_steps(stage) for part in self.parts if stage in part.stages), default=0)

    def growing_steps(self, stage: int, taken: int) -> float:
        """For how many more steps its states can be relied on to multiply as they have."""
        if stage not in self.stages:
            return inf
        return min([steps_until(self.horizon, taken), *(p.growing_steps(stage, taken) for p in self.parts)])

    def _step(self, state: Any, stage: int, outcome: Signal, times: int) -> Hashable:
        raise NotImplementedError

    def _value(self, state: Any) -> Observed:
        raise NotImplementedError


class Constant(Watcher):
    def __init__(self, value: Observed) -> None:
        super().__init__({})
        self.start = Settled(value)


class Scan(Watcher):
    """Folds each step's table entry into the state. Unless `is_ordered`, a repeated entry adds nothing."""

    def __init__(
        self,
        tables: Tables,
        start: Hashable,
        fold: Callable[[Any, Observed], Hashable],
        finish: Callable[[Any], Observed],
        is_ordered: bool,
    ) -> None:
        super().__init__(tables)
        self.start, self._fold, self._finish, self._is_ordered = start, fold, finish, is_ordered

    def ordered_steps(self, stage: int) -> float:
        return inf if self._is_ordered else 0

    def _step(self, state: Hashable, stage: int, outcome: Signal, times: int) -> Hashable:
        if not isinstance(outcome, str) or outcome is END or outcome == NONE:
            return state
        return self._fold(state, self.tables[stage].get(outcome))

    def _value(self, state: Hashable) -> Observed:
        return self._finish(state)


class Fold(Scan):
    """A scan that is also told of the steps which are not taken. It is given each stage and outcome."""

    def _step(self, state: Hashable, stage: int, outcome: Signal, times: int) -> Hashable:
        return (
            self._fold(state, (stage, outcome)) if isinstance(outcome, str) and outcome is not END else state
        )


class Combination(Watcher):
    """A function of other watchers' values. It settles early if one of them settles on `decisive`."""

    def __init__(
        self, function: Callable[..., Observed], parts: Sequence[Watcher], decisive: bool | None = None
    ) -> None:
        super().__init__({}, parts)
        self._function, self._decisive = function, decisive
        self.start = self._merged(tuple(part.start for part in parts))
        # Many states of the whole share each state of a part.
        self._part_after = lru_cache(4096)(Watcher.after) if self.size > _LARGE else None

    def _step(self, state: tuple[Hashable, ...], stage: int, outcome: Signal, times: int) -> Hashable:
        if self._part_after and times == 1 and isinstance(outcome, str):
            return self._merged(
                tuple(map(self._part_after, self.parts, state, repeat(stage), repeat(outcome)))
            )
        return self._merged(step_all(self.parts, state, stage, outcome, times))

    def _merged(self, states: tuple[Hashable, ...]) -> Hashable:
        settled = [state.value for state in states if type(state) is Settled]
        if self._decisive is not None and self._decisive in settled:
            return Settled(self._decisive)
        return Settled(self._value(states)) if len(settled) == len(states) else states

    def _value(self, state: tuple[Hashable, ...]) -> Observed:
        return self._function(*(part.value(own) for part, own in zip(self.parts, state, strict=True)))

    def column(self, state: tuple[Hashable, ...], columns: Columns) -> Column | None:
        if not (parts := columns.of_all(self.parts, state)):
            return None
        if self._decisive is not None:
            return _combined(or_ if self._decisive else and_, parts)
        return _whole(list(map(columns.remembering(self._function), *parts)))


class Total(Watcher):
    """A running sum, or with another `combine` a product or an extreme, as one number.

    The tables give what each step adds, so that `count(a) - count(b)` remembers only the difference.
    A part is taken into the total as soon as it settles. The state is the total, then each part's state.
    """

    def __init__(
        self,
        initial: Observed,
        tables: Tables,
        parts: Sequence[Watcher],
        combine: Callable[[Observed, Observed], Observed],
        modulus: int | Fraction | None = None,
    ) -> None:
        super().__init__(tables, parts)
        self._combine, self._modulus = combine, modulus
        self.start = self._absorbed(initial, tuple(part.start for part in parts))
        self.horizon = self.steps_to_cover(modulus) if modulus else 0

    def steps_to_cover(self, distance: Observed) -> int:
        """The fewest in which the sum can move so far."""
        longest = max((abs(a) for table in self.tables.values() for a in table.values()), default=0)
        return int(abs(distance) // longest) if longest else 0

    def _step(self, state: tuple[Hashable, ...], stage: int, outcome: Signal, times: int) -> Hashable:
        total: Observed = state[0]
        if table := self.tables.get(stage):
            if isinstance(outcome, str):
                total += table.get(outcome, 0) * times
            elif (
                isinstance(outcome, OnlyLeft)
                and not self.parts
                and stage == self._final_stage
                and not any(map(table.get, outcome))
            ):
                return Settled(self._value(state))
        if self._modulus:
            total %= self._modulus
        if not self.parts:
            return (total,)
        return self._absorbed(total, step_all(self.parts, state[1:], stage, outcome, times))

    def _absorbed(self, total: Observed, states: tuple[Hashable, ...]) -> Hashable:
        for state in states:
            if type(state) is Settled and state is not ABSORBED:
                if is_missing(state.value):
                    return state
                total = state.value if total is None else self._combine(total, state.value)
        rest = [ABSORBED if type(state) is Settled else state for state in states]
        if not self.tables and all(state is ABSORBED for state in rest):
            return Settled(self._value((total, *rest)))
        return (total, *rest)

    def _value(self, state: tuple[Hashable, ...]) -> Observed:
        total: Observed = state[0]
        for part, own in zip(self.parts, state[1:], strict=True):
            if own is not ABSORBED:
                if is_missing(value := part.value(own)):
                    return value
                total = value if total is None else self._combine(total, value)
        return total % self._modulus if self._modulus else total

    def column(self, state: tuple[Hashable, ...], columns: Columns) -> Column | None:
        if (parts := columns.of_all(self.parts, state[1:])) is None:
            return None
        if table := self.tables.get(columns.stage):
            parts.append([table.get(outcome, 0) for outcome in columns.outcomes])
        if state[0] is not None:
            parts.append([state[0]] * len(columns.outcomes))
        totals = _combined(self._combine, parts)
        return [total % self._modulus for total in totals] if self._modulus else totals


ABSORBED = Settled("absorbed")


class Threshold(Watcher):
    """A sum compared with zero. It settles once the sum has passed zero and cannot come back."""

    def __init__(
        self, holds: Callable[[Observed, Observed], bool], total: Total, round_of: Callable[[int], range]
    ) -> None:
        super().__init__({}, [total])
        self._holds, self._total = holds, total
        # From each stage on, the signs that the sum can never leave.
        self._directions: dict[int, list[int]] = {}
        directions = [1, -1]
        for stage in sorted(self.stages, reverse=True):
            amounts = [a for s in round_of(stage) or [stage] for a in total.tables.get(s, {}).values()]
            directions = [sign for sign in directions if all(sign * amount >= 0 for amount in amounts)]
            self._directions[stage] = directions
        self.start = self._judged(total.start, directions)

    def growing_steps(self, stage: int, taken: int) -> float:
        total = self._total
        if stage not in total.tables or not self._directions[stage]:
            return total.growing_steps(stage, taken)
        if total.parts or len(total.tables) > 1:  # how far it has to go depends on the path
            return 0
        return steps_until(total.steps_to_cover(cast("tuple[Observed]", total.start)[0]), taken)

    def _step(self, state: Hashable, stage: int, outcome: Signal, times: int) -> Hashable:
        state = self._total.after(state, stage, outcome, times)
        return state if isinstance(outcome, Cue | GoesOn) else self._judged(state, self._directions[stage])

    def _judged(self, state: Hashable, directions: list[int]) -> Hashable:
        if type(state) is Settled:
            return Settled(self._value(state))
        total, *parts = cast("tuple[Observed, ...]", state)
        if not parts or all(own is ABSORBED for own in parts):
            for sign in directions:
                if sign * total >= 0 and self._holds(total, 0) == self._holds(sign, 0):
                    return Settled(self._holds(sign, 0))
        return state

    def _value(self, state: Hashable) -> Observed:
        value = self._total.value(state)
        if value is None:
            return False
        return value if isinstance(value, Failure) else self._holds(value, 0)

    def column(self, state: Hashable, columns: Columns) -> Column | None:
        totals = columns.of(self._total, state)
        return totals and list(map(self._holds, totals, [0] * len(totals)))


def _combined(combine: Callable[[Observed, Observed], Observed], columns: list[Column]) -> Column:
    return reduce(lambda one, other: list(map(combine, one, other)), columns)


def _whole(column: Column) -> Column | None:
    return column if {NoneType, Failure}.isdisjoint(map(type, column)) else None


def steps_until(horizon: float, taken: int) -> float:
    """One that is long past has shown all its effect, and sets no bound."""
    return inf if horizon * _LONG_PAST <= taken else max(0, horizon - taken)


def step_all(
    watchers: Iterable[Watcher], states: Iterable[Hashable], stage: int, outcome: Signal, times: int = 1
) -> tuple[Hashable, ...]:
    return tuple([w.after(state, stage, outcome, times) for w, state in zip(watchers, states, strict=True)])


def is_missing(value: Observed) -> bool:
    return value is None or type(value) is Failure
