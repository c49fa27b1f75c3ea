"""Answers as students type them: one number, with the digits that it was given to."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import comb
from typing import NamedTuple

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import calculate
from probtree.model.expressions import Quantity
from probtree.numbers import exact_text
from probtree.query.literals import CURRENCY_SIGNS
from probtree.query.parser import NO_NAMES, parse_quantity

LONGEST = 100_000  # characters
_LONGEST_FORMULA = 1000
_MOST_CHOSEN = 10_000

# Nearly every answer of a class has one of these forms, which need no grammar.
_DECIMAL = re.compile(
    r"(-?(?=\.?\d)\d{0,20})(?:(?:\.|(?<=^0),|,(?!\d{3}$))(\d{1,30}))?(?:[eE]([-+]?\d{1,3}))? ?(%)?", re.ASCII
)
_FRACTION = re.compile(r"(-?\d{1,30}) ?/ ?([1-9]\d{0,29})", re.ASCII)
_WORD = re.compile("[a-z]{2}")
_FUNCTION = re.compile("sqrt|choose|binom|abs|min|max| in | out of ")

_SIGNS = str.maketrans("−–—‐‑·⋅∙÷⁄∕∶’٫", "-----***///:'.", "\u200b\u200e\u200f\ufeff" + CURRENCY_SIGNS)
_SUPERSCRIPT = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_HEDGE = re.compile(r"(?:[~'\"“„ ]|about |approx(?:imately|\.)?|around |roughly |ca?\. ?|circa )*")
_RAISED_POINT = re.compile(r"^(\d+)·(?=\d+ ?%?$)")  # 0·457, as British books print it
_PRECISION = re.compile(
    r"(?<=[\d%]),? ?\(?(?:to )?(?<![\d.])\d\d? ?(?:s\.? ?f|d\.? ?p|sig\w*\.? (?:fig|dig)\w*|decimal places?|decimals)\.?\)?$"
)
_RESTATED = re.compile(r"([^()]+?)(?: \((?:or )?([^()]+)\)|,? or ([^()]+))")
_REWRITES: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    # Each pattern is compiled and tried only on text that holds the sign before it.
    ("ent", r" ?(?:per ?cento?|pro[cz]ent|pour ?cent|por ciento)", "%"),
    (" v", r"(?<=\d) v[oa]n (?=\d)", " out of "),
    (" su", r"(?<=\d) sur? (?=\d)", " out of "),
    ("\\%", r"\\%", "%"),
    ("‰", r" ?‰", "e-3"),
    ("frac", r"\\[dt]?frac ?\{([^{}]*)\} ?\{([^{}]*)\}", r"((\1)/(\2))"),
    ("\\", r"\\times|\\cdot", "*"),
    ("x", r"(?<=[\d)%]) ?x ?(?=[\d(.])", "*"),
    ("{", r"\^\{(-?\d+)\}", r"^(\1)"),
    ("√", r"√ ?([\d.]+|(?=\())", lambda root: f"sqrt({root[1]})" if root[1] else "sqrt"),
    ("'", r"(?<=\d)'(?=\d{3})", ""),
    ("/", r"^(-?)(\d+) (\d{1,2} ?/ ?\d+)(%?)$", r"\1(\2+\3)\4"),
    ("^", r"^([^%*/+^]*\d) ?\* ?10 ?\^ ?\(?([-+]?\d+)\)?( ?%)?$", r"\1e\2\3"),
    ("against", r"^(.+?)(?: ?: ?| to )(.+) against$", r"\2:\1"),
    ("one ", r"^one (?=in |out of )", "1 "),
]
_REWRITE_SIGN = re.compile("|".join(re.escape(sign) for sign, _, _ in _REWRITES))
_CHOOSE = re.compile(r"(?:\bc|binom) ?\((\d{1,9}) ?[,;] ?(\d{1,9})\)|\b(\d{1,9}) ?(?:c|choose) ?(\d{1,9})")
_RECURRING = re.compile(r"(\d{1,30})[.,](\d{0,100})\((\d{1,100})\)")
_ELLIPSIS = re.compile(r"(?<=\d)\.{3}(?= ?%?$)")
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])"
_DATE = re.compile(rf"\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]20\d\d\b|\d\d?[-. ]+{_MONTH}$|{_MONTH}[-. ]+\d")
_RATIO = re.compile(r"(.+?)( ?: ?| to | in | out of | of )(.+)")
_LITERAL = re.compile(r"[-+]?(?P<digits>[\d., ]*\d)(?:e(?P<power>[-+]?\d+))? ?(?P<percent>%)?")
_AMBIGUOUS = re.compile(r"(?<![\d.,])([1-9]\d{0,2}),(\d{3})(?![\d.,])")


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


def final_part(text: str) -> str:
    """What a chain such as `6/110 = 3/55 ≈ 0.055` ends in."""
    return text.rpartition("=")[2].rpartition("≈")[2].strip()


def read_answer(text: str) -> Answer:
    """Any spelling of one number, or arithmetic on numbers."""
    if answer := _plain(text):
        return answer
    if len(text) > LONGEST:
        raise ProbtreeError(f"an answer may have at most {LONGEST:,} characters")
    tidy = _tidied(final_part(text))
    if answer := _sum_of_products(tidy) if "*" in tidy or "+" in tidy[1:] else _plain(tidy):
        return answer
    if not any(map(str.isnumeric, tidy)):
        raise ProbtreeError("it holds no number")
    if tidy[-1] in ")fps" and len(tidy) < _LONGEST_FORMULA and (note := _PRECISION.search(tidy)):
        return read_answer(tidy[: note.start()])
    if ("(" in tidy or " or " in tidy) and len(tidy) < _LONGEST_FORMULA and (answer := _restated(tidy)):
        return answer
    if _DATE.match(tidy):
        raise ProbtreeError("it is a date, which a spreadsheet may have made of a fraction")
    if recurring := _RECURRING.fullmatch(tidy):
        whole, fixed, period = recurring.groups()
        repeated = Fraction(int(period), 10 ** len(period) - 1)
        return Answer((int(whole + fixed) + repeated) / 10 ** len(fixed))
    if ratio := _RATIO.fullmatch(tidy):
        return _ratio(*map(_without_thousands, ratio.groups()))
    cut = _ELLIPSIS.sub("", tidy)
    return _number(cut) if cut == tidy else _number(cut)._replace(goes_on=True)


def _plain(text: str) -> Answer | None:
    if decimal := _DECIMAL.fullmatch(text):
        whole, decimals, exponent, percent = decimal.groups("")
        digits, power = int(whole + decimals), int(exponent or 0) - len(decimals) - 2 * len(percent)
        return Answer(Fraction(digits, 10**-power) if power < 0 else Fraction(digits * 10**power), power)
    fraction = _FRACTION.fullmatch(text)
    return Answer(Fraction(int(fraction[1]), int(fraction[2]))) if fraction else None


def _restated(text: str) -> Answer | None:
    """`16/35 (0.457)` or `0.457 or 45.7%`: one number in two spellings, of which the finer is judged."""
    spellings = [part for part in match.groups() if part] if (match := _RESTATED.fullmatch(text)) else []
    answers = [answer for part in set(spellings) if (answer := _plain(part.lstrip("~ ")))]
    if len(answers) < 2:
        return None
    fine, coarse = sorted(answers, key=lambda answer: (answer.power is not None, answer.power or 0))
    gap = 2 * abs(fine.value - coarse.value)
    is_same = not gap or (
        coarse.power is not None and gap <= min(Fraction(10) ** coarse.power, abs(fine.value) / 5)
    )
    return fine if is_same else None


def _without_thousands(text: str) -> str:
    return _AMBIGUOUS.sub(r"\1\2", text) if "," in text else text


def comma_readings(text: str) -> list[str]:
    """`2,097` with its comma as a decimal point and between thousands; nothing if no comma is in doubt."""
    return [_AMBIGUOUS.sub(form, text) for form in (r"\1.\2", r"\1\2")] if _AMBIGUOUS.search(text) else []


def _tidied(text: str) -> str:
    text = text.replace("×", "*")  # the commonest sign, which spares most answers the slower steps
    if not text.isascii():
        text = _RAISED_POINT.sub(r"\1.", text).translate(_SIGNS)
    if not text.isascii():
        text = _SUPERSCRIPT.sub(lambda small: f"^({unicodedata.normalize('NFKC', small[0])})", text)
        # Compatibility forms turn 2½ into 21⁄2, so fractions of one character are kept.
        text = "".join(
            c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text
        )
        text = re.sub(r"(\d) ([¼-¾⅐-⅞])", r"\1\2", text.translate(_SIGNS))
    text = " ".join(text.replace("$", "").lower().split()).rstrip("'\"”“")
    text = _HEDGE.sub("", text if text.endswith("..") else text.removesuffix("."), count=1)
    if text.startswith(",") and text[1:2].isdecimal():
        text = f"0{text}"
    for sign, pattern, replacement in (
        _REWRITES if len(text) < _LONGEST_FORMULA and _REWRITE_SIGN.search(text) else ()
    ):
        if sign in text:
            text = re.sub(pattern, replacement, text)
    return text


def _ratio(first: str, word: str, second: str) -> Answer:
    top, bottom = _number(first), _number(second)
    if word == " of " and (top.power != 0 or top.value.denominator > 1):  # `60% of 2/3`
        return Answer(top.value * bottom.value)
    if not bottom.value:
        raise ProbtreeError("it divides by zero")
    value = top.value / bottom.value
    is_odds = word.strip() in (":", "to")
    if second.rstrip("0") == "1":
        if top.power is not None and (_has_two_digits(top) or (is_odds and second == "1")):
            return Answer(value, top.power + 1 - len(second))  # `47 in 1000` is 0.047
    elif top.value == 1 and (_has_two_digits(bottom) or is_odds):
        return bottom._replace(value=value, is_inverted=True)
    return Answer(value)


def _has_two_digits(answer: Answer) -> bool:
    """Short frequencies such as 1 in 3 are meant exactly."""
    if answer.power is None:
        return False
    top, bottom = answer.value.as_integer_ratio()
    return bool(top * 10 ** max(0, -answer.power) >= bottom * 10 ** max(1, answer.power + 1))


def _number(text: str) -> Answer:
    if answer := _plain(text):
        return answer
    if _WORD.search(_FUNCTION.sub("", text)):
        raise ProbtreeError("it is not a number")
    if literal := _LITERAL.fullmatch(text):
        digits = literal["digits"].replace(" ", "")
        if (literal["percent"] or literal["power"]) and _AMBIGUOUS.fullmatch(digits):
            text, digits = text.replace(",", "."), digits.replace(",", ".")
        value = _value(text)
        mark = max(digits.rfind("."), digits.rfind(","))
        places = len(digits) - mark - 1 if mark >= 0 and digits.count(digits[mark]) == 1 else 0
        return Answer(value, int(Decimal(literal["power"] or 0)) - places - 2 * bool(literal["percent"]))
    if re.fullmatch(r"[\d, ]+/[\d, ]+", text):
        return Answer(_value(_without_thousands(text)))
    if len(text) > _LONGEST_FORMULA:
        raise ProbtreeError(f"a formula may have at most {_LONGEST_FORMULA:,} characters")
    text = re.sub(r"(?<=[\d)%]) ?(?=\()|(?<=\)) ?(?=[\d.])", "*", _CHOOSE.sub(_chosen, text))
    return Answer(_value(text.replace(")%", ")/100")))


def _sum_of_products(text: str) -> Answer | None:
    """Paths written out, as in 0.6*2/3 + 0.4*0.375, without the cost of the grammar."""
    if len(text) > _LONGEST_FORMULA:
        return None
    top, bottom = 0, 1
    for term in text.split("+"):
        term_top = term_bottom = 1
        for factor in term.split("*"):
            if not (answer := _plain(factor.strip())):
                return None
            above, below = answer.value.as_integer_ratio()
            term_top, term_bottom = term_top * above, term_bottom * below
        top, bottom = top * term_bottom + term_top * bottom, bottom * term_bottom
    return Answer(Fraction(top, bottom))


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
