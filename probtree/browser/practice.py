"""A worksheet's exercise on a screen, with a verdict on each answer."""

from __future__ import annotations

from functools import lru_cache

from probtree.api.tree import Tree
from probtree.browser.boxes import TreeToFill
from probtree.browser.rich_text import rich, rich_working
from probtree.browser.work import Json, Work, picture
from probtree.grade import feedback
from probtree.grade.answers.judge import Judge
from probtree.grade.verdicts import VERDICTS
from probtree.notation import Node, message, plain
from probtree.notation.nodes import spaced
from probtree.notation.working import Working
from probtree.solve.decisions import DecisionSolver
from probtree.text import shortened
from probtree.worksheets.exercise import Exercise, exercise
from probtree.worksheets.paper import Layout
from probtree.worksheets.sheet import ANSWER

_WORDS = {
    "practice": message("Practice"),
    "isPractice": message("This is practice, not a test: the link holds the solution."),
    "isPrivate": message("Your answers stay on this device."),
    "answer": ANSWER,
    "check": message("Check"),
    "showWorking": message("Show the working"),
    "showAnswer": message("Show an answer"),
    "newNumbers": message("New numbers"),
    "working": message("One moment…"),
    "stop": message("Stop"),
}


def describe(work: Work, narrow: bool) -> Json:
    sheet, to_fill = _exercise(work)
    conventions = sheet.conventions

    def lines(*nodes: Node) -> list[list[Json]]:
        return [rich(node, conventions) for node in nodes]

    prompt = sheet.figure.prompt if sheet.figure else ""
    if to_fill and isinstance(sheet.solver, DecisionSolver) and not work.tree.scenario.worksheet.text:
        prompt = message("Fill in the boxes on the tree.")  # nothing can be struck off on a screen
    figure = to_fill and to_fill.figure(narrow)
    if sheet.figure and not figure:
        figure = {"picture": picture(sheet.figure.blank), "boxes": [], "listed": []}
    return {
        "language": conventions.language,
        "words": {name: plain(words, conventions) for name, words in _WORDS.items()},
        "title": rich(sheet.title, conventions),
        "paragraphs": lines(*sheet.paragraphs),
        "givens": [
            {
                "heading": rich(heading, conventions),
                "lines": lines(*said),
                "table": [lines(*row) for row in table],
            }
            for heading, said, table in sheet.givens
        ],
        "prompt": rich(prompt, conventions),
        "figure": figure,
        "tasks": [
            {
                "id": str(index),
                "number": task.number if task.lead else "",
                "lead": lines(*task.lead),
                "letter": plain(spaced("" if task.lead else task.number, task.letter)),
                "paragraphs": lines(*task.paragraphs),
                "isMarked": task.result is not None,
                "hasSolution": bool(task.answer),
            }
            for index, task in enumerate(sheet.tasks)
        ],
        "hasVariants": bool(work.tree.picks),
    }


def check(work: Work, id: str, answer: str) -> Json:
    """`id` is that of a task or of a box."""
    sheet, to_fill = _exercise(work)
    if to_fill and id in to_fill.blanks:
        judge = to_fill.judge(id)
    else:
        task = sheet.tasks[int(id)]
        assert task.result
        judge = Judge(sheet.solver, task.result, task.question.tolerance, task.question.precision)
    ruling = judge.ruling(answer.strip())
    said = rich(ruling.feedback, sheet.conventions)
    for piece in (piece for piece in said if "text" in piece):
        piece["text"] = piece["text"].replace(plain(feedback.ANSWER), shortened(ruling.quoted))
    word = plain(VERDICTS[ruling.verdict], sheet.conventions)
    return {"verdict": ruling.verdict, "word": word, "feedback": said}


def solution(work: Work, id: str) -> list[list[list[Json]]]:
    sheet, _ = _exercise(work)
    task = sheet.tasks[int(id)]
    return rich_working(
        sheet.working(task) if task.result else Working("", (task.answer,)), sheet.conventions
    )


def filled_figure(work: Work) -> Json:
    sheet, to_fill = _exercise(work)
    assert sheet.figure
    return to_fill.filled() if to_fill else picture(sheet.figure.filled())


def _exercise(work: Work) -> tuple[Exercise, TreeToFill | None]:
    return _exercise_of(work.tree, work.is_reversed)


@lru_cache(maxsize=2)
def _exercise_of(tree: Tree, is_reversed: bool) -> tuple[Exercise, TreeToFill | None]:
    """Only a tree has boxes to type in, so it stands in for a table."""
    wanted = tree.scenario.worksheet
    if wanted.kind == "table":
        wanted = wanted._replace(kind="frequencies" if wanted.counts else "auto", text=None)
    sheet = exercise(tree.solver, Layout(), wanted._replace(reverse=wanted.reverse or is_reversed))
    options = sheet.figure and sheet.figure.options
    return sheet, options and TreeToFill(tree.discrete, options)
