"""Answers as students type them: a number with the digits that it was given to, a truth, an interval, a table."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import comb
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import calculate, divide
from probtree.model.expressions import Quantity
from probtree.numbers import exact_text
from probtree.query.literals import CURRENCY_SIGNS
from probtree.query.parser import NO_NAMES, parse_quantity

_LONGEST = 100_000  # characters
_MOST_CHOSEN = 10_000
_SHOWN_LENGTH = 40

# Nearly every answer of a class has one of these two forms, which need no grammar.
_DECIMAL = re.compile(r"(-?\d{0,20})(?:(?:\.|(?<=^0),|,(?!\d{3}$))(\d{1,30}))? ?(%)?", re.ASCII)
_FRACTION = re.compile(r"(-?\d{1,30}) ?/ ?([1-9]\d{0,29})", re.ASCII)

_SIGNS = str.maketrans("−–—‐‑×·⋅∙÷⁄∕∶’٫", "-----****///:'.", "\u200b\u200e\u200f\ufeff" + CURRENCY_SIGNS)
_SUPERSCRIPT = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(?:[~'\"“„ ]|about |approx(?:imately|\.)?|around |roughly |ca?\. ?|circa )+", ""),
        (r"(?<=[\d%)])(?:\.|['\"”“]+)$", ""),
        (r" ?(?:per ?cent|pct|\\%)", "%"),
        (r" ?‰", "e-3"),
        (r"\\[dt]?frac ?\{([^{}]*)\} ?\{([^{}]*)\}", r"((\1)/(\2))"),
        (r"\\times|\\cdot|(?<=[\d)%]) ?x ?(?=[\d(.])", "*"),
        (r"\^\{(-?\d+)\}", r"^(\1)"),
        (r"√ ?([\d.]+)", r"sqrt(\1)"),
        ("√", "sqrt"),
        (r"(?<=\d)'(?=\d{3})", ""),
        (r"^,(?=\d)", "0,"),
        (r"^(-?)(\d+) (\d{1,2} ?/ ?\d+)(%?)$", r"\1(\2+\3)\4"),
        (r"^([^%*/+^]*\d) ?\* ?10 ?\^ ?\(?([-+]?\d+)\)?( ?%)?$", r"\1e\2\3"),
        (r"^one (?=in |out of )", "1 "),
    )
]
_CHOOSE = re.compile(r"(?:\bc|binom) ?\((\d{1,9}) ?[,;] ?(\d{1,9})\)|\b(\d{1,9}) ?(?:c|choose) ?(\d{1,9})")
_RECURRING = re.compile(r"(\d{1,30})[.,](\d{0,100})\((\d{1,100})\)")
_RATIO = re.compile(r"(.+?)( ?: ?| to | in | out of | of )(.+)")
_LITERAL = re.compile(r"[-+]?(?P<digits>[\d., ]*\d)(?:e(?P<power>[-+]?\d+))? ?(?P<percent>%)?")
_AMBIGUOUS = re.compile(r"(?<![\d.,])([1-9]\d{0,2}),(\d{3})(?![\d.,])")
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai", "waar", "verdadero", "vero"), True),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "faux", "onwaar", "falso"), False),
}
_INDEPENDENCE = {"independent": True, "not independent": False, "dependent": False}
_INTERVAL_SEPARATORS = (
    r" ?(?:<=?|≤) ?[^\d<≤]+ ?(?:<=?|≤) ?",
    r" to | and |;|\.{2,3}|…",
    r", ",
    r"(?<=[\d%]) ?[-–—] ?(?=[-−\d.])",
    r",",
)


class Answer(NamedTuple):
    """A number as it was given. Only one with a `power` can be a rounding: its last digit is worth 10^power."""

    value: Fraction
    power: int | None = None
    is_inverted: bool = False  # `1 in 21` and `1:20` round the reciprocal
    goes_on: bool = False  # `0.666…` says that digits were cut off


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


def shortened(text: str, most: int = _SHOWN_LENGTH) -> str:
    """The text on one line, short enough to quote, and with nothing that steers a terminal."""
    if len(text) > most:
        text = f"{text[: most - 1]}…"
    return printable(text)


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def final_part(text: str) -> str:
    """What a chain such as `6/110 = 3/55 ≈ 0.055` ends in."""
    return text[max(text.rfind("="), text.rfind("≈")) + 1 :].strip()


def read_answer(text: str) -> Answer:
    """Any spelling of one number, or arithmetic on numbers."""
    if (plain := _DECIMAL.fullmatch(text)) and (plain[2] or plain[1].strip("-")):
        whole, decimals, percent = plain.groups("")
        places = len(decimals) + 2 * len(percent)
        return Answer(Fraction(int(whole + decimals), 10**places), -places)
    if fraction := _FRACTION.fullmatch(text):
        return Answer(Fraction(int(fraction[1]), int(fraction[2])))
    if len(text) > _LONGEST:
        raise ProbtreeError(f"an answer may have at most {_LONGEST:,} characters")
    tidy = _tidied(final_part(text))
    if not re.search(r"\d", tidy) and not any(character.isnumeric() for character in tidy):
        raise ProbtreeError("it holds no number")
    if recurring := _RECURRING.fullmatch(tidy):
        whole, fixed, period = recurring.groups()
        repeated = Fraction(int(period), 10 ** len(period) - 1)
        return Answer((int(whole + fixed) + repeated) / 10 ** len(fixed))
    if ratio := _RATIO.fullmatch(tidy):
        return _ratio(*_AMBIGUOUS.sub(r"\1\2", "\n".join(ratio.groups())).split("\n"))
    cut = re.sub(r"(?<=\d)\.{3}(?= ?%?$)", "", tidy)
    return _number(cut)._replace(goes_on=cut != tidy)


def comma_readings(text: str) -> list[str]:
    """`2,097` with its comma as a decimal point and between thousands; nothing if no comma is in doubt."""
    return [_AMBIGUOUS.sub(form, text) for form in (r"\1.\2", r"\1\2")] if _AMBIGUOUS.search(text) else []


def read_truth(text: str, is_independence: bool = False) -> bool:
    word = " ".join(final_part(text).casefold().strip(".!'\"").split())
    truths = _TRUTHS | _INDEPENDENCE if is_independence else _TRUTHS
    if word not in truths:
        raise ProbtreeError("it is neither true nor false")
    return truths[word]


def interval_ends(text: str) -> list[str]:
    """The two ends of `8.35 to 14.5`, `[8.35, 14.5]`, `[8,35; 14,5]`, `8.35–14.5` or `8.35 < λ < 14.5`."""
    inside = " ".join(text.casefold().split())[:_LONGEST]
    inside = re.sub(r"^(?:between|from) ", "", inside if re.search("<=", inside) else final_part(inside))
    if inside[:1] in "[(]" and inside[-1:] in "])[":
        inside = inside[1:-1]
    for separator in _INTERVAL_SEPARATORS:
        if len(ends := [end.strip() for end in re.split(separator, inside)]) == 2 and all(ends):
            return ends
    raise ProbtreeError("it does not have two ends")


def table_entries(text: str, names: list[str]) -> dict[str, str]:
    """`red: 0.3, blue: 0.7` by the distribution's own names, or a number for each name in order."""
    inside = " ".join(text.strip("{}[] ").split())[:_LONGEST]
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    before, *parts = re.split(rf"(?:^|[,;]) ?({longest_first}) ?[:=] ?", inside, flags=re.IGNORECASE)
    if parts and not before:
        known = {name.casefold(): name for name in names} | {name: name for name in names}
        found = [known.get(name) or known.get(name.casefold(), "") for name in parts[::2]]
        if len(set(found)) == len(found) and all(found):
            return dict(zip(found, parts[1::2], strict=True))
    for separator in (";", ", ", ",", " "):
        if ":" not in inside and len(numbers := inside.split(separator)) == len(names):
            return dict(zip(names, map(str.strip, numbers), strict=True))
    raise ProbtreeError("it does not give each outcome one probability")


