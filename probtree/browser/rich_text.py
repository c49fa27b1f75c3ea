"""Notation as lists of styled spans and stacks, which the page shows without reading any markup."""

from __future__ import annotations

from probtree.browser.work import Json
from probtree.notation import Conventions, Node
from probtree.notation.nodes import Equation
from probtree.notation.setting import Binomial, Piece, Stack, pieces
from probtree.notation.working import Working


def rich(node: Node, conventions: Conventions) -> list[Json]:
    return list(map(_piece, pieces(node, conventions._replace(stacks_fractions=True, minus="−"))))


def rich_working(working: Working, conventions: Conventions) -> list[list[list[Json]]]:
    """Each line in parts. A paragraph is one part, and an equation may break before each of its signs."""
    return [
        [rich(Equation((side,)), conventions) for side in line.sides]
        if isinstance(line, Equation)
        else [rich(line, conventions)]
        for line in working.lines
    ]


def _piece(piece: Piece) -> Json:
    if isinstance(piece, Stack):
        top, bottom = (list(map(_piece, half)) for half in piece)
        return {"top": top, "bottom": bottom, "kind": "binomial" if isinstance(piece, Binomial) else ""}
    styles = ("italic" * piece.italic, "bar" * piece.bar, piece.script)
    return {"text": piece.text, "styles": " ".join(filter(None, styles))}
