"""The `probtree` group, and how its errors become messages and exit statuses."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from keyword import iskeyword
from typing import TextIO

import click
from click.exceptions import Exit

from probtree import __version__
from probtree.cli.terminal import prepare_streams
from probtree.errors import ProbtreeError, listing, suggestion
from probtree.progress import progress_shown

_NAMES = ("new", "render", "solve", "reverse", "build", "check", "worksheet", "import", "schema")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _NAMES:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"there is no command '{cmd_name}'; {suggestion(cmd_name, _NAMES)}")
        command: click.Command = import_module(f"probtree.cli.{cmd_name}{'_' * iskeyword(cmd_name)}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_conflicting_repeats(command, rest)
        return name, command, rest

    # Left to click, Ctrl-C and a closed pipe would both exit with 1, which here means a wrong answer.
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _errors_as_statuses():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _errors_as_statuses(), progress_shown():
            super().invoke(ctx)


@click.group(
    cls=_Commands, context_settings={"max_content_width": 100, "help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, message="probtree %(version)s")
def probtree() -> None:
    """Exact probabilities and slide-ready probability trees from a short scenario file.

    \b
    Examples:
      probtree new rain -o rain.yaml
      probtree solve rain.yaml "P(A | B)"
      probtree render rain.yaml --reverse -o rain.png
    """


def main() -> None:
    sys.exit(run())


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. The default is the process's arguments, with wildcards on Windows."""
    prepare_streams()
    return probtree.main(arguments, "probtree", standalone_mode=False) or 0


def _refuse_conflicting_repeats(command: click.Command, arguments: list[str]) -> None:
    """click keeps the last value of a repeated option, so parse once with every option collecting all of them."""
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    collecting: list[click.Parameter] = []
    for option in options:
        if option.is_flag:
            flags = option.opts + option.secondary_opts
            collecting += [
                click.Option([flag, option.name or ""], flag_value=flag, multiple=True) for flag in flags
            ]
        else:
            collecting.append(click.Option([*option.opts, option.name or ""], multiple=True))
    parser = click.Command(None, params=collecting, add_help_option=False)
    given, _, _ = parser.make_parser(click.Context(parser, resilient_parsing=True)).parse_args(
        list(arguments)
    )
    for option in options:
        values = list(dict.fromkeys(given.get(option.name or "", ())))
        if option.is_flag and {*values} & {*option.opts} and {*values} & {*option.secondary_opts}:
            raise ProbtreeError(f"{listing(values)} contradict each other", hint="keep one of them")
        if not (option.is_flag or option.multiple) and len(values) > 1:
            quoted = listing(f"'{value}'" for value in values)
            raise ProbtreeError(
                f"{option.opts[-1]} takes one value, but is given {quoted}", hint="keep one of them"
            )


@contextmanager
def _errors_as_statuses() -> Iterator[None]:
    try:
        with _errors_reported():
            try:
                yield
            finally:
                sys.stdout.flush()
    except KeyboardInterrupt:
        raise Exit(130) from None
    except OSError as error:  # of a standard stream: files report their own
        _close_if_broken(sys.stdout)
        is_closed_pipe = isinstance(error, BrokenPipeError)
        if not is_closed_pipe:
            with suppress(OSError):
                click.echo(f"error: cannot write the output: {error.strerror}", err=True)
        _close_if_broken(sys.stderr)
        raise Exit(141 if is_closed_pipe else 2) from None


@contextmanager
def _errors_reported() -> Iterator[None]:
    try:
        yield
    except (Exit, OSError):
        raise
    except click.ClickException as error:
        error.show()
    except ProbtreeError as error:
        click.echo(str(error), err=True)
    except MemoryError:
        click.echo("error: this needs more memory than the machine allows", err=True)
    except Exception as error:
        if os.environ.get("PROBTREE_TRACEBACK"):
            raise
        click.echo(f"error: probtree has a bug here ({type(error).__name__}: {error})", err=True)
        click.echo("  hint: please report it with the input; PROBTREE_TRACEBACK=1 shows where", err=True)
    else:
        return
    raise Exit(2)


def _close_if_broken(stream: TextIO) -> None:
    """Otherwise Python would flush it again at exit, and print that failure."""
    try:
        stream.flush()
    except OSError:
        with suppress(OSError):
            stream.close()
