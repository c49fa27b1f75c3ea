"""Parting an answer into clauses, and finding the values among the words of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.grade.answers import words
from probtree.grade.answers.number_answers import TypedNumber, read_value, says_the_same
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.grade.answers.verdicts import digits_fit
from probtree.grade.answers.words import pattern
from probtree.text import outside_brackets

_PRECISION_NOTE = pattern(
    r",? ?\(?(?:(?:rounded |correct )?to |auf |à )?(?<![\d.,/])(?:\d\d?|one|two|three|four) ?"
    r"(?:s\.? ?f|d\.? ?p|sig\w*\.? ?(?:fig|dig)\w*|decimal places?|decimals|(?:nachkomma)?stellen|décimales)\b\.?\)?"
    r"| \(?(?:arrondie? )?(?:à (?:10\^?[-⁻]\S+|0[.,]0*1) près|au (?:cent|mill)ième(?: près)?)\)?"
)
_DECORATION = pattern(
    r"(?<!\S)[:;]-?[()dp](?!\S)|[\U0001f300-\U0001faff✓✔☺\ufe0f]|\?+|!{2,}|(?<=[^\d)])!(?!=)|\*\*(?!\d)|^\*\*"
)
_ITEM_NUMBER = pattern(
    r"^(?:(?:q|question|exercice|aufgabe) ?\d+[a-z]?(?:[.):]| :)?|\(?[a-h]\)|\d\d?[a-z]?\)) (?=[\w.])"
)
_SPOKEN_SIGNS = [
    (pattern(r"(?<=[\d%)]) (?:plus|add) (?=[\d(.])"), " + "),
    (pattern(r"(?<=[\d%)]) (?:minus|take away|moins) (?=[\d(.])"), " - "),
    (pattern(r"(?<=[\d%)]) (?:fois|mal) (?=[\d(.])"), " × "),
    (pattern(r"(?<=[\d%)]) (?:divisé par|(?:geteilt )?durch) (?=[\d(.])"), " ÷ "),
    (pattern(r"(?<=\d) chances? (?:in|out of|sur) (\d+)(?= [^\W\d])"), r" in \1 chance"),
    (pattern(r"(?<=\d) (?:zu|contre) (?=\d)"), " to "),
    (pattern(r"(?<=[\d)]) squared\b(?=.*=)"), "^2"),
    (pattern(r"(?<=[\d)]) cubed\b(?=.*=)"), "^3"),
    (pattern(r"(?<=\d) (?:(?:out )?of the|ways out of|in every|out of every|per) (?=\d)"), " in "),
]
_INEQUALITY = pattern(r"[<>≤≥≠⩽⩾≮≯≉]|!=|=/=|/=")
_CLAUSE_BREAK = pattern(
    rf"(?P<conclusion>{words.CONCLUDING}|-+>|(?<=[\d)%]) ?=+>|[→⇒⟹∴])"
    rf"|(?P<reason>{words.REASONING})|(?P<alternative>{words.ALTERNATIVE}(?= ))"
    rf"|(?<=[\d%)] ){words.JOINING}(?! \d+/)|\n|[,;](?= )|;|(?<!\.)(?<!\bca)(?<!\bc)(?<!approx)(?<!i\.e)(?<!\bd)(?<!\bd\.h)(?<!\bd\. h)\.(?= )"
)
_EQUALS = pattern(rf"[=≈≃≅]+|(?<=[\d%] )~|(?<=[^\W\d]|\)) ?:|(?<=[^\W\d]) - |{words.EQUATING}")
_LEADING_FILLER = pattern(
    rf"(?:{words.FILLER}\.?|{words.ANSWER}|{words.PROBABILITY}(?: of| von)?|[~'\"“„«: ])*"
)
_EMPTY_WORD = pattern(
    rf"{words.EQUATING}|{words.FILLER}|{words.ANSWER}|{words.PROBABILITY}|{words.any_of('right correct')}|[\W_]"
)
_QUALIFYING, _COMPLEMENT = pattern(words.QUALIFYING), pattern(rf"{words.NEGATING}|[¬ᶜ]")
_FILLER, _ALTERING, _NEGATING = map(pattern, (words.FILLER, words.ALTERING, words.NEGATING))
_TOPIC = pattern(rf"{words.PROBABILITY}|\bpr? ?[(_]")
_COUNTED_EVENT = pattern(r"(?:at (?:least|most)|au moins|mindestens|höchstens) (?=\w)")
_WORD_START = pattern(r"(?<=[\d%)½-¾…]) ?-?(?=[^\W\d_])|(?<=\S) (?=[^\W\d_])")
_PLACE = pattern(r"\b(?:(?:in|dans) (?:the|a|la|le)|of the|of all|of|per|pro|par|im) [^\W\d]+")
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
    return text[lead.end() :] if (lead := _LEADING_FILLER.match(text)) else text


def split_clauses(text: str) -> tuple[list[AnswerClause], list[AnswerClause]]:
    """The clauses that state something, and those that give reasons for it."""
    text = _DECORATION.sub(" ", _PRECISION_NOTE.sub("", text.replace("’", "'")))
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    text = _ITEM_NUMBER.sub("", text)
    for word, sign in _SPOKEN_SIGNS:
        text = word.sub(sign, text)
    text = re.sub(r"\n(?=[=≈+×])|(?<=[=≈+×])\n", " ", text)
    stating: list[AnswerClause] = []
    reasons: list[AnswerClause] = []
    link, is_reason = None, False
    for part, match in _parted(text, _CLAUSE_BREAK):
        if part:
            clause = AnswerClause(part, link)
            (reasons if is_reason else stating).append(clause)
            link = None
        if match:
            link = link if link == "alternative" else match.lastgroup or link
            # A reason that opens the answer is working, and the answer is still to come.
            is_reason = (link == "reason" and bool(stating)) or (
                is_reason and link is None and match[0] != "\n"
            )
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
            if not leaves_unchanged(part) and not (
                labels and _TOPIC.search(labels[0]) and index < len(parts) - 2
            ):
                raise Unreadable(Cause.WORDS) from None
            labels.append(part)
            continue
        if _TOPIC.search(part) and not has_number(rest) and _is_harmless_tail(f"{part} {rest}"):
            break  # `a 2/15 chance that both are red`
    if not values:
        raise Unreadable(Cause.NO_NUMBER)
    return clause._replace(labels=tuple(labels), values=tuple(values))


def _values(part: str) -> list[TypedNumber]:
    """The value among the part's words. A bracket after it may restate it, and then comes first."""
    lead = _LEADING_FILLER.match(part)
    text = part[lead.end() if lead else 0 :].rstrip("'\"”“» ")
    text = text if text.endswith("..") else text.removesuffix(".")
    if lead and lead[0][-1:].isalpha() and text.startswith("-"):
        raise Unreadable(Cause.AMBIGUOUS)  # `answer-0.5`
    if _INEQUALITY.search(without_brackets(text)):
        raise Unreadable(Cause.INEQUALITY)
    if has_aside(text) and (restated := _restated(text)):
        return restated
    try:
        return [read_value(text)]
    except Unreadable:
        raise
    except ProbtreeError:
        for word in reversed(list(_WORD_START.finditer(text))[:_MOST_TAIL_WORDS] if has_number(text) else []):
            head, tail = text[: word.start()], text[word.end() :]
            if _is_harmless_tail(tail) and not _FILLER.fullmatch(head.rpartition(" ")[2]):
                with suppress(ProbtreeError):
                    return [read_value(head)._replace(unit=" ".join(_units(tail)))]
        raise


