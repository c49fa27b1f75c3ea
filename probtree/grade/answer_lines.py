"""Answers given as lines of `QUERY = ANSWER` or `2. ANSWER`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from probtree.errors import Place, ProbtreeError
from probtree.grade.answers.clauses import leaves_unchanged
from probtree.grade.classes.names import VARIANT_HEADING
from probtree.grade.classes.variants import typed_key
from probtree.grade.paper import NUMBERED, Item, MarkedAnswer, Paper
from probtree.grade.verdicts import Check
from probtree.notation import Conventions, message, plain
from probtree.notation.nodes import whole
from probtree.text import outside_brackets, shortened

_PART = r"[. ]{0,2}\(?[a-z](?=\))"
# A point ends a number only before a space, so that 2.5 is never question 2.
_NUMBERED_LINE = re.compile(
    rf"(?P<label>{NUMBERED.pattern}(?:[a-z]|{_PART})|{NUMBERED.pattern}|{_PART}|[a-z](?=\.\s))"
    r"(?: ?[):]+|\.(?:\s|$)|\.\)|\t|(?<=\D\d) )(?P<answer>.*)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^[-*•–]\s+")
_MOST_LINES = 30  # of one answer
_SAMPLE = 5000  # characters
_FORMS = "write QUERY = ANSWER, or a question's number and its answer, as in 2. 4.7%"


class _Line(NamedTuple):
    text: str
    place: Place
    indent: int


def split_line(line: str) -> tuple[str, str] | None:
    """The question's number or query, and the answer. A query ends at the first `=` outside brackets."""
    if numbered := _NUMBERED_LINE.fullmatch(line):
        label, answer = numbered["label"], numbered["answer"].strip().lstrip("=").strip()
        return f"({label})" if label.isalpha() else label, answer  # brackets tell a part from a name
    for signs in ("=", "≈:"):
        for index in outside_brackets(line, signs):
            if line[index - 1 : index] not in "<>!":
                label = line[:index].partition("≈")[0].strip()
                return label, line[len(label) :].strip().lstrip("=≈:").strip()
    return None


def mark_line(paper: Paper, line: str, place: Place) -> MarkedAnswer:
    item, answer = _answer_on(paper, line, place)
    return _marked(item, item.judge.check(answer), line)


def _marked(item: Item, check: Check, line: str) -> MarkedAnswer:
    is_typed = line.strip().startswith(check.query)
    return MarkedAnswer(check, item.number, item.points, name="" if is_typed else item.judge.name)


def _answer_on(paper: Paper, line: str, place: Place | None = None) -> tuple[Item, str]:
    parts = split_line(line.strip())
    if parts is None:
        raise ProbtreeError("this does not say which question it answers", place, _FORMS)
    return paper.find(parts[0], place), parts[1]


def _item_on(paper: Paper, line: str) -> Item | None:
    """The question that a line names by its query. Arithmetic before an `=` is working, not a query."""
    with suppress(ProbtreeError):
        if re.search(r"[^\W\dx]", line.partition("=")[0]):
            return _answer_on(paper, line)[0]
    return None


def mark_lines(paper: Paper, text: str, source: str) -> list[MarkedAnswer]:
    """An answer may run over several lines. A line that makes no sense is unreadable, and the rest are still checked."""
    marks: list[MarkedAnswer] = []
    lines = list(_lines(text, source))
    stated = next((line for line in lines if VARIANT_HEADING.match(line.text)), None)
    if stated and any(each.scenario.variant.picks for each in paper.answerers):
        lines.remove(stated)
        if not any(each.scenario.variant.key for each in paper.answerers):
            paper = paper.variant(typed_key(stated.text.replace("=", " ")))
    index = 0
    while index < len(lines):
        line = lines[index]
        index += 1
        try:
            item, answer = _answer_on(paper, line.text, line.place)
        except ProbtreeError as error:
            is_heading = not marks and not re.search(r"[=≈]|\w\(", line.text) and line.text[0].isalpha()
            if not is_heading or _NUMBERED_LINE.fullmatch(line.text):
                marks.append(_unreadable_line(line, error, paper.conventions))
            continue
        further = _further_lines(paper, item, answer, line, islice(lines, index, index + _MOST_LINES))
        check = item.judge.check("\n".join([answer, *further]).strip())
        if further and check.verdict == "unreadable" and not any(map(_could_be_working, further)):
            alone = item.judge.check(answer)
            check, further = (alone, []) if alone.is_acceptable() else (check, further)
        index += len(further)
        marks.append(_marked(item, check, line.text))
    if not marks:
        raise ProbtreeError(f"{source} holds no answers", hint=_FORMS)
    return marks


def _further_lines(
    paper: Paper, item: Item, answer: str, first: _Line, following: Iterable[_Line]
) -> list[str]:
    """The lines that go on with the answer: up to the next that is numbered or answers another query.

    Under a question's number, another query is a step of the working if it is indented, if the number has
    no answer beside it, or if the question's own query is still to come.
    """
    is_numbered = bool(_NUMBERED_LINE.fullmatch(first.text))
    block = list(takewhile(lambda line: not _NUMBERED_LINE.fullmatch(line.text), following))
    items = [_item_on(paper, line.text) for line in block]
    is_own = [is_numbered and other is not None and other.number == item.number for other in items]
    for index, (line, other) in enumerate(zip(block, items, strict=True)):
        is_step = line.indent > first.indent or any(is_own[index:])
        is_step = is_step or not (answer or (other and other.number))
        if other and not (is_numbered and is_step):
            return [line.text for line in block[:index]]
    return [line.text for line in block]


def _could_be_working(line: str) -> bool:
    """Neither a misspelt query with its answer nor a remark that leaves the answer standing."""
    if any(map(str.isnumeric, line)):
        return not re.match(r"\w+ ?\([^=]*(?:\) ?|\|[^=]*)=[^=]*$", line)
    return not leaves_unchanged(line)


def _unreadable_line(line: _Line, error: ProbtreeError, conventions: Conventions) -> MarkedAnswer:
    label, answer = split_line(line.text) or ("", line.text)
    cause = f"{error.message} ({hint})" if (hint := error.diagnostics[0].hint) else error.message
    feedback = message(
        "Cannot read line {number}, '{line}': {cause}.",
        number=whole(line.place.line),
        line=shortened(line.text),
        cause=cause if conventions.is_english else message("it is not clear which question it answers"),
    )
    return MarkedAnswer(Check(label, answer, "unreadable", feedback=plain(feedback, conventions)))


def is_class(paper: Paper, text: str, is_named_so: bool) -> bool:
    """Whether the text is a table of students. One that is named as a table is, unless it has only answer lines."""
    lines = [line.text for line in _lines(text[:_SAMPLE], "")]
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


def _lines(text: str, source: str) -> Iterator[_Line]:
    for number, typed in enumerate(text.split("\n"), 1):
        line = _BULLET.sub("", re.split(r"(?:^|\s)#(?!\d)", typed.replace("\u00a0", " "))[0].strip())
        if line.strip("-=_*"):
            yield _Line(line, Place(source, number, 1, line), len(typed) - len(typed.lstrip()))
