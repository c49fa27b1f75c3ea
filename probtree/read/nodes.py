"""A document's text, lists and mappings, each with its place. Every scalar stays the text that was typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

from probtree.errors import Place, Problems, ProbtreeError, suggestion
from probtree.files import refuse_large
from probtree.numbers import exact_text

MAX_ITEMS = 1_000_000  # of a list
MAX_NESTING = 1000

Kind = Literal["text", "list", "mapping"]

_CONTROL_CHARACTER = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_DESCRIPTIONS = {"text": "a single value", "list": "a list", "mapping": "'name: value' pairs"}


class DocumentNode:
    """A mapping's `children` alternate between keys and values."""

    __slots__ = ("children", "function", "is_quoted", "kind", "place", "span", "value")

    def __init__(
        self, kind: Kind, value: str = "", place: Place | None = None, is_quoted: bool = False
    ) -> None:
        self.kind = kind
        self.value = value
        self.children: list[DocumentNode] = []
        self.place = place
        self.is_quoted = is_quoted
        self.span: tuple[int, int] | None = None  # where it starts and ends in a YAML text
        self.function: Callable[[Any], object] | None = None  # where Python gave one in place of text

    @property
    def is_empty(self) -> bool:
        return self.kind == "text" and not self.value.strip()

    @property
    def word(self) -> str:
        """The text as a keyword, such as `rest`."""
        return self.value.strip().lower()

    @property
    def text_place(self) -> Place | None:
        """Where the text itself starts, past any quote."""
        return self.place and self.place.shifted(self.is_quoted)

    def error(self, message: str, hint: str | None = None) -> ProbtreeError:
        return ProbtreeError(message, self.place, hint)

    def text(self, what: str) -> str:
        if self.kind != "text" or self.is_empty:
            hint = None if self.is_empty else "if this is text, put it in quotes"
            raise self._wrong_kind(what, "text", hint)
        if not self.value.isprintable() and (match := re.search(_CONTROL_CHARACTER, self.value)):
            raise self.error(f"{what} holds the invisible character U+{ord(match[0]):04X}", "delete it")
        return self.value.strip()

    def truth(self, what: str) -> bool:
        if self.word not in TRUTHS:
            raise self.error(f"{what} must be true or false")
        return TRUTHS[self.word]

    def items(self, what: str) -> list[DocumentNode]:
        """A list's items. A single value counts as a list of one."""
        if self.kind == "mapping":
            raise self._wrong_kind(what, "list", "start each item with '- '")
        return self.children if self.kind == "list" or self.is_empty else [self]

    def pairs(self, what: str) -> list[tuple[DocumentNode, DocumentNode]]:
        """A mapping's pairs, which may also be typed as a list of `- name: value`."""
        if self.holds_pairs or self.is_empty:
            parts = self.children if self.kind == "list" else [self]
            flat = [child for part in parts for child in part.children]
            return list(zip(flat[::2], flat[1::2], strict=True))
        hint = "put a space after each colon" if ":" in self.value else None
        raise self._wrong_kind(what, "mapping", hint)

    @property
    def holds_pairs(self) -> bool:
        if self.kind == "list":
            return bool(self.children) and all(child.kind == "mapping" for child in self.children)
        return self.kind == "mapping"

    def entries(self, what: str, problems: Problems) -> dict[str, tuple[DocumentNode, DocumentNode]]:
        """The pairs by name. A repeated name is an error."""
        found: dict[str, tuple[DocumentNode, DocumentNode]] = {}
        for key, value in self.pairs(what):
            name = key.text(f"a name in {what}")
            if name in found:
                problems.add(f"'{name}' appears twice in {what}", key.place, "remove or rename one")
            found.setdefault(name, (key, value))
        return found

    def fields(self, what: str, known: Sequence[str], problems: Problems) -> dict[str, DocumentNode]:
        """The values of fixed keys, in any letter case. An unknown or repeated key is an error."""
        found: dict[str, DocumentNode] = {}
        for key, value in self.pairs(what):
            if key.word not in known:
                problems.add(f"unknown key '{key.value}' in {what}", key.place, suggestion(key.value, known))
            elif found.setdefault(key.word, value) is not value:
                problems.add(f"'{key.word}' appears twice in {what}", key.place, "remove one")
        return found

    def with_nodes(self, replacements: Mapping[DocumentNode, DocumentNode]) -> DocumentNode:
        """A copy with other nodes in these places, as far down as wording and constants can stand."""

        def copied(node: DocumentNode, depth: int) -> DocumentNode:
            if node in replacements or not node.children or depth == 0:
                return replacements.get(node, node)
            copy = DocumentNode(node.kind, place=node.place)
            copy.children = [copied(child, depth - 1) for child in node.children]
            return copy

        return copied(self, 8) if replacements else self

    def to_python(self, depth: int = 3) -> Any:
        """Text, or lists and dicts of text."""
        if self.kind == "text":
            return self.value
        if depth == 0:
            raise self.error("this is nested too deeply")
        if self.kind == "list":
            return [child.to_python(depth - 1) for child in self.children]
        problems = Problems()
        entries = self.entries("these options", problems)
        problems.raise_any()
        return {name: value.to_python(depth - 1) for name, (_, value) in entries.items()}

    def _wrong_kind(self, what: str, wanted: Kind, hint: str | None) -> ProbtreeError:
        found = "is empty" if self.is_empty else f"is {_DESCRIPTIONS[self.kind]}"
        return self.error(f"{what} must be {_DESCRIPTIONS[wanted]}, but {found}", hint)


def too_deep(place: Place | None) -> ProbtreeError:
    return ProbtreeError(
        f"this is nested more than {MAX_NESTING:,} levels deep",
        place,
        "describe a deep tree with 'stages' and 'repeat'",
    )


def python_text(value: object) -> str:
    """A Python value as it would be typed: a float is the decimal that it prints as."""
    if type(value) is Fraction or (type(value) is int and value.bit_length() > 10_000):
        return exact_text(Fraction(value))
    return "" if value is None else str(value)


def from_python(value: object) -> DocumentNode:
    """Nodes for nested dicts and lists. In place of a file, each has the keys that lead to it."""
    holder, size = DocumentNode("list"), 0
    pending: list[tuple[object, str, DocumentNode, int]] = [(value, "scenario", holder, 1)]
    while pending:
        item, path, parent, depth = pending.pop()
        children: list[tuple[object, str]] = []
        if isinstance(item, Mapping):
            node = DocumentNode("mapping")
            for key, child in item.items():
                children += (key, path), (child, f"{path[-80:]}[{python_text(key)[:40]!r}]")
        elif isinstance(item, Iterable) and not isinstance(item, str | bytes):
            node, children = (
                DocumentNode("list"),
                [(child, f"{path[-80:]}[{i}]") for i, child in enumerate(item)],
            )
        else:
            node = DocumentNode("text", "<function>" if callable(item) else python_text(item))
            node.function = item if callable(item) else None
        node.place = Place(path, 1, 1, node.value)
        if children and depth > MAX_NESTING:
            raise too_deep(node.place)
        size += len(node.value) + 2
        refuse_large(size, "this scenario")
        parent.children.append(node)
        pending += [(child, longer, node, depth + 1) for child, longer in reversed(children)]
    return holder.children[0]
