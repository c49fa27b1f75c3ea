"""`probtree check --tree`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from probtree.api.marking import Marking
from probtree.api.tree import Tree
from probtree.cli.common import deliver_grades, say, say_json
from probtree.files import STANDARD_STREAM, ending_of, write_files
from probtree.grade.verdict_words import tally, verdict_line
from probtree.notation import Node, plain, plural
from probtree.notation.nodes import spaced
from probtree.numbers import exact_text
from probtree.text import printable

_MOST_LISTED = 64  # in text; of more branches, only those that are not correct


def run(tree: Tree, student_path: str, output: str | None, as_json: bool, strict: bool) -> int:
    """The exit status."""
    marking = tree.check_tree(student_path)
    if output:
        _write(marking, output, strict)
    if as_json:
        say_json(
            [
                branch._asdict() | {"exact": None if branch.exact is None else exact_text(branch.exact)}
                for branch in marking.branches
            ]
        )
    elif output != STANDARD_STREAM:
        say(plain(line, marking.conventions) for line in _lines(marking))
    return int(not marking.is_acceptable(strict))


def _write(marking: Marking, output: str, strict: bool) -> None:
    if ending_of(output) in ("csv", "tsv") or output == STANDARD_STREAM:
        deliver_grades(partial(marking.to_csv, strict), output, marking.sources)
    else:
        write_files(marking.draw(strict).files(output), marking.sources)


def _lines(marking: Marking) -> Iterator[Node]:
    branches = marking.branches
    for query, answer, verdict, mistake, _, feedback, _ in branches:
        if verdict != "correct" or len(branches) <= _MOST_LISTED:
            yield verdict_line(marking.names[query], answer, verdict, mistake)
        if verdict != "correct" and (answer or mistake != "follows"):
            yield f"   {printable(feedback)}"
    yield ""
    yield from marking.notes
    count, verdicts = len(branches), tally(Counter(branch.verdict for branch in branches))
    yield spaced(
        plural(
            "{count} branch: {verdicts}.",
            "{count} branches: {verdicts}.",
            count,
            count=count,
            verdicts=verdicts,
        ),
        _errors(marking),
    )


def _errors(marking: Marking) -> Node | None:
    first, later = len(marking.first_errors), sum(bool(branch.follows) for branch in marking.branches)
    if first and later:
        return plural(
            "{first} first error, and {later} following from it.",
            "{first} first errors, and {later} following from them.",
            first,
            first=first,
            later=later,
        )
    return plural("{first} first error.", "{first} first errors.", first, first=first) if first else None
