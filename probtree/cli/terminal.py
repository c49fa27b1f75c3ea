"""Encodings of the standard streams: UTF-8, except on a terminal, which gets what it can show."""

from __future__ import annotations

import codecs
import io
import os
import sys
import unicodedata

_PLAIN = {
    "≈": "~", "×": "*", "÷": "/", "−": "-", "⁻": "^-", "¬": "~", "…": "...", "→": "->", "≤": "<=", "≥": ">=", "≠": "!=",
    "∩": "&", "∪": "or", "├": "|", "└": "`", "│": "|", "─": "-", "–": "-", "‘": "'", "’": "'", "“": '"', "”": '"',
    "„": '"', "«": '"', "»": '"', "·": "*", "′": "'", "\u0305": "'", "ß": "ss", "∈": "in",
}  # fmt: skip


def prepare_streams() -> None:
    codecs.register_error("probtree", _spelt_plainly)
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed, or a Windows program without a console
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="probtree")


def is_utf8() -> bool:
    return codecs.lookup(sys.stdout.encoding or "ascii").name == "utf-8"


def _spelt_plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_plain, error.object[error.start : error.end])), error.end


def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if (name := unicodedata.name(character, "")).startswith("GREEK SMALL LETTER "):
        return name.split()[3].lower().replace("lamda", "lambda")
    base = unicodedata.normalize("NFKD", character).encode("ascii", "ignore")
    return (base or character.encode("ascii", "backslashreplace")).decode()
