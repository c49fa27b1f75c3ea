"""A handout as a quiz: each question in all its variants, asked in a way that a system can mark."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import repeat
from pathlib import PurePath
from typing import NamedTuple

from probtree.errors import ProbtreeError, listing, warn
from probtree.explain.answers import truth
from probtree.grade.answers.judge import Judge
from probtree.letters import Symbolic, has_letters
from probtree.model.exercise import Precision
from probtree.model.expressions import (
    Distribution,
    Expression,
    Least,
    Measure,
    contains,
    gives_probabilities,
)
from probtree.notation import Conventions, Node, label, message, plain
from probtree.notation.nodes import Numeral, raised, spaced, whole
from probtree.progress import with_progress
from probtree.worksheets.exercise import Exercise, Task, instruction_for, is_one_choice
from probtree.worksheets.quiz.fields import (
    MOST_DIGITS,
    NOT_RIGHT,
    ChoiceField,
    Field,
    Marker,
    has_too_many_digits,
)
from probtree.worksheets.sheet import Handout, Sheet, variant_name

_MOST_BLANKS = 12  # of one question
_LONGEST_FACTOR = 6  # zeros that are written out


class System(NamedTuple):
    name: str
    finest: int  # the power of ten of the last digit that it keeps


class Blank(NamedTuple):
    """`label` names it among several. `scaling` says how a number that is too small must be typed."""

    field: Field
    label: Node = ""
    scaling: Node = ""


class Asked(NamedTuple):
    """One variant of a question. One with no blanks is an essay, which the teacher marks."""

    task: Task
    lead: list[Node]  # also of a later part
    instruction: Node
    blanks: list[Blank]

    @property
    def share(self) -> Fraction:
        """The points of each blank."""
        return self.task.question.points / max(1, len(self.blanks))


class Version(NamedTuple):
    name: str
    exercise: Exercise
    asked: list[Asked]


class Pool(NamedTuple):
    """The different variants of one exercise. The same questions are essays in all."""

    name: str
    versions: list[Version]

    def question_name(self, index: int) -> str:
        _, exercise, asked = self.versions[0]
        return plain(asked[index].task.name, exercise.conventions)


class _Unmarkable(Exception):
    """With what the question asks for."""


def pools(handout: Handout, system: System) -> list[Pool]:
    """Warns of all that the system will do otherwise than the sheet and `check`."""
    if any(sheet.student for sheet in handout.sheets):
        warn(f"{system.name} gives each student a variant at random, so the roster sets only their number")
    return [_pool(handout.sheets, index, system) for index in range(len(handout.sheets[0].exercises))]


def _pool(sheets: Sequence[Sheet], index: int, system: System) -> Pool:
    distinct: dict[Node, Exercise] = {}
    for sheet in sheets:
        distinct.setdefault(sheet.exercises[index].picks, sheet.exercises[index])
    exercises = list(distinct.values())
    first = exercises[0]
    source, conventions = first.solver.scenario.source, first.conventions
    if not first.tasks:
        raise ProbtreeError(
            f"{source} has no questions for {system.name} to ask", hint="add them under 'questions'"
        )
    notes: dict[str, list[str]] = defaultdict(list)
    questions = []
    for position, task in enumerate(with_progress(first.tasks, "Marking")):
        asked, found = _question(exercises, position, system)
        questions.append(asked)
        for note in found:
            notes[note].append(task.question.number)
    for note, numbers in notes.items():
        warn(f"{source}, question{'s' * (len(numbers) > 1)} {listing(numbers, most=len(numbers))}: {note}")
    if first.figure_points:
        warn(f"{source}: the figure cannot be filled in on {system.name}, so its points are left out")
    name = plain(sheets[0].heading(first._replace(title=first.title or PurePath(source).stem)), conventions)
    name = name or plain(sheets[0].title, conventions)
    versions = []
    for exercise, *asked in zip(exercises, *questions, strict=True):
        own = spaced(name, variant_name(exercise.solver.scenario.variant.key), by=" · ")
        versions.append(Version(plain(own, conventions), exercise, asked))
    return Pool(name, versions)


def _question(exercises: Sequence[Exercise], position: int, system: System) -> tuple[list[Asked], list[str]]:
    """Its variants, and what the teacher must know of it."""
    tasks, notes = [exercise.tasks[position] for exercise in exercises], list[str]()
    try:
        instruction, blanks = _blanks(exercises, tasks, system, notes)
    except _Unmarkable as kind:
        instruction, blanks = "", [[] for _ in tasks]
        notes = [f"{system.name} cannot mark {kind}, so this is a separate essay question for you to mark"]
    if any(len(own) > 1 for own in blanks):
        notes.append("each number of the answer earns its own share of the points")
    leads = (_lead(exercise.tasks, position) for exercise in exercises)
    return list(map(Asked, tasks, leads, repeat(instruction), blanks)), notes


def _lead(tasks: Sequence[Task], position: int) -> list[Node]:
    first_part = re.sub("[a-z]$", "a", tasks[position].question.number)
    return next(task.lead for task in tasks if task.question.number == first_part)


def _blanks(
    exercises: Sequence[Exercise], tasks: Sequence[Task], system: System, notes: list[str]
) -> tuple[Node, list[list[Blank]]]:
    """One instruction serves all variants, so that it says little of any one's answer."""
    question, result = tasks[0].question, tasks[0].result
    if not result:
        raise _Unmarkable("an answer in words")
    versions = list(zip(exercises, tasks, strict=True))
    if isinstance(result.value, bool | list):
        return "", [[Blank(_choice_field(*version))] for version in versions]
    markers, precision = [_markers(*version) for version in versions], question.precision
    everyone = [marker for own in markers for marker in own.values()]
    if precision and precision.kind in ("exact", "lowest terms"):
        if any(isinstance(marker.judge.value, float) for marker in everyone):
            raise _Unmarkable("a root")
        if is_changed := precision.kind == "exact":
            notes.append(f"{system.name} cannot work a fraction out, so the question asks for lowest terms")
        asking = instruction_for(Precision("lowest terms")) if is_changed else None
        blanks = [[Blank(marker.fraction_field(), name) for name, marker in own.items()] for own in markers]
        return spaced(asking, message("Type it as a/b, or as a whole number.")), blanks
    typing = _how_to_type(result.query.expression, exercises[0].conventions.language)
    if not precision:
        precision = max((marker.least_precision() for marker in everyone), key=lambda each: each.digits)
        if _is_count(result.query.expression, everyone):
            typing = message("Type a whole number.")
        else:
            typing = spaced(instruction_for(precision), typing)
            notes += [] if question.tolerance else [f"there is no 'precision', so {precision} are asked for"]
    if has_too_many_digits(everyone, precision):
        raise _Unmarkable(f"more than {MOST_DIGITS} digits")
    return typing, list(_decimal_blanks(markers, precision, system))


