"""A worksheet or its key as PDF. The template gets all text as data, never as markup."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from probtree.notation import Conventions, Node, NumberPolicy, message, plain
from probtree.notation.nodes import Side, Span, spaced
from probtree.notation.setting import Binomial, Stack, pieces, spans
from probtree.notation.working import Working
from probtree.progress import with_progress
from probtree.render.graphviz import svg_of
from probtree.render.typeset import compile_document, free_memory, with_system_fonts
from probtree.worksheets.exercise import Exercise, Task, worth
from probtree.worksheets.paper import ANSWER_HEIGHT, FOOT, KEY_COLOUR, LINE, MARGIN
from probtree.worksheets.sheet import ANSWER, ANSWER_KEY, DATE, KEY, NAME, SCORE, Handout, Sheet
from probtree.worksheets.variants import AnswerTable, answer_tables, printed_sheets

_MOST_LOAD = 160  # questions in one document, each of which takes about 1 MB
_WORKING_LOAD = 3
_TIGHT_SPACE = re.compile(r"(?<=\d) (?=[%‰€]|\d{3}\b)| (?=[;:!?»])|(?<=«) ")
_TEMPLATE = Path(__file__).with_suffix(".typ")
_WORDS = {
    "name": NAME,
    "date": DATE,
    "score": SCORE,
    "answer": ANSWER,
    "key": KEY,
    "answer-key": ANSWER_KEY,
    "page": message("Page {number} of {count}", number="{number}", count="{count}"),  # for the template
    "figure-apart": message("The figure for this exercise has a page of its own."),
    "working-apart": message("The working is at the end."),
    "workings": message("Workings"),
}


def write(handout: Handout, is_key: bool = False) -> bytes:
    """Unless it is the key, no solution reaches the template."""
    tables = list(answer_tables(handout)) if is_key else []
    sheets = printed_sheets(handout, is_key)
    # typst holds all of a document in memory, so a class's is set a few sheets at a time.
    load = sum(len(exercise.tasks) + 2 for exercise in sheets[0].exercises) * (_WORKING_LOAD if is_key else 1)
    size = max(1, _MOST_LOAD // load)
    batches = [(tables * (not start), sheets[start : start + size]) for start in range(0, len(sheets), size)]
    documents = [_typeset(handout, is_key, *batch) for batch in with_progress(batches, "Typesetting")]
    return documents[0] if len(documents) == 1 else _joined(documents)


def _joined(documents: Sequence[bytes]) -> bytes:
    from pypdf import PdfReader, PdfWriter

    whole = PdfWriter()
    for reader in map(PdfReader, map(io.BytesIO, documents)):
        whole.append(reader, import_outline=False)
        whole.metadata = reader.metadata
    whole.write(joined := io.BytesIO())
    return joined.getvalue()


def _typeset(handout: Handout, is_key: bool, tables: Sequence[AnswerTable], sheets: Sequence[Sheet]) -> bytes:
    conventions, (paper, is_compact) = handout.conventions, handout.layout
    writer = _TypstWriter(conventions, is_key)
    data = {
        "name": plain(handout.title(is_key), conventions),
        "key": is_key,
        "compact": is_compact,
        "colour": KEY_COLOUR,
        "words": {name: plain(node, conventions) for name, node in _WORDS.items()},
        "page": {"width": paper.width, "height": paper.height, "margin": MARGIN, "foot": FOOT},
        "line": LINE,
        "answer-height": ANSWER_HEIGHT,
        "language": conventions.language,
        "title": writer.runs(handout.title(is_key)),
        "tables": list(map(writer.table, tables)),
        "sheets": list(map(writer.sheet, sheets)),
    }
    text = json.dumps(data, ensure_ascii=False)
    free_memory()  # of the document before
    return compile_document(_TEMPLATE.read_bytes(), {"data": text}, text)


class _TypstWriter(NamedTuple):
    """Notation as the template's data. A run is a span of text with its style."""

    conventions: Conventions
    is_key: bool

    def runs(self, node: Node) -> list[object]:
        return _runs(spans(node, self.conventions))

    def table(self, table: AnswerTable) -> dict[str, object]:
        rows = [list(map(self.runs, row)) for row in (table.header, *table.rows)]
        return {"heading": self.runs(table.heading), "rows": rows, "first-answer": table.first_answer}

    def sheet(self, sheet: Sheet) -> dict[str, object]:
        return {
            "title": self.runs(sheet.title),
            "student": sheet.student,
            "variant": plain(sheet.variant_label, self.conventions),
            "total": plain(NumberPolicy().decimal(sheet.points), self.conventions) if sheet.points else "",
            "exercises": [
                _TypstWriter(exercise.conventions, self.is_key).exercise(exercise, sheet.heading(exercise))
                for exercise in sheet.exercises
            ],
        }

    def exercise(self, exercise: Exercise, heading: Node) -> dict[str, object]:
        figure, number = None, exercise.number
        if fitted := exercise.figure:
            scene = fitted.scene(self.is_key)
            figure = {
                "prompt": self.runs(fitted.prompt),
                "points": self.runs(worth(exercise.figure_points)),
                "svg": svg_of(with_system_fonts(scene._replace(background=None)), "builtin").decode(),
                "alt": scene.alt,
                **{name: getattr(fitted, name) for name in ("width", "height", "trim", "least", "sideways")},
            }
        workings = exercise.workings() if self.is_key else iter(())
        numbered = {"numbered": exercise.is_numbered}
        return {
            "heading": self.runs(heading),
            "continued": self.runs(message("Exercise {number}, continued", number=number) if number else ""),
            "text": list(map(self.runs, exercise.paragraphs)),
            "givens": [
                [self.runs(name), list(map(self.runs, lines)), [list(map(self.runs, row)) for row in table]]
                for name, lines, table in exercise.givens
            ],
            "figure": figure,
            "tasks": [self._task(task, heading, next(workings, None)) | numbered for task in exercise.tasks],
        }

    def _task(self, task: Task, heading: Node, working: Working | None) -> dict[str, object]:
        return {
            "number": task.number,
            "letter": task.letter,
            "lead": list(map(self.runs, task.lead)),
            "text": list(map(self.runs, task.paragraphs)),
            "points": self.runs(worth(task.question.points)),
            "room": task.room,
            "fixed": not task.result or task.question.lines is not None,
            "width": task.answer_width,
            "solution": working and self._solution(task, heading, working),
        }

    def _solution(self, task: Task, heading: Node, working: Working) -> dict[str, object]:
        """A block of the working is a paragraph, or equations that line up."""
        blocks = [
            {"equations": [list(map(self._side, equation.sides)) for equation in block]}
            if isinstance(block, list)
            else {"prose": self.runs(block)}
            for block in working.blocks()
        ]
        name = spaced(heading, spaced(task.number, task.letter, *task.paragraphs[-1:]), by=" · ")
        return {"name": self.runs(name), "answer": self._side(Side("", task.answer)), "working": blocks}

    def _side(self, side: Side) -> dict[str, object]:
        """A term is the runs of some text, or those of a stack's two halves and whether it is a binomial."""
        terms: list[list[object]] = []
        for kind, group in groupby(pieces(side.node, self.conventions), type):
            row = list(group)
            terms += [[*map(_runs, stack), kind is Binomial] for stack in row if isinstance(stack, Stack)]
            if text := _runs(span for span in row if isinstance(span, Span)):
                terms.append([text])
        return {"relation": side.relation, "terms": terms}


def _runs(row: Iterable[Span]) -> list[object]:
    """Spans of one style are joined, as typst needs memory for each."""
    return [
        [_breakable("".join(span.text for span in run)), *style] for style, run in groupby(row, Span.style)
    ]


def _breakable(text: str) -> str:
    """A word too long for a line may break, at zero-width spaces. No line starts with the `%` of `95 %`."""
    text = _TIGHT_SPACE.sub("\u00a0", text)
    return re.sub(r"[!-~]{60,}", lambda word: "\u200b".join(word[0]), text)
