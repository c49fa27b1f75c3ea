"""What all views share: their frames, the working under them, and their alt text."""

from __future__ import annotations

from typing import Protocol

from probtree.figure.formula import BLANK_TEXT, SPOKEN_BLANK, Styled
from probtree.figure.page import Drawing, bounds, framed, largest, size_on_slide
from probtree.figure.scene import Item, Scene
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note
from probtree.figure.tree.notes import MeasuredNote, noted, settings, with_notes
from probtree.figure.views.grid import Grid
from probtree.notation import Node, message, plural
from probtree.notation.nodes import spaced

_MOST_CELLS = 200  # in alt text


class View(Protocol):
    summary: Node  # the first sentence of the alt text
    grid: Grid  # its numbers, whether or not they are drawn as a table
    captions: list[Node]
    notes: list[Note]  # one for each highlight

    def items(self, step: int, highlights: int) -> list[Item]:
        """The picture up to one of the grid's steps, under its first few highlights."""


def frames(view: View, theme: Theme, title: str, steps: bool) -> tuple[Scene, ...]:
    """The whole view, or a frame for each step of its grid and then each highlight. Nothing moves between them."""
    extents = [(step, 0) for step in range(1, view.grid.steps + 1)]
    extents += [(view.grid.steps, count + 1) for count in range(len(view.notes))]
    # The highlights' markers have their room in the grid, so the plain picture bounds every frame.
    box = bounds(view.items(view.grid.steps, 0))
    captions = [Note.line(Styled(spaced(*view.captions, by=". "), theme.muted))] * bool(view.captions)
    measured = [MeasuredNote.of(note, theme) for note in (*captions, *view.notes)]
    notes = largest(
        settings(measured, box, theme), lambda notes: size_on_slide(with_notes(box, notes), title, theme)
    )
    drawings = [
        noted(
            Drawing(view.items(step, count), _spoken(view, step), view.grid.rows(step, BLANK_TEXT)),
            notes[: len(captions) + count],
        )
        for step, count in (extents if steps else extents[-1:])
    ]
    return framed(drawings, theme, title)


def _spoken(view: View, step: int) -> list[Node]:
    names, *body = view.grid.rows(step, SPOKEN_BLANK)
    labels, most = view.grid.label_columns, max(1, _MOST_CELLS // len(names))
    sentences = [view.summary]
    for row in body[:most]:
        cells = [spaced(name, cell) for name, cell in zip(names[labels:], row[labels:], strict=True) if cell]
        name = spaced(*row[:labels], by=", ")
        sentences.append(
            message("{row}: {cells}", row=name, cells=spaced(*cells, by="; ")) if cells else name
        )
    if (more := len(body) - most) > 0:
        sentences.append(plural("{count} more row follows", "{count} more rows follow", more, count=more))
    return sentences
