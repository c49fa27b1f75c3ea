"""The working for one probability: the shortest way through its paths, and Bayes' rule."""

from __future__ import annotations

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import both, comes_before, hypotheses, observations, opposite
from probtree.explain.few_paths import FEW_TERMS, PathTerm, terms_of, write_paths, write_sum, write_total
from probtree.explain.loops import write_loop_probability
from probtree.explain.many_paths import write_counted, write_split, write_total_probability
from probtree.explain.rules import conditional_rule, divided
from probtree.model.expressions import ALWAYS, Event, Not
from probtree.model.scenario import Scenario
from probtree.notation import Node, message
from probtree.notation.nodes import (
    ELLIPSIS,
    ONE,
    ZERO,
    Quotient,
    abridged,
    applied,
    difference,
    joined,
    product,
    total,
)
from probtree.solve.event_span import horizon_of
from probtree.solve.paths import Group, all_routes, groups_of, is_in_order, summed
from probtree.solve.trials import counted

_FEW_STEPS = 4  # past which orders are counted by a coefficient
_MOST_HYPOTHESES = 4
_MOST_UPDATES = 5


def write_probability(board: TreeBoard, of: Event, given: Event) -> None:
    if given == ALWAYS or follows(board, of, given):
        _write_forward(board, of, given)
        return
    groups = groups_of(board.solver, given, of)
    terms = terms_of(board, groups) if groups else []
    is_bayes, seen = comes_before(board.solver, of, given), observations(board.solver, given)
    board.abbreviate(of, "HAX")
    board.abbreviate(given, "EBY")
    if 0 < len(terms) <= FEW_TERMS and max(len(term.route) for term in terms) <= _FEW_STEPS + 1:
        _write_evidence_paths(board, of, given, terms)
    elif is_bayes:
        _write_likelihoods(board, of, given)
    else:
        _write_forward(board, both(of, given), ALWAYS)
        _write_forward(board, given, ALWAYS)
    _write_quotient(board, of, given, is_bayes)
    if is_bayes and len(seen) > 1:
        _write_updates(board, of, seen)


def follows(board: TreeBoard, of: Event, given: Event) -> bool:
    """Whether the condition is one path, on which the tree goes on to the event."""
    if not comes_before(board.solver, given, of) or not is_in_order(board.solver.scenario):
        return False
    return len(all_routes(groups_of(board.solver, given))) == 1


def forward_terms(board: TreeBoard, of: Event, given: Event) -> list[PathTerm] | None:
    """The event's paths after the one path of the condition; None where they are too many."""
    groups = groups_of(board.solver, both(given, of))
    if groups is None:
        return None
    terms = terms_of(board, [_after(group, given, board.solver.scenario) for group in groups])
    # A condition that is decided early in a long stage can still hold on several paths through it.
    is_whole = given == ALWAYS or sum(term.number.value for term in terms) == board.probability(of, given)
    return terms if is_whole else None


def _after(group: Group, given: Event, scenario: Scenario) -> Group:
    horizon = horizon_of(given, scenario)
    return group._replace(
        routes=tuple(tuple(b for b in route if scenario.time_of(b.step) > horizon) for route in group.routes)
    )


def _write_forward(board: TreeBoard, of: Event, given: Event) -> None:
    sums = counted(board.solver, both(given, of))
    if sums and sums[0].steps > _FEW_STEPS:
        write_counted(board, of, given, sums)
        return
    terms = forward_terms(board, of, given)
    if terms is None or sum(term.size for term in terms) > 2:
        rival = of.event if isinstance(of, Not) else Not(of)
        others = forward_terms(board, rival, given)
        if others and _is_shorter(others, terms):
            board.say(
                message(
                    "The opposite event has fewer paths, so start from {event}.",
                    event=board.printer.expression(rival),
                )
            )
            write_sum(board, rival, given, others)
            rest = board.number(summed([term.number for term in others]))
            board.say(message("Take it from 1:"))
            board.write(board.name(of, given), difference(ONE, rest), result=board.probability(of, given))
            return
    if terms is not None:
        write_sum(board, of, given, terms)
    elif given != ALWAYS or not write_loop_probability(board, of):
        write_split(board, of, given)


