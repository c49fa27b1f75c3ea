"""A diagram of states, measured, fitted to the slide, and painted for each frame."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import hypot

import networkx as nx

from probtree.figure.formula import Column, FormulaLine, FormulaPart, Styled
from probtree.figure.page import (
    LARGEST_ON_SLIDE,
    MARGIN,
    Drawing,
    slide_size,
    title_block,
)
from probtree.figure.scene import Box, Item, Point, Scene, SceneBranch, SceneNode, Shape
from probtree.figure.shapes import polygon
from probtree.figure.states import plan
from probtree.figure.states.content import END, START, Detail, Marks, StatesContent
from probtree.figure.states.layout import ARROWHEAD, Curve, Size, Sizes, fitted, is_round, is_straight
from probtree.figure.text import Label, measure, wrap
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note
from probtree.figure.tree.notes import noted, set_notes, with_notes
from probtree.figure.tree.styles import RANK, NodeStyle, node_style, strokes, strongest
from probtree.notation import Node, message, plural
from probtree.notation.nodes import side_by_side, spaced
from probtree.solve.states.diagram import Edge

# In ems.
_WIDEST_LABEL = 7
_PADDING = 0.4
_SMALLEST_STATE = 1.75
_RING = 0.15  # between the two outlines of an end

_SIZES = [LARGEST_ON_SLIDE * 0.96 ** (step**1.2) for step in range(36)]  # of the text on a slide, in points
_MOST_POINTS = 32  # of a curve as drawn


class StatesPicture:
    def __init__(self, content: StatesContent, theme: Theme, detail: Detail, is_down: bool) -> None:
        self._content, self._theme, self._detail, self._graph = content, theme, detail, content.diagram.graph
        self._is_down = is_down
        self._texts = {edge: content.label(edge, detail) for edge in content.branches}
        # A chain is wide, and a lattice is tall. So is a fraction.
        has_fractions = any(measure(p, theme).height > theme.size for _, p in self._texts.values())
        is_tall = nx.is_directed_acyclic_graph(self._graph) != is_down
        self._is_stacked = not is_tall and not has_fractions
        # A state that paths also leave has branches on all sides, so it holds its result.
        self._inner_results = [n for n in content.shown_ends if self._graph.out_degree(n)]

    def fit(self, places: plan.Plan, least: float, on_line: bool) -> bool:
        """Places it with the largest text that the slide allows, unless that is under `least` points."""
        content, theme = self._content, self._theme
        start = measure("" if content.state(next(iter(self._graph))) == START else START, theme)
        labels = {edge: self._label(edge, node_style(theme)) for edge in self._texts}
        sizes = Sizes(
            {n: self._state_size(n) for n in self._graph},
            {n: self._result_size(n) for n in content.shown_ends if n not in self._inner_results},
            {edge: (label.width, label.height) for edge, label in labels.items()},
            (start.width, start.height),
            self._is_down,
        )
        if placed := fitted(places, sizes, theme.size, self._rooms(least), on_line):
            self._placed = placed
        return bool(placed)

    def drawing(self, has_results: bool, highlights: int) -> Drawing:
        content, box = self._content, self._placed.box
        names = {number: content.state(number) for number in self._graph}
        sentences: list[Node] = [
            plural("A diagram of {count} state", "A diagram of {count} states", len(names), count=len(names)),
            message("It starts in {state}", state=next(iter(names.values()))),
        ]
        rows: list[list[Node]] = [
            [message("From"), message("Outcome"), message("Probability"), message("To")]
        ]
        for edge, branch in content.branches.items():
            start, outcome, p, end = (
                names[edge[0]],
                content.outcomes(branch),
                content.probability(branch),
                names[edge[1]],
            )
            mark = {"strong": "●", "marked": "○"}.get(self._edge_style(edge, highlights).emphasis, "")
            rows.append([start, outcome, p, end, mark])
            sentences.append(
                message(
                    "From {start}, {outcome} leads to {end} with probability {p}",
                    start=start,
                    outcome=outcome,
                    end=end,
                    p=p,
                )
            )
        for number in content.shown_ends if has_results else ():
            rows.append([names[number], END, result := content.result(number)])
            sentences.append(message("It ends in {state} with {result}", state=names[number], result=result))
        shown = self._notes[: len(self._notes) - len(content.highlights) + highlights]
        notes = [note.moved(box.left, box.bottom) for note in shown]
        return noted(Drawing(self._items(has_results, highlights), sentences, rows), notes)

    def with_graph(self, scene: Scene, has_results: bool, highlights: int) -> Scene:
        content, plain = self._content, self._theme.plain
        nodes = (
            SceneNode(
                _state_id(n),
                plain(content.state(n)),
                plain(content.result(n)) if has_results and n in content.shown_ends else "",
                emphasis=self._state_style(n, highlights)[0].emphasis,
            )
            for n in self._graph
        )
        branches = (
            SceneBranch(
                _branch_id(edge),
                _state_id(edge[0]),
                _state_id(edge[1]),
                plain(spaced(content.outcomes(branch), content.probability(branch), by=": ")),
                self._edge_style(edge, highlights).emphasis,
            )
            for edge, branch in content.branches.items()
        )
        return scene._replace(
            nodes=tuple(nodes), branches=tuple(branches), direction="down" if self._is_down else "right"
        )

    def _rooms(self, least: float) -> Iterator[Size]:
        """What the title and the notes leave of a slide, as the text gets smaller."""
        theme, content, margin = self._theme, self._content, MARGIN * self._theme.size
        captions = content.captions(self._detail)
        for self.text_size in (size for size in _SIZES if size >= least):
            width, height = (
                side * theme.size / self.text_size - 2 * margin for side in slide_size(theme.aspect)
            )
            rows: list[list[FormulaPart]] = []
            for caption in captions:
                if rows and FormulaLine([*rows[-1], caption], theme).width <= width:
                    rows[-1].append(Styled(caption, theme.muted))
                else:
                    rows.append([Styled(caption, theme.muted)])
            notes = [*(Note.line(*row) for row in rows), *(marks.note for marks in content.highlights)]
            self._notes = set_notes(notes, (0, 0), width, theme)
            below = with_notes(Box(0, 0, 0, 0), self._notes)
            if below.width <= width:
                yield (
                    width,
                    height - below.height - title_block(content.title, width, theme)[1].bottom + margin,
                )

    def _items(self, has_results: bool, highlights: int) -> list[Item]:
        theme, placed, em = self._theme, self._placed, self._theme.size
        items = [*self._arrow([placed.start_arrow], node_style(theme))]
        if placed.start.width:
            items += measure(START, theme).at(*placed.start.centre, theme.muted, "middle")
        styles = {edge: self._edge_style(edge, highlights) for edge in self._texts}
        for edge, style in sorted(styles.items(), key=lambda pair: RANK[pair[1].emphasis]):
            items += self._arrow(placed.curves[edge], style, owner := _branch_id(edge))
            if box := placed.labels.get(edge):
                items += self._label(edge, style).at(*box.centre, style.text, "middle", "branch", owner)
        for number, box in placed.states.items():
            (style, marks), owner = self._state_style(number, highlights), _state_id(number)
            is_end = not self._graph.out_degree(number)
            if is_end:
                items.append(_outline(box, style, em)._replace(fill=None, width=em / 16))
            inner = box.grown(-_RING * em) if is_end else box
            items.append(_outline(inner, style, em)._replace(role="node", owner=owner))
            (x, y), room = box.centre, placed.results.get(number)
            if number in self._inner_results:
                height = self._result_size(number)[1] + _PADDING * em
                room = box._replace(top=box.bottom - height - _PADDING * em)
                y -= height / 2
            items += self._name(number).at(x, y, style.text, "middle", "node", owner)
            if has_results and room:
                result = measure(self._content.result(number, marks and marks.ends[number]), theme)
                x = room.left + result.width / 2 if room.left > box.right else room.centre[0]
                colour = style.number if marks else theme.text
                items += result.at(x, room.centre[1], colour, "middle", "result", owner)
        return items

    def _name(self, number: int) -> Label:
        return wrap(self._content.state(number), self._theme, _WIDEST_LABEL * self._theme.size, bold=True)

    def _label(self, edge: Edge, style: NodeStyle) -> Label | FormulaLine | Column:
        theme, (outcomes, p) = self._theme, self._texts[edge]
        words, number = wrap(outcomes, theme, _WIDEST_LABEL * theme.size), Styled(p, style.number)
        if not p:
            return words
        if outcomes and (self._is_stacked or len(words.lines) > 1):
            return Column([words, FormulaLine([number], theme)], theme.size)
        # Without the colon, `2 1/6` would be one number.
        return FormulaLine([outcomes and side_by_side(outcomes, ":"), number], theme)

    def _edge_style(self, edge: Edge, highlights: int) -> NodeStyle:
        styles = [
            node_style(self._theme, marks.edges.get(edge, "faded"), series)
            for series, marks in enumerate(self._content.highlights[:highlights])
        ]
        return strongest(styles or [node_style(self._theme)], self._theme)

    def _state_style(self, number: int, highlights: int) -> tuple[NodeStyle, Marks | None]:
        """With the first highlight that has paths which end here. Only those states are filled."""
        for series, marks in enumerate(self._content.highlights[:highlights]):
            if number in marks.ends:
                return node_style(self._theme, "strong", series), marks
        edges = [*self._graph.in_edges(number), *self._graph.out_edges(number)]
        style = max((self._edge_style(edge, highlights) for edge in edges), key=lambda s: RANK[s.emphasis])
        if style.emphasis == "strong":
            style = style._replace(fill=self._theme.paper, border_width=style.border_width * 0.6)
        return style._replace(border=style.line), None

    def _state_size(self, number: int) -> Size:
        name, em = self._name(number), self._theme.size
        width, height, ring = name.width, name.height, 0 if self._graph.out_degree(number) else 2 * _RING * em
        if number in self._inner_results:
            result = self._result_size(number)
            width, height = max(width, result[0]), height + _PADDING * em + result[1]
        elif width < 2 * em:
            diameter = max(_SMALLEST_STATE * em, hypot(width, height) + _PADDING * em) + ring
            return diameter, diameter
        return width + 2 * _PADDING * em + ring, height + 2 * _PADDING * em + ring

    def _result_size(self, number: int) -> Size:
        """Room for the result of any frame."""
        parts = [None, *(marks.ends.get(number) for marks in self._content.highlights)]
        labels = [measure(self._content.result(number, part), self._theme) for part in parts]
        return max(label.width for label in labels), max(label.height for label in labels)

    def _arrow(self, pieces: Sequence[Curve], style: NodeStyle, owner: str = "") -> Iterator[Item]:
        length, half_width = (ems * self._theme.size for ems in ARROWHEAD)
        *before, (first, *shaft, tip) = pieces
        shaft = [first, *(point for point in shaft if abs(point - tip) > length)]
        back = (shaft[-1] - tip) / abs(shaft[-1] - tip)
        base, wing = tip + back * length, back * 1j * half_width
        style = style._replace(line_width=min(style.line_width, self._theme.size / 7))
        drawn = (_points(_thinned(piece)) for piece in (*before, [*shaft, base]))
        yield from strokes(drawn, style, self._theme.size, owner)
        yield polygon(_points([tip, base + wing, base - wing]), style.line)


def _thinned(curve: Curve) -> Curve:
    step = len(curve) if is_straight(curve) else 1 + len(curve) // _MOST_POINTS
    return [*curve[:-1:step], curve[-1]]


def _points(curve: Curve) -> tuple[Point, ...]:
    return tuple((point.real, point.imag) for point in curve)


def _outline(box: Box, style: NodeStyle, em: float) -> Shape:
    circle = Shape("ellipse", box, style.fill, style.border, style.border_width, style.dash)
    return circle if is_round(box) else circle._replace(kind="rect", radius=0.4 * em)


def _state_id(number: int) -> str:
    return f"s{number}"


def _branch_id(edge: Edge) -> str:
    return f"b{edge[0]}x{edge[1]}"
