"""Answers given as lines of `QUERY = ANSWER` or `2. ANSWER`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from probtree.errors import Place, ProbtreeError
from probtree.grade.answers.judge import Check
from probtree.grade.paper import NUMBERED, Mark, Paper
from probtree.text import outside_brackets, shortened

# A point ends a number only before a space, so that 2.5 is never question 2.
_NUMBERED_LINE = re.compile(
    rf"({NUMBERED.pattern})(?: ?[):]+|\.(?:\s|$)|\.\)|\t|(?<=\D\d) )(.*)", re.IGNORECASE
)
_BULLET = re.compile(r"^[-*•–]\s+")
_SAMPLE = 5000  # characters
_FORMS = "write QUERY = ANSWER, or a question's number and its answer, as in 2. 4.7%"


def split_line(line: str) -> tuple[str, str] | None:
    """The question's number or query, and the answer. A query ends at the first `=` outside brackets."""
    if numbered := _NUMBERED_LINE.fullmatch(line):
        return numbered[1], numbered[4].strip().lstrip("=").strip()
    for signs in ("=", "≈:"):
        for index in outside_brackets(line, signs):
            if line[index - 1 : index] not in "<>!":
                label = line[:index].partition("≈")[0].strip()
                return label, line[len(label) :].strip().lstrip("=≈:").strip()
    return None


def mark_line(paper: Paper, line: str, place: Place) -> Mark:
    parts = split_line(line.strip())
    if parts is None:
        raise ProbtreeError("this does not say which question it answers", place, _FORMS)
    item = paper.find(parts[0], place)
    return Mark(item.judge.check(parts[1]), item.number, item.points)


def mark_lines(paper: Paper, text: str, source: str) -> list[Mark]:
    """A line that makes no sense is unreadable, and the rest are still checked."""
    marks: list[Mark] = []
    for place, line in _lines(text, source):
        try:
            marks.append(mark_line(paper, line, place))
        except ProbtreeError as error:
            is_heading = not marks and not re.search(r"[=≈]|\w\(", line) and line[0].isalpha()
            if not is_heading or _NUMBERED_LINE.fullmatch(line):
                label, answer = split_line(line) or ("", line)
                hint = f" ({hint})" if (hint := error.diagnostics[0].hint) else ""
                feedback = f"Cannot read line {place.line}, '{shortened(line)}': {error.message}{hint}."
                marks.append(Mark(Check(label, answer, "unreadable", None, None, feedback, None)))
    if not marks:
        raise ProbtreeError(f"{source} holds no answers", hint=_FORMS)
    return marks


def is_class(paper: Paper, text: str, is_named_so: bool) -> bool:
    """Whether the text is a table of students. One that is named as a table is, unless it has only answer lines."""
    lines = [line for _, line in _lines(text[:_SAMPLE], "")]
    if is_named_so:
        return not lines or not all(_is_answer_line(paper, line) for line in lines)
    is_tabular = len(lines) > 1 and any(
        sum(sign in line for line in lines) * 2 > len(lines) for sign in ",;\t"
    )
    return is_tabular and not any(_is_answer_line(paper, line) for line in lines)


def _is_answer_line(paper: Paper, line: str) -> bool:
    with suppress(ProbtreeError):
        return bool((parts := split_line(line)) and line.count("\t") < 2 and paper.find(parts[0]))
    return False


def _lines(text: str, source: str) -> Iterator[tuple[Place, str]]:
    for number, typed in enumerate(text.split("\n"), 1):
        line = _BULLET.sub("", re.split(r"(?:^|\s)#(?!\d)", typed.replace("\u00a0", " "))[0].strip())
        if line.strip("-=_*"):
            yield Place(source, number, 1, line), line
