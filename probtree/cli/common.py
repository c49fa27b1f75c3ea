"""What the commands share: `--set`, and where results go."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import wraps

import click

from probtree.api.loading import Overrides, read_settings
from probtree.api.results import json_text
from probtree.cli.terminal import is_utf8
from probtree.errors import ProbtreeError
from probtree.files import STANDARD_STREAM, FilePath, write_files
from probtree.notation.conventions import languages

Command = Callable[..., object]

_OVERRIDE_OPTIONS = (
    click.option(
        "--set",
        "settings",
        metavar="NAME=VALUE",
        multiple=True,
        callback=lambda _context, _parameter, values: read_settings(values),
        help="Override a number under 'let', or give a symbol a value. May repeat.",
    ),
    click.option(
        "--symbolic", metavar="NAME", multiple=True, help="Keep a name from 'let' or 'unknowns' as a letter."
    ),
    click.option(
        "--variant", metavar="KEY", help="Take the numbers that 'pick' gives this key: A, 17, a name."
    ),
    click.option("--do", metavar="EVENT", multiple=True, help="Set a step from outside, or force an option."),
    click.option("--language", metavar="|".join(languages()), help="In place of the file's language."),
)
_WHAT_IF_OPTIONS = (
    click.option(
        "--vary",
        metavar="NAME=FROM..TO",
        multiple=True,
        help="Try a range, or a list a,b,c, for a name under 'let'.",
    ),
    click.option("--points", metavar="N", help="How many values of that range, ends included."),
    click.option("--simulate", metavar="N", help="Also run the scenario N times at random."),
    click.option("--seed", metavar="S", help="The same seed gives the same runs."),
)
scenario_output_option = click.option(
    "-o",
    "--output",
    metavar="OUT.yaml",
    default=STANDARD_STREAM,
    help="Write here instead of to standard output.",
)


def override_options(command: Command) -> Command:
    """Gives the command `settings`, and the other options on how to read a file as `overrides`."""

    @wraps(command)
    def gathered(**options: object) -> object:
        overrides = {name: options.pop(name) for name in Overrides.__annotations__}
        return command(**options, overrides=overrides)

    return _with_options(gathered, _OVERRIDE_OPTIONS)


def what_if_options(command: Command) -> Command:
    return _with_options(command, _WHAT_IF_OPTIONS)


def _with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def say(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stdout.write(f"{line}\n")


def say_json(results: list[dict[str, object]], output: str = STANDARD_STREAM) -> None:
    ascii_only = output == STANDARD_STREAM and not is_utf8()
    deliver_lines([json_text(results, ascii_only=ascii_only)], output)


def deliver_lines(lines: Iterable[str], output: str) -> None:
    """To a file as UTF-8, or for `-` to standard output in its encoding."""
    if output == STANDARD_STREAM:
        say(lines)
    else:
        write_files({output: "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")})


def deliver(content: bytes, output: str, inputs: Iterable[FilePath] = ()) -> None:
    """To a file, or for `-` to standard output as it is."""
    if output == STANDARD_STREAM:
        sys.stdout.buffer.write(content)
    else:
        write_files({output: content}, inputs)


def deliver_scenario(text: str, output: str, inputs: Iterable[str] = ()) -> None:
    stem, ending = os.path.splitext(output)
    if ending and ending.lower() not in (".yaml", ".yml"):
        hint = f"name it {stem}.yaml; figures come from 'probtree render'"
        raise ProbtreeError(f"this command writes a scenario as YAML, not a {ending} file", hint=hint)
    deliver(text.encode(), output, inputs)
