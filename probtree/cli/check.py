"""`probtree check`."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

import click

from probtree.api.checking import Check, ClassOptions, MarkedAnswer, check_file, check_lines, check_own
from probtree.api.loading import Overrides, Settings, load_sharing
from probtree.cli.common import deliver_grades, override_options, say
from probtree.cli.terminal import is_utf8
from probtree.errors import ProbtreeError, listing
from probtree.files import STANDARD_STREAM, ending_of
from probtree.grade.classes.grades import Grades, marks_csv
from probtree.grade.verdict_words import tally, verdict_line
from probtree.notation import Node, plain
from probtree.notation.nodes import side_by_side
from probtree.numbers import exact_text
from probtree.solve.answers import Answerer
from probtree.text import outside_brackets


@click.command("check", short_help="Check answers, and name the likely mistakes.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "-a", "--answer", "lines", multiple=True, metavar='"QUERY = ANSWER"', help="An answer. May repeat."
)
@click.option("--answers", metavar="FILE", help="A text file of answers, or a class as CSV or .xlsx.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar='"HEADING=2"',
    help="A class's column and its question, or 'none'. May repeat.",
)
@click.option("--names", multiple=True, metavar="HEADING", help="A class's column of names. May repeat.")
@click.option("--variant-column", metavar="HEADING", help="A class's column of variants' keys.")
@click.option("--students", metavar="ROSTER", help="The roster that the sheets were dealt to.")
@click.option("--sheet", metavar="NAME", help="The sheet to read, in a workbook of several.")
@click.option("--encoding", metavar="NAME", help="Of answers that are not UTF-8 or UTF-16, such as cp1252.")
@click.option("--tree", metavar="FILE", help="A student's own tree, to mark branch by branch.")
@click.option("--strict", is_flag=True, help="Give no points for an answer that is only close.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("-o", "--output", metavar="GRADES.csv", help="Write the grades here; with --tree, a figure.")
@override_options
def command(
    files: tuple[str, ...],
    lines: tuple[str, ...],
    answers: str | None,
    columns: tuple[str, ...],
    names: tuple[str, ...],
    variant_column: str | None,
    students: str | None,
    sheet: str | None,
    encoding: str | None,
    tree: str | None,
    strict: bool,
    as_json: bool,
    output: str | None,
    settings: Settings,
    overrides: Overrides,
) -> None:
    """Check the answers given, or else those in each FILE. The exit status is 1 if one is not acceptable.

    \b
    Examples:
      probtree check mutation.yaml -a "P(M | D) = 4.7%"
      probtree check mutation.yaml --answers mine.txt
      probtree check mutation.yaml --answers class.csv -o grades.csv
      probtree check rain.yaml --tree my-tree.yaml -o marked.png
    """
    _refuse_misuse(files, lines, answers, tree, as_json, output)
    options = ClassOptions(_questions_by_heading(columns), names, encoding, sheet, variant_column, students)
    if any(options) and not answers:
        raise click.UsageError(
            "--column, --names, --variant-column, --students, --sheet and --encoding describe the file of --answers"
        )
    trees, failures = load_sharing(files, settings, **overrides)
    if failures:
        raise ProbtreeError.of(failures)
    if tree:
        from probtree.cli.mark import run as mark_tree  # a command of its own, which loads the figures

        raise click.exceptions.Exit(mark_tree(trees[files[0]], tree, output, as_json, strict))
    answerers = [loaded.solver for loaded in trees.values()]
    checked = _checked(answerers, lines, answers, strict, options)
    if output:
        to_csv = partial(marks_csv, checked, strict) if isinstance(checked, list) else checked.to_csv
        deliver_grades(to_csv, output, [*files, *filter(None, [answers, students])])
    if as_json:
        say(_json_lines(checked))
    elif output != STANDARD_STREAM:
        say(
            (
                plain(line, answerers[0].scenario.conventions)
                for line in _mark_lines(checked, len(answerers) > 1)
            )
            if isinstance(checked, list)
            else _class_lines(checked, output)
        )
    if isinstance(checked, list):
        raise click.exceptions.Exit(int(any(mark.check.fails(strict) for mark in checked)))
    raise click.exceptions.Exit(int(not checked.is_acceptable))


def _refuse_misuse(
    files: Sequence[str],
    lines: Sequence[str],
    answers: str | None,
    tree: str | None,
    as_json: bool,
    output: str | None,
) -> None:
    if tree and (lines or answers or len(files) > 1):
        raise click.UsageError("--tree marks a tree against one FILE, without -a or --answers")
    if [*files, answers, tree].count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one file can come from standard input")
    if output == STANDARD_STREAM and as_json:
        raise click.UsageError("--json and '-o -' would both print: write the grades to a file")
    if output and not tree and ending_of(output) not in ("", "csv", "tsv", "txt"):
        raise click.UsageError(f"grades are written as CSV: name the file {os.path.splitext(output)[0]}.csv")


def _questions_by_heading(columns: Sequence[str]) -> dict[str, str]:
    """Both sides may hold `=`, but a query only inside brackets."""
    questions: dict[str, str] = {}
    for column in columns:
        if (at := max(outside_brackets(column, "="), default=column.rfind("="))) < 0:
            raise click.UsageError(f'--column takes a heading and its question, as in "{column}=2"')
        if (heading := column[:at].strip()) in questions:
            raise click.UsageError(f"--column names '{heading}' twice")
        questions[heading] = column[at + 1 :].strip()
    return questions


def _checked(
    answerers: list[Answerer], lines: Sequence[str], answers: str | None, strict: bool, options: ClassOptions
) -> list[MarkedAnswer] | Grades:
    marks = check_lines(answerers, lines)
    if answers is not None:
        from_file = check_file(answerers, answers, strict, options)
        if isinstance(from_file, list):
            return marks + from_file
        if lines:
            raise click.UsageError(f"-a cannot be added to a class, and {answers} holds one")
        return from_file
    if not (marks := marks or check_own(answerers)):
        raise ProbtreeError(
            f"there is nothing to check: no question of {listing(a.scenario.source for a in answerers)} has an 'answer'",
            hint='give one with -a "P(A) = 0.6", or a file of them with --answers',
        )
    return marks


def _mark_lines(marks: list[MarkedAnswer], names_sources: bool) -> Iterator[Node]:
    source = ""
    for mark in marks:
        if names_sources and mark.source != source:
            yield f"\n{mark.source}" if source else mark.source
            source = mark.source
        query, answer, verdict, mistake, _, feedback, _ = mark.check
        yield side_by_side(
            f"{mark.number}. " if mark.number else "", verdict_line(query, answer, verdict, mistake)
        )
        if verdict not in ("correct", "unmarked"):
            yield f"   {feedback}"
    if len(marks) > 1:
        yield ""
        yield tally(Counter(mark.check.verdict for mark in marks))


def _class_lines(grades: Grades, output: str | None) -> list[str]:
    return grades.summary_lines() if output else [*grades.points_lines(), "", *grades.summary_lines()]


def _json_lines(checked: list[MarkedAnswer] | Grades) -> list[str]:
    """Written by hand around the encoder's strings, which is several times as quick for a large class."""
    quote = json.encoder.encode_basestring if is_utf8() else json.encoder.encode_basestring_ascii
    exact_json = cache(lambda exact: "null" if exact is None else quote(exact_text(exact)))

    def result(check: Check, student: str) -> str:
        query, answer, verdict, mistake, exact, feedback, _ = check
        return (
            f'  {{{student}"query": {quote(query)}, "answer": {quote(answer)}, "verdict": "{verdict}", '
            f'"mistake": {quote(mistake) if mistake else "null"}, "exact": {exact_json(exact)}, '
            f'"feedback": {quote(feedback)}}}'
        )

    results: Iterable[str]
    if isinstance(checked, list):
        results = (result(mark.check, "") for mark in checked)
    else:
        named = ((f'"student": {quote(student.name)}, ', student.checks) for student in checked.students)
        results = (result(check, name) for name, checks in named for check in checks)
    return ['{"results": [', ",\n".join(results), "]}"]
