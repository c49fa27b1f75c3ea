"""A ruled table, measured once and painted for each frame. Its numbers line up on their decimal marks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from probtree.figure.formula import Blank, FormulaLine, Marker
from probtree.figure.scene import Box, Item, Line, Shape
from probtree.figure.text import Label, measure, widest_word, wrap
from probtree.figure.theme import Theme
from probtree.figure.tree.styles import node_style
from probtree.notation import Node
from probtree.notation.equations import unsigned
from probtree.notation.nodes import Equation, Message, side_by_side
from probtree.notation.setting import spans

# In ems.
_PAD = (0.65, 0.4)
_TIGHT_PAD = 0.4
_HEAD_PAD = 0.24
_MARKER = 0.85
_INSET = 0.16  # of a highlighted cell's box
_MARK_ROOM = 1.4  # that box's most height beyond the row's numbers
_WIDEST_LABEL = 13


class Cell(NamedTuple):
    """With no `block`, a cell only keeps `room` for a picture that its view draws."""

    block: Label | FormulaLine | None = None
    node: Node = ""
    kind: Literal["label", "heading", "number"] = "label"
    lead: float = 0.0  # of a number: its width up to the decimal mark
    step: int = 1  # the first that shows it
    span: int = 1
    muted: bool = False
    is_blank: bool = False
    room: tuple[float, float] = (0.0, 0.0)

    @property
    def size(self) -> tuple[float, float]:
        return (self.block.width, self.block.height) if self.block else self.room


def strongest(marks: Sequence[Marker]) -> Marker:
    """A cell's marker is filled if it is in the event asked for, and hollow if only in the evidence."""
    return max(marks, key=lambda mark: mark.filled)


class Cells:
    """Makes the cells of one table."""

    def __init__(self, theme: Theme, key: bool = False) -> None:
        self._theme, self._is_key = theme, key

    def label(self, node: Node, bold: bool = False, ems: float = _WIDEST_LABEL) -> Cell:
        word = min(widest_word(node, self._theme, bold), _WIDEST_LABEL * self._theme.size)
        block = wrap(node, self._theme, max(ems * self._theme.size, word), bold=bold)
        return Cell(block if self._theme.plain(node).strip() else None, node)

    def heading(self, node: Node, bold: bool = True, ems: float = _WIDEST_LABEL) -> Cell:
        return self.label(node, bold, ems)._replace(kind="heading", muted=bold)

    def number(self, number: Equation, step: int = 1, bold: bool = False, blank: bool = False) -> Cell:
        """`number` is an equation's `ending`."""
        theme, node = self._theme, unsigned(number)
        if blank:
            box = FormulaLine([Blank(node if self._is_key else None)], theme)
            return Cell(box, kind="heading", step=step, is_blank=True)
        block = measure(node, theme, bold=bold)
        is_centred = block.height > theme.size or isinstance(node.sides[0].node, Message)  # as `1 in 1000` is
        lead = block.width / 2 if is_centred else measure(self._lead(node), theme, bold=bold).width
        return Cell(block, node, "number", lead, step)

    def _lead(self, number: Equation) -> Node:
        """All before the mark that it lines up on: its last equals sign, or else decimal mark, slash or percent sign."""
        *earlier, last = number.sides
        if earlier and last.relation == "=":
            return side_by_side(Equation(tuple(earlier)), " ")
        conventions = self._theme.conventions
        row = spans(number, conventions)
        for mark in (conventions.decimal_mark, "/", "%"):
            for index, span in reversed(list(enumerate(row))):
                if mark in span.text:
                    return side_by_side(*row[:index], span.text.partition(mark)[0])
        return number


