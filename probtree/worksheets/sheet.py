"""What is handed out: a sheet for each variant, as data from which every form is written."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from probtree.notation import Conventions, Node, message
from probtree.worksheets.exercise import Exercise
from probtree.worksheets.paper import Layout

NAME, DATE, SCORE, ANSWER = message("Name"), message("Date"), message("Score"), message("Answer")
KEY, ANSWER_KEY = message("Key"), message("Answer key")


def variant_name(key: str | None) -> Node:
    return message("Variant {key}", key=key) if key else ""


class Sheet(NamedTuple):
    title: Node
    exercises: list[Exercise]
    variant: str = ""  # its key
    student: str = ""

    @property
    def points(self) -> Fraction:
        return sum((exercise.points for exercise in self.exercises), Fraction(0))

    @property
    def variant_label(self) -> Node:
        return variant_name(self.variant)

    def heading(self, exercise: Exercise) -> Node:
        if not exercise.number:
            return "" if exercise.title == self.title else exercise.title
        if exercise.title:
            return message("Exercise {number}: {title}", number=exercise.number, title=exercise.title)
        return message("Exercise {number}", number=exercise.number)


class Handout(NamedTuple):
    """Every sheet has the same exercises, each with its own numbers."""

    sheets: Sequence[Sheet]
    layout: Layout

    @property
    def conventions(self) -> Conventions:
        return self.sheets[0].exercises[0].conventions

    def title(self, is_key: bool) -> Node:
        return message("{title} (key)", title=self.sheets[0].title) if is_key else self.sheets[0].title
