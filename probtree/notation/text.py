"""Notation as plain Unicode, for terminals, alt text, JSON and CSV."""

from __future__ import annotations

from itertools import groupby

from probtree.notation.conventions import ENGLISH, Conventions
from probtree.notation.nodes import Node, Script, Span
from probtree.notation.setting import spans

SCRIPTS: dict[Script, dict[str, str]] = {
    "sup": dict(zip("0123456789+-−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ", strict=True)),
    "sub": dict(zip("0123456789+-−ni", "₀₁₂₃₄₅₆₇₈₉₊₋₋ₙᵢ", strict=True)),
}


def plain(node: Node, conventions: Conventions = ENGLISH) -> str:
    """`H₁`, `H_S`, `x²`, `(a + b) / c`."""
    if isinstance(node, str) and "-" not in node:
        return node
    row = spans(node, conventions)
    if not any(span.script or span.bar for span in row):
        return "".join([span.text for span in row])
    return "".join(
        _scripted("".join(map(_barred, run)), script)
        for script, run in groupby(row, lambda span: span.script)
    )


def in_small_characters(text: str, script: Script) -> str | None:
    """As Unicode's own subscripts or superscripts, where it has them all."""
    small, tight = SCRIPTS[script], text.replace(" ", "")
    return "".join(map(small.__getitem__, tight)) if set(tight) <= small.keys() else None


def _barred(span: Span) -> str:
    return "".join(f"{character}\u0305" for character in span.text) if span.bar else span.text


def _scripted(text: str, script: Script) -> str:
    if not script:
        return text
    mark = "_" if script == "sub" else "^"
    is_single = text.replace(".", "").isalnum() or len(text) == 1
    return in_small_characters(text, script) or (f"{mark}{text}" if is_single else f"{mark}({text})")
