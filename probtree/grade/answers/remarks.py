"""Answers that only the scenario makes clear: a number inside a sentence, or beside values that are set aside."""

from __future__ import annotations

import re
from contextlib import suppress

from probtree.errors import ProbtreeError
from probtree.grade.answers.clauses import has_number, leaves_unchanged, split_aside, split_clauses
from probtree.grade.answers.number_answers import TypedNumber, read_value, says_the_same
from probtree.grade.answers.statements import Statement, read_statement
from probtree.grade.answers.subject import Subject
from probtree.grade.answers.words import any_of

_LONGEST = 200  # characters
_NUMBER = r"(?<![\w.,/])-?(?:\d+(?:[.,]\d+)?|\.\d+)(?: ?/ ?\d+| ?%| per ?cent)?(?![\w/])"
_WORDS = r"(?=.*[a-zA-Z]{3})[^\W\d][\w':-]*(?: [\w':-]+)*"
_DENIED = (
    rf"(?:\w )?(?:{any_of('not ca(?:nnot|n.?t)_be reject(?:ing)? nicht pas')}|≠) ?({_NUMBER})!?"
    rf"|(?:\w+ ?= ?)?({_NUMBER}) \(?(?:is )?{any_of('rejected entfällt rejetée?')}\)?"
)


def read_among_remarks(text: str, subject: Subject) -> Statement | None:
    """The one value that is left when those that are denied, or said to be of something else, are set aside."""
    if len(text) > _LONGEST:
        return None
    clauses, reasons = split_clauses(text)
    if reasons or any(clause.link == "alternative" or not has_number(clause.text) for clause in clauses):
        return None
    with suppress(ProbtreeError):
        results, aside = [], []
        for part in (part for clause in clauses for part in _parts(clause.text)):
            if denial := re.fullmatch(_DENIED, part):
                aside.append(read_value(denial[1] or denial[2]))
            elif not (named := _named_value(part, subject)):
                results.append(read_statement(part))
            elif named[1]:
                results.append(Statement([named[0]], None, []))
            else:
                aside.append(named[0])
        if len(results) == 1 and not any(says_the_same(results[0].spellings[0], each) for each in aside):
            return results[0]._replace(others=[*results[0].others, *aside])
    return None


def _parts(clause: str) -> list[str]:
    """A value in brackets or after `not` is a clause of its own, if it follows another."""
    head, aside = split_aside(clause)
    if has_number(head) and has_number(aside):
        return [head, aside]
    return re.split(r"(?<=[\d%]) (?=not )", clause)


def _named_value(clause: str, subject: Subject) -> tuple[TypedNumber, bool] | None:
    """The number that the other words give to an event or a measure, and whether that is the question's."""
    found = []
    for number in re.finditer(_NUMBER, clause):
        before, after = clause[: number.start()].strip(), clause[number.end() :].rstrip(".")
        is_equation = not after and before[:1].isalpha() and before.endswith(("=", "≈"))
        label = before[:-1].strip() if is_equation else f"{before}{after}".strip()
        is_sentence = re.fullmatch(_WORDS, label) and leaves_unchanged("".join(before.split()[-1:]))
        if (is_equation or is_sentence) and (is_named := subject.is_named_by(label)) is not None:
            found.append((read_value(number[0]), is_named))
    return found[0] if len(found) == 1 else None
