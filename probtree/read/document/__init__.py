"""YAML or JSON text to nodes. YAML is read from the parser's events, which keep spelling, order and positions."""

from __future__ import annotations

import json
from collections.abc import Iterable
from itertools import groupby, islice

import yaml

from probtree.collector import collector_paused
from probtree.errors import Place, Problems, ProbtreeError
from probtree.files import refuse_large
from probtree.read.document import yaml_pitfalls
from probtree.read.document.json_document import read_json, syntax_error
from probtree.read.document.yaml_errors import explain
from probtree.read.nodes import MAX_ITEMS, MAX_NESTING, DocumentNode, too_deep


@collector_paused()
def read_document(text: str, name: str) -> DocumentNode:
    refuse_large(len(text), name)
    text = yaml_pitfalls.with_plain_spaces(text)
    if not name.lower().endswith(".json") and not "".join(text.split(maxsplit=1)).startswith('{"'):
        return _read_yaml(text, name)
    try:
        return read_json(text, name)
    except RecursionError:  # YAML's parser has no such limit
        return _read_yaml(text, name)
    except json.JSONDecodeError as error:
        try:  # YAML allows more between braces, such as a trailing comma
            return _read_yaml(text, name)
        except ProbtreeError:
            raise syntax_error(error, name) from None


def _read_yaml(text: str, name: str) -> DocumentNode:
    builder = _Builder(yaml_pitfalls.with_plain_punctuation(text), name)
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        if text.count(",") + text.count("\n") >= MAX_ITEMS:  # counting is far quicker than building
            builder.refuse_long_list(yaml.parse(builder.text, Loader=loader))
        for event in yaml.parse(builder.text, Loader=loader):
            builder.add(event)
    except (yaml.YAMLError, UnicodeError) as error:
        builder.problems.record(explain(error, builder.lines, name, [start for start, _ in builder.starts]))
    builder.problems.raise_any()
    documents = [node for node in builder.open[0].children if not node.is_empty]
    if not documents:
        raise ProbtreeError(f"{name} is empty", hint="start from an example: probtree new")
    if len(documents) > 1:
        raise documents[1].error(
            "a file holds one scenario, but a second starts here", "remove the '---' above"
        )
    return documents[0]


class _Builder:
    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        self.lines = text.replace("\x85", "\n").replace("\u2028", "\n").replace("\u2029", "\n").split("\n")
        self.problems = Problems()
        self.open = [DocumentNode("list")]
        self.starts: list[
            tuple[yaml.CollectionStartEvent, int]
        ] = []  # of each open node, with the size before it
        self.anchors: dict[str, tuple[DocumentNode, int]] = {}
        self.size = 0
        self.has_merge = "<<" in text
        self.has_tag = False  # a tag swallows its colon, which would look like a further fault

    def refuse_long_list(self, events: Iterable[yaml.Event]) -> None:
        is_list = False
        for kind, run in groupby(events, type):
            if is_list and (extra := next(islice(run, MAX_ITEMS, None), None)):
                hint = "for observations, give totals instead, as in poisson(5000000 * λ)"
                raise ProbtreeError(f"a list may hold at most {MAX_ITEMS:,} items", self._place(extra), hint)
            is_list = kind is yaml.SequenceStartEvent

    def add(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.ScalarEvent):
            self._scalar(event)
        elif isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            node = DocumentNode("mapping" if is_mapping else "list", place=self._place(event))
            if len(self.open) > MAX_NESTING:
                raise too_deep(node.place)
            self.open[-1].children.append(node)
            self.open.append(node)
            self.starts.append((event, self.size))
            self.size += 2
        elif isinstance(event, yaml.CollectionEndEvent):
            self._close(event)
        elif isinstance(event, yaml.AliasEvent):
            self._alias(event)

    def _place(self, event: yaml.Event) -> Place:
        mark = event.start_mark
        assert mark
        line = min(mark.line, len(self.lines) - 1)
        place = Place(self.name, line + 1, mark.column + 1, self.lines[line])
        if getattr(event, "tag", None):
            self.has_tag = True
            self.problems.add(*yaml_pitfalls.tag(place))
        return place

    def _scalar(self, event: yaml.ScalarEvent) -> None:
        place, start, end = self._place(event), event.start_mark, event.end_mark
        assert start and end
        node = DocumentNode("text", event.value, place, event.style in ("'", '"'))
        node.span = start.index, end.index
        parent = self.open[-1]
        found = None
        if event.style == '"':
            found = yaml_pitfalls.backslash(self.text[start.index : end.index], place)
        elif not event.style and self.text[end.index : end.index + 2] == " #":
            key = parent.children[-1].word if parent.kind == "mapping" and len(parent.children) % 2 else ""
            line = self.lines[end.line]
            found = yaml_pitfalls.comment(
                key, event.value, Place(self.name, end.line + 1, end.column + 2, line), place
            )
        if event.value == "?" and not event.style:
            found = yaml_pitfalls.question_mark(place)
        if found:
            self.problems.add(*found)
        parent.children.append(node)
        self.size += len(event.value) + 2
        if event.anchor:
            self.anchors[event.anchor] = node, len(event.value) + 2

    def _close(self, ending: yaml.CollectionEndEvent) -> None:
        node, (event, size_before) = self.open.pop(), self.starts.pop()
        assert event.start_mark and ending.end_mark
        node.span = event.start_mark.index, ending.end_mark.index
        if event.flow_style and not self.has_tag and (found := yaml_pitfalls.stray_comma(node)):
            self.problems.add(*found)
        if self.has_merge and node.kind == "mapping":
            _merge(node)
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - size_before

    def _alias(self, event: yaml.AliasEvent) -> None:
        if event.anchor not in self.anchors:
            raise ProbtreeError(
                f"'*{event.anchor}' refers to an anchor, but no '&{event.anchor}' is complete before it",
                self._place(event),
                "if this is text, put it in quotes",
            )
        node, size = self.anchors[event.anchor]
        self.open[-1].children.append(node)
        self.size += size
        refuse_large(self.size, f"{self.name}, with its aliases expanded,")


def _merge(node: DocumentNode) -> None:
    """Expand `<<: *anchor` or `<<: {…}`, whose pairs give way to the mapping's own."""
    pairs = node.pairs("a mapping")
    present = {key.value for key, _ in pairs}
    node.children = []
    for key, value in pairs:
        if key.value != "<<" or key.is_quoted or not value.holds_pairs:
            node.children += key, value
            continue
        for merged in value.pairs("'<<'"):
            if merged[0].value not in present:
                present.add(merged[0].value)
                node.children += merged
