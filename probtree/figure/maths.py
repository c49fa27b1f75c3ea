"""A label's styled runs: maths between dollar signs, and everything else as typed."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from probtree.figure.scene import Run

_FENCE = "\x1f"  # maths never reaches across this
# As in Pandoc, so that "$5 or $10" is no maths: no space just inside a dollar, and no digit after the last.
_MATHS = re.compile(rf"\$(?![\s$])([^${_FENCE}\n]*[^\s${_FENCE}])\$(?!\d)")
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
_SUBSCRIPTS = dict(zip("0123456789+−", "₀₁₂₃₄₅₆₇₈₉₊₋", strict=True))
_SUPERSCRIPTS = dict(zip("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", strict=True))
_DEEPEST = 20


def fenced(label: str) -> str:
    """A user's label, safe to join to other text: its dollar signs pair only with each other."""
    return f"{_FENCE}{label}{_FENCE}" if "$" in label else label


def parse(markup: str) -> list[Run]:
    """Runs not yet measured. Maths that we cannot set stays as it was typed."""
    runs: list[Run] = []
    for index, part in enumerate(_MATHS.split(markup)):
        if index % 2 == 0:
            runs.append(Run(part))
            continue
        try:
            runs += _Formula(part).runs()
        except (KeyError, IndexError):
            runs.append(Run(f"${part}$"))
    merged: list[Run] = []
    for run in runs:
        text = _UNPRINTABLE.sub(" ", run.text.replace(_FENCE, ""))
        if merged and merged[-1][1:] == run[1:]:
            text = merged.pop().text + text
        if text:
            merged.append(Run(text, *run[1:]))
    return merged


@lru_cache(maxsize=4096)
def plain(markup: str) -> str:
    """A label for places that have no styles, such as a terminal or alt text: `H₁`, `H_S`, `x²`."""
    if "$" not in markup and markup.isprintable():
        return markup
    return "".join(map(_plain_run, parse(markup)))


def _plain_run(run: Run) -> str:
    text = "".join(f"{character}\u0305" for character in run.text) if run.bar else run.text
    if not run.script:
        return text
    sign, small = ("_", _SUBSCRIPTS) if run.script == "sub" else ("^", _SUPERSCRIPTS)
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return f"{sign}{text}"


class _Formula:
    """The small part of TeX that labels use. Anything else raises KeyError or IndexError."""

    def __init__(self, source: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(source)[::-1]

    def runs(self) -> list[Run]:
        runs: list[Run] = []
        while self.tokens:
            atom = self._atom(Run("", italic=True), 0)
            is_between = runs and self.tokens and runs[-1].text[-1:] not in " ("
            if is_between and len(atom) == 1 and atom[0].text in _SPACED and not atom[0].script:
                atom = [Run(f" {atom[0].text} ")]
            elif atom == [Run(",")] and self.tokens[-1:] == [" "]:
                atom = [Run(", ")]
            runs += atom
        return runs

    def _atom(self, style: Run, depth: int) -> list[Run]:
        """One character, command or group, in the style that surrounds it."""
        if depth > _DEEPEST:
            raise IndexError
        token = self.tokens.pop()
        if token == "{":
            runs = []
            while self.tokens[-1] != "}":
                runs += self._atom(style, depth + 1)
            self.tokens.pop()
            return runs
        if token in "_^":
            return self._atom(style._replace(script="sub" if token == "_" else "sup"), depth + 1)
        if token.startswith("\\"):
            return self._command(token[1:].strip(), style, depth + 1)
        if token == " " and style.italic:
            return []
        character = {"-": "−", "'": "′"}.get(token, token) if style.italic else token
        return [style._replace(text=character, italic=style.italic and token.isalpha())]

    def _command(self, name: str, style: Run, depth: int) -> list[Run]:
        upright = style._replace(italic=False)
        if name in ("bar", "overline"):
            return self._atom(style._replace(bar=True), depth)
        if name in _UPRIGHT:
            return self._atom(upright, depth)
        if name in _ACCENTS:
            runs = self._atom(style, depth)
            return [*runs[:-1], runs[-1]._replace(text=runs[-1].text + _ACCENTS[name])]
        if name in ("frac", "tfrac", "dfrac"):
            top, bottom = (self._bracketed(self._atom(style, depth), upright) for _ in range(2))
            return [*top, upright._replace(text="/"), *bottom]
        if name in _SYMBOLS:
            return [upright._replace(text=_SYMBOLS[name])]
        letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")  # Unicode's spelling
        greek = unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {letter}")
        return [style._replace(text=greek, italic=style.italic and name.islower())]

    @staticmethod
    def _bracketed(runs: list[Run], upright: Run) -> list[Run]:
        text = "".join(run.text for run in runs if not run.script)
        if len(text) == 1 or text.isdigit():
            return runs
        return [upright._replace(text="("), *runs, upright._replace(text=")")]
