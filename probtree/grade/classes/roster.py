"""A list of students, and the variant that each is given."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.files import FilePath
from probtree.grade.classes.class_file import student_rows
from probtree.grade.classes.names import IDENTIFIER, VARIANT_HEADING, name_columns
from probtree.read.picks import canonical_key
from probtree.read.tables.table import HeadingTest, Table, is_empty, joined_cells, open_table

_MOST_TITLES = 5  # rows
_WORD = (
    r"(?:first|last|sur|fore|full|user|vor|nach|pré)?(?:names?|noms?)|naam|nombre|students?|pupils?|élèves?"
    r"|étudiants?|schüler\w*|learners?|id|e-?mail|number|\w*nummer|numéro|nr|no\.|class|klasse|variante?"
    r"|first|last|full|given|family|preferred|candidate|address|list|login|of|s|de|l|du|des|famille"
)
_HEADING = re.compile(rf"\W*(?:{_WORD})(?:[\W_]+(?:{_WORD}))*\W*", re.IGNORECASE)


class Entry(NamedTuple):
    name: str
    key: str  # from the roster, or else the student's place in it
    identifier: str = ""  # such as a student's number


class Roster(NamedTuple):
    entries: list[Entry]
    passed_over: list[list[str]]

    def key_of(self, name: str, row: list[str]) -> str | None:
        """Of the one student whose number stands in this row, or else who has this name."""
        cells = {canonical_key(cell) for cell in row if cell.strip()}
        named = [entry for entry in self.entries if _name_words(entry.name) == _name_words(name)]
        numbered = [e for e in named or self.entries if e.identifier and canonical_key(e.identifier) in cells]
        # A short number could as well be an answer.
        found = [entry for entry in numbered if named or len(entry.identifier) > 3] or named
        return found[0].key if len(found) == 1 else None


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
        table = _headed(opened, is_heading)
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


@lru_cache(4096)
def _name_words(name: str) -> list[str]:
    """Equal for `Lovelace, Ada` and `Ada Lovelace`."""
    return sorted(re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold()))


def _headed(table: Table, is_heading: HeadingTest) -> Table:
    """A list of names may have a heading of one cell, or none: then its first row is a student too."""
    if sum(map(bool, table.header)) > 1 and any(map(is_heading, table.header)):
        return table
    rows = [*table.titles, table.header, *table.rows]
    for index, row in reversed(list(enumerate(rows[:_MOST_TITLES]))):
        if row and is_heading(heading := row[0].strip()) and is_empty(row[1:]):
            titles = tuple(title for title in rows[:index] if not is_empty(title))
            return table._replace(header=[heading], rows=iter(rows[index + 1 :]), titles=titles)
    return table._replace(header=[""] * len(table.header), rows=iter(rows), titles=())


def _name_columns(table: Table, rows: list[list[str]], keyed: list[int]) -> list[int]:
    columns = [index for index in range(len(table.header)) if index not in keyed]
    if any(table.header):
        found = name_columns(table, rows, columns)
    else:
        found = [i for i in columns if not any(re.search(r"[\d@]", row[i]) for row in rows)][:2]
    return found or keyed or columns[:1]


def _text(row: list[str], columns: list[int]) -> str:
    return "".join(filter(str.isprintable, joined_cells(row, columns)))
