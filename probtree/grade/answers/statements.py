"""Finding the result in what a student wrote: a sentence, a chain of equations, or lines of working."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.grade.answers import words
from probtree.grade.answers.number_answers import Value, read_value, says_the_same
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.verdicts import digits_fit
from probtree.grade.answers.words import pattern
from probtree.query.lenient import Reading
from probtree.text import outside_brackets

_LONGEST = 2000  # characters of an answer that is more than one number

_PRECISION_NOTE = pattern(
    r",? ?\(?(?:(?:rounded |correct )?to |auf |à )?(?<![\d.,/])\d\d? ?"
    r"(?:s\.? ?f|d\.? ?p|sig\w*\.? ?(?:fig|dig)\w*|decimal places?|decimals|(?:nachkomma)?stellen|décimales)\b\.?\)?"
)
_DECORATION = pattern(
    r"(?<!\S)[:;]-?[()dp](?!\S)|[\U0001f300-\U0001faff✓✔☺\ufe0f]|\?+|!{2,}|(?<=[^\d)])!(?!=)|\*\*(?!\d)|^\*\*"
)
_INEQUALITY = pattern(r"[<>≤≥≠⩽⩾≮≯≉]|!=|=/=|/=")
_CLAUSE_BREAK = pattern(
    rf"(?P<conclusion>{words.CONCLUDING}|[=-]+>|[→⇒⟹∴]|(?<![^\W\d] ){words.ANSWER}(?= ?[:=\d]))"
    rf"|(?P<reason>{words.REASONING})|(?P<alternative>{words.ALTERNATIVE}(?= ))"
    rf"|(?<=[\d%)] ){words.JOINING}(?! \d+/)|\n|[,;](?= )|;|(?<!\.)(?<!\bca)(?<!\bc)(?<!approx)(?<!i\.e)\.(?= )"
)
_EQUALS = pattern(rf"[=≈≃≅]+|(?<=[\d%] )~|(?<=[^\W\d]|\)) ?:|(?<=[^\W\d]) - |{words.EQUATING}")
_LEADING_FILLER = pattern(rf"(?:{words.FILLER}\.?|{words.ANSWER}|{words.PROBABILITY}(?: of)?|[~'\"“„«: ])*")
_ONLY_FILLER = pattern(
    rf"(?:{words.FILLER}|{words.EQUATING}|{words.ANSWER}|{words.PROBABILITY}|{words.any_of('right correct')}|[\W_])*"
)
_FILLER, _ALTERING, _NEGATING = map(pattern, (words.FILLER, words.ALTERING, words.NEGATING))
_TOPIC = pattern(rf"{words.PROBABILITY}|\bpr? ?\(")
_ANSWER = pattern(words.ANSWER)
_COUNTED_EVENT = pattern(r"(?:at (?:least|most)|au moins|mindestens|höchstens) (?=\w)")
_ALGEBRA = pattern(
    r"(?<![^\W\d])[a-wyz](?![\w('])(?= ?[-+*/^²×])|(?:[-+*/×] ?|\d)[a-z]\b(?!\()|\b[a-z]\([a-z] ?-"
)
_WORD_START = pattern(r"(?<=[\d%)½-¾…]) ?-?(?=[^\W\d_])|(?<=\S) (?=[^\W\d_])")
_PLACE = pattern(r"\b(?:(?:in|dans) (?:the|a|la|le)|of the|of all|per|pro|par|im) [^\W\d]+")
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)?(?: ?/ ?\d+| ?%)?")


class Statement(NamedTuple):
    """`spellings` are the result in each form that was written, the last of them first.

    `calculation` is arithmetic that comes to the result. `others` are the remaining values, of which one may
    have been meant as the answer: they earn nothing, but if one is right the answer is not called wrong.
    """

    spellings: list[Value]
    calculation: Value | None
    others: list[Value]


class _Clause(NamedTuple):
    """`label = value = value`, and how it follows on the clause before it."""

    text: str
    link: str | None
    label: str = ""
    values: tuple[Value, ...] = ()


def read_statement(text: str, query: str = "") -> Statement:
    """The one result that the text states. `query` is the question, which may label it."""
    if "\n" not in text and not _has_aside(text):
        try:
            return Statement([read_value(text)], None, [])
        except Unreadable:
            raise
        except ProbtreeError:
            if len(text) > _LONGEST or not re.search(r"[^\d+*/^() -]", text):
                raise
    if len(text) > _LONGEST:
        raise Unreadable(Cause.TOO_LONG)
    clauses, reasons = _clauses(_DECORATION.sub(" ", _PRECISION_NOTE.sub("", text.replace("’", "'"))))
    start = max(
        (index for index, clause in enumerate(clauses) if _concludes(clause, clauses, query)), default=0
    )
    *steps, last = _with_values(clauses[start:])
    result = last.values[-1]
    if _ALGEBRA.search(_outside(last.label)) and len(last.values) == 1 and result.is_single:
        raise Unreadable(Cause.EQUATION)
    for index, step in enumerate(steps):
        if not _leads_to(step, [*steps[index + 1 :], last], steps):
            raise Unreadable(Cause.SEVERAL_VALUES)
    stated = [value for clause in (*steps, last) for value in clause.values]
    if any(value.is_single and not says_the_same(value, result) for value in last.values[-2:]):
        raise Unreadable(Cause.SEVERAL_VALUES)
    agreeing = [value for value in reversed(stated) if says_the_same(value, result)]
    spellings = [value for value in agreeing if value.is_single] or [result]
    calculation = next((value for value in agreeing if not value.is_single), None)
    others = [value for value in stated if value.is_single] + [step.values[-1] for step in steps]
    for clause in clauses[:start] + reasons:
        with suppress(ProbtreeError):
            others += _read(clause).values[-1:]
    with suppress(ProbtreeError):  # a bracket that restates the result could also be a factor
        others += [read_value(text)] if _has_aside(text) else []
    return Statement(spellings, calculation, others)


def read_answer(text: str) -> Reading:
    """The number that the text states, where there is no right value to settle a doubt."""
    result = read_statement(text).spellings[0]
    if len(result.readings) > 1:
        raise Unreadable(Cause.AMBIGUOUS)
    return result.reading


def leaves_unchanged(label: str) -> bool:
    """Whether the words before a value, such as `the chance of no red`, only say what it is the value of."""
    outside = _outside(label)
    topic = _TOPIC.search(label)
    lead = label[: topic.start()] if topic else _COUNTED_EVENT.sub("", outside)
    last_word = "".join(outside.split()[-1:])
    is_altered = any(kind.search(f"{_FILLER.sub('', lead)} {last_word}") for kind in (_ALTERING, _NEGATING))
    return not is_altered and not _INEQUALITY.search(outside[-2:] if topic else outside)


def _has_number(text: str) -> bool:
    return any(map(str.isnumeric, text))


def _has_aside(text: str) -> bool:
    return text.endswith(")") and " (" in text


def _clauses(text: str) -> tuple[list[_Clause], list[_Clause]]:
    """The clauses that state something, and those that give reasons for it."""
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    text = re.sub(r"\n(?=[=≈+×])|(?<=[=≈+×])\n", " ", text)
    stating: list[_Clause] = []
    reasons: list[_Clause] = []
    link, is_reason = None, False
    for part, match in _parted(text, _CLAUSE_BREAK):
        if part:
            clause = _Clause(part, link)
            (reasons if is_reason else stating).append(clause)
            link = None
        if match:
            link = match.lastgroup or link
            # A reason that opens the answer is working, and the answer is still to come.
            is_reason = (link == "reason" and bool(stating)) or (
                is_reason and link is None and match[0] != "\n"
            )
    return stating, reasons


def _parted(text: str, separator: re.Pattern[str]) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Each part between the separators that stand outside brackets, with the separator after it."""
    outside, start = set(outside_brackets(text, text)), 0
    for match in separator.finditer(text):
        if match.start() in outside:
            yield text[start : match.start()].strip(), match
            start = match.end()
    yield text[start:].strip(), None


