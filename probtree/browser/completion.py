"""What may be typed at the cursor: the schema's keys and words there, and the scenario's own names."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, reduce
from operator import getitem

import yaml

from probtree.api.schema import schema
from probtree.api.tree import Tree
from probtree.browser.work import Json
from probtree.query.grammar.functions import FUNCTIONS

_CURSOR = "‸"
_WITHOUT_NAMES = ("title", "text", "name")

Route = list[str | None]  # the keys that lead to a place; None is an item of a list


def names(tree: Tree) -> list[Json]:
    scenario = tree.scenario
    found = dict.fromkeys(FUNCTIONS, "function") | dict.fromkeys(tree.solver.names.operands, "name")
    found |= {outcome: stage.name for stage in scenario.stages for outcome in stage.outcomes[:100]}
    return [{"label": name, "detail": kind} for name, kind in found.items()]


def complete(before: str) -> Json:
    """For the text before the word that is being typed. The page adds the scenario's `names` if they fit."""
    route, is_key = _route(f"{before}{_CURSOR}: ") or _route(before + _CURSOR) or ([], False)
    found = [_schema()]
    for key in route:
        found = [inner for outer in found for part in _parts(outer) if (inner := _inside(part, key))]
    parts = [part for each in found for part in _parts(each)]
    keys = {
        key: {"label": key, "apply": f"{key}: ", "info": about.get("description")}
        for part in (parts if is_key else ())
        for key, about in part.get("properties", {}).items()
    }
    words = (word for part in parts for word in _words(part) if not is_key)
    is_prose = bool(route) and route[-1] in _WITHOUT_NAMES
    return {
        "options": [*keys.values(), *({"label": word} for word in dict.fromkeys(words))],
        "takesNames": not keys and not is_prose,
    }


def _route(text: str) -> tuple[Route, bool] | None:
    """The way to the cursor, and whether it is in a key. The text is cut there, so brackets may be open."""
    route: Route = []
    counts: list[int | None] = []  # of the nodes so far in each open mapping; None for a list
    with suppress(yaml.YAMLError):
        for event in yaml.parse(text, Loader=yaml.BaseLoader):
            is_key = bool(counts) and counts[-1] is not None and counts[-1] % 2 == 0
            if isinstance(event, yaml.ScalarEvent) and _CURSOR in event.value:
                if text.endswith(": ") and not (is_key and event.value == _CURSOR):
                    return None
                return route[: len(route) - is_key], is_key
            if isinstance(event, yaml.ScalarEvent) and is_key:
                route[-1] = event.value.lower()
            if isinstance(event, yaml.NodeEvent) and counts and counts[-1] is not None:
                counts[-1] += 1
            if isinstance(event, yaml.CollectionStartEvent):
                counts.append(0 if isinstance(event, yaml.MappingStartEvent) else None)
                route.append(None)
            elif isinstance(event, yaml.CollectionEndEvent):
                del counts[-1], route[-1]
    return None


@cache
def _schema() -> Json:
    return dict(schema())


def _parts(part: Json) -> Iterator[Json]:
    """The schema and all the alternatives that it stands for."""
    yield part
    if "$ref" in part:
        yield from _parts(reduce(getitem, part["$ref"].split("/")[1:], _schema()))
    for choice in (*part.get("anyOf", ()), *part.get("allOf", ())):
        yield from _parts(choice)


def _inside(part: Json, key: str | None) -> Json | None:
    inner = part.get("items") if key is None else part.get("properties", {}).get(key)
    return inner or (key is not None and part.get("additionalProperties")) or None


def _words(part: Json) -> list[str]:
    truths = ["true", "false"] if part.get("type") == "boolean" else []
    return [*part.get("enum", ()), *part.get("examples", ()), *truths]
