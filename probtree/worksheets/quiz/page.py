"""The HTML of a question, in which users' text means nothing to a system's filters or to MathJax."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import groupby

from PIL import Image

from probtree.figure.scene import Scene
from probtree.notation import Node, markdown, message, plain
from probtree.notation.nodes import Bracketed, Equation, Span, spaced
from probtree.notation.setting import spans
from probtree.render.typeset import png
from probtree.worksheets.exercise import Exercise, Task
from probtree.worksheets.quiz.questions import Asked, Blank
from probtree.worksheets.sheet import ANSWER

_PIXELS_PER_POINT = 1.5  # of a figure as it is on paper
_COLOURS = 64
_SHARPNESS = 1.5  # a picture's pixels to one of the page's
_TEXT_SIGNS, _OPTION_SIGNS, _MATHS_SIGNS = r'[&<>"{}~\\]', r"[&<>{}~\\#]", "[&<>]"
_AFTER_OPENING = re.compile(r"(?<=[\\{])|(?<=\$)(?=\$)|(?<=@)(?=@)")  # `\(`, `{1:`, `$$`, `@@PLUGINFILE@@`
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_CELL = 'style="border: 1px solid #888; padding: 0.2em 0.7em; text-align: center"'


class Page:
    """One text of a question. `pictures` collects the files that it shows, which are found under `folder`."""

    def __init__(self, exercise: Exercise, folder: str) -> None:
        self._exercise, self._conventions, self._folder = exercise, exercise.conventions, folder
        self.pictures: dict[str, bytes] = {}

    def text(self, node: Node) -> str:
        runs = groupby(spans(node, self._conventions), Span.style)
        return "".join(_styled(list(run)) for _, run in runs)

    def option(self, node: Node) -> str:
        """For a drop-down list, which shows no markup."""
        return _escaped(plain(node, self._conventions), _OPTION_SIGNS)

    def setting(self) -> str:
        """All that stands before the questions."""
        exercise = self._exercise
        parts = [f"<h4>{self.text(exercise.title)}</h4>" if exercise.title else ""]
        parts.append(self.paragraphs(exercise.paragraphs))
        for name, lines, table in exercise.givens:
            rows = [f"<strong>{self.text(name)}</strong>", *map(self.text, lines)]
            parts += [f"<p>{'<br>'.join(rows)}</p>", self._table(table) if table else ""]
        if figure := exercise.figure:
            note = message("You may use this figure for your working. It is not marked.")
            parts += [self.paragraphs([note] if figure.prompt else []), self._picture(figure.blank)]
        return "".join(parts)

    def paragraphs(self, nodes: Iterable[Node], label: str = "") -> str:
        start = f"<strong>{label}</strong> " if label else ""
        return "".join(
            f"<p>{'' if index else start}{self.text(node)}</p>" for index, node in enumerate(nodes)
        )

    def wording(self, asked: Asked, label: str = "", points: Node = "") -> str:
        *others, last = asked.task.paragraphs or [""]
        return self.paragraphs(
            [*others, spaced(last, asked.instruction, points and Bracketed(points, "[]"))], label
        )

    def alone(self, asked: Asked, blank: Blank | None = None) -> str:
        """A question that is drawn by itself, and so must state its own numbers."""
        only = (
            blank and blank.label and message("Give only this part of the answer: {name}", name=blank.label)
        )
        notes = filter(None, (only, blank and blank.scaling))
        return self.setting() + self.paragraphs(asked.lead) + self.wording(asked) + self.paragraphs(notes)

    def gap(self, blank: Blank, field: str) -> str:
        name = message("{name}:", name=blank.label or ANSWER)
        return f"<p>{self.text(spaced(blank.scaling, name))} {field}</p>"

    def solution(self, task: Task, label: str = "") -> str:
        """Nothing for a question in words with no `answer`."""
        if not task.answer:
            return ""
        answer = self.paragraphs([spaced(message("{name}:", name=ANSWER), task.answer)], label)
        return answer + "".join(f"<p>{self._line(line)}</p>" for line in self._exercise.working(task).lines)

    def filled_figure(self) -> str:
        return self._picture(self._exercise.figure.filled()) if self._exercise.figure else ""

    def _line(self, line: Node) -> str:
        """Each side of an equation is a formula, since a line can break only between them."""
        if not isinstance(line, Equation):
            return self.text(line)
        sides = (markdown.maths(Equation((side,)), self._conventions) for side in line.sides)
        formulas = (rf"\(\displaystyle {_escaped(side, _MATHS_SIGNS)}\)" for side in sides)
        return " ".join(f'<span class="nolink">{formula}</span>' for formula in formulas)

    def _table(self, rows: Sequence[Sequence[Node]]) -> str:
        tags = ["th", *["td"] * (len(rows) - 1)]
        cells = (
            "".join(f"<{tag} {_CELL}>{self.text(cell)}</{tag}>" for cell in row)
            for tag, row in zip(tags, rows, strict=True)
        )
        return f'<table style="border-collapse: collapse; margin-bottom: 1em"><tr>{"</tr><tr>".join(cells)}</tr></table>'

    def _picture(self, scene: Scene) -> str:
        assert self._exercise.figure
        width = round(_PIXELS_PER_POINT * self._exercise.figure.untrimmed_width)
        picture = _png(scene, round(_SHARPNESS * width))
        name = f"figure-{sha256(picture).hexdigest()[:16]}.png"
        self.pictures[name] = picture
        alt = _escaped("\u2060".join(filter(None, _AFTER_OPENING.split(scene.alt))))
        return f'<p><img src="{self._folder}/{name}" alt="{alt}" width="{width}" style="max-width: 100%; height: auto"></p>'


def as_name(text: str) -> str:
    """For a question or a category. The systems cut a long name, and take out what looks like a tag."""
    return re.sub(r"<(?=\S)", "< ", " ".join(_NOT_IN_XML.sub(" ", text).split()))[:200]


@lru_cache(maxsize=16)  # variants often share their blank figure
def _png(scene: Scene, width: int) -> bytes:
    """With a palette it is half the size, and sites limit what a teacher may upload."""
    picture = Image.open(io.BytesIO(png(scene, "builtin", width)))
    picture.quantize(_COLOURS).save(smaller := io.BytesIO(), "png")
    return smaller.getvalue()


def _escaped(text: str, signs: str = _TEXT_SIGNS) -> str:
    return re.sub(signs, lambda found: f"&#{ord(found[0])};", _NOT_IN_XML.sub(" ", text))


def _styled(run: Sequence[Span]) -> str:
    """`nolink` keeps `P(y)` from becoming a smiley. MathJax finds no delimiter that lies in two elements."""
    style = run[0]
    pieces = filter(None, _AFTER_OPENING.split("".join(span.text for span in run)))
    bar = ' style="text-decoration: overline"' if style.bar else ""
    html = "".join(f'<span class="nolink"{bar}>{_escaped(piece)}</span>' for piece in pieces)
    for tag in filter(None, ("i" * style.italic, style.script)):
        html = f"<{tag}>{html}</{tag}>"
    return html.replace("\n", "<br>")
