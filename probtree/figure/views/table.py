"""The two-way table of joint probabilities, with its margins."""

from __future__ import annotations

from probtree.errors import ProbtreeError
from probtree.figure.options import Options
from probtree.figure.scene import Item
from probtree.figure.theme import Theme
from probtree.figure.views.contingency import ContingencyTable
from probtree.notation import Node, plural
from probtree.solve import Solver

MOST_ROWS, MOST_COLUMNS = 256, 64


class TwoWayTable:
    def __init__(self, solver: Solver, options: Options, theme: Theme, key: bool = False) -> None:
        if (options.blank or "").lower() == "branches":
            raise ProbtreeError(
                "--blank branches cannot apply to a two-way table, which has none",
                hint="use --blank joints for its cells, or --blank all for its totals too",
            )
        self._table = table = ContingencyTable(solver, options, theme, MOST_ROWS, MOST_COLUMNS, key)
        if not table.is_two_way:
            raise ProbtreeError(
                "--view table needs a tree of at least two stages, or a conditional to highlight",
                hint="use --view tree, icons or area",
            )
        # German has a name of its own for a table of four cells.
        is_larger = (
            any(len(stage.outcomes) > 2 for stage in solver.scenario.stages) or len(table.row_steps) > 1
        )
        self.summary: Node = plural(
            "Two-way table of {rows} by {columns}",
            "Two-way table of {rows} by {columns}",
            1 + is_larger,
            **table.stages(),
        )
        self.captions = table.captions()
        self.grid, self.notes = table.grid(), table.notes

    def items(self, step: int, highlights: int) -> list[Item]:
        return self.grid.items(step, self._table.marks(highlights, self.grid.label_columns))
