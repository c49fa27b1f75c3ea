"""A list of students, and the variant that each is given."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.files import FilePath
from probtree.grade.classes.class_file import student_rows
from probtree.grade.classes.names import IDENTIFIER, name_columns
from probtree.read.tables.table import Table, open_table

VARIANT_HEADING = re.compile(r"variante?|version|sujet", re.IGNORECASE)
_WORD = (
    r"(?:first|last|sur|fore|full|user|vor|nach|pré)?(?:names?|noms?)|naam|nombre|students?|pupils?|élèves?"
    r"|étudiants?|schüler\w*|learners?|id|e-?mail|number|\w*nummer|numéro|nr|no\.|class|klasse|variante?"
)
_HEADING = re.compile(rf"(?:[^\d@]*[\W_])?(?:{_WORD})(?:[\W_][^\d@]*)?", re.IGNORECASE)


class Entry(NamedTuple):
    name: str
    key: str  # from the roster, or else the student's place in it
    identifier: str = ""  # such as a student's number


class Roster(NamedTuple):
    entries: list[Entry]
    passed_over: list[list[str]]


def read_roster(
    path: FilePath,
    names: tuple[str, ...] = (),
    variant_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Roster:
    """A CSV file, a workbook or a plain list. `names` and `variant_column` are headings."""
    given = {heading.casefold() for heading in (*names, variant_column) if heading}

    def is_heading(cell: str) -> bool:
        return cell.casefold() in given or bool(_HEADING.fullmatch(cell))

    with open_table(path, is_heading, encoding, sheet) as opened:
        table = _headed(opened, is_headed=any(map(is_heading, opened.header)))
        rows, passed_over = student_rows(table)
    keyed = [index for index, heading in enumerate(table.header) if VARIANT_HEADING.fullmatch(heading)]
    keyed = [table.column(variant_column)] if variant_column else keyed[:1]
    named = list(map(table.column, names)) or _name_columns(table, rows, keyed)
    numbered = [i for i, heading in enumerate(table.header) if IDENTIFIER.search(heading) and i not in named]
    entries = []
    for place, row in enumerate(rows, 1):
        if len(table.header) == 1:
            row = [", ".join(filter(str.strip, row))]  # Lovelace, Ada
        name, key, identifier = (_text(row, columns) for columns in (named, keyed, numbered[:1]))
        if keyed and not key:
            raise ProbtreeError(
                f"{table.name} has no '{table.header[keyed[0]]}' for {name or f'student {place}'}"
            )
        entries.append(Entry(name or identifier, key or str(place), identifier))
    return Roster(entries, passed_over)


def distinct_names(entries: list[Entry]) -> list[str]:
    """Namesakes are told apart by their numbers."""
    counts = Counter(entry.name for entry in entries)
    return [f"{name} ({number})" if counts[name] > 1 and number else name for name, _, number in entries]


def _headed(table: Table, is_headed: bool) -> Table:
    """Where no row has a heading, the first is a student too."""
    if is_headed:
        return table
    rows = chain(table.titles, [table.header], table.rows)
    return table._replace(header=[""] * len(table.header), rows=rows, titles=())


def _name_columns(table: Table, rows: list[list[str]], keyed: list[int]) -> list[int]:
    columns = [index for index in range(len(table.header)) if index not in keyed]
    if any(table.header):
        found = name_columns(table, rows, columns)
    else:
        found = [i for i in columns if not any(re.search(r"[\d@]", row[i]) for row in rows)][:2]
    return found or keyed or columns[:1]


def _text(row: list[str], columns: list[int]) -> str:
    words = " ".join(word for index in columns for word in row[index].split())
    return "".join(filter(str.isprintable, words))
