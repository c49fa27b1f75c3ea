"""`--view tornado`: how far each of several names moves one query, the widest swing first."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.explain.what_if import gaps, setting, switch_notes
from probtree.figure.charts.axes import SMALL, Axes, round_ends
from probtree.figure.charts.plain_chart import PlainChart
from probtree.figure.formula import FormulaLine, Styled, Swatch
from probtree.figure.options import Options
from probtree.figure.page import bounds
from probtree.figure.scene import Box, Item, Line, Scene, Shape
from probtree.figure.text import measure, wrap
from probtree.model.arithmetic import Real
from probtree.notation import Node, equation, label, message
from probtree.notation.nodes import Bracketed, spaced
from probtree.query import Query, as_query
from probtree.solve.answers import Answerer
from probtree.solve.sweep import Sweep, usual_query

_POINTS = 21
_MOST_SWITCHES = 2  # told for each name
# In ems.
_ROW = 2.6
_BAR = 1.5
_GAP = 0.4
_WIDEST_NAME = 10


class _End(NamedTuple):
    value: Real
    at: Fraction


class _Swing(NamedTuple):
    """The least and the greatest value of the query, which need not be at the ends of the range."""

    sweep: Sweep
    least: _End
    greatest: _End

    @property
    def width(self) -> Real:
        return self.greatest.value - self.least.value


def draw(solver: Answerer, options: Options) -> tuple[Scene, ...]:
    options.refuse("simulate", "the tornado view")
    texts = options.highlight or usual_query(solver)
    if not options.vary or len(texts) != 1:
        raise ProbtreeError(
            "--view tornado takes one query to highlight, and a --vary for each name",
            hint='as in --vary price=2..8 --vary prior=0.1..0.3 --highlight "E(payoff)"',
        )
    chart, query = _Tornado(solver, options), as_query(texts[0], solver.names)
    base = solver.answer(query.text).value
    if type(base) not in (Fraction, float):
        raise ProbtreeError(f"cannot rank the names by {query.text}: it is not one number")
    assert isinstance(base, Fraction | float)
    sweeps = [Sweep(solver, text, options.points) for text in options.vary]
    if len({sweep.name for sweep in sweeps}) < len(sweeps):
        raise ProbtreeError("--view tornado takes each name once", hint="give it one range")
    swings = sorted((chart.swing(sweep, query) for sweep in sweeps), key=lambda swing: -swing.width)
    return chart.ranked(swings, query, base)


class _Tornado(PlainChart):
    def swing(self, sweep: Sweep, query: Query) -> _Swing:
        values = sweep.values
        if sweep.is_range and self.options.points is None:
            inside = [sweep.own] if sweep.own is not None and min(values) < sweep.own < max(values) else []
            corners = [switch.at for switch in sweep.switches if isinstance(switch.at, Fraction)]
            values = [values[0], values[-1], *inside, *sweep.spread(_POINTS), *corners]
        (points,) = sweep.columns([query.text], values)
        self.notes += [*gaps(sweep, [sorted(points, key=lambda point: point.at)])]
        ends = [_End(p.value, p.at) for p in points if isinstance(p.value, Fraction | float)]
        return _Swing(sweep, min(ends, key=lambda end: end.value), max(ends, key=lambda end: end.value))

    def ranked(self, swings: list[_Swing], query: Query, base: Real) -> tuple[Scene, ...]:
        theme, em, name = self.theme, self.em, self.name(query)
        values = [float(base), *(float(end.value) for swing in swings for end in swing[1:])]
        box = Box(0, 0, 0.7 * self.box.width, (len(swings) * _ROW + 0.4) * em)
        axes = Axes(box, *round_ends(min(values), max(values), 8), 1)
        middle = float(axes.x(float(base)))
        for row, swing in enumerate(swings):
            self.items += self._bar(swing, axes, middle, (row + 0.5) * _ROW * em)
        edge = min(0, bounds(self.items).left) - em
        for row, swing in enumerate(swings):
            text = wrap(label(swing.sweep.name), theme, _WIDEST_NAME * em, bold=True)
            self.items += text.at(edge, (row + 0.5) * _ROW * em, theme.text, "end")
        at_base = equation(name, self._value(base))
        self.items.append(Line(((middle, -0.2 * em), (middle, box.bottom)), theme.text, em / 12))
        self.items += measure(at_base, theme, bold=True).at(middle, -1.4 * em, theme.text, "middle")
        self.items += axes.across(theme, name)
        sample = Box(0, 0, 0, 0).grown(0.4 * em)
        legend = FormulaLine(
            [
                Swatch(self._block(sample, is_higher=False)),
                Styled(message("input lowered"), theme.muted),
                "  ",
                Swatch(self._block(sample, is_higher=True)),
                Styled(message("input raised"), theme.muted),
            ],
            theme,
        )
        self.items += legend.at(box.centre[0], bounds(self.items).bottom + 1.2 * em, theme.muted, "middle")
        self.notes += [note for swing in swings for note in switch_notes(swing.sweep, _MOST_SWITCHES, True)]
        rows: list[list[Node]] = [[message("Input"), message("Lowest"), message("Highest"), message("Swing")]]
        rows += [
            [label(s.sweep.name), *(self._end(s, end) for end in s[1:]), self._value(s.width)] for s in swings
        ]
        facts = [
            message("{name}: from {lowest} to {highest}", name=input, lowest=least, highest=greatest)
            for input, least, greatest, _ in rows[1:]
        ]
        summary = message("The inputs, ranked by their effect on {query}.", query=name)
        return self.scenes(summary, [at_base, *facts], rows)

    def _bar(self, swing: _Swing, axes: Axes, middle: float, y: float) -> list[Item]:
        """From the scenario's own value to each end, the longer part first. Each end has its value and its input."""
        theme, em, own = self.theme, self.em, swing.sweep.own
        xs = [float(axes.x(float(end.value))) for end in swing[1:]]
        items: list[Item] = []
        for x, end in sorted(zip(xs, swing[1:], strict=True), key=lambda pair: -abs(pair[0] - middle)):
            if x != middle:
                part = Box(min(x, middle), y - _BAR * em / 2, max(x, middle), y + _BAR * em / 2)
                items.append(self._block(part, own is not None and end.at > own))
        left, right = min(middle, *xs) - _GAP * em, max(middle, *xs) + _GAP * em
        items += measure(self._end(swing, swing.least), theme, SMALL).at(left, y, theme.text, "end")
        return items + measure(self._end(swing, swing.greatest), theme, SMALL).at(right, y, theme.text)

    def _block(self, box: Box, is_higher: bool) -> Shape:
        if self.theme.monochrome:
            return Shape(
                "rect",
                box,
                self.theme.faded(self.theme.text) if is_higher else self.theme.paper,
                self.theme.text,
            )
        return Shape("rect", box, self.theme.tint(self.colour(is_higher), 0.55), self.colour(is_higher))

    def _end(self, swing: _Swing, end: _End) -> Node:
        where = message("at {value}", value=setting(swing.sweep, end.at))
        return spaced(self._value(end.value), Bracketed(where))

    def _value(self, value: Real) -> Node:
        return self.number(value, is_probability=False)
