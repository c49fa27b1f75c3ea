"""The working of a figure, set under it or beside it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from probtree.figure.formula import FormulaLine
from probtree.figure.page import Drawing
from probtree.figure.scene import Box, Item, Point
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note

# In ems.
_NOTE_GAP = 0.45
_LINE_GAP = 0.25
_COLUMN_GAP = 1.8

_PlacedLine = tuple[FormulaLine, float, float]  # with its left end and its middle


class MeasuredNote(NamedTuple):
    sums: list[FormulaLine]
    answers: list[FormulaLine]

    @classmethod
    def of(cls, note: Note, theme: Theme) -> MeasuredNote:
        return cls(*([FormulaLine(parts, theme) for parts in lines] for lines in note))


class SetNote(NamedTuple):
    """A note in its place."""

    placed: list[_PlacedLine]
    colour: str
    lines: list[FormulaLine]  # unbroken

    @property
    def items(self) -> list[Item]:
        return [item for line, x, y in self.placed for item in line.at(x, y, self.colour, role="note")]

    @property
    def right(self) -> float:
        return max(x + line.width for line, x, _ in self.placed)

    @property
    def bottom(self) -> float:
        return max(y + line.height / 2 for line, _, y in self.placed)

    def moved(self, dx: float, dy: float) -> SetNote:
        return self._replace(placed=[(line, x + dx, y + dy) for line, x, y in self.placed])


def set_notes(notes: Iterable[Note], corner: Point, room: float, theme: Theme) -> list[SetNote]:
    """One under another, below `corner`. `room` is the width that they try to keep to."""
    return _below([MeasuredNote.of(note, theme) for note in notes], corner, room, theme)


def settings(notes: Sequence[MeasuredNote], picture: Box, theme: Theme) -> Iterator[list[SetNote]]:
    """The ways to set the notes, the plainest first: under the picture in long rows or in broken ones, then beside it."""
    corner = picture.left, picture.bottom
    yield _below(notes, corner, picture.width, theme)
    if not notes:
        return
    for room in (1.15 * picture.width, theme.aspect * (picture.height + 6 * theme.size), inf):
        yield _below(notes, corner, max(room, picture.width), theme)
    yield _below(notes, corner, picture.width, theme, is_broken=True)
    left = picture.right + _COLUMN_GAP * theme.size
    room = theme.aspect * (picture.height + 3 * theme.size) - (left - picture.left)
    column = _below(notes, (left, picture.top), room, theme, is_broken=True)
    yield [note.moved(0, max(0, picture.bottom - column[-1].bottom) / 2) for note in column]


def with_notes(picture: Box, notes: Sequence[SetNote]) -> Box:
    right = max([picture.right, *(note.right for note in notes)])
    return Box(picture.left, picture.top, right, max([picture.bottom, *(note.bottom for note in notes)]))


def noted(drawing: Drawing, notes: Sequence[SetNote]) -> Drawing:
    lines = [line for note in notes for line in note.lines]
    return Drawing(
        [*drawing.items, *(item for note in notes for item in note.items)],
        [*drawing.sentences, *(line.spoken for line in lines)],
        drawing.rows,
        [line.text for line in lines],
    )


def _below(
    notes: Iterable[MeasuredNote], corner: Point, room: float, theme: Theme, is_broken: bool = False
) -> list[SetNote]:
    found: list[SetNote] = []
    left, top = corner
    for note in notes:
        lines = [*note.sums, *note.answers]
        if is_broken:
            parts = [part for line in lines for part in line.broken(room)]
            placed = _column(parts, 2 * _LINE_GAP * theme.size)[0]
        else:
            placed = _placed(note, room, theme)
        found.append(SetNote(placed, theme.text, lines).moved(left, top + _NOTE_GAP * theme.size))
        top = found[-1].bottom
    return found


def _placed(note: MeasuredNote, room: float, theme: Theme) -> list[_PlacedLine]:
    """One answer stands beside the sums if there is room. Otherwise the answers stand under them, in columns."""
    line_gap, column_gap = _LINE_GAP * theme.size, _COLUMN_GAP * theme.size
    sums, answers = note
    width, height = max(line.width for line in answers), max(line.height for line in answers)
    beside = max((line.width for line in sums), default=0) + column_gap
    is_single = bool(sums) and len(answers) == 1
    in_one_row = sum(line.width + column_gap for line in sums)
    # Stacked fractions make each row twice as tall, so such sums share one where they can.
    is_tall = any(line.height > 1.5 * theme.size for line in sums)
    if is_single and is_tall and in_one_row + width <= room:
        return _row([*sums, *answers], column_gap)
    if is_single and beside + width <= room:
        column, bottom = _column(sums, line_gap)
        drop = max(0, height - bottom) / 2
        return [*((line, x, y + drop) for line, x, y in column), (answers[0], beside, drop + bottom / 2)]
    if is_tall and in_one_row - column_gap <= room:
        placed, bottom = _row(sums, column_gap), max(line.height for line in sums)
    else:
        placed, bottom = _column(sums, line_gap)
    columns = int(min(len(answers), max(1, (room + column_gap) / (width + column_gap))))
    for index, line in enumerate(answers):
        row, place = divmod(index, columns)
        top = bottom + line_gap + row * (height + line_gap)
        placed.append((line, place * (width + column_gap), top + height / 2))
    return placed


def _row(lines: Sequence[FormulaLine], gap: float) -> list[_PlacedLine]:
    placed, left, middle = [], 0.0, max(line.height for line in lines) / 2
    for line in lines:
        placed.append((line, left, middle))
        left += line.width + gap
    return placed


def _column(lines: Sequence[FormulaLine], gap: float) -> tuple[list[_PlacedLine], float]:
    """The lines, and where the last ends."""
    placed, top = [], 0.0
    for line in lines:
        placed.append((line, 0.0, top + line.height / 2))
        top += line.height + gap
    return placed, top - gap
