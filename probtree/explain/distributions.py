"""The working for a whole distribution, a row for each outcome or value."""

from __future__ import annotations

from fractions import Fraction

from probtree.explain.board import GAP, Board, abridged, product, quotient, total
from probtree.explain.distribution_entries import entry_clause
from probtree.explain.events import both, comes_before, p_of
from probtree.explain.few_paths import in_one_line
from probtree.explain.probabilities import follows, forward_terms
from probtree.model.expressions import (
    ALWAYS,
    Clause,
    Distribution,
)

MOST_ROWS = 12

Row = tuple[Clause, Fraction]


def write_distribution(board: Board, query: Distribution, table: dict[str, Fraction]) -> None:
    names = abridged(list(table), MOST_ROWS)
    clauses = {name: entry_clause(board.solver, query, name) for name in names if name is not None}
    rows = {name: (clause, table[name]) for name, clause in clauses.items() if clause}
    if len(rows) == len(clauses):
        write_rows(board, [None if name is None else rows[name] for name in names], query.given)
        return
    board.say("Add up the paths of each outcome:")
    for name in names:
        if name is None:
            board.write("…")
        else:
            board.write(p_of(Clause(ALWAYS, name), query.given), value=table[name])


def write_rows(board: Board, rows: list[Row | None], given: Clause | None) -> None:
    """None stands for rows that are left out."""
    first = next(row for row in rows if row)[0]
    if given is None or follows(board, first, given):
        board.say("Multiply along the paths of each outcome, and add them:")
        _write_sums(board, rows, given)
        return
    evidence, given = board.solver.probability(given), board.lettered(given, "EBY")
    if comes_before(first, given):
        board.say("Multiply each prior by its likelihood:")
        for row in rows:
            _write_joint(board, row, given)
    else:
        board.say(f"Multiply along the paths of each outcome that have {given.text}, and add them:")
        _write_sums(board, [row and (both(row[0], given), row[1] * evidence) for row in rows], None)
    board.say("Add these, and divide each by the total:")
    joints = [board.number(row[1] * evidence) if row else GAP for row in rows]
    board.write(p_of(given), total(joints), board.number(evidence))
    for row, joint in zip(rows, joints, strict=True):
        if row:
            board.write(p_of(row[0], given), quotient(joint, board.number(evidence)), value=row[1])
        else:
            board.write("…")


def _write_sums(board: Board, rows: list[Row | None], given: Clause | None) -> None:
    for row in rows:
        if row:
            terms = forward_terms(board, row[0], given)
            board.write(
                p_of(row[0], given), *(in_one_line(board, terms) if terms else []), board.number(row[1])
            )
        else:
            board.write("…")


def _write_joint(board: Board, row: Row | None, given: Clause) -> None:
    if row is None:
        board.write("…")
        return
    chance, joint = board.solver.probability, both(row[0], given)
    factors = (
        [product(map(board.number, (prior, chance(given, row[0]))))] if (prior := chance(row[0])) else []
    )
    board.write(p_of(joint), *factors, board.number(chance(joint)))
