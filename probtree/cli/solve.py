"""`probtree solve`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import click

from probtree.api.loading import Overrides, Settings, load
from probtree.api.overview import overview_lines, overview_results
from probtree.api.results import result_fields, result_lines
from probtree.api.tree import Tree
from probtree.cli.common import deliver_lines, override_options, say_json, what_if_options
from probtree.errors import Place, Problems
from probtree.files import STANDARD_STREAM, ending_of, refuse_overwriting
from probtree.model.exercise import Question
from probtree.notation.working import WorkingFormat
from probtree.render import FORMATS
from probtree.solve import Result
from probtree.solve.sweep import Sweep, usual_query

_MARKUP_ENDINGS: dict[str, WorkingFormat] = {
    "md": "markdown",
    "markdown": "markdown",
    "qmd": "markdown",
    "tex": "latex",
}
_FOREIGN_ENDINGS = {*FORMATS, "yaml", "yml", "csv", "docx", "xlsx"} - {"tex", "txt"}


@click.command("solve", short_help="Answer queries exactly.")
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
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    default=STANDARD_STREAM,
    help="Write here: .txt, .json, or the working as .md or .tex.",
)
@override_options
@what_if_options
def command(
    file: str,
    queries: tuple[str, ...],
    explain: bool,
    format: WorkingFormat | None,
    as_json: bool,
    digits: int | None,
    output: str,
    settings: Settings,
    overrides: Overrides,
    **what_if: str | tuple[str, ...] | None,
) -> None:
    """Answer the queries, or else FILE's questions. With neither, show the tree, its joints and its marginals.

    \b
    Examples:
      probtree solve rain.yaml
      probtree solve mutation.yaml "P(M | D)" "BF(M | D)" --set prevalence=1%
      probtree solve mutation.yaml "P(M | D)" --explain --format latex
      probtree solve mutation.yaml "P(M | D)" -o working.md
    """
    refuse_overwriting([output], [file])
    ending = ending_of(output)
    if ending in _FOREIGN_ENDINGS:
        raise click.UsageError(
            f"solve writes .txt, .md, .tex or .json, not .{ending}; figures come from 'probtree render'"
        )
    if markup := _MARKUP_ENDINGS.get(ending):
        if as_json or format not in (None, markup):
            option = "--json" if as_json else f"--format {format}"
            raise click.UsageError(f"{option} does not fit the ending of {output}")
        explain, format = True, markup
    as_json = as_json or ending == "json"
    if format and not explain:
        raise click.UsageError("--format is for the working: add --explain")
    tree = load(file, settings, **overrides)
    typed = [Question(query, place=Place(f"<query {n}>", 1, 1, query)) for n, query in enumerate(queries, 1)]
    asked = typed or list(tree.scenario.questions)
    if any(value not in (None, ()) for value in what_if.values()):
        if explain:
            raise click.UsageError(
                "a working is of one exact answer: leave out --vary and --simulate, or --explain"
            )
        return _what_if(tree, asked, what_if, as_json, digits, output)
    if asked:
        results = _answers(tree, asked)
    elif markup:
        raise click.UsageError(f"a .{ending} file holds the working of a query: give one, or write .txt")
    else:
        if not as_json:
            return deliver_lines(overview_lines(tree, digits), output)
        results = overview_results(tree)
    workings = _workings(tree, results, format or "text") if explain and asked else []
    if as_json:
        fields = list(map(result_fields, results))
        for entry, working in zip(fields, workings, strict=False):
            entry["working"] = working
        say_json(fields, output)
    elif workings:
        deliver_lines(["\n\n".join(text.rstrip("\n") for text in workings)], output)
    else:
        deliver_lines(_lines(tree, results, digits, [question.number for question in asked]), output)
    return None


def _what_if(
    tree: Tree,
    asked: list[Question],
    values: Mapping[str, object],
    as_json: bool,
    digits: int | None,
    output: str,
) -> None:
    from probtree.api import what_if
    from probtree.figure.options import Options

    options = Options.read(values)
    if options.vary and options.simulate:
        raise click.UsageError("--vary and --simulate do not go together; simulate one value with --set")
    if options.simulate:
        from probtree.solve.simulation import Simulation

        simulation = Simulation(tree.solver, options.simulate, options.seed)
        results = _answers(tree, asked) if asked else overview_results(tree)
        if as_json:
            return say_json([what_if.simulated_fields(simulation, result) for result in results], output)
        return deliver_lines(what_if.simulation_lines(simulation, results, digits), output)
    asked = asked or [Question(text) for text in usual_query(tree.solver)]
    if not asked:
        raise click.UsageError('--vary needs a query, such as "P(A | B)"')
    queries = [tree.solver.parse(question.ask, question.place).text for question in asked]
    sweeps = [Sweep(tree.solver, text, options.points) for text in options.vary]
    if as_json:
        return say_json(
            [fields for sweep in sweeps for fields in what_if.sweep_fields(sweep, queries)], output
        )
    return deliver_lines(
        ["\n\n".join("\n".join(what_if.sweep_lines(s, queries, digits)) for s in sweeps)], output
    )


def _lines(tree: Tree, results: list[Result], digits: int | None, numbers: list[str]) -> Iterator[str]:
    for number, result in zip(numbers, results, strict=True):
        first, *rest = result_lines(result, digits, tree.scenario.conventions)
        yield f"{number}. {first}" if number else first
        yield from rest


def _answers(tree: Tree, asked: list[Question]) -> list[Result]:
    problems, results = Problems(), []
    for question in asked:
        with problems.collect():
            results.append(tree.solver.answer(question.ask, question.place))
    problems.raise_any()
    return results


def _workings(tree: Tree, results: list[Result], format: WorkingFormat) -> list[str]:
    from probtree.explain.working import explain

    return [explain(tree.solver, result).write(format, tree.scenario.conventions) for result in results]
