"""Names under `let` that are `{pick: …}`, and the fixed order in which a key tries their values."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from probtree.errors import Problems, ProbtreeError
from probtree.model.scenario import Scenario
from probtree.notation import plain
from probtree.notation.policy import in_full
from probtree.numbers import Number, common_style
from probtree.query import Names, parse_number
from probtree.read.forks import pitfalls
from probtree.read.language import read_conventions
from probtree.read.nodes import DocumentNode

MOST_VALUES = 100_000  # of one name
MOST_NUMBERED = 1000  # a larger number is a key like any other text

_SPELLING = "write it like {pick: 3..9} or {pick: [1%, 2%, 5%]}"


class Pick(NamedTuple):
    name: str
    values: Sequence[str | int]
    node: DocumentNode


Draw = dict[str, str]  # a value for each pick, as it would be typed


def read_picks(document: DocumentNode) -> list[Pick]:
    problems, picks = Problems(), []
    fields = {key.word: value for key, value in document.pairs("")} if document.holds_pairs else {}
    names = Names(Scenario(conventions=read_conventions(fields, None, Problems())))
    for key, value in _constants(document):
        if value.kind == "mapping":
            with problems.collect():
                picks.append(Pick(key.text("a name"), _values(value, names), value))
    problems.raise_any()
    return picks


def with_draw(document: DocumentNode, picks: Sequence[Pick], draw: Draw) -> DocumentNode:
    """The document as if it had these values in place of its picks."""
    return document.with_nodes(
        {pick.node: DocumentNode("text", draw[pick.name], pick.node.place) for pick in picks}
    )


def canonical_key(key: object) -> str:
    """Equal for keys that differ in letter case, in spacing, or in the zeros that a spreadsheet drops or adds."""
    text = " ".join(unicodedata.normalize("NFKC", str(key)).casefold().split())
    if not text:
        raise ProbtreeError("a variant's key cannot be empty", hint="give any text, such as A or 17")
    number = re.fullmatch(r"0*([0-9]+)(?:[.,]0{1,2})?", text)
    return number[1] if number else text


def number_of(key: str) -> int | None:
    """The place of a canonical key among the numbered variants. `a` to `z` are 1 to 26."""
    if len(key) == 1 and "a" <= key <= "z":
        return ord(key) - ord("a") + 1
    is_short_number = key.isascii() and key.isdigit() and len(key) < 5
    return int(key) if is_short_number and 1 <= int(key) <= MOST_NUMBERED else None


def draws_as_listed(picks: Sequence[Pick]) -> Iterator[Draw]:
    """The last name changes fastest."""
    return (_draw(picks, index) for index in range(_size(picks)))


def shuffled_draws(picks: Sequence[Pick], seed: str) -> Iterator[Draw]:
    """Every draw once: a Fisher-Yates shuffle, by SHA-256. Students' numbers rest on it, so it must never change."""
    size = _size(picks)
    moved: dict[int, int] = {}
    for position in range(size):
        digest = hashlib.sha256(f"{position}:{seed}".encode(errors="backslashreplace")).digest()
        other = position + int.from_bytes(digest) % (size - position)
        yield _draw(picks, moved.get(other, other))
        moved[other] = moved.pop(position, position)


def _size(picks: Sequence[Pick]) -> int:
    return prod(len(pick.values) for pick in picks)


def _draw(picks: Sequence[Pick], index: int) -> Draw:
    values = []
    for pick in reversed(picks):
        index, position = divmod(index, len(pick.values))
        values.append((pick.name, str(pick.values[position])))
    return dict(reversed(values))


def _constants(document: DocumentNode) -> list[tuple[DocumentNode, DocumentNode]]:
    lets = [value for key, value in document.pairs("") if key.word == "let"] if document.holds_pairs else []
    return [pair for node in lets if node.holds_pairs for pair in node.pairs("'let'")]


def _values(node: DocumentNode, names: Names) -> Sequence[str | int]:
    problems = Problems()
    fields = node.fields("a value under 'let'", ("pick", "step"), problems)
    if problems.found or "pick" not in fields:
        raise node.error("a name under 'let' takes a number or a 'pick'", _SPELLING)
    choices = fields["pick"]
    if choices.kind == "text" and ".." in choices.value:
        return _range(choices, fields.get("step"), names)
    if "step" in fields:
        raise fields["step"].error("'step' goes with a range", "write it like {pick: 10..50, step: 5}")
    if choices.kind != "list" or not choices.children:
        spelling = pitfalls.as_range(choices.value)
        raise choices.error("'pick' takes a range or a list", f"write {spelling}" if spelling else _SPELLING)
    typed: dict[object, str] = {}
    for item in choices.children:
        text = item.text("a value to pick")
        if ".." in text or "…" in text:
            raise item.error("a list to pick from holds single numbers", _SPELLING)
        if (value := _number(item, text, names).value) in typed:
            raise item.error(f"'{text}' is listed twice", "remove one")
        typed[value] = text
    return list(typed.values())


def _range(node: DocumentNode, step_node: DocumentNode | None, names: Names) -> Sequence[str | int]:
    if "..." in node.value or node.value.count("..") > 1 or re.search(r"\d (step|by)\b", node.value):
        raise node.error(
            "a range is two ends with two dots between them", "write it like {pick: 10..50, step: 5}"
        )
    low, high = (_number(node, end, names) for end in node.value.split(".."))
    style = common_style((low.style, high.style))
    if step_node:
        step = _number(step_node, step_node.text("'step'"), names)
        if step.value <= 0:
            raise step_node.error("'step' must be above 0")
        style = common_style((style, step.style))
    else:
        step = parse_number("1%" if style == "percent" else "1")
        if style not in ("whole", "percent") or low.value % step.value or high.value % step.value:
            hint = f"write it like {{pick: {node.value}, step: 0.05}}, or list the values"
            raise node.error("this range does not say which values lie between its ends", hint)
    steps, remainder = divmod(high.value - low.value, step.value)
    if steps < 0:
        raise node.error("a range runs upwards", _SPELLING)
    if remainder and step_node:
        raise step_node.error(f"steps of {step_node.value} do not reach the end of {node.value}")
    if steps >= MOST_VALUES:
        raise node.error(f"a range may hold at most {MOST_VALUES:,} values", "give it a larger 'step'")
    if low.value.denominator == step.value.denominator == 1 and style == "whole":
        return range(int(low.value), int(high.value) + 1, int(step.value))
    return [plain(in_full(low.value + index * step.value, style)) for index in range(steps + 1)]


def _number(node: DocumentNode, text: str, names: Names) -> Number:
    try:
        return parse_number(text.strip(), names, node.text_place)
    except ProbtreeError:
        if text.strip()[:1].isalpha():
            hint = "to make one name depend on another, state it under 'require', as in require: [g < r]"
            raise node.error(f"'pick' takes plain numbers, not '{text.strip()}'", hint) from None
        raise
