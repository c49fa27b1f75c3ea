"""Expressions as notation: the parser's inverse. Every `P(…)` that probtree shows is written here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import cast

from probtree.errors import ProbtreeError
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import (
    ALWAYS,
    LAST,
    NONE,
    WHOLE,
    Aggregate,
    Arithmetic,
    BayesFactor,
    Clause,
    Compare,
    ComparedOutcomes,
    Data,
    Distribution,
    Event,
    Expression,
    Independent,
    InOrder,
    Is,
    Least,
    Logic,
    Not,
    Pattern,
    Probability,
    Quantity,
    Relation,
    RoundAggregate,
    RoundPattern,
    Step,
    Summary,
    Variable,
    When,
    conjuncts,
)
from probtree.notation import Node, NumberPolicy, message, plain
from probtree.notation.nodes import (
    ELLIPSIS,
    Bracketed,
    Complement,
    Equation,
    Negative,
    Power,
    Product,
    Quotient,
    Root,
    Sum,
    abridged,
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
from probtree.query.names import Names
from probtree.query.outcome_names import OutcomeNames, in_formula
from probtree.query.parser import parse_definition, parse_event, parse_query

_SIGNS: dict[Relation, str] = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_REVERSED = {">": "<", "≥": "≤"}
_POSITIONAL = ("beta", "uniform", "cauchy", "poisson", "bernoulli")  # their arguments need no names
_MOST_LISTED = 6  # members of a set


class Printer(OutcomeNames):
    """`aliases` hold the names that stand for whole events or quantities.

    With `uses_labels`, outcomes are called what a figure calls them, and not what a query does.
    """

    def __init__(self, names: Names, uses_labels: bool = False) -> None:
        super().__init__(names.scenario)
        self.names, self._uses_labels = names, uses_labels
        self.aliases: dict[Expression, Node] = {}
        if self.scenario.payoff:
            self.aliases[self.scenario.total_payoff()] = "payoff"
        for definition in reversed(self.scenario.definitions):
            for each in (names, self._names_without_values):
                with suppress(ProbtreeError):
                    if not isinstance(meaning := parse_definition(definition, each), Number):
                        self.aliases[meaning] = in_formula(definition.name)

    def probability(self, of: Event, given: Event = ALWAYS, function: str = "P") -> Node:
        return self.conditional(function, self.expression(of), given)

    def conditional(self, function: str, argument: Node, given: Event = ALWAYS) -> Node:
        return applied(function, argument, given=None if given == ALWAYS else self.expression(given))

    def as_stated(self, clause: Clause | None) -> Event:
        """For printing only: the event with its names from `let` and `unknowns`, which parsing replaces by values."""
        if not (clause and self.scenario.constants):
            return clause.event if clause else ALWAYS
        try:
            return parse_event(clause.text, self._names_without_values).event
        except ProbtreeError:  # a name where only a number can stand, as in `Draw[k]`
            return cast(Event, Variable(clause.text))

    def subject(self, query: Distribution) -> Node:
        """What a distribution is of, with its names from `let` and `unknowns`."""
        stated: Expression = query
        if self.scenario.constants:
            try:
                stated = parse_query(f"P({query.text})", self._names_without_values).expression
            except ProbtreeError:
                return query.text
        return (
            joined("list", map(self.expression, stated.of))
            if isinstance(stated, Distribution)
            else query.text
        )

    @cached_property
    def _names_without_values(self) -> Names:
        return Names(
            self.scenario._replace(constants={name: Variable(name) for name in self.scenario.constants})
        )

    def in_sentence(self, event: Event) -> Node:
        """`A and B` for `A, B`, whose comma would break the sentence."""
        if event in self.aliases or event == ALWAYS:
            return self.expression(event)
        return joined("and", self._conjuncts(conjuncts(event)))

    def expression(self, expression: Expression) -> Node:
        if alias := self.aliases.get(expression):
            return alias
        match expression:
            case Is(step, outcomes):
                return self.outcomes(step, outcomes)
            case Not(event):
                return self._complement(event)
            case Logic("and", parts):
                return joined("joint", self._conjuncts(parts)) if parts else "always"
            case Logic(_, parts):
                return self._either(parts)
            case Compare(op, left, right):
                return compared(self.expression(left), _SIGNS[op], self.expression(right))
            case Aggregate("highest" | "lowest" as op, stage, _, kept):
                return applied(op, self.step(Step(stage, WHOLE)), whole(kept))
            case RoundPattern(op, _, of) | RoundAggregate(op, _, of):
                return applied(op, self.in_sentence(of) if isinstance(of, Event) else self.expression(of))
            case Least(name, condition):
                return applied("least", name, self.in_sentence(self.as_stated(condition)))
            case Pattern(op, stage, outcomes) | Aggregate(op, stage, outcomes):
                name = self.names.stages[stage].name
                is_whole = op not in ("any", "all") and len(outcomes) == len(
                    self.names.stages[stage].outcomes
                )
                return applied(op, name if is_whole else self._picked(stage, outcomes))
            case InOrder(stage, sequence):
                members = (joined("or", self._listed(Step(stage), each)) for each in sequence)
                return compared(self.names.stages[stage].name, "=", Bracketed(joined("list", members), "[]"))
            case Step():
                return self.step(expression)
            case Number():
                written = NumberPolicy().written(expression)
                return written if is_exact(written) else in_full(expression.value)
            case Arithmetic():
                return arithmetic(expression, self.expression)
            case When(event, amount):
                return Product((Bracketed(self.expression(event), "[]"), self.expression(amount)))
            case Variable(name):
                return name
            case Data():
                return "data"
        return self._query(expression)

    def _query(self, query: Probability | BayesFactor | Summary | Independent | Distribution) -> Node:
        if isinstance(query, BayesFactor):
            pair = self.rivals(query.hypothesis.event, query.rival.event if query.rival else None)
            return self.conditional("BF", pair, query.evidence.event)
        given = query.given.event if query.given else ALWAYS
        if isinstance(query, Probability):
            return self.probability(query.of.event, given, query.op)
        if isinstance(query, Independent):
            events = [
                *(self.in_sentence(c.event) for c in query.events),
                *map(self.expression, query.variables),
            ]
            return self.conditional("independent", joined("list", events), given)
        if isinstance(query, Distribution):
            return self.conditional("P", joined("list", map(self.expression, query.of)), given)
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

    def step(self, step: Step) -> Node:
        if alias := self.aliases.get(step):
            return alias
        name = "last" if step.stage == LAST else self.scenario.step_name(step)
        return in_formula(name) if self._uses_labels else name

    def _outcome(self, step: Step, outcome: str) -> Node:
        if not self._uses_labels:
            return outcome
        return in_formula(outcome) if step.stage == LAST else self.outcome_name(step, outcome).short

    def outcomes(self, step: Step, outcomes: frozenset[str]) -> Node:
        """`D`, `Hat = Slytherin`, `Die ≠ 6`: as short as a query could have it."""
        subject = self.step(step)
        if isinstance(outcomes, ComparedOutcomes):
            return compared(subject, _SIGNS[outcomes.op], self.expression(outcomes.bound))
        others = [outcome for outcome in self.names.outcomes_of(step) if outcome not in outcomes]
        if len(outcomes) == 1:
            (outcome,) = outcomes
            is_fixed = step.stage != LAST and step.position > 0
            if self._uses_labels and is_fixed and self._short_text(step, outcome) != outcome:
                return self.taken(step, outcome)
            name = self._outcome(step, outcome)
            return name if self._is_bare(step, outcome) else compared(subject, "=", name)
        if outcomes and len(others) <= 1:
            return compared(subject, "≠", self._outcome(step, others[0]) if others else NONE)
        return _membership(subject, self._listed(step, outcomes))

    def _is_bare(self, step: Step, outcome: str) -> bool:
        """Whether the outcome's name says which step is meant."""
        if step.stage == LAST or len(self.names.find_outcomes(outcome)) != 1:
            return False
        stage = self.names.stages[step.stage]
        return step.position == WHOLE or not (stage.repeats or stage.values)

    def _listed(self, step: Step, outcomes: frozenset[str]) -> list[Node]:
        return [
            self._outcome(step, each)
            for each in dict.fromkeys(self.names.outcomes_of(step))
            if each in outcomes
        ]

    def _picked(self, stage: int, outcomes: frozenset[str]) -> Node:
        return self.outcomes(Step(stage, WHOLE), outcomes)

    def _complement(self, event: Event) -> Node:
        if isinstance(event, Is) and len(event.outcomes) == len(self.names.outcomes_of(event.step)):
            return compared(self.step(event.step), "=", NONE)
        inner = self.in_sentence(event)
        is_outcome = self.names.find_outcomes(f"not {plain(inner)}")  # which need not be the complement
        is_either = isinstance(event, Is) and len(self.names.outcomes_of(event.step)) == 2
        return Complement(Bracketed(inner) if is_outcome and not (self._uses_labels and is_either) else inner)

    def _conjuncts(self, events: Iterable[Event]) -> list[Node]:
        """With two bounds on one quantity as a chain: `2 < X ≤ 4`."""
        parts: list[Node] = []
        for part in map(self.expression, events):
            if parts and (chain := _chained(parts[-1], part)):
                parts[-1] = chain
            else:
                parts.append(part)
        return parts

    def _either(self, events: tuple[Event, ...]) -> Node:
        tests = [event for event in events if isinstance(event, Compare) and event.op == "="]
        if len(tests) == len(events) > 2 and len({test.left for test in tests}) == 1:
            return _membership(
                self.expression(tests[0].left), [self.expression(test.right) for test in tests]
            )
        return joined("or", map(self.in_sentence, events))


def named_distribution(family: str, arguments: Mapping[str, Node]) -> Node:
    """`beta(2, 3)`, `gamma(shape=36, rate=3.2)`. A rounded argument always has its name."""

    def argument(name: str, value: Node) -> Node:
        if not is_exact(value):
            return side_by_side(name, sign("≈"), value)
        return value if family in _POSITIONAL else side_by_side(name, sign("="), value)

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


def _membership(subject: Node, members: list[Node]) -> Node:
    listed = (member or ELLIPSIS for member in abridged(members, _MOST_LISTED))
    return message("{subject} in {members}", subject=subject, members=Bracketed(joined("list", listed), "{}"))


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