def _is_shorter(others: list[PathTerm], terms: list[PathTerm] | None) -> bool:
    if terms is None or len(terms) > _FEW_STEPS:
        return terms is None or len(others) < len(terms)
    return len(others) == 1 and others[0].size == 1 and len(terms) > 1 and len(others[0].route) > 1


def _write_evidence_paths(board: TreeBoard, of: Event, given: Event, terms: list[PathTerm]) -> None:
    holding = [term for term in terms if term.holds]
    write_paths(board, terms, message("Take the paths with {event}.", event=board.printer.expression(given)))
    board.say(message("Add the paths (sum rule):"))
    write_total(board, board.name(given), terms)
    if len(holding) != 1 or not comes_before(board.solver, of, given):
        write_total(board, board.name(both(of, given)), holding)


def _rivals(board: TreeBoard, of: Event) -> list[Event]:
    """Possible events of which just one holds: the outcomes of the hypothesis's step, or it and its opposite."""
    rivals = hypotheses(board.solver, of)
    if 2 < len(rivals) <= _MOST_HYPOTHESES and sum(map(board.probability, rivals)) == 1:
        return rivals
    return list(filter(board.probability, (of, opposite(board.solver, of))))


def _write_likelihoods(board: TreeBoard, of: Event, given: Event) -> None:
    rivals = _rivals(board, of)
    for rival in rivals:
        write_likelihood(board, given, rival)
    board.say(message("Weight each likelihood by its prior, and add (sum rule):"))
    write_total_probability(board, given, ALWAYS, rivals)


def write_likelihood(board: TreeBoard, evidence: Event, hypothesis: Event) -> None:
    if follows(board, evidence, hypothesis):
        _write_forward(board, evidence, hypothesis)
        return
    joint = both(hypothesis, evidence)
    _write_forward(board, joint, ALWAYS)
    board.say(message("Divide by {probability}:", probability=board.name(hypothesis)))
    ends = divided(
        board.numbers, board.value(joint), board.value(hypothesis), board.probability(evidence, hypothesis)
    )
    board.write(board.name(evidence, hypothesis), *ends)


def _write_quotient(board: TreeBoard, of: Event, given: Event, is_bayes: bool) -> None:
    if is_bayes and board.probability(of):
        board.say(message("Bayes' rule:"))
        rule: list[Node] = [
            Quotient(product([shown(of), shown(given, of)]), shown(given))
            for shown in (board.name, board.value)
        ]
    else:
        board.say(message("Divide by the probability of the condition:"))
        rule = [conditional_rule(board.printer, of, given)]
    ends = divided(
        board.numbers, board.value(both(of, given)), board.value(given), board.probability(of, given)
    )
    board.write(board.name(of, given), *rule, *ends)


def _write_updates(board: TreeBoard, of: Event, seen: list[Event]) -> None:
    rivals, printer = _rivals(board, of), board.printer
    board.say(message("The same, one observation at a time. Each posterior is the next prior:"))

    def weighted(hypothesis: Event, count: int) -> Node:
        known = both(*seen[: count - 1])
        if not board.probability(hypothesis, known):
            return ZERO
        return product(
            [board.value(hypothesis, known), board.value(seen[count - 1], both(hypothesis, known))]
        )

    for count in abridged(range(1, len(seen) + 1), _MOST_UPDATES):
        if count is None:
            board.leave_gap()
            continue
        known = list(map(printer.expression, seen[:count]))
        condition = joined("joint", [known[0], ELLIPSIS, known[-1]] if count > 2 else known)
        own = total(weighted(rival, count) for rival in rivals if board.probability(of, rival))
        every = total(weighted(rival, count) for rival in rivals)
        name = applied("P", printer.expression(of), given=condition)
        board.write(name, Quotient(own, every), result=board.probability(of, both(*seen[:count])))
