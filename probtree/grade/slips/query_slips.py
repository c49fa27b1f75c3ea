"""The slips that any query invites: another probability of the same events, odds, or a stray factor of 100."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from probtree.explain.events import both, hypotheses, negated, p_of
from probtree.grade.slips.path_slips import path_sources, wrong_draws
from probtree.grade.slips.slip import SLIP_NAMES, Slip, SlipName, Source, computable
from probtree.model.arithmetic import Real, calculate
from probtree.model.expressions import (
    Arithmetic,
    BayesFactor,
    Clause,
    Expression,
    Measure,
    Probability,
    Summary,
    nodes,
)
from probtree.solve import Solver
from probtree.solve.answers import Answerer


def slips_of(answerer: Answerer, expression: Expression, value: Real) -> list[Slip]:
    """In the order of their names. A slip that cannot be computed is not offered."""
    sources: list[Source] = []
    if 0 < value <= 1:
        sources.append(partial(_percent, value))
    if isinstance(expression, Probability) and expression.op == "P":
        sources += _ForProbability(answerer, expression, value).sources()
    elif isinstance(expression, Probability):
        sources += [partial(_for_odds, answerer, expression, value), partial(_within, answerer, expression)]
    elif isinstance(expression, BayesFactor):
        sources.append(partial(_for_factor, answerer, expression, value))
    elif isinstance(expression, Summary) and expression.given:
        sources.append(partial(_for_summary, answerer, expression))
    elif isinstance(expression, Arithmetic):
        sources.append(partial(_within, answerer, expression))
    if isinstance(answerer, Solver):
        sources.append(partial(wrong_draws, answerer, expression))
    slips = [slip for slip in computable(sources) if slip.value != value]
    return sorted(slips, key=lambda slip: SLIP_NAMES.index(slip.name))


def inner_probability(expression: Expression) -> tuple[Probability, Callable[[Real], Real]] | None:
    """The one probability behind `1000 * P(A)` or `odds(A)`, and how the query's value follows from it."""
    measures = {node for node in nodes(expression, into_measures=False) if isinstance(node, Measure)}
    inner = measures.pop() if len(measures) == 1 else None
    if not isinstance(inner, Probability) or not isinstance(expression, Probability | Arithmetic):
        return None

    def outer(p: Real) -> Real:
        return calculate(expression, lambda _: p if inner.op == "P" else p / (1 - p))

    return replace(inner, op="P"), outer


class _ForProbability:
    def __init__(self, answerer: Answerer, query: Probability, value: Real) -> None:
        self.answerer, self.value = answerer, value
        self.of, self.given = query.of, query.given
        self.rival = negated(query.of)

    def sources(self) -> list[Source]:
        sources: list[Source] = [self._complement, self._odds]
        if given := self.given:
            sources += [partial(self._other, *entry) for entry in self._other_probabilities(given)]
            sources += [partial(self._likelihoods, given), partial(self._equal_outcomes, given)]
        if isinstance(self.answerer, Solver):
            sources += path_sources(self.answerer, self.of, self.given)
        return sources

    def _other_probabilities(self, given: Clause) -> list[tuple[SlipName, Clause, Clause | None, str]]:
        of, joint = self.of, both(self.of, given)
        quotient = f"{p_of(joint)} by {p_of(given)}"
        return [
            ("inverse", given, of, f"you may have turned the condition round. Divide {quotient}"),
            ("joint", joint, None, f"you may have stopped a step early. Divide {quotient}"),
            ("prior", of, None, f"you may have left out the condition. Divide {quotient}"),
            ("evidence", given, None, f"you may have given only the denominator. Divide {quotient}"),
        ]

    def _other(self, name: SlipName, of: Clause, given: Clause | None, advice: str) -> Iterator[Slip]:
        yield Slip(name, self.answerer.probability(of, given), p_of(of, given), advice)

    def _complement(self) -> Iterator[Slip]:
        advice = "you may have found the opposite event. Take your number from 1"
        yield Slip("complement", 1 - self.value, f"1 − {p_of(self.of, self.given)}", advice)

    def _odds(self) -> Iterator[Slip]:
        advice = "you may have stopped at odds. A probability is odds / (1 + odds)"
        what = p_of(self.of, self.given, "odds")
        yield Slip("odds", self.value / (1 - self.value), what, advice)
        if self.given:
            prior = self.answerer.probability(self.of)
            advice = "you may have stopped at the prior odds. Multiply them by the Bayes factor, then take odds / (1 + odds)"
            yield Slip("odds", prior / (1 - prior), f"odds({self.of.text})", advice)

    def _likelihoods(self, given: Clause) -> Iterator[Slip]:
        likelihood, rival = (
            self.answerer.probability(given, hypothesis) for hypothesis in (self.of, self.rival)
        )
        yield self._base_rate_ignored(likelihood / (likelihood + rival), f"{self.of.text} and its opposite")
        advice = "you may have stopped at the Bayes factor. Multiply it by the prior odds, then take odds / (1 + odds)"
        yield Slip("odds", likelihood / rival, p_of(self.of, given, "BF"), advice)

    def _equal_outcomes(self, given: Clause) -> Iterator[Slip]:
        solver = self.answerer
        if isinstance(solver, Solver) and len(rivals := hypotheses(solver, self.of)) > 2:
            likelihoods = [
                (solver.probability(given, rival), solver.probability(self.of, rival)) for rival in rivals
            ]
            value = sum(each * holds for each, holds in likelihoods) / sum(each for each, _ in likelihoods)
            yield self._base_rate_ignored(value, f"the {len(rivals)} possibilities")

    def _base_rate_ignored(self, value: Real, rivals: str) -> Slip:
        advice = f"you may have ignored the base rate. Weight each likelihood by its prior, such as {p_of(self.of)}"
        return Slip("equal-priors", value, f"the result if {rivals} start out equally likely", advice)


