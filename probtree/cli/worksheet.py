"""`probtree worksheet`."""

from __future__ import annotations

import click

from probtree.api.loading import Overrides, Settings
from probtree.api.worksheet import worksheet
from probtree.cli.common import deliver, override_options
from probtree.files import STANDARD_STREAM


@click.command("worksheet", short_help="Print an exercise sheet and its key.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("-o", "--output", required=True, metavar="OUT.pdf", help="The sheet; - is standard output.")
@click.option("--key", metavar="KEY.pdf", help="Also write the same pages filled in, with the working.")
@click.option("--paper", default="a4", metavar="a4|letter", show_default=True, help="The size of the pages.")
@click.option("--title", metavar="TEXT", help="The heading of the first page.")
@click.option(
    "--blank", default="all", metavar="all|branches|joints", show_default=True, help="The numbers to fill in."
)
@click.option("--reverse", is_flag=True, help="Ask for each tree with its stages reversed.")
@override_options
def command(
    files: tuple[str, ...],
    output: str,
    key: str | None,
    settings: Settings,
    overrides: Overrides,
    paper: str,
    title: str | None,
    blank: str,
    reverse: bool,
) -> None:
    """Make a PDF with an exercise for each FILE: its text, its tree to fill in, and its questions.

    \b
    Examples:
      probtree worksheet rain.yaml mutation.yaml -o sheet.pdf --key key.pdf
      probtree worksheet rain.yaml -o quiz.pdf --reverse --paper letter --title "Quiz 2"
    """
    is_piped = output == STANDARD_STREAM
    sheet = worksheet(
        files,
        None if is_piped else output,
        key,
        paper=paper,
        title=title,
        blank=blank,
        reverse=reverse,
        set=settings,
        **overrides,
    )
    if is_piped:
        deliver(sheet, output)
