"""A class's answers, as a spreadsheet or a form tool saves them."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from probtree.errors import ProbtreeError, listing
from probtree.grade.classes.cells import check_cell
from probtree.grade.classes.names import name_columns
from probtree.grade.classes.question_columns import question_columns
from probtree.grade.classes.variants import Dealer, RowVariants
from probtree.grade.paper import Item, Paper
from probtree.grade.verdicts import Check
from probtree.model.scenario import EMPTY
from probtree.notation import message
from probtree.progress import with_progress
from probtree.read.tables.table import Table, is_empty, joined_cells

_FOOTER = re.compile(
    r"(?:grand |class |overall |group )?(?:totals?|sum|average|mean)\W*|summe|mittelwert"
    r"|(?:gesamt|gruppen)?durchschnitt|moyenne(?: globale| générale| du groupe)?",
    re.IGNORECASE,
)
_USUAL_TOP_MARK = 5  # a teacher may give more points than the file does
_FEWEST_MARKS = 4  # of 0 or 1, which could also be a few wrong answers
_HALF_MARKS = {"0.5", "0,5", "1.5", "1,5", "2.5", "2,5"}  # which show nothing by themselves
_GRADEBOOK_HEADING = re.compile(r".* \(\d{3,}\)")
_MOODLE_MARK_HEADING = re.compile(r"\w\.? ?\d+ ?/ ?\d+(?:[.,]\d+)?")


class Student(NamedTuple):
    """`checks` stand in the order of the class's `items`, and `extras` in that of its `extra_columns`."""

    name: str
    checks: list[Check]
    extras: list[str]
    variant: str = ""  # its key, or its numbers
    borrowed: Mapping[int, str] = EMPTY  # by a wrong check's position: the variant that it is right for


class Class(NamedTuple):
    """Columns are given by their positions in the table's header."""

    table: Table
    items: dict[int, Item]
    name_columns: list[int]
    extra_columns: list[int]
    variant_columns: list[int]
    students: list[Student]
    passed_over: list[list[str]]

    def headings(self, columns: Iterable[int]) -> list[str]:
        return [self.table.header[index] for index in columns]


def check_class(
    paper: Paper,
    table: Table,
    columns: Mapping[str, object],
    names: Sequence[str],
    strict: bool,
    variant_column: str | None = None,
    dealer: Dealer | None = None,
) -> Class:
    """`columns` and `names` are what the teacher says about the headings. The rest is found from the file."""
    if table.separator:
        table = table._replace(header=_rejoined(table.header, table.separator))
    rows, passed_over = student_rows(table)
    if not columns:
        _refuse_report_of_marks(table, passed_over)
    named = [table.column(heading) for heading in names]
    variants = RowVariants(paper, table, variant_column, dealer)
    items = question_columns(paper, table, rows, columns, [*named, *variants.columns])
    if not columns:
        _refuse_marks(table, rows, items)
    others = [
        i for i, text in enumerate(table.header) if i not in items and (text or any(r[i] for r in rows))
    ]
    unnamed = [i for i in variants.columns if not (variant_column and i == variants.key_column)]
    named = named or name_columns(table, rows, [index for index in others if index not in unnamed])
    extras = [index for index in others if index not in named]
    students, hints = [], table.header
    own_names = [joined_cells(row, named) for row in rows]
    keyed = zip(with_progress(rows, "Checking"), own_names, variants.keys(own_names, rows), strict=True)
    for number, (row, name, key) in enumerate(keyed, 1):
        variant, own = variants.items_of(key, row, items)
        if isinstance(own, dict):
            checks = _checks(table, row, own, strict, hints)
        else:
            left = (item.judge.refuse(row[index].strip(), own) for index, item in items.items())
            checks = [check._replace(exact=None, value=None) for check in left]
        is_unanswered = all(check.verdict in ("unreadable", "missing", "unmarked") for check in checks)
        if number == 1 < len(rows) and named and not name and is_unanswered:
            passed_over.append(row)  # a second header row, with units or hints
            hints = [f"{heading}: {hint}" for heading, hint in zip(table.header, row, strict=False)]
        else:
            students.append(Student(name or f"(student {number})", checks, [row[i] for i in extras], variant))
    if variants.columns or dealer:
        students = [each._replace(borrowed=variants.borrowed(each.variant, each.checks)) for each in students]
    if variant_column:
        variants.refuse_other_keys([student.checks for student in students], items)
    return Class(table, items, named, extras, variants.columns, students, passed_over)


def student_rows(table: Table) -> tuple[list[list[str]], list[list[str]]]:
    """The students' rows, each as wide as the header or wider, and the rows that are not students."""
    width, typed = len(table.header), list(table.rows)
    rows: list[list[str]] = []
    passed_over = list(table.titles)
    for row in _untorn(typed, width, table.separator) if table.separator else typed:
        if not is_empty(row):
            row = row + [""] * (width - len(row))
            _refuse_second_header(table, row)
            is_other = row[:width] == table.header or _is_comment(row) or _is_points_row(row)
            (passed_over if is_other else rows).append(row)
    while rows and _is_footer(rows[-1]):
        passed_over.append(rows.pop())
    if not rows:
        raise ProbtreeError(f"{table.name} has a header and no students")
    return rows, passed_over


