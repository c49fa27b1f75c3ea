"""Finding the result in what a student wrote: a sentence, a chain of equations, or lines of working."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.grade.answers import words
from probtree.grade.answers.clauses import (
    AnswerClause,
    has_aside,
    has_number,
    is_only_filler,
    leaves_unchanged,
    names_a_complement,
    read_clause,
    split_clauses,
    without_brackets,
    without_filler,
)
from probtree.grade.answers.number_answers import TypedNumber, other_meanings, read_value, says_the_same
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.query.complements import NOT_SUFFIXES
from probtree.query.lenient import Reading
from probtree.query.number_words import in_digits

LONGEST_STATEMENT = 2000  # characters of an answer that is more than one number
_MOST_CLAUSES = 40

_ALGEBRA = r"(?i)(?<![^\W\d])[a-wyz](?= ?[-+*/^²³×])|(?:[-+*/×] ?|\d)[a-z]\b(?!\()|\b[a-z]\([a-z] ?-"
_ONE_MINUS = r"(?i)\b1 ?[-−–] ?pr? ?\([^=]*"
_LETTER = re.compile(r"[^\W\d]")
_LONE_NUMBER = re.compile(r"[\d.,/]+ ?%?")
_ENDS_IN_NUMBER = re.compile(r"[a-z] \d[\d.,/]*[\d%]$")
_SENTENCE = re.compile(r"[\n=]|^[^\W\d]+ | \(.*\)$")
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)?(?: ?/ ?\d+| ?%)?")


class Statement(NamedTuple):
    """`spellings` are the result in each form that was written, the last of them first.

    `calculation` is arithmetic that comes to the result. `others` are the remaining values, of which one may
    have been meant as the answer: they earn nothing, but if one is right the answer is not called wrong.
    `labels` say what the result is the value of.
    """

    spellings: list[TypedNumber]
    calculation: TypedNumber | None
    others: list[TypedNumber]
    labels: tuple[str, ...] = ()


def read_statement(text: str, query: str = "") -> Statement:
    """The one result that the text states. `query` is the question, which may label it."""
    if " " in text and text.rstrip(".!")[-1:].isalpha():
        text = in_digits(text)
    if len(text) < LONGEST_STATEMENT and _ENDS_IN_NUMBER.search(text):
        text = number if _LONE_NUMBER.fullmatch(number := without_filler(text)) else text
    if not _SENTENCE.search(text):
        try:
            return Statement([read_value(text)], None, [])
        except Unreadable:
            raise
        except ProbtreeError:
            if len(text) > LONGEST_STATEMENT or not re.search(r"[^\d+*/^() -]", text):
                raise
    if len(text) > LONGEST_STATEMENT:
        raise Unreadable(Cause.TOO_LONG)
    clauses, reasons = split_clauses(text)
    if len(clauses) + len(reasons) > _MOST_CLAUSES:
        raise Unreadable(Cause.TOO_LONG)
    start = max((index for index, each in enumerate(clauses) if _concludes(each, clauses, query)), default=0)
    *steps, last = _with_values(clauses[start:])
    _refuse_doubtful(steps, last, query)
    result = last.values[-1]
    stated = [value for clause in (*steps, last) for value in clause.values]
    agreeing = [value for value in reversed(stated) if says_the_same(value, result)]
    spellings = [value for value in agreeing if value.is_single] or [result]
    calculation = next((value for value in agreeing if not value.is_single), None)
    others = [value for value in stated if value.is_single] + [step.values[-1] for step in steps]
    others += other_meanings(calculation) if calculation and calculation is not result else ()
    for clause in clauses[:start] + reasons:
        with suppress(ProbtreeError):
            others += read_clause(clause).values[-1:]
    with suppress(ProbtreeError):  # a bracket that restates the result could also be a factor
        others += [read_value(text)] if has_aside(text) else []
    labels = tuple(
        clause.labels[0] if clause.labels else clause.text.rpartition(clause.values[-1].text)[2]
        for clause in (*steps, last)
        if clause.values[-1] in agreeing
    )
    return Statement(spellings, calculation, others, tuple(filter(_LETTER.search, labels)))


def read_answer(text: str) -> Reading:
    """The number that the text states, where there is no right value to settle a doubt."""
    result = read_statement(text).spellings[0]
    if len(result.readings) > 1:
        raise Unreadable(Cause.AMBIGUOUS)
    return result.reading


def _refuse_doubtful(steps: list[AnswerClause], last: AnswerClause, query: str) -> None:
    """Raises unless the last value is the one answer, and is said to be that of the query."""
    result = last.values[-1]
    if _is_algebra(last) and len(last.values) == 1 and result.is_single:
        raise Unreadable(Cause.EQUATION)
    if names_a_complement(re.sub(_ONE_MINUS, "", last.text)) and not _asks_for_a_complement(query):
        raise Unreadable(Cause.WORDS)  # `P(not late) = 0.225` does not answer P(late)
    is_contradicted = any(value.is_single and not says_the_same(value, result) for value in last.values[-2:])
    if is_contradicted or not all(
        _leads_to(step, [*steps[n + 1 :], last], steps) for n, step in enumerate(steps)
    ):
        raise Unreadable(Cause.SEVERAL_VALUES)


def _asks_for_a_complement(query: str) -> bool:
    marked = unicodedata.normalize("NFD", query)
    return names_a_complement(query) or any(sign in marked for sign in (*NOT_SUFFIXES, "\\bar", "\\overline"))


def _is_algebra(clause: AnswerClause) -> bool:
    return any(re.search(_ALGEBRA, without_brackets(label)) for label in clause.labels)


def _concludes(clause: AnswerClause, clauses: list[AnswerClause], query: str) -> bool:
    """Whether the clause says that it is the answer, which makes all before it working."""

    def names_the_answer(other: AnswerClause) -> bool:
        label = other.text.partition("=")[0].replace(" ", "").casefold()
        return label == query.replace(" ", "").casefold() or bool(re.search(words.ANSWER, other.text))

    if clause == clauses[-1] and clause.link == "conclusion" and names_the_answer(clause):
        return not any(
            re.search(words.ANSWER, other.text) for other in clauses[:-1]
        )  # `n = 10 or n = -9, so n = 10`
    if not has_number(clause.text) or any(other.link == "alternative" for other in clauses):
        return False
    if len(clauses) == 2 and all(_LONE_NUMBER.fullmatch(each.text) for each in clauses):
        return False  # `4/25 then 2/15` shows no step from one to the other
    return clause.link == "conclusion" or [other for other in clauses if names_the_answer(other)] == [clause]


def _with_values(clauses: list[AnswerClause]) -> list[AnswerClause]:
    """The clauses read, without those that are only words."""
    found: list[AnswerClause] = []
    for clause in clauses:
        try:
            found.append(read_clause(clause))
        except ProbtreeError:
            if has_number(clause.text):
                raise
            is_harmless = is_only_filler(clause.text) or (not found and leaves_unchanged(clause.text))
            if clause.link == "alternative" or not is_harmless:
                is_numeric = any(has_number(other.text) for other in clauses)
                raise Unreadable(Cause.WORDS if is_numeric else Cause.NO_NUMBER) from None
    if not found:
        raise Unreadable(Cause.NO_NUMBER)
    return found


def _leads_to(step: AnswerClause, later: list[AnswerClause], steps: list[AnswerClause]) -> bool:
    """Whether an earlier value is working for the last one. If it is not, it is a second answer."""
    value, result = step.values[-1], later[-1].values[-1]
    if any(clause.link == "alternative" for clause in later):
        # `0.5 or 8/15` may be two guesses, so one digit is no restatement.
        return says_the_same(value, result, fewest_digits=2)
    if _is_algebra(step) or any(
        says_the_same(value, other, fewest_digits=2) for clause in later for other in clause.values
    ):
        return True
    results = [clause.values[-1].reading.value for clause in steps]
    is_used = any(says_the_same(value, other) for clause in later for other in _numerals(clause))
    combined = [sum(results, Fraction(0)), prod(results, start=Fraction(1))] if len(results) > 1 else []
    combined += [results[0] / last for last in results[1:2] if last]
    return is_used or any(says_the_same(TypedNumber("", (Reading(each),)), result, 2) for each in combined)


def _numerals(clause: AnswerClause) -> Iterator[TypedNumber]:
    """The numbers in the clause's arithmetic."""
    for value in clause.values:
        for numeral in _NUMERAL.findall(value.text) + re.findall(r"[\d.]+", value.text):
            with suppress(ProbtreeError):
                if numeral != value.text:
                    yield read_value(numeral)
