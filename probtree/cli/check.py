"""`probtree check`."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from probtree.api.checking import ClassOptions, check_file, check_lines, check_own
from probtree.api.loading import Overrides, Settings, load_sharing
from probtree.cli.common import deliver, override_options, say
from probtree.cli.terminal import is_utf8
from probtree.errors import ProbtreeError, listing
from probtree.files import STANDARD_STREAM, ending_of, write_files
from probtree.grade.classes.grades import Grades, marks_csv
from probtree.grade.paper import MarkedAnswer
from probtree.grade.verdicts import Check, tally, verdict_line
from probtree.notation import Node, plain, plural
from probtree.notation.nodes import side_by_side, spaced
from probtree.numbers import exact_text
from probtree.solve.answers import Answerer
from probtree.text import outside_brackets, printable

if TYPE_CHECKING:
    from probtree.api.marking import Marking

_MOST_LISTED = 64  # branches; of more, only those that are not correct

_exact_text = cache(exact_text)  # a class repeats each value


class _Report(NamedTuple):
    """What was checked, in each form that it may be asked for."""

    is_acceptable: bool
    to_csv: Callable[[str | None], str]
    results: Iterable[Mapping[str, object]]
    lines: Iterable[str]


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
    tree: str | None,
    strict: bool,
    as_json: bool,
    output: str | None,
    settings: Settings,
    overrides: Overrides,
    **of_class: Any,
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
    options = ClassOptions(_questions_by_heading(columns), **of_class)
    if any(options) and not answers:
        raise click.UsageError(
            "--column, --names, --variant-column, --students, --sheet and --encoding describe the file of --answers"
        )
    trees, failures = load_sharing(files, settings, **overrides)
    if failures:
        raise ProbtreeError.of(failures)
    answerers = [loaded.solver for loaded in trees.values()]
    inputs = [*files, *filter(None, [answers, options.students, tree])]
    if tree:
        marking = trees[files[0]].check_tree(tree)
        if output and output != STANDARD_STREAM and ending_of(output) not in ("csv", "tsv"):
            write_files(marking.draw(strict).files(output), inputs)
            output = None
        report = _of_tree(marking, strict)
    elif isinstance(checked := _checked(answerers, lines, answers, strict, options), Grades):
        report = _of_class(checked, lists_points=not output)
    else:
        report = _of_student(checked, answerers, strict)
    if output:
        text = report.to_csv("\t" if ending_of(output) == "tsv" else None)
        # Without a byte-order mark, Excel misreads ¬ and accented names.
        deliver(text.encode("utf-8" if output == STANDARD_STREAM else "utf-8-sig", "replace"), output, inputs)
    if output != STANDARD_STREAM:
        say(_json_lines(report) if as_json else report.lines)
    raise click.exceptions.Exit(int(not report.is_acceptable))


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


def _of_student(marks: list[MarkedAnswer], answerers: list[Answerer], strict: bool) -> _Report:
    def lines() -> Iterator[Node]:
        source = ""
        for check, number, _, own_source, name in marks:
            if len(answerers) > 1 and own_source != source:
                yield f"\n{own_source}" if source else own_source
                source = own_source
            yield side_by_side(f"{number}. " if number else "", verdict_line(check, name))
            if check.verdict not in ("correct", "unmarked"):
                yield f"   {check.feedback}"
        if len(marks) > 1:
            yield from ("", tally(Counter(mark.check.verdict for mark in marks)))

    is_acceptable = not any(mark.check.fails(strict) for mark in marks)
    text = (plain(line, answerers[0].scenario.conventions) for line in lines())
    return _Report(is_acceptable, partial(marks_csv, marks, strict), (_fields(m.check) for m in marks), text)


def _of_class(grades: Grades, lists_points: bool) -> _Report:
    lines = [*([*grades.points_lines(), ""] if lists_points else []), *grades.summary_lines()]
    results = ({"student": each.name, **_fields(check)} for each in grades.students for check in each.checks)
    return _Report(grades.is_acceptable, grades.to_csv, results, lines)


def _of_tree(marking: Marking, strict: bool) -> _Report:
    results = ({**_fields(branch), "follows": branch.follows} for branch in marking.branches)
    lines = (plain(line, marking.conventions) for line in _tree_lines(marking))
    return _Report(marking.is_acceptable(strict), partial(marking.to_csv, strict), results, lines)


def _tree_lines(marking: Marking) -> Iterator[Node]:
    branches = marking.branches
    for branch, *_, name in marking.marks:
        if branch.verdict != "correct" or len(branches) <= _MOST_LISTED:
            yield verdict_line(branch, name)
        if branch.verdict != "correct" and (branch.answer or branch.mistake != "follows"):
            yield f"   {printable(branch.feedback)}"
    yield from ("", *marking.notes)
    count, verdicts = len(branches), tally(Counter(branch.verdict for branch in branches))
    total = plural(
        "{count} branch: {verdicts}.", "{count} branches: {verdicts}.", count, count=count, verdicts=verdicts
    )
    first, later = len(marking.first_errors), sum(bool(branch.follows) for branch in branches)
    errors = plural("{first} first error.", "{first} first errors.", first, first=first)
    if later:
        errors = plural(
            "{first} first error, and {later} following from it.",
            "{first} first errors, and {later} following from them.",
            first,
            first=first,
            later=later,
        )
    yield spaced(total, errors if first else None)


def _fields(check: Check) -> dict[str, object]:
    exact = None if check.exact is None else _exact_text(check.exact)
    return dict(zip(Check._fields[:6], check, strict=False), exact=exact)


def _json_lines(report: _Report) -> list[str]:
    encode = json.JSONEncoder(ensure_ascii=not is_utf8()).encode
    return ['{"results": [', ",\n".join(f"  {encode(result)}" for result in report.results), "]}"]
