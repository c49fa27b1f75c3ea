"""A working as text, Markdown or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from textwrap import fill

from probtree.explain import tex
from probtree.explain.lines import Equation, Quotient, Side, Working

_TEXT_WIDTH = 100
_PAGE_WIDTH = 68  # in characters, of an equation on a page or a slide
_SHORT_RESULT = 12
_INDENT = r"\quad{}"
_LONGEST_ALIGNED = 44  # a longer left side stands on a line of its own


def as_text(working: Working) -> str:
    lines = [working.title, ""]
    for block in _blocks(working):
        if isinstance(block, str):
            lines.append(fill(block, _TEXT_WIDTH, break_long_words=False, break_on_hyphens=False))
            continue
        width = _left_width(block)
        for equation in block:
            for left, sides in _rows(equation, width, _TEXT_WIDTH - 2, lambda side: len(side.text)):
                rest = " ".join(f"{side.relation} {side.text}" for side in sides)
                lines.append(f"  {left.text if left else '':<{width}} {rest}".rstrip())
    return "\n".join(lines)


def as_markdown(working: Working) -> str:
    blocks = [
        _markdown(block)
        if isinstance(block, str)
        else f"$$\n\\begin{{aligned}}\n{_aligned(block, any_script=True)}\n\\end{{aligned}}\n$$"
        for block in _blocks(working)
    ]
    return "\n\n".join([f"### {_markdown(working.title)}", *blocks])


def as_latex(working: Working) -> str:
    blocks = [
        f"\n\\noindent {tex.prose(block)}"
        if isinstance(block, str)
        else f"\\begin{{align*}}\n{_aligned(block)}\n\\end{{align*}}"
        for block in _blocks(working)
    ]
    return "\n".join(
        [f"\\par\\medskip\\noindent\\textbf{{{tex.prose(working.title)}}}\\par\\nopagebreak", *blocks]
    )


def _blocks(working: Working) -> Iterator[str | list[Equation]]:
    """Paragraphs, and runs of equations that line up."""
    for is_prose, lines in groupby(working.lines, lambda line: isinstance(line, str)):
        if is_prose:
            yield from map(str, lines)
        else:
            yield [line for line in lines if isinstance(line, Equation)]


def _left_width(equations: list[Equation]) -> int:
    widths = (len(equation.sides[0].text) for equation in equations)
    return max((width for width in widths if width <= _LONGEST_ALIGNED), default=2)


def _rows(
    equation: Equation, indent: int, width: int, size: Callable[[Side], int]
) -> list[tuple[Side | None, list[Side]]]:
    """The equation in rows that fit the width. Only the first has the left side."""
    left, *rest = equation.sides
    rows: list[tuple[Side | None, list[Side]]] = [(left, [])]
    used = (width if indent else len(left.text)) if len(left.text) > indent else indent
    for index, side in enumerate(rest):
        # A result stays on one row with its decimal.
        together = rest[index:] if index == len(rest) - 2 and size(rest[-1]) <= _SHORT_RESULT else [side]
        if used > indent and used + sum(size(each) + 3 for each in together) > width:
            rows.append((None, []))
            used = indent
        rows[-1][1].append(side)
        used += size(side) + 3
    return rows


def _aligned(equations: list[Equation], any_script: bool = False) -> str:
    def written(side: Side) -> str:
        return tex.maths(side.relation + " ") + " " + "".join(map(term, side.terms))

    def term(part: str | Quotient) -> str:
        if isinstance(part, str):
            return tex.maths(part, any_script)
        return rf"\frac{{{term(part.top)}}}{{{term(part.bottom)}}}"

    def size(side: Side) -> int:
        return sum(len(part) if isinstance(part, str) else max(map(len, part)) for part in side.terms)

    width, rows = max(len(equation.sides[0].text) for equation in equations), []
    widest = max((size(side) for equation in equations for side in equation.sides[1:]), default=0)
    is_flush = width + widest > _PAGE_WIDTH  # too wide to line up on the first relation
    for equation in equations:
        for left, sides in _rows(equation, 0 if is_flush else width, _PAGE_WIDTH, size):
            start, rest = written(left) if left else "", " ".join(map(written, sides))
            row = f"&{start or _INDENT} {rest}" if is_flush or not sides else f"{start} &{rest}"
            rows.append(" ".join(row.split()))
    return " \\\\\n".join(rows)


def _markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>&#$|~^{}@]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+=:]|[.)](?= ))", r"\1\\\2", escaped)


WRITERS = {"text": as_text, "markdown": as_markdown, "latex": as_latex}
