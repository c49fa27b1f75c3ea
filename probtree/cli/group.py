"""The `probtree` group, and how its errors become messages and exit statuses."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from importlib import import_module

import click

from probtree import __version__
from probtree.cli.terminal import prepare_streams
from probtree.errors import ProbtreeError, suggestion

_MODULES = {
    "new": "new",
    "render": "render",
    "solve": "solve",
    "reverse": "reverse",
    "build": "build",
    "check": "check",
    "worksheet": "worksheet",
    "import": "import_",
    "schema": "schema",
}


def _printing_option(names: list[str], text_of: Callable[[click.Context], str], help: str) -> click.Option:
    """In place of click's own --help and --version, which search the disk for translations on every run."""

    def show(context: click.Context, _: click.Parameter, is_given: bool) -> None:
        if is_given and not context.resilient_parsing:
            click.echo(text_of(context))
            context.exit()

    return click.Option(names, is_flag=True, is_eager=True, expose_value=False, callback=show, help=help)


_HELP = _printing_option(["-h", "--help"], click.Context.get_help, "Show this message and exit.")
_VERSION = _printing_option(["--version"], lambda _: f"probtree {__version__}", "Show the version and exit.")


class Command(click.Command):
    def get_help_option(self, ctx: click.Context) -> click.Option:
        return _HELP


class _Commands(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"there is no command '{cmd_name}'; {suggestion(cmd_name, _MODULES)}")
        command: click.Command = import_module(f"probtree.cli.{_MODULES[cmd_name]}").command
        return command


@click.group(cls=_Commands, params=[_VERSION], context_settings={"max_content_width": 100})
def probtree() -> None:
    """Exact probabilities and slide-ready probability trees from a short scenario file.

    \b
    Examples:
      probtree new rain -o rain.yaml
      probtree solve rain.yaml "P(A | B)"
      probtree render rain.yaml --reverse -o rain.png
    """


def run(arguments: Sequence[str]) -> int:
    """The exit status: 0 done, 1 an answer was not acceptable, 2 bad input or usage."""
    prepare_streams()
    try:
        with probtree.make_context("probtree", list(arguments)) as context:
            probtree.invoke(context)
    except click.exceptions.Exit as exit_:
        return exit_.exit_code
    except click.ClickException as error:
        error.show()
    except ProbtreeError as error:
        click.echo(str(error), err=True)
    except MemoryError:
        click.echo("error: this needs more memory than the machine allows", err=True)
    except Exception as error:
        if isinstance(error, OSError) or os.environ.get("PROBTREE_TRACEBACK"):
            raise
        click.echo(f"error: probtree has a bug here ({type(error).__name__}: {error})", err=True)
        click.echo("  hint: please report it with the input; PROBTREE_TRACEBACK=1 shows where", err=True)
    else:
        return 0
    return 2
