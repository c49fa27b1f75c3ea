"""The working for odds and Bayes factors: prior odds × factor = posterior odds."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, comes_before, observations, opposite
from probtree.explain.probabilities import write_likelihood, write_probability
from probtree.letters import has_letters
from probtree.model.expressions import ALWAYS, Event
from probtree.notation import message
from probtree.notation.nodes import Quotient, product

_LONGEST_RATIO = 10**7


def write_odds(board: TreeBoard, of: Event, given: Event) -> None:
    name, probability = board.printer.probability(of, given, "odds"), board.probability(of, given)
    if given != ALWAYS and comes_before(board.solver, of, given) and board.probability(of):
        write_factor(board, of, None, given)
    else:
        write_probability(board, of, given)
        board.say(message("Odds set an event against its opposite:"))
        board.write(
            name,
            Quotient(board.name(of, given), board.name(opposite(board.solver, of), given)),
            Quotient(board.number(probability), board.number(1 - probability)),
            result=probability / (1 - probability),
            is_probability=False,
        )
    if probability.denominator <= _LONGEST_RATIO and not has_letters(probability):
        first, second = probability.numerator, probability.denominator - probability.numerator
        board.say(message("As a ratio, {odds} is {first} : {second}.", odds=name, first=first, second=second))


def write_factor(board: TreeBoard, hypothesis: Event, named_rival: Event | None, evidence: Event) -> None:
    rival, printer = named_rival or opposite(board.solver, hypothesis), board.printer
    pair = printer.rivals(hypothesis, named_rival)
    for each in (hypothesis, rival):
        write_likelihood(board, evidence, each)
    factor = board.probability(evidence, hypothesis) / board.probability(evidence, rival)
    prior = board.probability(hypothesis) / board.probability(rival)
    board.say(message("The Bayes factor is the ratio of the likelihoods:"))
    board.write(
        printer.conditional("BF", pair, evidence),
        *(
            Quotient(shown(evidence, hypothesis), shown(evidence, rival))
            for shown in (board.name, board.value)
        ),
        result=factor,
        is_probability=False,
    )
    board.say(message("Prior odds × Bayes factor = posterior odds:"))
    board.write(
        printer.conditional("odds", pair),
        Quotient(board.value(hypothesis), board.value(rival)),
        board.amount(prior),
    )
    factors = _factors(board, hypothesis, rival, evidence)
    board.write(
        printer.conditional("odds", pair, evidence),
        product(map(board.amount, (prior, *factors))),
        result=prior * factor,
        is_probability=False,
    )
    if len(factors) > 1:
        board.say(
            message(
                "Each observation brings a factor of its own, and its posterior odds are the next prior odds."
            )
        )


def _factors(board: TreeBoard, hypothesis: Event, rival: Event, evidence: Event) -> list[Fraction]:
    seen = observations(board.solver, evidence) if board.probability(evidence, hypothesis) else [evidence]
    return [
        board.probability(each, both(hypothesis, *seen[:count]))
        / board.probability(each, both(rival, *seen[:count]))
        for count, each in enumerate(seen)
    ]
