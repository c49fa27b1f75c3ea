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

from probtree.errors import Diagnostic, Place, ProbtreeError, suggestion
from probtree.model.expressions import NONE
from probtree.query import parse_number, read_outcome
from probtree.query.literals import refuse_thousands_point
from probtree.query.names import Lexicon, identity
from probtree.read.tables.table import Table

MAX_COMBINATIONS = 50_000
MAX_COLUMNS = 100

_CHUNK = 10_000
_ROW_NUMBERS = ("", "#", "id", "row", "rownames", "row.names", "index", "unnamed: 0")
_FREQUENCIES = ("freq", "frequency")
_MAYBE_FREQUENCIES = ("count", "counts", "n")
_TOTALS = ("total", "totals", "grand total", "sum", "gesamt", "summe", "totaal", "totale")
_EXACT = Context(prec=MAX_PREC)


class Tally(NamedTuple):
    names: list[str]
    weights: dict[tuple[str, ...], int | Fraction]


def tally(table: Table, columns: Sequence[str] | None, weight: str | None) -> Tally:
    chosen = None if columns is None else [_column(table, name) for name in columns]
    weight_at = _weight_column(table, weight, chosen)
    if chosen is None:
        chosen = [
            i for i, name in enumerate(table.header) if i != weight_at and name.lower() not in _ROW_NUMBERS
        ]
    names = [table.header[index] for index in chosen]
    if not 0 < len(names) <= MAX_COLUMNS or len(set(names)) < len(names) or weight_at in chosen:
        raise ProbtreeError(
            f"{table.name} needs 1 to {MAX_COLUMNS} columns with different names as its stages, besides any weight",
            hint="name them in its first row, or choose them with --columns",
        )
    if all(read_outcome(name) is not None for name in table.header if name):
        place = table.place(table.header_row, table.header)
        raise ProbtreeError(
            "this row must name the columns, but holds only numbers", place, "add a row of names"
        )
    counter = _Counter(table, chosen, weight_at, checks_unnamed=columns is None)
    while chunk := list(islice(table.rows, _CHUNK)):
        if columns is None and weight is None and weight_at is None and not counter.sums:
            _refuse_two_way_table(table, chunk)
        counter.add(chunk)
    weights = _without_totals(_tidied(counter.totals(), len(names)), table, is_weighted=weight_at is not None)
    if not any(weights.values()):
        raise ProbtreeError(f"{table.name} has no observations under its header")
    _refuse_units(weights, table)
    used = [
        i for i in range(len(names)) if columns is not None or any(path[i] != NONE for path in weights)
    ] or [0]
    return Tally([names[i] for i in used], {tuple([path[i] for i in used]): n for path, n in weights.items()})


def _column(table: Table, name: str) -> int:
    found = Lexicon((header, index) for index, header in enumerate(table.header) if header).find(name)
    if len(found) != 1:
        problem = "several columns" if found else "no column"
        raise ProbtreeError(
            f"{table.name} has {problem} named '{name}'", hint=suggestion(name, filter(None, table.header))
        )
    return found[0][1]


def _weight_column(table: Table, weight: str | None, chosen: list[int] | None) -> int | None:
    """Counting each row of a frequency table once would give wrong numbers silently."""
    if weight is not None:
        return None if weight.lower() == "none" else _column(table, weight)
    others = {name.lower(): index for index, name in enumerate(table.header) if index not in (chosen or ())}
    for name in (*_FREQUENCIES, *_MAYBE_FREQUENCIES, *(["weight"] if chosen is None else [])):
        if name in others and len(table.header) > 1:
            if name in _FREQUENCIES:
                return others[name]
            typed = table.header[others[name]]
            hint = f"add --weight {typed} if it is, or --weight none to count each row once"
            raise ProbtreeError(
                f"is the column '{typed}' of {table.name} how often each row occurs?", hint=hint
            )
    return None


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
            if path == self.heading:
                raise ProbtreeError(
                    "this row is the same as the first, which must name the columns",
                    self._place(cells, chunk, 0),
                    "add a row of names at the top, or remove this one",
                )
            amount = Decimal(1) if self.weight_at is None else self._weight(cells, chunk)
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
                    f"name its column, or put quotes round a cell that holds '{self.table.separator}'",
                )
        return row + [""] * (self.width - len(row))

    def _weight(self, cells: tuple[str, ...], chunk: list[list[str]]) -> Decimal | Fraction:
        text = cells[-1].strip()
        if self.table.separator == ";":  # such a file has decimal commas, so a point may mark thousands
            try:
                refuse_thousands_point(text)
            except ProbtreeError as error:
                raise error.at(self._place(cells, chunk, self.weight_at)) from None
            text = text.replace(",", ".") if "." not in text and text.count(",") == 1 else text
        if text.replace(".", "", 1).isdecimal():
            return Decimal(text)
        try:
            value = parse_number(text).value
        except ProbtreeError as error:
            fault = error.diagnostics[0]
            if "ambiguous" not in fault.message:
                fault = Diagnostic(
                    f"the weight '{text}' is not a number" if text else "this row has no weight"
                )
            raise ProbtreeError(
                fault.message, self._place(cells, chunk, self.weight_at), fault.hint
            ) from None
        if value < 0:
            raise ProbtreeError(f"the weight {text} is negative", self._place(cells, chunk, self.weight_at))
        return value

    def _place(self, cells: tuple[str, ...], chunk: list[list[str]], column: int | None) -> Place:
        number, row = next(
            (n, row) for n, row in enumerate(chunk, 1) if self.cells(row + [""] * self.width) == cells
        )
        return self.table.place(self.rows_before + number, row, column or 0)


