"""Numbers and arithmetic as students type them: the same scanner and grammar, with more spellings."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from math import log10
from typing import Literal, NamedTuple, NoReturn

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import calculate
from probtree.model.expressions import Operator, Quantity
from probtree.numbers import Number, magnitude
from probtree.query.arithmetic import FUNCTIONS, ArithmeticGrammar
from probtree.query.lenient.respelling import plain_signs, recurring_values, respelt
from probtree.query.literals import ScannedNumber, scan_number
from probtree.query.terms import BRACKETS, FREQUENCY, NUMERAL, Term

LONGEST_NUMBER = 100_000  # characters
LONGEST_FORMULA = 1000
_MOST_DIGITS = 35_000  # of a formula's value

Form = Literal["decimal", "percent", "fraction", "frequency", "odds", "formula"]

_ODDS = ":"
_DOUBTFUL_COMMA = re.compile(r"(?<![\d.,])([1-9]\d{0,2}),(\d{3})(?![.,]?\d)")
_DOUBTFUL_POINT = re.compile(r"(?<![\d.,])([1-9]\d{0,2})\.(\d{3})(?![.,]?\d)")
_QUOTIENT = re.compile(r"(\d+) ?(/| out of | in ) ?(0*[1-9]\d*)")
_SHORT_DECIMAL = re.compile(r"([0-9]{1,20})(?:\.([0-9]{1,20}))?(%?)")
_TIGHT_SLASH = re.compile(r"/\d")
_ELLIPSIS = re.compile(r"(?<=\d)\.{3,}(?= ?%?$)")
_FRACTION_OF_WHOLES = re.compile(r"-?[\d., ]+(?:/| in | out of | of | over )[\d., ]+")


class Reading(NamedTuple):
    """A number as it was given. Only one with a `power` can be a rounding: its last digit is worth 10^power."""

    value: Fraction
    form: Form = "formula"
    power: int | None = None
    digits: int | None = None  # significant digits
    places: int | None = None  # digits after the point, as typed: 1 for 13.3%
    is_reduced: bool = True  # false for 12/90
    is_inverted: bool = False  # `1 in 21` and `1:20` round the reciprocal
    goes_on: bool = False  # `0.666…` says that digits were cut off


def read_number(text: str) -> tuple[Reading, ...]:
    """The plausible readings of a number, ratio or formula. `2,097` and `0.13 recurring` have several."""
    if len(text) > LONGEST_NUMBER:
        raise ProbtreeError(f"an answer may have at most {LONGEST_NUMBER:,} characters")
    if reading := _plain(text):
        return (reading,)
    typed, text = text, plain_signs(text)
    if text != typed and (reading := _plain(text)):
        return (reading,)
    if len(text) > LONGEST_FORMULA:
        raise ProbtreeError(f"a formula may have at most {LONGEST_FORMULA:,} characters")
    if not any(map(str.isnumeric, text)):
        raise ProbtreeError("it holds no number")
    text = respelt(text)
    if values := recurring_values(text):
        return tuple(map(Reading, values))
    text, goes_on = _ELLIPSIS.subn("", text)
    readings = tuple(dict.fromkeys(_plain(each) or _parsed(each) for each in _spellings(text)))
    return tuple(reading._replace(goes_on=True) for reading in readings) if goes_on else readings


def _spellings(text: str) -> list[str]:
    """The text with its doubtful marks as decimal marks, and as marks between thousands."""
    is_ratio = _FRACTION_OF_WHOLES.fullmatch(text)
    if _DOUBTFUL_COMMA.search(text):
        decimal, thousands = _DOUBTFUL_COMMA.sub(r"\1.\2", text), _DOUBTFUL_COMMA.sub(r"\1\2", text)
        if is_ratio or _ODDS in text or " to " in text:
            return [thousands]
        is_scaled = re.fullmatch(r"-?[\d,]+(?:e[-+]?\d+| ?%)+", text)
        return [decimal] if is_scaled else [_unmistakable(decimal), thousands]
    if ("/" in text or is_ratio) and _DOUBTFUL_POINT.search(text):
        thousands = _DOUBTFUL_POINT.sub(r"\1\2", text)
        may_be_count = "." not in thousands if is_ratio else re.search(r"/ ?\d+\.\d00\b", text)
        return [_unmistakable(text), thousands] if may_be_count else [_unmistakable(text)]
    return [text]


def _unmistakable(text: str) -> str:
    """In a quotient, 1.125 as 1.1250, which cannot be a number of thousands."""
    return text if _plain(text) else _DOUBTFUL_POINT.sub(r"\g<0>0", text)


def _plain(text: str) -> Reading | None:
    """Nearly every answer is a decimal, a fraction or a frequency, which needs no grammar."""
    if short := _SHORT_DECIMAL.fullmatch(text):  # most of a class's answers, in whole-number arithmetic
        whole, decimals, percent = short.groups("")
        digits, power = (whole + decimals).lstrip("0"), -len(decimals) - (2 if percent else 0)
        value = Fraction(int(digits or 0), 10**-power)
        return Reading(value, "percent" if percent else "decimal", power, len(digits), len(decimals))
    if text.startswith("-") and not text.startswith("--"):
        return (size := _plain(text[1:])) and size._replace(value=-size.value)
    if (parts := _QUOTIENT.fullmatch(text)) and (top := _plain(parts[1])) and (bottom := _plain(parts[3])):
        return _of_quotient(top, bottom, "fraction" if parts[2] == "/" else "frequency")
    with suppress(ProbtreeError):
        if "*" not in text and (numeral := scan_number(text, 0)) and numeral.end == len(text):
            return _of_numeral(numeral, text)
    return None


def _of_numeral(numeral: ScannedNumber, text: str) -> Reading:
    value, power = numeral.number.value, numeral.power
    is_percent = numeral.number.style == "percent"
    if power is None:
        typed = re.search(r"(\d{1,9})/(\d{1,9})%?$", text)
        is_reduced = not typed or Fraction(typed[0].rstrip("%")).denominator == int(typed[2])
        return Reading(value, "percent" if is_percent else "fraction", is_reduced=is_reduced)
    digits = magnitude(value) - power + 1 if value else 0
    return Reading(value, "percent" if is_percent else "decimal", power, digits, numeral.places)


def _parsed(text: str) -> Reading:
    grammar = LenientGrammar(text)
    term = grammar.ratio()
    if not grammar.at_end:
        raise grammar.error("it is not a number")
    value = Fraction(calculate(grammar.quantity(term), no_value))
    if log10(max(abs(value.numerator), value.denominator)) > _MOST_DIGITS:
        raise ProbtreeError(f"a formula's value may have at most {_MOST_DIGITS:,} digits")
    while term.op in (BRACKETS, "sign"):
        term = term.parts[0]
    if term.op == NUMERAL:
        return _of_numeral(grammar.numerals[0], term.text)._replace(value=value)
    form: Form = "odds" if term.op == _ODDS else "formula"
    if term.op in ("/", FREQUENCY, _ODDS):
        top, bottom = (_plain(part.bare_text) for part in term.parts)
        if top and bottom and term.op != _ODDS:
            form = "fraction" if term.op == "/" or " over " in term.text else "frequency"
        if top and bottom:
            return _of_quotient(top, bottom, form)._replace(value=value)
    return Reading(value, form)


def _of_quotient(top: Reading, bottom: Reading, form: Form) -> Reading:
    """`47 in 1000`, `1 in 21` and `7:1` may be roundings. Fractions, and short frequencies such as 1 in 3, are exact."""
    value, is_odds = top.value / bottom.value, form == "odds"
    exact = Reading(value, form, is_reduced=bottom.value == value.denominator and top.value.denominator == 1)
    if form == "fraction":
        is_of_wholes = top.places == bottom.places == 0 and top.form == bottom.form == "decimal"
        return exact if is_of_wholes else Reading(value)
    scale = magnitude(bottom.value)
    if bottom.places == 0 and scale >= 0 and bottom.value == 10**scale:
        if top.power is not None and (_has_two_digits(top) or (is_odds and scale == 0)):
            return exact._replace(power=top.power - scale, digits=top.digits)
    elif top.value == 1 and (_has_two_digits(bottom) or is_odds):
        return exact._replace(power=bottom.power, digits=bottom.digits, is_inverted=True)
    return exact


def _has_two_digits(reading: Reading) -> bool:
    return (reading.digits or 0) >= 2


def no_value(part: Quantity) -> NoReturn:
    raise ProbtreeError("it is not a number")


class LenientGrammar(ArithmeticGrammar):
    """Adds odds, `x`, `of`, `over`, square brackets, and factors with no sign between them."""

    PRODUCTS: Mapping[str, Operator] = {"*": "*", "of": "*", "times": "*", "/": "/", "divided by": "/"}

    def ratio(self) -> Term:
        first = self.sum()
        if not self.take(_ODDS, "to"):
            return first
        second = self.sum()
        parts = (second, first) if self.take("against") else (first, second)
        return self.operation("/", *parts)._replace(op=_ODDS)

    def frequency_word(self, left: Term) -> str | None:
        is_whole = left.op == NUMERAL and left.text.replace(" ", "").isdecimal()
        return self.peek("in", "out of", "over") or (self.peek("of") if is_whole else None)

    def product_operator(self) -> Operator | None:
        return super().product_operator() or ("*" if self.has_unsigned_factor() else None)

    def has_unsigned_factor(self) -> bool:
        """`2(1/3)`, `(1/2)3`, `2!2!` and `2√3`, but not two numbers side by side."""
        follows_bracket = self.text[self.end_of_last - 1] in ")]!"
        starts_operand = self.text[self.at : self.at + 1] in tuple(".0123456789") or self.word() in FUNCTIONS
        return bool(self.peek("(", "[", "√")) or (follows_bracket and starts_operand)

    def divisor(self) -> Term:
        is_spaced = self.at > self.end_of_last
        term = self.signed()
        if is_spaced and term.text.isdecimal() and _TIGHT_SLASH.match(self.text, self.end_of_last):
            self.take("/")  # `0.3 / 1/2` divides by the fraction
            term = self.operation("/", term, self.signed())
        if self.has_unsigned_factor() and (is_spaced or not term.text.isdecimal()):  # 1/2(0.6) is plain
            raise self.error("it is ambiguous: brackets must show what it is divided by")
        return term

    def postfixed(self, term: Term) -> Term:
        term = super().postfixed(term)
        if term.op == BRACKETS and self.take("%"):
            return self.operation("/", term, self.term(Number(Fraction(100)), self.at))._replace(op="%")
        return term

    def operand(self) -> Term:
        return self.bracketed(self.sum) if self.peek("[", "{") else super().operand()
