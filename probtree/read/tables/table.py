"""A table from a CSV file or a workbook, as people save it: any separator, a title above the header, empty rows."""

from __future__ import annotations

import csv
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice, takewhile
from typing import NamedTuple

from probtree.errors import Place, ProbtreeError, listing, suggestion
from probtree.files import FilePath, display_name, path_text, reading
from probtree.query.names import Lexicon
from probtree.read.tables.workbook import open_sheets
from probtree.text import shortened

HeadingTest = Callable[[str], bool]

_SEPARATORS = "\t;,|"  # a decimal comma can make commas look regular too, so the others win a tie
_SAMPLE_LINES = 200
_TITLE_ROWS = 40
_DATUM = re.compile(r"\d+/\d+|0?[.,]\d+|[\d.,]+%")  # a row that holds one is below the header
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


class Table(NamedTuple):
    """`rows` are those under the header, as typed: cells are not stripped, and rows may be empty or short."""

    name: str
    header: list[str]
    header_row: int  # counted from 1, as a spreadsheet shows it
    separator: str  # empty for a workbook
    rows: Iterator[list[str]]
    titles: tuple[list[str], ...] = ()  # the rows above the header that are not empty

    def place(self, row: int, cells: list[str], column: int = 0) -> Place:
        before = sum(len(cell) + 1 for cell in cells[:column])
        return Place(self.name, row, before + 1, (self.separator or "|").join(cells))

    def heading_place(self, column: int = 0) -> Place:
        return self.place(self.header_row, self.header, column)

    def column(self, heading: str) -> int:
        """The column that a user names, by its heading or as `#3`."""
        found = Lexicon((text, index) for index, text in enumerate(self.header) if text).find(heading)
        if len(found) == 1:
            return found[0][1]
        if found:
            hint = f"name one by its position: {listing((f'#{index + 1}' for _, index in found), 'or')}"
            raise ProbtreeError(f"{self.name} has several columns named '{heading}'", hint=hint)
        if heading in (positions := [f"#{index + 1}" for index in range(len(self.header))]):
            return positions.index(heading)
        hint_or_none = suggestion(heading, filter(None, self.header))
        raise ProbtreeError(f"{self.name} has no column named '{heading}'", hint=hint_or_none)


def is_workbook(path: FilePath) -> bool:
    return path_text(path).lower().endswith(_WORKBOOKS + _OTHER_WORKBOOKS)


def is_empty(row: list[str]) -> bool:
    return not "".join(row).strip()


def passed_over(rows: list[list[str]]) -> str:
    """The sentence that tells a user which rows were not read as data."""
    quoted = (f"'{shortened(', '.join(cell.strip() for cell in row if cell.strip()))}'" for row in rows)
    return f"Rows that were passed over: {listing(quoted, most=50)}."


@contextmanager
def open_table(
    path: FilePath, is_heading: HeadingTest, encoding: str | None = None, sheet: str | None = None
) -> Iterator[Table]:
    """The rows stream, so a file of any length fits. The header is the row with most cells that pass `is_heading`."""
    name = display_name(path)
    if not is_workbook(path):
        with reading(path, encoding) as lines, table_in(lines, name, is_heading, sheet) as table:
            yield table
        return
    if (ending := os.path.splitext(name)[1].lower()) in _OTHER_WORKBOOKS:
        raise ProbtreeError(
            f"{name} is a {ending} workbook, which is not read", hint="save it as .xlsx or as 'CSV UTF-8'"
        )
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(open(path, "rb"))
        except OSError as error:
            raise ProbtreeError(f"cannot read {name}: {str(error.strerror).lower()}") from None
        yield _sheet_table(stack.enter_context(open_sheets(stream, name)), name, is_heading, sheet)


