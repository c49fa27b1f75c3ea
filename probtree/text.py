"""Users' text as it is quoted back to them, and as it is parted outside its brackets."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

_QUOTED_LENGTH = 40


def shortened(text: str, most: int = _QUOTED_LENGTH) -> str:
    """The text on one line, short enough to quote, and with nothing that steers a terminal."""
    return printable(text if len(text) <= most else f"{text[: most - 1]}…")


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def outside_brackets(text: str, signs: str) -> Iterator[int]:
    """Where any of the signs stands outside every bracket."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0 and character in signs:
            yield index


def parted(text: str) -> list[str]:
    """The text between commas that stand outside brackets."""
    return [
        text[start + 1 : end].strip()
        for start, end in pairwise([-1, *outside_brackets(text, ","), len(text)])
    ]


def mentions(text: str, name: str, is_prose: bool = False) -> bool:
    """Whether the text has the name. A formula may have it in any letter case, and as in `2p(1 - p)` or `Day_k`."""
    name = re.escape(name)
    in_formula = rf"(?<![^\W\d_])(?:(?i:{name})(?![\w(])|{name}\()"
    return bool(re.search(rf"(?<![\w'’]){name}(?![\w(])" if is_prose else in_formula, text))


def columns(text: str) -> int:
    """How many a terminal gives it."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))
