"""The questions that answers belong to, found by their number, their query or their wording."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

from probtree.errors import Place, ProbtreeError, listing
from probtree.grade.answers.judge import Judge, Teacher
from probtree.grade.verdicts import Check
from probtree.model.exercise import Question, are_parts_of_one
from probtree.model.expressions import Clause, Distribution, Logic, Summary, rewritten
from probtree.notation import Node
from probtree.numbers import Number
from probtree.solve.answers import Answerer

_QUESTION_WORDS = "q|question|no|nr|#|answer|response|r[ée]ponse|antwort|antwoord|respuesta|risposta|aufgabe|frage|vraag|pregunta|domanda"
NUMBERED = re.compile(rf"(?:(?:{_QUESTION_WORDS})[._]? ?)?\(?(\d{{1,6}})(?:\.(\d{{1,6}}))?", re.IGNORECASE)

# A part, as in 1a, Q2 (b) or 2.1c.
LETTERED = re.compile(
    rf"(?:(?:{_QUESTION_WORDS})[._]? ?)?(\d{{1,6}}(?:\.\d{{1,6}})?)[. ]{{0,2}}\(?([a-z])", re.IGNORECASE
)
LETTER = re.compile(
    rf"(?:(?:{_QUESTION_WORDS}|part|partie|teil|teilaufgabe)[._ ] ?)?\(?([a-z])", re.IGNORECASE
)


class Item(NamedTuple):
    """A question ready for answers. `number` is None for a query that no file asks."""

    number: str | None
    judge: Judge | Teacher
    points: Fraction

    @property
    def is_probability(self) -> bool:
        """Whether the right answer lies strictly between 0 and 1."""
        return isinstance(self.judge.value, Fraction) and 0 < self.judge.value < 1


class MarkedAnswer(NamedTuple):
    """A check with what it belongs to."""

    check: Check
    number: str | None = None
    points: Fraction = Fraction(1)  # that the question is worth
    source: str = ""
    name: Node = ""  # the query in words, unless the student typed it


class _Asked(NamedTuple):
    number: str
    answerer: Answerer
    question: Question


class Paper:
    """The questions of one or more scenarios. With several, `2.1` is the first question of the second."""

    def __init__(self, answerers: Sequence[Answerer]) -> None:
        self.answerers, self.conventions = answerers, answerers[0].scenario.conventions
        self.asked = [
            _Asked(_number(q, answerer, exercise) if len(answerers) > 1 else q.number, answerer, q)
            for exercise, answerer in enumerate(answerers, 1)
            for q in answerer.scenario.all_questions
        ]
        self._items: dict[tuple[str, Answerer, str, Fraction | None], Item] = {}

    def variant(self, key: str) -> Paper:
        return Paper([each.variant(key) for each in self.answerers])

    def with_settings(self, settings: Mapping[str, str]) -> Paper:
        """Each value goes to the scenario that has its name."""
        own = [{n: text for n, text in settings.items() if n in a.scenario.constants} for a in self.answerers]
        return Paper([a.with_settings(s) if s else a for a, s in zip(self.answerers, own, strict=True)])

    def counterpart(self, item: Item) -> Item:
        """This paper's form of another variant's item."""
        asked = next((asked for asked in self.asked if asked.number == item.number), None)
        return self._item(asked) if asked else self.by_query(item.judge.query)

    def own_marks(self) -> Iterator[MarkedAnswer]:
        """For each `answer` in the files."""
        for asked in self.asked:
            if (answer := asked.question.answer) is not None and asked.question.ask:
                _, judge, points = self._item(asked)
                source = asked.answerer.scenario.source
                yield MarkedAnswer(judge.check(answer), asked.question.number, points, source, judge.name)

    def find(self, label: str, place: Place | None = None, tolerance: Fraction | None = None) -> Item:
        """By a number such as `2`, `Q2` or `1b`, or by a query."""
        bare = label.strip(" .):")
        if number := NUMBERED.fullmatch(bare):
            return self._item(self._numbered(number, place), tolerance)
        if part := LETTERED.fullmatch(bare):
            return self._item(self._lettered(part, place), tolerance)
        if not (parts := self.parts(label)):
            return self.by_query(label, place, tolerance)
        hint = f"write {listing((part.number for part in parts), 'or')}"
        if len(parts) > 1:
            raise ProbtreeError(f"several questions have a part ({parts[0].number[-1]})", place, hint)
        if any(label.strip() in answerer.scenario.constants for answerer in self.answerers):
            raise ProbtreeError(f"'{label}' could be a part, or the number of that name", place, hint)
        return self._item(parts[0], tolerance)

    def parts(self, label: str) -> list[_Asked]:
        """Those that a label such as `(b)` stands for. A bare letter that a file asks for is that query."""
        letter = LETTER.fullmatch(label.strip(" .):"))
        if not letter or any(asked.question.ask == label.strip() for asked in self.asked):
            return []
        return [asked for asked in self.asked if asked.number.endswith(letter[1].lower())]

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
        number = f"{match[1].lstrip('0')}.{ord(match[2].lower()) - ord('a') + 1}"
        for asked in self.asked:
            if asked.number == match[1] + match[2].lower():
                return asked
        for asked in self.asked:
            if number in (asked.number, f"1.{asked.number}") and not _has_parts(asked.answerer):
                return asked
        hint = "the number is that of the file, and the letter counts its questions: 1a, 1b, …"
        if any(map(_has_parts, self.answerers)):
            hint = f"the questions are {listing(asked.number for asked in self.asked)}"
        raise ProbtreeError(f"there is no question {match[1]}{match[2]}", place, hint)

    def _numbered(self, match: re.Match[str], place: Place | None) -> _Asked:
        number = ".".join(str(int(part)) for part in match.groups() if part).removesuffix(".0")
        # Counting through the parts would give a number that may be another question's.
        may_count = not any(map(_has_parts, self.answerers)) or re.fullmatch("1[a-z]", self.asked[-1].number)
        for running, asked in enumerate(self.asked, 1):
            if number == asked.number or (may_count and number == str(running)):
                return asked
        if parts := [asked.number for asked in self.asked if asked.number.rstrip(ascii_lowercase) == number]:
            raise ProbtreeError(f"question {number} has parts", place, f"write {listing(parts, 'or')}")
        hint = "add them under 'questions', or give a query in place of the number"
        if self.asked:
            hint = f"the questions are numbered {self.asked[0].number} to {self.asked[-1].number}"
        raise ProbtreeError(f"there is no question {number}", place, hint)

    def _item(self, asked: _Asked, tolerance: Fraction | None = None) -> Item:
        number, answerer, question = asked
        if not question.ask:
            return Item(number, Teacher(), question.points)
        if (key := (number, answerer, question.ask, tolerance)) not in self._items:
            result = answerer.answer(question.ask, question.place)
            limits = (question.tolerance, question.precision) if tolerance is None else (tolerance, None)
            judge = Judge(answerer, result, *limits)
            self._items[key] = Item(number or None, judge, question.points)
        return self._items[key]

    @cached_property
    def _by_meaning(self) -> dict[tuple[Answerer, Hashable], _Asked]:
        return {
            (asked.answerer, _meaning(asked.answerer.parse(asked.question.ask).expression)): asked
            for asked in reversed(self.asked)
            if asked.question.ask
        }


def _number(question: Question, answerer: Answerer, exercise: int) -> str:
    """Among several files: 2.1 or 2.1a, but 2a where the second file has nothing but parts."""
    is_one_question = are_parts_of_one(answerer.scenario.all_questions)
    return f"{exercise}{question.number[-1]}" if is_one_question else f"{exercise}.{question.number}"


def _has_parts(answerer: Answerer) -> bool:
    return not all(question.number.isdecimal() for question in answerer.scenario.all_questions)


def _meaning(expression: object) -> Hashable:
    """Equal for two spellings of one query."""

    def normalised(node: object) -> Hashable:
        if isinstance(node, Logic):
            return node.op, frozenset(map(_meaning, node.parts))
        if isinstance(node, Clause | Summary | Distribution) and node.text:
            return _meaning(replace(node, text=""))
        return (node.value,) if isinstance(node, Number) else None

    return rewritten(expression, normalised)
