"""A worksheet or its key as PDF. The template gets all text as data, never as markup."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

from probtree.figure.maths import parse, plain
from probtree.notation.nodes import Side, Span
from probtree.notation.setting import Stack, pieces, spans
from probtree.numbers import Format
from probtree.render import svg_of
from probtree.render.typeset import compile_document, free_memory, with_system_fonts
from probtree.worksheets.exercise import Exercise, Solution
from probtree.worksheets.paper import FOOT, MARGIN, PaperSize

KEY_COLOUR = "#b3261e"  # dark enough to photocopy

_TEMPLATE = Path(__file__).with_suffix(".typ")


def write(exercises: Sequence[Exercise], title: str, paper: PaperSize, key: bool = False) -> bytes:
    """Without `key`, no solution reaches the template."""
    total = sum((task.points for exercise in exercises for task in exercise.tasks), Fraction(0))
    data = {
        "name": f"{plain(title)} (key)" if key else plain(title),
        "title": _runs(title),
        "key": key,
        "colour": KEY_COLOUR,
        "page": {"width": paper.width, "height": paper.height, "margin": MARGIN, "foot": FOOT},
        "total": Format().value(total).text if total else "",
        "exercises": [
            _exercise(exercise, _heading(exercise, number, len(exercises), title), key)
            for number, exercise in enumerate(exercises, 1)
        ],
    }
    text = json.dumps(data, ensure_ascii=False)
    if key:
        free_memory()  # of its sheet
    return compile_document(_TEMPLATE.read_bytes(), {"data": text}, text)


def _heading(exercise: Exercise, number: int, count: int, title: str) -> dict[str, object]:
    is_repeat = count == 1 and exercise.title == title
    return {
        "number": f"Exercise {number}" if count > 1 else "",
        "title": _runs("" if is_repeat else exercise.title),
    }


def _exercise(exercise: Exercise, heading: dict[str, object], key: bool) -> dict[str, object]:
    figure = None
    if fitted := exercise.figure:
        scene = fitted.filled if key and fitted.filled else fitted.blank
        figure = {
            "svg": svg_of(with_system_fonts(scene._replace(background=None)), "builtin").decode(),
            "alt": scene.alt,
            **{name: getattr(fitted, name) for name in ("width", "height", "trim", "least", "sideways")},
        }
    tasks = [
        {
            "text": _paragraphs(task.text),
            "points": _points(task.points),
            "room": task.room,
            "width": task.answer_width,
            "solution": _solution(exercise.solutions[index]) if key else None,
        }
        for index, task in enumerate(exercise.tasks)
    ]
    return heading | {
        "text": _paragraphs(exercise.text),
        "givens": [
            [_runs(heading), list(map(_runs, lines)), [list(map(_runs, row)) for row in table]]
            for heading, lines, table in exercise.givens
        ],
        "prompt": exercise.prompt,
        "figure": figure,
        "tasks": tasks,
    }


def _points(points: Fraction) -> str:
    if points == 1:
        return "1 point"
    return f"{Format().value(points).text} points" if points else ""


def _solution(solution: Solution) -> dict[str, object]:
    """A block of the working is a paragraph, or equations that line up."""
    blocks = [
        {"equations": [list(map(_side, equation.sides)) for equation in block]}
        if isinstance(block, list)
        else {"prose": _set(spans(block))}
        for block in solution.working.blocks()
    ]
    return {"answer": _runs(solution.answer), "working": blocks}


def _side(side: Side) -> dict[str, object]:
    terms = [
        [_set(piece.top), _set(piece.bottom)] if isinstance(piece, Stack) else [_set([piece])]
        for piece in pieces(side.node)
    ]
    return {"relation": side.relation, "terms": terms}


def _set(row: Iterable[Span]) -> list[list[object]]:
    return [[_breakable(span.text), span.italic, span.script, span.bar] for span in row]


def _paragraphs(markup: str) -> list[list[list[object]]]:
    return [_runs(part) for part in re.split(r"\n\s*\n", markup.strip()) if part]


def _breakable(text: str) -> str:
    """A word too long for a line may break, at zero-width spaces."""
    return re.sub(r"[!-~]{60,}", lambda word: "\u200b".join(word[0]), text)


def _runs(markup: str) -> list[list[object]]:
    return [[_breakable(run.text), run.italic, run.script, run.bar] for run in parse(markup)]
