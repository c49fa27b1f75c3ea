"""A position in a query's text. There are no tokens: what a sign means depends on the names in use."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TypeVar

from probtree.errors import Place, ProbtreeError, located
from probtree.query.complements import NOT_SUFFIXES

AND = ("and", "&&", "&", "∩", "∧", "\\cap", "et", "und")
OR = ("or", "∪", "∨", "\\cup", "ou", "oder")
GIVEN = ("|", "∣", "│", "given", "\\mid", "sachant que", "sachant", "gegeben")
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
# As Chinese, Japanese and Arabic keyboards type them.
KEYBOARD_SIGNS = str.maketrans("（）［］｛｝｜，＝＜＞％！＋－＊／．،٪٫", "()[]{}|,=<>%!+-*/.,%.")
_AFTER_EVENT = (*AND, *OR, *GIVEN, "nor", "vs", "versus", ",", ")", "]", "}")
_QUOTES = {'"': '"', "'": "'", "“": "”“", "„": "“”", "‘": "’", "«": "»"}
_SIGNS = frozenset("()[]{},|∣&∩∧∪∨=<>≠≤≥*/^+×")

SIGN_HINTS = {
    "|": "a query has one '|', before its condition; for an absolute value, write abs(…)",
    "/": "a condition follows '|'",
    "^": "for both events, write 'and'; for a complement, write 'not'",
    "(": "to multiply, write *",
    ":": "for odds of a:b, write the probability a/(a + b); to divide, write /",
    ";": "for both events, write a comma",
    "\\": "for A without B, write A and not B",
}
# Each pattern starts at the last character that was read, and skips the spaces after it.
_HINTS_IN_CONTEXT = (
    (r".(%|≡|\(mod)|%\d", "for a remainder, write mod, as in X mod 2 = 0"),
    (r"=[<>]", "write <= or >="),
    (r"=\{", "for one of several, write in {…}"),
    (r"\d(to\b|\.\.)", "for a range, write X in 1..3"),
    (r"\|\||.[vU] ", "for either event, write 'or'"),
    (r".n ", "for both events, write 'and'"),
    (r"\d((p|c|ct|cents?|pence)\b|¢)", "write each amount in the main unit, such as 0.50 for 50p"),
    (r"\d(k|m|bn)\b", "write the number in full, such as 5000"),
    (r"\d(sur|von|aus|chances?)\b", "write a fraction, such as 1/4"),
    (r"\dof\b", "write 1/4 for 1 of 4, or * for a part of an amount"),
    (r"[\d)]\w", "to multiply, write *"),
)

_Found = TypeVar("_Found")


def is_word_part(character: str) -> bool:
    return character.isalnum() or character == "_"


class Cursor:
    def __init__(self, text: str, place: Place | None) -> None:
        self.text = text.translate(KEYBOARD_SIGNS)
        self.place = place or Place("<query>", 1, 1, text)
        self.at = 0
        self.end_of_last = 0
        self.not_suffixes: tuple[str, ...] = NOT_SUFFIXES
        self.move_to(0)

    def move_to(self, position: int) -> None:
        self.end_of_last = position
        self.at = self.skip_spaces(position)

    def skip_spaces(self, position: int) -> int:
        while self.text[position : position + 1].isspace():
            position += 1
        return position

    @property
    def at_end(self) -> bool:
        return self.at >= len(self.text)

    def since(self, start: int) -> str:
        return self.text[start : self.end_of_last]

    def peek(self, *spellings: str, at: int | None = None) -> str | None:
        """The first of these signs or whole words that comes next."""
        start = self.at if at is None else self.skip_spaces(at)
        first = self.text[start : start + 1].lower()
        for spelling in spellings:
            if spelling[0] == first:
                end = start + len(spelling)
                if self.text[start:end].lower() == spelling and self._is_boundary(end):
                    return spelling
        return None

    def take(self, *spellings: str) -> str | None:
        if spelling := self.peek(*spellings):
            self.move_to(self.at + len(spelling))
        return spelling

    def expect(self, *spellings: str) -> None:
        if not self.take(*spellings):
            raise self.unexpected(f"'{spellings[0]}'")

    def ends_event(self, position: int) -> bool:
        """Whether an event can end here."""
        is_last = self.skip_spaces(position) >= len(self.text)
        return is_last or bool(self.peek(*_AFTER_EVENT, *self.not_suffixes, at=position))

    def longest(self, most: int, find: Callable[[str, int], _Found | None]) -> tuple[_Found, int] | None:
        """What `find` makes of the longest run of whole words from here, and where that ends."""
        # Runs of spaces, accents typed apart and a spelt-out "not" make a name longer than its tidied form.
        for end in range(min(len(self.text), self.at + 2 * most + 8), self.at, -1):
            if end in self._word_ends and (found := find(self.text[self.at : end], end)):
                return found, end
        return None

    @cached_property
    def _word_ends(self) -> set[int]:
        return {end for end, last in enumerate(self.text, 1) if not last.isspace() and self._is_boundary(end)}

    def take_quoted(self) -> str | None:
        closers = _QUOTES.get(self.text[self.at : self.at + 1])
        if closers is None:
            return None
        for end in range(self.at + 1, len(self.text)):
            if self.text[end] in closers:
                name = self.text[self.at + 1 : end]
                self.move_to(end + 1)
                return name
        raise self.error("this quote is never closed")

    def word(self) -> str:
        end = self.at
        while is_word_part(self.text[end : end + 1]):
            end += 1
        return self.text[self.at : end]

    def phrase(self) -> str:
        """What stands before the next sign or keyword: a name that was not recognised."""
        end = self.at + 1
        while end < min(len(self.text), self.at + 80) and self.text[end] not in _SIGNS:
            if self.text[end].isspace() and self.ends_event(end):
                break
            end += 1
        return self.text[self.at : end].rstrip()

    def error(self, message: str, hint: str | None = None, at: int | None = None) -> ProbtreeError:
        return ProbtreeError(message, self.place.shifted(self.at if at is None else at), hint)

    def unexpected(self, wanted: str, hint: str | None = None) -> ProbtreeError:
        found = "the text ends" if self.at_end else f"found '{self.phrase()}'"
        return self.error(f"expected {wanted}, but {found}", hint or self.hint_for_sign())

    def hint_for_sign(self) -> str | None:
        """For signs that books use and this language does not."""
        before = self.text[self.end_of_last - 1 : self.end_of_last]
        around = f"{before or ' '}{self.text[self.at : self.at + 8]}"
        hints = (hint for pattern, hint in _HINTS_IN_CONTEXT if re.match(pattern, around))
        return next(hints, SIGN_HINTS.get(around[1:2]))

    def blaming(self, start: int) -> AbstractContextManager[None]:
        """Point errors that have no place at `start`."""
        return located(self.place.shifted(start))

    def _is_boundary(self, end: int) -> bool:
        before, after = self.text[end - 1], self.text[end : end + 1]
        starts_script = after in f"ᶜ{SUPERSCRIPTS}" or (after in SUBSCRIPTS and before not in SUBSCRIPTS)
        return not (is_word_part(before) and is_word_part(after)) or starts_script
