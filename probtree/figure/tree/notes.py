"""The working under a tree."""

from __future__ import annotations

from probtree.figure.formula import Formula
from probtree.figure.scene import Item
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note

# In ems.
_LINE_GAP = 0.5
_COLUMN_GAP = 2.5


class SetNote:
    """A note's sums with their answer beside them, or under them if `room` is too narrow for that."""

    def __init__(self, note: Note, room: float, theme: Theme) -> None:
        self._colour, em = theme.text, theme.size
        sums, answer = [Formula(terms, theme) for terms in note.sums], Formula(note.answer, theme)
        self.lines = [*sums, answer]
        self._places: list[tuple[float, float]] = []
        bottom = 0.0
        for line in self.lines:
            self._places.append((0.0, bottom + line.height / 2))
            bottom += line.height + _LINE_GAP * em
        beside = max((line.width for line in sums), default=0) + _COLUMN_GAP * em
        if sums and beside + answer.width <= room:
            sums_height = bottom - answer.height - 2 * _LINE_GAP * em
            drop = max(0, answer.height - sums_height) / 2
            self._places = [*((x, y + drop) for x, y in self._places[:-1]), (beside, drop + sums_height / 2)]
        placed = list(zip(self.lines, self._places, strict=True))
        self.width = max(x + line.width for line, (x, _) in placed)
        self.height = max(y + line.height / 2 for line, (_, y) in placed)

    def at(self, left: float, top: float) -> list[Item]:
        placed = zip(self.lines, self._places, strict=True)
        return [
            item for line, (x, y) in placed for item in line.at(left + x, top + y, self._colour, role="note")
        ]
