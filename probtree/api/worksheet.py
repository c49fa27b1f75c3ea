"""A printable exercise sheet, and its key."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Unpack

from probtree.api.loading import Overrides, Settings, load_sharing
from probtree.api.tree import Tree
from probtree.errors import Problems, ProbtreeError
from probtree.figure.options import Options, choice
from probtree.files import STANDARD_STREAM, FilePath, write_files
from probtree.notation import label, message
from probtree.worksheets.exercise import exercise
from probtree.worksheets.paper import PAPERS
from probtree.worksheets.pdf import KEY_COLOUR, write

BLANKS = ("all", "branches", "joints")
MOST_QUESTIONS = 250  # typst needs 2 to 4 MB for each working


def worksheet(
    scenarios: Tree | FilePath | Iterable[Tree | FilePath],
    output: FilePath | None = None,
    key: FilePath | None = None,
    *,
    paper: str = "a4",
    title: str | None = None,
    blank: str = "all",
    reverse: bool = False,
    set: Settings | None = None,
    **overrides: Unpack[Overrides],
) -> bytes:
    """The sheet as PDF, with an exercise for each tree or file. It is written to `output`, and its key to `key`.

    `blank` is `all`, `branches` or `joints`. `set` overrides numbers under `let` in the files that have them.
    """
    size = PAPERS[choice("paper", paper, PAPERS)]
    options = Options.read(
        {"blank": choice("blank", blank, BLANKS), "reverse": reverse},
        Options(theme="print", title=False, hides_answers=True, colours=(("highlight", KEY_COLOUR),)),
    )
    sheet_name, key_name = (None if path is None else _pdf_name(path) for path in (output, key))
    if sheet_name and key_name and os.path.realpath(sheet_name) == os.path.realpath(key_name):
        raise ProbtreeError("the sheet and its key cannot be one file", hint="give the key another name")
    trees, problems, exercises = _trees(scenarios, set or {}, overrides), Problems(), []
    if sum(len(tree.scenario.questions) or 1 for tree in trees) > MOST_QUESTIONS:
        raise ProbtreeError(f"a worksheet may have at most {MOST_QUESTIONS} questions", hint="make several")
    for tree in trees:
        with problems.collect():
            exercises.append(exercise(tree.solver, options, size, with_key=bool(key_name)))
    problems.raise_any()
    own_title = exercises[0].title if len(exercises) == 1 else ""
    heading = (own_title or message("Worksheet")) if title is None else label(str(title))
    sheet = write(exercises, heading, size, options.conventions)
    files = {sheet_name: sheet} if sheet_name else {}
    if key_name:
        files[key_name] = write(exercises, heading, size, options.conventions, key=True)
    write_files(files, inputs=[tree.scenario.source for tree in trees])
    return sheet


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
