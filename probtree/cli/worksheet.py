"""`probtree worksheet`."""

from __future__ import annotations

from typing import Any

import click

from probtree.api.loading import Overrides, Settings
from probtree.api.worksheet import worksheet
from probtree.cli.common import deliver, override_options
from probtree.errors import listing
from probtree.files import STANDARD_STREAM
from probtree.read.exercise import FIGURES
from probtree.worksheets.forms import FORMS


@click.command("worksheet", short_help="Print an exercise sheet and its key.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUT.pdf",
    help=f"A {listing(FORMS, 'or')} file: .xml is for Moodle and .zip for Canvas. - is a PDF on standard output.",
)
@click.option("--key", metavar="KEY.pdf", help="Also write the same pages filled in, with the working.")
@click.option("--paper", default="a4", metavar="a4|letter", show_default=True, help="The size of the pages.")
@click.option("--title", metavar="TEXT", help="The heading of the first page.")
@click.option("--compact", is_flag=True, help="Put two or three short exercises on a page.")
@click.option(
    "--figure",
    metavar="KIND",
    multiple=True,
    help=f"What to fill in: {listing(FIGURES, 'or')}. Give it once, or once for each FILE.",
)
@click.option("--blank", metavar="all|branches|joints", help="The numbers to fill in.  [default: all]")
@click.option("--reverse", is_flag=True, help="Ask for each tree with its stages reversed.")
@click.option("--variants", type=int, metavar="N", help="Make N sheets, each with its own numbers.")
@click.option("--students", metavar="ROSTER", help="Make a sheet for each student in a CSV or .xlsx file.")
@click.option("--names", multiple=True, metavar="HEADING", help="The roster's column of names. May repeat.")
@click.option("--variant-column", metavar="HEADING", help="The roster's column of variant keys.")
@click.option("--sheet", metavar="NAME", help="The roster's sheet, in a workbook of several.")
@click.option("--encoding", metavar="NAME", help="Of a roster that is not UTF-8 or UTF-16, such as cp1252.")
@override_options
def command(
    files: tuple[str, ...], output: str, settings: Settings, overrides: Overrides, **options: Any
) -> None:
    """Make a sheet with an exercise for each FILE: its text, its tree to fill in, and its questions.

    \b
    Examples:
      probtree worksheet rain.yaml mutation.yaml -o sheet.pdf --key key.pdf
      probtree worksheet rain.yaml -o quiz.pdf --reverse --paper letter --title "Quiz 2"
      probtree worksheet sweets.yaml --students roster.csv -o homework.docx --key key.pdf
      probtree worksheet sweets.yaml --variants 30 -o bank.xml
    """
    is_piped = output == STANDARD_STREAM
    sheet = worksheet(files, None if is_piped else output, set=settings, **options, **overrides)
    if is_piped:
        deliver(sheet, output)
