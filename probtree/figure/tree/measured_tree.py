"""One tree with its headings, measured and planned. A double tree has two."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.figure.markup_formula import BLANK_SIZE, Formula, Styled, Term
from probtree.figure.scene import Box, Dash, Item, Line, Shape
from probtree.figure.text import Label, measure, wrap
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Diagram, Twig, Value
from probtree.figure.tree.layout import Plan, Size, Spot, Style
from probtree.figure.tree.styles import RANK, Pen, derived_colour

Block = Label | Formula

MOST_LINES = 200_000

# In ems.
_PAD = (0.7, 0.42)
_SYMBOL_GAP = 0.55
_LINE_GAP = 0.25
_DOT = 0.5
_WIDEST_LABEL = {False: 12, True: 7}  # by whether the tree grows down
_WIDEST_HEADING = 11


class Face(NamedTuple):
    """The text in a node, and the size of its box."""

    symbol: Label | None
    label: Label
    below: Block | None
    size: Size


class Half:
    def __init__(self, diagram: Diagram, theme: Theme, style: Style, room: float = 0) -> None:
        """`room` is the least that each leaf takes across the tree."""
        self.diagram, self.theme = diagram, theme
        em, twigs = theme.size, diagram.twigs
        headings = [*diagram.headings[:-1], diagram.result_heading] if diagram.mirror else diagram.headings
        self.headings = [wrap(heading, em, _WIDEST_HEADING * em, bold=True) for heading in headings]
        self._down = style.down
        self._symbol_widths: dict[int, float] = {}
        for level, symbol in {(twig.level, twig.symbol) for twig in twigs if twig.symbol}:
            width = measure(symbol, em, bold=True).width + _SYMBOL_GAP * em
            self._symbol_widths[level] = max(width, self._symbol_widths.get(level, 0))
        leaves = sum(not twig.children for twig in twigs)
        margin = em * (0.7 if leaves <= 4 else 0.4 if leaves <= 8 else 0.24)
        if any(twig.fold == "aside" for twig in twigs):  # a focused tree is meant to fit a slide
            style, margin = style._replace(compact=True), min(margin, 0.4 * em)
        else:
            style = style._replace(reserve=(BLANK_SIZE[0] * em, BLANK_SIZE[1] * em))
        self._parts: dict[Twig, tuple[Face, Block | None]] = {}
        self.spots: dict[Twig, Spot] = {}
        faces: dict[object, Face] = {}
        for twig in twigs:
            likeness = twig.level, twig.label, twig.symbol, twig.below, twig.fold
            face = faces.get(likeness) or faces.setdefault(likeness, self._face(twig))
            tag = self._tag(twig)
            self._parts[twig] = face, tag
            self.spots[twig] = Spot(
                self.spots[twig.parent] if twig.parent else None,
                twig.level,
                face.size,
                (tag.width, tag.height) if tag else (0, 0),
                0.12 * em if twig.fold == "aside" and not style.down else margin,
                0 if twig.children else room,
            )
        if sum(len(face.label.lines) for face, _ in self._parts.values()) > MOST_LINES:
            hint = "shorten them under 'labels', or draw a part with --depth or --focus"
            raise ProbtreeError(
                f"this tree's labels take more than {MOST_LINES:,} lines, the limit", hint=hint
            )
        self.plan = Plan(list(self.spots.values()), style, [(h.width, h.height) for h in self.headings])

    def branches(self, twigs: list[Twig], pens: Mapping[Twig, Pen]) -> list[Item]:
        """The lines to these twigs, the stronger over the weaker, each followed by its number."""
        items: list[Item] = []
        for twig in sorted(twigs, key=lambda twig: RANK[pens[twig].emphasis]):
            if twig.parent:
                pen, owner, tag = pens[twig], f"to{twig.id}", self._parts[twig][1]
                points, (x, y) = self.plan.branch(self.spots[twig])
                if twig.correction:
                    dash: Dash = "dotted" if twig.correction.follows else "dashed"
                    pen = pen._replace(line=self.theme.wrong, line_width=self.theme.size / 7, dash=dash)
                items.append(Line(points, pen.line, pen.line_width, pen.dash, "branch", owner))
                if tag:
                    is_set_apart = twig.derived and pen.emphasis == "plain"
                    items += tag.at(
                        x,
                        y,
                        derived_colour(self.theme) if is_set_apart else pen.number,
                        "middle",
                        "branch",
                        owner,
                    )
        return items

    def node(self, twig: Twig, pen: Pen) -> list[Item]:
        em, owner, box = self.theme.size, twig.id, self.plan.box(self.spots[twig])
        symbol, label, below, _ = self._parts[twig][0]
        x, y = box.centre
        if not (twig.parent or twig.label or below):
            return [Shape("ellipse", box, self.theme.text, role="node", owner=owner)]
        items: list[Item] = []
        colour = pen.text
        if twig.fold != "aside":
            radius = 0.42 * em
            items.append(
                Shape(
                    "rect", box, pen.fill, pen.border, pen.border_width, pen.dash, radius, (), "node", owner
                )
            )
        elif pen.emphasis == "plain":
            colour = self.theme.muted
        top = y - (below.height + _LINE_GAP * em) / 2 if below and twig.label else y
        if symbol:
            left = box.left + _PAD[0] * em
            items += symbol.at(left, top, colour, "start", "node", owner)
            x = left + self._symbol_widths[twig.level]
            items += label.at(x, top, colour, "start", "node", owner)
        elif twig.fold == "aside" and not self._down:
            items += label.at(box.left + _PAD[0] * em, top, colour, "start", "node", owner)
        else:
            items += label.at(x, top, colour, "middle", "node", owner)
        if below:
            drop = (label.height + _LINE_GAP * em) / 2 if twig.label else 0
            items += below.at(x, y + drop, colour, "start" if symbol else "middle", "node", owner)
        return items

    def heading(self, level: int, edge: float) -> list[Item]:
        """Over the level with its foot at y = `edge`, or beside it with its end at x = `edge`."""
        label, plan = self.headings[level - 1], self.plan
        x, y = plan.point(plan.middle(level), edge)
        if self._down:
            return [*label.at(x, y, self.theme.muted, "end", "heading")]
        half = plan.lengths[level] / 2 + plan.overhangs[level]
        return ruled_heading(label, x - half, x + half, y, self.theme)

    def leaf_box(self, twig: Twig) -> Box:
        """What a leaf covers, which for a stub is only its text."""
        box = self.plan.box(self.spots[twig])
        if twig.fold == "aside" and not twig.below:
            return box._replace(right=box.left + self._parts[twig][0].size[0])
        return box

    def _face(self, twig: Twig) -> Face:
        em = self.theme.size
        text = f"{twig.label}\u00a0…" if twig.fold == "more" else twig.label
        label = wrap(text, em, _WIDEST_LABEL[self._down] * em)
        below = twig.below and self._block(twig.below, bold=True)
        if not (twig.parent or twig.label or below):
            return Face(None, label, None, (_DOT * em, _DOT * em))
        symbol = measure(twig.symbol, em, bold=True) if twig.symbol else None
        width = label.width
        height = label.height if twig.label or not below else -_LINE_GAP * em
        if below:
            width, height = max(width, below.width), height + _LINE_GAP * em + below.height
        width += self._symbol_widths[twig.level] if symbol else 0
        pad = 0.06 if twig.fold == "aside" and not self._down else _PAD[1]
        return Face(symbol, label, below, (max(width + 2 * _PAD[0] * em, 2.2 * em), height + 2 * pad * em))

    def _tag(self, twig: Twig) -> Block | None:
        if twig.branch is None:
            return None
        if twig.correction:
            wrong = Styled(f"✗ {twig.correction.written}", self.theme.wrong)
            right: Term = Styled(f"✓ {twig.branch.shown}", self.theme.right, bold=True)
            return Formula([wrong, " ", right], self.theme)
        return self._block(twig.branch, italic=twig.derived)

    def _block(self, value: Value, bold: bool = False, italic: bool = False) -> Block:
        terms = value.terms()
        return (
            Formula(terms, self.theme)
            if value.blank
            else measure(str(terms[0]), self.theme.size, bold, italic)
        )


def ruled_heading(label: Label, left: float, right: float, foot: float, theme: Theme) -> list[Item]:
    """A heading centred on a thin rule at y = `foot`."""
    middle = foot - 0.4 * theme.size - label.height / 2
    rule = Line(((left, foot), (right, foot)), theme.border, theme.size / 16, role="heading")
    return [*label.at((left + right) / 2, middle, theme.muted, "middle", "heading"), rule]
