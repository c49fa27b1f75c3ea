"""Notation as LaTeX that pdflatex compiles with `amsmath` alone. No character of a name keeps a meaning."""

from __future__ import annotations

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Literal, cast

from probtree.notation.conventions import ENGLISH, NARROW_SPACE, Conventions
from probtree.notation.nodes import Node, Span
from probtree.notation.setting import SCRIPTS, Binomial, Piece, Stack, pieces, spans

_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu "
    "νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta "
    "ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
_SIGNS = (
    "×times ·cdot ⋅cdot ÷div ±pm ≈approx ≠ne ≤le ⩽le ≥ge ⩾ge ¬neg ∩cap ∪cup ∧wedge ∨vee ∈in ∉notin ∅emptyset "
    "∞infty ∝propto ∼sim →to ←leftarrow ⇒Rightarrow …dots ∑sum ∏prod ∫int √surd ∣mid │mid "
    "♠spadesuit ♥heartsuit ♦diamondsuit ♣clubsuit"
)
# Characters that only maths mode has.
_SYMBOLS = {
    **{entry[0]: f"\\{entry[1:]} " for entry in f"{_GREEK} {_SIGNS}".split()},
    **{small: f"{{}}^{{{full.replace('−', '-')}}}" for full, small in SCRIPTS["sup"].items()},
    **{small: f"{{}}_ {{{full.replace('−', '-')}}}" for full, small in SCRIPTS["sub"].items()},
    "−": "-",
    "′": "{}'",
}
# A space after < and ] keeps Markdown from seeing a tag or a link.
_ASCII_SIGNS = {
    "|": r"\mid ", "%": r"\%", "{": r"\lbrace ", "}": r"\rbrace ", "^": r"\hat{~}", ":": "{:}",
    "<": "< ", ">": "> ", "]": "] ", NARROW_SPACE: r"\thinspace ", "\u00a0": "~",
}  # fmt: skip
# The ASCII characters that text mode does not set as they are typed.
ESCAPES = {
    **{sign: f"\\{sign}" for sign in "%&#$_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\`{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
# The default font encoding has no guillemets and no low quotation marks.
_PUNCTUATION = {'"': "''", "«": "``", "»": "''", "„": ",{},", "\u00a0": "~", NARROW_SPACE: r"\,"}
_OTHER_LETTERS = "ßæÆœŒøØłŁıåÅ£€¥°§‘’“”–—¿¡"  # those without a plain accent that the default fonts hold
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


def prose(node: Node, conventions: Conventions = ENGLISH) -> str:
    """For text mode."""
    written = "".join(
        f"${_row(run, escaped)}$" if is_styled else escaped("".join(span.text for span in run))
        for is_styled, run in groupby(spans(node, conventions), lambda span: any(span.style()))
    )
    return re.sub(r"(?<=-)(?=-)", "{}", " ".join(written.split()))


def maths(node: Node, conventions: Conventions = ENGLISH, escape: Callable[[str], str] | None = None) -> str:
    """For maths mode. `escape` spells the words inside `\\text`."""
    return " ".join(_row(pieces(node, conventions), escape or escaped).split())


def escaped(text: str) -> str:
    """Literal text for text mode."""
    return "".join(map(_in_text, unicodedata.normalize("NFC", text)))


def _row(row: Iterable[Piece], escape: Callable[[str], str]) -> str:
    marks = {"sup": "^", "sub": "_ "}  # the space keeps Markdown from seeing emphasis
    written, rest = "", deque(row)
    while rest:
        first = rest.popleft()
        if isinstance(first, Stack):
            command = "binom" if isinstance(first, Binomial) else "frac"
            written += rf"\{command}{{{_row(first.top, escape)}}}{{{_row(first.bottom, escape)}}}"
        elif first.script:
            run = _run(first, rest, "script")
            written += f"{'' if written else '{}'}{marks[first.script]}{{{_row(run, escape)}}}"
        elif first.bar:
            written += rf"\overline{{{_row(_run(first, rest, 'bar'), escape)}}}"
        else:
            written += _span(first, escape)
    return written


def _run(first: Span, rest: deque[Piece], style: Literal["script", "bar"]) -> list[Span]:
    """Takes the spans that go on in the style of the first, and gives them all without it."""
    run = [first]
    while rest and getattr(rest[0], style, None) == getattr(first, style):
        run.append(cast(Span, rest.popleft()))
    return [span._replace(script="") if style == "script" else span._replace(bar=False) for span in run]


def _span(span: Span, escape: Callable[[str], str]) -> str:
    if span.kind == "number":
        return re.sub(r"\s", r"\\thinspace ", span.text.replace(",", "{,}"))
    if span.kind == "sign":
        return "".join(_SYMBOLS.get(sign) or _ASCII_SIGNS.get(sign, sign) for sign in span.text)
    written = ""
    for is_symbol, characters in groupby(span.text, _SYMBOLS.__contains__):
        text = "".join(characters)
        if is_symbol:
            written += "".join(map(_SYMBOLS.__getitem__, text))
        elif text.isascii() and (text.isdigit() or (text.isalpha() and (len(text) == 1 or span.italic))):
            written += text
        else:
            written += rf"\text{{{escape(text)}}}"
    return written


def _in_text(character: str) -> str:
    if character in ESCAPES:
        return ESCAPES[character]
    if character in _SYMBOLS:
        return f"${_SYMBOLS[character].strip()}$"
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    if not character.isprintable():
        return " "
    if character.isascii() or character in _OTHER_LETTERS:
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS and ord(character) < 0x180:
        return character
    # pdflatex has no glyph for it and shows its number; LuaLaTeX and XeLaTeX set it.
    return rf"\ifdefined\Umathcode {character}\else[U+{ord(character):04X}]\fi{{}}"
