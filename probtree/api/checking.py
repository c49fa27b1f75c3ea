"""Checking answers: one, a file's own, a student's, or a whole class's."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from probtree.errors import Place, Problems, ProbtreeError
from probtree.files import MAX_TEXT, FilePath, display_name, ending_of, reading
from probtree.grade.answer_lines import is_class, mark_line, mark_lines
from probtree.grade.answers.number_answers import answer_text
from probtree.grade.classes.class_file import check_class
from probtree.grade.classes.grades import Grades
from probtree.grade.classes.question_columns import heading_test
from probtree.grade.classes.roster import read_roster
from probtree.grade.paper import MarkedAnswer, Paper
from probtree.grade.verdicts import Check
from probtree.query import parse_number
from probtree.read.tables.table import is_workbook, open_table, table_in
from probtree.solve.answers import Answerer

__all__ = ["Check", "ClassOptions", "check_answer", "check_file", "check_lines", "check_own", "grade_class"]


class ClassOptions(NamedTuple):
    """What a teacher says about a class's file. `columns` gives headings their questions, or None to leave one out."""

    columns: Mapping[str, object] | None = None
    names: str | Sequence[str] | None = None
    encoding: str | None = None
    sheet: str | None = None
    variant_column: str | None = None
    students: FilePath | None = None  # the roster that the variants were dealt to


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


def check_own(answerers: Sequence[Answerer]) -> list[MarkedAnswer]:
    """The `answer`s in the scenarios themselves."""
    return list(Paper(answerers).own_marks())


def check_lines(answerers: Sequence[Answerer], lines: Iterable[str]) -> list[MarkedAnswer]:
    """Answers of the form `QUERY = ANSWER` or `2. ANSWER`. One whose question is not understood is an error."""
    paper, problems, marks = Paper(answerers), Problems(), []
    for number, line in enumerate(lines, 1):
        with problems.collect():
            marks.append(mark_line(paper, line, Place(f"answer {number}", 1, 1, line.strip())))
    problems.raise_any()
    return marks


def check_file(
    answerers: Sequence[Answerer], path: FilePath, strict: bool, options: ClassOptions
) -> list[MarkedAnswer] | Grades:
    """One student's lines, or a class's table. The file's ending and its content say which it is."""
    paper, text = Paper(answerers), None
    if not (is_workbook(path) or any(options._replace(encoding=None))):
        text = _answers_in(path, options.encoding)
        if not is_class(paper, text, is_named_so=ending_of(path) in ("csv", "tsv")):
            return mark_lines(paper, text, display_name(path))
    return grade_class(answerers, path, strict, options, text)


def grade_class(
    answerers: Sequence[Answerer],
    path: FilePath,
    strict: bool,
    options: ClassOptions,
    text: str | None = None,
) -> Grades:
    """A CSV file or a workbook. `text` is what was already read of it, since it may be standard input."""
    paper = Paper(answerers)
    columns = {str(heading): question for heading, question in (options.columns or {}).items()}
    names = [options.names] if isinstance(options.names, str) else options.names or []
    is_heading = heading_test(paper, [*columns, *names, options.variant_column or "Variant"])
    dealer = read_roster(options.students, encoding=options.encoding).key_of if options.students else None
    if is_workbook(path):
        opened = open_table(path, is_heading, sheet=options.sheet)
    else:
        lines = io.StringIO(_answers_in(path, options.encoding) if text is None else text)
        opened = table_in(lines, display_name(path), is_heading, options.sheet)
    usual = csv.field_size_limit(MAX_TEXT)  # one student's endless cell must not stop the class
    try:
        with opened as table:
            checked = check_class(paper, table, columns, names, strict, options.variant_column, dealer)
            return Grades(checked, strict, paper)
    finally:
        csv.field_size_limit(usual)


def _answers_in(path: FilePath, encoding: str | None) -> str:
    with reading(path, encoding) as stream:
        text = stream.read(MAX_TEXT + 1)
    if len(text) > MAX_TEXT:
        message = f"{display_name(path)} is larger than the limit of {MAX_TEXT // 10**6} MB"
        raise ProbtreeError(message, hint="check the answers in several files")
    return text
