"""Every spelling of a single number, and the style that arithmetic on numbers keeps."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import MAX_EXPONENT, operate
from probtree.model.expressions import Arithmetic, Operator, Quantity, Summary
from probtree.numbers import Number, Style, common_style

MINUS_SIGNS = "-−–"
CURRENCY_SIGNS = "$£€¥₹"
ONE, MINUS_ONE = Number(Fraction(1)), Number(Fraction(-1))

_MOST_DIGITS = 300_000
_LITERAL = re.compile(
    r"(?P<digits>[1-9]\d{0,2}(?:\s\d{3})+(?!\d)(?:[.,]\d+)?|\d*(?:[.,]\d+)+|\d+)"
    r"(?:[eE](?P<power>[-+−]?\d+))?(?P<percent>\s*%)?"
)
# What may follow a whole number: 1½, 33 1/3%, 1/2% and the raised point of 0·6.
_SEQUEL = r"(?: ?(?P<sign>[¼-¾⅐-⅞])| (?P<typed>\d\d?/[1-9]\d?)\b|/(?P<over>[1-9]\d{0,8})(?=%)|·(?P<raised>\d{1,99}))(?P<percent>\s*%)?"


def scan_number(text: str, start: int, comma_is_decimal: bool = True) -> tuple[Number, int] | None:
    """The number at `start` and where it ends."""
    if text[start : start + 1] == ",":
        return None
    stop = text.find(",", start) if not comma_is_decimal else -1
    match = _LITERAL.match(text, start, stop if stop >= 0 else len(text))
    end = match.end() if match else start
    ahead = text[end : end + 2]
    may_go_on = ahead.lstrip(" ·")[:1].isnumeric() or (ahead[:1] == "/" and "%" in text[end : end + 12])
    is_whole = not match or (match[0].isdecimal() and text[start - 1 : start] != "/")
    if (
        may_go_on
        and is_whole
        and (sequel := re.compile(_SEQUEL).match(text, end))
        and (match or sequel["sign"])
    ):
        return _with_sequel(match[0] if match else "0", sequel), sequel.end()
    return (_literal(match), end) if match else None


def _with_sequel(whole: str, sequel: re.Match[str]) -> Number:
    value = Fraction(Decimal(whole))
    style: Style = "fraction"
    if sequel["over"]:
        value /= int(sequel["over"])
    elif not sequel["raised"]:
        top, bottom = re.split("[/⁄]", unicodedata.normalize("NFKC", sequel["sign"] or sequel["typed"]))
        value += Fraction(int(top), int(bottom))
    elif value == 0:
        value, style = Fraction(Decimal(f"0.{sequel['raised']}")), "decimal"
    else:
        raise ProbtreeError(
            f"'{whole}·{sequel['raised']}' is ambiguous: the dot may be a decimal point or mean times",
            hint=f"write {whole}.{sequel['raised']} or {whole} * {sequel['raised']}",
        )
    return Number(value / 100, "percent") if sequel["percent"] else Number(value, style)


def refuse_thousands_point(text: str) -> None:
    """Where a count is expected, `10.000` more likely means ten thousand than ten."""
    if text[-4:-3] == "." and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise _ambiguous(text, "point")


def _ambiguous(digits: str, mark: str) -> ProbtreeError:
    whole, fraction = digits[:-4], digits[-3:]
    small = whole if fraction == "000" else f"{whole}.{fraction}" + "0" * (mark == "point")
    return ProbtreeError(
        f"'{digits}' is ambiguous: the {mark} may mark thousands or decimals",
        hint=f"write {whole}{fraction} or {small}",
    )


def _literal(match: re.Match[str]) -> Number:
    digits = _with_point("".join(match["digits"].split()))
    if len(digits) > _MOST_DIGITS:
        raise ProbtreeError(f"a number may have at most {_MOST_DIGITS:,} digits")
    value = Fraction(*Decimal(digits).as_integer_ratio())
    typed: str | None = digits
    if match["power"]:
        exponent = Decimal(match["power"].replace("−", "-"))
        if exponent.copy_abs() > MAX_EXPONENT:
            raise ProbtreeError(
                f"an exponent may be at most {MAX_EXPONENT:,}", hint="use a less extreme number"
            )
        value, typed = value * Fraction(10) ** int(exponent), None
    if match["percent"]:
        return Number(value / 100, "percent", typed and f"{typed}%")
    return Number(value, "decimal" if "." in digits or value.denominator > 1 else "whole", typed)


def _with_point(digits: str) -> str:
    """The digits with a decimal point and no marks between thousands."""
    marks = digits.count(",") + digits.count(".")
    if marks == 1 and "," in digits:
        whole, fraction = digits.split(",")
        if len(fraction) == 3 and len(whole) <= 3 and not whole.startswith("0"):
            raise _ambiguous(digits, "comma")
        return f"{whole}.{fraction}"
    if marks < 2:
        return digits
    for thousands, point in (",.", ".,"):
        if re.fullmatch(rf"[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{point}]\d+)?", digits):
            return digits.replace(thousands, "").replace(point, ".")
    raise ProbtreeError(f"'{digits}' is not a number", hint="put a space after a comma that parts two things")


def read_outcome(name: str) -> Fraction | None:
    """The value of an outcome that reads as a number: `6`, `-1.5`, `1/2`, `20%`, `$5`."""
    if name[:1].isalpha():
        return None
    text = name.strip(CURRENCY_SIGNS + " ")
    sign = -1 if text[:1] and text[0] in MINUS_SIGNS else 1
    text = (text[1:] if sign < 0 else text.removeprefix("+")).lstrip(CURRENCY_SIGNS)
    values = []
    for part in [text] if text.endswith("%") else text.split("/", 1):
        try:
            found = scan_number(part.strip(), 0)
        except ProbtreeError:
            return None
        if found is None or found[1] < len(part.strip()):
            return None
        values.append(found[0].value)
    if len(values) == 1:
        return sign * values[0]
    return sign * values[0] / values[1] if values[1] else None


def combined(op: Operator, *parts: Quantity) -> Quantity:
    """The operation, worked out at once where its parts are numbers and its result is rational."""
    numbers = [part for part in parts if isinstance(part, Number)]
    if (
        op == "^" and isinstance(base := parts[0], Summary) and base.op == "SD" and numbers
    ):  # SD(X)^2 is exact
        return Arithmetic(op, (replace(base, op="Var"), Number(numbers[0].value / 2)))
    if len(numbers) < len(parts):
        return Arithmetic(op, parts)
    value = operate(op, [number.value for number in numbers])
    if isinstance(value, float):
        return Arithmetic(op, parts)
    style: Style = common_style(number.style for number in (numbers[:1] if op == "^" else numbers))
    if op == "/" and style == "whole" and numbers[1].value.denominator == 1 and numbers[1].value > 0:
        return Number(value, "fraction", over=int(numbers[1].value) * numbers[0].denominator)
    return Number(value, "fraction" if style == "whole" and value.denominator > 1 else style)
