"""What curves and bars share: their queries' names, their axes, and their one scene."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from probtree.explain.working import conditioned
from probtree.figure.charts.axes import SMALL, plot_box
from probtree.figure.options import Options
from probtree.figure.page import Drawing, bounds, framed
from probtree.figure.scene import Dash, Item, Scene
from probtree.figure.text import wrap
from probtree.figure.theme import Theme
from probtree.notation import Node, NumberPolicy
from probtree.notation.policy import RESULT_DIGITS
from probtree.query import Query
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.answers import Answerer

_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted")


class PlainChart:
    """A chart of one frame. `items` is what has been drawn, and `notes` the lines that go under it."""

    def __init__(self, solver: Answerer, options: Options) -> None:
        self.solver, self.options, self.theme = solver, options, Theme.of(options)
        self.em = self.theme.size
        self.box = plot_box(self.theme)
        self.printer = Printer(solver.names, uses_labels=True)
        self.items: list[Item] = []
        self.notes: list[Node] = []

    def name(self, query: Query) -> Node:
        """With the figure's own condition."""
        granted = self.solver.condition if isinstance(self.solver, Solver) else None
        return self.printer.expression(
            conditioned(query.expression, granted.event) if granted else query.expression
        )

    def number(
        self, value: Fraction | float, is_probability: bool = True, digits: int = RESULT_DIGITS
    ) -> Node:
        """A decimal, as on the axes, unless `--numbers` says otherwise."""
        if self.options.numbers == "fraction":
            return self.options.number_policy().term(value, digits=digits)
        is_percent = is_probability and self.options.numbers == "percent"
        return NumberPolicy().decimal(value, self.options.digits or digits, is_percent)

    def colour(self, index: int) -> str:
        """The first series has the colour of a tree's numbers, and the second highlight colour is too like it."""
        theme = self.theme
        return (theme.number, theme.accent, *theme.palette[2:6], *theme.palette * 4)[index]

    def dash(self, index: int) -> Dash:
        return _DASHES[index % len(_DASHES)]

    def scenes(
        self, summary: Node, facts: Sequence[Node], rows: Sequence[Sequence[Node]], keys: Sequence[Node] = ()
    ) -> tuple[Scene, ...]:
        """`facts` complete the alt text, `rows` are the chart as a table, and `keys` the results in its legend."""
        theme, items = self.theme, list(self.items)
        y = bounds(items).bottom + 0.9 * self.em
        for note in self.notes:
            text = wrap(note, theme, self.box.width, SMALL)
            items += text.at(self.box.left, y + text.height / 2, theme.muted)
            y += text.height + 0.4 * self.em
        notes = [*map(theme.plain, (*keys, *self.notes))]
        drawing = Drawing(items, [summary, *keys, *facts, *self.notes], rows, notes)
        return framed([drawing], theme, self.options.title_for(self.solver.scenario.title))
