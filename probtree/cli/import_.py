"""`probtree import`."""

from __future__ import annotations

import click

from probtree.api.loading import from_data
from probtree.cli.common import deliver_scenario, scenario_output_option
from probtree.cli.group import Command


@click.command("import", Command, short_help="Make a scenario from observations in a CSV file.")
@click.argument("data", metavar="DATA.csv")
@click.option("--columns", metavar="A,B", help="The stages, in order. The default is every column.")
@click.option("--weight", metavar="COLUMN", help="A column of frequencies, or 'none' to count each row once.")
@click.option("--encoding", metavar="NAME", help="Of a file that is not UTF-8 or UTF-16, such as cp1252.")
@scenario_output_option
def command(data: str, columns: str | None, weight: str | None, encoding: str | None, output: str) -> None:
    """Make a scenario from one row for each observation, or from a frequency table.

    An empty cell means that the step is not taken.

    \b
    Examples:
      probtree import survey.csv -o survey.yaml
      probtree import admissions.csv --columns Gender,Admit --weight Freq
    """
    deliver_scenario(from_data(data, columns, weight, encoding).to_yaml(), output, [data])
