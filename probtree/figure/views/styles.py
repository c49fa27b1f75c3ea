"""How the icon array and the unit square tell their kinds apart."""

from __future__ import annotations

from probtree.figure.theme import Theme, mix
from probtree.figure.views.contingency import ContingencyTable

MOST_ROWS, MOST_KINDS = 64, 12


def ranks(table: ContingencyTable) -> list[int | None]:
    """A series for each column. The commonest of several has none: it is the backdrop."""
    if not table.is_two_way:
        return [0]
    values = [number.value for number in table.column_totals]
    quiet = max(range(len(values)), key=lambda index: (values[index], index))
    # Of two kinds alike in size, the first is usually the one that the exercise is about.
    if len(values) == 2 and values[0] <= 3 * values[1]:
        quiet = 1
    return [None if index == quiet else index - (index > quiet) for index in range(len(values))]


def series_colour(theme: Theme, rank: int) -> str:
    """From the palette without its grey, starting after the first highlight's colour."""
    return theme.series((rank + 1) % max(1, len(theme.palette) - 1))


def quiet_colour(theme: Theme) -> str:
    return theme.paper if theme.monochrome else mix(theme.paper, theme.line, 0.22)
