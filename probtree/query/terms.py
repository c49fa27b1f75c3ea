"""A piece of a text, as it was typed and as it was understood."""

from __future__ import annotations

from typing import NamedTuple

from probtree.model.expressions import Expression

NUMERAL = "numeral"
BRACKETS = "()"
FREQUENCY = "in"
PHRASE = "phrase"
SLICE = ".."  # `Day[1..3]`, or a test of it, with a part for each step


class Term(NamedTuple):
    """`op` and `parts` keep the outermost operator and its operands, which constant folding drops from `node`."""

    node: Expression
    text: str
    start: int
    op: str = ""
    parts: tuple[Term, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def bare_text(self) -> str:
        """The text without brackets round it."""
        return self.parts[0].bare_text if self.op == BRACKETS else self.text
