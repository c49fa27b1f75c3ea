"""The slips that any query invites: another probability of the same events, odds, or a stray factor of 100."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from probtree.explain.event_parts import both, hypotheses
from probtree.grade.feedback import quoting
from probtree.grade.slips.decision_slips import decision_slips
from probtree.grade.slips.path_slips import path_slips, wrong_draws
from probtree.grade.slips.slip import Slip, computable, equal_to, other_query, probability_query
from probtree.grade.verdicts import SLIP_NAMES
from probtree.letters import has_letters
from probtree.model.arithmetic import Real, calculate
from probtree.model.expressions import (
    ALWAYS,
    LAST,
    Aggregate,
    Arithmetic,
    BayesFactor,
    Compare,
    ComparedOutcomes,
    Do,
    Event,
    Expression,
    Is,
    Measure,
    Not,
    Pattern,
    Probability,
    Quantity,
    Relation,
    Step,
    Summary,
    asks_probability,
    event_of,
    nodes,
    rewritten,
)
from probtree.notation import Node, NumberPolicy, message
from probtree.notation.nodes import ONE, difference, whole
from probtree.query import Names, read_outcome
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.solve.decisions.dependence import stages_read

_OTHER_BOUNDARY: dict[Relation, Relation] = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


def possible_slips(answerer: Answerer, expression: Expression, value: Real) -> list[Slip]:
    """The likeliest first, with those that happen to give the right value. One that cannot be computed is left out.

    For an interval, `value` is one of its ends.
    """
    if isinstance(expression, Summary) and expression.op in ("interval", "hdi"):
        return list(computable([_without_condition(answerer, expression, end=value)]))
    sources = [_seen_for_set(answerer, expression)]
    answerer, expression = answerer.apart_from_do(expression)
    if not has_letters(value) and 0 < value <= 1:
        sources.append(_percent(value))
    if asks_probability(expression):
        sources += _ProbabilitySlips(answerer, expression, value).sources()
    elif isinstance(expression, Probability):
        sources += [_for_odds(answerer, expression, value), _within(answerer, expression)]
    elif isinstance(expression, BayesFactor):
        sources.append(_for_factor(answerer, expression, value))
    elif isinstance(expression, Summary):
        sources.append(_without_condition(answerer, expression))
    elif isinstance(expression, Arithmetic):
        sources.append(_within(answerer, expression))
    if isinstance(answerer, Solver):
        sources += [wrong_draws(answerer, expression), *decision_slips(answerer, expression)]
    return sorted(computable(sources), key=lambda slip: SLIP_NAMES.index(slip.name))


def _seen_for_set(answerer: Answerer, expression: Expression) -> Iterator[Slip]:
    seen = rewritten(expression, lambda node: node.setting.event if isinstance(node, Do) else None)
    problem = answerer.scenario.as_stated
    settings = [node.setting.event for node in nodes(expression) if isinstance(node, Do)]
    is_of_chance = stages_read(problem, settings, 0).difference(problem.decision_stages())
    if is_of_chance and isinstance(seen, Quantity):
        advice = message(
            "seeing an outcome is evidence about earlier steps, but setting it leaves their chances as they are."
        )
        yield from other_query(answerer, "seen-not-set", seen, advice)


def inner_probability(expression: Expression) -> tuple[Probability, Callable[[Real], Real]] | None:
    """The one probability behind `1000 * P(A)` or `odds(A)`, and how the query's value follows from it."""
    measures = {node for node in nodes(expression, into_measures=False) if isinstance(node, Measure)}
    inner = measures.pop() if len(measures) == 1 else None
    if not isinstance(inner, Probability) or not isinstance(expression, Probability | Arithmetic):
        return None

    def outer(p: Real) -> Real:
        return calculate(expression, lambda _: p if inner.op == "P" else p / (1 - p))

    return replace(inner, op="P"), outer


