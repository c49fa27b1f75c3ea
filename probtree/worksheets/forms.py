"""The forms of a handout, by the ending of its file. A writer is imported only when it is asked for."""

from __future__ import annotations

import os
from importlib import import_module
from typing import NamedTuple

from probtree.errors import ProbtreeError, listing
from probtree.worksheets.sheet import Handout


class Form(NamedTuple):
    """Its module has `write(handout)` and, if it is printed, `write(handout, is_key=True)`."""

    module: str
    is_printed: bool = True
    names_slips: bool = False  # in its feedback on wrong answers

    def write(self, handout: Handout, **options: bool) -> bytes:
        written: bytes = import_module(f"probtree.worksheets.{self.module}").write(handout, **options)
        return written


FORMS = {
    ".pdf": Form("pdf"),
    ".docx": Form("word"),
    ".xml": Form("quiz.moodle", is_printed=False, names_slips=True),
    ".zip": Form("quiz.canvas", is_printed=False),
}


def form_of(name: str, is_key: bool = False) -> Form:
    stem, ending = os.path.splitext(name)
    forms = {each: form for each, form in FORMS.items() if form.is_printed or not is_key}
    if ending.lower() not in forms:
        raise ProbtreeError(
            f"{'a key' if is_key else 'a worksheet'} is a {listing(forms, 'or')} file, not '{name}'",
            hint=f"name it {stem.strip('-') or 'key'}{'.docx' if ending.lower() in ('.doc', '.odt') else '.pdf'}",
        )
    return forms[ending.lower()]
