"""The working for one probability: the shortest way through its paths, and Bayes' rule."""

from __future__ import annotations

from dataclasses import replace

from probtree.explain.board import Board, abridged, product, quotient, total
from probtree.explain.events import both, comes_before, hypotheses, negated, observations, opposite, p_of
from probtree.explain.few_paths import FEW_TERMS, Term, terms_of, write_paths, write_sum, write_total
from probtree.explain.loops import write_loop
from probtree.explain.many_paths import write_counted, write_split, write_weighted
from probtree.model.expressions import ALWAYS, Clause
from probtree.numbers import Shown
from probtree.solve.event_span import Horizon, horizon_of
from probtree.solve.paths import Group, Paths, all_routes, groups_of, is_in_order, summed
from probtree.solve.trials import counted

_FEW_STEPS = 4  # past which orders are counted by a coefficient
_MOST_HYPOTHESES = 4
_MOST_UPDATES = 5


def write_probability(board: Board, of: Clause, given: Clause | None) -> None:
    if given is None or follows(board, of, given):
        _write_forward(board, of, given)
        return
    groups = groups_of(board.solver, given.event, of.event)
    terms = terms_of(board, groups) if groups else []
    is_bayes, seen = comes_before(of, given), observations(board.solver, given)
    of, given = board.lettered(of, "HAX"), board.lettered(given, "EBY")
    if 0 < len(terms) <= FEW_TERMS and max(len(term.route) for term in terms) <= _FEW_STEPS + 1:
        _write_evidence_paths(board, of, given, terms)
    elif is_bayes:
        _write_likelihoods(board, of, given)
    else:
        _write_forward(board, both(of, given), None)
        _write_forward(board, given, None)
    _write_quotient(board, of, given, is_bayes)
    if is_bayes and len(seen) > 1:
        _write_updates(board, of, seen)


def follows(board: Board, of: Clause, given: Clause) -> bool:
    """Whether the condition is one path, on which the tree goes on to the event."""
    if not comes_before(given, of) or not is_in_order(board.solver.scenario):
        return False
    return len(all_routes(groups_of(board.solver, given.event))) == 1


def forward_terms(board: Board, of: Clause, given: Clause | None) -> list[Term] | None:
    """The event's paths after the one path of the condition; None where they are too many."""
    groups = groups_of(board.solver, both(given, of).event)
    if groups is None:
        return None
    horizon = horizon_of(given.event if given else ALWAYS)
    terms = terms_of(board, [_after(group, horizon) for group in groups])
    # A condition that is decided early in a long stage can still hold on several paths through it.
    return (
        terms
        if not given or sum(term.number.value for term in terms) == board.solver.probability(of, given)
        else None
    )


def _after(group: Group, horizon: Horizon) -> Group:
    return group._replace(routes=tuple(tuple(b for b in route if b.step > horizon) for route in group.routes))


def _write_forward(board: Board, of: Clause, given: Clause | None) -> None:
    solver, name = board.solver, p_of(of, given)
    sums = counted(solver, both(given, of).event)
    if sums and sums[0].steps > _FEW_STEPS:
        write_counted(board, of, given, sums)
        return
    terms = forward_terms(board, of, given)
    if terms is None or sum(term.size for term in terms) > 2:
        rival = negated(of)
        others = forward_terms(board, rival, given)
        if others and _is_shorter(others, terms):
            board.say(f"The opposite event has fewer paths, so start from {rival.text}.")
            write_sum(board, p_of(rival, given), others, given)
            rest = board.number(summed([term.number for term in others]))
            board.say("Take it from 1:")
            board.write(name, rest._replace(text=f"1 − {rest.text}"), value=solver.probability(of, given))
            return
    if terms is not None:
        write_sum(board, name, terms, given)
    elif given or not write_loop(board, Paths(solver, ALWAYS, of.event), name, solver.probability(of)):
        write_split(board, of, given)


def _is_shorter(others: list[Term], terms: list[Term] | None) -> bool:
    if terms is None or len(terms) > _FEW_STEPS:
        return terms is None or len(others) < len(terms)
    return len(others) == 1 and others[0].size == 1 and len(terms) > 1 and len(others[0].route) > 1


def _write_evidence_paths(board: Board, of: Clause, given: Clause, terms: list[Term]) -> None:
    holding = [term for term in terms if term.holds]
    write_paths(board, terms, f"Take the paths with {given.text}. Multiply")
    board.say("Add the paths (sum rule):")
    write_total(board, p_of(given), terms)
    if len(holding) != 1 or not comes_before(of, given):
        write_total(board, p_of(both(of, given)), holding)


def _rivals(board: Board, of: Clause) -> list[Clause]:
    """Possible events of which just one holds: the outcomes of the hypothesis's step, or it and its opposite."""
    solver = board.solver
    rivals = hypotheses(solver, of)
    if 2 < len(rivals) <= _MOST_HYPOTHESES and sum(map(solver.probability, rivals)) == 1:
        return rivals
    return [rival for rival in (of, opposite(solver, of)) if solver.probability(rival)]


def _write_likelihoods(board: Board, of: Clause, given: Clause) -> None:
    rivals = _rivals(board, of)
    for rival in rivals:
        write_likelihood(board, given, rival)
    write_weighted(board, given, None, rivals, "Weight each likelihood by its prior, and add (sum rule):")


def write_likelihood(board: Board, evidence: Clause, hypothesis: Clause) -> None:
    if follows(board, evidence, hypothesis):
        _write_forward(board, evidence, hypothesis)
        return
    chance, joint = board.solver.probability, both(hypothesis, evidence)
    _write_forward(board, joint, None)
    numbers = quotient(board.number(chance(joint)), board.number(chance(hypothesis)))
    board.say(f"Divide by {p_of(hypothesis)}:")
    board.write(p_of(evidence, hypothesis), numbers, value=chance(evidence, hypothesis))


def _write_quotient(board: Board, of: Clause, given: Clause, is_bayes: bool) -> None:
    chance, joint = board.solver.probability, both(of, given)
    evidence = board.number(chance(given))
    sides = [quotient(p_of(joint), p_of(given)), quotient(board.number(chance(joint)), evidence)]
    if is_bayes and chance(of):
        board.say("Bayes' rule:")
        numbers = product([board.number(chance(of)), board.number(chance(given, of))])
        sides[:1] = [quotient(f"{p_of(of)} × {p_of(given, of)}", p_of(given)), quotient(numbers, evidence)]
    else:
        board.say("Divide by the probability of the condition:")
    board.write(p_of(of, given), *sides, value=chance(of, given))


def _write_updates(board: Board, of: Clause, seen: list[Clause]) -> None:
    chance, rivals = board.solver.probability, _rivals(board, of)
    board.say("The same, one observation at a time. Each posterior is the next prior:")

    def weighted(hypothesis: Clause, count: int) -> Shown:
        known = both(*seen[: count - 1])
        if not (prior := chance(hypothesis, known)):
            return Shown("0")
        return product([board.number(prior), board.number(chance(seen[count - 1], both(hypothesis, known)))])

    for count in abridged(range(1, len(seen) + 1), _MOST_UPDATES):
        if count is None:
            board.write("…")
            continue
        known = both(*seen[:count])
        name = replace(known, text=f"{seen[0].text}, …, {seen[count - 1].text}") if count > 2 else known
        own = total(weighted(rival, count) for rival in rivals if chance(of, rival))
        every = total(weighted(rival, count) for rival in rivals)
        board.write(p_of(of, name), quotient(own, every), value=chance(of, known))
