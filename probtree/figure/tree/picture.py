"""A diagram laid out once on its page, and painted for each frame."""

from __future__ import annotations

from math import ceil

from probtree.figure.page import MARGIN, alt_text, title_block
from probtree.figure.scene import Item, Scene
from probtree.figure.theme import Theme
from probtree.figure.tree.describe import described, spoken
from probtree.figure.tree.diagram import Diagram, DiagramNode
from probtree.figure.tree.layout import LayoutSettings
from probtree.figure.tree.measured_tree import MeasuredTree
from probtree.figure.tree.notes import set_notes
from probtree.figure.tree.results import Results
from probtree.figure.tree.styles import FrameExtent, node_styles
from probtree.notation import label, plain

# In ems.
_TALL = 24
_SLIDE_WIDTH = 66  # what fits a 16:9 slide, between its margins, with text of 14 pt


class TreePicture:
    def __init__(self, diagram: Diagram, theme: Theme, down: bool) -> None:
        self.diagram, self.theme, self.down = diagram, theme, down
        self.results = Results(diagram, theme, down)
        style = LayoutSettings(theme.size, down, shelve_last=bool(diagram.mirror))
        self.mirror = diagram.mirror and MeasuredTree(diagram.mirror, theme, style)
        self.tree = MeasuredTree(diagram, theme, style, self.results.room + self._room_for_mirror())
        self._lay_out()

    def frame(self, extent: FrameExtent) -> Scene:
        diagram, tree, meets = self.diagram, self.tree, self.diagram.meets or {}
        styles = node_styles(diagram, extent.highlights, self.theme)
        items = list(self._title)
        for level in range(1, extent.levels + 1):
            items += tree.heading(level, self._edge)
        nodes = [node for node in diagram.nodes if node.level <= extent.levels]
        mirrored = self._mirrored(extent.mirror_levels, items)
        items += tree.branches(nodes, styles)
        if self.mirror:
            items += self.mirror.branches(mirrored, styles)
            items += [item for t in mirrored if t not in meets for item in self.mirror.node(t, styles[t])]
        for node in nodes:
            items += tree.node(node, styles[node])
        notes = self._notes[: len(diagram.notes) + extent.highlights] if extent.results else []
        if extent.results:
            items += self.results.items(tree, self._results_start, self._edge, styles, extent.highlights)
        items += [item for note in notes for item in note.items]
        headings, shown = list(filter(None, diagram.headings[: extent.levels])), nodes + mirrored
        lines = [line for note in notes for line in note.lines]
        sentences = [
            *spoken(shown, meets, headings or [""], extent.results),
            *(line.spoken for line in lines),
        ]
        return Scene(
            *self._size,
            tuple(items),
            self.theme.background,
            plain(label(diagram.title)),
            alt_text(sentences, self.theme),
            *described(shown, meets, styles, extent.results, self.theme),
            headings=tuple(map(self.theme.plain, headings)),
            notes=tuple(line.text for line in lines),
            summary=self.theme.plain(sentences[0]),
            direction="down" if self.down else "right",
        )

    def _mirrored(self, levels: int, items: list[Item]) -> list[DiagramNode]:
        """The nodes of a double tree's other half down to some level; their headings join `items`."""
        if not (self.mirror and levels):
            return []
        for level in range(1, min(levels + 1, len(self.mirror.headings))):
            items += self.mirror.heading(level, self._edge)
        return [node for node in self.mirror.diagram.nodes if node.level <= levels]

    def _room_for_mirror(self) -> float:
        """The other half's last numbers stand beside this half's leaves."""
        if not self.mirror:
            return 0
        tags = (self.mirror.placements[leaf].tag for leaf in self.mirror.diagram.leaves)
        return max(tag[0 if self.down else 1] for tag in tags) + 0.9 * self.theme.size

    def _lay_out(self) -> None:
        em, layout, mirror = self.theme.size, self.tree.layout, self.mirror
        margin = MARGIN * em
        self._results_start = layout.length + layout.overhangs[-1] + self.results.gap
        slide = max(_SLIDE_WIDTH * em, layout.breadth * 16 / 9)
        self.results = self.results.within(slide - self._results_start)
        length, breadth = self._results_start + self.results.length, layout.breadth
        headings = self.tree.headings + self.results.headings
        if mirror:
            length = layout.length + mirror.layout.starts[-1]
            breadth = max(breadth + self._room_for_mirror() * self.down, mirror.layout.breadth)
            headings += mirror.headings
        header = max(text.width if self.down else text.height + 0.4 * em for text in headings)
        clear = em * (1 if self.down else 0.4)
        width, height = (
            (header + clear + breadth, length) if self.down else (length, header + clear + breadth)
        )

        self._title, room = title_block(self.diagram.title, width, self.theme)
        along, across = (room.bottom, margin) if self.down else (margin, room.bottom)
        self._edge = across + header
        layout.place(along, self._edge + clear + (breadth - layout.breadth) / 2)
        if mirror:
            root = layout.placements[0].across - mirror.layout.placements[0].before
            lowest = self._edge + clear
            mirror.layout.place(
                along + length, min(max(root, lowest), lowest + breadth - mirror.layout.breadth), True
            )
            for twin, leaf in (self.diagram.meets or {}).items():
                mirror.placements[twin].across = self.tree.placements[leaf].across

        bottom = room.bottom + height
        # Under a tall tree, width is cheaper than height.
        note_room = max(width, _SLIDE_WIDTH * em) if height > _TALL * em else width
        notes = (*self.diagram.notes, *(highlight.note for highlight in self.diagram.highlights))
        self._notes = set_notes(notes, (margin, bottom), note_room, self.theme)
        right = max([margin + width, room.right, *(note.right for note in self._notes)])
        self._size = ceil(right + margin), ceil((self._notes[-1].bottom if notes else bottom) + margin)