class _ProbabilitySlips:
    def __init__(self, answerer: Answerer, query: Probability, value: Real) -> None:
        self.answerer, self.printer, self.query, self.value = answerer, Printer(answerer.names), query, value
        self.of, self.given = query.of.event, event_of(query.given)

    def sources(self) -> Iterator[Iterator[Slip]]:
        yield from (self._complement(), self._odds())
        advice = message("you may have misplaced the boundary. Check whether the value at the limit counts.")
        for query in _other_boundaries(self.answerer.names, self.query):
            yield other_query(self.answerer, "boundary", query, advice)
        if self.query.given:
            yield from (*self._other_probabilities(), self._likelihoods(), self._equal_outcomes())
        if isinstance(self.answerer, Solver):
            yield from path_slips(self.answerer, self.of, self.given)

    def _probability(self, of: Event, given: Event = ALWAYS) -> Real:
        return self.answerer.number(probability_query(of, given))

    def _other_probabilities(self) -> Iterator[Iterator[Slip]]:
        of, given, joint = self.of, self.given, both(self.of, self.given)
        terms = {"top": self.printer.probability(joint), "bottom": self.printer.probability(given)}
        advice = message("you may have turned the condition round. Divide {top} by {bottom}.", **terms)
        yield other_query(self.answerer, "inverse", probability_query(given, of), advice)
        advice = message("you may have stopped a step early. Divide {top} by {bottom}.", **terms)
        yield other_query(self.answerer, "joint", probability_query(joint), advice)
        advice = message("you may have left out the condition. Divide {top} by {bottom}.", **terms)
        yield other_query(self.answerer, "prior", probability_query(of), advice)
        advice = message("you may have given only the denominator. Divide {top} by {bottom}.", **terms)
        yield other_query(self.answerer, "evidence", probability_query(given), advice)

    def _complement(self) -> Iterator[Slip]:
        finding = equal_to(difference(ONE, self.printer.expression(self.query)))
        advice = message("you may have found the opposite event. Take your number from 1.")
        yield Slip("complement", 1 - self.value, finding, advice)

    def _odds(self) -> Iterator[Slip]:
        advice = message("you may have stopped at odds. A probability is odds / (1 + odds).")
        yield from other_query(self.answerer, "odds", replace(self.query, op="odds"), advice)
        if self.query.given:
            advice = message(
                "you may have stopped at the prior odds. Multiply them by the Bayes factor, then take odds / (1 + odds)."
            )
            yield from other_query(self.answerer, "odds", replace(self.query, op="odds", given=None), advice)

    def _likelihoods(self) -> Iterator[Slip]:
        likelihood, rival = (self._probability(self.given, each) for each in (self.of, Not(self.of)))
        finding = quoting(
            "{answer} is the result if {event} and its opposite start out equally likely.",
            event=self.printer.expression(self.of),
        )
        yield self._base_rate_ignored(likelihood / (likelihood + rival), finding)
        advice = message(
            "you may have stopped at the Bayes factor. Multiply it by the prior odds, then take odds / (1 + odds)."
        )
        factor = self.printer.probability(self.of, self.given, "BF")
        yield Slip("odds", likelihood / rival, equal_to(factor), advice)

    def _equal_outcomes(self) -> Iterator[Slip]:
        if isinstance(self.answerer, Solver) and len(rivals := hypotheses(self.answerer, self.of)) > 2:
            likelihoods = {rival: self._probability(self.given, rival) for rival in rivals}
            top = sum(likelihoods[rival] * self._probability(self.of, rival) for rival in rivals)
            finding = quoting(
                "{answer} is the result if the {count} possibilities start out equally likely.",
                count=whole(len(rivals)),
            )
            yield self._base_rate_ignored(top / sum(likelihoods.values()), finding)

    def _base_rate_ignored(self, value: Real, finding: Node) -> Slip:
        advice = message(
            "you may have ignored the base rate. Weight each likelihood by its prior, such as {prior}.",
            prior=self.printer.probability(self.of),
        )
        return Slip("equal-priors", value, finding, advice)


def _other_boundaries(names: Names, query: Probability) -> Iterator[Probability]:
    """The query with one `<` as `<=`, and so on."""

    def replacing(old: object, new: Expression) -> Probability:
        return rewritten(query, lambda part: new if part is old else None)

    for part in nodes(query):
        if isinstance(part, Compare) and part.op in _OTHER_BOUNDARY:
            yield replacing(part, replace(part, op=_OTHER_BOUNDARY[part.op]))
        elif isinstance(part, Is | Pattern | Aggregate):
            step, picked = part.step if isinstance(part, Is) else Step(part.stage), part.outcomes
            if isinstance(picked, ComparedOutcomes) and picked.op in _OTHER_BOUNDARY:
                values = {} if step.stage == LAST else names.stages[step.stage].values
                at_limit = {
                    o for o in names.outcomes_of(step) if values.get(o, read_outcome(o)) == picked.bound.value
                }
                others = ComparedOutcomes(picked ^ at_limit)
                others.op, others.bound = _OTHER_BOUNDARY[picked.op], picked.bound
                yield replacing(part, replace(part, outcomes=others))


