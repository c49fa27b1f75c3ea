"""A class's answers, as a spreadsheet or a form tool saves them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from probtree.errors import Place, Problems, ProbtreeError, listing
from probtree.grade.answers.judge import Check
from probtree.grade.answers.number_judge import Ruling
from probtree.grade.paper import NUMBERED, Item, Paper
from probtree.query import functions
from probtree.read.tables.table import Table, table_in

_TITLE_ROWS = 10
_NO_ANSWER = ("unreadable", "missing")
_FIRST_NAME = re.compile(r"first ?name|given name|forename|vorname|prénom|voornaam", re.IGNORECASE)
_LAST_NAME = re.compile(r"last ?name|family name|surname|nachname|nom|achternaam", re.IGNORECASE)
_NAME_HEADING = re.compile(
    rf"\b(?:names?|student|pupil|naam|nombre|nome|{_FIRST_NAME.pattern}|{_LAST_NAME.pattern})\b",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"(?:grand |class |overall )?(?:totals?|sum|average|summe|mittelwert|moyenne)\W*", re.IGNORECASE
)
_TIME_HEADING = re.compile(r"time|zeit|horodat|\bdat(?:e|um)\b|submitted", re.IGNORECASE)
_TIME = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?:\d\d")
_WORDED_NUMBER = re.compile(rf"({NUMBERED.pattern})(?:[.):]+ ?| [-–] |(?<=\D\d) )\D.*", re.IGNORECASE)
_CALL = re.compile(r"\b(\w+(?=\()|P(?= \())")
_SIDE_COLUMN = re.compile(r"\b(?:score|feedback|comments?|points|marks?|notes?|working)\W*$", re.IGNORECASE)


class Student(NamedTuple):
    """`checks` stand in the order of the class's `items`, and `extras` in that of its `extra_headings`."""

    name: str
    checks: list[Check]
    extras: list[str]


class Class(NamedTuple):
    items: list[Item]
    students: list[Student]
    extra_headings: list[str]
    separator: str


def check_class(paper: Paper, text: str, source: str) -> Class:
    usual = csv.field_size_limit(len(text) + 1)  # one student's endless cell must not stop the class
    try:
        with table_in(io.StringIO(text), source) as table:
            return _checked(paper, table)
    finally:
        csv.field_size_limit(usual)


def _checked(paper: Paper, table: Table) -> Class:
    header, items, rows = _questions(paper, table)
    width = len(header)
    body = [
        row + [""] * (width - len(row))
        for row in _untorn(list(rows), width, table.separator)
        if "".join(row).strip()
    ]
    body = [row for row in body if row[:width] != table.header and not _is_comment(row)]
    while body and _FOOTER.fullmatch(body[-1][0].strip()):
        body.pop()
    if not body:
        raise ProbtreeError(f"{table.name} has a header and no students")
    others = [i for i in range(width) if i not in items and (header[i] or any(r[i].strip() for r in body))]
    names = _name_columns(header, others, body[0])
    extras = [index for index in others if index not in names]
    judges = [(index, item.judge) for index, item in items.items()]
    surplus = Ruling(
        "unreadable",
        None,
        f"This row has more cells than the header. Put quotes round a cell that holds '{table.separator}'.",
    )
    students = []
    for number, row in enumerate(body, 1):
        # The cells of such a row may stand under the wrong questions.
        if len(row) > width and re.search(r"\d", "".join(row[width:])):
            checks = [judge.ruled(row[index].strip(), surplus) for index, judge in judges]
        else:
            checks = [judge.check(row[index].strip()) for index, judge in judges]
        name = " ".join(word for index in names for word in row[index].split())
        if number == 1 < len(body) and names and not name and all(c.verdict in _NO_ANSWER for c in checks):
            continue  # a second header row, with units or hints
        students.append(Student(name or f"(student {number})", checks, [row[index] for index in extras]))
    return Class(list(items.values()), students, [header[index] for index in extras], table.separator)


def _questions(paper: Paper, table: Table) -> tuple[list[str], dict[int, Item], Iterator[list[str]]]:
    """The header, the question of each column that has one, and the rows below."""
    first_rows = [table.header, *islice(table.rows, _TITLE_ROWS)]
    for index, row in enumerate(first_rows):
        header = _rejoined([" ".join(cell.split()) for cell in row], table.separator)
        # A title of several cells can pass for the header. Below it, a row of small numbers must not.
        if index and not any(
            re.match(r"q\w* ?\d|p\(", cell, re.I) or _NAME_HEADING.search(cell) for cell in header
        ):
            continue
        if items := _columns(paper, table, header, table.header_row + index):
            return header, items, chain(first_rows[index + 1 :], table.rows)
    raise ProbtreeError(
        f"no column of {table.name} is headed by a question: it has {listing(filter(None, table.header))}",
        table.place(table.header_row, table.header),
        "after a first column of names, head each column with a query, such as P(A | B), or a number, such as Q2",
    )


def _columns(paper: Paper, table: Table, header: list[str], row: int) -> dict[int, Item]:
    problems = Problems()
    items: dict[int, Item] = {}
    for index, heading in enumerate(header):
        place = table.place(row, header, index)
        with problems.collect():
            if item := _question(paper, heading, place):
                if any(
                    item is other or (item.number and item.number == other.number) for other in items.values()
                ):
                    raise ProbtreeError(
                        f"'{heading}' is a second column for one question", place, "remove one"
                    )
                items[index] = item
    problems.raise_any()
    return items


def _question(paper: Paper, heading: str, place: Place) -> Item | None:
    """None for an extra column. A heading that is meant as a question and is wrong is an error."""
    if item := paper.by_wording(heading):
        return item
    if NUMBERED.fullmatch(heading.strip(" .):")):
        return None if re.fullmatch(r"0.*|\d{4,}", heading) else paper.find(heading, place)
    if (worded := _WORDED_NUMBER.fullmatch(heading)) and not _SIDE_COLUMN.search(heading):
        return paper.find(worded[1], place)
    query = heading.rstrip("=?: ")
    is_asked = any(query == asked.question.ask for asked in paper.asked)
    is_call = any(map(functions.find, _CALL.findall(query))) and not _SIDE_COLUMN.search(
        query.rpartition(")")[2]
    )
    return paper.by_query(query, place) if is_asked or is_call else None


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


def _name_columns(header: list[str], others: list[int], first_row: list[str]) -> list[int]:
    """The first column, unless a form tool has put a time stamp or a running number there. A name may be in two."""
    halves = [[i for i in others if half.fullmatch(header[i])] for half in (_FIRST_NAME, _LAST_NAME)]
    if all(halves):
        return [columns[0] for columns in halves]
    untimed = [
        index
        for index in others
        if _NAME_HEADING.search(header[index])
        or not (_TIME_HEADING.search(header[index]) or _TIME.search(first_row[index]))
    ]
    if 0 in untimed and header[0].casefold() not in ("id", "#", "no", "no.", "") and "@" not in first_row[0]:
        return [0]
    named = [index for index in untimed if _NAME_HEADING.search(header[index])]
    return (named + untimed)[:1]
