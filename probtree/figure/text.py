"""Measuring, wrapping and placing text.

Strings here are markup: `$…$` is maths. Pass a user's label through `maths.fenced` before joining it to more.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from probtree.figure import fonts
from probtree.figure.maths import parse
from probtree.figure.scene import (
    LEADING,
    MAIN_FONT,
    MIDDLE,
    SCRIPT_SIZE,
    SYMBOL_FONT,
    Anchor,
    Role,
    Run,
    Text,
)

_COMMON = re.compile(r"[ -#%-~¬×≈…−]*")  # no maths, and all in the main font
_PIECES = re.compile(r"\n| +|[^ \n]+")


class Label(NamedTuple):
    """Measured text of one or more lines, not yet placed."""

    lines: tuple[tuple[Run, ...], ...]
    widths: tuple[float, ...]
    size: float
    bold: bool
    width: float
    height: float

    def at(
        self, x: float, y: float, colour: str, anchor: Anchor = "start", role: Role = "", owner: str = ""
    ) -> list[Text]:
        """An item for each line, with the label's vertical middle at `y`."""
        size = self.size
        baseline = y - self.height / 2 + size * (0.5 + MIDDLE)
        return [
            Text(
                x,
                baseline + i * size * LEADING,
                runs,
                size,
                self.widths[i],
                colour,
                anchor,
                self.bold,
                role,
                owner,
            )
            for i, runs in enumerate(self.lines)
            if runs
        ]


@lru_cache(maxsize=4096)
def measure(markup: str, size: float, bold: bool = False, italic: bool = False) -> Label:
    """The text on one line."""
    if markup and _COMMON.fullmatch(markup):
        width = fonts.advance(markup, MAIN_FONT, bold, italic) * size
        return Label(
            ((Run(markup, italic, "", False, MAIN_FONT, width),),), (width,), size, bold, width, size
        )
    runs = parse(markup.replace("\n", " "))
    return _label([[run._replace(italic=True) for run in runs] if italic else runs], size, bold)


@lru_cache(maxsize=4096)
def wrap(markup: str, size: float, width: float, bold: bool = False) -> Label:
    """The text in lines of even length, none wider than `width`. Only a word that is wider is cut."""
    if "\n" not in markup and (whole := measure(markup, size, bold)).width <= width:
        return whole
    words = [
        part for word in _words(parse(markup.strip()), size, bold) for part in _cut(word, width, size, bold)
    ]
    lines = _fill(words, width)
    for share in (0.6, 0.7, 0.8, 0.9):
        if len(narrower := _fill(words, width * share)) == len(lines):
            return _label(narrower, size, bold)
    return _label(lines, size, bold)


class _Word(NamedTuple):
    before: str  # the spaces or the line break that it follows
    runs: list[Run]
    gap: float
    width: float


def _words(runs: list[Run], size: float, bold: bool) -> list[_Word]:
    found: list[tuple[str, list[Run]]] = [("", [])]
    for run in runs:
        for piece in _PIECES.findall(run.text):
            if piece[0] in " \n":
                found.append((piece, []))
            else:
                found[-1][1].append(run._replace(text=piece))
    space = fonts.advance(" ", MAIN_FONT, bold, False) * size
    return [
        _Word(before, word, space * len(before), _label([word], size, bold).width) for before, word in found
    ]


def _cut(word: _Word, width: float, size: float, bold: bool) -> list[_Word]:
    """A word that is too wide, as single characters: some scripts put no spaces between words."""
    if word.width <= width:
        return [word]
    letters = [run._replace(text=letter) for run in word.runs for letter in run.text]
    parts = [_Word("", [letter], 0.0, _label([[letter]], size, bold).width) for letter in letters]
    return [parts[0]._replace(before=word.before, gap=word.gap), *parts[1:]]


def _fill(words: list[_Word], width: float) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    used = 0.0
    for word in words:
        if word.before == "\n" or (lines[-1] and word.width and used + word.gap + word.width > width):
            lines.append([])
            used = 0.0
        elif word.before and lines[-1]:
            lines[-1].append(Run(word.before))
            used += word.gap
        lines[-1] += word.runs
        used += word.width
    return lines


def _label(lines: list[list[Run]], size: float, bold: bool) -> Label:
    measured = tuple(_measured(line, size, bold) for line in lines)
    widths = tuple(sum(run.width for run in line) for line in measured)
    return Label(measured, widths, size, bold, max(widths), size * (1 + LEADING * (len(lines) - 1)))


def _measured(runs: list[Run], size: float, bold: bool) -> tuple[Run, ...]:
    """The fewest runs that each keep to one style and one font, with their widths."""
    parts: list[tuple[Run, list[str]]] = []
    for run in runs:
        for character, following in zip(run.text, f"{run.text[1:]} ", strict=False):
            font = fonts.family_of(character, bold)
            if font == MAIN_FONT and following in "\u0302\u0303" and not character.isascii():
                font = SYMBOL_FONT  # the main font misplaces a hat on a Greek letter
            if parts and _joins(character, parts[-1][1][-1]):
                font = parts[-1][0].font
            style = Run("", run.italic and font == MAIN_FONT, run.script, run.bar, font)
            if not parts or parts[-1][0] != style:
                parts.append((style, []))
            parts[-1][1].append(character)
    found = []
    for style, characters in parts:
        text = "".join(characters)
        ems = fonts.advance(text, style.font, bold, style.italic)
        found.append(style._replace(text=text, width=ems * size * (SCRIPT_SIZE if style.script else 1)))
    return tuple(found)


def _joins(character: str, previous: str) -> bool:
    """Whether a character stays in the font before it: an accent, or a space in right-to-left text."""
    if character == " ":
        return unicodedata.bidirectional(previous) in ("R", "AL")
    return unicodedata.category(character) in ("Mn", "Me", "Cf")
