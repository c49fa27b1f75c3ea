"""What the judges of a number and of a formula share: the question, its rubric and its slips."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

from probtree.grade.answers.subject import Subject
from probtree.grade.feedback import quoting
from probtree.grade.slips.query_slips import possible_slips
from probtree.grade.slips.slip import Slip
from probtree.grade.verdicts import MISTAKES, Ruling
from probtree.letters import evaluated, has_letters
from probtree.model.arithmetic import Real
from probtree.model.exercise import Precision
from probtree.model.expressions import Expression
from probtree.notation import Node, message
from probtree.notation.nodes import spaced
from probtree.query.lenient.formulas import FormulaReader
from probtree.query.printer import Printer
from probtree.solve.answers import Answerer


class Rubric(NamedTuple):
    """`query` is the question as typed, which may label an answer. `reader` knows the letters that it may use."""

    query: str
    reader: FormulaReader
    tolerance: Fraction | None = None
    precision: Precision | None = None
    is_branch: bool = False  # of a student's tree
    seeks_slips: bool = True
    slips: Callable[[], list[Slip]] | None = None  # its `possible_slips`, where the caller has them too


class ValueJudge(ABC):
    """Made once for a value. Whatever is costly is computed when an answer first needs it."""

    def __init__(self, answerer: Answerer, expression: Expression, value: Real, rubric: Rubric) -> None:
        self._answerer, self._expression, self._rubric = answerer, expression, rubric
        self.value = value if has_letters(value) else evaluated(value)

    @abstractmethod
    def rule(self, text: str) -> Ruling:
        """Raises if the text states no one value, or if it is in doubt which is meant."""

    @cached_property
    def slips(self) -> list[Slip]:
        """The likeliest first."""
        possible = self._rubric.slips or partial(possible_slips, self._answerer, self._expression, self.value)
        found = [slip for slip in possible() if slip.value != self.value] if self._rubric.seeks_slips else []
        # Letters that cancel in the value may remain in a slip, which no number then matches.
        return [slip for slip in found if has_letters(self.value) or not has_letters(slip.value)]

    @cached_property
    def _query(self) -> Node:
        return Printer(self._answerer.names).expression(self._expression)

    @cached_property
    def _subject(self) -> Subject:
        return Subject(self._answerer, self._expression, self._rubric.query, self.value)

    @cached_property
    def _no_slip(self) -> Ruling:
        feedback = quoting(
            "{answer} is not {query}, and matches no common slip. Check each step of your working.",
            query=self._query,
        )
        return Ruling("wrong", None, feedback)

    def _slipped(self, slips: list[Slip]) -> Ruling:
        name, _, finding, advice = slips[0]
        if self._rubric.is_branch:
            sentences = [message("This branch needs {query}: {advice}", query=self._query, advice=advice)]
        else:
            sentences = [message("The question asks for {query}: {advice}", query=self._query, advice=advice)]
        if others := dict.fromkeys(MISTAKES[slip.name] for slip in slips if slip.name != name):
            sentences.append(message("That is the likeliest slip ({slip}).", slip=MISTAKES[name]))
            sentences += [message("Another slip ({slip}) gives the same number.", slip=s) for s in others]
        return Ruling("wrong", name, spaced(finding, *sentences))
