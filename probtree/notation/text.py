"""Notation as plain Unicode, for terminals, alt text, JSON and CSV."""

from __future__ import annotations

from itertools import groupby

from probtree.notation.conventions import ENGLISH, Conventions
from probtree.notation.nodes import Node, Script, Span
from probtree.notation.setting import in_small_characters, spans


def plain(node: Node, conventions: Conventions = ENGLISH) -> str:
    """`H₁`, `H_S`, `x²`, `(a + b) / c`."""
    if isinstance(node, str) and "-" not in node and conventions.choice("not") == "word":
        return node
    row = spans(node, conventions, has_long_bars=False)
    if not any(span.script or span.bar for span in row):
        return "".join([span.text for span in row])
    return "".join(
        _scripted("".join(map(_barred, run)), script)
        for script, run in groupby(row, lambda span: span.script)
    )


def _barred(span: Span) -> str:
    return "".join(f"{character}\u0305" for character in span.text) if span.bar else span.text


def _scripted(text: str, script: Script) -> str:
    if not script:
        return text
    if small := in_small_characters(text, script):
        return small
    if text.replace(".", "").replace("\u0305", "").isalnum() or len(text) == 1:
        return f"_{text}" if script == "sub" else f"^{text}"
    return f"_{{{text}}}" if script == "sub" else f"^({text})"
