"""A checked class as points, as a CSV file and as a summary of its commonest mistakes."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, islice
from typing import NamedTuple

from probtree.grade.classes.class_file import Class, Student
from probtree.grade.paper import Item, MarkedAnswer, Paper
from probtree.grade.verdicts import MISTAKES, VERDICTS, Check, Verdict, is_acceptable, tally
from probtree.notation import ENGLISH, Node, NumberPolicy, message, plain, plural
from probtree.notation.nodes import joined, listed, side_by_side, spaced
from probtree.text import shortened

_MOST_MISTAKES = 3
_MOST_UNREADABLE = 30
# A spreadsheet runs a cell that starts with one of these, also where it splits a row at another separator.
_FORMULA_START = re.compile(r"(^|[,;\t\r\n])(?=[\s\"\x00-\x1f\ufeff\u200b]*[-=+@－＝＋＠])")
_FORMULA_SIGN = re.compile("[-=+@－＝＋＠]")


class CommonMistake(NamedTuple):
    """`mistake` is None for a wrong answer that several students share and that no slip explains."""

    mistake: str | None
    students: int
    example: Check


class QuestionSummary(NamedTuple):
    item: Item
    verdicts: Counter[Verdict]
    mistakes: list[CommonMistake]  # the commonest first
    heading: str  # of its column
    unreadable: dict[str, list[str]]  # each such answer, with the students who gave it


class Grades:
    """With `strict`, a `close` answer earns no points."""

    def __init__(self, checked: Class, strict: bool, paper: Paper) -> None:
        self.items, self.students = list(checked.items.values()), checked.students
        self.out_of = sum((item.points for item in self.items if item.judge.query), Fraction(0))
        self.name_headings, self.passed_over = checked.headings(checked.name_columns), checked.passed_over
        self._class, self._paper = checked, paper
        self._earning = {verdict for verdict in VERDICTS if is_acceptable(verdict, strict)}
        self._total = cache(self._sum)

    def points(self, student: Student) -> Fraction:
        return self._total(tuple([check.verdict in self._earning for check in student.checks]))

    @property
    def is_acceptable(self) -> bool:
        return all(set(question.verdicts) <= {*self._earning, "unmarked"} for question in self.questions)

    @cached_property
    def questions(self) -> list[QuestionSummary]:
        columns = zip(*(student.checks for student in self.students), strict=True)
        headed = zip(self.items, self._class.headings(self._class.items), columns, strict=True)
        return [self._summary(*column) for column in headed]

    def to_csv(self, separator: str | None = None) -> str:
        """A row for each student, by default with the separator, and so the decimal mark, of the class's file."""
        separator = separator or (";" if self._class.table.separator == ";" else ",")
        conventions = ENGLISH.choosing({"decimal": "comma" if separator == ";" else "point"})
        number = cache(lambda points: plain(_points(points), conventions))
        header = ["student", "points", "out of"]
        for item in self.items:
            name = f"Q{item.number}" if item.number else item.judge.query
            header += [f"{name} {part}" for part in ("answer", "verdict", "mistake", "points", "feedback")]
        rows = [list(map(_inert, header + self._class.headings(self._class.extra_columns)))]
        worths, out_of = [number(item.points) for item in self.items], number(self.out_of)
        for student in self.students:
            row = [_inert(student.name), number(self.points(student)), out_of]
            for check, worth in zip(student.checks, worths, strict=True):
                earned = (
                    worth if check.verdict in self._earning else "" if check.verdict == "unmarked" else "0"
                )
                row += (
                    _inert(check.answer),
                    check.verdict,
                    check.mistake or "",
                    earned,
                    _inert(check.feedback),
                )
            rows.append(row + list(map(_inert, student.extras)))
        return _csv(rows, separator)

    def points_lines(self) -> list[str]:
        names = [shortened(student.name) for student in self.students]
        width, text = (
            max(map(len, names)),
            cache(lambda points: plain(_points(points), self._paper.conventions)),
        )
        out_of = text(self.out_of)
        return [
            f"{name:<{width}}  {text(self.points(student))} / {out_of}"
            for name, student in zip(names, self.students, strict=True)
        ]

    def summary_lines(self) -> list[str]:
        size = len(self.students)
        mean = NumberPolicy(digits=3).decimal(sum(map(self.points, self.students), Fraction(0)) / size)
        heading = plural(
            "{count} student, with a mean of {mean} out of {total}.",
            "{count} students, with a mean of {mean} out of {total}.",
            size,
            count=size,
            mean=mean,
            total=_points(self.out_of),
        )
        lines = [heading, *self._reading_lines()]
        for position, question in enumerate(self.questions):
            findings = chain(_findings(question), islice(self._borrowed(position), _MOST_UNREADABLE))
            lines += ["", _title(question), *(side_by_side("  ", line) for line in findings)]
        return [plain(line, self._paper.conventions) for line in lines]

    def _borrowed(self, position: int) -> Iterator[Node]:
        for student in self.students:
            if other := student.borrowed.get(position):
                yield message(
                    "{name} gave {answer}, which is right for another student's variant ({variant})",
                    name=shortened(student.name),
                    answer=shortened(student.checks[position].answer),
                    variant=shortened(other),
                )

    def _reading_lines(self) -> Iterator[Node]:
        """How the file was read."""
        if self.name_headings:
            yield message("Names are from {columns}.", columns=listed(map(_column, self.name_headings)))
        else:
            yield message("No column has names, so the students are numbered.")
        variants, extras = map(self._class.headings, (self._class.variant_columns, self._class.extra_columns))
        if variants:
            yield message("Variants are from {columns}.", columns=listed(map(_column, variants)))
        if extras := [shortened(heading) for heading in extras if heading and heading not in variants]:
            yield message("Columns that were not marked: {headings}.", headings=joined("list", extras))
        answered = {item.number for item in self.items}
        if left := [a.number for a in self._paper.asked if a.question.ask and a.number not in answered]:
            yield message("Questions that have no column: {numbers}.", numbers=listed(left))
        if self.passed_over:
            texts = (shortened(", ".join(filter(None, map(str.strip, row)))) for row in self.passed_over)
            quoted = (message("'{text}'", text=text) for text in texts)
            yield message("Rows that were passed over: {rows}.", rows=listed(quoted, most=50))
        rows = Counter(student.name for student in self.students)
        if repeated := [f"{shortened(name)} ({count})" for name, count in rows.items() if count > 1]:
            yield message("Names with several rows, each graded by itself: {names}.", names=listed(repeated))

    def _summary(self, item: Item, heading: str, checks: tuple[Check, ...]) -> QuestionSummary:
        unreadable: dict[str, list[str]] = {}
        for student, check in zip(self.students, checks, strict=True):
            if check.verdict == "unreadable":
                unreadable.setdefault(check.answer, []).append(student.name)
        verdicts = Counter([check.verdict for check in checks])
        return QuestionSummary(item, verdicts, _mistakes(checks), heading, unreadable)

    def _sum(self, earned: tuple[bool, ...]) -> Fraction:
        points = [item.points for item, is_earned in zip(self.items, earned, strict=True) if is_earned]
        return Fraction(sum(p.numerator if p.denominator == 1 else p for p in points))


