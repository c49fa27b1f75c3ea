"""`probtree check --tree`."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from functools import partial

from probtree.api.marking import Marking
from probtree.api.tree import Tree
from probtree.cli.common import deliver_grades, say, say_json
from probtree.files import STANDARD_STREAM, write_files
from probtree.grade.answers.verdicts import tally, verdict_line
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
        say(_lines(marking))
    return int(not marking.is_acceptable(strict))


def _write(marking: Marking, output: str, strict: bool) -> None:
    if os.path.splitext(output)[1].lower() in (".csv", ".tsv") or output == STANDARD_STREAM:
        deliver_grades(partial(marking.to_csv, strict), output, marking.sources)
    else:
        write_files(marking.draw(strict).files(output), marking.sources)


def _lines(marking: Marking) -> Iterator[str]:
    branches = marking.branches
    for query, answer, verdict, mistake, _, feedback, _ in branches:
        if verdict != "correct" or len(branches) <= _MOST_LISTED:
            yield verdict_line(query, answer, verdict, mistake)
        if verdict != "correct" and (answer or mistake != "follows"):
            yield f"   {printable(feedback)}"
    yield ""
    yield from marking.notes
    summary = f"{len(branches):,} {'branch' if len(branches) == 1 else 'branches'}: {tally(Counter(b.verdict for b in branches))}."
    if first := len(marking.first_errors):
        later = sum(bool(branch.follows) for branch in branches)
        summary += " 1 first error" if first == 1 else f" {first:,} first errors"
        summary += f", and {later:,} following from {'it' if first == 1 else 'them'}." if later else "."
    yield summary
