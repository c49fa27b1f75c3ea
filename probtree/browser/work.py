"""The page's scenario with the values of its controls, as a tree and a figure."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from probtree.api.figure import Figure
from probtree.api.loading import Overrides, loads
from probtree.api.tree import Tree
from probtree.figure.options import Options
from probtree.figure.scene import Box, Scene
from probtree.render import svg

Json = dict[str, Any]

SOURCE = "the scenario"
OVERRIDES = tuple(Overrides.__annotations__)
_MOST_LEAVES = 256  # a larger tree is folded, unless the controls say what to show of it


class Work(NamedTuple):
    """`options` are those of `probtree render`, as typed."""

    text: str
    options: Mapping[str, str]

    @property
    def tree(self) -> Tree:
        return _loaded(self.text, **{name: self.options[name] for name in OVERRIDES if name in self.options})

    @property
    def is_reversed(self) -> bool:
        return Options.read({"reverse": self.options.get("reverse")}).reverse

    def figure(self, **defaults: object) -> Figure:
        own = {name: value for name, value in self.options.items() if name not in OVERRIDES}
        options: Json = {**defaults, **own, "engine": "builtin"}
        if "highlight" in own:
            options["highlight"] = [query for query in own["highlight"].split(";") if query.strip()]
        is_whole_tree = options.get("view", "tree") == "tree" and not {"depth", "focus"} & set(own)
        return self.tree.preview(_MOST_LEAVES, **options) if is_whole_tree else self.tree.draw(**options)


@lru_cache(maxsize=8)
def _loaded(text: str, **overrides: Any) -> Tree:
    return loads(text, source=SOURCE, **overrides)


def picture(scene: Scene) -> Json:
    return {
        "svg": svg.document(scene),
        "width": scene.width,
        "height": scene.height,
        "paper": scene.background,
    }


def rectangle(box: Box) -> Json:
    return {"left": box.left, "top": box.top, "width": box.width, "height": box.height}
