"""CSV as spreadsheets save it: any separator, a title above the header, empty rows."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import NamedTuple

from probtree.errors import Place, ProbtreeError
from probtree.files import FilePath, display_name, reading

_SEPARATORS = "\t;,|"  # a decimal comma can make commas look regular too, so the others win a tie
_SAMPLE_LINES = 200


class Table(NamedTuple):
    """`rows` are those under the header, as typed: cells are not stripped, and rows may be empty or short."""

    name: str
    header: list[str]
    header_row: int  # counted from 1, as a spreadsheet shows it
    separator: str
    rows: Iterator[list[str]]

    def place(self, row: int, cells: list[str], column: int = 0) -> Place:
        before = sum(len(cell) + 1 for cell in cells[:column])
        return Place(self.name, row, before + 1, self.separator.join(cells))


@contextmanager
def open_table(
    path: FilePath, encoding: str | None = None, expected: Collection[str] = ()
) -> Iterator[Table]:
    """The rows stream, so a file of any length fits. A row that holds all the `expected` names is the header."""
    with reading(path, encoding) as stream, table_in(stream, display_name(path), expected) as table:
        yield table


@contextmanager
def table_in(stream: Iterator[str], name: str, expected: Collection[str] = ()) -> Iterator[Table]:
    """The same for lines of text."""
    lines = list(islice(stream, _SAMPLE_LINES))
    declared = lines and lines[0].strip(' "\n').lower().startswith("sep=") and lines[0].strip(' "\n')[4:5]
    if declared or (lines and lines[0].startswith("```")):
        lines[0] = "\n"
    rest = (line for line in chain(lines, stream) if line.strip() != "```")  # as pasted from a chat
    try:
        separator = declared or max(_SEPARATORS, key=lambda sign: _regularity(lines, sign))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=False)
        sample = list(islice(reader, _SAMPLE_LINES))
        index = _header_index(sample, expected, name)
        header = [" ".join(cell.split()) for cell in sample[index]]
        yield Table(name, header, index + 1, separator, chain(sample[index + 1 :], reader))
    except (csv.Error, ValueError) as error:
        if isinstance(error, UnicodeError):
            raise
        raise ProbtreeError(
            f"{name} cannot be read as CSV: {error}", hint="look for a quote that is not closed"
        ) from None


def _regularity(lines: list[str], separator: str) -> tuple[float, bool]:
    """The share of rows that the separator parts into the usual number of cells."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if "".join(row).strip())
    parted = sum(rows for width, rows in widths.items() if width > 1)
    if not parted or parted * 2 < widths.total():
        return 0, separator == "\t"  # a single column, whose cells may hold commas
    usual = max(rows for width, rows in widths.items() if width > 1)
    return (parted + usual / 2) / widths.total(), False


def _header_index(sample: list[list[str]], expected: Collection[str], name: str) -> int:
    filled = [[cell.strip().casefold() for cell in row if cell.strip()] for row in sample]
    if not any(filled):
        raise ProbtreeError(f"{name} is empty")
    wanted = {" ".join(word.split()).casefold() for word in expected}
    for index, cells in enumerate(filled):
        if wanted and wanted <= set(cells) and len(cells) > 1:
            return index
    width = max(map(len, filled))
    for index, (row, cells) in enumerate(zip(sample, filled, strict=True)):
        has_unnamed_first = len(row) == width == 2 and not row[0].strip()  # as R heads its row names
        # A title with a comma in it.
        is_set_apart = len(row) < width and not any(filled[index + 1 : index + 2])
        if (
            cells
            and not is_set_apart
            and not row[0].startswith("# ")
            and (len(cells) * 2 > width or has_unnamed_first)
        ):
            return index
    return next(index for index, cells in enumerate(filled) if cells)
