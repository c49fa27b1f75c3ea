"""`probtree import`."""

from __future__ import annotations

import click

from probtree.api.loading import from_dict
from probtree.cli.common import deliver_scenario, scenario_output_option
from probtree.read.tables.observations import count_observations, scenario_of
from probtree.read.tables.table import passed_over


@click.command("import", short_help="Make a scenario from observations in a CSV or .xlsx file.")
@click.argument("data", metavar="DATA.csv")
@click.option("--columns", metavar="A,B", help="The stages, in order. The default is every column.")
@click.option("--weight", metavar="COLUMN", help="A column of frequencies, or 'none' to count each row once.")
@click.option("--encoding", metavar="NAME", help="Of a file that is not UTF-8 or UTF-16, such as cp1252.")
@click.option("--sheet", metavar="NAME", help="The sheet to read, in a workbook of several.")
@click.option(
    "--totals", type=click.Choice(["keep", "skip"]), help="Keep rows called total as outcomes, or skip them."
)
@scenario_output_option
def command(data: str, output: str, **options: str | None) -> None:
    """Make a scenario from one row for each observation, or from a frequency table.

    An empty cell means that the step is not taken.

    \b
    Examples:
      probtree import survey.csv -o survey.yaml
      probtree import admissions.csv --columns Gender,Admit --weight Freq
    """
    counted = count_observations(data, **options)
    deliver_scenario(from_dict(scenario_of(counted)).to_yaml(), output, [data])
    if counted.passed_over:
        click.echo(passed_over(counted.passed_over), err=True)
