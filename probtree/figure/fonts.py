"""The shipped fonts: which of them draws a character, and how wide a string is in it."""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import uharfbuzz

from probtree.figure.scene import MAIN_FONT, SYMBOL_FONT, SYSTEM_FONT

FOLDER = Path(__file__).parent.parent / "fonts"
_MAIN_STYLES = {(False, False): "Regular", (True, False): "Bold", (False, True): "Italic"}
_UNITS = 2048  # to the em, in both families


@cache
def load(path: Path, index: int = 0) -> uharfbuzz.Font:
    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(path)), index))


@cache
def _shipped(family: str, bold: bool, italic: bool) -> uharfbuzz.Font:
    if family == SYMBOL_FONT:
        return load(FOLDER / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"))
    return load(FOLDER / f"LiberationSans-{_MAIN_STYLES.get((bold, italic), 'BoldItalic')}.ttf")


@cache
def family_of(character: str, bold: bool) -> str:
    """The first font that has this character."""
    if character == "∩":  # the main font's is smaller than the other's ∪
        return SYMBOL_FONT
    for family in (MAIN_FONT, SYMBOL_FONT):
        if _shipped(family, bold, False).get_nominal_glyph(ord(character)):
            return family
    return SYSTEM_FONT


@lru_cache(maxsize=16384)
def advance(text: str, family: str, bold: bool, italic: bool) -> float:
    """The width in ems. The reader's own fonts are unknown here, so their share is a generous estimate."""
    if family == SYSTEM_FONT:
        return sum(map(_estimate, text))
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(_shipped(family, bold, italic), buffer)
    return float(sum(glyph.x_advance for glyph in buffer.glyph_positions) / _UNITS)


def _estimate(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0.0
    if category == "So":  # emoji
        return 1.3
    return 1.0 if unicodedata.east_asian_width(character) in "WF" else 0.85
