"""`language` and `conventions`."""

from __future__ import annotations

from collections.abc import Mapping

from probtree.errors import Problems, listing, located
from probtree.notation.conventions import CHOICES, Conventions, known_language
from probtree.read.nodes import DocumentNode

# Other ways to type a choice.
SPELLINGS = {
    "and": {",": "comma", "cap": "∩", "intersection": "∩"},
    "not": {
        "not": "word",
        "overline": "bar",
        "overbar": "bar",
        "'": "prime",
        "′": "prime",
        "ᶜ": "c",
        "^c": "c",
    },
    "given": {"bar": "|", "pipe": "|", "index": "subscript"},
    "decimal": {".": "point", ",": "comma"},
}


def read_conventions(
    fields: Mapping[str, DocumentNode], language: str | None, problems: Problems
) -> Conventions:
    """`language` overrides the file's."""
    own, chosen = "en", {}
    if (node := fields.get("language")) and not node.is_empty:
        with problems.collect(), located(node.place):
            own = known_language(node.text("'language'"))
    if node := fields.get("conventions"):
        with problems.collect():
            for key, value in node.fields("'conventions'", list(CHOICES), problems).items():
                word = value.text(f"'{key}'").lower()
                chosen[key] = SPELLINGS[key].get(word, word)
                if chosen[key] not in CHOICES[key]:
                    hint = f"choose {listing((repr(choice) for choice in CHOICES[key]), 'or')}"
                    raise value.error(f"unknown convention '{word}' for '{key}'", hint)
    return Conventions(own, tuple(chosen.items()), own).in_language(language)
