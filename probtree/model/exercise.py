"""What makes a scenario an exercise: its questions, and the figure to fill in."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from probtree.errors import Place
from probtree.model.expressions import Query


class Precision(NamedTuple):
    """How precisely a question wants its answer. `digits` counts for `dp` and `sf` only."""

    kind: Literal["dp", "sf", "exact", "lowest terms"]
    digits: int = 0

    def __str__(self) -> str:
        return f"{self.digits} {self.kind}" if self.kind in ("dp", "sf") else self.kind


class Question(NamedTuple):
    ask: str  # empty where only a teacher can judge the answer
    text: str | None = None
    answer: str | None = None
    tolerance: Fraction | None = None
    points: Fraction = Fraction(1)
    place: Place | None = None  # of `ask`
    query: Query | None = None  # `ask` as read, unless it must wait for the facts
    precision: Precision | None = None
    number: str = ""  # 2, or 2a for a part
    lead: str | None = None  # of a first part: the wording that it shares with the others
    lines: int | None = None  # of room to answer, on a worksheet


def are_parts_of_one(questions: Sequence[Question]) -> bool:
    return all(question.number[:-1] == "1" and question.number[-1].isalpha() for question in questions)


FigureKind = Literal["auto", "tree", "frequencies", "table", "none"]


class ExerciseFigure(NamedTuple):
    """What a worksheet gives to fill in. None leaves a choice to the worksheet."""

    kind: FigureKind = "auto"
    joints: bool | None = None
    counts: str | None = None  # as for --counts
    blank: str | None = None
    reverse: bool = False
    text: str | None = None  # the instruction
    points: Fraction = Fraction(0)
    place: Place | None = None
