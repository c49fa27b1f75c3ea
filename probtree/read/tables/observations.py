"""Observations as a scenario: each column is a stage, and each fork holds the observed proportions."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

from probtree.errors import ProbtreeError
from probtree.model.expressions import NONE
from probtree.numbers import exact_text
from probtree.query.literals import rising_if_numbers
from probtree.read.nodes import python_text
from probtree.read.tables.table import Table, open_table
from probtree.read.tables.tally import Tally, tally


def count_observations(
    data: Any,
    columns: str | Sequence[str] | None,
    weight: str | None,
    encoding: str | None,
    sheet: str | None,
    totals: str | None,
) -> Tally:
    """From the path of a CSV file or a workbook, a DataFrame, or rows."""
    if isinstance(columns, str):
        columns = [name.strip() for name in next(csv.reader([columns], skipinitialspace=True))]
    names = None if columns is None else [str(name) for name in columns]
    weight = None if weight is None else str(weight)
    if not isinstance(data, str | os.PathLike):
        return tally(_table_of(data, names, weight), names, weight, totals)
    expected = {name.casefold() for name in (*(names or ()), weight) if name} - {"none"}
    with open_table(data, lambda cell: cell.casefold() in expected, encoding, sheet) as table:
        return tally(table, names, weight, totals)


def _table_of(data: Any, names: Sequence[str] | None, weight: str | None) -> Table:
    if hasattr(data, "itertuples"):  # a DataFrame, known by what it can do so that pandas is never imported
        return _table([str(name) for name in data.columns], data.itertuples(index=False, name=None))
    if isinstance(data, Mapping):  # of whole columns
        columns = [list(column) if isinstance(column, Iterable) else [column] for column in data.values()]
        if len(set(map(len, columns))) > 1:
            raise ProbtreeError("the columns differ in length")
        return _table([str(name) for name in data], zip(*columns, strict=True))
    if not isinstance(data, Iterable):
        raise ProbtreeError(f"from_data takes rows, a DataFrame or a path, not {type(data).__name__}")
    rows = iter(data)
    if (first := next(rows, None)) is None:
        raise ProbtreeError("there are no rows")
    rows = chain([first], rows)
    if isinstance(first, Mapping):
        keys = list(dict.fromkeys([*first, *(name for name in names or () if _is_new(name, first))]))
        return _table([str(key) for key in keys], _values(rows, keys, is_open=names is not None))
    if isinstance(first, str) or not isinstance(first, Iterable):
        return _table([*(names or ["Stage 1"])], ([row] for row in rows))
    # Rows without names of their own: `columns` names their cells in order, and a weight comes last.
    width = len(list(first)) - (weight is not None)
    header = [*(getattr(first, "_fields", None) or names or (f"Stage {n}" for n in range(1, width + 1)))]
    return _table(header if weight in (None, *header) else [*header, str(weight)], rows)


def _is_new(name: str, row: Mapping[Any, Any]) -> bool:
    return all(str(key).casefold() != name.casefold() for key in row)


def _values(rows: Iterator[Any], keys: list[Any], is_open: bool) -> Iterator[list[Any]]:
    known = set(keys)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping) or not (is_open or row.keys() <= known):
            raise ProbtreeError(
                f"row {number} has columns that the first row lacks", hint="name them all in 'columns'"
            )
        yield [row.get(key) for key in keys]


def _table(header: list[str], rows: Iterable[Any]) -> Table:
    cells = ([cell if type(cell) is str else _cell_text(cell) for cell in row] for row in rows)
    return Table("<data>", header, 0, ",", cells)


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):  # a gap turns a column of whole numbers into floats
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(cell)
    return "" if type(cell).__name__ in ("NAType", "NaTType") else python_text(cell)


def scenario_of(counted: Tally) -> dict[str, Any]:
    """The content of a scenario file."""
    outcomes = [_ordered(counted, level) for level in range(len(counted.names))]
    ranks = [{outcome: rank for rank, outcome in enumerate([*names, NONE])} for names in outcomes]
    paths = sorted(
        counted.weights, key=lambda path: [rank[name] for rank, name in zip(ranks, path, strict=True)]
    )
    root: dict[str, Any] = {}
    pending = [(root, paths, 0)]
    while pending:
        fork, paths, level = pending.pop()
        groups: dict[str, list[tuple[str, ...]]] = {}
        for path in paths:
            groups.setdefault(path[level], []).append(path)
        sizes = {name: sum(counted.weights[path] for path in group) for name, group in groups.items()}
        total = sum(sizes.values())
        for name, group in groups.items():
            is_count = isinstance(total, int)
            probability = f"{sizes[name]}/{total}" if is_count else exact_text(Fraction(sizes[name]) / total)
            if sizes[name] and any(outcome != NONE for path in group for outcome in path[level + 1 :]):
                fork[name] = {"p": probability, "then": {}}
                pending.append((fork[name]["then"], group, level + 1))
            else:
                fork[name] = probability
    levels = [{"name": name, "outcomes": names} for name, names in zip(counted.names, outcomes, strict=True)]
    return {"stages": levels, "tree": root}


def _ordered(counted: Tally, level: int) -> list[str]:
    """Numbers rise; other outcomes stand as they first appear."""
    names = [name for name in dict.fromkeys(path[level] for path in counted.weights) if name != NONE]
    if not names:
        raise ProbtreeError(
            f"the column '{counted.names[level]}' is empty", hint="leave it out with --columns"
        )
    return rising_if_numbers(names)
