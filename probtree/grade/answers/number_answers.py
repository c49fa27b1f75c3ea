"""One number as a student gave it, with the digits that it was given to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.grade.answers.nearness import digits_fit
from probtree.grade.answers.unreadable import Cause, Unreadable
from probtree.notation import Conventions
from probtree.numbers import exact_text
from probtree.query.lenient import Reading, read_number
from probtree.query.number_words import in_digits

_MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])"
_DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d|20\d\d/\d\d?/\d\d?$|\d\d?[/.]\d\d?[/.]20\d\d\b|\d\d?[-. ]+{_MONTH}$|{_MONTH}[-. ]+\d",
    re.IGNORECASE,
)
_RANGE = re.compile(r"\d[\d.,/]*%?[-–—]\d[\d.,/]*%?")
_SIGN_OR_SEPARATOR = re.compile(r" ?(?:[-–—]+|[/:\[]) ?")
_MOST_SIGNS = 6
_LETTER = re.compile(r"[^\W\d]")
# Not the colon after a label: `P(A): 0,3`, `Aufgabe 1: 0,3`.
_DIVIDING_COLON = (
    r"(?<=[\d%)] ):(?= ?[\d(])|(?<=[\d%]):(?=[\d(])|(?<=\)):(?=\()|(?:(?<=\))|(?<=\) )):(?= ?P[_(])"
)
_COMMA_BEFORE_THREE_DIGITS = re.compile(r"(?<![\d.,])([1-9]\d{0,2}),(?=\d{3}(?![.,]?\d))")
# Ways to rewrite a text into what else it may mean. Each is tried only if the text has one of its signs.
_OTHER_MEANINGS = [
    ("!", r"!$", ""),  # an exclamation, not a factorial
    (".…", r"(\d)(?:\.{2,}|…)$", r"(\1)"),  # the last digit recurs
    (".", r"^([1-9]\d{0,2})\.(\d{3})$", r"\1\2"),  # a point between thousands
    ("(", r"^(.+?) ?\([^()]*\)$", r"\1"),  # a remark after the answer, not a factor
    ("(", r"^[^()]+ \((.+)\)$", r"\1"),
    ("(", r"^\(.+\) ?([^()]+)$", r"\1"),
    ("-–", r"^[-–] ", ""),  # a bullet, not a minus sign
    ("%", r"^100 ?%$", "1.00"),  # its zeros may be digits of a rounding
    (")", r"\)(\d)$", r")^\1"),  # a power that has lost its superscript
    ("x×*o", r" ?[x×*] ?100$| out of \d+$", ""),  # a step to a percentage; a mean of 2.4 out of 3
    ("/", r"^(?!\d+/\d+$)([^/]+)/([^/]+)$", r"(\1)/(\2)"),  # a fraction bar, copied without brackets
    ("/", r"(/\d+)\.(?=\d+/)", r"\1*"),  # a point between fractions multiplies
    ("^²³⁴⁵⁶⁷⁸⁹", r"(\d+/\d+)(?=[\^²³⁴-⁹])", r"(\1)"),  # a power of the whole fraction
    (" ", r"^(\d+) (\d+)$", r"\1/\2"),  # a fraction that has lost its bar
    ("/io", r"^([2-9]|[1-9][\d.,]+) ?(?:/|in|of) ?\d+$", r"\1"),  # a count of 42, out of 200
    ("x×*", r"(?<=[x×*])( ?10)(?=[-−]\d+$)", r"\1^"),  # standard form without its superscript
    (":", r"^0:(?=\d+$)", "0."),  # the key for a point, with shift
    ("(", r"^\(([$£€]?[\d.,]+)\)$", r"-\1"),  # a loss, as accounts show it
    ("/-", r"^50 ?[/-] ?50$", "1/2"),
]


class TypedNumber(NamedTuple):
    """A number or arithmetic as typed. `2,097` and `0.13 recurring` have two readings."""

    text: str
    readings: tuple[Reading, ...]
    unit: str = ""  # unknown words after it

    @property
    def reading(self) -> Reading:
        return self.readings[0]

    @property
    def is_single(self) -> bool:
        """Whether it is one number, with nothing left to work out."""
        return self.reading.form != "formula"


def answer_text(answer: object) -> str:
    """A Python value as a student would type it. A float means the decimal that it prints as."""
    if isinstance(answer, str):
        return answer.strip()
    if isinstance(answer, tuple | list):
        return f"[{', '.join(map(answer_text, answer))}]"
    if isinstance(answer, dict):
        return "{" + ", ".join(f"{name}: {answer_text(value)}" for name, value in answer.items()) + "}"
    if isinstance(answer, bool):
        return str(answer).lower()
    if isinstance(answer, int | Fraction):
        return exact_text(Fraction(answer))
    return "" if answer is None or str(answer) in ("nan", "<NA>") else str(answer)


def in_english_signs(text: str, conventions: Conventions) -> str:
    """Sign for sign, where the language settles what `3:4` or `2,125` means."""
    if conventions.colon_divides:
        text = re.sub(_DIVIDING_COLON, "÷", text) if _LETTER.search(text) else text.replace(":", "÷")
    return _COMMA_BEFORE_THREE_DIGITS.sub(r"\1.", text) if conventions.decimal_mark == "," else text


@lru_cache(maxsize=4096)  # the students of a class share most steps of their working
def read_value(text: str) -> TypedNumber:
    if _DATE.match(text):
        raise Unreadable(Cause.DATE)
    digits = in_digits(text) if text[:1].isalpha() or text[-1:].isalpha() else text
    value = TypedNumber(text, read_number(digits))
    if _RANGE.fullmatch(text) and (value.reading.value < 0 or (value.reading.value > 1 and "%" in text)):
        raise Unreadable(Cause.SEVERAL_VALUES)
    return value


def other_meanings(value: TypedNumber) -> Iterator[TypedNumber]:
    """What else the text may mean, such as a number and its working with a dash or a slash between them."""
    is_compound = value.reading.form in ("formula", "odds")
    for sign in islice(_SIGN_OR_SEPARATOR.finditer(value.text), _MOST_SIGNS) if is_compound else ():
        with suppress(ProbtreeError):
            one = read_value(value.text[: sign.start()])
            other = read_value(value.text[sign.end() :].rstrip("]"))
            if says_the_same(one, other, fewest_digits=2):
                yield one
    if value.reading.form == "frequency" and value.reading.value.numerator == 1:  # `1 in 7` may be rounded
        yield value._replace(readings=(value.reading._replace(power=0, digits=1, is_inverted=True),))
    characters = set(value.text)
    for signs, spelling, rewritten in _OTHER_MEANINGS:
        if not characters.isdisjoint(signs) and re.search(spelling, value.text[:200]):
            with suppress(ProbtreeError):
                yield read_value(re.sub(spelling, rewritten, value.text))


def says_the_same(one: TypedNumber, other: TypedNumber, fewest_digits: int = 1) -> bool:
    """Whether they are equal, or the coarser is the finer rounded or cut off."""
    fine, coarse = sorted((one.reading, other.reading), key=lambda reading: coarseness(reading)[1:])
    if fine.value == coarse.value:
        return True
    return (coarse.digits or 0) >= fewest_digits and any(digits_fit(coarse, fine.value))


def coarseness(reading: Reading) -> tuple[bool, bool, int, bool]:
    """Sorts exact numbers before rounded ones, and those by their last digit."""
    return reading.form == "odds", reading.power is not None, -(reading.digits or 0), not reading.is_reduced
