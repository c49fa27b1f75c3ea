"""A figure as one web page that needs no other file: it steps through the frames and explains each path."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template

from probtree.figure.page import bounds
from probtree.figure.scene import Item, Line, Scene, Text
from probtree.figure.theme import THEMES, is_dark
from probtree.notation import ENGLISH, Conventions, message, plain
from probtree.render.svg import document, number

_TEMPLATE = Path(__file__).with_name("stepper.html")
_REACH = 3  # points around a node or its result that still count as pointing at it


def write(
    frames: Sequence[Scene], upright: Sequence[Scene] = (), conventions: Conventions = ENGLISH
) -> bytes:
    """`upright` are the same frames laid out for a phone. The page shows them where their text is larger."""
    whole = frames[-1]
    theme = THEMES["light" if is_dark(whole.ink) else "dark"]
    layouts = [frames, upright] if upright and upright[-1].width < whole.width else [frames]
    words = {
        "steps": message("Steps"),
        "previous": message("Previous step"),
        "next": message("Next step"),
    }
    page = Template(_TEMPLATE.read_text("utf-8")).substitute(
        {name: escape(plain(text, conventions)) for name, text in words.items()},
        language=escape(conventions.tag),
        title=escape(whole.name),
        paper=whole.background or theme.paper,
        ink=theme.text,
        embedded=whole.background or "transparent",
        layouts="\n".join(_layout(layout, conventions, bool(index)) for index, layout in enumerate(layouts)),
    )
    return page.encode()


def _layout(frames: Sequence[Scene], conventions: Conventions, is_hidden: bool) -> str:
    whole = frames[-1]
    smallest = min((item.size for item in whole.items if isinstance(item, Text)), default=16)
    size = f"--width: {number(whole.width)}; --height: {number(whole.height)}; --text: {number(smallest)}"
    figures = (
        f"<figure{' hidden' if index else ''}>\n{document(frame)}{_paths(frame, conventions)}"
        f"<figcaption>{'<br>'.join(map(escape, frame.notes))}</figcaption></figure>"
        for index, frame in enumerate(frames)
    )
    return "\n".join([f'<section style="{size}"{" hidden" if is_hidden else ""}>', *figures, "</section>"])


def _paths(scene: Scene, conventions: Conventions) -> str:
    """A clear sheet over the picture, which takes the pointer and the focus."""
    if not any(node.tooltip for node in scene.nodes):
        return ""
    view = f"0 0 {number(scene.width)} {number(scene.height)}"
    name = escape(plain(message("Paths"), conventions))
    start = f'<svg class="paths" viewBox="{view}" role="list" aria-label="{name}">'
    return "\n".join([start, *_targets(scene, conventions), "</svg>\n"])


def _targets(scene: Scene, conventions: Conventions) -> Iterator[str]:
    owned = scene.owned_items()
    for branch in scene.branches:
        for line in [item for item in owned["branch", branch.id] if isinstance(item, Line)][:1]:
            points = " ".join(f"{number(x)},{number(y)}" for x, y in line.points)
            yield f'<polyline data-from="{branch.parent}" data-to="{branch.child}" points="{points}"/>'
    for node in scene.nodes:
        if node.tooltip:
            working = escape(plain(node.tooltip, conventions))
            yield f'<g data-node="{node.id}" tabindex="0" role="listitem" aria-label="{working}">'
            result: list[Item] = [item for item in owned["result", node.id] if not isinstance(item, Line)]
            for items in filter(None, (owned["node", node.id], result)):
                box = bounds(items).grown(_REACH)
                x, y, width, height = map(number, (box.left, box.top, box.width, box.height))
                yield f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="8"/>'
            yield "</g>"
