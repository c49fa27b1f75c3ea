"""The sheets of an .xlsx file as rows of text, with what the spreadsheet may have changed in each cell."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, BinaryIO

from probtree.errors import ProbtreeError

if TYPE_CHECKING:
    from zipfile import ZipFile

    from openpyxl import Workbook
    from openpyxl.cell import Cell, MergedCell

MAX_UNPACKED = 100_000_000

_MAX_ROWS = 1_048_576  # of the format
_MERGE = re.compile(rb"mergeCell ref=\"([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)\"")
_FORMAT_CODE = re.compile(r"\[[^]]*\]|[_*].|;.*")
_FORMAT_LITERAL = re.compile(r'"[^"]*"|\[[^]]*\]|[\\_*].')


class StoredNumber(str):
    """A number as the sheet holds it. It may have been typed with more or fewer final zeros, or as `formula`."""

    formula = ""


class StoredDate(str):
    """A date or a time, which the spreadsheet may have made of `2/15` or `1:20`."""


class UnsavedFormula(str):
    """A formula whose result is not in the file."""


@contextmanager
def open_sheets(stream: BinaryIO, name: str) -> Iterator[dict[str, Iterator[list[str]]]]:
    """The rows of each visible sheet, which are read as they are needed."""
    from zipfile import ZipFile

    with ExitStack() as stack:
        with _readable(name):
            archive = stack.enter_context(ZipFile(stream))
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise ProbtreeError(
                    f"{name} unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB",
                    hint="save the sheet as 'CSV UTF-8'",
                )
            book, members = _load(stream, has_results=False)
            stack.enter_context(closing(book))
        yield {
            sheet.title: _rows(stream, archive, book, sheet.title, members[sheet.title], name)
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        }


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except ProbtreeError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise ProbtreeError(
            f"{name} cannot be read as an .xlsx workbook",
            hint="save it again without a password, as .xlsx or as 'CSV UTF-8'",
        ) from None


def _load(stream: BinaryIO, has_results: bool) -> tuple[Workbook, dict[str, str]]:
    """The workbook, and the member of the archive that holds each sheet."""
    from openpyxl.reader.excel import ExcelReader

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and other parts that are not read
        reader = ExcelReader(stream, read_only=True, data_only=has_results, keep_links=False)
        reader.read()
        members = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # exporters often state a wrong size
    return reader.wb, members


def _rows(
    stream: BinaryIO, archive: ZipFile, book: Workbook, title: str, member: str, name: str
) -> Iterator[list[str]]:
    """openpyxl gives formulas or their results, so the results are a second pass, begun at the first formula."""
    results = None
    with _readable(name):
        merges = _merges(archive, member)
        merged: dict[int, tuple[int, str]] = {}
        for number, cells in enumerate(islice(book[title].iter_rows(), _MAX_ROWS), 1):
            row = [_text(cell) for cell in cells]
            if formulas := [index for index, cell in enumerate(cells) if cell.data_type == "f"]:
                results = results or enumerate(_load(stream, has_results=True)[0][title].iter_rows(), 1)
                saved = next(cells for at, cells in results if at == number)
                for index in formulas:
                    row[index] = _result(saved[index], row[index])
            merged |= {index: (end, row[index]) for index, end in merges.get(number, ()) if index < len(row)}
            merged = {index: (end, text) for index, (end, text) in merged.items() if end >= number}
            for index, (_, text) in merged.items() if any(row) else ():
                row += [""] * (index + 1 - len(row))
                row[index] = text
            while row and not row[-1]:
                row.pop()
            yield row


def _merges(archive: ZipFile, member: str) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each cell merged downwards. openpyxl streams without them."""
    from openpyxl.utils import range_boundaries

    merges: dict[int, list[tuple[int, int]]] = {}
    with archive.open(member) as xml:
        block = b""
        while more := xml.read(2**20):
            block = block[-50:] + more
            for span in _MERGE.findall(block):
                left, top, right, bottom = (bound or 0 for bound in range_boundaries(span.decode()))
                if left == right:
                    merges.setdefault(top, []).append((left - 1, bottom))
    return merges


def _result(saved: Cell | MergedCell, formula: str) -> str:
    if saved.value is None and saved.data_type != "str":
        return UnsavedFormula(formula)
    if isinstance(text := _text(saved), StoredNumber):
        text.formula = formula.removeprefix("=")
    return text


def _text(cell: Cell | MergedCell) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return StoredNumber(_number_text(value, cell.number_format))
    if cell.data_type == "f":
        return getattr(value, "text", None) or "="
    return StoredDate(str(value).removesuffix(" 00:00:00"))


def _number_text(value: float, number_format: str) -> str:
    """The format adds a percent sign, final zeros or a denominator. It never takes digits away."""
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # further digits are binary noise
    pattern = _FORMAT_LITERAL.sub("", number_format).partition(";")[0]
    if "/" in pattern and f"{float(ratio := Fraction(value).limit_denominator()):.15g}" == f"{value:.15g}":
        return str(ratio)
    sign = "%" if "%" in _FORMAT_CODE.sub("", number_format) else ""  # in quotes, it is shown without scaling
    number = number.scaleb(2) if "%" in pattern else number
    zeros = re.search(r"\.(0+)", pattern)
    # Spreadsheets give 0.00% to any percentage typed with decimals, so its zeros are not the typist's.
    places = len(zeros[1]) if zeros and pattern != "0.00%" and "E" not in pattern.upper() else 0
    return f"{number:.{max(places, -int(number.as_tuple().exponent))}f}{sign}"
