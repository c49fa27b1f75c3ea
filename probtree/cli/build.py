"""`probtree build`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from probtree.api.building import build, is_scenario
from probtree.api.loading import Overrides, Settings
from probtree.cli.common import override_options, say
from probtree.errors import ProbtreeError


@click.command("build", short_help="Draw every figure of many scenarios.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "-o", "--output", metavar="DIR", default="output", show_default=True, help="The folder to draw into."
)
@click.option(
    "--format", "formats", metavar="svg,png", default="svg", show_default=True, help="One or more formats."
)
@click.option("--watch", is_flag=True, help="Draw again whenever a scenario is saved, until Ctrl-C.")
@override_options
def command(
    paths: tuple[str, ...], output: str, formats: str, watch: bool, settings: Settings, overrides: Overrides
) -> None:
    """Draw every entry under 'figures' of the scenarios in the files and folders.

    A file that fails is reported and the rest are still drawn.

    \b
    Examples:
      probtree build trees
      probtree build rain.yaml mutation.yaml -o slides --format svg,pdf --watch
    """
    if not watch:
        build(paths, output, formats, settings, _list_files, **overrides)
        return
    for changed in _saves(paths):
        try:
            build(paths, output, formats, settings, _list_files, only=changed, **overrides)
        except ProbtreeError as error:
            click.echo(str(error), err=True)


def _list_files(_done: int, _total: int, written: list[str]) -> None:
    say(written)
    sys.stdout.flush()


def _saves(paths: tuple[str, ...]) -> Iterator[list[str] | None]:
    """First None, for everything, and then the scenarios of each save."""
    from watchfiles import watch

    roots = {Path(path).resolve(): Path(path) for path in paths}
    for root, path in roots.items():
        if not root.exists():
            raise ProbtreeError(f"cannot watch {path}: no such file or folder")
    # Editors save by replacing a file, so its folder is what must be watched.
    folders = {root if root.is_dir() else root.parent for root in roots}
    is_recursive = any(root.is_dir() for root in roots)
    batches = watch(*folders, recursive=is_recursive, yield_on_timeout=True, rust_timeout=200)
    next(batches)  # now watching, so that no save during the first build is missed
    yield None
    for batch in batches:
        files = sorted({Path(name) for _, name in batch if Path(name).is_file()})
        changed = [
            str(path / file.relative_to(root))
            for file in files
            for root, path in roots.items()
            if file == root or (file.is_relative_to(root) and is_scenario(file, root))
        ]
        if changed:
            yield changed
