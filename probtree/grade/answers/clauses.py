"""Parting an answer into clauses, and finding the values among the words of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.grade.answers import words
from probtree.grade.answers.nearness import digits_fit
from probtree.grade.answers.number_answers import TypedNumber, read_value, says_the_same
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.words import ALTERING, FILLER, NEGATING, TOPIC, rewritten
from probtree.text import outside_brackets

_PRECISION_NOTE = (
    r"(?i),? ?\(?(?:(?:rounded |correct )?to |auf |à )?(?<![\d.,/])(?:\d\d?|one|two|three|four) ?"
    r"(?:s\.? ?f|d\.? ?p|sig\w*\.? ?(?:fig|dig)\w*|decimal places?|decimals|(?:nachkomma)?stellen|décimales)\b\.?\)?"
    r"| \(?(?:arrondie? )?(?:à (?:10\^?[-⁻]\S+|0[.,]0*1) près|au (?:cent|mill)ième(?: près)?)\)?"
)
_DECORATION = r"(?i)(?<!\S)[:;]-?[()dp](?!\S)|[\U0001f300-\U0001faff✓✔☺\ufe0f]|\?+|!{2,}|(?<=[^\d)])!(?!=)|\*\*(?!\d)|^\*\*"
_ITEM_NUMBER = (
    r"(?i)^(?:(?:q|question|exercice|aufgabe) ?\d+[a-z]?(?:[.):]| :)?|\(?[a-h]\)|\d\d?[a-z]?\)) (?=[\w.])"
)
_SPOKEN_SIGNS = [
    (r"(?i)(?<=[\d%)]) (?:plus|add) (?=[\d(.])", " + "),
    (r"(?i)(?<=[\d%)]) (?:minus|take away|moins) (?=[\d(.])", " - "),
    (r"(?i)(?<=[\d%)]) (?:fois|mal) (?=[\d(.])", " × "),
    (r"(?i)(?<=[\d%)]) (?:divisé par|(?:geteilt )?durch) (?=[\d(.])", " ÷ "),
    (r"(?i)(?<=\d) chances? (?:in|out of|sur) (\d+)(?= [^\W\d])", r" in \1 chance"),
    (r"(?i)(?<=\d) (?:zu|contre) (?=\d)", " to "),
    (r"(?i)(?<=[\d)]) squared\b(?=.*=)", "^2"),
    (r"(?i)(?<=[\d)]) cubed\b(?=.*=)", "^3"),
    (r"(?i)(?<=\d) (?:(?:out )?of the|ways out of|in every|out of every|per) (?=\d)", " in "),
]
_INEQUALITY = r"(?i)[<>≤≥≠⩽⩾≮≯≉]|!=|=/=|/="
_CLAUSE_BREAK = (
    rf"(?i)(?P<conclusion>{words.CONCLUDING}|-+>|(?<=[\d)%]) ?=+>|[→⇒⟹∴])"
    rf"|(?P<reason>{words.REASONING})|(?P<alternative>{words.ALTERNATIVE}(?= ))"
    rf"|(?<=[\d%)] ){words.JOINING}(?! \d+/)|\n|[,;](?= )|;|(?<!\.)(?<!\bca)(?<!\bc)(?<!approx)(?<!i\.e)(?<!\bd)(?<!\bd\.h)(?<!\bd\. h)\.(?= )"
)
_EQUALS = rf"(?i)[=≈≃≅]+|(?<=[\d%] )~|(?<=[^\W\d]|\)) ?:|(?<=[^\W\d]) - |{words.EQUATING}"
_LEADING_FILLER = rf"(?i)(?:{words.FILLER}\.?|{words.ANSWER}|{words.PROBABILITY}(?: of| von)?|[~'\"“„«: ])*"
_EMPTY_WORD = rf"(?i){words.EQUATING}|{words.FILLER}|{words.ANSWER}|{words.PROBABILITY}|{words.any_of('right correct')}|[\W_]"
_COUNTED_EVENT = r"(?i)(?:at (?:least|most)|au moins|mindestens|höchstens) (?=\w)"
_WORD_START = r"(?i)(?<=[\d%)½-¾…]) ?-?(?=[^\W\d_])|(?<=\S) (?=[^\W\d_])"
_PLACE = r"(?i)\b(?:(?:in|dans) (?:the|a|la|le)|of the|of all|of|per|pro|par|im) [^\W\d]+"
_BRACKET = re.compile(r"[(\[{]")
_MOST_TAIL_WORDS = 12


class AnswerClause(NamedTuple):
    """`label = value = value`, and how it follows on the clause before it."""

    text: str
    link: str | None
    labels: tuple[str, ...] = ()
    values: tuple[TypedNumber, ...] = ()


def without_filler(text: str) -> str:
    """`0.133` of `about 0.133`."""
    return text[lead.end() :] if (lead := re.match(_LEADING_FILLER, text)) else text


@lru_cache(maxsize=1)  # an answer that cannot be read is tried again, among remarks
def split_clauses(text: str) -> tuple[list[AnswerClause], list[AnswerClause]]:
    """The clauses that state something, and those that give reasons for it."""
    text = re.sub(_DECORATION, " ", re.sub(_PRECISION_NOTE, "", text.replace("’", "'")))
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    text = re.sub(_ITEM_NUMBER, "", text)
    text = rewritten(text, _SPOKEN_SIGNS)
    text = re.sub(r"\n(?=[=≈+×])|(?<=[=≈+×])\n", " ", text)
    stating: list[AnswerClause] = []
    reasons: list[AnswerClause] = []
    link, is_reason = None, False
    for part, match in _parted(text, _CLAUSE_BREAK):
        if part:
            (reasons if is_reason else stating).append(AnswerClause(part, link))
            link = None
        if match:
            link = link if link == "alternative" else match.lastgroup or link
            # A reason that opens the answer is working, and the answer is still to come.
            goes_on = is_reason and link is None and match[0] != "\n"
            is_reason = goes_on or (link == "reason" and bool(stating))
    return stating, reasons


def read_clause(clause: AnswerClause) -> AnswerClause:
    """A chain of parts that are equal. Its end must be a value; a part that is none is a label."""
    parts = list(_parted(clause.text, _EQUALS))
    labels: list[str] = []
    values: list[TypedNumber] = []
    for index, (part, match) in enumerate(parts):
        rest = clause.text[match.start() :] if match else ""
        if match and match[0] == "=" and clause.text[: match.start()].endswith(("<", ">", "!", "/")):
            raise Unreadable(Cause.INEQUALITY)
        if is_only_filler(part):
            continue
        try:
            values += _values(part)
        except ProbtreeError:
            if not has_number(rest):
                raise
            is_working = labels and re.search(TOPIC, labels[0]) and index < len(parts) - 2
            if not (is_working or leaves_unchanged(part)):
                raise Unreadable(Cause.WORDS) from None
            labels.append(part)
            continue
        if re.search(TOPIC, part) and not has_number(rest) and _is_harmless_tail(f"{part} {rest}"):
            break  # `a 2/15 chance that both are red`
    if not values:
        raise Unreadable(Cause.NO_NUMBER)
    return clause._replace(labels=tuple(labels), values=tuple(values))


def _values(part: str) -> list[TypedNumber]:
    """The value among the part's words. A bracket after it may restate it, and then comes first."""
    lead = re.match(_LEADING_FILLER, part)
    text = part[lead.end() if lead else 0 :].rstrip("'\"”“» ")
    text = text if text.endswith("..") else text.removesuffix(".")
    if lead and lead[0][-1:].isalpha() and text.startswith("-"):
        raise Unreadable(Cause.AMBIGUOUS)  # `answer-0.5`
    if re.search(_INEQUALITY, without_brackets(text)):
        raise Unreadable(Cause.INEQUALITY)
    if has_aside(text) and (restated := _restated(text)):
        return restated
    try:
        return [read_value(text)]
    except Unreadable:
        raise
    except ProbtreeError:
        for word in reversed(
            list(re.finditer(_WORD_START, text))[:_MOST_TAIL_WORDS] if has_number(text) else []
        ):
            head, tail = text[: word.start()], text[word.end() :]
            is_harmless = _is_harmless_tail(tail) and not re.search(r"\d[.,/]\d|%", tail)  # a second value
            if is_harmless and not re.fullmatch(FILLER, head.rpartition(" ")[2]):
                with suppress(ProbtreeError):
                    return [read_value(head)._replace(unit=" ".join(_units(tail)))]
        raise


