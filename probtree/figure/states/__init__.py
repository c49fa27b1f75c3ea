"""Diagrams of merged states: what they say (content), where Graphviz puts it (layout), and their frames."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import hypot

import networkx as nx

from probtree.errors import ProbtreeError
from probtree.figure.formula import FormulaLine, FormulaPart, Styled
from probtree.figure.options import Options
from probtree.figure.page import LARGEST_ON_SLIDE, MARGIN, alt_text, bounds, framed, slide_size, title_block
from probtree.figure.scene import Box, Item, Point, Scene, SceneBranch, SceneNode, Shape
from probtree.figure.shapes import polygon
from probtree.figure.states import plan
from probtree.figure.states.content import END, START, Detail, Marks, StatesContent
from probtree.figure.states.layout import ARROWHEAD, Curve, Size, Sizes, fitted, is_round, is_straight
from probtree.figure.text import Label, measure, wrap
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Note
from probtree.figure.tree.notes import set_notes, with_notes
from probtree.figure.tree.styles import RANK, NodeStyle, node_style, strokes, strongest
from probtree.notation import Node, message, plural
from probtree.notation.nodes import side_by_side, spaced
from probtree.solve import Solver
from probtree.solve.states.diagram import Edge

# In ems.
_WIDEST_LABEL = 7
_PADDING = 0.4
_SMALLEST_STATE = 1.75
_RING = 0.15  # between the two outlines of an end
_GAP = 0.3  # between an outcome and its probability

_SIZES = [LARGEST_ON_SLIDE * 0.96 ** (step**1.2) for step in range(36)]  # of the text on a slide, in points
_MOST_POINTS = 32  # of a curve as drawn
_AMPLE = 18  # points: the branches say all that they can at this size
_WORTH_A_LOSS = 1.15  # how much larger the text must grow for them to say less


def draw(solver: Solver, options: Options) -> tuple[Scene, ...]:
    """With `--steps`: the states, the probabilities of the ends, and then each highlight."""
    options.refuse("reverse order given focus depth counts unit blank notation derived", "--view states")
    if options.aspect < 1:
        options = options._replace(direction="down")
    theme = Theme.of(options)
    content = StatesContent(solver, options, theme)
    picture = _clearest(content, theme)
    extents = [(False, 0)] if content.shown_ends else []
    extents += [(True, count) for count in range(len(content.highlights) + 1)]
    extents = extents if options.steps else extents[-1:]
    box = bounds(picture.items(*extents[-1]))
    notes = [note.moved(box.left, box.bottom) for note in picture.notes]
    shown = [notes[: len(notes) - len(content.highlights) + count] for _, count in extents]
    drawings = [
        [*picture.items(*extent), *(item for note in own for item in note.items)]
        for extent, own in zip(extents, shown, strict=True)
    ]
    scenes = []
    for frame, extent, own in zip(framed(drawings, theme, content.title), extents, shown, strict=True):
        lines = [line for note in own for line in note.lines]
        scene = picture.described(frame, *extent, [line.spoken for line in lines])
        scenes.append(scene._replace(notes=tuple(line.text for line in lines), direction=options.direction))
    return tuple(scenes)


def _clearest(content: StatesContent, theme: Theme) -> _Picture:
    """The picture whose branches say most, of those whose text is ample or nearly the largest."""
    places, best, largest = _plan(content), None, 0.0
    for detail in content.details:
        for on_line in (True, False) if detail == "short" else (False,):
            picture = _Picture(content, theme, detail)
            if picture.fit(places, min(_AMPLE, largest / _WORTH_A_LOSS), on_line):
                best, largest = picture, max(largest, picture.text_size)
    if not best:
        raise ProbtreeError(
            "the branches between these states cross too often to be labelled", hint=plan.OTHER_VIEW
        )
    return best


def _plan(content: StatesContent) -> plan.Plan:
    graph, values = content.diagram.graph, content.diagram.values
    if len(graph) == 1:
        return dict.fromkeys(graph, 0j)
    if content.diagram.is_folded:
        return plan.ring(graph)
    numbers = {values[n][0]: n for n in graph if isinstance(values[n][0], int | Fraction)}
    if len(numbers) == len(graph) and not nx.is_directed_acyclic_graph(graph):
        return plan.row([numbers[value] for value in sorted(numbers)])
    return plan.layers(graph)


def _state_id(number: int) -> str:
    return f"s{number}"


def _branch_id(edge: Edge) -> str:
    return f"b{edge[0]}x{edge[1]}"


class _Picture:
    def __init__(self, content: StatesContent, theme: Theme, detail: Detail) -> None:
        self._content, self._theme, self._detail, em = content, theme, detail, theme.size
        self._graph, self._branches = content.diagram.graph, content.branches
        self._names = {n: wrap(content.state(n), theme, _WIDEST_LABEL * em, bold=True) for n in self._graph}
        texts = {edge: content.label(edge, detail) for edge in self._branches}
        # A chain is wide, and a lattice is tall. So is a fraction.
        has_fractions = any(measure(p, theme).height > em for _, p in texts.values())
        is_tall = nx.is_directed_acyclic_graph(self._graph) != (content.options.direction == "down")
        self._is_stacked = not is_tall and not has_fractions
        self._labels = {}
        for edge, (outcomes, p) in texts.items():
            colon = ":" if outcomes and p and not self._is_stacked else ""  # or `2 1/6` would be one number
            self._labels[edge] = (
                wrap(side_by_side(outcomes, colon), theme, _WIDEST_LABEL * em),
                measure(p, theme),
            )
        # A state that paths also leave has branches on all sides, so it holds its result.
        self._inner_results = {
            n: self._result_size(n) for n in content.shown_ends if self._graph.out_degree(n)
        }

    def fit(self, places: plan.Plan, least: float, on_line: bool) -> bool:
        """Places it with the largest text that the slide allows, unless that is under `least` points."""
        content, first = self._content, next(iter(self._graph))
        sizes = Sizes(
            {n: self._state_size(n) for n in self._graph},
            {n: self._result_size(n) for n in content.shown_ends if n not in self._inner_results},
            {edge: self._label_size(*parts) for edge, parts in self._labels.items()},
            (measure(START, self._theme).width, self._theme.size)
            if content.state(first) != START
            else (0, 0),
            content.options.direction == "down",
        )
        if placed := fitted(places, sizes, self._theme.size, self._rooms(least), on_line):
            self._placed = placed
        return bool(placed)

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
            self.notes = set_notes(notes, (0, 0), width, theme)
            below = with_notes(Box(0, 0, 0, 0), self.notes)
            if below.width <= width:
                yield (
                    width,
                    height - below.height - title_block(content.title, width, theme)[1].bottom + margin,
                )

    def items(self, has_results: bool, highlights: int) -> list[Item]:
        theme, placed, em = self._theme, self._placed, self._theme.size
        items = [*self._arrow([placed.start_arrow], node_style(theme))]
        if placed.start.width:
            items += measure(START, theme).at(*placed.start.centre, theme.muted, "middle")
        styles = {edge: self._edge_style(edge, highlights) for edge in self._branches}
        for edge, style in sorted(styles.items(), key=lambda pair: RANK[pair[1].emphasis]):
            (outcomes, probability), owner = self._labels[edge], _branch_id(edge)
            items += self._arrow(placed.curves[edge], style, owner)
            if box := placed.labels.get(edge):
                x, y = box.centre
                first, second = (box.left + outcomes.width / 2, y), (box.right - probability.width / 2, y)
                if self._is_stacked:
                    first, second = (
                        (x, box.top + outcomes.height / 2),
                        (x, box.bottom - probability.height / 2),
                    )
                items += outcomes.at(*first, style.text, "middle", "branch", owner)
                items += probability.at(*second, style.number, "middle", "branch", owner)
        for number, box in placed.states.items():
            (style, marks), owner = self._state_style(number, highlights), _state_id(number)
            is_end = not self._graph.out_degree(number)
            if is_end:
                items.append(_outline(box, style, em)._replace(fill=None, width=em / 16))
            inner = box.grown(-_RING * em) if is_end else box
            items.append(_outline(inner, style, em)._replace(role="node", owner=owner))
            (x, y), room = box.centre, placed.results.get(number)
            if number in self._inner_results:
                height = self._inner_results[number][1] + _GAP * em
                room = box._replace(top=box.bottom - height - _PADDING * em)
                y -= height / 2
            items += self._names[number].at(x, y, style.text, "middle", "node", owner)
            if has_results and room:
                result = measure(self._content.result(number, marks and marks.ends[number]), theme)
                x = room.left + result.width / 2 if room.left > box.right else room.centre[0]
                colour = style.number if marks else theme.text
                items += result.at(x, room.centre[1], colour, "middle", "result", owner)
        return items

    def described(self, scene: Scene, has_results: bool, highlights: int, notes: Sequence[Node]) -> Scene:
        """With what the picture shows in plain text: as a graph, as a table, and as alt text."""
        content, plain = self._content, self._theme.plain
        names = {number: content.state(number) for number in self._graph}
        results = {number: content.result(number) for number in content.shown_ends if has_results}
        summary = plural(
            "A diagram of {count} state", "A diagram of {count} states", len(names), count=len(names)
        )
        sentences: list[Node] = [summary, message("It starts in {state}", state=next(iter(names.values())))]
        rows: list[tuple[Node, ...]] = [
            (message("From"), message("Outcome"), message("Probability"), message("To"))
        ]
        branches = []
        for edge, branch in self._branches.items():
            outcome, p, (start, end) = content.outcomes(branch), content.probability(branch), edge
            emphasis = self._edge_style(edge, highlights).emphasis
            branches.append(
                SceneBranch(
                    _branch_id(edge),
                    _state_id(start),
                    _state_id(end),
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
                _state_id(n),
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
        name, em = self._names[number], self._theme.size
        ring = 0 if self._graph.out_degree(number) else 2 * _RING * em
        if result := self._inner_results.get(number):
            width, height = max(name.width, result[0]), name.height + _GAP * em + result[1]
            return width + 2 * _PADDING * em + ring, height + 2 * _PADDING * em + ring
        if name.width < 2 * em:
            diameter = max(_SMALLEST_STATE * em, hypot(name.width, name.height) + _PADDING * em / 2) + ring
            return diameter, diameter
        return name.width + 2 * _PADDING * em + ring, name.height + 2 * _PADDING * em + ring

    def _result_size(self, number: int) -> Size:
        """Room for the result of any frame."""
        parts = [None, *(marks.ends.get(number) for marks in self._content.highlights)]
        labels = [measure(self._content.result(number, part), self._theme) for part in parts]
        return max(label.width for label in labels), max(label.height for label in labels)

    def _label_size(self, outcomes: Label, probability: Label) -> Size:
        if not (outcomes.width and probability.width):
            return outcomes.width + probability.width, max(outcomes.height, probability.height)
        gap = _GAP * self._theme.size
        if self._is_stacked:
            return max(outcomes.width, probability.width), outcomes.height + gap / 2 + probability.height
        return outcomes.width + gap + probability.width, max(outcomes.height, probability.height)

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
