"""Literal text as ASCII that pdflatex sets in Helvetica, which has the widths that scenes are measured with.

Signs and Greek come from Symbol and Dingbats, so that a document needs no package for them.
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from probtree.figure.scene import SCRIPT_DROP, SCRIPT_SIZE, Run
from probtree.notation.latex import ESCAPES

SIZE = 10  # points. All text is set at this size and then scaled.
FONTS = rf"\font\sign=psyr at {SIZE}pt \font\slanted=psyro at {SIZE}pt \font\dingbat=pzdr at {SIZE}pt"

_COMMANDS = {
    '"': "textquotedbl", "'": "textquotesingle", "¬": "textlnot",
    "×": "texttimes", "÷": "textdiv", "±": "textpm", "−": "textminus", "·": "textperiodcentered",
    "°": "textdegree", "µ": "textmu", "•": "textbullet", "–": "textendash", "—": "textemdash",
    "‘": "textquoteleft", "’": "textquoteright", "“": "textquotedblleft", "”": "textquotedblright",
    "‚": "quotesinglbase", "„": "quotedblbase", "«": "guillemotleft", "»": "guillemotright",
    "‹": "guilsinglleft", "›": "guilsinglright", "¡": "textexclamdown", "¿": "textquestiondown",
    "€": "texteuro", "£": "textsterling", "¥": "textyen", "¢": "textcent", "¤": "textcurrency",
    "§": "textsection", "¶": "textparagraph", "©": "textcopyright", "®": "textregistered",
    "™": "texttrademark", "†": "textdagger", "‡": "textdaggerdbl", "‰": "textperthousand",
    "¼": "textonequarter", "½": "textonehalf", "¾": "textthreequarters",
    "¦": "textbrokenbar", "´": "'", "¨": '"', "¯": "=",
    "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L",
    "ð": "dh", "Ð": "DH", "đ": "dj", "Đ": "DJ", "þ": "th", "Þ": "TH", "ı": "i",
}  # fmt: skip
_LOOKALIKES = dict(zip("∣⁄∖∁‐ϵ∆∑⩽⩾ʼ", "|/\\C-εΔΣ≤≥’", strict=True))
# Each string gives the characters of a font from some position on. A space stands for one that we skip.
_SIGNS = {
    34: "∀ ∃",
    42: "∗",
    64: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ ∴ ⊥  αβχδεϕγηιφκλμνοπθρστυϖωξψζ   ∼",
    162: "′≤ ∞ ♣♦♥♠↔←↑→↓  ″≥ ∝∂  ≠≡≈…",
    196: "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇   ∏√⋅ ∧∨⇔⇐⇑⇒⇓◊⟨",
    241: "⟩∫",
}
_DINGBATS = {51: "✓✔✕✖✗✘", 72: "★☆", 108: "●○■□", 115: "▲▼◆"}
# Each accent's command, and its position in the text font.
_ACCENTS = {
    "\u0300": ("`", 0), "\u0301": ("'", 1), "\u0302": ("^", 2), "\u0303": ("~", 3), "\u0308": ('"', 4),
    "\u030b": ("H", 5), "\u030a": ("r", 6), "\u030c": ("v", 7), "\u0306": ("u", 8), "\u0304": ("=", 9),
    "\u0305": ("=", 9), "\u0307": (".", 10), "\u0327": ("c", None), "\u0328": ("k", None),
    "\u0323": ("d", None), "\u0326": ("textcommabelow", None), "\u0331": ("b", None),
}  # fmt: skip
_CLUSTER = re.compile(".[\u0300-\u036f]*", re.DOTALL)
_LIGATURE = re.compile(r"([-,])(?=\1)")


def typeset(run: Run) -> str:
    """The run, in which `unknown` finds nothing."""
    source = "".join(_cluster(cluster, run.italic) or "" for cluster in _CLUSTER.findall(run.text))
    source = re.sub(r"^ | $|(?<= ) ", "~", _LIGATURE.sub(r"\1{}", source))
    if run.italic:
        source = rf"{{\itshape {source}}}"
    return _script(source, run.script) if run.script else source


def unknown(text: str) -> list[str]:
    """The characters that these fonts lack."""
    return [cluster for cluster in _CLUSTER.findall(text) if _cluster(cluster, False) is None]


@cache
def _cluster(cluster: str, italic: bool) -> str | None:
    """One character with its accents."""
    base, *marks = list(cluster if _glyph(cluster, italic) else unicodedata.normalize("NFD", cluster))
    if any(mark not in _ACCENTS for mark in marks):
        return None
    if glyph := _glyph(base, italic):
        positions = [_ACCENTS[mark][1] for mark in marks]
        if len(marks) > 1 or None in positions:
            return None
        return "{" + "".join(rf"\accent{position}" for position in positions) + glyph + "}"
    if marks and not (base.isascii() or base in _COMMANDS):
        return None
    source = _character(base, italic)
    for mark in sorted(marks, key=lambda mark: _ACCENTS[mark][1] is None):
        source = source and f"\\{_ACCENTS[mark][0]}{{{source}}}"
    return source


def _glyph(character: str, italic: bool) -> str | None:
    """The font and position of a sign that Helvetica lacks."""
    for font, table in ((r"\slanted" if italic else r"\sign", _SIGNS), (r"\dingbat", _DINGBATS)):
        for start, characters in table.items():
            if len(character) == 1 and character != " " and character in characters:
                return rf"{font}\char{start + characters.index(character)}"
    return None


def _character(character: str, italic: bool) -> str | None:
    if character in _COMMANDS:
        return f"\\{_COMMANDS[character]}{{}}"
    if character.isascii():
        return ESCAPES.get(character, character)
    if character in _LOOKALIKES:
        return _cluster(_LOOKALIKES[character], italic)
    if unicodedata.category(character) == "Cf" or character in "\ufe0e\ufe0f":
        return ""
    # Unicode knows the plain form of ₁, ⁻, ⅓, ℓ, ℃ and the unusual spaces.
    plainer = unicodedata.normalize("NFKC", character)
    if plainer == character or unknown(plainer):
        return None
    source = typeset(Run(plainer))
    kind = unicodedata.decomposition(character)[1:4]
    return _script(source, kind) if kind in ("sub", "sup") else source


def _script(source: str, kind: str) -> str:
    return rf"\raisebox{{{-SCRIPT_DROP[kind]}em}}{{\scalebox{{{SCRIPT_SIZE}}}{{{source}}}}}"
