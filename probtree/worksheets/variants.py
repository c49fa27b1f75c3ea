"""What a teacher must know of a handout's variants: all their answers, and which of them are flawed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from probtree.collector import collector_paused
from probtree.errors import listing
from probtree.explain.answers import to_precision
from probtree.letters import Symbolic
from probtree.model.arithmetic import Real
from probtree.notation import Node, message
from probtree.progress import with_progress
from probtree.worksheets.exercise import Exercise, Task
from probtree.worksheets.sheet import ANSWER, NAME, Handout, Sheet

_MOST_WORKED = 6  # variants; of more, a key works out only the first
_MOST_ANSWERS = 5  # side by side
_MOST_NAMED = 30  # variants in a warning


class AnswerTable(NamedTuple):
    heading: Node
    header: list[Node]
    rows: list[list[Node]]
    first_answer: int  # the first column of answers


def answer_tables(handout: Handout) -> Iterator[AnswerTable]:
    """For each exercise, a row for each sheet; or one row, where all have the same numbers."""
    first = handout.sheets[0]
    for index, exercise in enumerate(first.exercises if len(handout.sheets) > 1 else ()):
        varies = bool(_picks(exercise))
        asked = [position for position, task in enumerate(exercise.tasks) if task.result]
        for start in range(0, len(asked) or varies, _MOST_ANSWERS):
            shown, rows = asked[start : start + _MOST_ANSWERS], []
            for sheet in handout.sheets if varies else [first]:
                own = sheet.exercises[index]
                about = _about(sheet, own, any(each.student for each in handout.sheets)) if varies else {}
                rows.append([*about.values(), *(own.tasks[position].answer for position in shown)])
            header = [*about, *(_column(exercise, exercise.tasks[position]) for position in shown)]
            yield AnswerTable(first.heading(exercise), header, rows, len(about))


def printed_sheets(handout: Handout, is_key: bool) -> Sequence[Sheet]:
    """All of them, or those that a key fills in."""
    if not is_key:
        return handout.sheets
    distinct = {sheet.variant: sheet._replace(student="") for sheet in handout.sheets}
    return list(distinct.values())[: _MOST_WORKED if len(distinct) <= _MOST_WORKED else 1]


def flaws(sheets: Sequence[Sheet]) -> Iterator[str]:
    draws = {tuple(map(_picks, sheet.exercises)) for sheet in sheets}
    if len(draws) < len(sheets) and sheets[0].variant:
        yield f"{len(sheets)} sheets share {len(draws)} different {'set' if len(draws) == 1 else 'sets'} of numbers"
    for versions in zip(*(sheet.exercises for sheet in sheets), strict=True):
        distinct = {_picks(version): version for version in versions}
        for number, slips in _lucky_slips(distinct).items() if len(distinct) > 1 else ():
            unlucky = {picks for each in slips.values() for picks in each}
            keys = dict.fromkeys(
                s.variant for s, v in zip(sheets, versions, strict=True) if _picks(v) in unlucky
            )
            yield (
                f"a known slip ({listing(slips, 'or')}) gives the right answer to question {number} of "
                f"{versions[0].solver.scenario.source} in {'variant' if len(keys) == 1 else 'variants'} "
                f"{listing(keys, most=_MOST_NAMED)}\n"
                f"  hint: rule out numbers such as {min(unlucky)} under 'require'"
            )


def _lucky_slips(versions: dict[str, Exercise]) -> dict[str, dict[str, list[str]]]:
    """By question and slip, the numbers with which it does no harm. One that never does is no slip here."""
    found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for picks, exercise in with_progress(versions.items(), "Looking for slips"):
        with collector_paused():
            for task in exercise.tasks:
                for slip in _slips_marked_right(task):
                    found[task.question.number, slip][picks] += 1
    lucky: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for (number, slip), counts in found.items():
        always = min(counts[picks] for picks in versions)
        if numbers := [picks for picks, count in counts.items() if count > always]:
            lucky[number][slip] = numbers
    return lucky


def _slips_marked_right(task: Task) -> Iterator[str]:
    if not (task.result and task.slips):
        return
    value = cast(Real, task.result.value)
    precision, tolerance = task.question.precision, task.question.tolerance or 0
    for slip in task.slips():
        if isinstance(value, Symbolic) or isinstance(slip.value, Symbolic):
            is_right = slip.value == value
        elif precision and precision.kind in ("dp", "sf"):
            is_right = to_precision(slip.value, precision) == task.answer
        else:
            is_right = abs(Fraction(slip.value) - Fraction(value)) <= tolerance
        if is_right:
            yield slip.name


def _picks(exercise: Exercise) -> str:
    picks = exercise.solver.scenario.variant.picks
    return ", ".join(f"{name} = {value}" for name, value in picks.items())


def _about(sheet: Sheet, exercise: Exercise, is_named: bool) -> dict[Node, Node]:
    about: dict[Node, Node] = {message("Variant"): sheet.variant}
    if is_named:
        about[NAME] = sheet.student
    return about | {message("Numbers"): exercise.picks}


def _column(exercise: Exercise, task: Task) -> Node:
    return task.name if exercise.is_numbered else task.letter or ANSWER
