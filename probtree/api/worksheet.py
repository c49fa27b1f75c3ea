"""Exercise sheets, one for all or one for each student, and their key."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import cycle
from string import ascii_uppercase
from typing import Any, TypeAlias, Unpack

from probtree.api.loading import Overrides, Settings, load_sharing
from probtree.api.reading import no_picks
from probtree.api.tree import Tree
from probtree.collector import collector_paused
from probtree.errors import Problems, ProbtreeError, warn
from probtree.figure.options import choice
from probtree.files import FilePath, path_text, require_writable, write_files
from probtree.grade.classes.roster import distinct_names, read_roster
from probtree.model.exercise import ExerciseFigure
from probtree.notation import label, message
from probtree.progress import with_progress
from probtree.read.exercise import BLANKS, figure_named
from probtree.read.picks import MOST_NUMBERED
from probtree.read.tables.table import passed_over
from probtree.worksheets.exercise import Exercise, exercise
from probtree.worksheets.forms import FORMS, Form, form_of
from probtree.worksheets.paper import PAPERS, Layout
from probtree.worksheets.sheet import Handout, Sheet
from probtree.worksheets.variants import flaws

MOST_QUESTIONS = 250  # on a sheet; typst needs 2 to 4 MB for each working

Scenarios: TypeAlias = "Tree | FilePath | Iterable[Tree | FilePath]"


def worksheet(
    scenarios: Scenarios,
    output: FilePath | None = None,
    key: FilePath | None = None,
    *,
    paper: str = "a4",
    title: str | None = None,
    compact: bool = False,
    figure: str | Sequence[str] | None = None,
    blank: str | None = None,
    reverse: bool = False,
    variants: int | None = None,
    students: FilePath | None = None,
    names: str | Sequence[str] = (),
    variant_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    set: Settings | None = None,
    **overrides: Unpack[Overrides],
) -> bytes:
    """The sheets, with an exercise for each tree or file. They are written to `output`, and their key to `key`.

    The ending of each picks its form, and the default is PDF. The keywords are the options of the command.
    """
    layout = Layout(PAPERS[choice("paper", paper, PAPERS)], compact)
    sheet_name, key_name = (None if path is None else path_text(path) for path in (output, key))
    form = form_of(sheet_name) if sheet_name else FORMS[".pdf"]
    key_form = key_name and form_of(key_name, is_key=True)
    if sheet_name and key_name and os.path.realpath(sheet_name) == os.path.realpath(key_name):
        raise ProbtreeError("the sheet and its key cannot be one file", hint="give the key another name")
    if sum(each is not None for each in (variants, students, overrides.get("variant"))) > 1:
        raise ProbtreeError(
            "--variant, --variants and --students each say which sheets to make", hint="keep one"
        )
    if students is None and (names or variant_column or encoding or sheet):
        raise ProbtreeError(
            "--names, --variant-column, --encoding and --sheet describe the file of --students"
        )
    trees = _trees(scenarios, set or {}, overrides)
    inputs = [*(tree.scenario.source for tree in trees), *filter(None, [students])]
    require_writable([name for name in (sheet_name, key_name) if name], inputs)
    if students is None:
        receivers = [(each, "") for each in _keys(trees, variants)]
    else:
        roster = read_roster(
            students, (names,) if isinstance(names, str) else tuple(names), variant_column, encoding, sheet
        )
        if roster.passed_over:
            warn(passed_over(roster.passed_over))
        keys = (entry.key for entry in roster.entries)
        receivers = list(zip(keys, distinct_names(roster.entries), strict=True))
    figures = _figures(trees, figure, {"blank": blank and choice("blank", blank, BLANKS), "reverse": reverse})
    handout = Handout(_sheets(trees, figures, layout, title, receivers, form), layout)
    for flaw in flaws(handout.sheets):
        warn(flaw)
    written = form.write(handout)
    files = {sheet_name: written} if sheet_name else {}
    if key_name and key_form:
        files[key_name] = key_form.write(handout, is_key=True)
    write_files(files)
    return written


def _keys(trees: Sequence[Tree], count: int | None) -> Sequence[str | None]:
    """Letters, if there are enough. None stands for the trees as they are."""
    if count is None:
        return [None]
    if not isinstance(count, int) or not 1 <= count <= MOST_NUMBERED:
        raise ProbtreeError(f"--variants takes a whole number from 1 to {MOST_NUMBERED}, not '{count}'")
    if not any(tree.picks for tree in trees):
        raise no_picks(trees[0].scenario.source if len(trees) == 1 else "every scenario here")
    return ascii_uppercase[:count] if count <= len(ascii_uppercase) else [str(n + 1) for n in range(count)]


def _sheets(
    trees: Sequence[Tree],
    figures: Sequence[ExerciseFigure],
    layout: Layout,
    title: str | None,
    receivers: Sequence[tuple[str | None, str]],
    form: Form,
) -> list[Sheet]:
    """One for each variant's key and student's name."""
    if sum(len(tree.scenario.all_questions) or 1 for tree in trees) > MOST_QUESTIONS:
        raise ProbtreeError(f"a worksheet may have at most {MOST_QUESTIONS} questions", hint="make several")
    if len(receivers) > MOST_NUMBERED:
        raise ProbtreeError(f"at most {MOST_NUMBERED} sheets are made at once", hint="split the roster")

    @cache
    def version(index: int, key: str | None) -> Exercise:
        tree = trees[index] if key is None else trees[index].variant(key)
        with collector_paused():
            made = exercise(tree.solver, layout, figures[index], index + 1 if len(trees) > 1 else None)
        return made.keeping_slips() if form.names_slips else made  # `flaws` asks for them too

    sheets = []
    for key, student in with_progress(receivers, "Solving"):
        problems, exercises = Problems(), []
        for index, tree in enumerate(trees):
            with problems.collect():
                exercises.append(version(index, key if tree.picks else None))
        problems.raise_any()
        own_title = exercises[0].title if len(exercises) == 1 else ""
        heading = (own_title or message("Worksheet")) if title is None else label(str(title))
        keys = dict.fromkeys(each.solver.scenario.variant.key for each in exercises)
        sheets.append(Sheet(heading, exercises, ", ".join(filter(None, keys)), student))
    return sheets


def _figures(
    trees: Sequence[Tree], named: str | Sequence[str] | None, changes: Mapping[str, Any]
) -> list[ExerciseFigure]:
    """Each file's own, with what the command says in its place."""
    names = [named] if isinstance(named, str) else list(named or ())
    if len(names) not in (0, 1, len(trees)):
        raise ProbtreeError(
            f"--figure is given {len(names)} times", hint="give it once, or once for each file"
        )
    figures = [tree.scenario.worksheet._replace(**{k: v for k, v in changes.items() if v}) for tree in trees]
    for index, (kind, joints, *_) in zip(range(len(trees)), cycle(map(figure_named, names))):
        own = figures[index]
        figures[index] = own._replace(kind=kind, joints=joints, text=own.text if kind == own.kind else None)
    return figures


def _trees(scenarios: Scenarios, settings: Settings, overrides: Overrides) -> list[Tree]:
    items: list[object] = [scenarios]
    if isinstance(scenarios, Iterable) and not isinstance(scenarios, str | dict):
        items = list(scenarios)
    if not items or not all(isinstance(item, Tree | str | os.PathLike) for item in items):
        raise ProbtreeError("a worksheet takes one or more trees or paths", hint="for a dict, use from_dict")
    for own in (item.scenario.conventions for item in items if isinstance(item, Tree)):
        if own.in_language(overrides.get("language")) != own:
            raise ProbtreeError(
                "a tree keeps the language that it was loaded in", hint="give 'language' to load"
            )
    paths = [os.fspath(item) for item in items if isinstance(item, str | os.PathLike)]
    loaded, failures = load_sharing(list(dict.fromkeys(paths)), settings, **overrides)
    if failures:
        raise ProbtreeError.of(failures)
    remaining = iter(paths)
    return [item if isinstance(item, Tree) else loaded[next(remaining)] for item in items]