def _tidied(text: str) -> str:
    text = _SUPERSCRIPT.sub(lambda small: f"^({unicodedata.normalize('NFKC', small[0])})", text)
    # Compatibility forms turn 2½ into 21⁄2, so fractions of one character are kept.
    text = "".join(c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text)
    text = " ".join(text.translate(_SIGNS).lower().split())
    text = re.sub(r"(\d) ([¼-¾⅐-⅞])", r"\1\2", text)
    for pattern, replacement in _REWRITES if len(text) < 1000 else ():
        text = pattern.sub(replacement, text)
    return text


def _ratio(first: str, word: str, second: str) -> Answer:
    top, bottom = _number(first), _number(second)
    if word == " of " and (top.power != 0 or top.value.denominator > 1):  # `60% of 2/3`
        return Answer(top.value * bottom.value)
    if not bottom.value:
        raise ProbtreeError("it divides by zero")
    value = divide(top.value, bottom.value)
    if top.value == 1 and _has_two_digits(bottom) and not re.fullmatch("10+", second):
        return bottom._replace(value=value, is_inverted=True)
    if top.power is not None and _has_two_digits(top) and re.fullmatch("10*", second):
        return Answer(value, top.power + 1 - len(second))  # `47 in 1000` is 0.047
    return Answer(value)


def _has_two_digits(answer: Answer) -> bool:
    """Short ratios such as 1:3 are meant exactly."""
    return answer.power is not None and answer.value >= Fraction(10) ** (answer.power + 1)


def _number(text: str) -> Answer:
    if literal := _LITERAL.fullmatch(text):
        digits = literal["digits"].replace(" ", "")
        if (literal["percent"] or literal["power"]) and _AMBIGUOUS.fullmatch(digits):
            text, digits = text.replace(",", "."), digits.replace(",", ".")
        value = _value(text)
        mark = max(digits.rfind("."), digits.rfind(","))
        places = len(digits) - mark - 1 if mark >= 0 and digits.count(digits[mark]) == 1 else 0
        return Answer(value, int(Decimal(literal["power"] or 0)) - places - 2 * bool(literal["percent"]))
    if re.fullmatch(r"[\d, ]+/[\d, ]+", text):
        text = _AMBIGUOUS.sub(r"\1\2", text)
    text = re.sub(r"(?<=[\d)%]) ?(?=\()|(?<=\)) ?(?=[\d.])", "*", _CHOOSE.sub(_chosen, text))
    return Answer(_value(text.replace(")%", ")/100")))


def _chosen(match: re.Match[str]) -> str:
    size, taken = (int(number) for number in match.groups() if number)
    if size > _MOST_CHOSEN:
        raise ProbtreeError(f"C(n, k) takes n up to {_MOST_CHOSEN:,}")
    return f"({exact_text(Fraction(comb(size, taken)))})"


def _value(text: str) -> Fraction:
    def refuse(_part: Quantity) -> Fraction:
        raise ProbtreeError("it is a query, not a number")

    with suppress(RecursionError):
        return Fraction(calculate(parse_quantity(text, NO_NAMES), refuse))
    raise ProbtreeError("it nests too deeply")