def _refuse_second_header(table: Table, row: list[str]) -> None:
    """Rows under headings in another order would be marked against the wrong questions."""
    cells = (cell for cell, heading in zip(row, table.header, strict=False) if cell != heading)
    moved = [cell for cell in cells if cell[:1].isalpha() and cell in table.header]
    if len(moved) > 1:
        raise ProbtreeError(
            f"{table.name} has a second header, with {listing(moved)} in other columns",
            hint="give each table a file of its own, or put the columns in one order",
        )


def _is_points_row(row: list[str]) -> bool:
    """Canvas has one under its header."""
    return _label(row).lower() == "points possible"


def _is_footer(row: list[str]) -> bool:
    """Sum is also a name, but a spreadsheet's sum is no fraction."""
    return bool(_FOOTER.fullmatch(_label(row))) and not any(re.fullmatch(r"\d+/\d+", cell) for cell in row)


def _label(row: list[str]) -> str:
    """What a row is called: its first cell, or the second where the first is left for a number."""
    return row[0].strip() or "".join(row[1:2]).strip()


def _checks(
    table: Table, row: list[str], items: dict[int, Item], strict: bool, hints: list[str]
) -> list[Check]:
    if table.separator and _is_shifted(row, len(table.header)):
        # The cells of such a row may stand under the wrong questions.
        cause = message(
            "This row has more cells than the header. Put quotes round a cell that holds '{separator}'.",
            separator=table.separator,
        )
        return [item.judge.refuse(row[index].strip(), cause) for index, item in items.items()]
    return [check_cell(item.judge, row[index], strict, hints[index]) for index, item in items.items()]


def _is_shifted(row: list[str], width: int) -> bool:
    """Whether numbers stand past the last heading, or a row that is too long has `0,133` in two cells."""
    is_split = any(left == "0" and right.isdecimal() for left, right in pairwise(row))
    return len(row) > width and (is_split or bool(re.search(r"\d", "".join(row[width:]))))


def _refuse_report_of_marks(table: Table, passed_over: list[list[str]]) -> None:
    if any(map(_is_points_row, passed_over)) and any(map(_GRADEBOOK_HEADING.fullmatch, table.header)):
        hint = "in Canvas, open the quiz's statistics and export the report 'Student Analysis'"
    elif any(map(_MOODLE_MARK_HEADING.fullmatch, table.header)):
        hint = "in Moodle, export the quiz's report 'Responses' instead of 'Grades'"
    else:
        return
    raise ProbtreeError(f"{table.name} holds marks, not answers", table.heading_place(), hint)


def _refuse_marks(table: Table, rows: list[list[str]], items: dict[int, Item]) -> None:
    """Small whole numbers throughout, also where the right answer is between 0 and 1."""
    has_mark_above_one, given = False, 0
    for index, item in items.items():
        if not item.judge.query:
            continue
        cells = {row[index].strip() for row in rows} - {"", "-"}
        if item.judge.value != Fraction(1, 2):
            cells -= _HALF_MARKS
        marks = [int(mark[1]) for cell in cells if (mark := re.fullmatch(r"(\d\d?)(?:[.,]0+)?", cell))]
        top = max(marks, default=0)
        if len(marks) < len(cells) or (top > item.points and top > _USUAL_TOP_MARK):
            return
        if item.is_probability:
            has_mark_above_one |= 1 < top <= item.points
            given += sum(row[index].strip() in cells for row in rows)
    if has_mark_above_one or given >= _FEWEST_MARKS:
        hint = 'export the responses; if these are the answers, say so with --column "HEADING=NUMBER"'
        raise ProbtreeError(f"{table.name} seems to hold marks, not answers", hint=hint)


def _rejoined(cells: list[str], separator: str) -> list[str]:
    """`P(A, B)` typed without quotes in a file of commas is still one heading."""
    joined: list[str] = []
    for index, cell in enumerate(cells):
        is_open = joined and joined[-1].count("(") > joined[-1].count(")")
        if is_open and "".join(cells[index:]).count(")") > "".join(cells[index:]).count("("):
            joined[-1] += f"{separator} {cell}" if separator != "|" else f" | {cell}"
        else:
            joined.append(cell)
    return joined


def _untorn(rows: list[list[str]], width: int, separator: str) -> Iterator[list[str]]:
    """A quote that is never closed takes the next students' rows into its cell. They are given back."""
    for row in rows:
        is_open = len(row) != width or (row is rows[-1] and row[-1].endswith("\n"))
        if is_open and any(cell.partition("\n")[2].count(separator) >= width - 1 > 0 for cell in row):
            lines = separator.join(row).split("\n")
            yield from (cells for line in lines for cells in csv.reader([line], delimiter=separator))
        else:
            yield row


def _is_comment(row: list[str]) -> bool:
    is_name = any(map(str.isalnum, row[0])) and not row[0].startswith("# ")
    return not is_name and not "".join(row[1:]).strip()
