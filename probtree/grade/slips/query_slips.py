"""The slips that any query invites: another probability of the same events, odds, or a stray factor of 100."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from probtree.explain.events import both, hypotheses, negated, p_of
from probtree.grade.slips.path_slips import path_sources, wrong_draws
from probtree.grade.slips.slip import SLIP_NAMES, Feedback, Slip, SlipName, Source, computable, equal_to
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
from probtree.numbers import Format
from probtree.solve import Solver
from probtree.solve.answers import Answerer

_COMPARISON = re.compile("[<>]=?|[≤≥]")
_OTHER_BOUNDARY = {"<": "<=", "<=": "<", "≤": "<", ">": ">=", ">=": ">", "≥": ">"}


def slips_of(answerer: Answerer, expression: Expression, value: Real) -> list[Slip]:
    """The likeliest first. A slip that cannot be computed is not offered."""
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
        sources: list[Source] = [self._complement, self._odds, *self._boundaries()]
        if given := self.given:
            sources += [partial(self._other, *entry) for entry in self._other_probabilities(given)]
            sources += [partial(self._likelihoods, given), partial(self._equal_outcomes, given)]
        if isinstance(self.answerer, Solver):
            sources += path_sources(self.answerer, self.of, self.given)
        return sources

    def _other_probabilities(self, given: Clause) -> list[tuple[SlipName, Clause, Clause | None, Feedback]]:
        of, joint = self.of, both(self.of, given)
        advice = partial(Feedback, top=p_of(joint), bottom=p_of(given))
        return [
            (
                "inverse",
                given,
                of,
                advice(
                    "The question asks for {query}: you may have turned the condition round. Divide {top} by {bottom}."
                ),
            ),
            (
                "joint",
                joint,
                None,
                advice(
                    "The question asks for {query}: you may have stopped a step early. Divide {top} by {bottom}."
                ),
            ),
            (
                "prior",
                of,
                None,
                advice(
                    "The question asks for {query}: you may have left out the condition. Divide {top} by {bottom}."
                ),
            ),
            (
                "evidence",
                given,
                None,
                advice(
                    "The question asks for {query}: you may have given only the denominator. Divide {top} by {bottom}."
                ),
            ),
        ]

    def _other(self, name: SlipName, of: Clause, given: Clause | None, advice: Feedback) -> Iterator[Slip]:
        yield Slip(name, self.answerer.probability(of, given), equal_to(p_of(of, given)), advice)

    def _complement(self) -> Iterator[Slip]:
        advice = Feedback(
            "The question asks for {query}: you may have found the opposite event. Take your number from 1."
        )
        yield Slip("complement", 1 - self.value, equal_to(f"1 − {p_of(self.of, self.given)}"), advice)

    def _boundaries(self) -> Iterator[Source]:
        """Each `<` as `<=`, and so on. It is changed in the text, since `Die < 4` is read as a set of outcomes."""
        text = p_of(self.of, self.given)
        for sign in _COMPARISON.finditer(text):
            yield partial(
                self._boundary, text[: sign.start()] + _OTHER_BOUNDARY[sign[0]] + text[sign.end() :]
            )

    def _boundary(self, query: str) -> Iterator[Slip]:
        other = self.answerer.parse(query).expression
        if isinstance(other, Probability):
            advice = Feedback(
                "The question asks for {query}: you may have misplaced the boundary. Check whether the value at the limit counts."
            )
            yield Slip("boundary", self.answerer.probability(other.of, other.given), equal_to(query), advice)

    def _odds(self) -> Iterator[Slip]:
        advice = Feedback(
            "The question asks for {query}: you may have stopped at odds. A probability is odds / (1 + odds)."
        )
        yield Slip("odds", self.value / (1 - self.value), equal_to(p_of(self.of, self.given, "odds")), advice)
        if self.given:
            prior = self.answerer.probability(self.of)
            advice = Feedback(
                "The question asks for {query}: you may have stopped at the prior odds. Multiply them by the Bayes factor, then take odds / (1 + odds)."
            )
            yield Slip("odds", prior / (1 - prior), equal_to(p_of(self.of, op="odds")), advice)

    def _likelihoods(self, given: Clause) -> Iterator[Slip]:
        likelihood, rival = (
            self.answerer.probability(given, hypothesis) for hypothesis in (self.of, self.rival)
        )
        finding = Feedback(
            "{answer} is the result if {event} and its opposite start out equally likely.", event=self.of.text
        )
        yield self._base_rate_ignored(likelihood / (likelihood + rival), finding)
        advice = Feedback(
            "The question asks for {query}: you may have stopped at the Bayes factor. Multiply it by the prior odds, then take odds / (1 + odds)."
        )
        yield Slip("odds", likelihood / rival, equal_to(p_of(self.of, given, "BF")), advice)

    def _equal_outcomes(self, given: Clause) -> Iterator[Slip]:
        solver = self.answerer
        if isinstance(solver, Solver) and len(rivals := hypotheses(solver, self.of)) > 2:
            likelihoods = [
                (solver.probability(given, rival), solver.probability(self.of, rival)) for rival in rivals
            ]
            value = sum(each * holds for each, holds in likelihoods) / sum(each for each, _ in likelihoods)
            finding = Feedback(
                "{answer} is the result if the {count} possibilities start out equally likely.",
                count=len(rivals),
            )
            yield self._base_rate_ignored(value, finding)

    def _base_rate_ignored(self, value: Real, finding: Feedback) -> Slip:
        advice = Feedback(
            "The question asks for {query}: you may have ignored the base rate. Weight each likelihood by its prior, such as {prior}.",
            prior=p_of(self.of),
        )
        return Slip("equal-priors", value, finding, advice)


def _percent(value: Real) -> Iterator[Slip]:
    advice = Feedback("The question asks for {query}: you may have left out the % sign.")
    yield Slip("percent", value * 100, Feedback("{answer} is 100 times too large."), advice)
    advice = Feedback(
        "The question asks for {query}: you may have added a % sign without multiplying by 100."
    )
    yield Slip("percent", value / 100, Feedback("{answer} is 100 times too small."), advice)


def _within(answerer: Answerer, expression: Expression) -> Iterator[Slip]:
    """The slips of the probability inside a formula, carried through it."""
    if found := inner_probability(expression):
        inner, outer = found

        def carried(slip: Slip) -> Iterator[Slip]:
            finding = Feedback(
                "{answer} follows from taking {probability} to be {taken}.",
                probability=p_of(inner.of, inner.given),
                taken=Format("decimal").value(slip.value).text,
            )
            yield slip._replace(value=outer(slip.value), finding=finding)

        slips = slips_of(answerer, inner, answerer.number(inner))
        yield from computable(partial(carried, slip) for slip in slips if slip.name != "odds")


def _for_odds(answerer: Answerer, query: Probability, value: Real) -> Iterator[Slip]:
    advice = Feedback(
        "The question asks for {query}: you may have given the probability. Odds are p / (1 − p)."
    )
    yield Slip("odds", value / (1 + value), equal_to(p_of(query.of, query.given)), advice)
    advice = Feedback(
        "The question asks for {query}: you may have turned the ratio round. The event's own probability comes first."
    )
    yield Slip(
        "complement",
        1 / value,
        Feedback("{answer} is the odds against {event}.", event=query.of.text),
        advice,
    )
    if query.given:
        prior = answerer.number(replace(query, given=None))
        advice = Feedback(
            "The question asks for {query}: you may have stopped at the prior odds. Multiply them by the Bayes factor."
        )
        yield Slip("prior", prior, equal_to(p_of(query.of, op="odds")), advice)
        factor = answerer.number(BayesFactor(query.of, None, query.given))
        advice = Feedback(
            "The question asks for {query}: you may have ignored the base rate. Multiply the Bayes factor by the prior odds."
        )
        yield Slip("equal-priors", factor, equal_to(p_of(query.of, query.given, "BF")), advice)


def _for_factor(answerer: Answerer, query: BayesFactor, value: Real) -> Iterator[Slip]:
    hypothesis, evidence = query.hypothesis, query.evidence
    rival = query.rival or negated(hypothesis)
    with_quotient = partial(Feedback, top=p_of(evidence, hypothesis), bottom=p_of(evidence, rival))
    posterior = answerer.probability(hypothesis, evidence)
    advice = with_quotient(
        "The question asks for {query}: you may have given a probability for the factor. Divide {top} by {bottom}."
    )
    yield Slip("odds", posterior, equal_to(p_of(hypothesis, evidence)), advice)
    advice = with_quotient(
        "The question asks for {query}: you may have turned the ratio round. Divide {top} by {bottom}."
    )
    yield Slip(
        "complement",
        1 / value,
        Feedback("{answer} is the factor against {event}.", event=hypothesis.text),
        advice,
    )
    advice = with_quotient(
        "The question asks for {query}: you may have brought in the prior, which plays no part. Divide {top} by {bottom}."
    )
    odds = posterior / answerer.probability(rival, evidence)
    yield Slip("odds", odds, Feedback("{answer} is the posterior odds."), advice)


def _for_summary(answerer: Answerer, query: Summary) -> Iterator[Slip]:
    if query.given and query.op not in ("interval", "hdi"):
        yield prior_slip(answerer.number(replace(query, given=None)), query.given)


def prior_slip(value: Real, given: Clause) -> Slip:
    advice = Feedback(
        "The question asks for {query}: you may have left out the condition. Take {event} into account.",
        event=given.text,
    )
    return Slip(
        "prior", value, Feedback("{answer} is the value before {event} is known.", event=given.text), advice
    )
