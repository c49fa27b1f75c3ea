"""What all views share: their frames, the working under them, and their alt text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from probtree.figure.markup_formula import Styled
from probtree.figure.page import alt_text, bounds, framed
from probtree.figure.scene import Item, Scene
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note
from probtree.figure.tree.notes import set_notes
from probtree.figure.views.grid import Grid

_SLIDE = 16 / 9  # under a tall picture, working may grow this wide before it takes more lines
_MOST_CELLS = 200  # in alt text


class View(Protocol):
    summary: str  # the first sentence of the alt text
    grid: Grid  # its numbers, whether or not they are drawn as a table
    captions: list[str]
    notes: list[Note]  # one for each highlight

    def items(self, step: int, highlights: int) -> list[Item]:
        """The picture up to one of the grid's steps, under its first few highlights."""


def frames(view: View, theme: Theme, title: str, steps: bool) -> tuple[Scene, ...]:
    """The whole view, or its story: each step of its grid, then each highlight. Nothing moves between them."""
    story = [(step, 0) for step in range(1, view.grid.steps + 1)]
    story += [(view.grid.steps, count + 1) for count in range(len(view.notes))]
    # The highlights' markers have their room in the grid, so the plain picture bounds every frame.
    box = bounds(view.items(view.grid.steps, 0))
    captions = [Note.line(Styled(". ".join(view.captions), theme.muted))] * bool(view.captions)
    room = max(box.width, _SLIDE * box.height)
    notes = set_notes((*captions, *view.notes), (box.left, box.bottom), room, theme)
    story = story if steps else story[-1:]
    drawings = [
        [*view.items(step, count), *(item for note in notes[: len(captions) + count] for item in note.items)]
        for step, count in story
    ]
    scenes = []
    for scene, (step, count) in zip(framed(drawings, theme, title), story, strict=True):
        rows = view.grid.rows(step)
        lines = tuple(line for note in notes[: len(captions) + count] for line in note.lines)
        scenes.append(scene._replace(rows=rows, notes=lines, alt=_alt(view, rows, lines)))
    return tuple(scenes)


def _alt(view: View, rows: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    names, *body = rows
    labels, most = view.grid.label_columns, max(1, _MOST_CELLS // len(names))
    sentences = [view.summary]
    for row in body[:most]:
        cells = zip(names[labels:], row[labels:], strict=True)
        numbers = "; ".join(f"{name} {cell}" for name, cell in cells if cell)
        sentences.append(f"{', '.join(filter(None, row[:labels]))}: {numbers}".rstrip(": "))
    if len(body) > most:
        sentences.append(f"{len(body) - most:,} more rows follow")
    return alt_text([*sentences, *notes])