def _restated(text: str) -> list[TypedNumber]:
    """`2/15 (0.133)`, `2/15 (4/10 x 3/9)` or `2/15 (both red)`. Nothing if the bracket is a factor."""
    opening = max(
        (index for index in outside_brackets(text, " ") if text[index + 1 :].startswith("(")), default=0
    )
    head, aside = text[:opening], text[opening + 2 : -1]
    if not has_number(head) or head[-1] in "+-−*×x/÷^·" or not without_brackets(text).endswith(" ()"):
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


def _units(tail: str) -> list[str]:
    return [] if _TOPIC.search(tail) else _FILLER.sub("", _PLACE.sub("", tail)).strip(" .").split()


def _is_harmless_tail(text: str) -> bool:
    """Whether the words after a value are a unit, or say what it is the probability of."""
    topic = _TOPIC.search(text)
    rest = _FILLER.sub("", _COUNTED_EVENT.sub("", text))
    if _ALTERING.search(rest) or _INEQUALITY.search(rest):
        return False
    if topic:
        return not _NEGATING.search(text[: topic.start()]) and "=" not in text
    units = _units(text)
    is_unit = all(unit.isalpha() and len(unit) > 2 for unit in units) or units in (["kg"], ["cm"], ["km"])
    return len(units) <= 2 and is_unit and not (_NEGATING.search(rest) or _QUALIFYING.search(rest))


def leaves_unchanged(label: str) -> bool:
    """Whether the words before a value, such as `the chance of no red`, only say what it is the value of."""
    outside = without_brackets(label)
    topic = _TOPIC.search(label)
    lead = label[: topic.start()] if topic else _COUNTED_EVENT.sub("", outside)
    last_word = "".join(outside.split()[-1:])
    is_altered = any(kind.search(f"{_FILLER.sub('', lead)} {last_word}") for kind in (_ALTERING, _NEGATING))
    return not is_altered and not _INEQUALITY.search(outside[-2:] if topic else outside)


def is_only_filler(text: str) -> bool:
    return not _EMPTY_WORD.sub("", text)


def names_a_complement(text: str) -> bool:
    return bool(_COMPLEMENT.search(_FILLER.sub("", text)))


def has_number(text: str) -> bool:
    return any(map(str.isnumeric, text))


def has_aside(text: str) -> bool:
    return text.endswith(")") and " (" in text


def _parted(text: str, separator: re.Pattern[str]) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Each part between the separators that stand outside brackets, with the separator after it."""
    outside = set(outside_brackets(text, text)) if _BRACKET.search(text) else range(len(text))
    start = 0
    for match in separator.finditer(text):
        if match.start() in outside:
            yield text[start : match.start()].strip(), match
            start = match.end()
    yield text[start:].strip(), None


def without_brackets(text: str) -> str:
    """The text with its brackets emptied."""
    if not _BRACKET.search(text):
        return text
    return "".join(text[index] for index in outside_brackets(text, text)).replace(")", "()")
