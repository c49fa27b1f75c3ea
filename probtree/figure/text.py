"""The writer for scenes: notation measured, wrapped and placed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from probtree.figure import fonts
from probtree.figure.scene import (
    ANCHOR_POSITION,
    LEADING,
    MAIN_FONT,
    MIDDLE,
    SCRIPT_SIZE,
    SYMBOL_FONT,
    Anchor,
    Item,
    Line,
    Role,
    Run,
    Text,
)
from probtree.figure.theme import Theme
from probtree.notation import Conventions, Node
from probtree.notation.nodes import Span
from probtree.notation.setting import Piece, Stack, pieces

_COMMON = re.compile(r"[ -~¬×≈…−]+")  # all in the main font
_WORD_OR_GAP = re.compile(r"\n| +|[^ \n]+")

# In ems.
STACK_HEIGHT = 2.1
_TIERS = (0.61, 0.55)  # from a stack's bar to the middle of its top, and of its bottom
_POWER_ROOM = 0.12  # under the bar, for an exponent
_CLEARANCE = 0.17  # more of both, where an overbar or a subscript stands in a stack
_OVERHANG, _BEARING = 0.1, 0.08  # of its bar at each end, and the space beyond that


class _Segment(NamedTuple):
    """Text that no stack interrupts, or a stack's two halves. `x` is from the start of its line."""

    x: float
    width: float
    runs: tuple[Run, ...]
    halves: tuple[tuple[Label, float], ...] = ()  # each with how far its middle is below the bar


class TextLine(NamedTuple):
    segments: tuple[_Segment, ...]
    width: float
    height: float


class Label(NamedTuple):
    """Measured text of one or more lines, not yet placed."""

    lines: tuple[TextLine, ...]
    size: float
    bold: bool
    width: float
    height: float

    def at(
        self, x: float, y: float, colour: str, anchor: Anchor = "start", role: Role = "", owner: str = ""
    ) -> list[Item]:
        """Its items, with the label's vertical middle at `y`."""
        size, top = self.size, y - self.height / 2
        items: list[Item] = []
        for segments, line_width, height in self.lines:
            middle, left = top + height / 2, x - line_width * ANCHOR_POSITION[anchor]
            for offset, width, runs, halves in segments:
                if halves:
                    centre, half = left + offset + width / 2, width / 2 - _BEARING * size
                    bar = (centre - half, middle), (centre + half, middle)
                    (upper, rise), (lower, drop) = halves
                    items += upper.at(centre, middle + rise, colour, "middle", role, owner)
                    items.append(Line(bar, colour, size / 16, "solid", role, owner))
                    items += lower.at(centre, middle + drop, colour, "middle", role, owner)
                else:
                    at = x if len(segments) == 1 else left + offset + width * ANCHOR_POSITION[anchor]
                    baseline = middle + MIDDLE * size
                    items.append(
                        Text(at, baseline, runs, size, width, colour, anchor, self.bold, role, owner)
                    )
            top += height + (LEADING - 1) * size
        return items


def measure(node: Node, theme: Theme, scale: float = 1, bold: bool = False, italic: bool = False) -> Label:
    """The notation on one line, at `scale` times the theme's size."""
    return _unwrapped(node, theme.conventions, scale * theme.size, bold, italic)


def widest_word(node: Node, theme: Theme, bold: bool = False) -> float:
    """The least width to `wrap` in that cuts no word."""
    return _widest_word(node, theme.conventions, theme.size, bold)


@lru_cache(maxsize=4096)
def _widest_word(node: Node, conventions: Conventions, size: float, bold: bool) -> float:
    return max(word.width for word in _words(pieces(node, conventions), size, bold)) + 0.01


def wrap(node: Node, theme: Theme, width: float, scale: float = 1, bold: bool = False) -> Label:
    """The notation in lines of even length, none wider than `width`. Only a word that is wider is cut."""
    return _wrapped(node, theme.conventions, scale * theme.size, width, bold)


@lru_cache(maxsize=4096)
def _unwrapped(node: Node, conventions: Conventions, size: float, bold: bool, italic: bool) -> Label:
    return _label([pieces(node, conventions)], size, bold, italic)


@lru_cache(maxsize=4096)
def _wrapped(node: Node, conventions: Conventions, size: float, width: float, bold: bool) -> Label:
    row = pieces(node, conventions)
    has_break = any(isinstance(piece, Span) and "\n" in piece.text for piece in row)
    if not has_break and (whole := _label([row], size, bold)).width <= width:
        return whole
    words = [part for word in _words(row, size, bold) for part in _cut(word, width, size, bold)]
    lines = _fill(words, width)
    for scale in (0.6, 0.7, 0.8, 0.9):
        if len(narrower := _fill(words, width * scale)) == len(lines):
            return _label(narrower, size, bold)
    return _label(lines, size, bold)


class _Word(NamedTuple):
    before: str  # the spaces or the line break that it follows
    pieces: list[Piece]
    gap: float
    width: float


