"""One exercise of a worksheet: its wording, its figure, and its questions with room to answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from math import ceil
from string import ascii_lowercase
from typing import NamedTuple

from probtree.errors import located
from probtree.explain.answers import short_answer
from probtree.explain.working import explain
from probtree.figure.options import Options
from probtree.figure.stale import require_current_wording
from probtree.grade.slips.query_slips import possible_slips
from probtree.grade.slips.slip import Slip
from probtree.model.exercise import ExerciseFigure, Precision, Question, are_parts_of_one
from probtree.model.expressions import (
    BayesFactor,
    BestPolicy,
    Compare,
    Distribution,
    Expression,
    Independent,
    Is,
    Least,
    Logic,
    Not,
    Probability,
    Summary,
    Worth,
    gives_probabilities,
    nodes,
)
from probtree.model.scenario import Scenario
from probtree.notation import Conventions, Node, NumberPolicy, label, message, plural
from probtree.notation.nodes import Bracketed, Joined, joined, side_by_side, spaced
from probtree.notation.working import Working
from probtree.numbers import Number
from probtree.query import Query
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.answers import Answerer, Result
from probtree.solve.decisions import DecisionSolver
from probtree.worksheets.fitting import Fitted, fitted
from probtree.worksheets.givens import Given, givens
from probtree.worksheets.paper import CM, LINE, Layout

# For the working, by the kind of query.
_ROOM = 2.5 * CM
_MORE_ROOM = 4.0 * CM
_MOST_ROOM = 5.8 * CM
_ROLLBACK_ROOM = 9.0 * CM  # with posteriors
_COMPACT_SHARE = 0.3  # of those
_ANSWER_WIDTH = 4.2 * CM
_MOST_LINES = 8  # for an answer in words, unless the question says


class Task(NamedTuple):
    """A question or a part. One that is left to the teacher has no `result`, and the file's own `answer`."""

    question: Question
    number: str  # printed before it, or before its `lead`: `2.`
    letter: str  # printed before a part: `(a)`
    lead: list[Node]  # the wording that this part shares with those after it
    paragraphs: list[Node]
    result: Result | None
    answer: Node
    room: float  # the height for the working, beside the answer's box
    answer_width: float  # of that box; 0 for ruled lines in its place
    slips: Callable[[], list[Slip]] | None = None  # of an answer that is one value

    @property
    def name(self) -> Node:
        return message("Question {number}", number=self.question.number)


class Exercise(NamedTuple):
    """All that a sheet or its key shows of one scenario, in no particular format."""

    solver: Answerer
    number: int | None  # among several
    title: Node
    paragraphs: list[Node]
    givens: list[Given]
    figure: Fitted | None
    figure_points: Fraction
    tasks: list[Task]

    @property
    def conventions(self) -> Conventions:
        return Options(scenario_conventions=self.solver.scenario.conventions).conventions

    @property
    def picks(self) -> Node:
        """`r = 3, g = 4`."""
        scenario = self.solver.scenario
        values = ((name, scenario.constants[name]) for name in scenario.variant.picks)
        written = NumberPolicy().written
        return joined(
            "list",
            (side_by_side(name, "\u00a0=\u00a0", written(v)) for name, v in values if isinstance(v, Number)),
        )

    @property
    def is_numbered(self) -> bool:
        """Whether its questions have numbers, and not just letters."""
        return any(task.number for task in self.tasks)

    def working(self, task: Task) -> Working:
        if not task.result:
            return Working("", ())
        with located(task.result.query.place):
            return explain(self.solver, task.result, self.figure.population if self.figure else None)

    def workings(self) -> Iterator[Working]:
        """For each task in turn, without the steps that those before it have shown."""
        shown: set[Node] = set()
        for working in map(self.working, self.tasks):
            yield working.after(shown)
            shown.update(working.lines)

    def keeping_slips(self) -> Exercise:
        """With each task's slips found only once, at a cost in memory."""
        return self._replace(
            tasks=[task._replace(slips=task.slips and cache(task.slips)) for task in self.tasks]
        )

    @property
    def points(self) -> Fraction:
        return sum((task.question.points for task in self.tasks), self.figure_points)


def exercise(
    solver: Answerer, layout: Layout, figure: ExerciseFigure | None = None, number: int | None = None
) -> Exercise:
    """`figure` stands in for the scenario's own. Filled figures are made only when they are called for."""
    scenario, printer = solver.scenario, Printer(solver.names, uses_labels=True)
    questions, figure = scenario.all_questions, figure or scenario.worksheet
    tasks = [
        _task(solver, printer, question, layout, *labels)
        for question, labels in zip(questions, _labels(questions, bool(number)), strict=True)
    ]
    require_current_wording(scenario)
    stated = givens(solver)
    if isinstance(solver, Solver) and solver.condition:
        stated.append(Given(message("Observed"), [printer.expression(solver.condition.event)]))
    with located(figure.place):
        drawn = fitted(solver, figure, layout)
    title, text = label(scenario.title or ""), _paragraphs(scenario.text)
    points = figure.points if drawn else Fraction(0)
    return Exercise(solver, number, title, text, stated, drawn, points, tasks)


def worth(points: Fraction) -> Node:
    count = int(points) if points.denominator == 1 else 2  # a fraction takes the plural
    return (
        plural("{points} point", "{points} points", count, points=NumberPolicy().decimal(points))
        if points
        else ""
    )


