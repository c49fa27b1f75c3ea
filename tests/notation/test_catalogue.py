"""The gettext template holds every message, and each message is a literal."""

import ast
from pathlib import Path

from babel.messages.pofile import read_po

PACKAGE = Path(__file__).parents[2] / "probtree"
TEXTS = {"message": 1, "plural": 2}  # how many arguments are text


def messages_in_source():
    for path in PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", None) in TEXTS:
                texts = call.args[: TEXTS[call.func.id]]
                assert all(isinstance(text, ast.Constant) for text in texts), f"{path}:{call.lineno}"
                yield texts[0].value if len(texts) == 1 else tuple(text.value for text in texts)


def test_the_template_is_current():
    with (PACKAGE / "notation" / "locale" / "probtree.pot").open("rb") as file:
        template = {entry.id for entry in read_po(file) if entry.id}
    assert template == set(messages_in_source()), "run make catalogue"
