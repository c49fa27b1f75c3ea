"""Checking answers: one, a file's own, a student's, or a whole class's."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from probtree.errors import Place, Problems, ProbtreeError
from probtree.files import MAX_TEXT, FilePath, display_name, reading
from probtree.grade.answers.answer_lines import is_class, mark_line, mark_lines
from probtree.grade.answers.judge import Check
from probtree.grade.answers.number_answers import answer_text
from probtree.grade.paper import Mark, Paper
from probtree.query import parse_number
from probtree.solve.answers import Answerer

if TYPE_CHECKING:
    from probtree.grade.classes.grades import Grades

__all__ = ["Check", "Mark", "check_answer", "check_file", "check_lines", "check_own", "grade_class"]


def check_answer(answerer: Answerer, query: str, answer: object, tolerance: object = None) -> Check:
    """The verdict on text or on a Python value. Without `tolerance`, that of the file's question holds."""
    margin: Fraction | None = None if tolerance is None else parse_number(answer_text(tolerance)).value
    if margin is not None and margin < 0:
        raise ProbtreeError("a tolerance cannot be negative")
    return _paper_of(answerer).find(query, tolerance=margin).judge.check(answer_text(answer))


@lru_cache(maxsize=32)
def _paper_of(answerer: Answerer) -> Paper:
    """A loop over many answers computes each question's slips once."""
    return Paper([answerer])


def check_own(answerers: Sequence[Answerer]) -> list[Mark]:
    """The `answer`s in the scenarios themselves."""
    return list(Paper(answerers).own_marks())


def check_lines(answerers: Sequence[Answerer], lines: Iterable[str]) -> list[Mark]:
    """Answers of the form `QUERY = ANSWER` or `2. ANSWER`. One whose question is not understood is an error."""
    paper, problems, marks = Paper(answerers), Problems(), []
    for number, line in enumerate(lines, 1):
        with problems.collect():
            marks.append(mark_line(paper, line, Place(f"answer {number}", 1, 1, line.strip())))
    problems.raise_any()
    return marks


def check_file(answerers: Sequence[Answerer], path: FilePath, strict: bool = False) -> list[Mark] | Grades:
    """One student's lines, or a class's table. The file's ending and its content say which it is."""
    paper, text = Paper(answerers), _answers_in(path)
    if is_class(paper, text, is_named_so=_ending(path) in (".csv", ".tsv")):
        return _grades(paper, text, display_name(path), strict)
    return mark_lines(paper, text, display_name(path))


def grade_class(answerers: Sequence[Answerer], path: FilePath, strict: bool = False) -> Grades:
    """A CSV file with a row for each student and a column for each question."""
    return _grades(Paper(answerers), _answers_in(path), display_name(path), strict)


def _grades(paper: Paper, text: str, source: str, strict: bool) -> Grades:
    from probtree.grade.classes.class_file import check_class
    from probtree.grade.classes.grades import Grades

    return Grades(check_class(paper, text, source), strict)


def _answers_in(path: FilePath) -> str:
    if _ending(path) in (".xlsx", ".xls", ".ods", ".numbers"):
        raise ProbtreeError(f"{display_name(path)} is a workbook", hint="save the sheet as 'CSV UTF-8'")
    with reading(path) as stream:
        text = stream.read(MAX_TEXT + 1)
    if len(text) > MAX_TEXT:
        message = f"{display_name(path)} is larger than the limit of {MAX_TEXT // 10**6} MB"
        raise ProbtreeError(message, hint="check the answers in several files")
    return text


def _ending(path: FilePath) -> str:
    return os.path.splitext(path)[1].lower()
