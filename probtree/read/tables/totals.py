"""Rows of totals, which would count everything twice, told from outcomes that are called "total"."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.model.expressions import NONE

Weights = dict[tuple[str, ...], int | Fraction]

_TOTALS = ("total", "totals", "subtotal", "grand total", "sum", "gesamt", "summe", "totaal", "totale")


def total_rows(weights: Weights, source: str, is_weighted: bool, totals: str | None) -> list[tuple[str, ...]]:
    """The rows to pass over. `totals` is the user's word on them: keep or skip."""
    if totals not in (None, "keep", "skip"):
        raise ProbtreeError(f"totals is 'keep' or 'skip', not '{totals}'")
    marked = [path for path in weights if any(map(_says_total, path))]
    last = next(reversed(weights), ())
    if is_weighted and set(last) == {NONE}:
        marked.append(last)
    if totals or not marked:
        return marked if totals == "skip" else []
    if is_weighted:
        sums = _sums(weights, marked)
        adds_up = [weights[path] == amount for path, (amount, _) in zip(marked, sums, strict=True)]
        has_gap = any(NONE in path for path in marked)
        # One row that equals the rest, or a sum of one row, can be a coincidence.
        if all(adds_up) and (has_gap or (len(marked) > 1 and any(terms > 1 for _, terms in sums))):
            return marked
        is_doubtful = any(adds_up) or any(_says_total(path[0]) and set(path[1:]) == {NONE} for path in marked)
    else:
        is_doubtful = marked == [last] and weights[last] == 1 and _says_total(last[0])
    if is_doubtful:
        row = ", ".join(name for name in marked[0] if name != NONE)
        raise ProbtreeError(
            f"is the row '{row}' of {source} an outcome, or the sum of the others?",
            hint="add --totals keep if it is an outcome, or --totals skip if it is a sum",
        )
    return []


def _says_total(cell: str) -> bool:
    return cell.lower().rstrip(":") in _TOTALS


def _sums(weights: Weights, marked: list[tuple[str, ...]]) -> list[tuple[int | Fraction, int]]:
    """For each marked row, the sum and the number of the other rows that share its outcomes."""
    levels = [
        tuple(i for i, name in enumerate(path) if name != NONE and not _says_total(name)) for path in marked
    ]
    amounts: dict[tuple[tuple[int, str], ...], int | Fraction] = {}
    terms: Counter[tuple[tuple[int, str], ...]] = Counter()
    for kept in set(levels):
        for path in weights.keys() - marked:
            key = tuple((level, path[level]) for level in kept)
            amounts[key] = amounts.get(key, 0) + weights[path]
            terms[key] += 1
    keys = [tuple((level, path[level]) for level in kept) for path, kept in zip(marked, levels, strict=True)]
    return [(amounts.get(key, 0), terms[key]) for key in keys]
