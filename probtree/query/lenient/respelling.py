"""Students' signs, words and LaTeX, rewritten in the spellings that the grammar reads."""

import re
import unicodedata
from fractions import Fraction

from probtree.query.cursor import SUPERSCRIPTS
from probtree.query.literals import CURRENCY_SIGNS

_SIGNS = str.maketrans(
    "−–—‐‑×✕⋅∙•⁄∕∶’٫٪˙", "-----*****//:'.%\u0307", "\u200b\u200e\u200f\ufeff" + CURRENCY_SIGNS
)
SUPERSCRIPT = re.compile(f"([⁻⁺]?[{SUPERSCRIPTS}]+)")
_SMALL_CHOOSE = re.compile(f"(?<![\\d)])([{SUPERSCRIPTS}]+) ?([CP]) ?([₀-₉]+)")
_RAISED_POINT = re.compile(
    r"(?:^(-?\d+)(?=·\d+ ?%?$)|(?<![\d.,/])(0))·(?=\d)"
)  # 0·457, as British books print it
_CURRENCY_AS_POINT = re.compile(r"(?<=\d) ?[€£$] ?(?=\d)")  # 2€25
_MARK = "[\u0304\u0305\u0307]"  # a dot or a bar over a recurring digit
_MARKED = re.compile(rf"(\d{{1,30}})[.,](\d{{0,100}})(\d{_MARK}(?:(?:\d{_MARK}?){{0,100}}\d{_MARK})?)")
_PERIOD_IN_BRACKETS = re.compile(r"(-?)(\d{1,30})[.,](\d{0,100})\((\d{1,100})\)( ?%)?")
_PERIOD_IN_WORDS = re.compile(
    r"(-?)(\d{0,30})[.,](\d{1,12})(?:\.{3})?( ?%)? ?\(?(?:r|rec\.?|rec+ur+ing|repeat(?:ing|ed)|periodi\w+)\)?( ?%)?"
)

# Each pattern is tried only on text that holds the sign before it.
_REWRITES = [
    ("ent", r" ?(?:per ?cento?|pro[cz]ent|pour ?cent|por ciento)", "%"),
    (" v", r"(?<=\d) v[oa]n (?=\d)", " out of "),
    (" su", r"(?<=\d) sur? (?=\d)", " out of "),
    (" de ", r"(?<=\d) de (?:cada )?(?=\d)", " out of "),
    ("chance", r"(?<=\d) chances? (?:in|out of|sur) ", " in "),
    ("\\", r"\\(?:left|right|[,;! ])", ""),
    ("\\", r"\\times|\\cdot", "*"),
    ("\\", r"\\div", "÷"),
    ("\\", r"\\sqrt", "√"),
    ("\\", r"\\%", "%"),
    ("{,}", r"\{,\}", ","),
    ("\\", r"\\dot ?\{?(\d)\}?", "\\1\u0307"),
    ("\\", r"\\(?:overline|bar) ?\{(\d+)\}$", r"(\1)"),
    ("^{", r"\^\{(-?\d+)\}", r"^(\1)"),
    ("binom", r"\\[dt]?binom ?\{(\d+)\} ?\{(\d+)\}", r"ncr(\1;\2)"),
    ("frac", r"(?<![\d.,^/])(\d+) ?\\[dt]?frac ?\{(\d\d?)\} ?\{(\d+)\}", r"\1 \2/\3"),
    ("frac", r"\\[dt]?frac ?\{([^{}]*)\} ?\{([^{}]*)\}", r"((\1)/(\2))"),
    ("frac", r"\\[dt]?frac ?\{([^{}]*)\} ?\{([^{}]*)\}", r"((\1)/(\2))"),  # one within another
    ("x", r"(?<=[\d)\]%!¼-¾⅐-⅞]) ?x ?(?=[\d(\[.√¼-¾⅐-⅞]|n?cr?\()", "*"),
    ("÷", r" ?÷ ?", " / "),
    ("c", r"(?<![\d.])(\d+) ?(?:c|ncr|choose) ?(\d+)", r"ncr(\1;\2)"),
    ("p", r"(?<![\d.])(\d+) ?(?:p|npr) ?(\d+)", r"npr(\1;\2)"),
    (",", r"(\b(?:c|n[cp]r|choose|binom) ?\( ?\d+),", r"\1;"),
    (",", r"^(-?),(?=\d)", r"\g<1>0,"),
    ("%", r"^(-?)% ?([\d.,]+)$", r"\1\2%"),  # as in Turkish
    (" /", r"^(-?\d+ \d\d?) ?/ ?(?=\d+%?$)", r"\1/"),
    ("^", r"^([^%*/+^]*\d) ?\* ?10 ?\^ ?(?:\(([-+]?\d+)\)|([-+]?\d+))( ?%)?$", r"\1e\2\3\4"),
    # Slips of the keyboard that can mean nothing else.
    ("\\", r"^(\d+)\\(?=\d+$)", r"\1/"),
    ("o", r"^o(?=[.,]\d)", "0"),
    ("0", r"^0(?:'|\. )(?=\d+$)", "0."),
]


def plain_signs(text: str) -> str:
    """The text in lower case, with one kind of space and of each sign, and no currency."""
    text = _CURRENCY_AS_POINT.sub(".", text)
    if not text.isascii():
        text = _SMALL_CHOOSE.sub(lambda small: unicodedata.normalize("NFKC", small[0]), text.strip())
        text = _RAISED_POINT.sub(r"\1\2.", text.translate(_SIGNS)).replace("·", "*")
        text = SUPERSCRIPT.sub(lambda small: f"^({unicodedata.normalize('NFKC', small[0])})", text)
        # Compatibility forms turn 2½ into 21⁄2, so fractions of one character are kept.
        text = "".join(
            c if "¼" <= c <= "¾" or "⅐" <= c <= "⅞" else unicodedata.normalize("NFKC", c) for c in text
        )
        text = text.translate(_SIGNS)
    return " ".join(text.replace("$", "").lower().split())


def respelt(text: str) -> str:
    """Text with plain signs, in the grammar's spellings."""
    for sign, pattern, replacement in _REWRITES:
        if sign in text:
            text = re.sub(pattern, replacement, text)
    return text if text.isascii() else _MARKED.sub(_marked_as_fraction, text)


def recurring_values(text: str) -> list[Fraction]:
    """What `0.1(3)` or `0.13 recurring` may mean. Words do not say how many of the digits recur."""
    if match := _PERIOD_IN_BRACKETS.fullmatch(text):
        sign, whole, fixed, period, percent = match.groups()
        values = [_recurring(whole, fixed, period)]
    elif match := _PERIOD_IN_WORDS.fullmatch(text):
        sign, whole, digits = match.group(1, 2, 3)
        percent = match[4] or match[5]
        values = [_recurring(whole, digits[:cut], digits[cut:]) for cut in reversed(range(len(digits)))]
    else:
        return []
    return [(-value if sign else value) / (100 if percent else 1) for value in dict.fromkeys(values)]


def _marked_as_fraction(match: re.Match[str]) -> str:
    return f"({_recurring(match[1], match[2], re.sub(_MARK, '', match[3]))} + 0)"


def _recurring(whole: str, fixed: str, period: str) -> Fraction:
    recurring = Fraction(int(period), 10 ** len(period) - 1)
    return (int(whole + fixed or 0) + recurring) / Fraction(10) ** len(fixed)
