"""JSON text to nodes. The standard library reads it; this module adds each value's place."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from probtree.errors import Place, ProbtreeError
from probtree.read.nodes import MAX_NESTING, DocumentNode, too_deep

# In valid JSON, these are the starts of the keys and values, in the order of the document.
_START = re.compile(r'"(?:[^"\\]|\\.)*"|[\[{]|[^\s,:\]}]+')
_TEX_COMMAND = (
    r"\$(?!\d)[^$]*?(?<!\\)(\\(?:n(?:eg|eq?|ot|u)|t(?:heta|au|imes|ext|ilde|o)|rho|right))\b[^$]*\$"
)


class _Pairs(list[tuple[str, object]]):
    """An object's pairs. Unlike a dict, it keeps a repeated key, which is reported later."""


def read_json(text: str, name: str) -> DocumentNode:
    """Numbers keep their spelling and `null` is empty. Raises `json.JSONDecodeError` for other text."""
    document = json.loads(text, object_pairs_hook=_Pairs, parse_float=str, parse_int=str, parse_constant=str)
    holder = DocumentNode("list")
    pending: list[tuple[object, DocumentNode, int]] = [(document, holder, 1)]
    for place, is_string in _places(text, name):
        value, parent, depth = pending.pop()
        if isinstance(value, list):
            if depth > MAX_NESTING:
                raise too_deep(place)
            is_object = isinstance(value, _Pairs)
            node = DocumentNode("mapping" if is_object else "list", place=place)
            children = [part for pair in value for part in pair] if is_object else value
            pending += [(child, node, depth + 1) for child in reversed(children)]
        elif (
            is_string
            and parent.kind == "list"
            and (parent.children or (pending and pending[-1][1] is parent))
        ):
            # JSON needs its quotes, so they mark a name as meant only where it is one of several in a list.
            node = DocumentNode("text", _text(value), place.shifted(-1), is_quoted=True)
        else:
            node = DocumentNode("text", "" if value is None else _text(value), place)
        parent.children.append(node)
    return holder.children[0]


def syntax_error(error: json.JSONDecodeError, name: str) -> ProbtreeError:
    place = Place(name, error.lineno, error.colno, error.doc.split("\n")[error.lineno - 1])
    return ProbtreeError(
        f"this is not valid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}",
        place,
        "put text in double quotes, a comma only between items, a point in decimals and \\\\ for a backslash",
    )


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _places(text: str, name: str) -> Iterator[tuple[Place, bool]]:
    """Each place, and whether a string starts there. A string's place is past its quote."""
    for number, line in enumerate(text.split("\n"), 1):
        for token in _START.finditer(line):
            place = Place(name, number, token.start() + 1 + token[0].startswith('"'), line)
            if "\\" in token[0] and (command := re.search(_TEX_COMMAND, token[0])):
                raise ProbtreeError(
                    f"JSON reads the backslash of '{command[1]}' as an escape", place, f"write \\{command[1]}"
                )
            yield place, token[0].startswith('"')
