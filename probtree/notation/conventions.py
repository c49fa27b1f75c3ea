"""The choices of notation that differ between languages, schools and media.

A language is one gettext catalogue in `locale/`, which also holds its number symbols and its usual notation.
"""

from __future__ import annotations

import io
import os
from collections.abc import Mapping
from functools import cache
from gettext import GNUTranslations, NullTranslations
from typing import TYPE_CHECKING, NamedTuple

from probtree.errors import ProbtreeError, listing

if TYPE_CHECKING:
    import polib

LOCALE = os.path.join(os.path.dirname(__file__), "locale")

# What a file may choose under `conventions`.
CHOICES = {
    "and": ("comma", "∩"),
    "not": ("word", "bar", "prime", "c", "¬"),
    "given": ("|", "subscript"),
    "decimal": ("point", "comma"),
}
NARROW_SPACE = "\u202f"


class Conventions(NamedTuple):
    """A scenario's own are `Scenario.conventions`, and a figure's are `Options.conventions`."""

    language: str = "en"
    chosen: tuple[tuple[str, str], ...] = ()  # from CHOICES, in place of what is usual in the language
    typed_in: str = "en"  # the file's own language, by which it is read whatever is printed
    minus: str = "-"  # before a negative number; a subtraction always has the true sign
    stacks_fractions: bool = False  # where the medium can; a quotient is stacked there in any case
    groups_digits: bool = False  # of every long whole number, and not only of a headcount
    keeps_names: bool = False  # otherwise an author's `¬A` or `Ā` gets the chosen sign for "not"

    @property
    def translations(self) -> NullTranslations:
        return _translations(self.language)

    @property
    def tag(self) -> str:
        """The language as HTML, SVG and PowerPoint name it."""
        return self.language.replace("_", "-")

    def choice(self, name: str) -> str:
        """The choice that holds for a key of CHOICES."""
        return _customs(self.language, self.chosen)[name]

    @property
    def retypes_names(self) -> bool:
        return not self.keeps_names and self.choice("not") != "word"

    def in_language(self, language: str | None) -> Conventions:
        return self if language is None else self._replace(language=known_language(language))

    @property
    def as_typed(self) -> Conventions:
        return self._replace(language=self.typed_in)

    @property
    def is_english(self) -> bool:
        """If not, an error's text cannot be quoted to the reader, and names take no plural."""
        return self.language == "en"

    def choosing(self, choices: Mapping[str, str]) -> Conventions:
        return self._replace(chosen=tuple({**dict(self.chosen), **choices}.items()))

    @property
    def decimal_mark(self) -> str:
        return "," if self.choice("decimal") == "comma" else "."

    @property
    def thousands_mark(self) -> str:
        mark = self.choice("thousands")
        return NARROW_SPACE if mark == self.decimal_mark else mark

    @property
    def percent_sign(self) -> str:
        return self.choice("percent")

    @property
    def colon_divides(self) -> bool:
        """Whether `3 : 4` is three quarters, and not odds."""
        return self.choice("division") == ":"


ENGLISH = Conventions()


def languages() -> list[str]:
    return ["en", *sorted(name.removesuffix(".po") for name in os.listdir(LOCALE) if name.endswith(".po"))]


def known_language(name: object) -> str:
    """The code of a language that has a catalogue."""
    codes = {code.lower(): code for code in languages()}
    if (code := codes.get(str(name).strip().lower().replace("-", "_"))) is None:
        raise ProbtreeError(f"unknown language '{name!s:.40}'", hint=f"choose {listing(languages(), 'or')}")
    return code


@cache
def catalogue(language: str) -> polib.POFile:
    import polib

    return polib.pofile(os.path.join(LOCALE, f"{language}.po"))


@cache
def _translations(language: str) -> NullTranslations:
    return (
        NullTranslations()
        if language == "en"
        else GNUTranslations(io.BytesIO(catalogue(language).to_binary()))
    )


@cache
def _customs(language: str, chosen: tuple[tuple[str, str], ...]) -> Mapping[str, str]:
    pgettext = _translations(language).pgettext
    return {
        "and": pgettext("convention for 'and': comma or ∩", "comma"),
        "not": pgettext("convention for 'not': word, bar, prime, c or ¬", "word"),
        "given": pgettext("convention for 'given': | or subscript", "|"),
        "decimal": pgettext("decimal mark: point or comma", "point"),
        "thousands": pgettext("mark between groups of digits", ","),
        "percent": pgettext("percent sign, with any space before it", "%"),
        "semicolon": pgettext("semicolon between numbers, with its spaces", "; "),
        "times": pgettext("sign of multiplication", "×"),
        "division": pgettext("sign of division in school: ÷ or :", "÷"),
        **dict(chosen),
    }
