"""`probtree reverse`."""

from __future__ import annotations

import click

from probtree.api.loading import Overrides, Settings, load
from probtree.cli.common import deliver_scenario, override_options, scenario_output_option


@click.command("reverse", short_help="Write the scenario with its stages in another order.")
@click.argument("file")
@click.option("--order", metavar="A,B,C", help="Put these stages first. The default is fully reversed.")
@scenario_output_option
@override_options
def command(file: str, order: str | None, output: str, settings: Settings, overrides: Overrides) -> None:
    """Write a scenario with FILE's joint distribution and its stages in another order.

    \b
    Examples:
      probtree reverse rain.yaml
      probtree reverse sorting-hat.yaml --order Score,Hat,House -o by-score.yaml
    """
    deliver_scenario(load(file, settings, **overrides).reverse(order).to_yaml(), output, [file])
