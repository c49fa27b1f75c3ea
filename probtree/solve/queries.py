"""A complete scenario's probabilities, means and distributions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import TypeVar

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import ONE, TWO, Real, divide
from probtree.model.expressions import (
    ALWAYS,
    Arithmetic,
    Clause,
    Distribution,
    Event,
    Independent,
    InOrder,
    Is,
    Measure,
    Quantity,
    Step,
    Summary,
    When,
    Worth,
    all_of,
    event_of,
    is_irrational,
    nodes,
    rewritten,
    varies,
)
from probtree.model.scenario import Scenario
from probtree.notation import Node, message
from probtree.notation.nodes import spaced
from probtree.numbers import Number
from probtree.query import Query
from probtree.query.names import tidied
from probtree.solve.answers import Answerer, Interval
from probtree.solve.distributions import (
    joint_watcher,
    mean_of,
    mode,
    named_distribution,
    product_tests,
    quantile,
    refuse_long_sequences,
    variance_of,
)
from probtree.solve.engine.compiler import Compiler
from probtree.solve.engine.extremes import piecewise
from probtree.solve.engine.measurement import Measurement, Weights
from probtree.solve.engine.moments import polynomial
from probtree.solve.engine.process import (
    DrawnProcess,
    StagedProcess,
    WrittenProcess,
)
from probtree.solve.engine.validate import validate
from probtree.solve.engine.watchers import Observed, Watcher
from probtree.solve.utility import Utility
from probtree.solve.weighing import Target, Weigher
from probtree.solve.weighing.cases import Factors
from probtree.solve.weighing.waits import waiting_quantile

_Expression = TypeVar("_Expression")


class QuerySolver(Answerer):
    """Answers from the scenario as it is written. Every query takes `condition` for granted."""

    def __init__(self, scenario: Scenario, check: bool = True) -> None:
        super().__init__(scenario)
        self.condition: Clause | None = None
        self._compiler = Compiler(scenario.stages)
        self.written: WrittenProcess = (
            DrawnProcess(scenario) if scenario.drawn else StagedProcess(scenario.stages, self._compiler)
        )
        if check:
            self.check_paths()
        self._weigher = Weigher(scenario, self.written, self._compiler)
        self._measurements: dict[tuple[Event, Event], Measurement] = {}
        self._weighed: dict[tuple[Event, Event], Weights[Observed]] = {}

    def check_paths(self) -> None:
        if isinstance(self.written, StagedProcess):
            validate(self.scenario, self.written)

    def event_probability(self, event: Event, given: Event = ALWAYS) -> Fraction:
        return self.probability(Clause(event, ""), Clause(given, "the condition"))

    def probability(self, of: Clause, given: Clause | None = None) -> Fraction:
        weights = self._weigh(of.event, given).numerators
        return divide(weights.get(True, 0), self._total(weights, given))

    def _weigh(self, event: Event, given: Clause | None) -> Weights[Observed]:
        if (key := (event, event_of(given))) not in self._weighed:
            self._weighed[key] = self._weights(self._resolved(event), given)
        return self._weighed[key]

    def _weights(self, target: Target, given: Clause | None, factors: Factors = ()) -> Weights[Observed]:
        return self._weigher.weigh(target, self._with_condition(event_of(given)), factors)

    def work(self) -> float:
        return self._weigher.work

    def summary(self, summary: Summary) -> Real:
        if summary.op in ("E", "Var") and self._is_rounded(summary.of):
            return self._rounded_moment(summary)
        quantity = self._resolved(summary.of, must_be_exact=True)
        evidence = self._with_condition(event_of(summary.given))
        is_plain_moment = summary.op in ("E", "Var") and evidence == ALWAYS
        if is_plain_moment and (moments := self._weigher.mean_and_variance(quantity)):
            return moments[summary.op == "Var"]
        if is_plain_moment and isinstance(quantity, Arithmetic):
            combine = sum if quantity.op == "+" else prod if (summary.op, quantity.op) == ("E", "*") else None
            if combine and (parts := self._weigher.independent_parts(quantity)):
                return combine(self.summary(replace(summary, of=part)) for part in parts)
        if summary.op in ("E", "Var"):
            return self._moment(rewritten(quantity, lambda n: piecewise(n, self.scenario.stages)), summary)

        level = summary.quantile_level
        if (
            summary.op != "mode"
            and (wait := waiting_quantile(self._weigher, quantity, evidence, level)) is not None
        ):
            return wait
        weights = self._values(quantity, summary)
        _require_rational(weights)
        return mode(weights, summary.text) if summary.op == "mode" else quantile(weights, level)

    def _is_rounded(self, quantity: Quantity) -> bool:
        """Whether some of its values may be irrational."""
        measures = (node for node in nodes(quantity, into_measures=False) if isinstance(node, Measure))
        return is_irrational(quantity) or any(isinstance(self.number(node), float) for node in measures)

    def _rounded_moment(self, summary: Summary) -> Real:
        quantity = self._resolved(summary.of)
        weights = self._values(quantity, summary)
        moment = (mean_of if summary.op == "E" else variance_of)(weights)
        constants = (n for n in nodes(summary.of) if isinstance(n, Measure | Arithmetic) and not varies(n))
        is_exact = not any(isinstance(value, float) for value in (*weights, *map(self.number, constants)))
        return moment if is_exact else float(moment)

    def joint_weights(self, query: Independent) -> dict[Observed, int]:
        """Of the values of its members together. An event counts as 1 or 0."""
        parts = [*(When(clause.event, ONE) for clause in query.events), *query.variables]
        weights = self.joint(parts, query.given)
        self._total(weights, query.given)
        _require_rational(value for values in weights for value in values)
        return weights

    def joint(self, parts: Sequence[Quantity], given: Clause | None) -> dict[Observed, int]:
        """The weight of each tuple of values: for each part, a step's outcome or a quantity's number."""
        target = self._resolved(tuple(parts))
        return self._weights(target, given).numerators

    def value_pairs(self, query: Independent) -> list[tuple[Real, Real]]:
        return list(product_tests(self.joint_weights(query)).values())

    def worth(self, query: Worth) -> Real:
        if query.op != "CE":
            return super().worth(query)
        if self.scenario.utility is None:
            return self.summary(Summary("E", query.of, query.text, query.given))
        return Utility(self.scenario.utility).certainty_equivalent(self.chances(query.of, query.given))

    def chances(self, quantity: Quantity, given: Clause | None = None) -> dict[Fraction, Fraction]:
        """The quantity's possible values, with their probabilities."""
        weights = self._values(self._resolved(quantity), Summary("E", quantity, "payoff", given))
        total = sum(weights.values())
        return {Fraction(value): Fraction(weight, total) for value, weight in weights.items()}

    def interval(self, summary: Summary) -> Interval:
        raise ProbtreeError(
            f"{summary.op}(…) is for a continuous 'estimate'", hint="on a tree, use quantile(…)"
        )

    def distribution(self, query: Distribution) -> dict[str, Fraction]:
        parts = [self._resolved(part, must_be_exact=True) for part in query.of]
        if not (query.given or self.condition):
            refuse_long_sequences(self.scenario, parts)
        weights = self.joint(parts, query.given)
        _require_rational(value for values in weights for value in values)
        return named_distribution(self.scenario, parts, weights, self._total(weights, query.given))

    def _refuse_unfinished(self, order: InOrder) -> None:
        """`miss, miss` means the first two shots, where paths start so but none ends there."""
        own, count = self.scenario.stages[order.stage], len(order.outcomes)
        if count == own.most_steps or self.event_probability(order):
            return
        start = all_of(Is(Step(order.stage, i), o) for i, o in enumerate(order.outcomes, 1))
        if not self.event_probability(start):
            return
        # A figure also names its paths of probability 0.
        if True not in self.written.weigh(self.measurement(order, ALWAYS), reach="drawn").numerators:
            listed = ", ".join(min(each) if len(each) == 1 else "…" for each in order.outcomes)
            raise ProbtreeError(
                f"{own.name} never ends after just these {count} steps",
                hint=f"for its first steps, write {own.name}[1..{count}] = [{listed}]",
            )

    def reading_of(self, query: Query) -> Node | None:
        for order in query.bare_sequences:
            self._refuse_unfinished(order)
        notes = []
        for negative in dict.fromkeys(query.negative_outcomes):
            step, outcomes = negative.step, negative.outcomes
            stage, name = self.scenario.stages[step.stage], min(outcomes)
            for positive, _ in self.names.find_outcomes(tidied(name)[1:], range(step.stage, step.stage + 1)):
                if self.event_probability(Is(step, outcomes | {positive})) < 1:
                    notes.append(
                        message(
                            "'{name}' is read as the outcome {stage} = {name}; for the complement, write not ({positive})",
                            name=name,
                            stage=stage.name,
                            positive=positive,
                        )
                    )
        for order in dict.fromkeys(node for node in nodes(query.expression) if isinstance(node, InOrder)):
            own = self.scenario.stages[order.stage]
            if own.until and not self.event_probability(order):
                first = f"{own.name}[1..{len(order.outcomes)}] = […]"
                notes.append(
                    message(
                        "no path ends after just these steps; for the first steps, write {spelling}",
                        spelling=first,
                    )
                )
        return spaced(*notes, by="; ") if notes else None

    def _moment(self, quantity: Quantity, summary: Summary) -> Fraction:
        """From the distribution, unless counts and sums can be kept out of the states."""
        evidence = self._with_condition(event_of(summary.given))
        if not any(polynomial(quantity)) or self._weigher.tallies_whole(quantity, evidence):
            return (mean_of if summary.op == "E" else variance_of)(self._values(quantity, summary))
        mean = self._mean(quantity, summary)
        return mean if summary.op == "E" else self._mean(Arithmetic("^", (quantity, TWO)), summary) - mean**2

    def _mean(self, quantity: Quantity, summary: Summary) -> Fraction:
        condition = self._weigh(ALWAYS, summary.given)
        total = Fraction(0)
        for factors, rest in polynomial(quantity).items():
            increments = [(factor.stage, self._compiler.increments(factor)) for factor in factors]
            values = self._weights(rest, summary.given, increments)
            _require_values(values.numerators, summary)
            total += divide(
                sum(value * weight for value, weight in values.numerators.items()), values.denominator
            )
        return total / divide(self._total(condition.numerators, summary.given), condition.denominator)

    def _values(self, quantity: Quantity, summary: Summary) -> dict[Observed, int]:
        weights = self._weights(quantity, summary.given).numerators
        self._total(weights, summary.given)
        _require_values(weights, summary)
        return weights

    def _total(self, weights: dict[Observed, int], given: Clause | None) -> int:
        if total := sum(weights.values()):
            return total
        context = f", given '{self.condition.text}'" if self.condition else ""
        raise ProbtreeError(f"cannot condition on '{given.text if given else ''}': it is impossible{context}")

    def measurement(self, event: Event, given: Event) -> Measurement:
        if (event, given) not in self._measurements:
            self._measurements[event, given] = Measurement(
                self._compiler.event(self._resolved(event)), self._evidence(given)
            )
        return self._measurements[event, given]

    def values_measurement(self, parts: Sequence[Quantity], given: Clause | None) -> Measurement:
        """Its target is a tuple: for each part, a step's outcome or a quantity's number."""
        parts = [self._resolved(part) for part in parts]
        return Measurement(joint_watcher(self._compiler, parts), self._evidence(event_of(given)))

    def _evidence(self, given: Event) -> Watcher:
        return self._compiler.event(self._with_condition(given))

    def _with_condition(self, given: Event) -> Event:
        given = self._resolved(given)
        return all_of([self.condition.event, given]) if self.condition else given

    def _resolved(self, expression: _Expression, must_be_exact: bool = False) -> _Expression:
        """With a number for each query inside it, as in `X > E(X)`."""

        def number(node: object) -> Number | None:
            if not isinstance(node, Measure | Arithmetic) or varies(node):
                return None
            value = self.number(node)
            if isinstance(value, float) and must_be_exact:
                _require_rational([value])
            return Number(Fraction(value) if isinstance(value, float) else value)

        return rewritten(expression, number)


def _require_rational(values: Iterable[Observed]) -> None:
    if any(isinstance(value, float) for value in values):
        raise ProbtreeError(
            "a quantity must be rational here", hint="move the root, exp, log or SD outside the brackets"
        )


def _require_values(weights: dict[Observed, int], summary: Summary) -> None:
    if None in weights:
        raise ProbtreeError(
            f"'{summary.text}' has no value on paths that never take its step",
            hint="add a condition after '|' that rules those paths out",
        )
