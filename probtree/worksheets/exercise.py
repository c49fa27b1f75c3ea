"""One exercise of a worksheet: its wording, its figure, and its questions with room to answer."""

from __future__ import annotations

import re
from typing import NamedTuple

from probtree.errors import located
from probtree.explain.answers import short_answer
from probtree.explain.working import explain
from probtree.figure.hidden import Answers
from probtree.figure.options import Options
from probtree.figure.stale import require_current_wording
from probtree.model.expressions import (
    BayesFactor,
    Compare,
    Distribution,
    Expression,
    Independent,
    Is,
    Logic,
    Measure,
    Not,
    Probability,
    Summary,
    nodes,
)
from probtree.model.scenario import Precision, Question
from probtree.notation import Node, label, message, plural
from probtree.notation.nodes import spaced
from probtree.notation.working import Working
from probtree.query import Query
from probtree.query.printer import Printer
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.worksheets.fitting import Fitted, fitted
from probtree.worksheets.givens import Given, as_stated, givens
from probtree.worksheets.paper import CM, PaperSize

# For the working, by the kind of query.
_ROOM = 2.9 * CM
_MORE_ROOM = 4.4 * CM
_MOST_ROOM = 6.2 * CM
_ANSWER_WIDTH = 4.6 * CM


class Solution(NamedTuple):
    answer: Node
    working: Working


class Task(NamedTuple):
    """A question. `room` is the height for its working, and `answer_width` that of its box."""

    question: Question
    paragraphs: list[Node]
    room: float
    answer_width: float
    solution: Solution | None  # only where a key is made


class Exercise(NamedTuple):
    """All that a sheet or its key shows of one scenario, in no particular format."""

    title: Node
    paragraphs: list[Node]
    givens: list[Given]
    prompt: Node
    figure: Fitted | None
    tasks: list[Task]


def exercise(solver: Answerer, options: Options, paper: PaperSize, with_key: bool) -> Exercise:
    scenario, printer = solver.scenario, Printer(solver.names, uses_labels=True)
    tasks = [_task(solver, printer, question, paper, with_key) for question in scenario.questions]
    require_current_wording(scenario)
    stated = givens(scenario, Answers(solver))
    if isinstance(solver, Solver) and solver.condition:
        stated.append(Given(message("Observed"), [printer.expression(solver.condition.event)]))
    figure = fitted(solver, options, paper, with_key)
    prompt: Node = ""
    if figure and not scenario.estimate:
        prompt = message("Fill in the boxes on the tree.")
        if figure.is_folded:
            prompt = spaced(prompt, message("It goes on after each “…”."))
    return Exercise(
        label(scenario.title or ""), _paragraphs(scenario.text or ""), stated, prompt, figure, tasks
    )


def _paragraphs(text: str) -> list[Node]:
    return [label(part) for part in re.split(r"\n\s*\n", text.strip()) if part]


def _task(solver: Answerer, printer: Printer, question: Question, paper: PaperSize, with_key: bool) -> Task:
    # Also without a key: a question that has no answer must not reach a class.
    result = solver.answer(question.ask, question.place)
    expression, width, solution = result.query.expression, _ANSWER_WIDTH, None
    if isinstance(expression, Distribution):
        width = paper.room()[0] - 3 * CM
    elif isinstance(expression, Summary) and expression.op in ("interval", "hdi"):
        width = 1.4 * _ANSWER_WIDTH
    paragraphs = _paragraphs(question.text or "") or [_request(result.query, printer)]
    if question.precision:
        paragraphs[-1] = spaced(paragraphs[-1], _instruction(question.precision))
    if with_key:
        with located(result.query.place):
            solution = Solution(short_answer(result.value, question.precision), explain(solver, result))
    return Task(question, paragraphs, _room(expression), width, solution)


def _instruction(precision: Precision) -> Node:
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
    expression = query.expression
    # The parser works out plain arithmetic, so that its expression is already the answer.
    is_worked_out = not any(isinstance(n, Measure | Distribution | Independent) for n in nodes(expression))
    asked = query.text if is_worked_out else as_stated(query.text, expression, printer)
    if isinstance(expression, Independent | Compare | Logic | Not):
        return message("True or false: {statement}?", statement=asked)
    if isinstance(expression, Distribution):
        return message("Find the distribution {query}.", query=asked)
    return message("Find {query}.", query=asked)


def _room(expression: Expression) -> float:
    """From the query alone: a long working must not show through as a large space."""
    parts = [part for part in nodes(expression) if isinstance(part, Probability | BayesFactor | Summary)]
    if len(parts) != 1 or isinstance(expression, Distribution | Independent):
        return _MOST_ROOM
    if isinstance(parts[0], Probability):
        given = parts[0].given
        return _ROOM if not given else _MORE_ROOM if isinstance(given.event, Is | Not) else _MOST_ROOM
    return _MORE_ROOM
