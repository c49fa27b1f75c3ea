"""A diagram laid out once on its page, and painted for each frame."""

from __future__ import annotations

from probtree.figure.page import MARGIN, alt_text, largest, page_size, size_on_slide, slide_scale, title_block
from probtree.figure.scene import Box, Item, Scene
from probtree.figure.theme import Theme
from probtree.figure.tree.describe import described, spoken
from probtree.figure.tree.diagram import Diagram, DiagramNode
from probtree.figure.tree.layout import LayoutSettings
from probtree.figure.tree.measured_decisions import MeasuredDecisions
from probtree.figure.tree.measured_tree import Arrangement, MeasuredTree
from probtree.figure.tree.notes import MeasuredNote, settings, with_notes
from probtree.figure.tree.results import Results
from probtree.figure.tree.styles import FrameExtent, node_styles, rolled_back
from probtree.notation import label, plain


class TreePicture:
    """Making one only measures it, so that arrangements can be compared. `frames` places and paints it."""

    def __init__(self, diagram: Diagram, theme: Theme, down: bool, arrangement: Arrangement) -> None:
        self.diagram, self.theme, self.down, self.arrangement = diagram, theme, down, arrangement
        self.results = Results(diagram, theme, down, arrangement)
        em, (spacing, label_width, _, spread, stretch) = theme.size, arrangement
        style = LayoutSettings(em, down, False, bool(diagram.mirror), spacing, spread * em, stretch * em)
        self.mirror = diagram.mirror and MeasuredTree(diagram.mirror, theme, style, label_width)
        room = self.results.room + self._room_for_mirror()
        measured = MeasuredDecisions if diagram.has_decisions else MeasuredTree
        style = style._replace(names_on_branches=diagram.has_decisions)
        self.tree: MeasuredTree = measured(diagram, theme, style, label_width, room)
        self._measure()

    @property
    def is_too_wide(self) -> bool:
        """Whether its width, more than its height, keeps its text small."""
        return self.size[0] > 0.9 * self.theme.aspect * self.size[1]

    def frames(self, extents: list[FrameExtent]) -> tuple[Scene, ...]:
        self._place()
        return tuple(map(self._frame, extents))

    def _frame(self, extent: FrameExtent) -> Scene:
        diagram, tree, meets = self.diagram, self.tree, self.diagram.meets or {}
        styles = node_styles(diagram, extent.highlights, self.theme)
        if diagram.has_decisions:
            styles = rolled_back(styles, extent.unrolled, self.theme)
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
        has_notes = extent.results and not extent.unrolled
        notes = self._notes[: len(diagram.notes) + extent.highlights] if has_notes else []
        if extent.results:
            items += self.results.items(tree, self._results_start, self._edge, styles, extent.highlights)
        items += [item for note in notes for item in note.items]
        headings, shown = list(filter(None, diagram.headings[: extent.levels])), nodes + mirrored
        lines = [line for note in notes for line in note.lines]
        sentences = [
            *spoken(shown, meets, styles, headings or [""], extent.results),
            *(line.spoken for line in lines),
        ]
        return Scene(
            *self.size,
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

    def _measure(self) -> None:
        theme, em, layout, mirror = self.theme, self.theme.size, self.tree.layout, self.mirror
        self._results_start = layout.length + layout.overhangs[-1] + self.results.gap
        length, breadth = self._results_start + self.results.length + self.results.overhang, layout.breadth
        headings = self.tree.headings + self.results.headings
        if mirror:
            length = layout.length + mirror.layout.starts[-1]
            breadth = max(breadth + self._room_for_mirror() * self.down, mirror.layout.breadth)
            headings += mirror.headings
        self._length, self._breadth = length, breadth
        self._header = max(text.width if self.down else text.height + 0.3 * em for text in headings)
        self._clear = em * (1 if self.down else 0.1)
        across = self._header + self._clear + breadth
        tree, title = Box(0, 0, *((across, length) if self.down else (length, across))), self.diagram.title
        notes = (*self.diagram.notes, *(highlight.note for highlight in self.diagram.highlights))
        self._notes = largest(
            settings([MeasuredNote.of(note, theme) for note in notes], tree, theme),
            lambda notes: size_on_slide(with_notes(tree, notes), title, theme),
        )
        self._drawing = with_notes(tree, self._notes)
        self.size = page_size(self._drawing, title, theme)
        self.text_size = em * slide_scale(*self.size, theme.aspect)

    def _place(self) -> None:
        layout, mirror, margin = self.tree.layout, self.mirror, MARGIN * self.theme.size
        self._title, room = title_block(self.diagram.title, self._drawing.width, self.theme)
        self._notes = [note.moved(margin, room.bottom) for note in self._notes]
        along, across = (room.bottom, margin) if self.down else (margin, room.bottom)
        self._edge = across + self._header
        lowest = self._edge + self._clear
        layout.place(along, lowest + (self._breadth - layout.breadth) / 2)
        if mirror:
            root = layout.placements[0].across - mirror.layout.placements[0].before
            highest = lowest + self._breadth - mirror.layout.breadth
            mirror.layout.place(along + self._length, min(max(root, lowest), highest), True)
            for twin, leaf in (self.diagram.meets or {}).items():
                mirror.placements[twin].across = self.tree.placements[leaf].across
