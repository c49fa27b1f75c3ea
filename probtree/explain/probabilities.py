"""The working for one probability, by the method that a teacher would pick."""

from __future__ import annotations

from math import inf

from probtree.explain.board import TreeBoard
from probtree.explain.event_parts import (
    both,
    comes_before,
    hypotheses,
    is_repeated,
    observations,
    opposite,
    share_a_stage,
)
from probtree.explain.methods.chains import Chain, write_recurrence
from probtree.explain.methods.few_paths import (
    FEW_TERMS,
    PathTerm,
    follows,
    forward_terms,
    part_at_once,
    quotient,
    starting_point,
    terms_of,
    write_conditional,
    write_paths,
    write_sum,
    write_total,
)
from probtree.explain.methods.frequencies import write_frequencies
from probtree.explain.methods.head_counts import write_cases, write_outcomes
from probtree.explain.methods.hidden_chains import write_forward_algorithm
from probtree.explain.methods.loops import write_loop_probability
from probtree.explain.methods.many_paths import write_counted, write_split, write_total_probability
from probtree.explain.methods.repeats import write_any_round, write_different
from probtree.explain.path_names import route_name
from probtree.explain.rules import divided, joint_event
from probtree.model.expressions import ALWAYS, Event, Logic, Not, RoundPattern
from probtree.notation import Node, message
from probtree.notation.nodes import ONE, ZERO, Negative, Quotient, Sum, difference, product, total
from probtree.numbers import Number
from probtree.solve.paths import groups_of, summed
from probtree.solve.trials import counted

_FEW_STEPS = 4  # past which orders are counted by a coefficient
_MOST_HYPOTHESES = 4
_MOST_UPDATES = 4


def write_probability(board: TreeBoard, of: Event, given: Event, is_retold: bool = False) -> None:
    """With `is_retold`, a calculation on the tree is told again in natural frequencies, where those help."""
    if board.from_facts:
        board.from_facts(of, given)
        return
    if write_cases(board, of, given) or write_forward_algorithm(board, of, given):
        return
    if given == ALWAYS or follows(board, of, given):
        _write_forward(board, of, given)
    elif write_outcomes(board, of, given) or write_recurrence(board, of, given):
        return
    else:
        _write_backward(board, of, given)
    if is_retold:
        write_frequencies(board, of, given)


def _write_forward(board: TreeBoard, of: Event, given: Event) -> None:
    if given == ALWAYS and (write_different(board, of) or write_any_round(board, of)):
        return
    sums = counted(board.solver, both(given, of))
    if sums and sums[0].steps > _FEW_STEPS:
        write_counted(board, of, given, sums)
        return
    terms = forward_terms(board, of, given)
    is_done = _paths(terms) > 2 and (
        write_recurrence(board, of, given)
        or _write_addition(board, of, given)
        or _write_complement(board, of, given, terms)
    )
    if not is_done:
        _write_terms(board, of, given, terms)


def _paths(terms: list[PathTerm] | None) -> float:
    return inf if terms is None else sum(term.size for term in terms)


def _write_terms(board: TreeBoard, of: Event, given: Event, terms: list[PathTerm] | None) -> None:
    if terms is None:
        if given != ALWAYS or not write_loop_probability(board, of):
            write_split(board, of, given)
        return
    # A few paths of pooled branches, such as "6, not 6", are shorter than the outcomes that they stand for.
    is_pooled = len(terms) <= _FEW_STEPS and any(len(b.outcomes) > 1 for term in terms for b in term.route)
    if given != ALWAYS or is_pooled or _paths(terms) <= 2 or not write_outcomes(board, of, given):
        write_sum(board, of, given, terms)


def _write_addition(board: TreeBoard, of: Event, given: Event) -> bool:
    """False unless the event is one or the other of two that are each a single path."""
    if not (isinstance(of, Logic) and of.op == "or" and len(of.parts) == 2):
        return False
    events = [*of.parts, both(*of.parts)]
    routes = [forward_terms(board, event, given) for event in events]
    if any(terms is None or _paths(terms) > 1 for terms in routes):
        return False
    first, second, common = (summed([term.number for term in terms or ()]) for terms in routes)
    for event, terms in zip(events, routes, strict=True):
        if terms and len(terms[0].route) > 1:
            write_sum(board, event, given, terms)
    board.say(message("Addition rule:"))
    names, numbers = [board.name(e, given) for e in events], map(board.number, (first, second, common))
    sides = (Sum((one, other, Negative(shared))) for one, other, shared in (names, numbers))
    result = summed([first, second, common._replace(value=-common.value)])
    board.write(board.name(of, given), *sides, result=result)
    return True


