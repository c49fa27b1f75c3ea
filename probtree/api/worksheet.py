"""A printable exercise sheet, and its key."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any, Unpack

from probtree.api.loading import Overrides, Settings, load_sharing
from probtree.api.tree import Tree
from probtree.errors import Problems, ProbtreeError
from probtree.figure.options import choice
from probtree.files import STANDARD_STREAM, FilePath, write_files
from probtree.model.scenario import ExerciseFigure
from probtree.notation import label, message
from probtree.read.exercise import BLANKS, figure_named
from probtree.worksheets.exercise import exercise
from probtree.worksheets.paper import PAPERS, Layout
from probtree.worksheets.pdf import write
from probtree.worksheets.sheet import Handout, Sheet

MOST_QUESTIONS = 250  # typst needs 2 to 4 MB for each working


def worksheet(
    scenarios: Tree | FilePath | Iterable[Tree | FilePath],
    output: FilePath | None = None,
    key: FilePath | None = None,
    *,
    paper: str = "a4",
    title: str | None = None,
    compact: bool = False,
    figure: str | Sequence[str] | None = None,
    blank: str | None = None,
    reverse: bool = False,
    set: Settings | None = None,
    **overrides: Unpack[Overrides],
) -> bytes:
    """The sheet as PDF, with an exercise for each tree or file. It is written to `output`, and its key to `key`.

    `blank` is `all`, `branches` or `joints`. `set` overrides numbers under `let` in the files that have them.
    """
    layout = Layout(PAPERS[choice("paper", paper, PAPERS)], compact)
    changes = {"blank": blank and choice("blank", blank, BLANKS), "reverse": reverse}
    sheet_name, key_name = (None if path is None else _pdf_name(path) for path in (output, key))
    if sheet_name and key_name and os.path.realpath(sheet_name) == os.path.realpath(key_name):
        raise ProbtreeError("the sheet and its key cannot be one file", hint="give the key another name")
    trees, problems, exercises = _trees(scenarios, set or {}, overrides), Problems(), []
    if sum(len(tree.scenario.all_questions) or 1 for tree in trees) > MOST_QUESTIONS:
        raise ProbtreeError(f"a worksheet may have at most {MOST_QUESTIONS} questions", hint="make several")
    for number, (tree, wanted) in enumerate(zip(trees, _figures(trees, figure, changes), strict=True), 1):
        with problems.collect():
            exercises.append(exercise(tree.solver, layout, wanted, number if len(trees) > 1 else None))
    problems.raise_any()
    own_title = exercises[0].title if len(exercises) == 1 else ""
    heading = (own_title or message("Worksheet")) if title is None else label(str(title))
    handout = Handout([Sheet(heading, exercises)], layout)
    sheet = write(handout)
    files = {sheet_name: sheet} if sheet_name else {}
    if key_name:
        files[key_name] = write(handout, is_key=True)
    write_files(files, inputs=[tree.scenario.source for tree in trees])
    return sheet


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


def _pdf_name(path: FilePath) -> str:
    name = os.fspath(path) if isinstance(path, os.PathLike) else str(path)
    if not name.lower().endswith(".pdf"):
        stem = "key" if name == STANDARD_STREAM else os.path.splitext(name)[0]
        raise ProbtreeError(f"a worksheet is a PDF file, not '{name}'", hint=f"name it {stem}.pdf")
    return name


def _trees(
    scenarios: Tree | FilePath | Iterable[Tree | FilePath], settings: Settings, overrides: Overrides
) -> list[Tree]:
    is_several = isinstance(scenarios, Iterable) and not isinstance(scenarios, str | dict)
    items: list[object] = list(scenarios) if is_several else [scenarios]  # type: ignore[arg-type]
    if not items or not all(isinstance(item, Tree | str | os.PathLike) for item in items):
        raise ProbtreeError("a worksheet takes one or more trees or paths", hint="for a dict, use from_dict")
    paths = [os.fspath(item) for item in items if isinstance(item, str | os.PathLike)]
    loaded, failures = load_sharing(list(dict.fromkeys(paths)), settings, **overrides)
    if failures:
        raise ProbtreeError.of(failures)
    remaining = iter(paths)
    return [item if isinstance(item, Tree) else loaded[next(remaining)] for item in items]