def _percent(value: Real) -> Iterator[Slip]:
    yield Slip("percent", value * 100, "100 times too large", "you may have left out the % sign")
    advice = "you may have added a % sign without multiplying by 100"
    yield Slip("percent", value / 100, "100 times too small", advice)


def _within(answerer: Answerer, expression: Expression) -> Iterator[Slip]:
    """The slips of the probability inside a formula, carried through it."""
    if found := inner_probability(expression):
        inner, outer = found

        def carried(slip: Slip) -> Iterator[Slip]:
            yield slip._replace(value=outer(slip.value), what=f"what follows from {slip.what}")

        slips = slips_of(answerer, inner, answerer.number(inner))
        yield from computable(partial(carried, slip) for slip in slips if slip.name != "odds")


def _for_odds(answerer: Answerer, query: Probability, value: Real) -> Iterator[Slip]:
    advice = "you may have given the probability. Odds are p / (1 − p)"
    yield Slip("odds", value / (1 + value), p_of(query.of, query.given), advice)
    advice = "you may have turned the ratio round. The event's own probability comes first"
    yield Slip("complement", 1 / value, f"the odds against {query.of.text}", advice)
    if query.given:
        advice = "you may have stopped at the prior odds. Multiply them by the Bayes factor"
        yield Slip("prior", answerer.number(replace(query, given=None)), p_of(query.of, op="odds"), advice)
        factor = answerer.number(BayesFactor(query.of, None, query.given))
        advice = "you may have ignored the base rate. Multiply the Bayes factor by the prior odds"
        yield Slip("equal-priors", factor, p_of(query.of, query.given, "BF"), advice)


def _for_factor(answerer: Answerer, query: BayesFactor, value: Real) -> Iterator[Slip]:
    hypothesis, evidence = query.hypothesis, query.evidence
    rival = query.rival or negated(hypothesis)
    quotient = f"Divide {p_of(evidence, hypothesis)} by {p_of(evidence, rival)}"
    posterior = answerer.probability(hypothesis, evidence)
    advice = f"you may have given a probability for the factor. {quotient}"
    yield Slip("odds", posterior, p_of(hypothesis, evidence), advice)
    advice = f"you may have turned the ratio round. {quotient}"
    yield Slip("complement", 1 / value, f"the factor against {hypothesis.text}", advice)
    advice = f"you may have brought in the prior, which plays no part. {quotient}"
    yield Slip("odds", posterior / answerer.probability(rival, evidence), "the posterior odds", advice)


def _for_summary(answerer: Answerer, query: Summary) -> Iterator[Slip]:
    if query.given and query.op not in ("interval", "hdi"):
        yield prior_slip(answerer.number(replace(query, given=None)), query.given)


def prior_slip(value: Real, given: Clause) -> Slip:
    advice = f"you may have left out the condition. Take {given.text} into account"
    return Slip("prior", value, f"the value before {given.text} is known", advice)
