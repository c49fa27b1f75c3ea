"""The one list of the complement's spellings, for queries, files and students' trees."""

import re
import unicodedata

NOT_SIGNS = "¬~!∼"
NOT_WORDS = ("not", "non", "nicht")
NOT_PREFIXES = (*NOT_WORDS, *NOT_SIGNS)
NOT_SUFFIXES = ("'", "’", "′", "ᶜ", "∁", "^c", "^{c}", "^∁", "\u0304", "\u0305")

_BARS = re.compile("[\u0304\u0305]")
_SPELLINGS = (
    rf"(?:(?:{'|'.join(NOT_WORDS)})\b(?![-'’])|[{NOT_SIGNS}]|\\neg\b|\\lnot\b) ?(.+)",
    r"\\(?:bar|overline) ?\{(.+)\}",
    r"\\(?:bar|overline) (.+)",
    rf"(.*\D|.*[^\W\d].*)(?:{'|'.join(map(re.escape, NOT_SUFFIXES))})",  # 6' is a length
)
_STRICT = re.compile("|".join(_SPELLINGS), re.IGNORECASE)
_LENIENT = re.compile("|".join((*_SPELLINGS, r"no[nt]?[ _-](.+)")), re.IGNORECASE)


def complemented(name: str, lenient: bool = False) -> str | None:
    """What the name is the complement of: `A` for `not A`, `A'` or `Ā`, and if lenient also for `no A`."""
    text = name.strip()
    if len(text) > 2 and text[0] == text[-1] == "$":
        text = text[1:-1]
    if not text.isascii():
        marked = unicodedata.normalize("NFD", text)
        unbarred, bars = _BARS.subn("", marked)
        if bars and bars == len(
            letters := unicodedata.normalize("NFC", unbarred)
        ):  # a bar over every letter, unlike in "Tōkyō"
            return letters
    if (match := (_LENIENT if lenient else _STRICT).fullmatch(text)) is None:
        return None
    inner = next(filter(None, match.groups())).strip()
    return inner[1:-1] if re.fullmatch(r"\([^()]+\)", inner) else inner


def with_not_sign(name: str, lenient: bool = False) -> str:
    """`¬A` for any spelling of the complement of A. Other names stay as they are."""
    opposite = complemented(name, lenient)
    return f"¬{opposite}" if opposite else name
