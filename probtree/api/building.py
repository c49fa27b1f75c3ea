"""Every figure of every scenario in some files and folders."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from probtree.api.figure import Figure, warn_of_stale_frames
from probtree.api.loading import Overrides, Settings, load, load_sharing, read_settings
from probtree.api.tree import Tree
from probtree.errors import Diagnostic, Place, ProbtreeError, located
from probtree.figure.options import Options
from probtree.files import (
    FilePath,
    default_stem,
    display_name,
    ending_of,
    folded_name,
    make_folder,
    refuse_on_windows,
    write_files,
)
from probtree.model.scenario import FigureEntry
from probtree.progress import with_progress
from probtree.query.names import folded
from probtree.render import known_format

ENDINGS = (".yaml", ".yml", ".json")
_RENAME = "give one another name under 'figures'"


class _Job(NamedTuple):
    tree: Tree
    path: str
    entry: FigureEntry


def build(
    paths: FilePath | Iterable[FilePath],
    folder: FilePath = "output",
    formats: str | Sequence[str] = "svg",
    set: Settings | None = None,
    on_figure: Callable[[int, int, list[str]], None] | None = None,
    only: Collection[str] | None = None,
    **overrides: Unpack[Overrides],
) -> list[str]:
    """Draw each entry of `figures` as NAME.svg, and a scenario without any as STEM.svg. Returns the names written.

    A file that fails does not stop the others; the error at the end reports them all.
    After each figure, `on_figure` gets how many are done, how many there are, and the names just written.
    `only` names the files to draw again; the others are just read, so that no two figures share a name.
    """
    formats = _formats(formats)
    files = scenario_files([paths] if isinstance(paths, str | os.PathLike) else paths)
    trees, failures = load_sharing(files, set or {}, **overrides)
    jobs = [job for job in _jobs(trees, failures) if only is None or job.path in only]
    if jobs:
        make_folder(folder)
    written: dict[str, str] = {}  # by folded name
    stale: list[str] = []
    for done, job in enumerate(with_progress(jobs, "Drawing"), 1):
        contents: dict[str, bytes] = {}
        try:
            with located(job.entry.place or Place(display_name(job.path), 1, 1)):
                outputs = _outputs(job, folder, formats)
                figure = _figure(job, set or {}, overrides, tuple(map(ending_of, outputs)))
                for output in outputs:
                    contents |= figure.files(output)
                if clash := [name for name in contents if folded_name(name) in written]:
                    raise ProbtreeError(f"{clash[0]} is also a frame of another figure", hint=_RENAME)
                write_files(contents, inputs=files)
                stale += [name for output in outputs for name in figure.stale_frames(output)]
        except ProbtreeError as error:
            failures += [_in_file(diagnostic, job) for diagnostic in error.diagnostics]
            contents = {}
        written |= {folded_name(name): name for name in contents}
        if on_figure:
            on_figure(done, len(jobs), list(contents))
    warn_of_stale_frames([name for name in stale if folded_name(name) not in written])
    if failures:
        raise ProbtreeError.of(failures)
    return list(written.values())


def scenario_files(paths: Iterable[FilePath]) -> list[str]:
    """The files named and those in the folders named, less any whose path has a part starting with . or _."""
    found: dict[Path, str] = {}
    for path in map(Path, paths):
        inside = (
            sorted(file for file in path.rglob("*") if is_scenario(file, path)) if path.is_dir() else [path]
        )
        if not inside:
            raise ProbtreeError(
                f"{path} holds no scenario", hint="a scenario's name ends in .yaml, .yml or .json"
            )
        for file in inside:
            found.setdefault(file.resolve(), str(file))
    return list(found.values())


def is_scenario(file: Path, folder: Path) -> bool:
    is_hidden = any(part[0] in "._" for part in file.relative_to(folder).parts)
    return file.suffix.lower() in ENDINGS and not is_hidden and not file.is_dir()


def _formats(formats: object) -> list[str]:
    words = formats.split(",") if isinstance(formats, str) else formats
    if not isinstance(words, Iterable):
        words = [words]
    return list(dict.fromkeys(known_format(str(word).strip(" .").lower()) for word in words))


def _jobs(trees: dict[str, Tree], failures: list[Diagnostic]) -> Iterator[_Job]:
    """No figure is written over another, also where file names ignore case."""
    owners: dict[str, _Job] = {}
    for path, tree in trees.items():
        for entry in tree.scenario.figures or [FigureEntry(default_stem(path), {})]:
            job = _Job(tree, path, entry)
            if (first := owners.setdefault(folded_name(entry.name), job)) is job:
                yield job
            else:
                message = f"both {first.path} and {path} have a figure named '{entry.name}'"
                failures.append(Diagnostic(message, entry.place, _RENAME))


def _own_options(job: _Job) -> dict[str, Any]:
    return {name.lower(): value for name, value in job.entry.options.items()}


def _figure(job: _Job, settings: Settings, overrides: Overrides, formats: tuple[str, ...]) -> Figure:
    tree, own = job.tree, _own_options(job)
    if "set" in own:
        own_settings = read_settings(own["set"])
        overridden = {folded(str(name)) for name in own_settings}
        shared = {
            name: value
            for name, value in settings.items()
            if tree.solver.names.operands.find(name) and folded(name) not in overridden
        }
        tree = load(job.path, shared | own_settings, **overrides)
    return Figure(tree.solver, Options.read(job.entry.drawing_options)._replace(formats=formats))


def _outputs(job: _Job, folder: FilePath, formats: list[str]) -> list[str]:
    names = [f"{job.entry.name}.{format}" for format in _formats(_own_options(job).get("format", formats))]
    if job.tree.scenario.figures:  # on every system, so that a scenario builds wherever it is sent
        for name in names:
            refuse_on_windows(name)
    return [os.path.join(folder, name) for name in names]


def _in_file(diagnostic: Diagnostic, job: _Job) -> Diagnostic:
    """An error in an option's query points at the figure's entry."""
    is_elsewhere = diagnostic.place and diagnostic.place.file != job.tree.scenario.source
    return diagnostic._replace(place=job.entry.place) if is_elsewhere and job.entry.place else diagnostic