def _percent(value: Real) -> Iterator[Slip]:
    advice = message("you may have left out the % sign.")
    yield Slip("percent", value * 100, quoting("{answer} is 100 times too large."), advice)
    advice = message("you may have added a % sign without multiplying by 100.")
    yield Slip("percent", value / 100, quoting("{answer} is 100 times too small."), advice)


def _within(answerer: Answerer, expression: Expression) -> Iterator[Slip]:
    """The slips of the probability inside a formula, carried through it."""
    if found := inner_probability(expression):
        inner, outer = found
        name = Printer(answerer.names).expression(inner)

        def carried(slip: Slip) -> Iterator[Slip]:
            finding = quoting(
                "{answer} follows from taking {probability} to be {taken}.",
                probability=name,
                taken=NumberPolicy().decimal(slip.value),
            )
            yield slip._replace(value=outer(slip.value), finding=finding)

        right = answerer.number(inner)
        slips = possible_slips(answerer, inner, right)
        yield from computable(carried(slip) for slip in slips if slip.name != "odds" and slip.value != right)


def _for_odds(answerer: Answerer, query: Probability, value: Real) -> Iterator[Slip]:
    written = Printer(answerer.names).expression
    advice = message("you may have given the probability. Odds are p / (1 − p).")
    yield Slip("odds", value / (1 + value), equal_to(written(replace(query, op="P"))), advice)
    finding = quoting("{answer} is the odds against {event}.", event=written(query.of.event))
    advice = message("you may have turned the ratio round. The event's own probability comes first.")
    yield Slip("complement", 1 / value, finding, advice)
    if query.given:
        prior, factor = replace(query, given=None), BayesFactor(query.of, None, query.given)
        advice = message("you may have stopped at the prior odds. Multiply them by the Bayes factor.")
        yield from other_query(answerer, "prior", prior, advice)
        advice = message("you may have ignored the base rate. Multiply the Bayes factor by the prior odds.")
        yield from other_query(answerer, "equal-priors", factor, advice)


def _for_factor(answerer: Answerer, query: BayesFactor, value: Real) -> Iterator[Slip]:
    printer, hypothesis, evidence = Printer(answerer.names), query.hypothesis.event, query.evidence.event
    rival = query.alternative.event
    terms = {"top": printer.probability(evidence, hypothesis), "bottom": printer.probability(evidence, rival)}
    posterior = answerer.probability(query.hypothesis, query.evidence)
    advice = message("you may have given a probability for the factor. Divide {top} by {bottom}.", **terms)
    yield Slip("odds", posterior, equal_to(printer.probability(hypothesis, evidence)), advice)
    finding = quoting("{answer} is the factor against {event}.", event=printer.expression(hypothesis))
    advice = message("you may have turned the ratio round. Divide {top} by {bottom}.", **terms)
    yield Slip("complement", 1 / value, finding, advice)
    odds = posterior / answerer.number(probability_query(rival, evidence))
    advice = message(
        "you may have brought in the prior, which plays no part. Divide {top} by {bottom}.", **terms
    )
    yield Slip("odds", odds, quoting("{answer} is the posterior odds."), advice)


def _without_condition(answerer: Answerer, query: Summary, end: Real | None = None) -> Iterator[Slip]:
    if query.given:
        event = Printer(answerer.names).expression(query.given.event)
        finding = quoting("{answer} is the value before {event} is known.", event=event)
        advice = message("you may have left out the condition. Take {event} into account.", event=event)
        prior = replace(query, given=None)
        if end is None:
            yield Slip("prior", answerer.number(prior), finding, advice)
        else:
            yield Slip(
                "prior", answerer.interval(prior)[answerer.interval(query).index(end)], finding, advice
            )