def marks_csv(marks: list[MarkedAnswer], strict: bool = False, separator: str | None = None) -> str:
    """One student's grades, with a row for each answer."""
    rows = [["question", "query", "answer", "verdict", "mistake", "points", "out of", "feedback"]]
    for check, number, points, *_ in marks:
        worth = plain(_points(points))
        earned = worth if check.is_acceptable(strict) else "0" if check.fails(strict) else ""
        row = [number or "", *check[:3], check.mistake or "", earned, worth, check.feedback]
        rows.append(list(map(_inert, row)))
    return _csv(rows, separator or ",")


def _title(question: QuestionSummary) -> Node:
    item = question.item
    numbered = spaced(item.number, item.judge.name, by=". ")
    return message("{question}, from {column}", question=numbered, column=_column(question.heading))


def _findings(question: QuestionSummary) -> Iterator[Node]:
    yield tally(question.verdicts)
    for mistake, count, example in question.mistakes[:_MOST_MISTAKES]:
        answer = shortened(example.answer)
        if mistake:
            name = MISTAKES[mistake]
            yield message("{count} × {mistake}, such as {answer}", count=count, mistake=name, answer=answer)
        else:
            yield message("{count} × no known slip, each {answer}", count=count, answer=answer)
    for answer, names in islice(question.unreadable.items(), _MOST_UNREADABLE):
        students = listed(map(shortened, names))
        yield message("unreadable, from {names}: {answer}", names=students, answer=shortened(answer))
    if (more := len(question.unreadable) - _MOST_UNREADABLE) > 0:
        yield message("unreadable: {count} more, which -o writes with the grades", count=more)


def _column(heading: str) -> Node:
    if heading:
        return message("the column '{heading}'", heading=shortened(heading, 80))
    return message("the column with no heading")


def _csv(rows: list[list[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def _mistakes(checks: tuple[Check, ...]) -> list[CommonMistake]:
    groups: dict[tuple[str | None, str], list[Check]] = {}
    for check in checks:
        if check.mistake or check.verdict == "wrong":
            groups.setdefault((check.mistake, "" if check.mistake else check.answer), []).append(check)
    found = []
    for (mistake, _), members in groups.items():
        if mistake or len(members) > 1:
            ((answer, _),) = Counter([check.answer for check in members]).most_common(1)
            found.append(CommonMistake(mistake, len(members), next(c for c in members if c.answer == answer)))
    return sorted(found, key=lambda entry: -entry.students)


def _points(points: Fraction) -> Node:
    return NumberPolicy(digits=6).decimal(points)


def _inert(cell: str) -> str:
    """The cell with an apostrophe before anything that a spreadsheet would run as a formula."""
    return _FORMULA_START.sub(r"\1'", cell) if _FORMULA_SIGN.search(cell) else cell