@contextmanager
def table_in(
    stream: Iterator[str], name: str, is_heading: HeadingTest, sheet: str | None = None
) -> Iterator[Table]:
    """The same for lines of CSV."""
    if sheet is not None:
        raise ProbtreeError(f"{name} is not a workbook, so it has no sheet '{sheet}'")
    lines = list(islice(stream, _SAMPLE_LINES))
    declared = lines and lines[0].strip(' "\n').lower().startswith("sep=") and lines[0].strip(' "\n')[4:5]
    if declared or (lines and lines[0].startswith("```")):
        lines[0] = "\n"
    rest = (line for line in chain(lines, stream) if line.strip() != "```")  # as pasted from a chat
    try:
        separator = declared or max(_SEPARATORS, key=lambda sign: _regularity(lines, sign))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=False)
        if (table := _headed(reader, name, separator, is_heading)) is None:
            raise ProbtreeError(f"{name} is empty")
        yield table
    except (csv.Error, ValueError) as error:
        if isinstance(error, UnicodeError):
            raise
        raise ProbtreeError(
            f"{name} cannot be read as CSV: {error}", hint="look for a quote that is not closed"
        ) from None


def _sheet_table(
    sheets: dict[str, Iterator[list[str]]], name: str, is_heading: HeadingTest, sheet: str | None
) -> Table:
    """The sheet that is named, else the only one with cells, else the only one with a known heading."""
    titles = [title for title in sheets if sheet is None or title.casefold() == sheet.casefold()]
    if sheet is not None and not titles:
        raise ProbtreeError(f"{name} has no sheet '{sheet}'", hint=suggestion(sheet, sheets))
    tables = {title: table for title in titles if (table := _headed(sheets[title], name, "", is_heading))}
    if not tables:
        raise ProbtreeError(f"{name} is empty")
    fitting = [title for title, table in tables.items() if any(map(is_heading, table.header))] or [*tables]
    if len(fitting) > 1:
        raise ProbtreeError(
            f"{name} has several sheets: {listing(fitting)}", hint=f'choose one with --sheet "{fitting[0]}"'
        )
    return tables[fitting[0]]


def _headed(rows: Iterator[list[str]], name: str, separator: str, is_heading: HeadingTest) -> Table | None:
    sample = list(islice(rows, _SAMPLE_LINES))
    if all(map(is_empty, sample)):
        return None
    index = _header_index(sample, is_heading)
    header = [" ".join(cell.split()) for cell in sample[index]]
    titles = tuple(row for row in sample[:index] if not is_empty(row))
    return Table(name, header, index + 1, separator, chain(sample[index + 1 :], rows), titles)


def _regularity(lines: list[str], separator: str) -> tuple[float, bool]:
    """The share of rows that the separator parts into the usual number of cells."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if "".join(row).strip())
    parted = sum(rows for width, rows in widths.items() if width > 1)
    if not parted or parted * 2 < widths.total():
        return 0, separator == "\t"  # a single column, whose cells may hold commas
    usual = max(rows for width, rows in widths.items() if width > 1)
    return (parted + usual / 2) / widths.total(), False


def _header_index(sample: list[list[str]], is_heading: HeadingTest) -> int:
    """The first row with most known headings; without any, the first that is about as wide as the table."""
    filled = [[" ".join(cell.split()) for cell in row if cell.strip()] for row in sample]
    width = max(map(len, filled))
    top = takewhile(lambda cells: not any(map(_DATUM.fullmatch, cells)), filled[:_TITLE_ROWS])
    known = [sum(map(is_heading, cells)) if len(cells) > max(1, width / 4) else 0 for cells in top]
    if any(known):
        return known.index(max(known))
    for index, (row, cells) in enumerate(zip(sample, filled, strict=True)):
        has_unnamed_first = len(row) == width == 2 and not row[0].strip()  # as R heads its row names
        # A title with a comma in it.
        is_set_apart = len(row) < width and not any(filled[index + 1 : index + 2])
        is_wide = len(cells) * 2 > width or has_unnamed_first
        if cells and is_wide and not is_set_apart and not row[0].startswith("# "):
            return index
    return next(index for index, cells in enumerate(filled) if cells)


def joined_cells(row: list[str], columns: Iterable[int]) -> str:
    """With single spaces, as a name that stands in two columns."""
    return " ".join(word for index in columns for word in row[index].split())
