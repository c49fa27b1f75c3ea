"""The working for a whole distribution, a row for each outcome or value."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import TreeBoard
from probtree.explain.distribution_entries import entry_event, entry_name
from probtree.explain.event_parts import both, comes_before
from probtree.explain.methods.chains import write_recurrence_of_all
from probtree.explain.methods.few_paths import follows, forward_terms, in_one_line
from probtree.explain.rules import divided
from probtree.letters import has_letters
from probtree.model.expressions import ALWAYS, Distribution, Event, event_of
from probtree.notation import message
from probtree.notation.nodes import ELLIPSIS, abridged, product, total
from probtree.solve.paths import summed

MOST_ROWS = 12
_LONGEST_IN_ROW = 10**5

Row = tuple[Event, Fraction]


def write_distribution(board: TreeBoard, query: Distribution, table: dict[str, Fraction]) -> None:
    names, given = abridged(list(table), MOST_ROWS), event_of(query.given)
    events = {name: entry_event(board.solver, query, name) for name in names if name is not None}
    rows = {name: (event, table[name]) for name, event in events.items() if event}
    if len(rows) == len(events):
        if len(rows) == len(table) and write_recurrence_of_all(
            board, [event for event, _ in rows.values()], given
        ):
            return
        write_rows(board, [None if name is None else rows[name] for name in names], given)
        return
    board.say(message("Add up the paths of each outcome:"))
    for name in board.with_gaps(names):
        value = entry_name(board.solver, board.printer, query, name)
        board.write(board.printer.conditional("P", value, given), result=table[name])


def write_rows(board: TreeBoard, rows: list[Row | None], given: Event) -> None:
    """None stands for rows that are left out."""
    first, _ = next(row for row in rows if row)
    if given == ALWAYS or follows(board, first, given):
        board.say(message("Multiply along the paths of each outcome, and add them:"))
        _write_sums(board, rows, given)
        return
    evidence = board.probability(given)
    if comes_before(board.solver, first, given):
        board.say(message("Multiply each prior by its likelihood:"))
        for event, posterior in board.with_gaps(rows):
            factors = (
                [product([board.value(event), board.value(given, event)])] if board.probability(event) else []
            )
            board.write(board.name(both(event, given)), *factors, board.number(posterior * evidence))
    else:
        condition = board.printer.in_sentence(given)
        board.say(
            message(
                "Multiply along the paths of each outcome that have {event}, and add them:", event=condition
            )
        )
        _write_sums(board, [row and (both(row[0], given), row[1] * evidence) for row in rows], ALWAYS)
    board.say(message("Add these, and divide each by the total:"))
    joints = (board.number(row[1] * evidence) if row else ELLIPSIS for row in rows)
    board.write(board.name(given), total(joints), board.number(evidence))
    for event, posterior in board.with_gaps(rows):
        ends = divided(board.numbers, board.number(posterior * evidence), board.number(evidence), posterior)
        board.write(board.name(event, given), *ends)


def _write_sums(board: TreeBoard, rows: list[Row | None], given: Event) -> None:
    """If one row's fraction is too long to read, all are decimals, so that they can be compared."""
    is_long = any(row and not has_letters(row[1]) and row[1].denominator > _LONGEST_IN_ROW for row in rows)
    for event, probability in board.with_gaps(rows):
        terms = forward_terms(board, event, given)
        number = summed([term.number for term in terms]) if terms else probability
        ends = [board.numbers.decimal(probability)] if is_long else board.numbers.forms(number)
        board.write(board.name(event, given), *(in_one_line(board, terms) if terms else []), *ends)
