"""`probtree schema`."""

from __future__ import annotations

import click

from probtree.api.schema import schema_text
from probtree.cli.common import deliver
from probtree.files import STANDARD_STREAM


@click.command("schema", short_help="Print the JSON Schema of scenario files, for editors.")
@click.option("-o", "--output", metavar="OUT.json", default=STANDARD_STREAM, help="Write here instead.")
def command(output: str) -> None:
    """Print a JSON Schema that gives editors completion in scenario files.

    \b
    Example:
      probtree schema -o probtree.schema.json
    Then start each scenario with the line
      # yaml-language-server: $schema=probtree.schema.json
    """
    deliver(schema_text().encode(), output)
