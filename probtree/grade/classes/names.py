"""Which columns of a class's file hold the students' names."""

from __future__ import annotations

import re

from probtree.errors import ProbtreeError, listing
from probtree.read.tables.table import Table

_FIRST_NAME = "first ?name|given name|forename|vorname|prénom|voornaam"
_LAST_NAME = "last ?name|family name|surname|nachname|nom de famille|nom|achternaam"
_NAME = f"names?|naam|nombre(?! d)|nome|{_FIRST_NAME}|{_LAST_NAME}"
_STUDENT = "student|pupil|élève|étudiant|schüler"
NAME_HEADING = re.compile(f"{_NAME}|{_STUDENT}", re.IGNORECASE)
VARIANT_HEADING = re.compile(r"variante?|version|sujet", re.IGNORECASE)

_OTHERS_NAME = re.compile(
    r"teacher|tutor|school|class|course|group|team|quiz|section|user|partner", re.IGNORECASE
)
_NO_NAME = re.compile(
    r"time|zeit|horodat|\bdat(?:e|um)\b|submitted|score|points|grade|feedback|comment|status|state",
    re.IGNORECASE,
)
IDENTIFIER = re.compile(r"\bid\b|number|nummer|numéro|\bn°|candidate", re.IGNORECASE)


def asks_name(heading: str) -> bool:
    return _has_word(heading, _NAME) and len(heading.split()) < 12


def name_columns(table: Table, rows: list[list[str]], candidates: list[int]) -> list[int]:
    """By their headings; else the first column, or the only one with words; else addresses or numbers."""
    header = table.header
    cells = {index: [row[index].strip() for row in rows if row[index].strip()] for index in candidates}
    filled = [index for index in candidates if cells[index] and set(cells[index]) != {"anonymous"}]
    filled.sort(key=lambda index: len(cells[index]) * 2 < len(rows))
    others = [i for i in filled if _OTHERS_NAME.search(header[i])]  # such as the teacher's
    own = [i for i in filled if i not in others or _has_word(header[i], "your name|full name")]
    first, last = ([i for i in own if _has_word(header[i], half)] for half in (_FIRST_NAME, _LAST_NAME))
    if first and last and first[0] != last[0]:
        return [first[0], last[0]]
    for is_name in (asks_name, NAME_HEADING.fullmatch):
        if headed := [i for i in own if is_name(header[i])]:
            return headed[:1]
    possible = [index for index in own if not _NO_NAME.search(header[index])]
    addresses = [index for index in filled if all("@" in cell for cell in cells[index])]
    worded = [i for i in possible if i not in addresses and any(cell[0].isalpha() for cell in cells[i])]
    if len(worded) > 1 and 0 not in worded:
        headings = listing((f"'{header[index]}'" for index in worded), "or")
        raise ProbtreeError(
            f"which column of {table.name} has the names: {headings}?",
            hint=f'say so with --names "{header[worded[0]]}"',
        )
    numbers = [index for index in possible if index == 0 or IDENTIFIER.search(header[index])]
    return (worded or addresses or numbers)[:1]


def _has_word(heading: str, words: str) -> bool:
    return bool(re.search(rf"(?<![^\W_])(?:{words})(?![^\W_])", heading, re.IGNORECASE))
