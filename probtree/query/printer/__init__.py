"""Expressions as notation: the parser's inverse. Every `P(…)` that probtree shows is written here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import (
    ALWAYS,
    WHOLE,
    Aggregate,
    Arithmetic,
    BayesFactor,
    BestPolicy,
    Compare,
    Data,
    Distribution,
    Do,
    Event,
    Expression,
    Independent,
    InOrder,
    Is,
    Least,
    Logic,
    Measure,
    Not,
    Pattern,
    Probability,
    Quantity,
    Query,
    Relation,
    RoundAggregate,
    RoundPattern,
    Step,
    Summary,
    Variable,
    When,
    Worth,
    all_of,
    conjuncts,
    contains,
    event_of,
)
from probtree.notation import Node, NumberPolicy, message, plain
from probtree.notation.names import translatable
from probtree.notation.nodes import (
    Bracketed,
    Complement,
    Equation,
    Joined,
    Message,
    Negative,
    Power,
    Product,
    Quotient,
    Root,
    Subscripted,
    Sum,
    applied,
    compared,
    is_exact,
    joined,
    side_by_side,
    sign,
    spaced,
    whole,
)
from probtree.notation.policy import in_full
from probtree.numbers import Number
from probtree.query.complements import NOT_SUFFIXES
from probtree.query.named_numbers import formula_of
from probtree.query.names import Names
from probtree.query.parser import parse_definition
from probtree.query.printer.event_words import EventWords
from probtree.query.printer.outcome_names import NO_OUTCOME, in_formula
from probtree.query.printer.step_names import SIGNS, membership

_OPPOSITES: dict[Relation, Relation] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_SOME = {">=": 1, ">": 0}  # the bounds that say a count is not 0
_REVERSED = {">": "<", "≥": "≤"}
_POSITIONAL = ("beta", "uniform", "cauchy", "poisson", "bernoulli")  # their arguments need no names


class Printer(EventWords):
    def __init__(self, names: Names, uses_labels: bool = False) -> None:
        super().__init__(names, uses_labels)
        if self.scenario.payoff:
            self.aliases[self.scenario.total_payoff()] = message("payoff")
        for definition in reversed(self.scenario.definitions):
            with suppress(ProbtreeError):
                if not isinstance(meaning := parse_definition(definition, names), Number):
                    self.aliases[meaning] = in_formula(definition.name)

    def probability(self, of: Event, given: Event = ALWAYS, function: str = "P") -> Node:
        return self.conditional(function, self.expression(of), given)

    def conditional(self, function: str, argument: Node, given: Event = ALWAYS) -> Node:
        given = all_of(dict.fromkeys((*self.scenario.settings, *conjuncts(given))))
        return applied(function, argument, given=None if given == ALWAYS else self.expression(given))

    def query(self, query: Query) -> Node:
        """In words. The parser works out plain arithmetic, so that stays as it was typed."""
        asks = contains(query.expression, Measure | Distribution | Independent | BestPolicy)
        return self.expression(query.expression) if asks else query.text

    def subject(self, query: Distribution) -> Node:
        """What a distribution is of."""
        return joined("list", map(self.expression, query.of))

    def in_sentence(self, event: Event) -> Node:
        """`A and B` for `A, B`, whose comma would break the sentence."""
        if event in self.aliases or event == ALWAYS:
            return self.expression(event)
        named = self._joined("joint", self._conjuncts(conjuncts(event)))
        return joined("and", named.parts) if isinstance(named, Joined) and named.by == "joint" else named

    def expression(self, expression: Expression) -> Node:
        if name := self.aliases.get(expression) or self.in_words(expression):
            return name
        match expression:
            case Is(step, outcomes):
                return self.outcomes(step, outcomes)
            case Not(event):
                return self._complement(event)
            case Logic("and", parts):
                return self._joined("joint", self._conjuncts(parts)) if parts else message("always")
            case Logic(_, parts):
                return self._either(parts)
            case Compare(op, left, right):
                return compared(self.expression(left), SIGNS[op], self.expression(right))
            case Aggregate("highest" | "lowest" as op, stage, _, kept):
                return applied(op, self.step(Step(stage, WHOLE)), whole(kept))
            case RoundPattern(op, _, of) | RoundAggregate(op, _, of):
                return applied(op, self.in_sentence(of) if isinstance(of, Event) else self.expression(of))
            case Least(name, condition):
                stated = Printer(self.names, uses_labels=True).in_sentence(condition.event)
                return message("least {name} with {condition}", name=name, condition=stated)
            case Pattern("any" | "all", stage, outcomes) if not self.names.stages[stage].repeats:
                return self.expression(Is(Step(stage), outcomes))
            case Pattern(op, stage, outcomes) | Aggregate(op, stage, outcomes):
                own = self.names.stages[stage]
                takes_event = op in ("any", "all") or (op == "count" and self.names.find_outcomes(own.name))
                is_whole = not takes_event and len(outcomes) == len(own.outcomes)
                return applied(
                    op, own.name if is_whole else self.expression(Is(Step(stage, WHOLE), outcomes))
                )
            case InOrder():
                return self._sequence(expression)
            case Step():
                return self.step(expression)
            case Number() if self._uses_labels and (formula := formula_of(expression)):
                return self.expression(formula)
            case Number():
                written = NumberPolicy().written(expression)
                return written if is_exact(written) else in_full(expression.value)
            case Arithmetic("+", parts) if all(isinstance(p, When) and p.amount == ONE for p in parts):
                events = (self.in_sentence(part.event) for part in parts if isinstance(part, When))
                return message("number of ({events})", events=Joined("list", tuple(events)))
            case Arithmetic():
                return arithmetic(expression, self._term)
            case When(event, amount):
                return Product((Bracketed(self.expression(event), "[]"), self.expression(amount)))
            case Variable(name):
                return name
            case Do(setting):
                return applied("do", self.expression(setting.event))
            case BestPolicy():
                return message("policy")
            case Worth(op, of, _, given):
                return self.conditional(op, self.expression(of), event_of(given))
            case Data(margin):
                return spaced(message("data"), "±", self.expression(margin)) if margin else message("data")
        return self._query(expression)

    def _query(self, query: Probability | BayesFactor | Summary | Independent | Distribution) -> Node:
        if isinstance(query, BayesFactor):
            pair = self.rivals(query.hypothesis.event, query.rival.event if query.rival else None)
            return self.conditional("BF", pair, query.evidence.event)
        given = event_of(query.given)
        if isinstance(query, Probability):
            return self.probability(query.of.event, given, query.op)
        if isinstance(query, Independent):
            events = [
                *(self.in_sentence(c.event) for c in query.events),
                *map(self.expression, query.variables),
            ]
            return self.conditional("independent", joined("list", events), given)
        if isinstance(query, Distribution):
            subject = self.subject(query)
            if (
                isinstance(step := query.of[0], Step)
                and step.position == 1
                and self.spellings.find_outcomes(plain(subject))
            ):
                subject = side_by_side(subject, "[1]")  # `P(A)` would be of the outcome A
            return self.conditional("P", subject, given)
        arguments = [query.of, query.level] if query.level else [query.of]
        if query.op == "Cov" and isinstance(query.of, Arithmetic):
            arguments = list(query.of.parts)
        return self.conditional(query.op, joined("list", map(self.expression, arguments)), given)

    def distribution(self, distribution: NamedDistribution) -> Node:
        """A prior or a likelihood: `poisson(2 × λ)`."""
        family, arguments = distribution.family, distribution.arguments.items()
        renamed = {"scale": "mean"} if family == "exponential" else {}
        return named_distribution(
            family, {renamed.get(name, name): self.expression(q) for name, q in arguments}
        )

    def rivals(self, hypothesis: Event, rival: Event | None) -> Node:
        first = self.expression(hypothesis)
        return message("{first} vs {second}", first=first, second=self.expression(rival)) if rival else first

    def _term(self, quantity: Quantity) -> Node:
        """In `number of Dice above 4 + 1`, the words would seem to run on."""
        node = self.expression(quantity)
        counted = dict(node.values).get("outcomes") if isinstance(node, Message) else None
        return Bracketed(node) if isinstance(counted, Message) and "value" in dict(counted.values) else node

    def _sequence(self, order: InOrder) -> Node:
        """`red, blue`, or else `red₁, blue₂` or `Draw = [red, blue]`."""
        stage, sequence, own = order.stage, order.outcomes, self.names.stages[order.stage]
        members = [
            joined("or", (self._outcome(Step(stage), name) for name in own.outcomes if name in each))
            for each in sequence
        ]
        if not own.values and self.is_whole_list(stage, sequence, has_ended=not order.is_bracketed):
            return Joined("list", tuple(members))
        if len(sequence) == own.most_steps or not all(sequence):  # as with a 7 among dice
            return self.expression(all_of(Is(Step(stage, n), each) for n, each in enumerate(sequence, 1)))
        return compared(self.step(Step(stage, WHOLE)), "=", Bracketed(joined("list", members), "[]"))

    def _complement(self, event: Event) -> Node:
        match event:
            case _ if event in self.aliases:
                pass
            case Is(step, outcomes) if len(outcomes) == len(self.names.outcomes_of(step)):
                return compared(self.step(step), "=", NO_OUTCOME)
            case Is(step, outcomes) if len(outcomes) == 1 and self.is_always_taken(step):
                negation = self.names.find_outcomes(f"not {min(outcomes)}", self.names.stages_of(step))
                if negation and len(self.names.outcomes_of(step)) == 2:
                    return self.outcomes(step, frozenset([negation[0][0]]))
            case Compare(op, Aggregate("count") as left, Number() as right) if self.is_plain(
                right
            ) and right.value == _SOME.get(op):
                return self.expression(Compare("=", left, Number(Fraction(0))))
            case Compare(op, left, Number() as right) if self._has_value(left):
                return self.expression(Compare(_OPPOSITES[op], left, right))
        inner = self.in_sentence(event)
        if (
            isinstance(event, Is)
            and isinstance(inner, str)
            and inner.endswith(NOT_SUFFIXES)
            and event not in self.aliases
        ):
            inner = self._equated(event.step, min(event.outcomes))  # two signs on one name cannot be read
        name = inner.base if isinstance(inner, Subscripted) else inner
        is_outcome = self.spellings.find_outcomes(f"not {plain(name)}")  # which need not be the complement
        return Complement(Bracketed(inner) if is_outcome else inner)

    def _has_value(self, quantity: Quantity) -> bool:
        """On every path. Otherwise `not X > 0` is more than `X ≤ 0`."""
        match quantity:
            case Arithmetic("+" | "*", parts):
                return all(map(self._has_value, parts))
            case Step():
                is_numeric = len(self.names.values_of(quantity)) == len(self.names.outcomes_of(quantity))
                return is_numeric and self.is_always_taken(quantity)
        return isinstance(quantity, Number) or (
            isinstance(quantity, Aggregate) and quantity.op in ("count", "sum")
        )

    def _conjuncts(self, events: tuple[Event, ...]) -> list[Node]:
        """With two bounds on one quantity as a chain, `2 < X ≤ 4`, and a run that has a name by that name."""
        named = [each.parts for each in self.aliases if isinstance(each, Logic) and each.op == "and"]
        parts: list[Node] = []
        while events:
            run = max((run for run in named if events[: len(run)] == run), key=len, default=events[:1])
            part, events = self.expression(all_of(run)), events[len(run) :]
            if parts and (chain := _chained(parts[-1], part)):
                parts[-1] = chain
            else:
                is_list = all(isinstance(each, Joined) and each.by == "list" for each in (part, *parts[-1:]))
                parts.append(Bracketed(part) if parts and is_list else part)
        return parts

    def _either(self, events: tuple[Event, ...]) -> Node:
        tests = [event for event in events if isinstance(event, Compare) and event.op == "="]
        if len(tests) == len(events) > 2 and len({test.left for test in tests}) == 1:
            return membership(self.expression(tests[0].left), [self.expression(test.right) for test in tests])
        return self._joined("or", map(self.in_sentence, events))

    def _joined(self, by: Literal["joint", "or"], events: Iterable[Node]) -> Node:
        """With brackets where a name would seem to go on with what is before it: `(at least one red) or green`."""
        node = joined(by, events)
        if not isinstance(node, Joined) or node.by != by:
            return node
        parts = list(node.parts)
        for index, (part, name) in enumerate(pairwise(node.parts)):
            relation, last = part.sides[-1] if isinstance(part, Equation) else ("", "")
            if not isinstance(name, Message | Equation) and (
                (by == "or" and _ends_in_words(part))
                or (relation == "≠" and self._stages_of(last) & self._stages_of(name))
            ):
                parts[index] = Bracketed(part)
        return Joined(by, tuple(parts))

    def _stages_of(self, name: Node) -> set[int]:
        text = plain(name.base if isinstance(name, Subscripted) else name)
        return {stage for _, stage in self.spellings.find_outcomes(text)}


def named_distribution(family: str, arguments: Mapping[str, Node]) -> Node:
    """`beta(2, 3)`, `gamma(shape=36, rate=3.2)`. A rounded argument always has its name."""

    def argument(name: str, value: Node) -> Node:
        if not is_exact(value):
            return side_by_side(translatable(name), sign("≈"), value)
        return value if family in _POSITIONAL else side_by_side(translatable(name), sign("="), value)

    return applied(family, *(argument(name, value) for name, value in arguments.items()))


def probability_of(event: Node, *conditions: Node) -> Node:
    """`P(A | B, C)` for events that are already named, such as paths. Empty conditions are left out."""
    given = list(filter(None, conditions))
    return applied("P", event, given=joined("joint", given) if given else None)


def arithmetic(formula: Arithmetic, part_of: Callable[[Quantity], Node]) -> Node:
    """One operation, with `part_of` for its operands."""
    first, last = formula.parts[0], formula.parts[-1]
    parts = tuple(
        Bracketed(part_of(part)) if isinstance(part, Arithmetic) and part.op == "mod" else part_of(part)
        for part in formula.parts
    )
    if formula.op == "+" and len(parts) == 1:
        return part_of(first)
    match formula.op:
        case "+":
            return Sum(parts)
        case "*" if isinstance(first, Number) and first.value == -1:
            return Negative(Product(parts[1:]) if len(parts) > 2 else parts[1])
        case "*":
            return Product(parts)
        case "/":
            return Quotient(*parts)
        case "^":
            is_root = isinstance(last, Number) and last.value == Fraction(1, 2)
            return Root(parts[0]) if is_root else Power(*parts)
        case "mod":
            dividend, divisor = (
                Bracketed(p) if isinstance(p, Sum | Product | Quotient) else p for p in parts
            )
            return spaced(dividend, "mod", divisor)
    return applied(formula.op, *parts)


def _ends_in_words(event: Node) -> bool:
    return _ends_in_words(event.parts[-1]) if isinstance(event, Joined) else isinstance(event, Message)


def _chained(first: Node, second: Node) -> Node | None:
    if not (isinstance(first, Equation) and isinstance(second, Equation)):
        return None
    if len(first.sides) != 2 or len(second.sides) != 2 or second.sides[1].relation not in ("<", "≤"):
        return None
    (_, left), (relation, right) = first.sides
    if relation in _REVERSED:
        left, relation, right = right, _REVERSED[relation], left
    if relation in ("<", "≤") and right == second.sides[0].node:
        return Equation((*compared(left, relation, right).sides, second.sides[1]))
    return None
