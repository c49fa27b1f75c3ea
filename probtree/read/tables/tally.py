"""Counting a table's rows by their outcomes, in memory that does not grow with the rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from probtree.errors import Place, ProbtreeError
from probtree.model.expressions import NONE
from probtree.numbers import exact_text
from probtree.query import parse_number, read_outcome
from probtree.query.literals import ambiguous_mark, may_mark_thousands
from probtree.query.names import identity
from probtree.read.tables.stages import stage_columns
from probtree.read.tables.table import Table, is_empty
from probtree.read.tables.totals import Weights, total_rows
from probtree.read.tables.workbook import StoredDate, UnsavedFormula

MAX_COMBINATIONS = 50_000

_CHUNK = 10_000
_EXACT = Context(prec=MAX_PREC)


class Tally(NamedTuple):
    names: list[str]
    weights: Weights
    passed_over: list[list[str]]


def tally(table: Table, columns: Sequence[str] | None, weight: str | None, totals: str | None) -> Tally:
    chunk = list(islice(table.rows, _CHUNK))
    stages, weight_at = stage_columns(table, [row for row in chunk if not is_empty(row)], columns, weight)
    counter = _Counter(table, stages, weight_at, checks_unnamed=columns is None)
    while chunk:
        counter.add(chunk)
        chunk = list(islice(table.rows, _CHUNK))
    weights = _tidied(counter.totals(), len(stages))
    sums = [
        [*(name for name in path if name != NONE), exact_text(Fraction(weights.pop(path)))]
        for path in total_rows(weights, table.name, weight_at is not None, totals)
    ]
    if not any(weights.values()):
        raise ProbtreeError(f"{table.name} has no observations under its header")
    _refuse_units(weights, table)
    counted = Tally([table.header[index] for index in stages], weights, [*table.titles, *sums])
    return _without_empty_columns(counted) if columns is None else counted


def _without_empty_columns(counted: Tally) -> Tally:
    used = [i for i in range(len(counted.names)) if any(path[i] != NONE for path in counted.weights)] or [0]
    return counted._replace(
        names=[counted.names[i] for i in used],
        weights={tuple([path[i] for i in used]): weight for path, weight in counted.weights.items()},
    )


class _Counter:
    def __init__(self, table: Table, chosen: list[int], weight_at: int | None, checks_unnamed: bool) -> None:
        self.table, self.weight_at = table, weight_at
        self.width = len(table.header)
        # The last cell is the weight.
        self.cells = itemgetter(*chosen, chosen[0] if weight_at is None else weight_at)
        self.unnamed = [i for i, name in enumerate(table.header) if i and not name and checks_unnamed]
        self.heading = tuple(table.header[index] for index in chosen)
        self.rows_before = table.header_row
        self.sums: dict[tuple[str, ...], Decimal] = {}
        # Weights such as 1/3, which decimals cannot hold.
        self.fractions: dict[tuple[str, ...], Fraction] = {}

    def add(self, chunk: list[list[str]]) -> None:
        rows = [row for row in chunk if "".join(row).strip()]
        if self.unnamed or set(map(len, rows)) != {self.width}:
            rows = [self._fitted(row, chunk) for row in rows]
        for cells, times in Counter(map(self.cells, rows)).items():
            path = cells[:-1]
            if not self.table.separator and (unsaved := [c for c in cells if isinstance(c, UnsavedFormula)]):
                raise ProbtreeError(
                    f"the file does not hold the result of the formula {unsaved[0]}",
                    self._place(cells, chunk, 0),
                    "open it in a spreadsheet, and save it again",
                )
            if path == self.heading:
                raise ProbtreeError(
                    "this row is the same as the first, which must name the columns",
                    self._place(cells, chunk, 0),
                    "add a row of names at the top, or remove this one",
                )
            try:
                amount = Decimal(1) if self.weight_at is None else _weight(cells[-1], self.table.separator)
            except ProbtreeError as error:
                raise error.at(self._place(cells, chunk, self.weight_at)) from None
            if isinstance(amount, Fraction):
                self.fractions[path], amount = self.fractions.get(path, 0) + amount * times, Decimal(0)
            self.sums[path] = _EXACT.fma(amount, times, self.sums.get(path, 0))
        self.rows_before += len(chunk)
        if len(self.sums) > MAX_COMBINATIONS:
            widest = max(range(len(self.heading)), key=lambda level: len({path[level] for path in self.sums}))
            raise ProbtreeError(
                f"{self.table.name} has more than {MAX_COMBINATIONS:,} different rows, the limit for a tree",
                hint=f"choose fewer with --columns; '{self.heading[widest]}' has the most values",
            )

    def totals(self) -> dict[tuple[str, ...], Fraction]:
        return {path: Fraction(total) + self.fractions.get(path, 0) for path, total in self.sums.items()}

    def _fitted(self, row: list[str], chunk: list[list[str]]) -> list[str]:
        for index in (*self.unnamed, *range(self.width, len(row))):
            if index < len(row) and row[index].strip():
                raise ProbtreeError(
                    "this cell is under no column's name",
                    self.table.place(self.rows_before + chunk.index(row) + 1, row, index),
                    f"name its column, or put quotes round a cell that holds '{self.table.separator}'"
                    if self.table.separator
                    else "name its column",
                )
        return row + [""] * (self.width - len(row))

    def _place(self, cells: tuple[str, ...], chunk: list[list[str]], column: int | None) -> Place:
        number, row = next(
            (n, row) for n, row in enumerate(chunk, 1) if self.cells(row + [""] * self.width) == cells
        )
        return self.table.place(self.rows_before + number, row, column or 0)


def _weight(cell: str, separator: str) -> Decimal | Fraction:
    """A file with semicolons has decimal commas, so a point in it may mark thousands."""
    text = cell.strip()
    has_decimal_commas = separator == ";"
    may_have_thousands = has_decimal_commas and "." in text
    if has_decimal_commas and "." not in text and text.count(",") == 1:
        text = text.replace(",", ".")
    if text.replace(".", "", 1).isdecimal() and not may_have_thousands:
        return Decimal(text)  # plain digits need no scanner, and a million of them add up quickly as decimals
    if not any(map(str.isnumeric, text)):
        raise ProbtreeError(f"the weight '{text}' is not a number" if text else "this row has no weight")
    if isinstance(cell, StoredDate) or re.fullmatch(r"\d+([-/])\d+\1\d+", text):
        raise ProbtreeError(
            f"the weight '{text}' is a date", hint="format the column as numbers, and type it again"
        )
    if may_have_thousands and may_mark_thousands(text):
        raise ambiguous_mark(text)
    try:
        value = parse_number(text).value
    except ProbtreeError as error:
        if any(map(str.isalpha, text)):
            raise ProbtreeError(f"the weight '{text}' is not a number") from None
        problem = f"the weight '{text}' cannot be read: {error.message}"
        raise ProbtreeError(problem, hint=error.diagnostics[0].hint) from None
    if value < 0:
        raise ProbtreeError(f"the weight {text} is negative")
    return value


def _tidied(totals: dict[tuple[str, ...], Fraction], width: int) -> Weights:
    """Cells that differ only in case, spaces or needless zeros are one outcome, spelt as it first appears."""
    is_whole = all(total.denominator == 1 for total in totals.values())
    spellings: list[dict[str, str]] = []
    for level in range(width):
        first = {"": NONE}
        cells = dict.fromkeys(path[level] for path in totals)
        keys = (_outcome_key(cell) for cell in cells)
        spellings.append(
            {c: first.setdefault(key, " ".join(c.split())) for c, key in zip(cells, keys, strict=True)}
        )
    weights: Weights = {}
    for path, total in totals.items():
        key = tuple([names[cell] for names, cell in zip(spellings, path, strict=True)])
        weights[key] = weights.get(key, 0) + (int(total) if is_whole else total)
    return weights


def _outcome_key(cell: str) -> str:
    key = identity(cell)
    return f"{_EXACT.normalize(Decimal(key)):f}" if re.fullmatch(r"-?\d+(?:\.\d+)?", key) else key


def _refuse_units(weights: Weights, table: Table) -> None:
    """A row of units under the header would count as an observation."""
    first, *others = weights
    filled = [level for level, name in enumerate(first) if name != NONE]
    if 0 < len(filled) < len(first) and len(others) > 1 and weights[first] == 1:
        for level in filled:
            below = {path[level] for path in others} - {NONE}
            if read_outcome(first[level]) is not None or not below or None in map(read_outcome, below):
                return
        raise ProbtreeError(
            f"the first row under the header of {table.name} has words where the others have numbers",
            hint="if it gives units, remove it",
        )