def _outside(text: str) -> str:
    """The text with its brackets emptied."""
    return "".join(text[index] for index in outside_brackets(text, text)).replace(")", "()")


def _concludes(clause: _Clause, clauses: list[_Clause], query: str) -> bool:
    """Whether the clause says that it is the answer, which makes all before it working."""

    def names_the_answer(other: _Clause) -> bool:
        label = other.text.partition("=")[0].replace(" ", "").casefold()
        return label == query.replace(" ", "").casefold() or bool(_ANSWER.search(other.text))

    if clause == clauses[-1] and clause.link == "conclusion" and names_the_answer(clause):
        return not any(_ANSWER.search(other.text) for other in clauses[:-1])  # `n = 10 or n = -9, so n = 10`
    if not _has_number(clause.text) or any(other.link == "alternative" for other in clauses):
        return False
    return clause.link == "conclusion" or [other for other in clauses if names_the_answer(other)] == [clause]


def _with_values(clauses: list[_Clause]) -> list[_Clause]:
    """The clauses read, without those that are only words."""
    found: list[_Clause] = []
    for clause in clauses:
        try:
            found.append(_read(clause))
        except ProbtreeError:
            if _has_number(clause.text):
                raise
            is_harmless = _ONLY_FILLER.fullmatch(clause.text) or (not found and leaves_unchanged(clause.text))
            if clause.link == "alternative" or not is_harmless:
                is_numeric = any(_has_number(other.text) for other in clauses)
                raise Unreadable(Cause.WORDS if is_numeric else Cause.NO_NUMBER) from None
    if not found:
        raise Unreadable(Cause.NO_NUMBER)
    return found


