"""The working under a tree."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from probtree.figure.formula import FormulaLine
from probtree.figure.scene import Item, Point
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note

# In ems.
_NOTE_GAP = 1.0
_LINE_GAP = 0.5
_COLUMN_GAP = 2.5


class SetNote(NamedTuple):
    """A note in its place, with its lines."""

    items: list[Item]
    lines: list[FormulaLine]
    right: float
    bottom: float


def set_notes(notes: Iterable[Note], corner: Point, room: float, theme: Theme) -> list[SetNote]:
    """One under another, below `corner`. `room` is the width that they try to keep to."""
    found: list[SetNote] = []
    left, top = corner
    for note in notes:
        top += _NOTE_GAP * theme.size
        placed = [(line, left + x, top + y) for line, x, y in _placed(note, room, theme)]
        items = [item for line, x, y in placed for item in line.at(x, y, theme.text, role="note")]
        top = max(y + line.height / 2 for line, _, y in placed)
        right = max(x + line.width for line, x, _ in placed)
        found.append(SetNote(items, [line for line, _, _ in placed], right, top))
    return found


def _placed(note: Note, room: float, theme: Theme) -> list[tuple[FormulaLine, float, float]]:
    """Each line with its left end and its middle. One answer stands beside the sums if there is room.

    Otherwise the answers stand under them, in as many columns as fit.
    """
    line_gap, column_gap = _LINE_GAP * theme.size, _COLUMN_GAP * theme.size
    sums, answers = ([FormulaLine(parts, theme) for parts in lines] for lines in note)
    placed, top = [], 0.0
    for line in sums:
        placed.append((line, 0.0, top + line.height / 2))
        top += line.height + line_gap
    width, height = max(line.width for line in answers), max(line.height for line in answers)
    beside = max((line.width for line in sums), default=0) + column_gap
    if sums and len(answers) == 1 and beside + width <= room:
        drop = max(0, height - top + line_gap) / 2
        return [
            *((line, x, y + drop) for line, x, y in placed),
            (answers[0], beside, drop + (top - line_gap) / 2),
        ]
    columns = max(1, int((room + column_gap) // (width + column_gap)))
    for index, line in enumerate(answers):
        row, column = divmod(index, columns)
        placed.append((line, column * (width + column_gap), top + row * (height + line_gap) + height / 2))
    return placed
