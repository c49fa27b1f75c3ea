"""Trees from files, text, dicts and observations."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypedDict, Unpack

from probtree.api.tree import Tree
from probtree.api.variants import Variants, no_picks
from probtree.errors import Diagnostic, Place, Problems, ProbtreeError, located
from probtree.files import FilePath, display_name, read_text
from probtree.model.forks import open_forks
from probtree.model.scenario import FigureEntry, Scenario, Variant
from probtree.query.names import names_meant
from probtree.read import DocumentNode, from_python, read_document, read_scenario
from probtree.read.constants import sets
from probtree.read.nodes import python_text
from probtree.read.picks import read_picks
from probtree.solve import Solver
from probtree.solve.answers import Answerer

Settings = Mapping[str, object]


class Overrides(TypedDict, total=False):
    """How to read a file, besides `set`. Each is a keyword of every loader, and an option of every command."""

    variant: str | int | None
    symbolic: str | Sequence[str] | None
    do: str | Sequence[str] | None
    language: str | None


BUILD_OPTIONS = ("set", "format")  # of an entry in `figures`: how to build it, not how to draw it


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


def drawing_options(entry: FigureEntry) -> dict[str, Any]:
    return {name: value for name, value in entry.options.items() if name.lower() not in BUILD_OPTIONS}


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
    read = partial(
        _read, source, overrides.get("language"), symbolic, done if isinstance(done, str) else ", ".join(done)
    )
    variants = Variants(document, lambda drawn, variant: read(drawn, variant, values, {}), values)
    tree, key = Tree(variants.first), overrides.get("variant")
    return tree if key is None else tree.variant(key)


def _read(
    source: str,
    language: str | None,
    symbolic: Sequence[str],
    done: str,
    document: DocumentNode,
    variant: Variant,
    earlier: Mapping[str, str],
    settings: Mapping[str, str],
) -> Answerer:
    overrides = {**earlier, **settings}
    problems = Problems()
    try:
        scenario = read_scenario(
            document,
            source,
            overrides,
            language=language,
            symbolic=symbolic,
            checks_questions=not settings,
            variant=variant,
        )
        if symbolic and scenario.facts:
            from probtree.solve.unknowns import facts_that_leave_letters_open

            scenario = scenario._replace(facts=facts_that_leave_letters_open(scenario))
        for entry in () if settings else scenario.figures:
            from probtree.figure.options import Options

            with problems.collect(), located(entry.place):
                Options.read(drawing_options(entry))
        with problems.collect():
            solver = _solver(scenario)
            if done:
                solver = solver.do(solver.parse_event(done, Place("<do>", 1, 1, done)))
    except RecursionError:
        raise ProbtreeError(
            f"the formulas of {source} nest too deeply", hint="use fewer names in between"
        ) from None
    problems.raise_any()
    kept = {own: text for name, text in overrides.items() for own in names_meant(name, scenario.constants)}
    solver.reread = partial(_read, source, language, symbolic, done, document, variant, kept)
    return solver


def _solver(scenario: Scenario) -> Answerer:
    if scenario.estimate:
        from probtree.solve.continuous import ContinuousSolver

        return ContinuousSolver(scenario)
    is_open = scenario.facts or scenario.unknowns or open_forks(scenario)
    if sites := scenario.decision_sites():
        from probtree.solve.decisions import DecisionSolver

        if is_open:
            raise ProbtreeError(
                "a decision needs every number: 'facts' and unknowns do not go with one",
                scenario.facts[0].place if scenario.facts else sites[0].fork.place,
                "give the number under 'let'; --vary shows where the best option changes",
            )
        return DecisionSolver(scenario)
    if is_open:
        from probtree.solve.unknowns import completed

        return completed(scenario._replace(stated=scenario))
    return Solver(scenario)
