"""The choices of notation that differ between languages, schools and media."""

from __future__ import annotations

from dataclasses import dataclass, field
from gettext import NullTranslations


@dataclass(frozen=True)
class Conventions:
    decimal_mark: str = "."
    thousands_mark: str = ","
    minus: str = "-"  # before a negative number; a subtraction always has the true sign
    stacks_fractions: bool = False  # where the medium can; a quotient is stacked there in any case
    groups_digits: bool = False  # of every long whole number, and not only of a headcount
    translations: NullTranslations = field(default=NullTranslations())

    @property
    def list_separator(self) -> str:
        return "; " if self.decimal_mark == "," else ", "


ENGLISH = Conventions()
