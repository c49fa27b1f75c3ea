"""A diagram laid out once on its page, and painted for each frame."""

from __future__ import annotations

from math import ceil

from probtree.figure.maths import plain
from probtree.figure.page import MARGIN, title_block
from probtree.figure.scene import Item, Scene
from probtree.figure.theme import Theme
from probtree.figure.tree.describe import described
from probtree.figure.tree.diagram import Diagram, Twig
from probtree.figure.tree.layout import Style
from probtree.figure.tree.measured_tree import Half
from probtree.figure.tree.notes import set_notes
from probtree.figure.tree.results import Results
from probtree.figure.tree.styles import Reveal, pens

# In ems.
_TALL = 24
_SLIDE_WIDTH = 66  # what fits a 16:9 slide, between its margins, with text of 14 pt


class Picture:
    def __init__(self, diagram: Diagram, theme: Theme, down: bool) -> None:
        self.diagram, self.theme, self.down = diagram, theme, down
        self.results = Results(diagram, theme, down)
        style = Style(theme.size, down, shelve_last=bool(diagram.mirror))
        self.mirror = diagram.mirror and Half(diagram.mirror, theme, style)
        self.tree = Half(diagram, theme, style, self.results.room + self._room_for_mirror())
        self._lay_out()

    def frame(self, reveal: Reveal) -> Scene:
        diagram, tree, meets = self.diagram, self.tree, self.diagram.meets or {}
        pen_of = pens(diagram, reveal.highlights, self.theme)
        items = list(self._title)
        for level in range(1, reveal.levels + 1):
            items += tree.heading(level, self._edge)
        twigs = [twig for twig in diagram.twigs if twig.level <= reveal.levels]
        mirrored = self._mirrored(reveal.mirror_levels, items)
        items += tree.branches(twigs, pen_of)
        if self.mirror:
            items += self.mirror.branches(mirrored, pen_of)
            items += [item for t in mirrored if t not in meets for item in self.mirror.node(t, pen_of[t])]
        for twig in twigs:
            items += tree.node(twig, pen_of[twig])
        notes = self._notes[: len(diagram.notes) + reveal.highlights] if reveal.results else []
        if reveal.results:
            items += self.results.items(tree, self._results_start, self._edge, pen_of, reveal.highlights)
        items += [item for note in notes for item in note.items]
        scene = Scene(
            *self._size,
            tuple(items),
            self.theme.background,
            plain(diagram.title),
            headings=tuple(plain(heading) for heading in diagram.headings[: reveal.levels] if heading),
            notes=tuple(line for note in notes for line in note.lines),
            direction="down" if self.down else "right",
        )
        return described(scene, twigs + mirrored, meets, pen_of, reveal.results)

    def _mirrored(self, levels: int, items: list[Item]) -> list[Twig]:
        """The twigs of a double tree's other half down to some level; their headings join `items`."""
        if not (self.mirror and levels):
            return []
        for level in range(1, min(levels + 1, len(self.mirror.headings))):
            items += self.mirror.heading(level, self._edge)
        return [twig for twig in self.mirror.diagram.twigs if twig.level <= levels]

    def _room_for_mirror(self) -> float:
        """The other half's last numbers stand beside this half's leaves."""
        if not self.mirror:
            return 0
        tags = (self.mirror.spots[leaf].tag for leaf in self.mirror.diagram.leaves)
        return max(tag[0 if self.down else 1] for tag in tags) + 0.9 * self.theme.size

    def _lay_out(self) -> None:
        em, plan, mirror = self.theme.size, self.tree.plan, self.mirror
        margin = MARGIN * em
        self._results_start = plan.length + plan.overhangs[-1] + self.results.gap
        slide = max(_SLIDE_WIDTH * em, plan.breadth * 16 / 9)
        self.results = self.results.within(slide - self._results_start)
        length, breadth = self._results_start + self.results.length, plan.breadth
        headings = self.tree.headings + self.results.headings
        if mirror:
            length = plan.length + mirror.plan.starts[-1]
            breadth = max(breadth + self._room_for_mirror() * self.down, mirror.plan.breadth)
            headings += mirror.headings
        header = max(label.width if self.down else label.height + 0.4 * em for label in headings)
        clear = em * (1 if self.down else 0.4)
        width, height = (
            (header + clear + breadth, length) if self.down else (length, header + clear + breadth)
        )

        self._title, room = title_block(self.diagram.title, width, self.theme)
        along, across = (room.bottom, margin) if self.down else (margin, room.bottom)
        self._edge = across + header
        plan.place(along, self._edge + clear + (breadth - plan.breadth) / 2)
        if mirror:
            root = plan.spots[0].across - mirror.plan.spots[0].before
            lowest = self._edge + clear
            mirror.plan.place(
                along + length, min(max(root, lowest), lowest + breadth - mirror.plan.breadth), True
            )
            for twin, leaf in (self.diagram.meets or {}).items():
                mirror.spots[twin].across = self.tree.spots[leaf].across

        bottom = room.bottom + height
        # Under a tall tree, width is cheaper than height.
        note_room = max(width, _SLIDE_WIDTH * em) if height > _TALL * em else width
        notes = (*self.diagram.notes, *(highlight.note for highlight in self.diagram.highlights))
        self._notes = set_notes(notes, (margin, bottom), note_room, self.theme)
        right = max([margin + width, room.right, *(note.right for note in self._notes)])
        self._size = ceil(right + margin), ceil((self._notes[-1].bottom if notes else bottom) + margin)
