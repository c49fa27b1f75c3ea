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
PICK = "pick "  # before a name, as an option
_MOST_LEAVES = 256  # a larger tree is folded, unless the controls say what to show of it


class Work(NamedTuple):
    """`options` are those of `probtree render`, as typed, and the values that sliders give to picks."""

    text: str
    options: Mapping[str, str]

    @property
    def tree(self) -> Tree:
        overrides = {name: self.options[name] for name in OVERRIDES if name in self.options}
        tree = _loaded(self.text, **overrides)
        fixed = [(name, self.options[PICK + name]) for name in tree.picks if PICK + name in self.options]
        return _loaded(self.text, *fixed, **overrides) if fixed else tree

    @property
    def picks(self) -> dict[str, str]:
        fixed = {key.removeprefix(PICK): value for key, value in self.options.items() if key.startswith(PICK)}
        return fixed | self.tree.picks

    @property
    def is_reversed(self) -> bool:
        return Options.read({"reverse": self.options.get("reverse")}).reverse

    def figure(self, **defaults: object) -> Figure:
        own = {k: v for k, v in self.options.items() if k not in OVERRIDES and not k.startswith(PICK)}
        options: Json = {**defaults, **own, "engine": "builtin"}
        if "highlight" in own:
            options["highlight"] = [query for query in own["highlight"].split(";") if query.strip()]
        is_whole_tree = options.get("view", "tree") == "tree" and not {"depth", "focus"} & set(own)
        return self.tree.preview(_MOST_LEAVES, **options) if is_whole_tree else self.tree.draw(**options)


@lru_cache(maxsize=8)
def _loaded(text: str, *fixed: tuple[str, str], **overrides: Any) -> Tree:
    return loads(text, dict(fixed), source=SOURCE, **overrides)


def picture(scene: Scene) -> Json:
    return {
        "svg": svg.document(scene),
        "width": scene.width,
        "height": scene.height,
        "paper": scene.background,
    }


def rectangle(box: Box) -> Json:
    return {"left": box.left, "top": box.top, "width": box.width, "height": box.height}
