"""A position in a query's text. There are no tokens: what a sign means depends on the names in use."""

from __future__ import annotations

import re
from contextlib import AbstractContextManager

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

# A superscript or a subscript starts a word of its own.
_BOUNDARY = re.compile(rf"(?<!\w)|(?!\w)|(?=[ᶜ{SUPERSCRIPTS}])|(?<![{SUBSCRIPTS}])(?=[{SUBSCRIPTS}])")
_WORD = re.compile(rf"\S+?(?:{_BOUNDARY.pattern})")
_LETTERS = re.compile(r"\w+")


class Cursor:
    def __init__(self, text: str, place: Place | None) -> None:
        self.text = text.translate(KEYBOARD_SIGNS)
        self._lower = self.text.replace("İ", "ı").lower()  # that one letter would become two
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
        if self._lower.startswith(spellings, start):
            for spelling in spellings:
                if self._lower.startswith(spelling, start) and _BOUNDARY.match(
                    self.text, start + len(spelling)
                ):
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
        while sign := self.peek(*_AFTER_EVENT, *self.not_suffixes, at=position):
            if sign not in self.not_suffixes:
                return True
            position = self.skip_spaces(position) + len(sign)  # but `R̄₁` goes on
        return self.skip_spaces(position) >= len(self.text)

    def word_ends(self, most: int) -> list[int]:
        """Where a run of whole words from here can end, within so many characters."""
        ends = (match.end() for match in _WORD.finditer(self.text, self.at, self.at + most + 1))
        return [end for end in ends if end <= self.at + most]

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
        return match[0] if (match := _LETTERS.match(self.text, self.at)) else ""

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
        return located(self.place, start)
