"""Plain Unicode as LaTeX that pdflatex compiles with `amsmath` alone. No character keeps a meaning of its own."""

from __future__ import annotations

import re
import unicodedata

_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu "
    "νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta "
    "ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
_SIGNS = (
    "×times ·cdot ⋅cdot ÷div ±pm ≈approx ≠ne ≤le ⩽le ≥ge ⩾ge ¬neg ∩cap ∪cup ∧wedge ∨vee ∈in ∉notin ∅emptyset "
    "∞infty ∝propto ∼sim ~sim →to ←leftarrow ⇒Rightarrow …dots ∑sum ∏prod ∫int √surd |mid ∣mid │mid *ast "
    "\\backslash ♠spadesuit ♥heartsuit ♦diamondsuit ♣clubsuit"
)
_MATHS = {
    **{entry[0]: f"\\{entry[1:]} " for entry in f"{_GREEK} {_SIGNS}".split()},
    **{sign: f"\\{sign}" for sign in "%&#$_{}"},
    **{sign: sign for sign in "+=()[/.;!"},
    # A space after < and ] keeps Markdown from seeing a tag or a link.
    "<": "< ",
    ">": "> ",
    "]": "] ",
    "^": r"\hat{~}",
    "−": "-",
    "-": "-",
    "′": "{}'",
    ":": "{:}",
    ",": ",",
    "ᶜ": "{}^{c}",
}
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
_IN_TEXT = ESCAPES | {'"': "''"}
_SCRIPTS = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ₀₁₂₃₄₅₆₇₈₉ₙᵢ", "-+0123456789n0123456789ni")
_SUPER, _SUB = "⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ", "₀₁₂₃₄₅₆₇₈₉ₙᵢ"
_OTHER_LETTERS = "ßæÆœŒøØłŁıåÅ£€¥°§‘’“”–—¿¡"  # those without a plain accent that the default fonts hold
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_KNOWN = re.escape("".join(_MATHS) + _SUPER + _SUB)
_WORD = rf"[^\s\d{_KNOWN}]+"
_TOKEN = re.compile(
    rf"(?P<number>[0-9]+(?:,[0-9]+)*)|(?P<super>[{_SUPER}]+)|(?P<sub>[{_SUB}]+)"
    rf"|(?P<words>(?:(?<=[\w)]) )?{_WORD}(?:[ -]{_WORD})*(?: (?=[\w(¬]))?)|(?P<gap>(?<=\w) (?=\w))|(?P<sign>.)",
    re.DOTALL,
)


def prose(text: str) -> str:
    """For text mode."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    written = re.sub(rf"[{_SUPER}]+|[{_SUB}]+|.", lambda match: _in_text(match[0]), text)
    return re.sub(r"(?<=-)(?=-)", "{}", written)


def maths(text: str, any_script: bool = False) -> str:
    """For maths mode: signs and numbers as maths, words upright. A browser can set `any_script`."""
    text = " ".join(text.split()).replace("<=", "≤").replace(">=", "≥").replace("!=", "≠")
    tokens = _TOKEN.finditer(unicodedata.normalize("NFC", text))
    return re.sub(" +", " ", "".join(_token(token, any_script) for token in tokens))


def _token(token: re.Match[str], any_script: bool) -> str:
    text = token[0]
    if token["number"]:
        return text.replace(",", "{,}")
    if token["super"] or token["sub"]:
        # After another script, as in x²₁³, a script needs a base of its own.
        base = "{}" if not token.start() or token.string[token.start() - 1] in _SUPER + _SUB + "ᶜ′" else ""
        return f"{base}{'^' if token['super'] else '_'}{{{text.translate(_SCRIPTS)}}}"
    if token["gap"]:
        return r"\ "
    if text == " " or (len(text) == 1 and text.isascii() and text.isalpha()):
        return text
    if text in _MATHS:
        return _MATHS[text]
    return rf"\text{{{text.replace('`', '‘') if any_script else ''.join(map(_in_text, text))}}}"


def _in_text(text: str) -> str:
    if text in _IN_TEXT:
        return _IN_TEXT[text]
    if text[0] in _SUPER + _SUB or (not text.isascii() and text in _MATHS):
        return f"${maths(text).strip()}$"
    if not text.isprintable():
        return " "
    if text.isascii() or text in _OTHER_LETTERS:
        return text
    letter, *marks = list(unicodedata.normalize("NFD", text))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS and ord(text) < 0x180:
        return text
    # pdflatex has no glyph for it and shows its number; LuaLaTeX and XeLaTeX set it.
    return rf"\ifdefined\Umathcode {text}\else[U+{ord(text):04X}]\fi{{}}"
