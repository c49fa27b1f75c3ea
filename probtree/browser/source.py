"""Changing a scenario's text in place, so that its comments, order and style stay as they are."""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

from probtree.browser.work import SOURCE
from probtree.errors import Place, ProbtreeError
from probtree.read import DocumentNode, read_document
from probtree.read.document.yaml_pitfalls import with_plain_spaces
from probtree.solve.traversal import traverse

Value = str | list["Value"] | dict[str, "Value"]

PROSE = ("title", "text")


class Source:
    """Changes are gathered against the text as it was read, and `changed` makes them and starts afresh."""

    def __init__(self, text: str) -> None:
        plain = with_plain_spaces(text)
        self.text = text if len(plain) == len(text) else plain  # nodes are located in the plain text
        self.root = read_document(text, SOURCE)
        self._changes: list[tuple[int, int, str]] = []

    def changed(self) -> str:
        parts: list[str] = []
        done = 0
        for start, end, text in sorted(self._changes, key=lambda change: change[:2]):
            parts += self.text[done:start], text
            done = end
        self._changes = []
        return "".join([*parts, self.text[done:]])

    def node_at(self, place: Place | None) -> DocumentNode | None:
        """The outermost node that starts there."""
        return next((node for node in within(self.root) if place and node.place == place), None)

    def key_of(self, node: DocumentNode) -> str:
        parent = self._parent(node)
        return parent.children[parent.children.index(node) - 1].word if parent.kind == "mapping" else ""

    def replace(self, node: DocumentNode, value: Value) -> None:
        start, end = self._span(node)
        quote = self.text[start] if node.is_quoted and self.text[start] in "'\"" else None
        text = inline(value, quote, self._has_brackets(self._parent(node)))
        if (change := (start, end, text)) not in self._changes:  # an alias is the same node again
            self._changes.append(change)

    def set(self, mapping: DocumentNode, key: str, value: Value) -> None:
        if (node := field(mapping, key)) is None:
            self.add(mapping, {key: value})
        elif node.is_empty:
            self._changes.append((*self._span(node), f" {inline(value)}"))
        else:
            self.replace(node, value)

    def add(self, collection: DocumentNode, entry: Value, depth: int = 0) -> None:
        """One more item or pair. Outside brackets, `depth` levels of it get lines of their own."""
        start, end = self._span(collection)
        if self._has_brackets(collection):
            text = inline([entry] if collection.kind == "list" else entry)[1:-1]
            last = self._span(collection.children[-1])[1] if collection.children else start + 1
            self._changes.append((last, last, f", {text}" if collection.children else text))
            return
        lines = _lines(entry, depth + 1)
        if collection.kind == "list":
            lines = [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]
        indent = " " * (start - self.text.rfind("\n", 0, start) - 1)
        line_end = end + len(self.text[end:].partition("\n")[0])
        self._changes.append((line_end, line_end, "".join(f"\n{indent}{line}" for line in lines)))

    def remove(self, *nodes: DocumentNode) -> None:
        """Items, or keys or values with their pairs. A collection goes with its last entry."""
        entries: dict[DocumentNode, list[DocumentNode]] = {}
        for node in nodes:
            entries.setdefault(self._parent(node), []).append(node)
        if emptied := [parent for parent, own in entries.items() if not self._cut(parent, own)]:
            self.remove(*emptied)

    def _cut(self, parent: DocumentNode, nodes: list[DocumentNode]) -> bool:
        """Nothing is cut if nothing would be left."""
        size, children = 2 if parent.kind == "mapping" else 1, parent.children
        gone = {children.index(node) // size * size for node in nodes}
        if not (kept := [first for first in range(0, len(children), size) if first not in gone]):
            return False
        for first in gone:
            start, end = self._span(children[first])[0], self._span(children[first + size - 1])[1]
            line = self.text.rfind("\n", 0, start) + 1
            if self._has_brackets(parent) and first > kept[-1]:
                start = self._span(children[first - 1])[1]
            elif self._has_brackets(parent) or (size == 2 and self.text[line:start].strip()):  # after a dash
                end = self._span(children[first + size])[0]
            else:
                start, end = line, end + len(self.text[end:].partition("\n")[0]) + 1
            self._changes.append((start, end, ""))
        return True

    def holds(self, node: DocumentNode, place: Place) -> bool:
        start, end = self._span(node)
        before = sum(len(line) + 1 for line in self.text.split("\n")[: place.line - 1])
        return start <= before + place.column - 1 <= end

    def _span(self, node: DocumentNode) -> tuple[int, int]:
        if node.span is None:
            raise ProbtreeError("a scenario in JSON can be changed only in its text")
        start, end = node.span
        if node.children and not self._has_brackets(node):  # its own end lies past any comment after it
            return start, max(start, *(self._span(child)[1] for child in node.children[-2:]))
        return start, start + len(self.text[start:end].rstrip())

    def _has_brackets(self, node: DocumentNode) -> bool:
        return node.kind != "text" and node.span is not None and self.text[node.span[0]] in "[{"

    def _parent(self, node: DocumentNode) -> DocumentNode:
        return next(other for other in within(self.root) if node in other.children)


def within(node: DocumentNode) -> Iterator[DocumentNode]:
    """The node and all inside it, in the order of the text."""
    return traverse(node, lambda each: each.children, depth_first=True)


def field(mapping: DocumentNode | None, key: str) -> DocumentNode | None:
    pairs = mapping.pairs("") if mapping and mapping.holds_pairs else []
    exact = (value for name, value in pairs if name.value.strip() == key)
    return next(exact, None) or next((value for name, value in pairs if name.word == key), None)


def mentions(root: DocumentNode, name: str) -> list[DocumentNode]:
    """The keys, values and formulas that use a name. Prose may have the same word by chance."""
    labels = field(root, "labels")
    prose: set[DocumentNode | None] = {label for _, label in labels.pairs("")} if labels else set()
    for node in (node for node in within(root) if node.kind == "mapping"):
        prose |= {field(node, key) for key in (PROSE if field(node, "ask") else (*PROSE, "answer"))}
    return [node for node in within(root) if node not in prose and word(name).search(node.value)]


def word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.]){re.escape(name)}(?![\w.(])")


def inline(value: Value, quote: str | None = None, is_in_brackets: bool = True) -> str:
    """On one line, with quotes only where YAML needs them."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)}: {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    # An event with no tag to protect is left plain even where it looks like a number or a truth.
    scalar = yaml.ScalarEvent(None, None, (True, True), " ".join(value.split()), style=quote)
    opening = yaml.SequenceStartEvent(None, None, True, flow_style=is_in_brackets)
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(), opening, scalar, yaml.SequenceEndEvent()]
    ending = [yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    written: str = yaml.emit([*events, *ending], allow_unicode=True, width=10**9)
    return re.sub(r"^\[(.*)\]$|^- (.*)$", r"\1\2", written.strip())


def _lines(value: Value, depth: int) -> list[str]:
    if not isinstance(value, dict):
        return [inline(value, is_in_brackets=False)]
    lines = []
    for key, item in value.items():
        name = inline(key, is_in_brackets=False)
        if isinstance(item, dict) and depth > 1:
            lines += [f"{name}:", *(f"  {line}" for line in _lines(item, depth - 1))]
        else:
            lines.append(f"{name}: {inline(item, is_in_brackets=False)}")
    return lines
