"""The page's controls, from the options of `render`, and its sliders, from the names under `let`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal

from probtree.api.tree import Tree
from probtree.browser.work import OVERRIDES, PICK, Json
from probtree.errors import ProbtreeError
from probtree.figure.options import CHOICES, OPTION_NAMES, Options
from probtree.notation.conventions import languages
from probtree.query import parse_number
from probtree.read import DocumentNode
from probtree.read.picks import read_picks

_PERCENTAGES = ("0.01", "0.02", "0.05", "0.1", "0.2", "0.5", *map(str, range(1, 100)), "99.5", "99.9")
_MOST_STOPS = 100
_BY_SCENARIO = ("title", "view")  # these have no one default


def controls() -> list[Json]:
    """Each has `choices`, or is a flag if its `default` is a truth, or else takes text."""
    found, choices = [], {**CHOICES, "language": languages()}
    for name in dict.fromkeys([*OPTION_NAMES, *OVERRIDES]):
        default = None if name in _BY_SCENARIO else getattr(Options(), name.replace("-", "_"), None)
        if name != "engine":
            found.append({"name": name, "choices": choices.get(name), "default": default})
    return found


def presets(tree: Tree) -> list[Json]:
    """The file's `figures`, as values for the controls. One that sets numbers is for `probtree build`."""
    return [
        {"name": entry.name, "options": {key: _typed(key, value) for key, value in entry.options.items()}}
        for entry in tree.scenario.figures
        if not {"set", "format"} & set(entry.options)
    ]


def sliders(named: DocumentNode | None) -> list[Json]:
    found = []
    for key, node in named.pairs("") if named else ():
        with suppress(ProbtreeError):
            if node.span and (stops := _stops(value := node.value.strip())):
                by_value = {parse_number(stop).value: stop for stop in (*stops, value)}
                found.append(
                    {"name": key.value, "value": value, "stops": [by_value[v] for v in sorted(by_value)]}
                )
    return found


def pick_sliders(root: DocumentNode, values: Mapping[str, str]) -> list[Json]:
    """Each sets an `option`, so that the text keeps its pick."""
    found = []
    for name, choices, _ in read_picks(root):
        value, step = values[name], max(1, len(choices) // _MOST_STOPS)
        stops = {value, *(str(choices[index]) for index in (*range(0, len(choices), step), -1))}
        in_order = sorted(stops, key=lambda stop: parse_number(stop).value)
        found.append({"name": name, "value": value, "stops": in_order, "option": PICK + name})
    return found


def _typed(name: str, value: object) -> str:
    if isinstance(value, dict):
        value = [f"{key}={_typed(key, item)}" for key, item in value.items()]
    return ("; " if name == "highlight" else ",").join(value) if isinstance(value, list) else str(value)


def _stops(typed: str) -> list[str]:
    """Values in the style of this one. A formula has none."""
    if re.fullmatch(r"[\d.]+ ?%", typed):
        return [f"{percentage}%" for percentage in _PERCENTAGES]
    if re.fullmatch(r"0?[.,]\d+", typed):
        return [str(Decimal(percentage) / 100) for percentage in _PERCENTAGES]
    if fraction := re.fullmatch(r"\d+ ?/ ?(\d{1,9})", typed):
        return [f"{top}/{fraction[1]}" for top in _counts(int(fraction[1]))]
    if number := re.fullmatch(r"(-?)(\d{1,9})(\.\d+)?", typed):
        most = max(20, 10 ** len(number[2]) if int(number[2]) > 10 else 0)
        return [f"{number[1]}{count}" for count in _counts(most)]
    return []


def _counts(most: int) -> range:
    step = max(1, most // _MOST_STOPS)
    return range(step, most + 1, step)
