"""The one scanner for numbers: every spelling of a single number, with the digits that it was given to."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import MAX_EXPONENT
from probtree.numbers import Number, Style

MINUS_SIGNS = "-−–"
CURRENCY_SIGNS = "$£€¥₹"

THOUSANDS_POINT = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,eE]| ?%)")

_MOST_DIGITS = 300_000
_PLAIN = r"\d*(?:[.,]\d+)+|\d+"
_GROUPED = r"[1-9]\d{0,2}(?:[\s'’]\d{3})+(?!\d)(?:[.,]\d+)?"
_SCALE = r"(?:[eE](?P<power>[-+−]?\d+))?(?:\s*(?P<per>[%‰]))?"
_LITERAL = re.compile(rf"(?P<digits>{_GROUPED}|{_PLAIN}){_SCALE}")
_UNGROUPED_LITERAL = re.compile(rf"(?P<digits>{_PLAIN}){_SCALE}")
# What may follow a whole number: 1½, 33 1/3%, 1/2% and the raised point of 0·6.
_FRACTIONAL_PART = re.compile(
    r"(?: ?(?P<sign>[¼-¾⅐-⅞])| (?P<typed>\d\d?/[1-9]\d{0,2})\b|/(?P<over>[1-9]\d{0,8})(?=%)"
    r"|·(?P<raised>\d{1,99})(?![.,]?\d))(?P<percent>\s*%)?"
)
_BARE_DECIMAL = re.compile(r"(-?[0-9]{1,99})(?:\.([0-9]{1,99}))?")


class ScannedNumber(NamedTuple):
    """A number in a text. One with a fraction in it, such as 1½, has no `places` and no `power`."""

    number: Number
    end: int
    places: int | None = None  # digits after the point: 1 for 13.3%
    power: int | None = None  # the last digit is worth 10^power: -3 for 13.3%


def scan_number(
    text: str, start: int, comma_is_decimal: bool = True, groups: bool = True, comma_is_usual: bool = False
) -> ScannedNumber | None:
    """The number at `start`. With `groups`, a space or an apostrophe may stand between its thousands.

    Where the comma is the usual decimal mark, `1,250` is clear. The needless zeros of `1,000` still leave doubt.
    """
    if text[start : start + 1] == ",":
        return None
    comma = -1 if comma_is_decimal else text.find(",", start)
    match = (_LITERAL if groups else _UNGROUPED_LITERAL).match(
        text, start, comma if comma >= 0 else len(text)
    )
    if match is None:
        part = _FRACTIONAL_PART.match(text, start)
        return _with_fractional_part("0", part) if part and part["sign"] else None
    is_whole = match[0].isdecimal() and text[start - 1 : start] != "/"
    if is_whole and (part := _FRACTIONAL_PART.match(text, match.end())):
        return _with_fractional_part(match[0], part)
    return _decimal(match, comma_is_usual)


def _with_fractional_part(whole: str, part: re.Match[str]) -> ScannedNumber:
    value, places = _value(whole), None
    style: Style = "fraction"
    if part["over"]:
        value /= int(part["over"])
    elif not part["raised"]:
        top, bottom = map(int, re.split("[/⁄]", unicodedata.normalize("NFKC", part["sign"] or part["typed"])))
        if top >= bottom:
            raise ProbtreeError(
                f"'{whole}{part[0]}' is not a mixed number",
                hint=f"write {whole} + {top}/{bottom} or {whole} * {top}/{bottom}",
            )
        value += Fraction(top, bottom)
    elif value == 0:
        value, style, places = _value(f"0.{part['raised']}"), "decimal", len(part["raised"])
    else:
        raise ProbtreeError(
            f"'{whole}·{part['raised']}' is ambiguous: the dot may be a decimal point or mean times",
            hint=f"write {whole}.{part['raised']} or {whole} * {part['raised']}",
        )
    if part["percent"]:
        return ScannedNumber(Number(value / 100, "percent"), part.end(), places, places and -places - 2)
    return ScannedNumber(Number(value, style), part.end(), places, places and -places)


def may_mark_thousands(text: str) -> bool:
    return bool(THOUSANDS_POINT.fullmatch(text))


def ambiguous_mark(digits: str) -> ProbtreeError:
    """The error for `1,200` or `1.200`."""
    whole, is_point, fraction = digits[:-4], digits[-4] == ".", digits[-3:]
    decimals = fraction.rstrip("0") if fraction.endswith("0") or not is_point else f"{fraction}0"
    return ProbtreeError(
        f"'{digits}' is ambiguous: the {'point' if is_point else 'comma'} may mark thousands or decimals",
        hint=f"write {whole}{fraction} or {whole}.{decimals}".removesuffix("."),
    )


def _decimal(match: re.Match[str], comma_is_usual: bool) -> ScannedNumber:
    digits = match["digits"]
    if not digits.replace(".", "", 1).isdecimal():
        digits = _with_point(re.sub(r"[\s'’]", "", digits), comma_is_usual)
    value, places = _value(digits), len(digits.partition(".")[2])
    exponent = -3 if match["per"] == "‰" else 0
    if match["power"]:
        typed_exponent = Decimal(match["power"].replace("−", "-"))
        if typed_exponent.copy_abs() > MAX_EXPONENT:
            raise ProbtreeError(
                f"an exponent may be at most {MAX_EXPONENT:,}", hint="use a less extreme number"
            )
        exponent += int(typed_exponent)
    if exponent:
        value *= Fraction(10) ** exponent
    typed = None if exponent or match["power"] else digits
    if match["per"] == "%":
        number = Number(value / 100, "percent", typed and f"{typed}%")
        return ScannedNumber(number, match.end(), places, exponent - places - 2)
    number = Number(value, "decimal" if places or value.denominator > 1 else "whole", typed)
    return ScannedNumber(number, match.end(), places, exponent - places)


def _value(digits: str) -> Fraction:
    if len(digits) > _MOST_DIGITS:
        raise ProbtreeError(f"a number may have at most {_MOST_DIGITS:,} digits")
    return Fraction(*Decimal(digits).as_integer_ratio())


def _with_point(digits: str, comma_is_usual: bool) -> str:
    """The digits with a decimal point and no marks between thousands."""
    marks = digits.count(",") + digits.count(".")
    if marks == 1 and "," in digits:
        whole, fraction = digits.split(",")
        if len(fraction) == 3 and len(whole) <= 3 and not whole.startswith("0"):
            if not comma_is_usual or fraction.endswith("00"):
                raise ambiguous_mark(digits)
            fraction = fraction.removesuffix("0")  # or it would be doubted as `1.250` is
        return f"{whole}.{fraction}"
    if marks < 2:
        return digits
    for thousands, point in (",.", ".,"):
        if re.fullmatch(rf"[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{point}]\d+)?", digits):
            return digits.replace(thousands, "").replace(point, ".")
    raise ProbtreeError(
        f"'{digits}' is not a number", hint="put a space after a comma that separates two things"
    )


@lru_cache(4096)  # each check of a fork asks again
def read_outcome(name: str) -> Fraction | None:
    """The value of an outcome that reads as a number: `6`, `-1.5`, `1/2`, `20%`, `$5`."""
    if name[:1].isalpha():
        return None
    if bare := _BARE_DECIMAL.fullmatch(name):
        whole, decimals = bare.groups("")
        return Fraction(int(whole + decimals), 10 ** len(decimals)) if decimals else Fraction(int(whole))
    text = name.strip(CURRENCY_SIGNS + " ")
    sign = -1 if text[:1] and text[0] in MINUS_SIGNS else 1
    text = (text[1:] if sign < 0 else text.removeprefix("+")).lstrip(CURRENCY_SIGNS)
    values = []
    for part in [text] if text.endswith("%") else text.split("/", 1):
        try:
            found = scan_number(part.strip(), 0)
        except ProbtreeError:
            return None
        if found is None or found.end < len(part.strip()):
            return None
        values.append(found.number.value)
    if len(values) == 1:
        return sign * values[0]
    return sign * values[0] / values[1] if values[1] else None


def outcome_values(names: Iterable[str]) -> dict[str, Fraction]:
    """Of those that read as numbers."""
    return {name: value for name in names if (value := read_outcome(name)) is not None}


def rising_if_numbers(names: list[str]) -> list[str]:
    values = outcome_values(names)
    return sorted(names, key=values.__getitem__) if len(values) == len(names) else names
