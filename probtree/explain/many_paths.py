"""Probabilities whose paths are too many to list: by counting orders, or step by step."""

from __future__ import annotations

from probtree.explain.board import GAP, Board, abridged, product, quotient, raised, total
from probtree.explain.events import both, hypotheses, p_of, pool_text, route_clause
from probtree.explain.lines import Side
from probtree.model.expressions import LAST, Clause, Is, Step
from probtree.numbers import Shown
from probtree.solve.paths import steps_of
from probtree.solve.trials import Counted

_FEW_COUNTS = 3
_MOST_PARTS = 6
_LONG = 100  # steps, past which fewer parts are shown: each costs as much as the answer itself


def write_counted(board: Board, of: Clause, given: Clause | None, sums: list[Counted]) -> None:
    """A binomial or hypergeometric sum for each way into the stage, and their total."""
    first = sums[0]
    hit = pool_text(board.names, first.hit)
    if first.urn:
        board.say(
            f"Count the ways to choose the {first.steps:,} draws, with k of them {hit}, out of all ways:"
        )
    else:
        board.say(
            f"Every path with k times {hit} in {first.steps:,} steps has the same probability, "
            f"and there are C({first.steps}, k) such paths:"
        )
    starts = [route_clause(board.names, entry.before.routes[0]) for entry in sums]
    if len(sums) == 1 and board.solver.probability(starts[0], given) == 1:
        _write_counts(board, of, given, first)
        return
    for entry, start in zip(sums, starts, strict=True):
        _write_counts(
            board, of, start if not given or start.event == given.event else both(given, start), entry
        )
    write_weighted(board, of, given, starts, "Weight each by its own probability, and add (sum rule):")


def _write_counts(board: Board, of: Clause, given: Clause | None, entry: Counted) -> None:
    others = sorted(set(entry.possible) - set(entry.counts))
    is_opposite = 0 < len(others) <= _FEW_COUNTS and len(others) + 1 < len(entry.counts)
    counts = abridged(others if is_opposite else entry.counts, _FEW_COUNTS)
    terms = total(GAP if hits is None else _count_term(board, entry, hits) for hits in counts)
    if entry.urn:
        side = quotient(terms, f"C({sum(entry.urn)}, {entry.steps})")
    else:
        side = Side(
            "=" if terms.exact else "≈",
            (f"({terms.text})" if is_opposite and len(counts) > 1 else terms.text,),
        )
    side = side._replace(terms=("1 − ", *side.terms)) if is_opposite else side
    board.write(p_of(of, given), side, value=board.solver.probability(of, given))


def _count_term(board: Board, entry: Counted, hits: int) -> Shown:
    misses = entry.steps - hits
    if entry.urn:
        return Shown(f"C({entry.urn[0]}, {hits}) × C({entry.urn[1]}, {misses})")
    orders = [Shown(f"C({entry.steps}, {hits})")] if hits and misses else []
    powers = [
        raised(board.number(b.p), times) for b, times in ((entry.hit, hits), (entry.miss, misses)) if times
    ]
    return product(orders + powers)


def write_weighted(board: Board, of: Clause, given: Clause | None, parts: list[Clause], words: str) -> None:
    """The law of total probability over `parts`."""
    chance = board.solver.probability
    parts = [part for part in parts if chance(part, given)]
    board.say(words)
    in_words = " + ".join(f"{p_of(part, given)} × {p_of(of, both(given, part))}" for part in parts)
    numbers = total(
        product([board.number(chance(part, given)), board.number(chance(of, both(given, part)))])
        for part in parts
    )
    board.write(p_of(of, given), *[in_words] * (len(in_words) <= 70), numbers, value=chance(of, given))


def write_split(board: Board, of: Clause, given: Clause | None) -> None:
    """One step of the walk that the solver repeats: the last step for a chain, else the first."""
    event, step = of.event, Step(0, 1)
    if is_chain := isinstance(event, Is) and event.step.stage != LAST and event.step.position > 1:
        assert isinstance(event, Is)
        step = event.step._replace(position=event.step.position - 1)
    chance, name = board.solver.probability, board.solver.scenario.step_name(step)
    parts = [
        part for part in hypotheses(board.solver, Clause(Is(step, frozenset()), "")) if chance(part, given)
    ]
    most = _MOST_PARTS if is_chain or steps_of(board.solver.scenario) <= _LONG else _MOST_PARTS // 2
    if 1 < len(parts) <= most and sum(chance(part, given) for part in parts) == 1:
        source = "come from the step before in the same way" if is_chain else "are split in the same way"
        words = (
            f"The paths are too many to list, so go a step at a time. Split by {name}; the parts {source}:"
        )
        write_weighted(board, of, given, parts, words)
    else:
        board.say("The paths are too many to list. Multiplying along each of them and adding gives:")
        board.write(p_of(of, given), value=chance(of, given))