def _restated(text: str) -> list[TypedNumber]:
    """`2/15 (0.133)`, `2/15 (4/10 x 3/9)` or `2/15 (both red)`. Nothing if the bracket is a factor."""
    head, aside = split_aside(text)
    if not has_number(head) or head[-1] in "+-−*×x/÷^·":
        return []
    if not has_number(aside):
        return _values(head) if _is_harmless_tail(f"chance {aside}") else []
    aside = re.sub(rf"^(?:{words.ALTERNATIVE}|{words.REASONING}) ", "", aside)
    values, other = _values(head), read_clause(AnswerClause(aside, None)).values[-1]
    one = values[-1]
    is_rounding = any(digits_fit(a.reading, b.reading.value)[0] for a, b in ((one, other), (other, one)))
    if aside != head and (is_rounding or says_the_same(one, other, fewest_digits=2)):
        return [other, *values]
    return []


def split_aside(text: str) -> tuple[str, str]:
    """The text before a final bracket and the text inside it, or else nothing."""
    if not without_brackets(text).endswith(" ()"):
        return "", ""
    opening = max((at for at in outside_brackets(text, " ") if text[at + 1 :].startswith("(")), default=0)
    return text[:opening], text[opening + 2 : -1]


def _units(tail: str) -> list[str]:
    return [] if re.search(TOPIC, tail) else re.sub(FILLER, "", re.sub(_PLACE, "", tail)).strip(" .").split()


