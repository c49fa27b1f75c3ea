"""The verdict on one cell, allowing for what spreadsheets and quiz tools do to an answer."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from probtree.grade.answers.judge import Judge, Teacher
from probtree.grade.verdicts import Check
from probtree.notation import message
from probtree.read.tables.workbook import StoredDate, StoredNumber, UnsavedFormula

_DECIMAL = re.compile(r"(-?\d+)(?:[.,](\d+))?(%?)")
# Spreadsheets write a percentage with two decimals, and Canvas a numerical answer with four.
_PADDED = re.compile(r"-?\d+[.,](?:\d0%|\d{3}0)")
_PERCENT = re.compile(r"(?<!\d)(?<!\d )(?:%|per ?cent|prozent|pour ?cent)", re.IGNORECASE)
# A date with a short year, a time, or the day number of a date from 2023 to 2036.
_MAYBE_DATE = re.compile(r"\d\d?/\d\d?/[23]\d|0\d:\d\d|4[5-9]\d{3}")
_DATE = message("The spreadsheet holds a date or a time, which it may have made of a fraction or of odds.")
_MOST_LOST_ZEROS = 4


def check_cell(judge: Judge | Teacher, cell: str, strict: bool, heading: str) -> Check:
    """An answer that earns nothing, but would as it may have been typed, is left to the teacher."""
    answer = cell.strip()
    if isinstance(cell, StoredDate):
        return judge.refuse(answer, _DATE)
    if isinstance(cell, UnsavedFormula):
        return judge.refuse(answer, message("The file holds this formula without its result."))
    if answer.startswith(("'-", "'+", "'=")):  # an export's guard against formulas
        answer = answer[1:]
    check = judge.check("" if answer == "-" else answer)  # Moodle writes a dash for no answer
    if check.is_acceptable(strict):
        return check
    if check.verdict == "wrong" and _MAYBE_DATE.fullmatch(answer):
        return judge.refuse(answer, _DATE)
    may_be_percent = _asks_for_percent(heading) and _DECIMAL.fullmatch(answer)
    if may_be_percent and (in_percent := judge.check(f"{answer}%")).is_acceptable(strict):
        return in_percent
    may_be_changed = isinstance(cell, StoredNumber) or _PADDED.fullmatch(answer)
    if may_be_changed and any(judge.check(typed).is_acceptable(strict) for typed in _as_typed(cell)):
        cause = message(
            "The file holds {answer}, but a spreadsheet or a quiz tool may have changed what was typed.",
            answer=answer,
        )
        return judge.refuse(answer, cause)
    return check


@lru_cache(256)
def _asks_for_percent(heading: str) -> bool:
    return bool(_PERCENT.search(heading))


def _as_typed(cell: str) -> Iterator[str]:
    """The other answers that would have been saved as this number."""
    if not (number := _DECIMAL.fullmatch(cell.strip())):
        return
    whole, decimals, sign = number[1], number[2] or "", number[3]
    significant, most_places = decimals.rstrip("0"), len(decimals)
    if isinstance(cell, StoredNumber):
        most_places += _MOST_LOST_ZEROS
        if cell.formula:
            yield cell.formula
        if len(significant) >= 12 and not sign:
            yield str(Fraction(cell).limit_denominator())
    for places in range(len(significant), most_places + 1):
        yield f"{whole}.{significant:0<{places}}{sign}" if places else whole + sign
