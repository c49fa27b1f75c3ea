"""The questions that answers belong to, found by their number, their query or their wording."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from probtree.errors import Place, ProbtreeError, listing
from probtree.grade.answers.judge import Check, Judge
from probtree.model.expressions import Clause, Distribution, Logic, Summary, rewritten
from probtree.model.scenario import Question
from probtree.notation import ENGLISH, Conventions
from probtree.numbers import Number
from probtree.solve.answers import Answerer

_QUESTION_WORDS = "q|question|no|nr|#|answer|response|r[ée]ponse|antwort|antwoord|respuesta|risposta|aufgabe|frage|vraag|pregunta|domanda"
NUMBERED = re.compile(rf"(?:(?:{_QUESTION_WORDS})[._]? ?)?\(?(\d{{1,6}})(?:\.(\d{{1,6}}))?", re.IGNORECASE)

# A part of an exercise, as in 1a or Q2 (b).
LETTERED = re.compile(rf"(?:(?:{_QUESTION_WORDS})[._]? ?)?(\d{{1,6}})[. ]?\(?([a-z])", re.IGNORECASE)


class Item(NamedTuple):
    """A question ready for answers. `number` is None for a query that no file asks."""

    number: str | None
    judge: Judge
    points: Fraction


class MarkedAnswer(NamedTuple):
    """A check with what it belongs to."""

    check: Check
    number: str | None = None
    points: Fraction = Fraction(1)  # that the question is worth
    source: str = ""


class _Asked(NamedTuple):
    number: str
    answerer: Answerer
    question: Question


class Paper:
    """The questions of one or more scenarios. With several, `2.1` is the first question of the second."""

    def __init__(self, answerers: Sequence[Answerer], conventions: Conventions = ENGLISH) -> None:
        self.answerers, self.conventions = answerers, conventions
        self.asked = [
            _Asked(f"{exercise}.{number}" if len(answerers) > 1 else str(number), answerer, question)
            for exercise, answerer in enumerate(answerers, 1)
            for number, question in enumerate(answerer.scenario.questions, 1)
        ]
        self._items: dict[tuple[str, Answerer, str, Fraction | None], Item] = {}

    def own_marks(self) -> Iterator[MarkedAnswer]:
        """For each `answer` in the files."""
        for asked in self.asked:
            if (answer := asked.question.answer) is not None:
                number = asked.number.rpartition(".")[2]
                check = self._item(asked).judge.check(answer)
                yield MarkedAnswer(check, number, asked.question.points, asked.answerer.scenario.source)

    def find(self, label: str, place: Place | None = None, tolerance: Fraction | None = None) -> Item:
        """By a number such as `2`, `Q2` or `1b`, or by a query."""
        if number := NUMBERED.fullmatch(label.strip(" .):")):
            return self._item(self._numbered(number, place), tolerance=tolerance)
        if part := LETTERED.fullmatch(label.strip(" .):")):
            return self._item(self._lettered(part, place), tolerance=tolerance)
        return self.by_query(label, place, tolerance)

    def by_query(self, query: str, place: Place | None = None, tolerance: Fraction | None = None) -> Item:
        """A query that a file asks, in whatever spelling, takes that question's tolerance, precision and points."""
        readers, errors = [], []
        for answerer in self.answerers:
            try:
                readers.append((answerer, _meaning(answerer.parse(query, place).expression)))
            except ProbtreeError as error:
                errors.append(error)
        if not readers:
            raise errors[0]
        asking = [self._by_meaning[reader] for reader in readers if reader in self._by_meaning]
        owners = [asked.answerer for asked in asking] or [answerer for answerer, _ in readers]
        if len(owners) > 1:
            sources = listing(answerer.scenario.source for answerer in owners)
            hint = "check one file at a time, or give the question's number, such as 2.1"
            raise ProbtreeError(f"'{query}' could be about any of {sources}", place, hint)
        asked = asking[0] if asking else _Asked("", owners[0], Question(query))
        return self._item(asked._replace(question=asked.question._replace(ask=query, place=place)), tolerance)

    def _lettered(self, match: re.Match[str], place: Place | None) -> _Asked:
        number = f"{int(match[1])}.{ord(match[2].lower()) - ord('a') + 1}"
        for asked in self.asked:
            if number in (asked.number, f"1.{asked.number}"):
                return asked
        hint = "the number is that of the file, and the letter counts its questions: 1a, 1b, …"
        raise ProbtreeError(f"there is no question {match[1]}{match[2]}", place, hint)

    def _numbered(self, match: re.Match[str], place: Place | None) -> _Asked:
        number = ".".join(str(int(part)) for part in match.groups() if part).removesuffix(".0")
        for running, asked in enumerate(self.asked, 1):
            if number in (asked.number, str(running)):
                return asked
        hint = "add them under 'questions', or give a query in place of the number"
        if self.asked:
            hint = f"the questions are numbered {self.asked[0].number} to {self.asked[-1].number}"
        raise ProbtreeError(f"there is no question {number}", place, hint)

    def _item(self, asked: _Asked, tolerance: Fraction | None = None) -> Item:
        number, answerer, question = asked
        if (key := (number, answerer, question.ask, tolerance)) not in self._items:
            result = answerer.answer(question.ask, question.place)
            limits = (question.tolerance, question.precision) if tolerance is None else (tolerance, None)
            judge = Judge(answerer, result, *limits, self.conventions)
            self._items[key] = Item(number or None, judge, question.points)
        return self._items[key]

    @cached_property
    def _by_meaning(self) -> dict[tuple[Answerer, Hashable], _Asked]:
        return {
            (asked.answerer, _meaning(asked.answerer.parse(asked.question.ask).expression)): asked
            for asked in reversed(self.asked)
        }


def _meaning(expression: object) -> Hashable:
    """Equal for two spellings of one query."""

    def normalised(node: object) -> Hashable:
        if isinstance(node, Logic):
            return node.op, frozenset(map(_meaning, node.parts))
        if isinstance(node, Clause | Summary | Distribution) and node.text:
            return _meaning(replace(node, text=""))
        return (node.value,) if isinstance(node, Number) else None

    return rewritten(expression, normalised)