def _is_harmless_tail(text: str) -> bool:
    """Whether the words after a value are a unit, or say what it is the probability of."""
    topic = re.search(TOPIC, text)
    rest = re.sub(FILLER, "", re.sub(_COUNTED_EVENT, "", text))
    if re.search(ALTERING, rest) or re.search(_INEQUALITY, rest):
        return False
    if topic:
        return not re.search(NEGATING, text[: topic.start()]) and "=" not in text
    units = _units(text)
    is_unit = all(unit.isalpha() and len(unit) > 2 for unit in units) or units in (["kg"], ["cm"], ["km"])
    return (
        len(units) <= 2 and is_unit and not (re.search(NEGATING, rest) or re.search(words.QUALIFYING, rest))
    )


def leaves_unchanged(label: str) -> bool:
    """Whether the words before a value, such as `the chance of no red`, only say what it is the value of."""
    outside = without_brackets(label)
    topic = re.search(TOPIC, label)
    lead = label[: topic.start()] if topic else re.sub(_COUNTED_EVENT, "", outside)
    last_word = "".join(outside.split()[-1:])
    is_altered = re.search(f"{ALTERING}|{NEGATING}", f"{re.sub(FILLER, '', lead)} {last_word}")
    return not is_altered and not re.search(_INEQUALITY, outside[-2:] if topic else outside)


def is_only_filler(text: str) -> bool:
    return not re.sub(_EMPTY_WORD, "", text)


def names_a_complement(text: str) -> bool:
    return bool(re.search(rf"{NEGATING}|[¬ᶜ]", re.sub(FILLER, "", text)))


def has_number(text: str) -> bool:
    return any(map(str.isnumeric, text))


def has_aside(text: str) -> bool:
    return text.endswith(")") and " (" in text


def _parted(text: str, separator: str) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Each part between the separators that stand outside brackets, with the separator after it."""
    outside = set(outside_brackets(text, text)) if _BRACKET.search(text) else range(len(text))
    start = 0
    for match in re.finditer(separator, text):
        if match.start() in outside:
            yield text[start : match.start()].strip(), match
            start = match.end()
    yield text[start:].strip(), None


def without_brackets(text: str) -> str:
    """The text with its brackets emptied."""
    if not _BRACKET.search(text):
        return text
    return "".join(text[index] for index in outside_brackets(text, text)).replace(")", "()")
