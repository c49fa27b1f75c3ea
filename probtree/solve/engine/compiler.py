"""Events and quantities become watchers."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from math import inf
from typing import TypeGuard, cast

from probtree.errors import ProbtreeError
from probtree.letters import has_letters
from probtree.model.arithmetic import RELATIONS, operate, refuse_letters
from probtree.model.expressions import (
    LAST,
    WHOLE,
    Aggregate,
    Arithmetic,
    Compare,
    Do,
    Event,
    InOrder,
    Is,
    Logic,
    Not,
    Operator,
    Pattern,
    Quantity,
    RoundAggregate,
    RoundPattern,
    Step,
    When,
    conjuncts,
    free_steps,
    is_irrational,
    varies,
)
from probtree.model.scenario import Stage
from probtree.numbers import Number
from probtree.query.names import folded, tidied
from probtree.solve.engine import rows
from probtree.solve.engine.extremes import bound_on_each
from probtree.solve.engine.latest import Ending, Latest, is_ending, with_endings_joined
from probtree.solve.engine.linear import difference, linear_terms, plain_number
from probtree.solve.engine.logic import logical, united
from probtree.solve.engine.measurement import add_to
from probtree.solve.engine.numbered import Numbered, joined
from probtree.solve.engine.per_round import PerRound, Slot
from probtree.solve.engine.unordered import Distinct, Ranked
from probtree.solve.engine.watchers import (
    Combination,
    Constant,
    Failure,
    Observed,
    Scan,
    Settled,
    Table,
    Threshold,
    Total,
    Watcher,
    is_missing,
)

_Exact = int | Fraction

RANKED = {"max": 1, "highest": 1, "min": -1, "lowest": -1}
_ROUNDING = 1e-12  # relative: irrational values that differ by less are equal

_COMBINERS: dict[Operator, Callable[[Observed, Observed], Observed]] = {
    "*": operator.mul,
    "min": min,
    "max": max,
}


class Compiler:
    def __init__(self, stages: tuple[Stage, ...]) -> None:
        self.stages = stages
        self._events: dict[Event, Watcher] = {}
        self._shared: dict[Hashable, Watcher] = {}

    def event(self, event: Event) -> Watcher:
        """Equal events share one watcher."""
        if event not in self._events:
            self._events[event] = self._event(event)
        return self._events[event]

    def _event(self, event: Event) -> Watcher:
        if is_ending(tests := conjuncts(event)):
            return Ending(self._stages_of(tests[0].step), tests)
        if isinstance(event, Is):
            return self._if_among(event, True, False)
        if isinstance(event, Not):
            return Combination(
                lambda truth: truth if is_missing(truth) else not truth, [self.event(event.event)]
            )
        if isinstance(event, Logic):
            parts = with_endings_joined(event.parts) if event.op == "and" else united(event.parts)
            return logical(event.op == "or", [self.event(part) for part in parts])
        if isinstance(event, Pattern):
            return self._pattern(event)
        if isinstance(event, RoundPattern):
            return self._per_round(event)
        if isinstance(event, InOrder):
            return self._in_order(event)
        if isinstance(event, Compare):
            return self._compare(event)
        if isinstance(event, Do):
            raise ProbtreeError(
                "do(…) is no event: it goes after the bar of a query, joined to other conditions by commas",
                hint="write it like P(A | do(B), C); for a figure or a whole file, use --do",
            )
        raise ProbtreeError("'data' goes with 'estimate'")

    def keys(self, events: Sequence[Event]) -> list[tuple[int, Watcher]]:
        """Watchers of runs of the events, each with its first one's index. A bit of the value says that one holds."""
        found: list[tuple[int, Watcher]] = []
        for is_table, group in groupby(enumerate(events), lambda item: rows.is_row(item[1])):
            indices, run = zip(*group, strict=True)
            if is_table and len(run) >= rows.MANY_ROWS:
                found.append((indices[0], self._shared_one(self.rows, run)))
            else:
                found += zip(indices, map(self.event, run), strict=True)
        return found

    def rows(self, events: tuple[Event, ...]) -> Watcher:
        """Its value has a bit for each of the events that holds."""
        fitting = rows.fitting_rows(events)
        parts = [self._step(step, partial(_with_bits, bits, rest), rest) for step, bits, rest in fitting]
        return Total((1 << len(events)) - 1, {}, parts, operator.and_)

    def quantity(self, quantity: Quantity) -> Watcher:
        if isinstance(quantity, Number):
            return Constant(plain_number(quantity.value))
        if isinstance(quantity, Step):
            return self._value_of(quantity, 1)
        if isinstance(quantity, When):
            parts = [self.event(quantity.event), self.quantity(quantity.amount)]
            return Combination(lambda holds, amount: amount if holds is True else holds or 0, parts)
        if isinstance(quantity, Aggregate):
            return (
                self._total(quantity) if quantity.op != "distinct" else self._distinct(quantity.stage, False)
            )
        if isinstance(quantity, RoundAggregate):
            return self._per_round(quantity)
        if not isinstance(quantity, Arithmetic):
            raise ProbtreeError("an event cannot depend on an unknown or on a query here")
        first, last = quantity.parts[0], quantity.parts[-1]
        if quantity.op == "+":
            return self._total(quantity)
        if quantity.op == "mod" and isinstance(last, Number) and last.value:
            return self._total(first, plain_number(last.value))
        parts = [self.quantity(part) for part in quantity.parts]
        if quantity.op in _COMBINERS:
            return Total(None, {}, parts, _COMBINERS[quantity.op])
        return Combination(partial(operated, quantity.op), parts)

    def outcome(self, step: Step) -> Watcher:
        """The name of a step's outcome, or all those of a repeated stage."""
        if step.position != WHOLE:
            return self._step(step, _own_names)
        tables = {step.stage: _own_names(self.stages[step.stage])}
        return Scan(tables, (), lambda seen, name: (*seen, name), lambda seen: seen or None, True)

    def increments(self, quantity: Aggregate) -> Table:
        """What each outcome adds to a count or a sum."""
        values = self.stages[quantity.stage].values
        return {o: 1 if quantity.op == "count" else plain_number(values[o]) for o in quantity.outcomes}

    def _if_among(self, test: Is, then: Observed, otherwise: Observed) -> Watcher:
        return self._step(test.step, partial(_choice, test.outcomes, then, otherwise), otherwise)

    def _value_of(self, step: Step, factor: _Exact) -> Watcher:
        return self._step(
            step,
            lambda stage: {
                o: plain_number(factor * plain_number(value)) for o, value in stage.values.items()
            },
        )

    def _stages_of(self, step: Step) -> dict[int, Stage]:
        return dict(enumerate(self.stages)) if step.stage == LAST else {step.stage: self.stages[step.stage]}

    def _step(self, step: Step, table: Callable[[Stage], Table], missing: Observed = None) -> Watcher:
        tables = {index: table(stage) for index, stage in self._stages_of(step).items()}
        if step.position > 0:
            return Numbered(step.stage, {step.position: tables[step.stage]}, missing)
        return Latest(tables, -step.position, missing)

    def _pattern(self, event: Pattern) -> Watcher:
        stage = self.stages[event.stage]
        if event.op == "different":
            return self._distinct(event.stage, True)
        if event.op == "same":  # the state is the one outcome so far
            return Scan(
                {event.stage: _own_names(stage)},
                None,
                lambda seen, name: name if seen in (None, name) else Settled(False),
                lambda seen: seen is not None,
                is_ordered=False,
            )
        tables = {event.stage: {outcome: outcome in event.outcomes for outcome in stage.outcomes}}
        decisive = event.op == "any"
        return Scan(tables, False, lambda _, fits: Settled(fits) if fits == decisive else fits, bool, False)

    def _in_order(self, event: InOrder) -> Watcher:
        wanted, stage = event.outcomes, self.stages[event.stage]
        if wanted and not stage.may_have_gaps:
            tables = {each: _choice(each, True, False, stage) for each in set(wanted)}
            steps = dict(enumerate(map(tables.__getitem__, wanted), 1))
            listed = Numbered(event.stage, steps, False, operator.and_, True, False)
            if len(wanted) == stage.most_steps:
                return listed
            goes_on = Is(Step(event.stage, len(wanted) + 1), frozenset(stage.outcomes))
            return logical(False, [listed, self._if_among(goes_on, False, True)])
        return Scan(
            {event.stage: {name: name for outcomes in wanted for name in outcomes}},
            0,
            lambda matched, name: (
                matched + 1 if matched < len(wanted) and name in wanted[matched] else Settled(False)
            ),
            lambda matched: matched == len(wanted),
            is_ordered=True,
        )

    def _compare(self, event: Compare) -> Watcher:
        holds, left, right = RELATIONS[event.op], event.left, event.right
        refuse_letters(event, "which paths count depends on the value of")
        if (bounds := bound_on_each(event, self.stages)) is not event:
            return self.event(bounds)
        if isinstance(left, Step) and isinstance(right, Step) and event.op in ("=", "!="):
            table = _own_names if left.stage == right.stage else self._identities(left, right)
            parts = [self._step(left, table), self._step(right, table)]
            return Combination(lambda one, other: None not in (one, other) and holds(one, other), parts)
        if is_irrational(gap := difference(event)):
            terms = [self._total(Arithmetic("*", (Number(Fraction(f)), t))) for f, t in linear_terms(gap, 1)]
            return Combination(partial(_compared_nearly, holds), terms)
        if isinstance(left, RoundAggregate) and isinstance(right, Number):
            count, bound = self._per_round(left, max(right.value, Fraction(0))), right.value
            return Combination(
                lambda n: n if isinstance(n, Failure) else n is not None and holds(n, bound), [count]
            )
        return Threshold(holds, self._total(gap), self._round_of)

    def _round_of(self, stage: int) -> range:
        return self.stages[stage].round if stage < len(self.stages) else range(0)

    def _identities(self, *steps: Step) -> Callable[[Stage], Table]:
        """Outcomes of two stages are equal as numbers, or as names in any case where that is unambiguous."""
        stages = [stage for i, stage in enumerate(self.stages) if any(s.stage in (i, LAST) for s in steps)]
        keeps_case = any(
            len({o.casefold() for o in stage.outcomes}) < len(stage.outcomes) for stage in stages
        )
        return lambda stage: {
            o: stage.values.get(o, tidied(o) if keeps_case else folded(o)) for o in stage.outcomes
        }

    def _shared_one(self, kind: Callable[..., Watcher], *arguments: Hashable) -> Watcher:
        """Equal ones share a watcher, so that it is worked out once."""
        if (kind, arguments) not in self._shared:
            self._shared[kind, arguments] = kind(*arguments)
        return self._shared[kind, arguments]

    def _distinct(self, stage: int, is_strict: bool) -> Watcher:
        return self._shared_one(Distinct, stage, self.stages[stage].outcomes, is_strict)

    def _ranked(self, stage: int, terms: tuple[tuple[_Exact, Aggregate], ...]) -> Watcher:
        factors: dict[int, Fraction] = {}
        add_to(factors, ((term.kept * RANKED[term.op], cast(Fraction, factor)) for factor, term in terms))
        name, extremes = self.stages[stage].name, [term.op for _, term in terms if term.op in ("min", "max")]
        empty = Failure(f"{extremes[0]}({name}) has no value, since {name} is never taken") if extremes else 0
        return Ranked(stage, self.increments(terms[0][1]), factors, empty)

    def _per_round(self, node: RoundPattern | RoundAggregate, most: Fraction | float = inf) -> Watcher:
        """A count that passes `most` need go no further."""
        compiler = _RoundCompiler(self)
        one = compiler.event(node.of) if isinstance(node.of, Event) else compiler.quantity(node.of)
        stages, read = self.stages[node.stage].round or [node.stage], {s.stage for s in free_steps(node.of)}
        # Like `sum(Die)`, `sum(Die^2)` passes over the rounds that skip the die.
        stages = list(read) if len(read) == 1 and not isinstance(node.of, Event) else stages
        outcomes = {s: self.stages[s].outcomes for s in stages}
        start: Observed = False if isinstance(node, RoundPattern) else 0
        if node.op in RANKED:
            start = Failure(f"{node.op}(…) has no value, since {self.stages[node.stage].name} is never taken")

        def fold(result: Observed, value: Observed, times: int) -> Observed:
            if isinstance(node, RoundPattern):
                return Settled(value) if value == (node.op == "any") else value
            if node.op == "min" or node.op == "max":
                return value if result is start else _COMBINERS[node.op](result, value)
            total = result + value * times
            return Settled(int(most) + 1) if node.op == "count" and total > most else total

        watcher = PerRound(outcomes, one, compiler.outer, start, fold, node.op in ("count", "sum"))
        watcher.horizon = float(most)
        return watcher

    def _is_merged(self, term: Quantity) -> TypeGuard[Aggregate]:
        """Whether a total reads the term's steps itself."""
        return isinstance(term, Aggregate) and term.op != "distinct"

    def _total(self, quantity: Quantity, modulus: _Exact | None = None) -> Total:
        constant: _Exact = 0
        tables: dict[int, dict[str, _Exact]] = {}
        amount_tables, terms = rows.tabulated(linear_terms(quantity, 1))
        parts: list[Watcher] = [Combination(each.amount, [self.rows(each.events)]) for each in amount_tables]
        ranked: dict[int, list[tuple[_Exact, Aggregate]]] = {}
        for factor, term in terms:
            if isinstance(term, Number):
                constant += factor * plain_number(term.value)
            elif self._is_merged(term) and term.op in RANKED and has_letters(factor):
                parts.append(Total(factor, {}, [self._total(term)], operator.mul))
            elif self._is_merged(term) and term.op in RANKED:
                ranked.setdefault(term.stage, []).append((factor, term))
            elif self._is_merged(term):
                table = tables.setdefault(term.stage, {})
                for outcome, amount in self.increments(term).items():
                    table[outcome] = plain_number(table.get(outcome, 0) + factor * amount)
            elif isinstance(term, Step):
                parts.append(self._value_of(term, factor))
            elif isinstance(term, When) and isinstance(term.event, Is) and isinstance(term.amount, Number):
                parts.append(self._if_among(term.event, plain_number(factor * term.amount.value), 0))
            else:
                part = self.quantity(term)
                parts.append(part if factor == 1 else Total(factor, {}, [part], operator.mul))
        parts += [self._shared_one(self._ranked, stage, tuple(own)) for stage, own in ranked.items()]
        # Beside other terms, a sum of its own would multiply the states.
        if len(parts) > 2 and not (tables or modulus) and len(alone := joined(parts, operator.add, 0)) == 1:
            parts = alone
        return Total(plain_number(constant), tables, parts, operator.add, modulus)