def _words(row: list[Piece], size: float, bold: bool) -> list[_Word]:
    found: list[tuple[str, list[Piece]]] = [("", [])]
    for piece in row:
        if (
            isinstance(piece, Stack) or piece.bar or piece.script
        ):  # a bar in two parts would mean something else
            found[-1][1].append(piece)
            continue
        for text in _WORD_OR_GAP.findall(piece.text):
            if text[0] in " \n":
                found.append((text, []))
            else:
                found[-1][1].append(piece._replace(text=text))
    filled = [index for index, (_, word) in enumerate(found) if word] or [0]
    found = [("", found[filled[0]][1]), *found[filled[0] + 1 : filled[-1] + 1]]
    space = _space(size, bold)
    return [_Word(before, word, space * len(before), _line(word, size, bold).width) for before, word in found]


def _cut(word: _Word, width: float, size: float, bold: bool) -> list[_Word]:
    """A word that is too wide, as single characters: some scripts put no spaces between words."""
    if word.width <= width:
        return [word]
    letters: list[Piece] = []
    for piece in word.pieces:
        letters += [piece] if isinstance(piece, Stack) else [piece._replace(text=c) for c in piece.text]
    parts = [_Word("", [letter], 0.0, _line([letter], size, bold).width) for letter in letters]
    return [parts[0]._replace(before=word.before, gap=word.gap), *parts[1:]]


def _fill(words: list[_Word], width: float) -> list[list[Piece]]:
    lines: list[list[Piece]] = [[]]
    used = 0.0
    for word in words:
        if word.before == "\n" or (lines[-1] and word.width and used + word.gap + word.width > width):
            lines.append([])
            used = 0.0
        elif word.before and lines[-1]:
            lines[-1].append(Span(word.before))
            used += word.gap
        lines[-1] += word.pieces
        used += word.width
    return lines


def _label(rows: Sequence[Sequence[Piece]], size: float, bold: bool, italic: bool = False) -> Label:
    lines = tuple([_line(row, size, bold, italic) for row in rows])
    height = sum([line.height for line in lines]) + (LEADING - 1) * size * (len(lines) - 1)
    return Label(lines, size, bold, max([line.width for line in lines]), height)


def _line(row: Sequence[Piece], size: float, bold: bool, italic: bool = False) -> TextLine:
    segments, x, height = [], 0.0, size
    for kind, group in groupby(row, type):
        if kind is Stack:
            for stack in group:
                assert isinstance(stack, Stack)
                segment, tall = _stacked(stack, x, size, bold, italic)
                segments.append(segment)
                x, height = x + segment.width, max(height, tall)
            continue
        spans = [span for span in group if isinstance(span, Span)]
        before = after = 0.0
        if len(spans) < len(row):  # formats drop the spaces at the ends of a text, so they become gaps
            before = _space(size, bold) * spans[0].text.startswith(" ")
            spans[0] = spans[0]._replace(text=spans[0].text.lstrip(" "))
            after = _space(size, bold) * spans[-1].text.endswith(" ")
            spans[-1] = spans[-1]._replace(text=spans[-1].text.rstrip(" "))
        runs = _runs(spans, size, bold, italic)
        width = sum([run.width for run in runs])
        if runs:
            segments.append(_Segment(x + before, width, runs))
        x += before + width + after
    return TextLine(tuple(segments), x, height)


def _stacked(stack: Stack, x: float, size: float, bold: bool, italic: bool) -> tuple[_Segment, float]:
    """The stack's segment, and its height."""
    top, bottom = (_label([half], size, bold, italic) for half in stack)
    clearance = _CLEARANCE * any(span.bar or span.script == "sub" for half in stack for span in half)
    above, below = (tier + clearance for tier in _TIERS)
    below += _POWER_ROOM * any(span.script == "sup" for span in stack.bottom)
    width = max(top.width, bottom.width) + 2 * (_OVERHANG + _BEARING) * size
    halves = (top, -above * size), (bottom, below * size)
    return _Segment(x, width, (), halves), (STACK_HEIGHT + 3 * clearance) * size


def _space(size: float, bold: bool) -> float:
    return fonts.advance(" ", MAIN_FONT, bold, False) * size


def _runs(spans: list[Span], size: float, bold: bool, italic: bool) -> tuple[Run, ...]:
    """The fewest runs that each keep to one style and one font, with their widths."""
    text = "".join([span.text for span in spans])
    if _COMMON.fullmatch(text) and not any(span.italic or span.script or span.bar for span in spans):
        return (Run(text, italic, "", False, MAIN_FONT, fonts.advance(text, MAIN_FONT, bold, italic) * size),)
    parts: list[tuple[Run, list[str]]] = []
    followers = iter(f"{text[1:]} ")
    for span in spans:
        for character, following in zip(span.text.replace("\n", " "), followers, strict=False):
            font = fonts.family_of(character, bold)
            if font == MAIN_FONT and following in "\u0302\u0303" and not character.isascii():
                font = SYMBOL_FONT  # the main font misplaces a hat on a Greek letter
            if parts and _joins(character, parts[-1][1][-1]):
                font = parts[-1][0].font
            style = Run("", (italic or span.italic) and font == MAIN_FONT, span.script, span.bar, font)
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
