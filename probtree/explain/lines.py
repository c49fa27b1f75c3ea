"""A worked solution as data: prose and equations in plain Unicode, with no markup of any format."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

from probtree.errors import ProbtreeError, suggestion
from probtree.numbers import Shown
from probtree.text import outside_brackets

WorkingFormat = Literal["text", "markdown", "latex"]
FORMATS: tuple[WorkingFormat, ...] = ("text", "markdown", "latex")


class Quotient(NamedTuple):
    """A fraction that is stacked where the format can stack it."""

    top: str
    bottom: str

    def __str__(self) -> str:
        return f"{bracketed(self.top, '+−/')} / {bracketed(self.bottom, '+−×/')}"


class Side(NamedTuple):
    """One side of an equation, with the sign before it. The first side has none."""

    relation: str
    terms: tuple[str | Quotient, ...]

    @property
    def text(self) -> str:
        return "".join(map(str, self.terms))


class Equation(NamedTuple):
    """`P(A, B) = 0.6 × 2/3 = 0.4` has three sides. A long one may be broken before any relation."""

    sides: tuple[Side, ...]

    def __str__(self) -> str:
        return " ".join(f"{side.relation} {side.text}".strip() for side in self.sides)


Line: TypeAlias = str | Equation  # a string is a paragraph of prose
Piece: TypeAlias = str | Quotient | Shown | Side


class Working(NamedTuple):
    """`title` is the query that is worked out."""

    title: str
    lines: tuple[Line, ...]

    def write(self, format: WorkingFormat = "text") -> str:
        """With no final line end. LaTeX is a fragment that needs `amsmath`."""
        from probtree.explain.writers import WRITERS

        if format not in WRITERS:
            raise ProbtreeError(f"unknown format '{format}'", hint=suggestion(str(format), FORMATS))
        return WRITERS[format](self)

    def __str__(self) -> str:
        return self.write()

    def _repr_markdown_(self) -> str:
        return self.write("markdown")


def equation(*pieces: Piece) -> Equation:
    """The pieces joined by `=`, or by `≈` before a rounded number. One that repeats the last is left out."""
    sides: list[Side] = []
    for piece in pieces:
        if isinstance(piece, Shown):
            side = Side("=" if piece.exact else "≈", (piece.text,))
        else:
            side = piece if isinstance(piece, Side) else Side("=", (piece,))
        if not sides or side.terms != sides[-1].terms:
            sides.append(side if sides else side._replace(relation=""))
    return Equation(tuple(sides))


def bracketed(text: str, signs: str) -> str:
    """The text, in brackets if one of the signs stands in it outside any bracket."""
    return text if next(outside_brackets(text, signs), None) is None else f"({text})"