def _how_to_type(expression: Expression, language: str) -> Node:
    """A system reads the decimal mark of its own language, whatever the file's conventions are."""
    if gives_probabilities(expression):
        example = plain(Numeral("0.25"), Conventions(language))
        return message("Type a decimal such as {example}, not a fraction or a percentage.", example=example)
    example = plain(Numeral("2.5"), Conventions(language))  # the number itself may be a percentage
    return message("Type a decimal such as {example}, with no / or % in it.", example=example)


def _is_count(expression: Expression, markers: Sequence[Marker]) -> bool:
    """Of a probability or a mean, to say that it is whole would give part of it away."""
    is_measured = contains(expression, Measure | Distribution)
    return (isinstance(expression, Least) or not is_measured) and not any(m.judge.value % 1 for m in markers)


def _judge(exercise: Exercise, task: Task) -> Judge:
    assert task.result
    slips = None if isinstance(task.result.value, Symbolic) else task.slips  # a root is judged as a float
    return Judge(exercise.solver, task.result, task.question.tolerance, task.question.precision, slips)


def _choice_field(exercise: Exercise, task: Task) -> ChoiceField:
    assert task.result
    if not isinstance(value := task.result.value, list):
        feedback = _judge(exercise, task).check(str(not value)).feedback
        return ChoiceField({truth(each): each is value for each in (True, False)}, feedback)
    if not (
        value and is_one_choice(exercise.solver.scenario)
    ):  # to list the cases would give away the choices that lead to them
        raise _Unmarkable("a policy of several cases")
    options = exercise.solver.scenario.stages[value[0].step.stage].outcomes
    return ChoiceField({label(option): option in value[0].best for option in options}, NOT_RIGHT)


def _markers(exercise: Exercise, task: Task) -> dict[Node, Marker]:
    judge, tolerance, conventions = _judge(exercise, task), task.question.tolerance, exercise.conventions
    if isinstance(judge.value, dict) and len(judge.value) > _MOST_BLANKS:
        raise _Unmarkable(f"a distribution of more than {_MOST_BLANKS} values")
    if any(map(has_letters, judge.value.values() if isinstance(judge.value, dict) else [judge.value])):
        raise _Unmarkable("a formula")
    return {name: Marker(each, tolerance, conventions) for name, each in judge.numbers().items()}


def _decimal_blanks(
    markers: Sequence[dict[Node, Marker]], precision: Precision, system: System
) -> Iterator[list[Blank]]:
    powers: dict[Node, int] = defaultdict(int)
    for own in markers:
        for name, marker in own.items():
            powers[name] = max(powers[name], marker.power_needed(precision, system.finest))
    for own in markers:
        yield [
            Blank(marker.decimal_field(precision, powers[name]), name, _scaling(powers[name]))
            for name, marker in own.items()
        ]


def _scaling(power: int) -> Node:
    factor = whole(10**power, True) if power <= _LONGEST_FACTOR else raised(whole(10), power)
    return message("Multiply your answer by {factor} before you type it.", factor=factor) if power else ""