def _read(clause: _Clause) -> _Clause:
    """A chain of parts that are equal. Its end must be a value; a part that is none is a label."""
    parts = list(_parted(clause.text, _EQUALS))
    labels: list[str] = []
    values: list[Value] = []
    for index, (part, match) in enumerate(parts):
        rest = clause.text[match.start() :] if match else ""
        if match and match[0] == "=" and clause.text[: match.start()].endswith(("<", ">", "!", "/")):
            raise Unreadable(Cause.INEQUALITY)
        if _ONLY_FILLER.fullmatch(part):
            continue
        try:
            values += _values(part)
        except ProbtreeError:
            if not _has_number(rest):
                raise
            if not leaves_unchanged(part) and not (
                labels and _TOPIC.search(labels[0]) and index < len(parts) - 2
            ):
                raise Unreadable(Cause.WORDS) from None
            labels.append(part)
            continue
        if _TOPIC.search(part) and not _has_number(rest) and _is_harmless_tail(f"{part} {rest}"):
            break  # `a 2/15 chance that both are red`
    if not values:
        raise Unreadable(Cause.NO_NUMBER)
    return clause._replace(label=" ".join(labels), values=tuple(values))


def _values(part: str) -> list[Value]:
    """The value among the part's words. A bracket after it may restate it, and then comes first."""
    lead = _LEADING_FILLER.match(part)
    text = part[lead.end() if lead else 0 :].rstrip("'\"”“» ")
    text = text if text.endswith("..") else text.removesuffix(".")
    if _INEQUALITY.search(_outside(text)):
        raise Unreadable(Cause.INEQUALITY)
    if _has_aside(text) and (restated := _restated(text)):
        return restated
    try:
        return [read_value(text)]
    except Unreadable:
        raise
    except ProbtreeError:
        for word in reversed(list(_WORD_START.finditer(text))[:12] if _has_number(text) else []):
            if _is_harmless_tail(text[word.end() :]):
                with suppress(ProbtreeError):
                    return [read_value(text[: word.start()])]
        raise


def _restated(text: str) -> list[Value]:
    """`2/15 (0.133)`, `2/15 (4/10 x 3/9)` or `2/15 (both red)`. Nothing if the bracket is a factor."""
    opening = max(
        (index for index in outside_brackets(text, " ") if text[index + 1 :].startswith("(")), default=0
    )
    head, aside = text[:opening], text[opening + 2 : -1]
    if not _has_number(head) or head[-1] in "+-−*×x/÷^·" or not _outside(text).endswith(" ()"):
        return []
    if not _has_number(aside):
        return _values(head) if _is_harmless_tail(f"chance {aside}") else []
    values, stated = (
        _values(head),
        read_statement(re.sub(rf"^(?:{words.ALTERNATIVE}|{words.REASONING}) ", "", aside)),
    )
    one, other = values[-1], stated.spellings[0]
    is_rounding = any(digits_fit(a.reading, b.reading.value)[0] for a, b in ((one, other), (other, one)))
    if aside != head and (is_rounding or says_the_same(one, other, fewest_digits=2)):
        return [*stated.spellings, *values]
    return []


def _is_harmless_tail(text: str) -> bool:
    """Whether the words after a value are a unit, or say what it is the probability of."""
    topic = _TOPIC.search(text)
    rest = _FILLER.sub("", _COUNTED_EVENT.sub("", text))
    if _ALTERING.search(rest) or _INEQUALITY.search(rest):
        return False
    if topic:
        return not _NEGATING.search(text[: topic.start()]) and "=" not in text
    units = _FILLER.sub("", _PLACE.sub("", text)).strip(" .").split()
    is_unit = all(unit.isalpha() and len(unit) > 2 for unit in units) or units in (["kg"], ["cm"], ["km"])
    return len(units) <= 2 and is_unit and not _NEGATING.search(rest)


def _leads_to(step: _Clause, later: list[_Clause], steps: list[_Clause]) -> bool:
    """Whether an earlier value is working for the last one. If it is not, it is a second answer."""
    value, result = step.values[-1], later[-1].values[-1]
    if any(clause.link == "alternative" for clause in later):
        # `0.5 or 8/15` may be two guesses, so one digit is no restatement.
        return says_the_same(value, result, fewest_digits=2)
    if _ALGEBRA.search(_outside(step.label)) or any(
        says_the_same(value, other) for c in later for other in c.values
    ):
        return True
    results = [clause.values[-1].reading.value for clause in steps]
    used = [found for clause in later for found in _numerals(clause)]
    is_used = any(says_the_same(value, other) for other in used)
    return is_used or (
        len(results) > 1 and result.reading.value in (sum(results, Fraction(0)), prod(results))
    )


def _numerals(clause: _Clause) -> Iterator[Value]:
    """The numbers in the clause's arithmetic."""
    for value in clause.values:
        for numeral in _NUMERAL.findall(value.text) + re.findall(r"[\d.]+", value.text):
            with suppress(ProbtreeError):
                if numeral != value.text:
                    yield read_value(numeral)