class Grid:
    """`head` rows stand over the `body`, whose last row holds the totals. The top left is at 0, 0.

    `names` are the columns', for a terminal; a column that holds only pictures has None.
    """

    def __init__(
        self,
        head: Sequence[Sequence[Cell]],
        body: Sequence[Sequence[Cell]],
        names: Sequence[Node | None],
        label_columns: int,
        theme: Theme,
        markers: int = 0,
        shades_last_column: bool = False,
        is_tight: bool = False,
    ) -> None:
        self._head, self._body, self._names, self._theme = head, body, names, theme
        self.label_columns, self._shades_last_column = label_columns, shades_last_column
        self.steps = max(cell.step for row in body for cell in row)
        em = theme.size
        self._pad = (_TIGHT_PAD if is_tight else _PAD[0]) * em
        self._markers = markers * _MARKER * em
        self._leads, self._tails, widths = [], [], []
        for column in zip(*body, strict=True):
            numbers = [cell for cell in column if cell.kind == "number"]
            self._leads.append(max((cell.lead for cell in numbers), default=0))
            self._tails.append(max((cell.size[0] - cell.lead for cell in numbers), default=0))
            widest = max(self._leads[-1] + self._tails[-1], *(cell.size[0] for cell in column))
            widths.append(widest + 2 * self._markers * any(cell.kind != "label" for cell in column))
        widths = [width + 2 * self._pad for width in widths]
        for index, cell in sorted((pair for row in head for pair in enumerate(row)), key=lambda p: p[1].span):
            lack = cell.size[0] + 2 * self._pad - sum(widths[index : index + cell.span])
            for spanned in range(index, index + cell.span):
                widths[spanned] += max(0, lack) / cell.span
        heights = [max(cell.size[1] for cell in row) + 2 * _HEAD_PAD * em for row in head]
        heights[-1] += _HEAD_PAD * em
        heights += [max(cell.size[1] for cell in row) + 2 * _PAD[1] * em for row in body]
        self._xs, self._ys = list(accumulate(widths, initial=0.0)), list(accumulate(heights, initial=0.0))
        self.width, self.height = self._xs[-1], self._ys[-1]

    def box(self, row: int, column: int) -> Box:
        """Rows count from the body's first, so that the head's last is -1."""
        row += len(self._head)
        return Box(self._xs[column], self._ys[row], self._xs[column + 1], self._ys[row + 1])

    def rows(self, step: int, blank: Node) -> list[list[Node]]:
        """The names and the body without its pictures, with `blank` for each box."""
        shown = [index for index, name in enumerate(self._names) if name is not None]
        body = (
            [
                "" if cell.step > step else blank if cell.is_blank else cell.node
                for cell in map(row.__getitem__, shown)
            ]
            for row in self._body
        )
        return [[name for name in self._names if name is not None], *body]

    def items(self, step: int, marks: Mapping[tuple[int, int], Sequence[Marker]]) -> list[Item]:
        items = self._ruling()
        for row, cells in enumerate([*self._head, *self._body], -len(self._head)):
            tallest = max((cell.size[1] for cell in cells if cell.kind != "label"), default=0)
            for column, cell in enumerate(cells):
                if cell.step <= step:
                    height = max(tallest, cell.size[1])
                    items += self._emphasis(height, self.box(row, column), marks.get((row, column), ()))
                    items += self._text(cell, row, column)
        return items

    def _ruling(self) -> list[Item]:
        theme, point = self._theme, self._theme.size / 16
        top, last = self._ys[len(self._head)], len(self._body) - 1
        shaded = [Box(0, self._ys[-2], self.width, self.height)]
        shaded += [Box(self._xs[-2], top, self.width, self.height)] * self._shades_last_column
        items: list[Item] = [Shape("rect", box, theme.box) for box in shaded if not theme.monochrome]
        for row, cells in enumerate(self._body):
            # A rule starts at the first label that is new, which groups the rows that share one.
            first = next((index for index, cell in enumerate(cells) if cell.block), 0)
            start, y = self._xs[min(first, self.label_columns - 1)], self.box(row, 0).top
            colour, width = (theme.line, 1.3 * point) if row in (0, last) else (theme.border, 0.6 * point)
            items.append(Line(((start, y), (self.width, y)), colour, width))
        if self._shades_last_column:
            items.append(Line(((self._xs[-2], top), (self._xs[-2], self.height)), theme.line, 0.6 * point))
        return [*items, Line(((0, self.height), (self.width, self.height)), theme.line, 1.3 * point)]

    def _emphasis(self, height: float, box: Box, marks: Sequence[Marker]) -> list[Item]:
        if not marks:
            return []
        theme, em = self._theme, self._theme.size
        series, is_strong, _ = strongest(marks)
        style = node_style(theme, "strong" if is_strong else "marked", series)
        (_, y), half = box.centre, min(box.height, height + _MARK_ROOM * em) / 2
        inner = box._replace(top=y - half, bottom=y + half).grown(-_INSET * em)
        items: list[Item] = [
            Shape("rect", inner, style.fill, style.border, style.border_width, style.dash, 0.3 * em)
        ]
        for mark in marks if self._markers else ():
            x = box.left + (0.8 + mark.series * _MARKER) * em
            items.append(mark.shape((x, y), theme))
        return items

    def _text(self, cell: Cell, row: int, column: int) -> list[Item]:
        if not cell.block:
            return []
        theme, em, box = self._theme, self._theme.size, self.box(row, column)
        box = box._replace(right=self._xs[column + cell.span])
        colour, (x, y) = theme.muted if cell.muted else theme.text, box.centre
        if row < 0:
            y = box.bottom - cell.block.height / 2 - _HEAD_PAD * em * (2 if row == -1 else 1)
        if cell.kind == "label":
            return [*cell.block.at(box.left + self._pad, y, colour)]
        if cell.kind == "number":
            return [
                *cell.block.at(x + (self._leads[column] - self._tails[column]) / 2 - cell.lead, y, colour)
            ]
        items: list[Item] = [*cell.block.at(x, y, colour, "middle")]
        if cell.span > 1:
            ends = (box.left + 0.4 * em, box.bottom), (box.right - 0.4 * em, box.bottom)
            items.append(Line(ends, theme.border, em / 16))
        return items
