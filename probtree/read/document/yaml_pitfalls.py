"""Valid YAML that does not say what its author meant. Each check names the cause and mends the line."""

from __future__ import annotations

import re
from itertools import pairwise

from probtree.errors import Diagnostic, Place
from probtree.read.nodes import DocumentNode

_WORD_PROCESSED = {0xA0: " ", 0x2007: " ", 0x2009: " ", 0x202F: " ", 0x3000: " ", 0xFEFF: None, 0x200B: None}
_VALUE_START = r"(?:^ *(?:- +)*|: +|[\[{] *|, *(?=.*[\]}]|.*,$))"
_QUOTED = (
    r"""(?m)^( *).*: +[|>][-+]?\n(?:\1 +.*\n?|\n)*"""  # a block of text, and then straight quotes, stay as they are
    rf"""|{_VALUE_START}(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
    rf"""|(?P<before>{_VALUE_START})(?:[“„](?P<double>[^"\n]*?)[”“]|‘(?P<single>[^'\n]*?)’)(?= *(?:[,:\]}}]|#|$))"""
)
_TEX_COMMAND = r"\\\\|\\r\\n|(\\(?:[abefrvLNP_0][a-z]*|n(?:eg|eq?|ot|u)\b|t(?:heta|au|imes|ext|ilde|o)\b))"


def with_plain_spaces(text: str) -> str:
    """The text without special spaces and line ends, or the code fence of a chat."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if any(chr(code) in text for code in _WORD_PROCESSED):
        text = text.translate(_WORD_PROCESSED)
    return re.sub(r"(?m)^```\w*$", "", text) if text.startswith("```") else text


def with_plain_punctuation(text: str) -> str:
    """The text with a word processor's bullets and curly quotes as YAML's own."""
    if any(f"{bullet} " in text for bullet in "–—−•"):
        text = re.sub(r"(?m)^( *)[–—−•] ", r"\1- ", text)
    return re.sub(_QUOTED, _straightened, text) if any(quote in text for quote in "“„‘") else text


def _straightened(match: re.Match[str]) -> str:
    if match["before"] is None:
        return match[0]
    if match["double"] is not None:
        return f'{match["before"]}"{match["double"]}"'
    return f"{match['before']}'{match['single']}'"


def mended(place: Place, start: int, end: int, replacement: str) -> str:
    """A hint that shows the line with one part replaced. `start` and `end` count from 0."""
    line = place.source[max(0, start - 100) : start] + replacement + place.source[end : end + 100]
    return f"write: {line.strip()}"


def quoted(place: Place, start: int, end: int) -> str:
    """A hint that shows the line with one part in quotes."""
    text = place.source[start:end].rstrip()
    in_quotes = (
        f'"{text}"' if '"' not in text and "\\" not in text else "'{}'".format(text.replace("'", "''"))
    )
    return mended(place, start, start + len(text), in_quotes)


def tag(place: Place) -> Diagnostic:
    start = max(0, place.source.find("!", place.column - 1))
    rest = place.source[start + 1 :]
    if rest.startswith("!"):
        return Diagnostic(
            "YAML tags are not allowed", place, mended(place, start, start + 1 + len(rest.split()[0]), "")
        )
    hint = mended(place, start, len(place.source) - len(rest.lstrip()), "not ")
    return Diagnostic("YAML reads '!' at the start of a value as a tag, and drops it", place, hint)


def question_mark(place: Place) -> Diagnostic:
    hint = mended(place, place.column - 1, place.column, "unknown")
    return Diagnostic("'?' has a meaning of its own in YAML; a number to be found is 'unknown'", place, hint)


def backslash(source: str, place: Place) -> Diagnostic | None:
    """`"\\bar{A}"` holds a backspace and then `ar{A}`."""
    command = next(filter(None, re.findall(_TEX_COMMAND, source)), None) if "\\" in source else None
    return in_double_quotes(command, source, place) if command else None


def in_double_quotes(command: str, source: str, place: Place) -> Diagnostic:
    first = source.split("\n")[0]
    start = place.column - 1
    single = "'{}'".format(first.strip('"').replace("'", "''"))
    return Diagnostic(
        f"in double quotes, YAML reads the backslash of '{command}' as an escape; use single quotes",
        place,
        mended(place, start, start + len(first), single),
    )


def comment(key: str, value: str, place: Place, start: Place) -> Diagnostic | None:
    """`title: Exercise #3` would lose its number."""
    rest = place.source[place.column :]
    is_wording = key in ("title", "text")
    is_numbering = re.match(r"\d| \d+\W*$| of\b", rest) and (is_wording or any(map(str.isalpha, value)))
    is_colour = not value and re.match(r"[0-9a-fA-F]{3,8}\b", rest)
    if not (is_numbering or is_colour or (is_wording and rest[:1].strip())):
        return None
    begin = start.column - 1 if value and start.line == place.line else place.column - 1
    return Diagnostic(
        "YAML reads ' #' as the start of a comment, so the rest of this line would be lost",
        place,
        quoted(place, begin, len(place.source)) + "\n        (for a comment, put two spaces before '#')",
    )


def stray_comma(node: DocumentNode) -> Diagnostic | None:
    """Inside `{…}` and `[…]`, every comma separates two items, also one in a number or a query."""
    plain = [child for child in node.children if child.kind == "text" and not child.is_quoted and child.place]
    tight = []
    for index, item in enumerate(plain):
        assert item.place
        source, start = item.place.source, item.place.column - 1
        end = start + len(item.value)
        if source[end : end + 1] != ",":
            continue
        if item.value.count("(") > item.value.count(")"):
            return _comma_in_query(item.place, plain[index:])
        if item.value[-1:].isdigit() and source[end + 1 : end + 2].isdigit() and "." not in item.value:
            tight.append(item)
    if node.kind == "mapping":
        lone = next((key for key, value in node.pairs("") if value.is_empty and _lacks_colon(key)), None)
        if lone is None or lone.place is None:
            return None
        return _decimal_comma(tight[0]) if tight else _lone_key(lone, node)
    # In `1,2,3` no comma is a decimal one, though in `1,000,000` each marks thousands.
    runs = {
        item
        for pair in pairwise(tight)
        if _between(*pair) == "," and pair[1].value.isdigit() and len(pair[1].value) != 3
        for item in pair
    }
    tight = [item for item in tight if item not in runs]
    is_spaced = (
        any(", " in _between(*pair) or ";" in pair[1].value for pair in pairwise(plain)) if tight else False
    )
    return _decimal_comma(tight[0]) if is_spaced else None


def _between(first: DocumentNode, second: DocumentNode) -> str:
    assert first.place and second.place
    if first.place.line != second.place.line:
        return ""
    return first.place.source[first.place.column - 1 + len(first.value) : second.place.column - 1]


def _lacks_colon(key: DocumentNode) -> bool:
    if key.place is None or key.kind != "text" or key.is_quoted:
        return False
    end = key.place.column - 1 + len(key.value)
    return not key.place.source[end : end + 9].lstrip().startswith(":")


def _comma_in_query(place: Place, items: list[DocumentNode]) -> Diagnostic:
    depth, end = 0, len(place.source)
    for item in items:
        depth += item.value.count("(") - item.value.count(")")
        if depth <= 0 and item.place and item.place.line == place.line:
            end = item.place.column - 1 + len(item.value)
            break
    message = "inside {…} or […], a comma parts two items, also between brackets; use quotes"
    return Diagnostic(message, place, quoted(place, place.column - 1, end))


def _decimal_comma(item: DocumentNode) -> Diagnostic:
    assert item.place
    place = item.place.shifted(len(item.value))
    line = re.sub(r"(?<![\d,])[1-9]\d{0,2}(,\d{3})+\b", lambda m: m[0].replace(",", ""), place.source[:300])
    line = re.sub(r"(?<=\d),(?=\d)", ".", line).replace(";", ",")
    return Diagnostic(
        "inside {…} or […], a comma parts two items, so it cannot be a decimal comma or mark thousands",
        place,
        f"write: {line.strip()}",
    )


def _lone_key(key: DocumentNode, mapping: DocumentNode) -> Diagnostic:
    place = key.place
    assert place
    start, end = place.column - 1, place.column - 1 + len(key.value)
    if ":" in key.value:
        hint = mended(place, start, end, key.value.replace(":", ": ", 1))
        return Diagnostic("a colon needs a space after it", place, hint)
    if len(mapping.children) == 2 and mapping.place and mapping.place.line == place.line:
        opening = mapping.place.column - 1
        return Diagnostic(
            f"YAML reads '{{{key.value}}}' as a name with no value",
            place,
            f"in wording, put quotes round all the text; for a number, {mended(place, opening, end + 1, key.value)}",
        )
    index = mapping.children.index(key)
    before, after = (
        mapping.children[max(0, index - 1)],
        mapping.children[min(index + 2, len(mapping.children) - 1)],
    )
    hint = "for equally likely outcomes, write a list in […]"
    if (
        index
        and before.value
        and before.place
        and before.place.line == place.line
        and before.value[0].isalpha()
    ):
        hint = quoted(place, before.place.column - 1, end)
    elif after.value and after.place and after.place.line == place.line and not _lacks_colon(after):
        hint = quoted(place, start, after.place.column - 1 + len(after.value))
    return Diagnostic(f"'{key.value}' has no value: inside {{…}}, every comma starts a new pair", place, hint)
