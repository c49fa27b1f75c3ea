"""An author's label as notation: maths between dollar signs, and everything else as typed."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from probtree.notation.names import stage_name
from probtree.notation.nodes import Node, Numeral, Span, side_by_side

# As in Pandoc, so that "$5 or $10" is no maths: no space just inside a dollar, and no digit after the last.
MATHS = re.compile(r"\$(?![\s$])([^$\n]*[^\s$])\$(?!\d)")
_DECIMAL = re.compile(r"[0-9]{1,4}\.[0-9]+%?")
_TOKEN = re.compile(r"\\[A-Za-z]+ *|\\.|.", re.DOTALL)
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_SYMBOLS = {
    "neg": "¬", "lnot": "¬", "sim": "~", "cap": "∩", "cup": "∪", "land": "∧", "wedge": "∧", "lor": "∨",
    "vee": "∨", "mid": "|", "times": "×", "cdot": "·", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥",
    "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈", "in": "∈", "notin": "∉", "subset": "⊂", "to": "→",
    "rightarrow": "→", "emptyset": "∅", "varnothing": "∅", "infty": "∞", "dots": "…", "ldots": "…",
    "prime": "′", "complement": "∁", "setminus": "∖", "ell": "ℓ", "lt": "<", "gt": ">", "quad": "  ",
    "heartsuit": "♥", "spadesuit": "♠", "diamondsuit": "♦", "clubsuit": "♣", "left": "", "right": "",
    ",": " ", ";": " ", "": " ", "!": "", "%": "%", "{": "{", "}": "}", "_": "_", "&": "&", "#": "#",
}  # fmt: skip
_SPACED = frozenset("=<>≤≥≠≈∈∉⊂→∩∪∧∨×·|∖+−±")
_UPRIGHT = ("text", "textrm", "mathrm", "mathsf", "mathbf", "operatorname")
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303"}
_DEEPEST = 20


@lru_cache(maxsize=4096)
def label(markup: str) -> Node:
    """A string where there is no maths and nothing to translate. Maths that we cannot set stays as it was typed."""
    if _DECIMAL.fullmatch(markup):
        return Numeral(markup.removesuffix("%"), is_percent=markup.endswith("%"))
    if (stage := stage_name(markup)) != markup:
        return stage
    parts: list[Node] = []
    for index, part in enumerate(MATHS.split(_UNPRINTABLE.sub(" ", markup))):
        try:
            parts += _TeX(part).spans() if index % 2 else [part]
        except (KeyError, IndexError):
            parts.append(f"${part}$")
    return side_by_side(*parts)


class _TeX:
    """The small part of TeX that labels use. Anything else raises KeyError or IndexError."""

    def __init__(self, source: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(source)[::-1]

    def spans(self) -> list[Span]:
        spans: list[Span] = []
        while self.tokens:
            atom = self._atom(Span("", italic=True), 0)
            is_between = spans and self.tokens and spans[-1].text[-1:] not in " ("
            if is_between and len(atom) == 1 and atom[0].text in _SPACED and not atom[0].script:
                atom = [Span(f" {atom[0].text} ")]
            elif atom == [Span(",")] and self.tokens[-1:] == [" "]:
                atom = [Span(", ")]
            spans += atom
        return spans

    def _atom(self, style: Span, depth: int) -> list[Span]:
        """One character, command or group, in the style that surrounds it."""
        if depth > _DEEPEST:
            raise IndexError
        token = self.tokens.pop()
        if token == "{":
            spans = []
            while self.tokens[-1] != "}":
                spans += self._atom(style, depth + 1)
            self.tokens.pop()
            return spans
        if token in "_^":
            return self._atom(style._replace(script="sub" if token == "_" else "sup"), depth + 1)
        if token.startswith("\\"):
            return self._command(token[1:].strip(), style, depth + 1)
        if token == " " and style.italic:
            return []
        character = {"-": "−", "'": "′"}.get(token, token) if style.italic else token
        return [style._replace(text=character, italic=style.italic and token.isalpha())]

    def _command(self, name: str, style: Span, depth: int) -> list[Span]:
        upright = style._replace(italic=False)
        if name in ("bar", "overline"):
            return self._atom(style._replace(bar=True), depth)
        if name in _UPRIGHT:
            return self._atom(upright, depth)
        if name in _ACCENTS:
            spans = self._atom(style, depth)
            return [*spans[:-1], spans[-1]._replace(text=spans[-1].text + _ACCENTS[name])]
        if name in ("frac", "tfrac", "dfrac"):
            top, bottom = (self._bracketed(self._atom(style, depth), upright) for _ in range(2))
            return [*top, upright._replace(text="/"), *bottom]
        if name in _SYMBOLS:
            return [upright._replace(text=_SYMBOLS[name])]
        letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")  # Unicode's spelling
        greek = unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {letter}")
        return [style._replace(text=greek, italic=style.italic and name.islower())]

    @staticmethod
    def _bracketed(spans: list[Span], upright: Span) -> list[Span]:
        text = "".join(span.text for span in spans if not span.script)
        if len(text) == 1 or text.isdigit():
            return spans
        return [upright._replace(text="("), *spans, upright._replace(text=")")]
