"""Notation in a paragraph of Word: runs of text, and equations that its editor opens."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import RGBColor
from docx.text.paragraph import Paragraph

from probtree.notation import Conventions, Node, plain
from probtree.notation.nodes import Equation, Span
from probtree.notation.setting import Binomial, Piece, Stack, pieces

_LONGEST = 70  # characters that fit on a line
_OPERATORS = frozenset("+−×=≈≠<>≤≥")


def add_text(paragraph: Paragraph, node: Node, conventions: Conventions, colour: str | None = None) -> None:
    """In a sentence, only what plain text cannot show is a formula."""
    row, is_formula = pieces(node, conventions), isinstance(node, Equation)
    if isinstance(node, Equation) and len(node.sides) > 1 and len(plain(node, conventions)) > _LONGEST:
        for index, side in enumerate(node.sides):  # LibreOffice breaks a line only between formulas
            paragraph.add_run(" " if index else "")
            add_text(paragraph, Equation((side,)), conventions, colour)
        return
    for needs_maths, group in groupby(row, lambda piece: is_formula or isinstance(piece, Stack) or piece.bar):
        if needs_maths:
            paragraph._p.append(element("m:oMath", *_maths(group, colour)))
            continue
        for (italic, script, _), alike in groupby((s for s in group if isinstance(s, Span)), Span.style):
            font = paragraph.add_run("".join(span.text for span in alike)).font
            if italic:
                font.italic = True
            if script:
                setattr(font, "subscript" if script == "sub" else "superscript", True)
            if colour:
                font.color.rgb = RGBColor.from_string(colour)


def element(tag: str, *children: BaseOxmlElement, **attributes: object) -> BaseOxmlElement:
    """Its attributes share its namespace."""
    prefix = tag.partition(":")[0]
    made: BaseOxmlElement = OxmlElement(
        tag, {qn(f"{prefix}:{name}"): str(v) for name, v in attributes.items()}
    )
    made.extend(children)
    return made


def _maths(row: Iterable[Piece], colour: str | None) -> list[BaseOxmlElement]:
    made: list[BaseOxmlElement] = []
    for script, group in groupby(_with_bars(row), lambda piece: isinstance(piece, Span) and piece.script):
        run = list(group)
        parts = [_piece(piece, index in (0, len(run) - 1), colour) for index, piece in enumerate(run)]
        if script:
            base = element("m:e", *made[-1:])
            made[-1:] = [element(f"m:s{script.title()}", base, element(f"m:{script}", *parts))]
        else:
            made += parts
    return made


def _with_bars(row: Iterable[Piece]) -> Iterator[Piece | list[Span]]:
    """A list for the spans under one bar that starts on the line, and so passes over any subscripts."""
    for is_barred, group in groupby(row, lambda piece: isinstance(piece, Span) and piece.bar):
        run = list(group)
        barred = [span for span in run if is_barred and isinstance(span, Span)]
        yield from [barred] if barred and not barred[0].script else run


def _piece(piece: Piece | list[Span], is_at_end: bool, colour: str | None) -> BaseOxmlElement:
    if isinstance(piece, list):
        return _bar(*_maths((span._replace(bar=False) for span in piece), colour))
    if isinstance(piece, Stack):
        top, bottom = (_maths(half, colour) for half in piece)
        halves = element("m:num", *top), element("m:den", *bottom)
        if not isinstance(piece, Binomial):
            return element("m:f", *halves)
        no_bar = element("m:fPr", element("m:type", val="noBar"))
        return element("m:d", element("m:e", element("m:f", no_bar, *halves)))
    # LibreOffice parses all but literal text, and fails on a lone bracket or a sign with nothing beside it.
    is_operator = (
        piece.kind == "sign" and piece.text.strip() in _OPERATORS and piece.text[0] == " " and not is_at_end
    )
    is_native = (
        is_operator
        or piece.text.isdecimal()
        or (piece.italic and len(piece.text) == 1 and piece.text.isalpha())
    )
    text = element("m:t")
    text.text = piece.text.strip() if is_operator else piece.text
    text.set(qn("xml:space"), "preserve")
    style = element("w:rPr", element("w:rFonts", ascii="Cambria Math", hAnsi="Cambria Math"))
    style.extend([element("w:color", val=colour)] if colour else [])
    run = element("m:r", *([] if is_native else [element("m:rPr", element("m:nor"))]), style, text)
    return _bar(run) if piece.bar else run


def _bar(*parts: BaseOxmlElement) -> BaseOxmlElement:
    return element("m:bar", element("m:barPr", element("m:pos", val="top")), element("m:e", *parts))
