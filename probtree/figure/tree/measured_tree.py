"""One tree with its headings, measured and planned. A double tree has two."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import cache
from math import inf
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.figure.formula import FormulaLine, Styled
from probtree.figure.scene import Box, Dash, Item, Line, Point, Shape
from probtree.figure.text import Label, measure, widest_word, wrap
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Diagram, DiagramNode, NumberLabel
from probtree.figure.tree.layout import ROOMY, LayoutSettings, Placement, Size, Spacing, TreeLayout
from probtree.figure.tree.styles import RANK, NodeStyle, derived_colour, strokes
from probtree.notation import Node
from probtree.notation.nodes import (
    ELLIPSIS,
    spaced,
)

Block = Label | FormulaLine

MOST_LINES = 200_000

# In ems.
_SYMBOL_GAP = 0.5
_LINE_GAP = 0.25
_DOT = 0.5
WIDEST_LABEL = {False: 12, True: 7}  # by whether the tree grows down
_WIDEST_HEADING = 12
_UNBROKEN = 3.3  # a label as short as "not A" stays on one line


class Arrangement(NamedTuple):
    """The choices that fit a tree to a slide."""

    spacing: Spacing = ROOMY
    label_width: float = WIDEST_LABEL[False]  # in ems
    without: tuple[int, ...] = ()  # columns of the results
    spread: float = 0  # more ems for each leaf
    stretch: float = 0  # more ems for each branch


class NodeText(NamedTuple):
    """The text in a node, and the size of its box."""

    symbol: Label | None
    label: Label
    below: Block | None
    size: Size


def require_few_lines(diagram: Diagram, theme: Theme, down: bool) -> None:
    """Each distinct label is wrapped once, so this is known before anything is measured."""
    labels, width = Counter(node.label for node in diagram.nodes), WIDEST_LABEL[down] * theme.size
    if sum(times * len(wrap(label, theme, width).lines) for label, times in labels.items()) > MOST_LINES:
        hint = "shorten them under 'labels', or draw a part with --depth or --focus"
        raise ProbtreeError(f"this tree's labels take more than {MOST_LINES:,} lines, the limit", hint=hint)


class MeasuredTree:
    def __init__(
        self, diagram: Diagram, theme: Theme, style: LayoutSettings, label_width: float, room: float = 0
    ) -> None:
        """Labels wrap at `label_width` ems. `room` is the least that each leaf takes across the tree."""
        self.diagram, self.theme = diagram, theme
        em, nodes = theme.size, diagram.nodes
        headings = [*diagram.headings[:-1], diagram.result_heading] if diagram.mirror else diagram.headings
        self._label_width, self._pad = label_width, style.spacing.pad
        self.headings = [
            self._wrapped(heading, _WIDEST_HEADING, label_width + 4, True) for heading in headings
        ]
        self._down, self._block = style.down, cache(self._measured)
        self._symbol_widths: dict[int, float] = {}
        for level, symbol in {(node.level, node.symbol) for node in nodes if node.symbol}:
            width = measure(symbol, theme, bold=True).width + _SYMBOL_GAP * em
            self._symbol_widths[level] = max(width, self._symbol_widths.get(level, 0))
        leaves = sum(not node.children for node in nodes)
        margin = em * style.spacing.margins[(leaves > 4) + (leaves > 8)]
        if any(node.fold == "aside" for node in nodes):  # a focused tree is meant to fit a slide
            style, margin = style._replace(compact=True), min(margin, 0.4 * em)
        self._parts: dict[DiagramNode, tuple[NodeText, Block | None]] = {}
        self.placements: dict[DiagramNode, Placement] = {}
        texts: dict[object, NodeText] = {}
        for node in nodes:
            likeness = node.level, node.label, node.symbol, node.below, node.fold, node.kind, node.paid
            text = texts.get(likeness) or texts.setdefault(likeness, self._node_text(node))
            self._parts[node] = text, self._tag(node)
            self.placements[node] = self._placement(node, margin, 0 if node.children else room)
        self.layout = TreeLayout(
            list(self.placements.values()), style, [(h.width, h.height) for h in self.headings]
        )

    def branches(self, nodes: list[DiagramNode], styles: Mapping[DiagramNode, NodeStyle]) -> list[Item]:
        """The lines to these nodes, the stronger over the weaker, each followed by its number."""
        items: list[Item] = []
        for node in sorted(nodes, key=lambda node: RANK[styles[node].emphasis]):
            if node.parent:
                style, owner = styles[node], f"to{node.id}"
                pieces, centre = self._branch(node)
                if node.correction:
                    dash: Dash = "dotted" if node.correction.follows else "dashed"
                    style = style._replace(line=self.theme.wrong, line_width=self.theme.size / 7, dash=dash)
                items += strokes(pieces, style, self.theme.size, owner)
                items += self._on_branch(node, centre, style)
        return items

    def node(self, node: DiagramNode, style: NodeStyle) -> list[Item]:
        em, owner, box = self.theme.size, node.id, self.layout.box(self.placements[node])
        symbol, label, below, _ = self._parts[node][0]
        x, y = box.centre
        if not (node.parent or node.label or below):
            return [Shape("ellipse", box, self.theme.text, role="node", owner=owner)]
        items: list[Item] = []
        colour = style.text
        if node.fold != "aside":
            radius = 0.42 * em
            items.append(
                Shape(
                    "rect",
                    box,
                    style.fill,
                    style.border,
                    style.border_width,
                    style.dash,
                    radius,
                    (),
                    "node",
                    owner,
                )
            )
        elif style.emphasis == "plain":
            colour = self.theme.muted
        top = y - (below.height + _LINE_GAP * em) / 2 if below and node.label else y
        if symbol:
            left = box.left + self._pad[0] * em
            items += symbol.at(left, top, colour, "start", "node", owner)
            x = left + self._symbol_widths[node.level]
            items += label.at(x, top, colour, "start", "node", owner)
        elif node.fold == "aside" and not self._down:
            items += label.at(box.left + self._pad[0] * em, top, colour, "start", "node", owner)
        else:
            items += label.at(x, top, colour, "middle", "node", owner)
        if below:
            drop = (label.height + _LINE_GAP * em) / 2 if node.label else 0
            items += below.at(x, y + drop, colour, "start" if symbol else "middle", "node", owner)
        return items

    def heading(self, level: int, edge: float) -> list[Item]:
        """Over the level with its foot at y = `edge`, or beside it with its end at x = `edge`."""
        label, layout = self.headings[level - 1], self.layout
        x, y = layout.point(layout.middle(level), edge)
        if self._down:
            return [*label.at(x, y, self.theme.muted, "end", "heading")]
        half = layout.lengths[level] / 2 + layout.overhangs[level]
        return ruled_heading(label, x - half, x + half, y, self.theme)

    def leaf_box(self, node: DiagramNode) -> Box:
        """What a leaf covers, which for a stub is only its text."""
        box = self.layout.box(self.placements[node])
        if node.fold == "aside" and not node.below:
            return box._replace(right=box.left + self._parts[node][0].size[0])
        return box

    def _placement(self, node: DiagramNode, margin: float, room: float) -> Placement:
        text, tag = self._parts[node]
        return Placement(
            self.placements[node.parent] if node.parent else None,
            node.level,
            text.size,
            (tag.width, tag.height) if tag else (0, 0),
            0.12 * self.theme.size if node.fold == "aside" and not self._down else margin,
            room,
        )

    def _branch(self, node: DiagramNode) -> tuple[list[tuple[Point, ...]], Point]:
        return self.layout.branch(self.placements[node])

    def _on_branch(self, node: DiagramNode, centre: Point, style: NodeStyle) -> list[Item]:
        tag = self._parts[node][1]
        return (
            tag.at(*centre, self._number_colour(node, style), "middle", "branch", f"to{node.id}")
            if tag
            else []
        )

    def _number_colour(self, node: DiagramNode, style: NodeStyle) -> str:
        return derived_colour(self.theme) if node.derived and style.emphasis == "plain" else style.number

    def _wrapped(self, text: Node, most: float, wanted: float, bold: bool = False) -> Label:
        """In `wanted` ems if that cuts no word, and never in more than `most`."""
        theme, em = self.theme, self.theme.size
        width = max(max(wanted, _UNBROKEN) * em, widest_word(text, theme, bold)) if wanted < most else inf
        return wrap(text, theme, min(width, most * em), bold=bold)

    def _node_text(self, node: DiagramNode) -> NodeText:
        em = self.theme.size
        name = spaced(node.label, ELLIPSIS, by="\u00a0") if node.fold == "more" else node.label
        label = self._wrapped(name, WIDEST_LABEL[self._down], self._label_width)
        below = node.below and self._block(node.below, bold=True)
        if node.below and not node.parent:  # the population, whose unit may go under it
            below = self._wrapped(node.below.node(), inf, self._label_width, bold=True)
        if not (node.parent or node.label or below):
            return NodeText(None, label, None, (_DOT * em, _DOT * em))
        symbol = measure(node.symbol, self.theme, bold=True) if node.symbol else None
        width = label.width
        height = label.height if node.label or not below else -_LINE_GAP * em
        if below:
            width, height = max(width, below.width), height + _LINE_GAP * em + below.height
        width += self._symbol_widths[node.level] if symbol else 0
        pad = 0.06 if node.fold == "aside" and not self._down else self._pad[1]
        return NodeText(
            symbol, label, below, (max(width + 2 * self._pad[0] * em, 2.2 * em), height + 2 * pad * em)
        )

    def _tag(self, node: DiagramNode) -> Block | None:
        if node.branch is None:
            return None
        if node.correction:
            wrong = Styled(spaced("✗", node.correction.written), self.theme.wrong)
            right = Styled(spaced("✓", node.branch.node()), self.theme.right, bold=True)
            return FormulaLine([wrong, " ", right], self.theme)
        return self._block(node.branch, italic=node.derived)

    def _measured(self, value: NumberLabel, bold: bool = False, italic: bool = False) -> Block:
        if value.blank:
            return FormulaLine(value.parts(), self.theme)
        return measure(value.node(), self.theme, bold=bold, italic=italic)


def ruled_heading(label: Label, left: float, right: float, foot: float, theme: Theme) -> list[Item]:
    """A heading centred on a thin rule at y = `foot`."""
    middle = foot - 0.3 * theme.size - label.height / 2
    rule = Line(((left, foot), (right, foot)), theme.border, theme.size / 16, role="heading")
    return [*label.at((left + right) / 2, middle, theme.muted, "middle", "heading"), rule]
