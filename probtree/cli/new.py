"""`probtree new`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from probtree.cli.common import deliver_scenario, say, scenario_output_option
from probtree.errors import ProbtreeError, suggestion
from probtree.files import read_text

_PACKAGE = Path(__file__).parent.parent


@click.command("new", short_help="Start from a shipped example.")
@click.argument("example", required=False)
@scenario_output_option
@click.option("--force", is_flag=True, help="Write over a file that is already there.")
def command(example: str | None, output: str, force: bool) -> None:
    """Copy a shipped example to start from. With no EXAMPLE, list them.

    \b
    Examples:
      probtree new
      probtree new rain -o rain.yaml
    """
    # A wheel holds the examples; a checkout has them in trees/.
    folder = _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent / "trees"
    texts = {path.stem: read_text(path) for path in sorted(folder.glob("*.yaml"))}
    if example is None:
        return say(
            f"{name:<16}{text.partition('title: ')[2].splitlines()[0]}" for name, text in texts.items()
        )
    text = texts.get(example.lower().removesuffix(".yaml"))
    if text is None:
        raise ProbtreeError(f"there is no example '{example}'", hint=suggestion(example, texts))
    if not force and os.path.isfile(output) and Path(output).read_bytes() != text.encode():
        raise ProbtreeError(
            f"{output} already exists", hint="choose another name, or add --force to replace it"
        )
    return deliver_scenario(text, output)
