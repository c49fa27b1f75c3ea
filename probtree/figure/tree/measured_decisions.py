"""A decision tree, measured: names and numbers stand on its branches, and a value by each square and circle."""

from __future__ import annotations

from probtree.figure.scene import Box, Item, Line, Point, Shape
from probtree.figure.shapes import polygon
from probtree.figure.text import Label, measure
from probtree.figure.tree.diagram import DiagramNode
from probtree.figure.tree.layout import Placement, Size
from probtree.figure.tree.measured_tree import WIDEST_LABEL, Block, MeasuredTree, NodeText, ruled_heading
from probtree.figure.tree.styles import NodeStyle, fork_colour
from probtree.notation.nodes import ELLIPSIS, spaced

# In ems.
_SIDES = {"decision": 1.1, "chance": 1.2, "leaf": 0.6}
_VALUE_GAP = 0.2
_NUMBER_GAP = 0.6  # between a branch's name and its number
_STRIKE = 0.95  # the room for the two strokes
_LIFT = 0.06  # of an option's name, over a line that may be thick
_STROKE = 0.36  # how far one reaches from the line


class MeasuredDecisions(MeasuredTree):
    def node(self, node: DiagramNode, style: NodeStyle) -> list[Item]:
        theme, em, owner, box = self.theme, self.theme.size, node.id, self._symbol(node)
        text, (x, y) = self._parts[node][0], box.centre
        colour = fork_colour(theme, node.kind)
        colour = theme.faded(colour) if style.emphasis == "faded" else colour
        if node.kind == "leaf":
            left, top, right, bottom = box
            corners = (
                ((x, top), (right, bottom), (left, bottom))
                if self._down
                else ((left, y), (right, top), (right, bottom))
            )
            return [polygon(corners, style.line)._replace(role="node", owner=owner)]
        fill = theme.paper if theme.monochrome else theme.tint(colour, 0.2)
        circle = Shape("ellipse", box, fill, colour, em / 9, role="node", owner=owner)
        items: list[Item] = [circle._replace(kind="rect") if node.kind == "decision" else circle]
        if node.fold:
            dots = measure(ELLIPSIS, theme)
            at = (x, box.bottom + 0.6 * em) if self._down else (box.right + 0.3 * em + dots.width / 2, y)
            items += dots.at(*at, style.text, "middle", "result", owner)
        if text.below and style.is_rolled_back:
            (width, height), gap = self._plate(text.below), _VALUE_GAP * em
            if self._down:
                at = box.left - 2 * gap - width / 2, min(y, box.bottom - height / 2 - 2 * gap)
            else:
                at = min(x, box.right - width / 2), box.top - gap - height / 2
            if isinstance(text.below, Label):  # a plate keeps it from being read on with its branch's number
                plate = Box.centred(at, width, height)
                wash = "#ececec" if theme.monochrome else theme.tint(colour, 0.1)
                items.append(Shape("rect", plate, wash, radius=em / 4, role="node", owner=owner))
            items += text.below.at(*at, colour, "middle", "node", owner)
        return items

    def heading(self, level: int, edge: float) -> list[Item]:
        label, (start, end) = self.headings[level - 1], self.layout.shelf(level)
        if self._down:
            return [
                *label.at(*self.layout.point((start + end) / 2, edge), self.theme.muted, "end", "heading")
            ]
        left, right = (self.layout.point(along, edge)[0] for along in (start, end))
        return ruled_heading(label, left, right, edge, self.theme) if label.width else []

    def leaf_box(self, node: DiagramNode) -> Box:
        box = self._symbol(node)
        return box._replace(right=box.right + 1.3 * self.theme.size * bool(node.fold))

    def _plate(self, value: Block) -> Size:
        pad = self.theme.size * isinstance(value, Label)
        return value.width + 0.4 * pad, value.height + 0.1 * pad

    def _symbol(self, node: DiagramNode) -> Box:
        """At the far end of its column, where its branches start. A leaf ends its own branch."""
        layout, column, side = self.layout, self.placements[node].column, _SIDES[node.kind] * self.theme.size
        along = layout.starts[column] + (layout.lengths[column] - side / 2 if node.children else side / 2)
        if node.fold:
            along += 0 if self._down else self.placements[node].box[0] - side - 1.3 * self.theme.size
        return Box.centred(layout.point(along, self.placements[node].across), side, side)

    def _branch(self, node: DiagramNode) -> tuple[list[tuple[Point, ...]], Point]:
        (points,), centre = super()._branch(node)
        box = self._symbol(node)
        end = (box.centre[0], box.top) if self._down else (box.left, box.centre[1])
        return [(*points[:-1], end)], centre

    def _on_branch(self, node: DiagramNode, centre: Point, style: NodeStyle) -> list[Item]:
        """The name starts the shelf and the number ends it, so that both line up down a level."""
        em, owner, (x, y) = self.theme.size, f"to{node.id}", centre
        (text, number), (width, height) = self._parts[node], self.placements[node].tag
        start, end = self.layout.shelf(node.level)
        start, end = start + 0.3 * em, end - 0.4 * em
        strike = self.layout.point(start + 0.4 * _STRIKE * em, self.placements[node].across)
        if self._down:
            left, top = x - width / 2, y - height / 2 + _STRIKE * em * bool(node.choice)
            name_at = left, top + text.label.height / 2
            number_at = (
                left + (number.width if number else 0),
                y + (height - (number.height if number else 0)) / 2,
            )
        else:
            left, right = (self.layout.point(along, 0)[0] for along in (start, end))
            is_stacked = bool(number and number.height > 1.5 * em)
            foot = y + height / 2 - _LIFT * em * bool(node.choice)
            name_at = (
                left + _STRIKE * em * bool(node.choice),
                y if is_stacked else foot - text.label.height / 2,
            )
            number_at = right, y if is_stacked or not number else foot - text.label.lines[-1].height / 2
        is_struck = style.is_chosen and node.choice == "struck"
        colour = self.theme.muted if is_struck and style.emphasis == "plain" else style.text
        items: list[Item] = [*text.label.at(*name_at, colour, "start", "branch", owner)]
        if number:
            items += number.at(*number_at, self._number_colour(node, style), "end", "branch", owner)
        return items + (self._strokes(strike, style, owner) if is_struck else [])

    def _strokes(self, at: Point, style: NodeStyle, owner: str) -> list[Item]:
        em, (x, y) = self.theme.size, at
        colour = self.theme.faded(self.theme.wrong) if style.emphasis == "faded" else self.theme.wrong
        items: list[Item] = []
        for shift in (-0.14 * em, 0.14 * em):
            ends = [(shift + side * 0.13 * em, -side * _STROKE * em) for side in (-1, 1)]
            points = tuple((x + b, y + a) if self._down else (x + a, y + b) for a, b in ends)
            items.append(Line(points, colour, em / 9, role="branch", owner=owner))
        return items

    def _node_text(self, node: DiagramNode) -> NodeText:
        """Its `size` is that of the symbol, with room along the tree for the value."""
        em, side = self.theme.size, _SIDES[node.kind] * self.theme.size
        label = self._wrapped(
            spaced(node.label, node.paid), WIDEST_LABEL[self._down] + 4, max(self._label_width, 3.5) + 2
        )
        value = node.below and self._block(node.below, bold=True)
        width, height = self._plate(value) if value else (0, 0)
        width += 0.2 * em * bool(node.parent)
        dots = 1.3 * em * bool(node.fold)
        size = (
            (side, max(side, height + 2 * _VALUE_GAP * em) + dots)
            if self._down
            else (max(side, width) + dots, side)
        )
        return NodeText(None, label, value, size)

    def _placement(self, node: DiagramNode, margin: float, room: float) -> Placement:
        em, (text, number) = self.theme.size, self._parts[node]
        placement = Placement(
            self.placements[node.parent] if node.parent else None,
            node.level,
            text.size,
            self._tag_size(node, text.label, number) if node.parent else (0, 0),
            min(margin, 0.15 * em),
            room,
        )
        # A fork stands where its branches start, even if the path skips a stage on the way.
        placement.column = node.children[0].level - 1 if node.children else node.level
        if text.below and self._down:
            placement.before = text.below.width + 1.6 * em
        elif text.below:
            placement.reach = text.size[1] / 2 + text.below.height + (_VALUE_GAP + 0.55) * em
            placement.last = text.size[1] / 2 * bool(node.fold)
        return placement

    def _tag_size(self, node: DiagramNode, name: Label, number: Block | None) -> Size:
        em = self.theme.size
        strike = _STRIKE * em * bool(node.choice)
        width, height = (number.width, number.height) if number else (0, 0)
        if self._down:
            return max(name.width, width) + 0.5 * em, strike + name.height + height + 0.2 * em * bool(number)
        return strike + name.width + width + _NUMBER_GAP * em * bool(number), max(name.height, height)
