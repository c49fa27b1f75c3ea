"""Turning drawings into frames of one size, with a title above them and a margin all round."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import ceil

from probtree.figure.scene import Box, Item, Scene
from probtree.figure.text import wrap
from probtree.figure.theme import Theme
from probtree.notation import Node, label, plain

# In ems.
MARGIN = 1.0
_TITLE_SIZE = 1.3
_TITLE_GAP = 1.1
_NARROWEST_TITLE = 24


def bounds(items: Iterable[Item]) -> Box:
    lefts, tops, rights, bottoms = zip(*(item.box for item in items), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def alt_text(sentences: Iterable[Node], theme: Theme) -> str:
    """One paragraph. A sentence that has no full stop gets one."""
    return " ".join(f"{theme.plain(sentence).rstrip('.')}." for sentence in sentences).replace("\n", " ")


def title_block(title: str, width: float, theme: Theme) -> tuple[list[Item], Box]:
    """The title over a drawing of this width, and the room that it takes from the page's top left corner."""
    margin = MARGIN * theme.size
    if not title.strip():
        return [], Box(0, 0, margin, margin)
    text = wrap(label(title), theme, max(width, _NARROWEST_TITLE * theme.size), _TITLE_SIZE, bold=True)
    items = text.at(margin, margin + text.height / 2, theme.text, role="title")
    return items, Box(0, 0, margin + text.width, margin + text.height + _TITLE_GAP * theme.size)


def framed(drawings: Sequence[Sequence[Item]], theme: Theme, title: str = "") -> list[Scene]:
    """A scene for each drawing. They may lie anywhere; all move alike. Set `alt` on the results."""
    box = bounds(item for drawing in drawings for item in drawing)
    heading, room = title_block(title, box.width, theme)
    margin = MARGIN * theme.size
    dx, dy = margin - box.left, room.bottom - box.top
    size = ceil(max(box.right + dx, room.right) + margin), ceil(box.bottom + dy + margin)
    return [
        Scene(
            *size,
            (*heading, *(item.moved(dx, dy) for item in drawing)),
            theme.background,
            plain(label(title)),
        )
        for drawing in drawings
    ]
