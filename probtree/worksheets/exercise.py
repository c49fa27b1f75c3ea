"""One exercise of a worksheet: its wording, its figure, and its questions with room to answer."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from probtree.figure.hidden import Answers
from probtree.figure.maths import fenced
from probtree.figure.naming import Naming, printed, probability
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
    Not,
    Probability,
    Summary,
    nodes,
)
from probtree.model.scenario import Precision, Question
from probtree.notation.working import Working
from probtree.query import Query
from probtree.solve import Solver
from probtree.solve.answers import Answerer
from probtree.worksheets.fitting import Fitted, fitted
from probtree.worksheets.givens import Given, givens
from probtree.worksheets.paper import CM, PaperSize

# For the working, by the kind of query.
_ROOM = 2.9 * CM
_MORE_ROOM = 4.4 * CM
_MOST_ROOM = 6.2 * CM
_ANSWER_WIDTH = 4.6 * CM


class Solution(NamedTuple):
    answer: str
    working: Working


class Task(NamedTuple):
    """A question. `room` is the height for its working, and `answer_width` that of its box."""

    text: str
    points: Fraction
    room: float
    answer_width: float


class Exercise(NamedTuple):
    """Text is markup, as in a figure. Only a key shows `solutions`, of which there is one for each task."""

    title: str
    text: str
    givens: list[Given]
    prompt: str
    figure: Fitted | None
    tasks: list[Task]
    solutions: list[Solution]


def exercise(
    solver: Answerer, options: Options, paper: PaperSize, solutions: list[Solution] | None
) -> Exercise:
    scenario = solver.scenario
    require_current_wording(scenario)
    stated = givens(scenario, Answers(solver))
    if isinstance(solver, Solver) and solver.condition:
        stated.append(Given("Observed", [Naming(scenario).event(solver.condition)]))
    figure = fitted(solver, options, paper, with_key=solutions is not None)
    tasks = [_task(solver, question, paper) for question in scenario.questions]
    prompt = ""
    if figure and not scenario.estimate:
        prompt = "Fill in the boxes on the tree."
        if figure.is_folded:
            prompt = "Fill in the boxes on the tree. It goes on after each “…”."
    return Exercise(scenario.title or "", scenario.text or "", stated, prompt, figure, tasks, solutions or [])


def _task(solver: Answerer, question: Question, paper: PaperSize) -> Task:
    query = solver.parse(question.ask, question.place)
    expression = query.expression
    width = _ANSWER_WIDTH
    if isinstance(expression, Distribution):
        width = paper.room()[0] - 3 * CM
    elif isinstance(expression, Summary) and expression.op in ("interval", "hdi"):
        width = 1.4 * _ANSWER_WIDTH
    text = question.text or _wording(query, Naming(solver.scenario))
    if question.precision:
        text = f"{text.rstrip()} {_instruction(question.precision)}"
    return Task(text, question.points, _room(expression), width)


def _instruction(precision: Precision) -> str:
    return {
        "dp": "Give your answer to {digits} decimal places.",
        "1 dp": "Give your answer to 1 decimal place.",
        "0 dp": "Give your answer to the nearest whole number.",
        "sf": "Give your answer to {digits} significant figures.",
        "1 sf": "Give your answer to 1 significant figure.",
        "exact": "Give an exact answer.",
        "lowest terms": "Give your answer as a fraction in its lowest terms.",
    }[str(precision) if precision.digits < 2 else precision.kind].format(digits=precision.digits)


def _wording(query: Query, naming: Naming) -> str:
    """For a question that has no `text`."""
    expression, text = query.expression, fenced(printed(query.text))
    if isinstance(expression, Independent | Compare | Logic | Not):
        return f"True or false: {text}?"
    if isinstance(expression, Distribution):
        return f"Find the distribution {text}."
    if isinstance(expression, Probability) and expression.op == "P" and query.text.startswith("P("):
        text = probability(*(naming.event(clause) for clause in (expression.of, expression.given) if clause))
    return f"Find {text}."


def _room(expression: Expression) -> float:
    """From the query alone: a long working must not show through as a large space."""
    parts = [part for part in nodes(expression) if isinstance(part, Probability | BayesFactor | Summary)]
    if len(parts) != 1 or isinstance(expression, Distribution | Independent):
        return _MOST_ROOM
    if isinstance(parts[0], Probability):
        given = parts[0].given
        return _ROOM if not given else _MORE_ROOM if isinstance(given.event, Is | Not) else _MOST_ROOM
    return _MORE_ROOM
