"""`probtree render`."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import click

from probtree.api.figure import Figure, format_of
from probtree.api.loading import Overrides, Settings, load
from probtree.cli.common import deliver, override_options, say, what_if_options
from probtree.collector import collector_paused
from probtree.figure.options import CHOICES, Options
from probtree.files import STANDARD_STREAM, default_stem, ending_of, refuse_overwriting
from probtree.render import FORMATS

_Command = Callable[..., None]


def _choice(name: str, help: str) -> Callable[[_Command], _Command]:
    return click.option(f"--{name}", metavar="|".join(CHOICES[name]), help=help)


def _flag(*names: str, help: str) -> Callable[[_Command], _Command]:
    return click.option(*names, is_flag=True, default=None, help=help)


@click.command("render", short_help="Draw a figure.")
@click.argument("file")
@click.option("-o", "--output", metavar="OUT", help="Its ending picks the format; - is standard output.")
@click.option(
    "--format", type=click.Choice(FORMATS, case_sensitive=False), help="For -o -, or for the default name."
)
@override_options
@what_if_options
@_flag("--reverse", help="Reverse the order of the stages.")
@click.option("--order", metavar="A,B,C", help="Put these stages first.")
@click.option("--given", metavar="EVENT", help="Draw the tree conditioned on EVENT.")
@_choice("view", "Another view of the same numbers.")
@click.option(
    "--highlight", metavar="QUERY", multiple=True, help="Mark its paths and work it out. May repeat."
)
@click.option("--focus", metavar="EVENT", help="Fold what does not lead to EVENT.")
@click.option("--depth", metavar="N", help="Fold the tree after N levels.")
@_flag("--steps", help="Reveal the figure frame by frame.")
@click.option("--blank", metavar="all|branches|joints|values|EVENT", help="Leave boxes to fill in.")
@click.option("--counts", metavar="N|auto", help="Show a population's counts; a unit may follow N.")
@click.option("--unit", metavar="WORD", help="What --counts counts.")
@click.option("--cuts", metavar="5,10|auto", help="Cut a continuous parameter there and draw it as a tree.")
@click.option("--at", metavar="2,5,10", help="The parameter's values for --view likelihood.")
@click.option("--range", metavar="0,30", help="The ends of a density's axis.")
@_choice("numbers", "How numbers read; auto is as typed.")
@click.option("--digits", metavar="N", help="Significant digits of rounded numbers.")
@_choice("fractions", "How a picture sets fractions.")
@_flag("--decimal-comma", help="Write 0,6 for 0.6.")
@_flag("--notation", help="Branches read P(B | A) = 2/3.")
@_flag("--derived", help="Tell numbers found from facts from given ones.")
@click.option("--joints/--no-joints", default=None, help="Show the column of joint probabilities.")
@click.option("--title", metavar="TEXT", help="In place of the file's title.")
@_flag("--no-title", help="Leave the title out.")
@_choice("theme", "Colours for a light slide, a dark one, or paper.")
@click.option(
    "--colours", "--colors", metavar="PART=COLOUR", multiple=True, help="Your own colours. May repeat."
)
@_flag("--transparent", help="No background.")
@click.option("--aspect", metavar="16:9", help="The shape of the slide to fill.")
@click.option("--font-size", metavar="PT", help="Size of the text.")
@_choice("direction", "Which way the tree grows.")
@_choice("engine", "What draws SVG, PNG and PDF.")
@collector_paused()
def command(
    file: str,
    output: str | None,
    format: str | None,
    settings: Settings,
    overrides: Overrides,
    no_title: bool,
    **options: Any,
) -> None:
    """Draw FILE. The default OUT is FILE's stem with .svg, in the current folder.

    \b
    Examples:
      probtree render rain.yaml
      probtree render rain.yaml --reverse -o reversed.png
      probtree render mutation.yaml --highlight "P(M | D)" --steps -o mutation.pptx
      probtree render mutation.yaml -o - --format txt
    """
    if no_title and options["title"] is not None:
        raise click.UsageError("--title and --no-title contradict each other")
    is_named = output is not None and not os.path.isdir(output)
    if output is None or not is_named:
        output = os.path.join(output or "", f"{default_stem(file)}.{format or 'svg'}")
    format = format or "svg" if output == STANDARD_STREAM else _format_for(output, format)
    refuse_overwriting([output], [file])
    given = {name: value for name, value in options.items() if value != ()}
    solver = load(file, settings, **overrides).solver
    chosen = Options.read(given | ({"title": False} if no_title else {}))
    figure = Figure(solver, chosen._replace(formats=(format,)))
    if output != STANDARD_STREAM:
        written = figure.save(output, format)
        say(written if written != [output] or not is_named else [])
    elif figure.needs_several_files(format):
        raise click.UsageError(
            f"--steps as {format} needs a file for each frame: give -o a name, or use pdf or html"
        )
    elif format == "txt":
        say(figure.to_bytes(format).decode().splitlines())
    else:
        deliver(figure.to_bytes(format), output)
        figure.warn_of_small_text(output, format)


def _format_for(output: str, format: str | None) -> str:
    ending = ending_of(output)
    if format and ending in FORMATS and {ending, format} not in ({format}, {"gv", "dot"}):
        raise click.UsageError(f"--format {format} does not fit the ending of {output}")
    return format or format_of(output)
