"""`probtree solve`."""

from __future__ import annotations

from typing import Any

import click

from probtree.api.loading import load
from probtree.api.results import result_fields, result_lines
from probtree.api.tree import Tree
from probtree.cli.common import say, say_json, set_option
from probtree.cli.group import Command
from probtree.errors import Place, Problems
from probtree.model.scenario import Question
from probtree.solve import Result


@click.command("solve", Command, short_help="Answer queries exactly.")
@click.argument("file")
@click.argument("queries", nargs=-1, metavar="[QUERY]...")
@click.option("--explain", is_flag=True, help="Show the working.")
@click.option(
    "--format", type=click.Choice(["text", "markdown", "latex"], case_sensitive=False), help="Of the working."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with exact values in full.")
@click.option(
    "--digits", type=click.IntRange(1, 1000), metavar="N", help="Significant digits of rounded decimals."
)
@set_option
def command(
    file: str,
    queries: tuple[str, ...],
    explain: bool,
    format: Any,
    as_json: bool,
    digits: int | None,
    settings: Any,
) -> None:
    """Answer the queries, or else FILE's questions. With neither, show the tree, its joints and its marginals.

    \b
    Examples:
      probtree solve rain.yaml
      probtree solve mutation.yaml "P(M | D)" "BF(M | D)" --set prevalence=1%
      probtree solve mutation.yaml "P(M | D)" --explain --format latex
    """
    if format and not explain:
        raise click.UsageError("--format is for the working: add --explain")
    tree = load(file, settings)
    typed = [Question(query, place=Place(f"<query {n}>", 1, 1, query)) for n, query in enumerate(queries, 1)]
    asked = typed or list(tree.scenario.questions)
    if asked:
        results = _answers(tree, asked)
    else:
        from probtree.api.overview import overview_lines, overview_results

        if not as_json:
            return say(overview_lines(tree, digits))
        results = overview_results(tree)
    workings = _workings(tree, results, format or "text") if explain and asked else None
    if as_json:
        extras = [{"working": working} for working in workings] if workings else [{}] * len(results)
        say_json([result_fields(result) | extra for result, extra in zip(results, extras, strict=True)])
    elif workings:
        say(["\n\n".join(working.rstrip("\n") for working in workings)])
    else:
        for number, result in enumerate(results, 1):
            first, *rest = result_lines(result, digits)
            say([first if queries else f"{number}. {first}", *rest])
    return None


def _answers(tree: Tree, asked: list[Question]) -> list[Result]:
    problems, results = Problems(), []
    for question in asked:
        with problems.collect():
            results.append(tree.solver.answer(question.ask, question.place))
    problems.raise_any()
    return results


def _workings(tree: Tree, results: list[Result], format: Any) -> list[str]:
    from probtree.explain.working import explain

    return [explain(tree.solver, result).write(format) for result in results]
