"""A worked solution, and its layout as text, Markdown or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby
from textwrap import fill
from typing import Literal, NamedTuple

from probtree.errors import ProbtreeError, suggestion
from probtree.notation import latex, markdown
from probtree.notation.conventions import ENGLISH, Conventions
from probtree.notation.nodes import CommonFraction, Equation, Negative, Node, Numeral, Side, message, sign
from probtree.notation.setting import Piece, Stack, pieces
from probtree.notation.text import plain
from probtree.text import columns, padded

WorkingFormat = Literal["text", "markdown", "latex"]

# In characters.
_TEXT_WIDTH = 100
_PAGE_WIDTH = 68  # of an equation on a page or a slide
_SHORT_RESULT = 12
_LONGEST_ALIGNED = 44  # a longer left side stands on a line of its own

_SHORT_BRACKETS = re.compile(r"\([^()]{,40}\)")
_INDENT = r"\quad{}"


class _Step(NamedTuple):
    words: list[Node]
    equations: list[Equation]


class Working(NamedTuple):
    """`title` is the query that is worked out. A line is an equation, or else a paragraph."""

    title: Node
    lines: tuple[Node, ...]

    def blocks(self) -> Iterator[Node | list[Equation]]:
        """Paragraphs, and runs of equations that line up."""
        for is_maths, lines in groupby(self.lines, lambda line: isinstance(line, Equation)):
            if is_maths:
                yield [line for line in lines if isinstance(line, Equation)]
            else:
                yield from lines

    def after(self, earlier: Collection[Node]) -> Working:
        """Steps whose equations all stand among the `earlier` lines give way to what the last of them found."""
        steps = [_Step([], [])]
        for line in self.lines:
            if isinstance(line, Equation):
                steps[-1].equations.append(line)
            elif steps[-1].equations:
                steps.append(_Step([line], []))
            else:
                steps[-1].words.append(line)
        answer = next((step for step in reversed(steps) if step.equations), None)

        def is_known(step: _Step) -> bool:
            return bool(step.equations) and step is not answer and all(e in earlier for e in step.equations)

        lines: list[Node] = []
        for are_known, run in groupby(steps, is_known):
            if are_known:
                lines += [message("From above:"), *map(_outcome, list(run)[-1].equations)]
            else:
                lines += [line for step in run for line in (*step.words, *step.equations)]
        return self._replace(lines=tuple(lines))

    def write(self, format: str = "text", conventions: Conventions = ENGLISH) -> str:
        """With no final line end. LaTeX is a fragment that needs `amsmath`."""
        if format not in _WRITERS:
            raise ProbtreeError(f"unknown format '{format}'", hint=suggestion(str(format), _WRITERS))
        return _WRITERS[format](self, conventions)


def _outcome(equation: Equation) -> Equation:
    """Without the steps between its subject and its value."""
    subject, *sides = equation.sides
    values = [side for side in sides[:-1] if isinstance(side.node, Numeral | CommonFraction | Negative)]
    return Equation((subject, *values, *sides[-1:]))


def _as_text(working: Working, conventions: Conventions) -> str:
    def text(side: Side) -> str:
        return plain(side.node, conventions)

    lines = [plain(working.title, conventions), ""]
    for block in working.blocks():
        if not isinstance(block, list):
            lines.append(_wrapped(plain(block, conventions)))
            continue
        widths = (columns(text(equation.sides[0])) for equation in block)
        width = max((width for width in widths if width <= _LONGEST_ALIGNED), default=2)
        for equation in block:
            for left, sides in _rows(equation, width, _TEXT_WIDTH - 2, lambda side: columns(text(side))):
                rest = " ".join(f"{side.relation} {text(side)}" for side in sides)
                lines.append(f"  {padded(text(left) if left else '', width)} {rest}".rstrip())
    return "\n".join(lines)


def _wrapped(paragraph: str) -> str:
    """No line ends inside short brackets, such as those of `(4, 4)` or `P(A | B)`."""
    tied = _SHORT_BRACKETS.sub(lambda brackets: brackets[0].replace(" ", "\0"), paragraph)
    return fill(tied, _TEXT_WIDTH, break_long_words=False, break_on_hyphens=False).replace("\0", " ")


def _as_markdown(working: Working, conventions: Conventions) -> str:
    blocks = [
        f"$$\n\\begin{{aligned}}\n{_aligned(block, markdown.maths, conventions)}\n\\end{{aligned}}\n$$"
        if isinstance(block, list)
        else markdown.prose(block, conventions)
        for block in working.blocks()
    ]
    return "\n\n".join([f"### {markdown.prose(working.title, conventions)}", *blocks])


def _as_latex(working: Working, conventions: Conventions) -> str:
    blocks = [
        f"\\begin{{align*}}\n{_aligned(block, latex.maths, conventions)}\n\\end{{align*}}"
        if isinstance(block, list)
        else f"\n\\noindent {latex.prose(block, conventions)}"
        for block in working.blocks()
    ]
    title = latex.prose(working.title, conventions)
    return "\n".join([f"\\par\\medskip\\noindent\\textbf{{{title}}}\\par\\nopagebreak", *blocks])


def _rows(
    equation: Equation, indent: int, width: int, size: Callable[[Side], int]
) -> list[tuple[Side | None, list[Side]]]:
    """The equation in rows that fit the width. Only the first has the left side."""
    left, *rest = equation.sides
    rows: list[tuple[Side | None, list[Side]]] = [(left, [])]
    used = (width if indent else size(left)) if size(left) > indent else indent
    for index, side in enumerate(rest):
        # A result stays on one row with its decimal.
        together = rest[index:] if index == len(rest) - 2 and size(rest[-1]) <= _SHORT_RESULT else [side]
        if used > indent and used + sum(size(each) + 3 for each in together) > width:
            rows.append((None, []))
            used = indent
        rows[-1][1].append(side)
        used += size(side) + 3
    return rows


def _aligned(
    equations: list[Equation], maths: Callable[[Node, Conventions], str], conventions: Conventions
) -> str:
    def written(side: Side) -> str:
        return f"{maths(sign(side.relation), conventions)} {maths(side.node, conventions)}"

    def size(side: Side) -> int:
        return _width(pieces(side.node, conventions))

    width, rows = max(size(equation.sides[0]) for equation in equations), []
    widest = max((size(side) for equation in equations for side in equation.sides[1:]), default=0)
    is_flush = width + widest > _PAGE_WIDTH  # too wide to line up on the first relation
    for equation in equations:
        for left, sides in _rows(equation, 0 if is_flush else width, _PAGE_WIDTH, size):
            start, rest = written(left) if left else "", " ".join(map(written, sides))
            row = f"&{start or _INDENT} {rest}" if is_flush or not sides else f"{start} &{rest}"
            rows.append(" ".join(row.split()))
    return " \\\\\n".join(rows)


def _width(row: Iterable[Piece]) -> int:
    return sum(max(map(_width, piece)) if isinstance(piece, Stack) else len(piece.text) for piece in row)


_WRITERS = {"text": _as_text, "markdown": _as_markdown, "latex": _as_latex}