def _tidied(totals: dict[tuple[str, ...], Fraction], width: int) -> dict[tuple[str, ...], int | Fraction]:
    """Cells that differ only in case, spaces or a final .0 are one outcome, spelt as it first appears."""
    is_whole = all(total.denominator == 1 for total in totals.values())
    spellings: list[dict[str, str]] = []
    for level in range(width):
        first = {"": NONE}
        cells = dict.fromkeys(path[level] for path in totals)
        keys = (re.sub(r"^(-?\d+)\.0+$", r"\1", identity(cell)) for cell in cells)
        spellings.append(
            {c: first.setdefault(key, " ".join(c.split())) for c, key in zip(cells, keys, strict=True)}
        )
    weights: dict[tuple[str, ...], int | Fraction] = {}
    for path, total in totals.items():
        key = tuple([names[cell] for names, cell in zip(spellings, path, strict=True)])
        weights[key] = weights.get(key, 0) + (int(total) if is_whole else total)
    return weights


def _says_total(cell: str) -> bool:
    return cell.lower().rstrip(":") in _TOTALS


def _without_totals(
    weights: dict[tuple[str, ...], int | Fraction], table: Table, is_weighted: bool
) -> dict[tuple[str, ...], int | Fraction]:
    """A row of totals would count everything twice."""
    marked = [path for path in weights if any(_says_total(name) for name in path)]
    last = next(reversed(weights), ())
    if is_weighted and set(last) == {NONE}:
        marked.append(last)
    rest = {path: weight for path, weight in weights.items() if path not in marked}
    for path in marked if is_weighted else ():
        kept = [(level, name) for level, name in enumerate(path) if name != NONE and not _says_total(name)]
        if weights[path] != sum(
            weight for other, weight in rest.items() if all(other[i] == name for i, name in kept)
        ):
            return weights  # it is an outcome like any other
    if is_weighted and marked and len(last) == 1 and last != (NONE,):
        raise ProbtreeError(
            f"is the row '{marked[0][0]}' of {table.name} an outcome, or the sum of the others?",
            hint="remove it if it is the sum; else give it a longer name",
        )
    if not is_weighted and marked == [last] and weights[last] == 1 and _says_total(last[0]):
        raise ProbtreeError(
            f"the last row of {table.name} looks like a total", hint="remove it, or name the --weight column"
        )
    return rest if is_weighted else weights


def _refuse_units(weights: dict[tuple[str, ...], int | Fraction], table: Table) -> None:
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


def _refuse_two_way_table(table: Table, chunk: list[list[str]]) -> None:
    """Its counts would be taken for outcomes."""
    rows = [[cell.strip() for cell in row] for row in chunk if "".join(row).strip()]
    heads = {row[0] for row in rows}
    if 1 < len(heads) == len(rows) and not any(map(str.isdigit, heads)):
        cells = [cell for row in rows for cell in row[1:] if cell]
        if len(cells) >= 2 * len(rows) and None not in map(read_outcome, cells):
            raise ProbtreeError(
                f"{table.name} looks like a two-way table, whose numbers are counts",
                table.place(table.header_row, table.header),
                f"give each count a row, as in '{rows[0][0]},{table.header[1]},{cells[0]}' under the names "
                "'Row,Column,Freq'; if the numbers are outcomes, name their columns with --columns",
            )