def _write_complement(board: TreeBoard, of: Event, given: Event, terms: list[PathTerm] | None) -> bool:
    """False unless the opposite event is much less work."""
    rival = of.event if isinstance(of, Not) else Not(of)
    others = forward_terms(board, rival, given)
    if not others:
        return False
    rest, name = summed([term.number for term in others]), board.name(rival, given)
    is_shorter = _paths(terms) > _paths(others) * (1 if isinstance(of, Not) else 2)
    if _paths(others) == 1:
        if isinstance(of, Logic):
            name = board.printer.conditional("P", route_name(board.printer, others[0].route), given)
        board.say(starting_point(board, given), message("Use the complement:"))
        board.write(name, board.factors(others[0].route), board.number(rest))
    elif terms is None or (len(terms) > max(_FEW_STEPS, len(others)) and is_shorter):
        _write_terms(board, rival, given, others)
        board.say(message("Use the complement:"))
    else:
        return False
    sides = difference(ONE, name), difference(ONE, board.number(rest))
    board.write(board.name(of, given), *sides, result=board.probability(of, given))
    return True


def _write_backward(board: TreeBoard, of: Event, given: Event) -> None:
    solver = board.solver
    groups, joint = groups_of(solver, given, of), joint_event(solver, of, given)
    terms = terms_of(board, groups) if groups else []
    is_bayes, seen = comes_before(solver, of, given), observations(solver, given)
    numbers = [Number(board.probability(event), board.numbers.style) for event in (joint, given)]
    is_chain = _paths(terms) > _FEW_STEPS and Chain.leading_to(board, given, of)
    is_short = part_at_once(terms) or all(len(term.route) <= _FEW_STEPS + 1 for term in terms)
    is_added = False
    if 0 < len(terms) <= FEW_TERMS and is_short and not (is_chain or isinstance(given, RoundPattern)):
        holding = [term for term in terms if term.holds]
        opening = message("Take the paths with {event}.", event=board.printer.in_sentence(given))
        write_paths(board, terms, given, ALWAYS, opening)
        board.say(message("Add the paths (sum rule):"))
        write_total(board, board.name(given), terms)
        if is_added := _paths(holding) != 1:  # then no line has the likelihood that Bayes' rule would use
            write_total(board, board.name(joint), holding)
        numbers = [summed([term.number for term in each]) for each in (holding, terms)]
    elif is_bayes:
        _write_likelihoods(board, of, given)
    else:
        _write_forward(board, joint, ALWAYS)
        _write_forward(board, given, ALWAYS)
    if is_bayes and not is_added and board.probability(of) and (is_chain or not share_a_stage(of, given)):
        _write_bayes(board, of, given, *numbers)
    else:
        write_conditional(board, of, given, *numbers)
    if is_bayes and 1 < len(seen) <= _MOST_UPDATES and not is_repeated(solver, of):
        _write_updates(board, of, seen)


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


def _write_bayes(board: TreeBoard, of: Event, given: Event, joint: Number, evidence: Number) -> None:
    names = Quotient(product([board.name(of), board.name(given, of)]), board.name(given))
    first, *ends = quotient(board, joint, evidence)
    assert isinstance(first, Quotient)
    numbers = Quotient(product([board.value(of), board.value(given, of)]), first.bottom)
    board.say(message("Bayes' rule:"))
    board.write(board.name(of, given), names, numbers, first, *ends)


def _write_updates(board: TreeBoard, of: Event, seen: list[Event]) -> None:
    rivals = _rivals(board, of)
    board.say(message("The same, one observation at a time. Each posterior is the next prior:"))

    def weighted(hypothesis: Event, count: int) -> Node:
        known = both(*seen[: count - 1])
        if not board.probability(hypothesis, known):
            return ZERO
        return product(
            [board.value(hypothesis, known), board.value(seen[count - 1], both(hypothesis, known))]
        )

    for count in range(1, len(seen) + 1):
        own = total(weighted(rival, count) for rival in rivals if board.probability(of, rival))
        every = total(weighted(rival, count) for rival in rivals)
        known = both(*seen[:count])
        board.write(board.name(of, known), Quotient(own, every), result=board.probability(of, known))
