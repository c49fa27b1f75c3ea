"""Each message is a literal, the gettext template holds them all, and every catalogue translates them all."""

import ast
import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from probtree.notation.conventions import CHOICES, LOCALE, Conventions, languages

PACKAGE = Path(__file__).parents[2] / "probtree"
TEXTS = {"message": 1, "quoting": 1, "plural": 2}  # how many arguments are text


def messages_in_source():
    for path in PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", None) in TEXTS:
                texts = call.args[: TEXTS[call.func.id]]
                assert all(isinstance(text, ast.Constant) for text in texts), f"{path}:{call.lineno}"
                yield texts[0].value if len(texts) == 1 else tuple(text.value for text in texts)


def entries(name):
    with Path(LOCALE, name).open("rb") as file:
        return [entry for entry in read_po(file) if entry.id]


def forms(text):
    return [text] if isinstance(text, str) else text


def placeholders(text):
    return set(re.findall("{[^{}]*}", text))


@pytest.mark.parametrize("language", languages()[1:])
def test_each_catalogue_is_complete(language):
    catalogue = entries(f"{language}.po")
    assert {entry.id for entry in catalogue} == {entry.id for entry in entries("probtree.pot")}, (
        "run make catalogue"
    )
    assert [entry.id for entry in catalogue if entry.fuzzy or not all(forms(entry.string))] == []
    for entry in catalogue:
        least, most = (placeholders(forms(entry.id)[index]) for index in (0, -1))
        assert all(least <= placeholders(form) <= most for form in forms(entry.string)), entry.id
        assert placeholders(forms(entry.string)[-1]) == most, entry.id
    assert all(Conventions(language).choice(key) in choices for key, choices in CHOICES.items())


def test_the_template_is_current():
    template = {entry.id for entry in entries("probtree.pot") if not entry.context}
    assert template == set(messages_in_source()), "run make catalogue"