def _labels(questions: Sequence[Question], is_one_of_several: bool) -> list[tuple[str, str]]:
    """Each question's number and letter. Under "Exercise 2" they are lettered, as `check` reads `2b`."""
    numbers = [question.number for question in questions]
    is_flat = is_one_of_several and all(map(str.isdecimal, numbers)) and len(numbers) <= len(ascii_lowercase)
    if is_flat and len(numbers) == 1:
        return [("", "")]
    if are_parts_of_one(questions) or is_flat:
        return [("", f"({letter})") for letter in ascii_lowercase[: len(numbers)]]
    return [
        (f"{n}.", "") if n.isdecimal() else (f"{n[:-1]}." if n[-1] == "a" else "", f"({n[-1]})")
        for n in numbers
    ]


def _paragraphs(text: str | None) -> list[Node]:
    return [label(part) for part in re.split(r"\n\s*\n", (text or "").strip()) if part]


def _task(
    solver: Answerer, printer: Printer, question: Question, layout: Layout, number: str, letter: str
) -> Task:
    paragraphs, lines = _paragraphs(question.text), question.lines
    start = question, number, letter, _paragraphs(question.lead)
    if not question.ask:
        if lines is None:
            lines = min(_MOST_LINES, max(1, ceil(question.points)) + (not layout.is_compact))
        return Task(*start, paragraphs, None, label(question.answer or ""), lines * LINE, 0)
    # Also without a key: a question that has no answer must not reach a class.
    result = solver.answer(question.ask, question.place)
    expression, width = result.query.expression, _ANSWER_WIDTH
    # The length of the best policy must not show in its box.
    is_list = isinstance(expression, BestPolicy) and not is_one_choice(solver.scenario)
    if isinstance(expression, Distribution) or is_list:
        width = layout.paper.room()[0]
    elif isinstance(expression, Summary) and expression.op in ("interval", "hdi"):
        width = 1.4 * _ANSWER_WIDTH
    paragraphs = paragraphs or [_request(result.query, printer)]
    if question.precision:
        instruction = instruction_for(question.precision)
        is_mid_sentence = question.text and not re.search(r"[.?!]\W*$", question.text)
        paragraphs[-1] = spaced(paragraphs[-1], Bracketed(instruction) if is_mid_sentence else instruction)
    style = solver.scenario.style()
    is_percentage = gives_probabilities(expression)
    answer = short_answer(
        result.value, question.precision, "decimal" if style == "percent" and not is_percentage else style
    )
    room = (
        _room(solver, expression) * (_COMPACT_SHARE if layout.is_compact else 1)
        if lines is None
        else lines * LINE
    )
    task = Task(*start, paragraphs, result, answer, room, width)
    if isinstance(result.value, bool | dict | tuple | list):
        return task
    return task._replace(slips=partial(possible_slips, solver, expression, result.value))


def is_one_choice(scenario: Scenario) -> bool:
    """Whether there is a single decision, before which nothing is seen."""
    problem = scenario.as_stated
    first, *others = problem.decision_stages()
    return not (others or problem.stages[first].repeats) and all(s.hidden for s in problem.stages[:first])


def instruction_for(precision: Precision) -> Node:
    kind, digits = precision
    if kind == "exact":
        return message("Give an exact answer.")
    if kind == "lowest terms":
        return message("Give your answer as a fraction in its lowest terms.")
    if kind == "sf":
        return plural(
            "Give your answer to {digits} significant figure.",
            "Give your answer to {digits} significant figures.",
            digits,
            digits=digits,
        )
    if not digits:
        return message("Give your answer to the nearest whole number.")
    return plural(
        "Give your answer to {digits} decimal place.",
        "Give your answer to {digits} decimal places.",
        digits,
        digits=digits,
    )


def _request(query: Query, printer: Printer) -> Node:
    """For a question that has no `text`."""
    expression, asked = query.expression, printer.query(query)
    if isinstance(expression, Independent) and len(expression.events) == 2 and not expression.given:
        first, second = (printer.in_sentence(clause.event) for clause in expression.events)
        if not isinstance(first, Joined) and not isinstance(second, Joined):
            asked = message("{first} and {second} are independent", first=first, second=second)
    if isinstance(expression, Independent | Compare | Logic | Not):
        return message("True or false: {statement}?", statement=asked)
    if isinstance(expression, BestPolicy):
        if is_one_choice(printer.scenario):
            return message("Which option is best?")
        return message("Find the best policy: say which option to take in each case that it leads to.")
    if isinstance(expression, Least):
        condition = printer.expression(expression.condition.event)
        return message("Find the least {name} with {condition}.", name=expression.name, condition=condition)
    if isinstance(expression, Distribution):
        return message("Find the distribution {query}.", query=asked)
    return message("Find {query}.", query=asked)


def _room(solver: Answerer, expression: Expression) -> float:
    """From the kind of question alone: a long working must not show through as a large space."""
    if isinstance(solver, DecisionSolver):
        is_whole = isinstance(expression, BestPolicy) or (
            isinstance(expression, Worth) and expression.op == "EVSI"
        )
        if is_whole or solver.is_rolled_back(expression):
            return _ROLLBACK_ROOM if solver.rollback.hidden or solver.utility else _MOST_ROOM
    parts = [part for part in nodes(expression) if isinstance(part, Probability | BayesFactor | Summary)]
    if len(parts) != 1 or isinstance(expression, Distribution | Independent):
        return _MOST_ROOM
    if isinstance(parts[0], Probability):
        given = parts[0].given
        return _ROOM if not given else _MORE_ROOM if isinstance(given.event, Is | Not) else _MOST_ROOM
    return _MORE_ROOM