class _RoundCompiler(Compiler):
    """Makes the watcher of one round. Whatever speaks of the whole path is a slot in it, for `outer` to fill."""

    def __init__(self, whole: Compiler) -> None:
        super().__init__(whole.stages)
        self._whole = whole
        self.outer: dict[int, Watcher] = {}

    def _slot(self, watcher: Watcher) -> Watcher:
        stage = len(self.stages) + len(self.outer)
        self.outer[stage] = watcher
        return Slot(stage)

    def _event(self, event: Event) -> Watcher:
        return super()._event(event) if free_steps(event) else self._slot(self._whole.event(event))

    def quantity(self, quantity: Quantity) -> Watcher:
        is_own = free_steps(quantity) or not varies(quantity)
        return super().quantity(quantity) if is_own else self._slot(self._whole.quantity(quantity))

    def _step(self, step: Step, table: Callable[[Stage], Table], missing: Observed = None) -> Watcher:
        if step.position == WHOLE:
            return super()._step(Step(step.stage), table, missing)
        return self._slot(super()._step(step, table, missing))

    def _is_merged(self, term: Quantity) -> TypeGuard[Aggregate]:
        return False


def _with_bits(bits: dict[str, int], rest: int, stage: Stage) -> Table:
    return {outcome: bits.get(outcome, 0) | rest for outcome in stage.outcomes}


def _choice(outcomes: frozenset[str], then: Observed, otherwise: Observed, stage: Stage) -> Table:
    return {outcome: then if outcome in outcomes else otherwise for outcome in stage.outcomes}


def _own_names(stage: Stage) -> Table:
    return {outcome: outcome for outcome in stage.outcomes}


def operated(op: Operator, *values: Observed) -> Observed:
    for value in filter(is_missing, values):
        return value
    try:
        result = operate(op, values)
    except ProbtreeError as error:
        return Failure(error.message)
    return plain_number(result)


def _compared_nearly(holds: Callable[[Observed, Observed], bool], *terms: Observed) -> Observed:
    """A sum against zero, where rounding must not tell sqrt(2)^2 from 2."""
    for term in filter(is_missing, terms):
        return term or False
    total = sum(terms)
    return holds(
        0 if isinstance(total, float) and abs(total) <= _ROUNDING * sum(map(abs, terms)) else total, 0
    )
