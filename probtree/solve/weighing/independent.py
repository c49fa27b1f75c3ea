"""Quantities of independent steps, worked out from the distribution of each, so that no pair of values is walked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cached_property, partial, reduce
from math import prod
from operator import mod, mul, not_
from typing import NamedTuple, cast

from probtree.model.arithmetic import MIRRORED, ONE, RELATIONS, combined, divide
from probtree.model.expressions import (
    ALWAYS,
    LAST,
    NONE,
    Aggregate,
    Arithmetic,
    Compare,
    Event,
    Is,
    Not,
    Operator,
    Quantity,
    Relation,
    RoundAggregate,
    Step,
    all_of,
    conjuncts,
    free_steps,
    is_irrational,
    rewritten,
    stage_readers,
)
from probtree.model.scenario import Fork
from probtree.numbers import Number
from probtree.solve.engine.compiler import Compiler, operated
from probtree.solve.engine.limits import TooCostly
from probtree.solve.engine.linear import difference, linear_terms, plain_number
from probtree.solve.engine.machine import Machine
from probtree.solve.engine.measurement import NoValue, Weights, add_to, whole_weights
from probtree.solve.engine.tally import Amounts
from probtree.solve.engine.values import (
    Bound,
    Values,
    chance_within,
    extreme_of,
    pair_by_pair,
    repeated_sum,
    sum_of,
    summed,
)
from probtree.solve.engine.watchers import Observed
from probtree.solve.weighing.tallies import compares_names

_LONGEST = 1000  # steps of a stage whose whole distribution is worth having
_COMBINERS: dict[Operator, Callable[[Values, Values], Values]] = {
    "+": sum_of,
    "*": partial(pair_by_pair, mul),
    "/": partial(pair_by_pair, Fraction),
    "mod": partial(pair_by_pair, mod),
    "min": partial(extreme_of, is_max=False),
    "max": partial(extreme_of, is_max=True),
}

Node = Event | Quantity


class Group(NamedTuple):
    """Parts of a query and of its evidence, with all the steps that they depend on."""

    parts: list[Node]
    evidence: list[Event]
    sources: frozenset[Hashable]

    def joined(self, op: Operator) -> Quantity:
        parts = cast("tuple[Quantity, ...]", tuple(self.parts))
        return parts[0] if len(parts) == 1 else Arithmetic(op, parts)


class IndependentParts:
    """`walk` weighs what cannot be taken apart."""

    def __init__(
        self, machines: list[Machine], compiler: Compiler, walk: Callable[[Node, Event], Values]
    ) -> None:
        self._machines, self._stages, self._walk = machines, compiler.stages, walk

    def weigh(self, target: Node, evidence: Event) -> Values | None:
        """None unless some part of the target falls into independent ones."""
        lengths = (self._stages[node.stage].most_steps for node in stage_readers((target, evidence)))
        if is_irrational(target) or any(steps is None or steps > _LONGEST for steps in lengths):
            return None
        try:
            return self._apart(target, list(conjuncts(evidence)))
        except (NoValue, TooCostly, ZeroDivisionError):  # the walk of the whole query may not need that part
            return None

    def mean_and_variance(self, amounts: Amounts) -> tuple[Fraction, Fraction] | None:
        """Of a sum over plain stages, to which each step adds its own."""
        mean = variance = Fraction(0)
        for index, table in amounts.items():
            if not (fork := self._plain_fork(index)):
                return None
            (weights, total), values = whole_weights(fork), [table[o] for o in fork.outcomes]
            weighted = list(map(mul, weights, values))
            first, second = Fraction(sum(weighted), total), Fraction(sum(map(mul, weighted, values)), total)
            steps = self._stages[index].most_steps or 0
            mean, variance = mean + steps * first, variance + steps * (second - first**2)
        return mean, variance

    def groups(self, parts: Sequence[Node], evidence: Sequence[Event] = ()) -> list[Group]:
        """As many as can be independent of each other."""
        named = {node for node in stage_readers((*parts, *evidence)) if isinstance(node, Step)}
        groups: list[Group] = []
        for index, part in enumerate((*parts, *evidence)):
            own = self._sources(part, named)
            alone = (
                Group([part], [], own)
                if index < len(parts)
                else Group([], [evidence[index - len(parts)]], own)
            )
            joined = [*(group for group in groups if group.sources & own), alone]
            groups = [group for group in groups if not group.sources & own]
            groups.append(
                Group(
                    [part for group in joined for part in group.parts],
                    [event for group in joined for event in group.evidence],
                    own.union(*(group.sources for group in joined)),
                )
            )
        return groups

    def _sources(self, part: Node, named: set[Step]) -> frozenset[Hashable]:
        """The steps of a plain stage stand alone. Any other stands with all the stages that bear on it."""
        sources: set[Hashable] = set()
        for node in stage_readers(part):
            if isinstance(node, Step) and node.position > 0 and self._plain_fork(node.stage):
                sources.add(node)
            else:
                stages = range(len(self._stages)) if node.stage == LAST else self._ancestors[node.stage]
                sources.update(stages, (step for step in named if step.stage in stages))
        return frozenset(sources)

    @cached_property
    def _ancestors(self) -> list[frozenset[int]]:
        ancestors: list[frozenset[int]] = []
        stopping: frozenset[int] = frozenset()
        for machine in dict.fromkeys(self._machines):
            read = {stage for watcher in machine.needs for stage in watcher.stages if stage < machine.index}
            own = stopping.union(machine.stages, *(ancestors[stage] for stage in read))
            ancestors += [own] * len(machine.stages)
            stopping = own if machine.stops else stopping
        return ancestors

    def _plain_fork(self, index: int) -> Fork | None:
        """That of a stage whose steps depend on nothing."""
        if index == LAST:
            return None
        machine, stage = self._machines[index], self._stages[index]
        is_fixed = machine.stage.has_fixed_length and not machine.keeps_draws
        is_free = self._ancestors[index] == set(machine.stages) and not machine.stops
        fork = stage.only_fork if is_fixed and is_free else None
        return fork if fork and stage.rules[0].condition == ALWAYS and NONE not in fork.outcomes else None

    def _values(self, node: Node, evidence: list[Event]) -> Values:
        if isinstance(node, Number) and not evidence:
            return Weights({plain_number(node.value): 1})
        values = (
            self._of_step(node, evidence)
            or self._apart(node, evidence, is_needed=True)
            or self._walk(node, all_of(evidence))
        )
        if not values.numerators or None in values.numerators:
            raise NoValue("a part has no exact value")
        return values

    def _of_step(self, step: Node, evidence: list[Event]) -> Values | None:
        """Straight from its fork."""
        if not isinstance(step, Step) or not (fork := self._plain_fork(step.stage)):
            return None
        stage = self._stages[step.stage]
        allowed = [event.outcomes for event in evidence if isinstance(event, Is) and event.step == step]
        if len(allowed) < len(evidence) or not 0 < step.position <= (stage.most_steps or 0):
            return None
        (weights, total), possible = whole_weights(fork), set(fork.outcomes).intersection(*allowed)
        branches = zip(fork.outcomes, weights, strict=True)
        return summed([(plain_number(stage.values.get(o)), w) for o, w in branches if o in possible], total)

    def _apart(self, node: Node, evidence: list[Event], is_needed: bool = False) -> Values | None:
        """Unless it `is_needed` as a part of something else, a function of one part is left to the walk."""
        if isinstance(node, Aggregate | RoundAggregate):
            return None if evidence else self._over_rounds(node)
        if isinstance(node, Event) and (truths := self._by_bounds(node, evidence)):
            return truths
        if isinstance(node, Compare) and (truths := self._compared(node, evidence)):
            return truths
        if function := self._function_of_one(node):
            part, apply = function
            values = self._values(part, evidence) if is_needed else self._apart(part, evidence)
            return values and _mapped(values, apply)
        if not isinstance(node, Arithmetic) or node.op not in _COMBINERS:
            return None
        found = self._each(_summands(node) if node.op == "+" else node.parts, evidence, node.op)
        return reduce(_COMBINERS[node.op], found) if found else None

    def _function_of_one(self, node: Node) -> tuple[Node, Callable[[Observed], Observed]] | None:
        """The only part that varies, and what becomes of its value."""
        if isinstance(node, Not):
            return node.event, not_
        if not isinstance(node, Arithmetic | Compare):
            return None
        parts = node.parts if isinstance(node, Arithmetic) else (node.left, node.right)
        varying = [index for index, part in enumerate(parts) if not isinstance(part, Number)]
        if len(varying) != 1:
            return None
        numbers = [plain_number(part.value) for part in parts if isinstance(part, Number)]
        before, after = numbers[: varying[0]], numbers[varying[0] :]
        if isinstance(node, Compare):
            return parts[varying[0]], partial(RELATIONS[node.op if before else MIRRORED[node.op]], *numbers)
        if node.op == "*":
            return parts[varying[0]], partial(mul, prod(numbers))
        return parts[varying[0]], lambda value: operated(node.op, *before, value, *after)

    def _each(self, parts: Sequence[Node], evidence: list[Event], op: Operator) -> list[Values] | None:
        """Of each independent group of the parts, joined by `op`; None if they are all one."""
        groups = self.groups(parts, evidence)
        if sum(bool(group.parts and group.sources) for group in groups) < 2:
            return None
        in_order = sorted((group for group in groups if group.parts), key=lambda g: parts[0] not in g.parts)
        found = [self._values(group.joined(op), group.evidence) for group in in_order]
        if others := [event for group in groups if not group.parts for event in group.evidence]:
            found[0] = pair_by_pair(mul, found[0], self._values(ONE, others))
        return found

    def _compared(self, event: Compare, evidence: list[Event]) -> Values | None:
        if compares_names(event, self._stages):
            return None
        if not (found := self._each(_summands(difference(event)), evidence, "+")):
            return None
        *others, last = sorted(found, key=lambda values: len(values.numerators))
        pivot, is_unequal = reduce(sum_of, others), event.op == "!="
        part, total = chance_within(pivot, [(last, [Bound("=" if is_unequal else event.op, -1)])])
        whole = sum(pivot.numerators.values()) * sum(last.numerators.values())
        return summed([(not is_unequal, part), (is_unequal, whole - part)], total)

    def _by_bounds(self, event: Event, evidence: list[Event]) -> Values | None:
        """For several comparisons, such as `A > B and A > C` or `A > B | A + B > 9`."""
        events = [*conjuncts(event), *evidence]
        if sum(isinstance(each, Compare) for each in events) < 2 or (part := self._chance(events)) is None:
            return None
        whole = self._chance(evidence) or Fraction(*_totals(self._values(ONE, evidence)))
        weights, total = Weights.of({True: part, False: whole - part})
        return summed(weights.items(), total)

    def _chance(self, events: list[Event]) -> Fraction | None:
        """That all hold, where those that compare two independent quantities have one of them in common."""
        pairs: list[tuple[Relation, dict[Quantity, Fraction], Fraction]] = []
        others = []
        for event in events:
            factors: dict[Quantity, Fraction] = {}
            if isinstance(event, Compare) and event.op != "!=" and not compares_names(event, self._stages):
                for factor, term in linear_terms(difference(event), 1):
                    key, size = (ONE, term.value) if isinstance(term, Number) else (term, Fraction(1))
                    add_to(factors, [(key, factor * size)])
            constant = factors.pop(ONE, Fraction(0))
            if isinstance(event, Compare) and len(factors) == 2 and all(factors.values()):
                pairs.append((event.op, factors, constant))
            else:
                others.append(event)
        terms = list(dict.fromkeys(term for _, factors, _ in pairs for term in factors))
        pivot = next((term for term in terms if all(term in factors for _, factors, _ in pairs)), None)
        if pivot is None or any(map(is_irrational, events)):
            return None
        groups = self.groups(terms, others)
        if any(len(group.parts) > 1 for group in groups):
            return None
        bounds: dict[Node, list[Bound]] = defaultdict(list)
        for op, factors, constant in pairs:
            ((term, factor),) = (pair for pair in factors.items() if pair[0] != pivot)
            slope, constant = (plain_number(-each / factor) for each in (factors[pivot], constant))
            bounds[term].append(Bound(op if factor > 0 else MIRRORED[op], slope, constant))
        found = [(group.parts[0] if group.parts else ONE, group.evidence) for group in groups]
        centre = next(self._values(*each) for each in found if each[0] == pivot)
        around = [(self._values(*each), bounds[each[0]]) for each in found if each[0] != pivot]
        return divide(*chance_within(centre, around))

    def _over_rounds(self, node: Aggregate | RoundAggregate) -> Values | None:
        """A count, a sum or an extreme over plain rounds is a power of that of the first."""
        machine, first = self._machines[node.stage], cast(Node, Step(node.stage))
        if isinstance(node, RoundAggregate):
            is_own = list(stage_readers(node.of)) == free_steps(node.of)
            first = rewritten(node.of, lambda part: Step(part.stage) if isinstance(part, Step) else None)
        else:  # the tallies have the counts and sums of single steps
            is_own = node.op in ("min", "max") and node.outcomes == set(self._stages[node.stage].outcomes)
        if not (
            is_own and all(map(self._plain_fork, machine.stages)) and (rounds := machine.stage.most_steps)
        ):
            return None
        if node.op in ("min", "max"):
            return extreme_of(self._values(first, []), is_max=node.op == "max", times=rounds)
        return repeated_sum(self._values(first, []), rounds)


def _summands(quantity: Quantity) -> list[Quantity]:
    return [
        term if factor == 1 else combined("*", Number(Fraction(factor)), term)
        for factor, term in linear_terms(quantity, 1)
    ]


def _totals(values: Values) -> tuple[int, int]:
    return sum(values.numerators.values()), values.denominator


def _mapped(values: Values, function: Callable[[Observed], Observed]) -> Values:
    mapped = summed(
        zip(map(function, values.numerators), values.numerators.values(), strict=True), values.denominator
    )
    if not {*map(type, mapped.numerators)} <= {bool, int, Fraction}:
        raise NoValue("a part has no exact value")
    return mapped
