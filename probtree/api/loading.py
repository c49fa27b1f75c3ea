"""Trees from files, text, dicts and observations."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from probtree.api.reading import Reading, Variants, no_picks
from probtree.api.tree import Tree
from probtree.errors import Diagnostic, ProbtreeError
from probtree.files import FilePath, display_name, read_text
from probtree.read import DocumentNode, from_python, read_document
from probtree.read.constants import sets
from probtree.read.nodes import python_text
from probtree.read.picks import read_picks

if TYPE_CHECKING:
    import networkx as nx

Settings = Mapping[str, object]


class Overrides(TypedDict, total=False):
    """How to read a file, besides `set`. Each is a keyword of every loader, and an option of every command."""

    variant: str | int | None
    symbolic: str | Sequence[str] | None
    do: str | Sequence[str] | None
    language: str | None


def load(path: FilePath, set: Settings | None = None, **overrides: Unpack[Overrides]) -> Tree:
    """The scenario in a file. `set` overrides numbers under `let`."""
    return loads(read_text(path), set, source=display_name(path), **overrides)


def loads(
    text: str, set: Settings | None = None, source: str = "<scenario>", **overrides: Unpack[Overrides]
) -> Tree:
    """The scenario in YAML or JSON text. Errors give `source` as its file."""
    if not isinstance(text, str):
        raise ProbtreeError(f"loads takes text, not {type(text).__name__}", hint="for a file, use load")
    return _tree(read_document(text, source), source, set, overrides)


def from_dict(
    scenario: Mapping[Any, Any], set: Settings | None = None, **overrides: Unpack[Overrides]
) -> Tree:
    """The scenario that a file with these keys would hold. A float means the decimal that it prints as."""
    return _tree(from_python(scenario), "<scenario>", set, overrides)


def from_data(
    data: Any,
    columns: str | Sequence[str] | None = None,
    weight: str | None = None,
    encoding: str | None = None,
    *,
    sheet: str | None = None,
    totals: str | None = None,
    language: str | None = None,
) -> Tree:
    """The observed proportions in rows (dicts or sequences), a pandas DataFrame, a CSV file or an .xlsx workbook.

    Each column is a stage, and an empty cell is a step not taken. `weight` names a column of frequencies.
    `totals` is "keep" or "skip", for rows called total. A warning lists the rows that were passed over.
    """
    from probtree.read.tables.observations import count_observations, scenario_of
    from probtree.read.tables.table import passed_over

    counted = count_observations(data, columns, weight, encoding, sheet, totals)
    if counted.passed_over:
        warnings.warn(passed_over(counted.passed_over), stacklevel=2)
    return from_dict(scenario_of(counted), language=language)


def from_networkx(graph: nx.DiGraph[Any]) -> Tree:
    """The inverse of `Tree.to_networkx`. Edges carry `p`, and nodes may carry `outcome` and `stage`."""
    from probtree.read.graph import scenario_of_graph

    return from_dict(scenario_of_graph(graph))


def load_sharing(
    paths: Sequence[str], settings: Settings, **overrides: Unpack[Overrides]
) -> tuple[dict[str, Tree], list[Diagnostic]]:
    """The trees that load, and the errors of the rest. Each setting applies to the files that have its name."""
    trees: dict[str, Tree] = {}
    failures: list[Diagnostic] = []
    unused = dict.fromkeys(settings)
    has_picks = False
    for path in paths:
        try:
            source = display_name(path)
            document = read_document(read_text(path), source)
            own = {name: value for name, value in settings.items() if len(paths) == 1 or sets(document, name)}
            unused = {name: None for name in unused if name not in own}
            is_fixed = len(paths) > 1 and not read_picks(document)
            trees[path] = _tree(
                document, source, own, overrides | {"variant": None} if is_fixed else overrides
            )
            has_picks = has_picks or not is_fixed
        except ProbtreeError as error:
            failures += error.diagnostics
    if unused and not failures:
        raise ProbtreeError(f"no scenario here has '{next(iter(unused))}' under 'let' to set")
    if overrides.get("variant") is not None and not has_picks and not failures:
        raise no_picks("every scenario here")
    return trees, failures


def read_settings(settings: str | Sequence[str] | Mapping[str, object]) -> dict[str, object]:
    """From one or more `NAME=VALUE`, or from a mapping."""
    if isinstance(settings, Mapping):
        return dict(settings)
    found: dict[str, object] = {}
    for setting in settings if isinstance(settings, list | tuple) else [settings]:
        name, equals, value = str(setting).partition("=")
        if not equals:
            raise ProbtreeError(
                f"--set takes NAME=VALUE, not '{setting}'", hint="write it like prevalence=0.01"
            )
        if (first := str(found.setdefault(name.strip(), value)).strip()) != value.strip():
            raise ProbtreeError(
                f"--set gives {name.strip()} two values, {first} and {value.strip()}", hint="keep one of them"
            )
    return found


def _tree(document: DocumentNode, source: str, settings: Settings | None, overrides: Overrides) -> Tree:
    for keyword in overrides.keys() - Overrides.__annotations__:
        raise TypeError(f"unexpected keyword argument '{keyword}'")
    values = {str(name): python_text(value) for name, value in read_settings(settings or {}).items()}
    names = overrides.get("symbolic") or ()
    symbolic = [
        name.strip()
        for each in ([names] if isinstance(names, str) else names)
        for name in str(each).split(",")
    ]
    done = overrides.get("do") or ()
    done = done if isinstance(done, str) else ", ".join(done)
    tree = Tree(Variants(Reading(document, source, values, overrides.get("language"), symbolic, done)).first)
    return tree if (key := overrides.get("variant")) is None else tree.variant(key)
