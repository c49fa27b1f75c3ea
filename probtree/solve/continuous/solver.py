"""Every query about a continuous parameter."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from probtree.errors import Place, ProbtreeError, located
from probtree.model.arithmetic import RELATIONS, Real, calculate
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import (
    ALWAYS,
    BayesFactor,
    Clause,
    Compare,
    Data,
    Distribution,
    Event,
    Expression,
    Independent,
    Measure,
    Not,
    Probability,
    Quantity,
    Summary,
    all_of,
    conjuncts,
    event_of,
    nodes,
    rewritten,
)
from probtree.model.scenario import Scenario
from probtree.notation import Node, message, plain
from probtree.query import Query
from probtree.solve.answers import Answerer, Interval, Result, Value
from probtree.solve.continuous.cancellation import are_equal, checked_value
from probtree.solve.continuous.conjugate import ConjugateUpdate, conjugate, exact_evidence, exact_likelihood
from probtree.solve.continuous.density import Density, lazy_curve
from probtree.solve.continuous.formulas import constant, linear, minus, value_at
from probtree.solve.continuous.log_numbers import (
    NO_WEIGHT,
    DivergenceError,
    LogNumber,
    UnderflowError,
    log,
    rounded,
)
from probtree.solve.continuous.regions import (
    EVERYWHERE,
    Region,
    common,
    contains,
    outside,
    region_event,
    region_of,
)
from probtree.solve.continuous.sample import Sample, defined, possible
from probtree.solve.continuous.standard import HALF, standard

if TYPE_CHECKING:
    from probtree.solve.continuous.curve import Curve

_Expression = TypeVar("_Expression")


class Condition(NamedTuple):
    """An event, taken apart. `point` is set where it gives the parameter one value, as in θ = 0.5."""

    has_data: bool = False
    region: Region = EVERYWHERE
    point: Real | None = None


MOST_IN_WINDOW = Fraction(1, 100)  # the probability of one observation, where it is taken from a density


def speaks_of_other_data(*clauses: Clause | None) -> bool:
    return any(_is_other_data(part) for clause in clauses for part in conjuncts(event_of(clause)))


def without_other_data(clause: Clause) -> Clause:
    return Clause(all_of(part for part in conjuncts(clause.event) if not _is_other_data(part)), clause.text)


def _is_other_data(event: Event) -> bool:
    return isinstance(event, Not) and isinstance(event.event, Data)


def data_in(*clauses: Clause | None) -> Data:
    """As they speak of the data, with a margin or with none."""
    found = {node for clause in clauses for node in nodes(event_of(clause)) if isinstance(node, Data)}
    if len({data.margin and data.margin.value for data in found}) > 1:
        raise ProbtreeError("give 'data' the same margin wherever it stands")
    return found.pop() if found else Data()


class ContinuousSolver(Answerer):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        assert scenario.estimate
        self.estimate = scenario.estimate
        self.sample = Sample(self.estimate.data)
        self.prior = Density.of(standard(self.estimate.prior))
        self._is_rounded = False  # whether the query in hand has used a rounded value
        model = self.estimate.likelihood
        with located(model.place if model else None):
            self.defined = region_of(defined(model)) if model else EVERYWHERE
            self.possible = (
                region_of(possible(model, self.sample)) if model and self.sample.size else self.defined
            )
        self.undefined = common(self.prior.region, outside(self.defined))  # but allowed by the prior
        if model and not common(self.prior.region, self.possible):
            raise self._impossible(model)

    def after(self, observations: int) -> ContinuousSolver:
        """The solver that has seen only the first observations."""
        estimate = self.estimate._replace(data=self.estimate.data[:observations])
        return ContinuousSolver(self.scenario._replace(estimate=estimate))

    # The update

    @property
    def model(self) -> NamedDistribution:
        """The likelihood, for a query that needs data."""
        if not self.estimate.likelihood or not self.sample.size:
            raise ProbtreeError("this 'estimate' has no data", hint="give it a 'likelihood' and 'data'")
        return self.estimate.likelihood

    @cached_property
    def update(self) -> ConjugateUpdate | None:
        assert self.prior.closed
        return conjugate(self.prior.closed, self.model, self.sample)

    @cached_property
    def posterior(self) -> Density:
        region = common(self.prior.region, self.possible)
        if self.update:
            return Density.of(self.update.after).within(region)
        curve = lazy_curve([(self.estimate.prior, None), (self.model, self.sample)], region)
        try:
            curve().integral(region).require_precise()
        except DivergenceError:
            raise ProbtreeError(
                "there is no posterior: prior × likelihood has an infinite area",
                self.estimate.data_place,
                "use a prior that gives less weight to where the likelihood has no bound",
            ) from None
        return Density(None, curve, region)

    @cached_property
    def likelihood(self) -> Curve:
        return lazy_curve([(self.model, self.sample)], self.possible)()

    def joint(self, region: Region) -> LogNumber:
        """P(region, data)."""
        weight = self.posterior.weight(region)
        return weight.times(self._conjugate_evidence) if self.update else weight

    @cached_property
    def _conjugate_evidence(self) -> LogNumber:
        assert self.update and self.prior.closed
        before, after, _ = self.update
        if (exact := exact_evidence(self.update, self.model, self.sample)) is not None:
            evidence = LogNumber.of(exact)
        else:  # Bayes' rule holds at every value: P(data) = prior × likelihood / posterior
            middle = after.moment(1) or Fraction(0)
            prior, posterior = (Density.of(form).curve().at(middle) for form in (before, after))
            evidence = LogNumber(prior.log + self._likelihood_at(middle).log - posterior.log)
        if before is self.prior.closed:
            return evidence
        ((low, high),) = self.prior.region
        return evidence.over(LogNumber.of(high - low))

    def _likelihood_at(self, value: Real) -> LogNumber:
        if not contains(self.defined, value):
            raise ProbtreeError(f"{self.model.text} is not defined for this value of {self.estimate.name}")
        if (exact := exact_likelihood(self.model, self.sample, value)) is not None:
            return LogNumber.of(exact)
        return self.likelihood.at(value) if contains(self.possible, value) else NO_WEIGHT

    def _evidence(self, given: Clause | None, within: Region = EVERYWHERE) -> LogNumber:
        """P(data, within | given)."""
        _, region, point = self.condition(given)
        if point is not None:
            return self._likelihood_at(point) if contains(within, point) else NO_WEIGHT
        self.density(given)  # refuses a condition that is impossible
        return self.joint(common(within, region)).over(self.prior.weight(region))

    def _impossible(self, model: NamedDistribution) -> ProbtreeError:
        name, prior = self.estimate.name, self.estimate.prior
        if not common(self.prior.region, self.defined):
            cause = f"{model.text} is not defined for any {name} that the prior {prior.text} allows"
            lead = "these data are impossible under the prior: " if self.sample.size else ""
            return ProbtreeError(
                lead + cause, prior.place, f"choose a prior that fits what {name} stands for"
            )
        if not self.possible:
            return ProbtreeError(
                f"{model.text} cannot give these data for any {name}", self.estimate.data_place
            )
        return ProbtreeError(
            f"these data are impossible under the prior: they need {plain(region_event(self.possible, name))}, which {prior.text} rules out",
            self.estimate.data_place,
            "check the data, or widen the prior",
        )

    # Queries

    def condition(self, clause: Clause | None) -> Condition:
        if clause is None:
            return Condition()
        parts = conjuncts(self.resolved(clause.event))
        events: list[Event] = [part for part in parts if not isinstance(part, Data)]
        has_data, point = len(events) < len(parts) and bool(self.model), None
        if margin := data_in(clause).margin:
            self._require_narrow(2 * margin.value <= self.widest_window)
        if len(events) == 1 and isinstance(only := events[0], Compare) and only.op == "=":
            line = linear(minus(only.left, only.right))
            point = -line[1] / line[0] if line and line[0] else None
        return Condition(has_data, region_of(all_of(events)), point)

    def density(self, given: Clause | None) -> Density:
        has_data, region, point = self.condition(given)
        density = self.posterior if has_data else self.prior
        if given and not common(density.region, region):
            hint = f"{self.estimate.name} is continuous, so use an interval" if point is not None else None
            raise ProbtreeError(f"'{given.text}' has probability 0, so nothing can be given it", hint=hint)
        return density if region == EVERYWHERE else density.within(region)

    def resolved(self, expression: _Expression) -> _Expression:
        """With a number in place of each query inside, as in P(λ > E(λ))."""
        return rewritten(
            expression, lambda n: constant(self._as_fraction(n)) if isinstance(n, Measure) else None
        )

    def probability(self, of: Clause, given: Clause | None = None) -> Real:
        if speaks_of_other_data(of, given):
            return self._with_other_data(of, given or Clause(ALWAYS, ""))
        event, condition, margin = self.condition(of), self.condition(given), data_in(of, given).margin
        if not event.has_data or condition.has_data:
            return self.density(given).probability(event.region)
        evidence = self._evidence(given, event.region)
        if margin:
            evidence = self.within_window(evidence, 2 * margin.value)
            is_small = evidence.log / self.sample.size <= log(2 * MOST_IN_WINDOW)
            self._require_narrow(is_small and condition.point is None)
        return evidence.value

    @cached_property
    def widest_window(self) -> Real:
        """Round an observation, so that its likelihood is all but level there."""
        if self.model.is_discrete:
            raise ProbtreeError("these data are counts, which have no margin", hint="write 'data' alone")
        likely = standard(self.model, self.posterior.quantile(HALF))
        return (likely.quantile(Fraction(3, 4)) - likely.quantile(Fraction(1, 4))) / 50 or inf

    def within_window(self, density: LogNumber, width: Fraction) -> LogNumber:
        return LogNumber(density.log + self.sample.size * log(width))

    def _require_narrow(self, is_narrow: bool) -> None:
        if not is_narrow:
            raise ProbtreeError(
                f"a margin must be as narrow as in a tree drawn with --cuts, and {self.estimate.name} an interval",
                hint="write 'data' alone for the density",
            )

    def _with_other_data(self, of: Clause, given: Clause) -> Real:
        """The other branch of a tree of intervals, from P(A, other data) = P(A) − P(A, data)."""
        data = data_in(of, given)
        if not (self.model.is_discrete or data.margin):
            raise ProbtreeError(
                "continuous data have a density and no probability, so 'other data' has no meaning"
            )

        known = without_other_data(given)

        def and_other_data(clause: Clause) -> Real:
            rest = without_other_data(clause)
            alone = Fraction(1) if rest.event == ALWAYS else self.probability(rest, known)
            return alone - self.probability(Clause(all_of([rest.event, data]), rest.text), known)

        total = and_other_data(Clause(ALWAYS, "")) if speaks_of_other_data(given) else Fraction(1)
        if total <= 0:
            raise ProbtreeError(f"'{given.text}' has probability 0, so nothing can be given it")
        return and_other_data(of) / total

    def summary(self, summary: Summary) -> Real:
        density, formula = self.density(summary.given), self.resolved(summary.of)
        if summary.op in ("E", "Var"):
            found = density.mean(formula) if summary.op == "E" else density.variance(formula)
            if found is None:
                raise self._no_moment(summary, formula)
            return found
        if summary.op == "mode":
            return value_at(self._straight(summary, formula), density.mode(self.estimate.name))
        return self._quantile(summary, summary.quantile_level)

    def interval(self, summary: Summary) -> Interval:
        assert summary.level
        level = summary.level.value
        if summary.op == "interval":
            return self._quantile(summary, (1 - level) / 2), self._quantile(summary, (1 + level) / 2)
        formula = self._straight(summary, self.resolved(summary.of))
        ends = self.density(summary.given).hdi(level, self.estimate.name)
        low, high = sorted(value_at(formula, end) for end in ends)
        return low, high

    def _quantile(self, summary: Summary, level: Fraction) -> Real:
        density, formula = self.density(summary.given), self.resolved(summary.of)
        direction = density.direction(formula)
        if not direction and not linear(formula):
            raise ProbtreeError(
                f"{summary.op}(…) needs a formula that only rises or only falls with {self.estimate.name}",
                hint=f"ask for a probability instead, as in P({summary.text} < 1)",
            )
        found = density.quantile(level if direction >= 0 else 1 - level)
        value = value_at(formula, Fraction(found))
        return rounded(value) if isinstance(found, float) else value

    def _straight(self, summary: Summary, formula: Quantity) -> Quantity:
        if not linear(formula):
            name = self.estimate.name
            raise ProbtreeError(
                f"{summary.op}(…) takes {name} or a straight line in it: a curved formula moves a density's peak",
                hint=f"use {'median' if summary.op == 'mode' else 'interval'}(…), which follows the formula",
            )
        return formula

    def _no_moment(self, summary: Summary, formula: Quantity) -> ProbtreeError:
        source = "the posterior" if self.condition(summary.given).has_data else self.estimate.prior.text
        what = "mean" if summary.op == "E" else "variance"
        cause = "whose tails are too heavy" if linear(formula) else "where its integral is infinite"
        return ProbtreeError(
            f"the {what} of {summary.text} does not exist under {source}, {cause}",
            hint="ask for the median" if summary.op == "E" else "ask for an interval",
        )

    def distribution(self, query: Distribution) -> dict[str, Fraction]:
        name = self.estimate.name
        raise ProbtreeError(
            f"{name} is continuous, so its distribution is a density, not a list of probabilities",
            hint=f"ask for an area such as P({name} > 1), or draw it with probtree render",
        )

    # Arithmetic. A rounded value takes part as a fraction, so that one near 0 or 1 keeps its digits.

    def answer(self, text: str, place: Place | None = None) -> Result:
        try:
            return super().answer(text, place)
        except UnderflowError as error:
            query = self.parse(text, place)
            if not isinstance(query.expression, Probability):
                raise
            return Result(query, 0.0, error.note)

    def evaluate(self, expression: Expression) -> Value:
        if isinstance(expression, Independent):
            return all(are_equal(*pair) for pair in self.independence_pairs(expression))
        if isinstance(expression, Compare):
            left, right = self.number(expression.left), self.number(expression.right)
            return RELATIONS[expression.op](
                0 if are_equal(left, right) else Fraction(left) - Fraction(right), 0
            )
        self._is_rounded = False
        value = super().evaluate(expression)
        return (
            (rounded(value[0]), rounded(value[1])) if isinstance(value, tuple) and self._is_rounded else value
        )

    def number(self, quantity: Quantity) -> Real:
        self._is_rounded = False
        measures: dict[Quantity, Real] = {}

        def measured(measure: Quantity) -> Fraction:
            if measure not in measures:
                measures[measure] = self._measure(measure)
            return Fraction(measures[measure])

        value = calculate(quantity, measured)
        if self._is_rounded or any(isinstance(part, float) for part in measures.values()):
            return rounded(checked_value(quantity, value, measures))
        return value

    def _as_fraction(self, measure: Quantity) -> Fraction:
        value = self._measure(measure)
        self._is_rounded |= isinstance(value, float)
        return Fraction(value)

    def _measure(self, measure: Quantity) -> Real:
        if isinstance(measure, Probability) and measure.op == "odds":
            probability = self._as_fraction(replace(measure, op="P"))
            if probability != 1:
                odds = probability / (1 - probability)
                return rounded(odds) if self._is_rounded else odds
            if isinstance(self.probability(measure.of, measure.given), float):
                raise ProbtreeError("these odds are too large to work with")
        if isinstance(measure, BayesFactor) and isinstance(measure.evidence.event, Data):
            for_it, against = self._evidence(measure.hypothesis), self._evidence(measure.alternative)
            if not against.is_zero:
                return for_it.over(against).value
        return super()._measure(measure)

    def reading_of(self, query: Query) -> Node | None:
        parts = (part for part in nodes(query.expression) if isinstance(part, Probability))
        asks_evidence = any(isinstance(node, Data) for part in parts for node in nodes(part.of))
        if not (asks_evidence and self.undefined):
            return None
        return message(
            "the prior allows {region}, where {model} is not defined; the likelihood counts as 0 there",
            region=region_event(self.undefined, self.estimate.name),
            model=self.model.text,
        )
