"""Finding the count or sum of a query that the walk had better carry in its weights than in its states."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor, inf
from typing import NamedTuple, TypeVar

from probtree.model.arithmetic import MIRRORED, RELATIONS
from probtree.model.expressions import (
    LAST,
    WHOLE,
    Aggregate,
    Arithmetic,
    Compare,
    Expression,
    Is,
    Pattern,
    Quantity,
    Relation,
    RoundAggregate,
    RoundPattern,
    Step,
    Variable,
    is_irrational,
    nodes,
    rewritten,
    stage_readers,
)
from probtree.model.scenario import Fork, Stage, VaryingFork
from probtree.numbers import Number
from probtree.solve.engine.by_outcomes import in_units
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.linear import difference, is_count_or_sum, linear_terms
from probtree.solve.engine.machine import Machine
from probtree.solve.engine.measurement import add_to
from probtree.solve.engine.per_round import Slot
from probtree.solve.engine.tally import Amounts, Tally
from probtree.solve.engine.watchers import Total, Watcher
from probtree.solve.weighing.cases import surely_gives_number

TALLY = Variable("the tally")

_SHORT_STAGE = 64  # steps, over which a second count may stay in the states
_FEW_KINDS = 3  # of draw, whose numbers are better counted
_FEW_VALUES = 40  # of a sum, which may as well stay in the states
_EARLY_CAP = 3  # times as many steps as its cap
_LARGEST_UNITS = 100  # that a step of an endless loop may add, each of which takes a state

_Query = TypeVar("_Query", bound=Expression | tuple[object, ...])
Cut = tuple[Relation, Fraction]  # the tally is compared so with this number


class TallyCompiler(Compiler):
    def quantity(self, quantity: Quantity) -> Watcher:
        return Slot(len(self.stages)) if quantity == TALLY else super().quantity(quantity)


class LinearForm(NamedTuple):
    """A quantity as `scale` times a tally of `amounts`, plus `constant` and `others`."""

    amounts: Amounts
    scale: Fraction
    constant: Fraction
    others: list[Quantity]

    def quantity(self) -> Quantity:
        scaled = Arithmetic("*", (Number(self.scale), TALLY))
        return Arithmetic("+", (scaled, Number(self.constant), *self.others))


class Tallies:
    def __init__(self, machines: list[Machine], compiler: Compiler) -> None:
        self._machines, self._compiler, self._stages = machines, compiler, compiler.stages

    def form(self, node: object) -> LinearForm | None:
        """Of a quantity, or of the difference between the sides of a comparison."""
        if isinstance(node, Compare) and not compares_names(node, self._stages):
            node = difference(node)
        if not isinstance(node, Arithmetic | Aggregate | Step) or is_irrational(node):
            return None
        tables: dict[int, dict[str, Fraction]] = {}
        others: list[Quantity] = []
        constant = Fraction(0)
        for factor, term in linear_terms(node, 1):
            if isinstance(term, Number):
                constant += factor * term.value
            elif sum_of := self._as_sum(term):
                amounts = self._compiler.increments(sum_of).items()
                add_to(tables.setdefault(sum_of.stage, {}), ((o, factor * amount) for o, amount in amounts))
            else:
                others.append(Arithmetic("*", (Number(Fraction(factor)), term)))
        keys = [(stage, outcome) for stage in sorted(tables) for outcome in self._stages[stage].outcomes]
        scale, wholes = in_units([tables[stage].get(outcome, 0) for stage, outcome in keys])
        if not any(wholes):
            return None
        sign = 1 if max(wholes) > 0 else -1
        in_wholes: dict[int, dict[str, int]] = {stage: {} for stage in tables}
        for (stage, outcome), whole in zip(keys, wholes, strict=True):
            in_wholes[stage][outcome] = sign * whole
        return LinearForm(in_wholes, Fraction(sign * scale), constant, others)

    def _as_sum(self, term: Quantity) -> Aggregate | None:
        if is_count_or_sum(term):
            return term
        if isinstance(term, Step) and term.stage != LAST and term.position == 1:
            stage = self._stages[term.stage]
            if not stage.repeats and surely_gives_number(self._stages, term.stage):
                return Aggregate("sum", term.stage, frozenset(stage.values))
        return None

    def find(self, query: _Query, has_factors: bool = False) -> tuple[_Query, Tally] | None:
        """The query with `TALLY` in place of its widest sum; None where that gains nothing."""
        forms: list[LinearForm] = []
        self._replaced(query, lambda _, form: forms.append(form))
        if not (amounts := max((form.amounts for form in forms), key=self._values, default=None)):
            return None
        query, tally = self._tallied(amounts, query)
        if self._is_wait(amounts):
            pays = _FEW_VALUES < tally.cap < inf
        else:
            pays = (
                not has_factors
                and self._values(amounts) > _FEW_VALUES
                and self._pays(amounts, query, tally.cap)
            )
        return (query, tally) if pays and self._can_carry(amounts, query) else None

    def wait(self, amounts: Amounts, query: _Query) -> tuple[_Query, Tally] | None:
        """As `find`, for these amounts, if they count the steps of a loop and are only compared with numbers."""
        query, tally = self._tallied(amounts, query)
        is_wait = self._is_wait(amounts) and tally.bands is not None
        return (query, tally) if is_wait and self._can_carry(amounts, query) else None

    def _tallied(self, amounts: Amounts, query: _Query) -> tuple[_Query, Tally]:
        cuts: list[Cut | None] = []

        def tallied(node: object, form: LinearForm) -> object:
            if form.amounts != amounts:
                return None
            cuts.append(_cut(node, form))
            zero = Number(Fraction(0))
            return Compare(node.op, form.quantity(), zero) if isinstance(node, Compare) else form.quantity()

        query, tally = self._replaced(query, tallied), Tally(amounts, len(self._stages))
        return query, _in_bands(tally, list(filter(None, cuts))) if all(cuts) else tally

    def _replaced(self, query: _Query, substitute: Callable[[object, LinearForm], object]) -> _Query:
        def visit(node: object) -> object:
            is_remainder = isinstance(node, Arithmetic) and node.op == "mod"
            if is_remainder or isinstance(node, RoundAggregate | RoundPattern):
                return node
            if isinstance(node, Compare | Arithmetic | Aggregate) and (form := self.form(node)):
                return substitute(node, form) or node
            return node if isinstance(node, Compare) and compares_names(node, self._stages) else None

        return rewritten(query, visit)

    def _values(self, amounts: Amounts) -> float:
        """About how many a sum has."""
        return sum(
            (self._stages[s].most_steps or inf) * len(set(each.values())) for s, each in amounts.items()
        )

    def _is_wait(self, amounts: Amounts) -> bool:
        """Whether they count steps of one loop that has no bound, or add up small whole numbers over them."""
        machine = self._machines[min(amounts)]
        largest = 1 if any(map(is_wide, _own_sums(machine))) else _LARGEST_UNITS
        return (
            machine.stage.most_steps is None
            and machine.stage.times is None
            and not machine.keeps_draws
            and all(stage in machine.stages for stage in amounts)
            and all(0 <= amount <= largest for table in amounts.values() for amount in table.values())
        )

    def _carrying(self, amounts: Amounts, query: _Query) -> list[Machine]:
        """The machines through which the walk takes a series."""
        last = max([*amounts, *(node.stage % len(self._stages) for node in stage_readers(query))])
        return list(dict.fromkeys(self._machines[min(amounts) : last + 1]))

    def _can_carry(self, amounts: Amounts, query: _Query) -> bool:
        """The other shortcuts take whole weights only, so none may be needed on the way."""
        machines = self._carrying(amounts, query)[self._is_wait(amounts) :]
        if any(machine.stage.most_steps is None for machine in machines):
            return False
        read = {node.stage for node in stage_readers(query)}
        if not all(_is_only_summed(machine, amounts, read) for machine in machines if machine.keeps_draws):
            return False
        steps = {index: machine.stage.most_steps or 0 for machine in machines for index in machine.stages}
        counts = [node for node in stage_readers(query) if steps.get(node.stage, 0) > 1 and _remembers(node)]
        return not counts or (
            len(set(counts)) == 1
            and isinstance(counts[0], Aggregate)
            and counts[0].op in ("count", "sum")
            and steps[counts[0].stage] <= _SHORT_STAGE
        )

    def _pays(self, amounts: Amounts, query: _Query, cap: float) -> bool:
        """A count of two kinds of outcome gains only where counting cannot be used as well or better."""
        machines = [self._machines[stage] for stage in amounts]
        in_states = [sums for machine in machines for sums in _own_sums(machine)]
        if is_wide(amounts):
            return not any(map(is_wide, in_states)) and not self._is_pair_by_pair(amounts, query)
        # Under `until`, the states are done with a count once it passes its cap; a series goes on to the end.
        if in_states or any(m.stage.until and cap * _EARLY_CAP < (m.stage.most_steps or 0) for m in machines):
            return False
        others = [node for node in stage_readers(query) if node.stage in amounts]
        is_plain = not any(machine.looks_back or machine.later for machine in machines)
        return not others or not (is_plain or any(map(_remembers, others)))

    def _is_pair_by_pair(self, amounts: Amounts, query: _Query) -> bool:
        """Whether they add one step or two, and the states must hold the number of one anyway."""
        if len(amounts) > 2 or any(self._stages[stage].repeats for stage in amounts):
            return False
        forks = [rule.fork for stage in self._stages for rule in stage.rules] if len(amounts) == 1 else []
        needs = query, *(fork.amounts for fork in forks if isinstance(fork, VaryingFork))
        tests = sum(isinstance(node, Is) and node.step.stage in amounts for node in nodes(needs))
        return sum(node.stage in amounts for node in stage_readers(needs)) > tests


def is_wide(amounts: Amounts) -> bool:
    return any(len(set(table.values())) > 2 for table in amounts.values())


def _is_only_summed(machine: Machine, amounts: Amounts, read: set[int]) -> bool:
    """Whether its urns give several draws, of which nothing matters but a wide sum."""
    stage, index = machine.stage, machine.index
    return (
        len(set(amounts.get(index, {}).values())) > _FEW_KINDS
        and read.isdisjoint([index, LAST])
        and not (machine.looks_back or any(index in watcher.stages for watcher in machine.later))
        and stage.times is None
        and stage.most_steps != 1
        and all(isinstance(rule.fork, Fork) and rule.fork.counts for rule in machine.rules)
    )


def _own_sums(machine: Machine) -> list[Amounts]:
    """The counts and sums of its steps that the scenario itself keeps in the states."""
    readers = (each for watcher in (*machine.own, *machine.later) for each in watcher.readers(machine.index))
    return [each.tables for each in readers if isinstance(each, Total)]


def _remembers(node: Hashable) -> bool:
    """Whether its watcher has more states the more steps there are."""
    if isinstance(node, Step):
        return node.position == WHOLE
    return not (isinstance(node, Pattern) and node.op in ("any", "all"))


def compares_names(event: Compare, stages: tuple[Stage, ...]) -> bool:
    """Whether it tests two steps for the same outcome, where their numbers do not decide that."""
    steps = [side for side in (event.left, event.right) if isinstance(side, Step)]
    return (
        len(steps) == 2
        and event.op in ("=", "!=")
        and any(
            step.stage == LAST
            or len(set(stages[step.stage].values.values())) < len(stages[step.stage].outcomes)
            for step in steps
        )
    )


def _cut(node: object, form: LinearForm) -> Cut | None:
    if not isinstance(node, Compare) or form.others:
        return None
    return node.op if form.scale > 0 else MIRRORED[node.op], -form.constant / form.scale


def _in_bands(tally: Tally, cuts: list[Cut]) -> Tally:
    """The runs of values that no cut tells apart, and a value past them all. Those like that one are left out."""
    starts = sorted({start for _, bound in cuts for start in (ceil(bound), floor(bound) + 1)})

    def truths(value: int) -> list[bool]:
        return [RELATIONS[op](value, bound) for op, bound in cuts]

    starts = [start for start in starts if truths(start) != truths(start - 1)] or [0]
    runs = [(-inf, starts[0] - 1), *((start, following - 1) for start, following in pairwise(starts))]
    return tally._replace(
        bands=[run for run in runs if truths(run[1]) != truths(starts[-1])], beyond=starts[-1]
    )
