"""The working for odds and Bayes factors: prior odds × factor = posterior odds."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import Board, product, quotient
from probtree.explain.events import both, comes_before, factor_text, observations, opposite, p_of
from probtree.explain.probabilities import write_likelihood, write_probability
from probtree.model.expressions import BayesFactor, Clause

_LONGEST_RATIO = 10**7


def write_odds(board: Board, of: Clause, given: Clause | None) -> None:
    chance, rival = board.solver.probability, opposite(board.solver, of)
    name, p = p_of(of, given, "odds"), chance(of, given)
    if given and comes_before(of, given) and chance(of):
        write_factor(board, BayesFactor(of, None, given))
    else:
        write_probability(board, of, given)
        board.say("Odds set an event against its opposite:")
        numbers = quotient(board.number(p), board.number(1 - p))
        board.write(
            name, quotient(p_of(of, given), p_of(rival, given)), numbers, *board.forms(p / (1 - p), False)
        )
    if 0 < p.denominator <= _LONGEST_RATIO:
        board.say(f"As a ratio, {name} is {p.numerator:,} : {p.denominator - p.numerator:,}.")


def write_factor(board: Board, query: BayesFactor) -> None:
    chance = board.solver.probability
    hypothesis, named_rival, evidence = query.hypothesis, query.rival, query.evidence
    rival = named_rival or opposite(board.solver, hypothesis)
    pair = f"{hypothesis.text} vs {rival.text}" if named_rival else hypothesis.text
    for each in (hypothesis, rival):
        write_likelihood(board, evidence, each)
    likelihoods = [chance(evidence, each) for each in (hypothesis, rival)]
    priors = [chance(each) for each in (hypothesis, rival)]
    factor, prior = likelihoods[0] / likelihoods[1], priors[0] / priors[1]
    board.say("The Bayes factor is the ratio of the likelihoods:")
    board.write(
        factor_text(query),
        quotient(p_of(evidence, hypothesis), p_of(evidence, rival)),
        quotient(*map(board.number, likelihoods)),
        *board.forms(factor, False),
    )
    board.say("Prior odds × Bayes factor = posterior odds:")
    board.write(f"odds({pair})", quotient(*map(board.number, priors)), board.number(prior, False))
    factors = _factors(board, hypothesis, rival, evidence)
    board.write(
        f"odds({pair} | {evidence.text})",
        product(board.number(number, False) for number in (prior, *factors)),
        *board.forms(prior * factor, False),
    )
    if len(factors) > 1:
        board.say(
            "Each observation brings a factor of its own, and its posterior odds are the next prior odds."
        )


def _factors(board: Board, hypothesis: Clause, rival: Clause, evidence: Clause) -> list[Fraction]:
    chance = board.solver.probability
    seen = observations(board.solver, evidence) if chance(evidence, hypothesis) else [evidence]
    return [
        chance(each, both(hypothesis, *seen[:count])) / chance(each, both(rival, *seen[:count]))
        for count, each in enumerate(seen)
    ]
