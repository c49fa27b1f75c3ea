"""A tree's joints in rows and columns: a column for each outcome of its last step, a row for each way there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.figure.formula import Marker
from probtree.figure.hidden import Answers
from probtree.figure.options import Options
from probtree.figure.theme import Theme
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import DiagramNode
from probtree.figure.tree.outline import MOST_LEAVES
from probtree.figure.tree.working import highlight
from probtree.figure.views.grid import Cell, Cells, Grid
from probtree.model.arithmetic import ZERO
from probtree.model.expressions import NONE, Step
from probtree.notation import Node, message
from probtree.notation.equations import ending
from probtree.notation.nodes import Equation, joined, spaced
from probtree.numbers import Number
from probtree.solve import Solver
from probtree.solve.paths import summed

_WIDEST_COLUMN_NAME = 10  # ems


class TableRow(NamedTuple):
    outcomes: tuple[str, ...]  # of the steps before the last; empty text where an impossible path has ended
    leaves: dict[int, DiagramNode]  # by column
    total: Number

    def joint(self, column: int) -> Number:
        return self.leaves[column].joint if column in self.leaves else ZERO

    @property
    def across(self) -> Number:
        """The sum of its cells, over their denominator."""
        return summed([leaf.joint for leaf in self.leaves.values()])


class ContingencyTable:
    """A tree of one step has a row for each outcome, and one column with no name."""

    def __init__(
        self,
        solver: Solver,
        options: Options,
        theme: Theme,
        most_rows: int,
        most_columns: int,
        key: bool = False,
    ) -> None:
        deepest = solver.depth_within(MOST_LEAVES)
        if deepest is not None and (options.depth is None or options.depth > deepest):
            raise _too_large(options.view, most_rows, most_columns, "far more")
        self.content = content = Content(solver, options, key)
        self.theme, self._options = theme, options
        self.is_two_way = len(content.steps) > 1
        self.row_steps = content.steps[:-1] or content.steps
        self.headings = list(map(content.printer.heading, content.steps))
        placed = {leaf: self._place(leaf) for leaf in content.leaves}
        present = {outcome for _, outcome in placed.values()}
        order = (*solver.scenario.stages[content.steps[-1].stage].outcomes, NONE)
        self.columns = [outcome for outcome in order if outcome in present] if self.is_two_way else [""]
        groups: dict[tuple[str, ...], list[DiagramNode]] = defaultdict(list)
        for leaf, (outcomes, _) in placed.items():
            groups[outcomes].append(leaf)
        if len(groups) > most_rows or len(self.columns) > most_columns:
            needed = f"{len(groups):,} and {len(self.columns):,}"
            raise _too_large(options.view, most_rows, most_columns, needed)
        column_of: dict[str | None, int] = {outcome: column for column, outcome in enumerate(self.columns)}
        self.rows = [
            TableRow(
                outcomes,
                {column_of[placed[leaf][1]]: leaf for leaf in leaves if placed[leaf][1] in column_of},
                self._total(leaves),
            )
            for outcomes, leaves in groups.items()
        ]
        self.column_totals = [
            summed([row.leaves[c].joint for row in self.rows if c in row.leaves])
            for c in range(len(self.columns))
        ]
        self._has_one_denominator = len({leaf.joint.denominator for leaf in placed if leaf.joint.value}) < 2
        self._highlights = [highlight(content, text, n, theme) for n, text in enumerate(options.highlight)]
        self.notes = [each.note for each in self._highlights]

    def stages(self) -> dict[str, Node]:
        """The stages of the rows and of the columns, as placeholders of the alt text's first sentence."""
        *earlier, last = self.headings[: len(self.row_steps)]
        rows = joined("and", [spaced(*earlier, by=", "), last]) if earlier else last
        return {"rows": rows, "columns": self.headings[-1]}

    def captions(self) -> list[Node]:
        content = self.content
        return caption(content.unit and spaced(content.count(Fraction(1)), content.unit), content.given)

    def shown(self, number: Number) -> Equation:
        """With no factors in sight, a fraction stays unreduced only if all have its denominator."""
        content = self.content
        if content.population:
            return ending(content.count(number.value))
        if content.leaves[0].joint.splits_count and number.over:  # a total is a count too
            number = number._replace(splits_count=True)
        return content.joint(
            number if self._has_one_denominator or number.typed else number._replace(over=None)
        )

    def name(self, step: Step, outcome: str, gap: str = " ") -> Node:
        return self.content.printer.outcome_name(step, outcome).in_full(gap) if outcome else ""

    def marks(self, highlights: int, first: int = 0) -> dict[tuple[int, int], list[Marker]]:
        """By row and column, under the first few highlights. Columns count from `first`."""
        found = defaultdict(list)
        for series, each in enumerate(self._highlights[:highlights]):
            for index, row in enumerate(self.rows):
                for column, leaf in row.leaves.items():
                    if (emphasis := each.leaves.get(leaf)) in ("strong", "marked"):
                        found[index, first + column].append(Marker(series, emphasis == "strong"))
        return dict(found)

    def grid(self, pictures: Sequence[Cell] = (), picture_heading: Node = "", key: float = 0) -> Grid:
        """The table with its margins. `pictures` add a column after the labels, and `key` a row under the names.

        A plain table shows its cells and then their totals. Beside a picture it follows the tree: rows first.
        """
        content, cells = self.content, Cells(self.theme, self.content.key)
        inner, outer = (2, 1) if key and self.is_two_way else (1, 1 + self.is_two_way)
        blank = (self._options.blank or "").lower()
        answers = Answers(content.solver) if self._options.hides_answers else ()

        def total(number: Number, step: int) -> Cell:
            return cells.number(self.shown(number), step, True, blank == "all" or number.value in answers)

        body = []
        for index, row in enumerate(self.rows):
            line = [*self._labels(index, cells), *pictures[index : index + 1]]
            for column in range(len(self.columns)):
                is_blank = blank in ("all", "joints") or row.leaves.get(column) in content.blank_joints
                line.append(cells.number(self.shown(row.joint(column)), inner, blank=is_blank))
            body.append(line + [total(row.across, outer)] * self.is_two_way)
        before = len(self.row_steps) + bool(pictures)
        sums = [total(n, max(inner, outer)) for n in self.column_totals]
        whole = cells.number(self.shown(content.derived(Fraction(1))), outer, True)
        body.append(
            [
                cells.label(message("Total"), bold=True),
                *[Cell()] * (before - 1),
                *sums * self.is_two_way,
                whole,
            ]
        )

        # Over the outcomes A and ¬A, the heading A would say nothing.
        stages = (content.solver.scenario.stages[step.stage] for step in content.steps)
        headings = [
            "" if s.name in s.outcomes else text for s, text in zip(stages, self.headings, strict=True)
        ]
        named = [cells.heading(text)._replace(kind="label") for text in headings[: len(self.row_steps)]]
        named += [cells.heading(picture_heading)] * bool(pictures)
        if self.is_two_way:
            names = (self.name(content.steps[-1], outcome, "\n" if key else " ") for outcome in self.columns)
            named += [
                *(cells.heading(name, False, _WIDEST_COLUMN_NAME) for name in names),
                cells.heading(message("Total")),
            ]
            over = cells.heading(headings[-1])._replace(span=len(self.columns))
            head = [
                [*[Cell()] * before, over],
                named,
                *[[Cell(room=(0, key))]] * bool(key),
            ]
        else:
            head = [
                [*named, cells.heading(message("Count") if content.population else message("Probability"))]
            ]
        texts = [
            None if pictures and i == before - 1 else c.node for i, c in enumerate(head[self.is_two_way])
        ]
        return Grid(
            head,
            body,
            texts,
            len(self.row_steps),
            self.theme,
            len(self.notes),
            self.is_two_way,
            is_tight=self.theme.aspect < 1,
        )

    def _labels(self, index: int, cells: Cells) -> list[Cell]:
        """A label that the row above shares is not drawn again."""
        outcomes, above = self.rows[index].outcomes, self.rows[index - 1].outcomes if index else ()
        labels = [cells.label(self.name(*taken)) for taken in zip(self.row_steps, outcomes, strict=True)]
        return [
            label._replace(block=None) if outcomes[: level + 1] == above[: level + 1] else label
            for level, label in enumerate(labels)
        ]

    def _place(self, leaf: DiagramNode) -> tuple[tuple[str, ...], str | None]:
        """The leaf's row, and its column's outcome. An impossible path that ends early has no column."""
        last = self.content.steps[-1]
        if leaf.is_folded and leaf.step != last and leaf.joint.value:
            raise ProbtreeError(
                f"--view {self._options.view} cannot cut this tree short: its paths would end at different stages",
                hint="draw it whole, with no --depth and with a 'repeat' for each loop, or use --view tree",
            )
        taken = dict(leaf.path)
        missing = NONE if leaf.joint.value else ""
        column = (taken.get(last, missing) or None) if self.is_two_way else ""
        return tuple(taken.get(step, missing) for step in self.row_steps), column

    def _total(self, leaves: list[DiagramNode]) -> Number:
        """The number of the node that the leaves hang from, which may be as the author typed it."""
        leaf = leaves[0]
        has_fork = self.is_two_way and leaf.step == self.content.steps[-1]
        return leaf.parent.joint if has_fork and leaf.parent else leaf.joint


def _too_large(view: str, rows: int, columns: int, needed: str) -> ProbtreeError:
    return ProbtreeError(
        f"--view {view} takes at most {rows:,} rows and {columns:,} columns, and this tree needs {needed}",
        hint="keep the first stages with --depth, choose them with --order, or use --view tree",
    )


def caption(population: Node, given: Node) -> list[Node]:
    """What the numbers are out of, if that needs saying."""
    if population and given:
        return [message("Out of {population}, given {event}", population=population, event=given)]
    if population:
        return [message("Out of {population}", population=population)]
    return [message("Given {event}", event=given)] if given else []
