"""Which columns of a table of observations are stages, and which is the weight. In doubt, the user is asked."""

from __future__ import annotations

import re
from collections.abc import Sequence

from probtree.errors import ProbtreeError, listing
from probtree.query import read_outcome
from probtree.read.tables.table import Table

MAX_COLUMNS = 100

_ROW_NUMBERS = ("", "#", "id", "row", "rownames", "row.names", "index", "unnamed: 0")
_FREQUENCIES = ("freq", "frequency")
_COUNT_HEADING = re.compile(
    r"(?:.*[ _.])?counts?|n|n[_.]?obs\w*|cases|anzahl|häufigkeit|effectifs?", re.IGNORECASE
)
_AMOUNT = re.compile(r"\d[\d.,'/\s]*(?:[eE][-+]?\d+)?%?|\.\d+")
_FORM_HEADING = re.compile(r"time ?stamp|zeitstempel|horodateur|(?:start|completion) time", re.IGNORECASE)
_FORM_CELL = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T]\d\d?:\d\d|[^@\s]+@[^@\s]+\.\w+$")


def stage_columns(
    table: Table, sample: list[list[str]], columns: Sequence[str] | None, weight: str | None
) -> tuple[list[int], int | None]:
    """The stages and the weight. `sample` holds the table's first rows that are not empty."""
    header = table.header
    if all(read_outcome(name) is not None for name in header if name):
        problem = "this row must name the columns, but holds only numbers"
        raise ProbtreeError(problem, table.heading_place(), "add a row of names")
    named = [table.column(name) for name in columns or ()]
    cells = {
        index: [row[index].strip() if index < len(row) else "" for row in sample]
        for index, name in enumerate(header)
        if name.lower() not in _ROW_NUMBERS or index in named
    }
    if weight is None:
        frequencies = (i for i in cells if header[i].lower() in _FREQUENCIES and i not in named)
        weight_at = next(frequencies, None) if len(header) > 1 else None
    else:
        weight_at = None if weight.lower() == "none" else table.column(weight)
    stages = [index for index in cells if index != weight_at] if columns is None else named
    names = {header[index] for index in stages}
    if not 0 < len(stages) <= MAX_COLUMNS or len(names) < len(stages) or weight_at in stages:
        raise ProbtreeError(
            f"{table.name} needs 1 to {MAX_COLUMNS} columns with different names as its stages, besides any weight",
            hint="name them in its first row, or choose them with --columns",
        )
    if columns is None:
        _refuse_form_export(table, {index: cells[index] for index in stages})
    if weight is None and weight_at is None:
        if columns is None:
            _refuse_two_way_table(table, sample)
        _refuse_count_column(table, cells, named)
    return stages, weight_at


def _refuse_form_export(table: Table, cells: dict[int, list[str]]) -> None:
    """A time stamp or an address would give each row a branch of its own."""
    stamps = [
        table.header[index]
        for index, column in cells.items()
        if _FORM_HEADING.fullmatch(table.header[index]) or (column and all(map(_FORM_CELL.match, column)))
    ]
    if stamps:
        others = listing((f"'{table.header[i]}'" for i in cells if table.header[i] not in stamps), "or")
        raise ProbtreeError(
            f"{table.name} looks like the export of a form, whose column '{stamps[0]}' is no stage",
            hint=f"choose the stages with --columns, from {others or 'its headings'}",
        )


def _refuse_count_column(table: Table, cells: dict[int, list[str]], named: list[int]) -> None:
    """Counting each row of a frequency table once would give wrong numbers."""
    for index in reversed(cells):
        heading = table.header[index]
        if index in named or len(cells) == 1:
            continue
        is_called_so = _COUNT_HEADING.fullmatch(heading) or (heading.lower() == "weight" and not named)
        if is_called_so or _may_be_counts(cells[index], [cells[i] for i in cells if i != index]):
            typed = heading if heading.isidentifier() else f'"{heading}"'
            raise ProbtreeError(
                f"is the column '{heading}' of {table.name} how often each row occurs?",
                hint=f"add --weight {typed} if it is, or --weight none to count each row once",
            )


def _may_be_counts(column: list[str], others: list[list[str]]) -> bool:
    """Numbers beside combinations of outcomes that seldom repeat, as they would among single observations."""
    size = len(column)
    if size < 2 or sum(bool(_AMOUNT.fullmatch(cell)) for cell in column) * 2 <= size:
        return False
    # A column of names makes any rows differ.
    outcomes = [other for other in others if len(set(other)) < size] or others
    return len(set(zip(*outcomes, strict=True))) >= 0.8 * size


def _refuse_two_way_table(table: Table, sample: list[list[str]]) -> None:
    """Its counts would be taken for outcomes."""
    rows = [[cell.strip() for cell in row] for row in sample]
    heads = {row[0] for row in rows}
    if 1 < len(heads) == len(rows) and not any(map(str.isdigit, heads)):
        cells = [cell for row in rows for cell in row[1:] if cell]
        if len(cells) >= 2 * len(rows) and None not in map(read_outcome, cells):
            raise ProbtreeError(
                f"{table.name} looks like a two-way table, whose numbers are counts",
                table.heading_place(),
                f"give each count a row, as in '{rows[0][0]},{table.header[1]},{cells[0]}' under the names "
                "'Row,Column,Freq'; if the numbers are outcomes, name their columns with --columns",
            )
