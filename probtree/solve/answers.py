"""The value of a query, from the probabilities and means that it is made of."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import prod
from operator import eq, ne
from typing import NamedTuple, NoReturn, Protocol, TypeAlias, TypeVar

from probtree.errors import Place, ProbtreeError, located
from probtree.letters import decided, evaluated, is_surely
from probtree.model.arithmetic import RELATIONS, Real, calculate, power
from probtree.model.expressions import (
    Arithmetic,
    BayesFactor,
    BestPolicy,
    Clause,
    Compare,
    Distribution,
    Do,
    Event,
    Expression,
    Independent,
    Least,
    Logic,
    Not,
    Probability,
    Quantity,
    Step,
    Summary,
    Variable,
    Worth,
    all_clauses,
    all_of,
    conjuncts,
)
from probtree.model.scenario import Scenario
from probtree.notation import Node
from probtree.query import Names, Query, parse_event, parse_query
from probtree.solve.least import Attempt, least

Interval: TypeAlias = tuple[Real, Real]
_Query = TypeVar("_Query", bound=Expression)


class PolicyCase(NamedTuple):
    """At a decision, in a case, the best options: the one taken, and any that tie with it."""

    decision: str
    case: str  # empty for every case
    best: tuple[str, ...]
    step: Step  # the decision
    known: Event  # the case


Value: TypeAlias = Fraction | float | bool | dict[str, Fraction] | Interval | list[PolicyCase]


class Result(NamedTuple):
    """`note` says how the query was read, where it could be read in two ways."""

    query: Query
    value: Value
    note: Node | None = None


class Origin(Protocol):
    """What an answerer was made from, which makes it again with other numbers."""

    def with_settings(self, settings: Mapping[str, str]) -> "Answerer": ...

    def variant(self, key: object) -> "Answerer": ...


class Answerer(ABC):
    """The arithmetic of queries, shared by trees and by continuous estimates."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.names = Names(scenario)
        self.origin: Origin | None = None
        self._measured: dict[Quantity, Real] = {}
        self._read = {(question.ask, question.place): question.query for question in scenario.questions}

    @property
    def has_policy(self) -> bool:
        """Whether its scenario stands for a problem with decisions, at their best options."""
        return bool(self.scenario.as_stated.decision_stages())

    def with_settings(self, settings: Mapping[str, str]) -> "Answerer":
        """The scenario with other values under `let`."""
        if self.origin is None:
            raise ProbtreeError(
                "this tree has no names under 'let' to vary", hint="vary the one that it came from"
            )
        return self.origin.with_settings(settings)

    def variant(self, key: object) -> "Answerer":
        """The scenario with the numbers of this key. Fixed numbers are the same for all."""
        return self.origin.variant(key) if self.origin and self.scenario.variant.picks else self

    def parse(self, text: str, place: Place | None = None) -> Query:
        return self._read.get((text, place)) or parse_query(text, self.names, place)

    def parse_event(self, text: str, place: Place | None = None) -> Clause:
        return parse_event(text, self.names, place)

    def answer(self, text: str, place: Place | None = None) -> Result:
        return self.result(self.parse(text, place))

    def result(self, query: Query) -> Result:
        with located(query.place):
            value = self.evaluate(query.expression)
            return Result(
                query, evaluated(value) if isinstance(value, Fraction) else value, self.reading_of(query)
            )

    def apart_from_do(self, query: _Query) -> tuple["Answerer", _Query]:
        """The tree in which the query's do(…) is done, and the rest of the query."""
        if isinstance(query, Probability | Summary | Worth | Distribution | Independent) and query.given:
            parts = conjuncts(query.given.event)
            if settings := [part.setting for part in parts if isinstance(part, Do)]:
                rest = [part for part in parts if not isinstance(part, Do)]
                given = Clause(all_of(rest), query.given.text) if rest else None
                return self.do(all_clauses(settings)), replace(query, given=given)
        return self, query

    def evaluate(self, expression: Expression) -> Value:
        if isinstance(expression, BestPolicy):
            return self.policy()
        answerer, expression = self.apart_from_do(expression)
        if answerer is not self:
            return answerer.evaluate(expression)
        if isinstance(expression, Distribution):
            return self.distribution(expression)
        if isinstance(expression, Summary) and expression.op in ("interval", "hdi"):
            return self.interval(expression)
        if isinstance(expression, Independent):
            return _are_equal(self.independence_pairs(expression))
        if isinstance(expression, Compare):
            return decided(
                RELATIONS[expression.op], self.number(expression.left), self.number(expression.right)
            )
        if isinstance(expression, Logic):
            return (all if expression.op == "and" else any)(map(self.evaluate, expression.parts))
        if isinstance(expression, Not):
            return not self.evaluate(expression.event)
        assert isinstance(expression, Quantity), "the parser lets no event through that depends on the path"
        return self.number(expression)

    def number(self, quantity: Quantity) -> Real:
        return calculate(quantity, self._measure)

    def independence_pairs(self, query: Independent) -> list[tuple[Real, Real]]:
        """For each group of two or more of the events: its joint, and the product of its probabilities."""
        if query.variables:
            return self.value_pairs(query)
        probabilities = {clause: self.probability(clause, query.given) for clause in query.events}
        groups = (
            group for size in range(2, len(query.events) + 1) for group in combinations(query.events, size)
        )
        return [
            (
                self.probability(Clause(all_of(c.event for c in group), ""), query.given),
                prod(probabilities[c] for c in group),
            )
            for group in groups
        ]

    def value_pairs(self, query: Independent) -> list[tuple[Real, Real]]:
        """As `independence_pairs`, for the values of steps and quantities."""
        raise ProbtreeError("here, independent(…) takes events", hint="compare each quantity with a number")

    def attempt(self, query: Least, value: int) -> Attempt:
        other = self.with_settings({query.name: str(value)})
        condition = other.parse(query.condition.text).expression
        return Attempt(other.scenario, condition, lambda: other.evaluate(condition) is True, other.work)

    def work(self) -> float:
        """About how much it has done, in branches of a walk or their equal."""
        return 400

    def _measure(self, measure: Quantity) -> Real:
        if measure not in self._measured:
            self._measured[measure] = self._new_measure(measure)
        return self._measured[measure]

    def _new_measure(self, measure: Quantity) -> Real:
        answerer, measure = self.apart_from_do(measure)
        if answerer is not self:
            return answerer.number(measure)
        if isinstance(measure, Worth):
            return self.worth(measure)
        if isinstance(measure, Probability):
            probability = self.probability(measure.of, measure.given)
            if measure.op == "odds" and probability == 1:
                raise ProbtreeError(f"the odds of '{measure.of.text}' are infinite: it is certain")
            return probability if measure.op == "P" else probability / (1 - probability)
        if isinstance(measure, BayesFactor):
            hypothesis = measure.hypothesis
            rival = measure.alternative
            likelihood, rival_likelihood = (
                self.probability(measure.evidence, h) for h in (hypothesis, rival)
            )
            if rival_likelihood == 0:
                raise ProbtreeError(
                    f"the Bayes factor is {'infinite' if likelihood else 'undefined'}: "
                    f"'{measure.evidence.text}' is impossible given '{rival.text}'"
                )
            return likelihood / rival_likelihood
        if isinstance(measure, Summary):
            if measure.op in ("interval", "hdi"):
                raise ProbtreeError(f"{measure.op}(…) gives two numbers, so it must be the whole query")
            if measure.op == "Cov" and isinstance(measure.of, Arithmetic):
                both, first, second = (
                    self.summary(replace(measure, op="E", of=of)) for of in (measure.of, *measure.of.parts)
                )
                return both - first * second
            if measure.op == "SD":
                return power(self.summary(replace(measure, op="Var")), Fraction(1, 2))
            return self.summary(measure)
        if isinstance(measure, Least):
            return Fraction(least(measure, partial(self.attempt, measure)))
        name = measure.name if isinstance(measure, Variable) else "this"
        raise ProbtreeError(f"'{name}' has no single value")

    def do(self, setting: Clause) -> "Answerer":
        raise ProbtreeError("do(…) sets a step of a tree")

    def policy(self) -> list[PolicyCase]:
        raise _no_decision("a policy")

    def worth(self, query: Worth) -> Real:
        raise _no_decision(query.op)

    def reading_of(self, query: Query) -> Node | None:
        return None

    @abstractmethod
    def probability(self, of: Clause, given: Clause | None = None) -> Real: ...

    @abstractmethod
    def summary(self, summary: Summary) -> Real:
        """E, Var, mode, median or quantile."""

    @abstractmethod
    def interval(self, summary: Summary) -> Interval: ...

    @abstractmethod
    def distribution(self, query: Distribution) -> dict[str, Fraction]: ...


def _no_decision(what: str) -> ProbtreeError:
    return ProbtreeError(
        f"{what} needs a decision", hint="add a stage such as {name: Plan, decision: [a, b]}"
    )


def _are_equal(pairs: list[tuple[Real, Real]]) -> bool:
    """One pair that always differs decides, whatever the letters make of the others."""
    return not any(is_surely(ne, *pair) for pair in pairs) and all(decided(eq, *pair) for pair in pairs)


class ConstantsOnly(Answerer):
    """Answers what needs no tree: arithmetic and comparisons of the names under `let`."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise ProbtreeError("this needs the tree")

    probability = summary = interval = distribution = _refuse
