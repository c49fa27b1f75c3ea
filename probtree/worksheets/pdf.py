"""A worksheet or its key as PDF. The template gets all text as data, never as markup."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from probtree.notation import Conventions, Node, NumberPolicy, message, plain, plural
from probtree.notation.nodes import Side, Span
from probtree.notation.setting import Stack, pieces, spans
from probtree.render import svg_of
from probtree.render.typeset import compile_document, free_memory, with_system_fonts
from probtree.worksheets.exercise import Exercise, Solution, Task
from probtree.worksheets.paper import FOOT, MARGIN, PaperSize

KEY_COLOUR = "#b3261e"  # dark enough to photocopy

_TEMPLATE = Path(__file__).with_suffix(".typ")
_WORDS = {
    "name": message("Name"),
    "date": message("Date"),
    "score": message("Score"),
    "answer": message("Answer"),
    "key": message("Key"),
    "answer-key": message("Answer key"),
    "page": message("Page {number} of {count}", number="{number}", count="{count}"),  # for the template
    "figure-apart": message("The figure for this exercise has a page of its own."),
}


def write(
    exercises: Sequence[Exercise], title: Node, paper: PaperSize, conventions: Conventions, key: bool = False
) -> bytes:
    """Without `key`, no solution reaches the template."""
    writer = _TypstWriter(conventions, key)
    total = sum((task.question.points for exercise in exercises for task in exercise.tasks), Fraction(0))
    data = {
        "name": plain(message("{title} (key)", title=title) if key else title, conventions),
        "title": writer.runs(title),
        "key": key,
        "colour": KEY_COLOUR,
        "words": {name: plain(node, conventions) for name, node in _WORDS.items()},
        "page": {"width": paper.width, "height": paper.height, "margin": MARGIN, "foot": FOOT},
        "total": plain(NumberPolicy().decimal(total), conventions) if total else "",
        "exercises": [
            writer.exercise(exercise, number if len(exercises) > 1 else None, title)
            for number, exercise in enumerate(exercises, 1)
        ],
    }
    text = json.dumps(data, ensure_ascii=False)
    if key:
        free_memory()  # of its sheet
    return compile_document(_TEMPLATE.read_bytes(), {"data": text}, text)


class _TypstWriter(NamedTuple):
    """Notation as the template's data. A run is a span of text with its style."""

    conventions: Conventions
    is_key: bool

    def runs(self, node: Node) -> list[object]:
        return _runs(spans(node, self.conventions))

    def exercise(self, exercise: Exercise, number: int | None, sheet_title: Node) -> dict[str, object]:
        heading: Node = "" if exercise.title == sheet_title else exercise.title
        if number and exercise.title:
            heading = message("Exercise {number}: {title}", number=number, title=exercise.title)
        elif number:
            heading = message("Exercise {number}", number=number)
        figure = None
        if fitted := exercise.figure:
            scene = fitted.filled if self.is_key and fitted.filled else fitted.blank
            figure = {
                "svg": svg_of(with_system_fonts(scene._replace(background=None)), "builtin").decode(),
                "alt": scene.alt,
                **{name: getattr(fitted, name) for name in ("width", "height", "trim", "least", "sideways")},
            }
        return {
            "heading": self.runs(heading),
            "continued": self.runs(message("Exercise {number}, continued", number=number) if number else ""),
            "text": list(map(self.runs, exercise.paragraphs)),
            "givens": [
                [self.runs(name), list(map(self.runs, lines)), [list(map(self.runs, row)) for row in table]]
                for name, lines, table in exercise.givens
            ],
            "prompt": self.runs(exercise.prompt),
            "figure": figure,
            "tasks": list(map(self._task, exercise.tasks)),
        }

    def _task(self, task: Task) -> dict[str, object]:
        points = task.question.points
        count = int(points) if points.denominator == 1 else 2  # a fraction takes the plural
        worth = plural("{points} point", "{points} points", count, points=NumberPolicy().decimal(points))
        return {
            "text": list(map(self.runs, task.paragraphs)),
            "points": self.runs(worth if points else ""),
            "room": task.room,
            "width": task.answer_width,
            "solution": self._solution(task.solution) if self.is_key and task.solution else None,
        }

    def _solution(self, solution: Solution) -> dict[str, object]:
        """A block of the working is a paragraph, or equations that line up."""
        blocks = [
            {"equations": [list(map(self._side, equation.sides)) for equation in block]}
            if isinstance(block, list)
            else {"prose": self.runs(block)}
            for block in solution.working.blocks()
        ]
        return {"answer": self.runs(solution.answer), "working": blocks}

    def _side(self, side: Side) -> dict[str, object]:
        """A term is the runs of some text, or those of a stack's two halves."""
        terms: list[list[object]] = []
        for _, group in groupby(pieces(side.node, self.conventions), type):
            row = list(group)
            terms += [[_runs(stack.top), _runs(stack.bottom)] for stack in row if isinstance(stack, Stack)]
            if text := _runs(span for span in row if isinstance(span, Span)):
                terms.append([text])
        return {"relation": side.relation, "terms": terms}


def _runs(row: Iterable[Span]) -> list[object]:
    """Spans of one style are joined, as typst needs memory for each."""
    return [
        [_breakable("".join(span.text for span in run)), *style]
        for style, run in groupby(row, lambda span: (span.italic, span.script, span.bar))
    ]


def _breakable(text: str) -> str:
    """A word too long for a line may break, at zero-width spaces."""
    return re.sub(r"[!-~]{60,}", lambda word: "\u200b".join(word[0]), text)
