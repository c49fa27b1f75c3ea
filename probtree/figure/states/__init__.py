"""Diagrams of merged states: what they say (content), where Graphviz puts it (layout), and their frames."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import dist, hypot, isclose

import networkx as nx

from probtree.figure.formula import FormulaPart, Styled
from probtree.figure.options import Options
from probtree.figure.page import alt_text, bounds, framed
from probtree.figure.scene import Box, Item, Line, Point, Scene, SceneBranch, SceneNode, Shape
from probtree.figure.shapes import polygon
from probtree.figure.states.content import END, START, Marks, StatesContent
from probtree.figure.states.layout import Size, Sizes, branch_id, place, state_id
from probtree.figure.text import Label, measure, wrap
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note
from probtree.figure.tree.notes import set_notes
from probtree.figure.tree.styles import RANK, NodeStyle, node_style
from probtree.notation import Node, message, plural
from probtree.notation.nodes import side_by_side, spaced
from probtree.solve import Solver
from probtree.solve.states.diagram import Edge

# In ems.
_WIDEST_LABEL = 8
_PADDING = 0.45
_SMALLEST_STATE = 2.0
_RING = 0.18  # between the two outlines of an end
_ARROWHEAD = (0.6, 0.23)  # its length, and half its width
_GAP = 0.35  # between an outcome and its probability


def draw(solver: Solver, options: Options) -> tuple[Scene, ...]:
    """With `--steps`: the states, the probabilities of the ends, and then each highlight."""
    options.refuse("reverse order given focus depth counts unit blank notation derived", "--view states")
    if options.aspect < 1:
        options = options._replace(direction="down")
    theme = Theme.of(options)
    content = StatesContent(solver, options, theme)
    picture = _Picture(content, theme)
    extents = [(False, 0)] if options.joints else []
    extents += [(options.joints, count) for count in range(len(content.highlights) + 1)]
    extents = extents if options.steps else extents[-1:]
    box = bounds(picture.items(options.joints, len(content.highlights)))
    captions: list[list[FormulaPart]] = [[Styled(caption, theme.muted)] for caption in content.captions()]
    if measure(whole := spaced(*content.captions()), theme).width <= box.width:
        captions = [[Styled(whole, theme.muted)]] if captions else []
    first = [Note([], captions)] if captions else []
    notes = set_notes(
        [*first, *(m.note for m in content.highlights)], (box.left, box.bottom), box.width, theme
    )
    drawings = [
        [
            *picture.items(has_results, count),
            *(item for note in notes[: len(first) + count] for item in note.items),
        ]
        for has_results, count in extents
    ]
    frames = framed(drawings, theme, options.title_for(solver.scenario.title))
    scenes = []
    for frame, (has_results, count) in zip(frames, extents, strict=True):
        lines = [line for note in notes[: len(first) + count] for line in note.lines]
        scene = picture.described(frame, has_results, count, [line.spoken for line in lines])
        scenes.append(scene._replace(notes=tuple(line.text for line in lines), direction=options.direction))
    return tuple(scenes)


class _Picture:
    def __init__(self, content: StatesContent, theme: Theme) -> None:
        self._content, self._theme, em = content, theme, theme.size
        self._graph = graph = content.diagram.graph
        is_lattice = nx.is_directed_acyclic_graph(graph)
        self._branches = content.branches
        self._names = {n: wrap(content.state(n), theme, _WIDEST_LABEL * em, bold=True) for n in graph}
        probabilities = {
            edge: measure("" if content.common_probability else content.probability(branch), theme)
            for edge, branch in self._branches.items()
        }
        # A chain is wide, and a lattice is tall. So is a fraction.
        has_fractions = any(probability.height > em for probability in probabilities.values())
        self._is_stacked = is_lattice == (content.options.direction == "down") and not has_fractions
        colon = (
            "" if self._is_stacked or content.common_probability else ":"
        )  # or `2 1/6` would be one number
        self._labels = {
            edge: (
                wrap(side_by_side(content.outcomes(branch), colon), theme, _WIDEST_LABEL * em),
                probabilities[edge],
            )
            for edge, branch in self._branches.items()
        }
        # The states of a folded chain have branches on all sides, so they hold their results.
        ends = content.ends if content.options.joints else {}
        self._inner_results = {n: self._result_size(n) for n in ends if content.diagram.is_folded}
        values = content.diagram.values
        is_numeric = all(len(each) and isinstance(each[0], int | Fraction) for each in values.values())
        order = sorted(graph, key=lambda n: values[n][0]) if is_numeric and not is_lattice else list(graph)
        sizes = Sizes(
            {n: self._state_size(n) for n in order},
            {n: self._result_size(n) for n in ends if n not in self._inner_results},
            {edge: self._label_size(*parts) for edge, parts in self._labels.items()},
            (measure(START, theme).width if content.state(0) != START else 0, em),
        )
        self._placed = place(graph, sizes, em, content.options.direction == "down", theme.aspect)

    def items(self, has_results: bool, highlights: int) -> list[Item]:
        theme, placed, em = self._theme, self._placed, self._theme.size
        items = [*self._arrow([placed.start_arrow], node_style(theme))]
        if placed.start.width:
            items += measure(START, theme).at(*placed.start.centre, theme.muted, "middle")
        for edge, (outcomes, probability) in self._labels.items():
            style, box, owner = self._edge_style(edge, highlights), placed.labels[edge], branch_id(edge)
            x, y = box.centre
            first, second = (box.left + outcomes.width / 2, y), (box.right - probability.width / 2, y)
            if self._is_stacked:
                first, second = (x, box.top + outcomes.height / 2), (x, box.bottom - probability.height / 2)
            items += self._arrow(placed.curves[edge], style, owner)
            items += outcomes.at(*first, style.text, "middle", "branch", owner)
            items += probability.at(*second, style.number, "middle", "branch", owner)
        for number, box in placed.states.items():
            (style, marks), owner = self._state_style(number, highlights), state_id(number)
            is_end = not self._graph.out_degree(number)
            if is_end:
                items.append(_outline(box, style, em)._replace(fill=None, width=em / 16))
            inner = box.grown(-_RING * em) if is_end else box
            items.append(_outline(inner, style, em)._replace(role="node", owner=owner))
            (x, y), room = box.centre, placed.results.get(number)
            if number in self._inner_results:
                height = self._inner_results[number][1] + _GAP * em
                room, y = (
                    Box(box.left, box.bottom - height - _PADDING * em, box.right, box.bottom),
                    y - height / 2,
                )
            items += self._names[number].at(x, y, style.text, "middle", "node", owner)
            if has_results and room:
                result = measure(self._content.result(number, marks and marks.ends[number]), theme)
                x = room.left + result.width / 2 if room.left > box.right else room.centre[0]
                items += result.at(
                    x, room.centre[1], style.number if marks else theme.text, "middle", "result", owner
                )
        return items

    def described(self, scene: Scene, has_results: bool, highlights: int, notes: Sequence[Node]) -> Scene:
        """With what the picture shows in plain text: as a graph, as a table, and as alt text."""
        content, plain = self._content, self._theme.plain
        names = {number: content.state(number) for number in self._graph}
        results = {number: content.result(number) for number in content.ends if has_results}
        summary = plural(
            "A diagram of {count} state", "A diagram of {count} states", len(names), count=len(names)
        )
        sentences: list[Node] = [summary, message("It starts in {state}", state=names[0])]
        rows: list[tuple[Node, ...]] = [
            (message("From"), message("Outcome"), message("Probability"), message("To"))
        ]
        branches = []
        for edge, branch in self._branches.items():
            outcome, p, (start, end) = content.outcomes(branch), content.probability(branch), edge
            emphasis = self._edge_style(edge, highlights).emphasis
            branches.append(
                SceneBranch(
                    branch_id(edge),
                    state_id(start),
                    state_id(end),
                    plain(spaced(outcome, p, by=": ")),
                    emphasis,
                )
            )
            rows.append(
                (names[start], outcome, p, names[end], {"strong": "●", "marked": "○"}.get(emphasis, ""))
            )
            sentences.append(
                message(
                    "From {start}, {outcome} leads to {end} with probability {p}",
                    start=names[start],
                    outcome=outcome,
                    end=names[end],
                    p=p,
                )
            )
        for number, result in results.items():
            rows.append((names[number], END, result))
            sentences.append(message("It ends in {state} with {result}", state=names[number], result=result))
        nodes = (
            SceneNode(
                state_id(n),
                plain(name),
                plain(results.get(n, "")),
                emphasis=self._state_style(n, highlights)[0].emphasis,
            )
            for n, name in names.items()
        )
        return scene._replace(
            nodes=tuple(nodes),
            branches=tuple(branches),
            rows=tuple(tuple(plain(cell).replace("\n", " ") for cell in row) for row in rows),
            summary=plain(summary),
            alt=alt_text([*sentences, *notes], self._theme),
        )

    def _edge_style(self, edge: Edge, highlights: int) -> NodeStyle:
        styles = (
            node_style(self._theme, marks.edges.get(edge, "faded"), series)
            for series, marks in enumerate(self._content.highlights[:highlights])
        )
        return max(styles, key=lambda style: RANK[style.emphasis], default=node_style(self._theme))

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
        name, em = self._names[number], self._theme.size
        ring = 0 if self._graph.out_degree(number) else 2 * _RING * em
        if result := self._inner_results.get(number):
            width, height = max(name.width, result[0]), name.height + _GAP * em + result[1]
            return width + 2 * _PADDING * em + ring, height + 2 * _PADDING * em + ring
        if name.width < 2 * em:
            diameter = max(_SMALLEST_STATE * em, hypot(name.width, name.height) + _PADDING * em) + ring
            return diameter, diameter
        return name.width + 2 * _PADDING * em + ring, name.height + 2 * _PADDING * em + ring

    def _result_size(self, number: int) -> Size:
        """Room for the result of any frame."""
        parts = [None, *(marks.ends.get(number) for marks in self._content.highlights)]
        labels = [measure(self._content.result(number, part), self._theme) for part in parts]
        return max(label.width for label in labels), max(label.height for label in labels)

    def _label_size(self, outcomes: Label, probability: Label) -> Size:
        if not probability.width:
            return outcomes.width, outcomes.height
        gap = _GAP * self._theme.size
        if self._is_stacked:
            return max(outcomes.width, probability.width), outcomes.height + gap / 2 + probability.height
        return outcomes.width + gap + probability.width, max(outcomes.height, probability.height)

    def _arrow(self, pieces: Sequence[Sequence[Point]], style: NodeStyle, owner: str = "") -> Iterator[Item]:
        length, half_width = (ems * self._theme.size for ems in _ARROWHEAD)
        *before, (*shaft, end) = pieces
        while len(shaft) > 1 and dist(shaft[-1], end) < length:
            shaft.pop()
        tip = complex(*end)
        back = (complex(*shaft[-1]) - tip) / dist(shaft[-1], end)
        base, wing = tip + back * length, back * 1j * half_width
        width = min(style.line_width, self._theme.size / 7)
        for points in before:
            yield Line(tuple(points), style.line, width, style.dash, "", owner)
        last = (*shaft, (base.real, base.imag))
        yield Line(last, style.line, width, style.dash, "branch" if owner else "", owner)
        yield polygon([(corner.real, corner.imag) for corner in (tip, base + wing, base - wing)], style.line)


def _outline(box: Box, style: NodeStyle, em: float) -> Shape:
    circle = Shape("ellipse", box, style.fill, style.border, style.border_width, style.dash)
    return circle if isclose(box.width, box.height) else circle._replace(kind="rect", radius=0.4 * em)
