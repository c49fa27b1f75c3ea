"""Diagnostics as data, and the one exception that carries them."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

from probtree.text import printable

_EXCERPT_WIDTH = 100


class Place(NamedTuple):
    """A position in a file or a query. `line` and `column` count from 1."""

    file: str
    line: int
    column: int
    source: str = ""  # the text of that line

    def shifted(self, columns: int) -> "Place":
        return Place(self.file, self.line, self.column + columns, self.source)


class Diagnostic(NamedTuple):
    """One thing that is wrong: its cause, where it is, and how to mend it."""

    message: str
    place: Place | None = None
    hint: str | None = None

    def __str__(self) -> str:
        if self.place is None:
            lines = [f"error: {self.message}"]
        else:
            file, line, column, source = self.place
            lines = [f"{file}:{line}:{column}: error: {self.message}", *_excerpt(source, column)]
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(lines)


class ProbtreeError(Exception):
    """Every error that probtree raises. `diagnostics` holds all that is wrong with the input."""

    def __init__(self, message: str, place: Place | None = None, hint: str | None = None) -> None:
        super().__init__(message)
        self.diagnostics: tuple[Diagnostic, ...] = (Diagnostic(message, place, hint),)

    @classmethod
    def of(cls, diagnostics: Iterable[Diagnostic]) -> "ProbtreeError":
        found = tuple(diagnostics)
        error = cls(*found[0])
        error.diagnostics = found
        return error

    def at(self, place: Place | None) -> "ProbtreeError":
        """This error, with `place` for each cause that has none."""
        self.diagnostics = tuple(d if d.place else d._replace(place=place) for d in self.diagnostics)
        return self

    @property
    def message(self) -> str:
        """The first cause, without its place or hint."""
        return self.diagnostics[0].message

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Problems:
    """Collects errors, so that all those of a file come at once."""

    MAX_ERRORS = 50

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []

    def add(self, message: str, place: Place | None = None, hint: str | None = None) -> None:
        self._extend([Diagnostic(message, place, hint)])

    @contextmanager
    def collect(self) -> Iterator[None]:
        """Record an error raised in the block, and go on after it."""
        try:
            yield
        except ProbtreeError as error:
            self.record(error)

    def record(self, error: ProbtreeError) -> None:
        self._extend(error.diagnostics)

    def _extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.found += [found for found in diagnostics if found not in self.found]
        if len(self.found) >= self.MAX_ERRORS:
            self.raise_any()

    def raise_any(self) -> None:
        if self.found:
            raise ProbtreeError.of(sorted(self.found, key=lambda d: d.place[:3] if d.place else ("", 0, 0)))


class located:
    """Give the place, so many columns on, to errors from the block that have none of their own."""

    def __init__(self, place: Place | None, columns: int = 0) -> None:
        self._place, self._columns = place, columns

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, ProbtreeError):
            raise error.at(self._place and self._place.shifted(self._columns)) from None


def warn(text: str, kind: str = "warning") -> None:
    """On standard error, unless a program has set up logging."""
    logging.getLogger("probtree").warning("%s: %s", kind, text)


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    by_folded = {choice.casefold(): choice for choice in choices}
    typed = word.casefold()[:200]
    matches = get_close_matches(typed, by_folded, cutoff=0.6)
    matches.sort(key=lambda match: sorted(match) != sorted(typed))  # swapped letters are the likeliest slip
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, choices: Iterable[str]) -> str | None:
    """A hint for an unknown word: the nearest choice, else the choices."""
    known = list(dict.fromkeys(choices))
    if match := nearest(word, known):
        return f"did you mean '{match}'?"
    return f"choose from {listing(known, 'or')}" if known else None


def listing(items: Iterable[str], last: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short after `most` items."""
    words = list(items)
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def _excerpt(source: str, column: int) -> list[str]:
    if not source:
        return []
    start = max(0, column - _EXCERPT_WIDTH)
    shown = printable(source[start : start + 2 * _EXCERPT_WIDTH])
    return [f"    {shown}", f"    {' ' * (column - 1 - start)}^"]
