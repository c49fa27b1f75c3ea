"""Turning drawings into frames of one size, with a title above them and a margin all round."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import ceil, inf
from typing import NamedTuple, TypeVar

from probtree.errors import ProbtreeError
from probtree.figure.scene import Box, Item, Scene
from probtree.figure.text import wrap
from probtree.figure.theme import Theme
from probtree.notation import Node, label, plain

# In points.
SLIDE_WIDTH, _SLIDE_HEIGHT = 960, 540
LARGEST_ON_SLIDE = 28  # text gains nothing by being larger

_MOST_MEGAPIXELS = 100  # at one for each square point
_MOST_INCHES_IN_TEX = 200  # near its largest length
_WORTH_A_CHANGE = 1.02  # how much larger a less plain arrangement must make the text

_Candidate = TypeVar("_Candidate")

# In ems.
MARGIN = 0.5
_TITLE_SIZE = 1.2
_TITLE_GAP = 0.5
_NARROWEST_TITLE = 24


class Drawing(NamedTuple):
    """One frame, anywhere on the plane, and what it shows in words."""

    items: Sequence[Item]
    sentences: Sequence[Node]  # of the alt text, the summary first
    rows: Iterable[Iterable[Node]]  # as a table
    notes: Sequence[str] = ()


def slide_size(aspect: float) -> tuple[float, float]:
    """Its shorter side is that of PowerPoint's slides, 7.5 inches."""
    return _SLIDE_HEIGHT * max(1, aspect), _SLIDE_HEIGHT / min(1, aspect)


def slide_scale(width: float, height: float, aspect: float) -> float:
    """How much a picture grows when it fills the slide."""
    across, down = slide_size(aspect)
    return min(across / width, down / height)


def largest(candidates: Iterable[_Candidate], text_size: Callable[[_Candidate], float]) -> _Candidate:
    """Of arrangements that come plainest first, the one whose text is largest on the slide."""
    remaining = iter(candidates)
    size = text_size(best := next(remaining))
    while size < LARGEST_ON_SLIDE and (other := next(remaining, None)) is not None:
        if (other_size := text_size(other)) > _WORTH_A_CHANGE * size:
            best, size = other, other_size
    return best


def page_size(drawing: Box, title: str, theme: Theme) -> tuple[int, int]:
    """Of a drawing with its title and margins."""
    room, margin = title_block(title, drawing.width, theme)[1], MARGIN * theme.size
    return ceil(max(margin + drawing.width, room.right) + margin), ceil(room.bottom + drawing.height + margin)


def size_on_slide(drawing: Box, title: str, theme: Theme) -> float:
    """Of ordinary text, in points, when the drawing's page fills the slide."""
    return theme.size * slide_scale(*page_size(drawing, title, theme), theme.aspect)


def require_room(format: str, width: float, height: float, text_size: float = inf, aspect: float = 1) -> None:
    """Refuse a figure that is too large for the format. For a slide, give its smallest text and the slide's shape."""
    if format == "png" and width * height > _MOST_MEGAPIXELS * 10**6:
        problem = f"this PNG would have more than {_MOST_MEGAPIXELS} megapixels, the limit"
    elif format == "tex" and max(width, height) > 72 * _MOST_INCHES_IN_TEX:
        problem = f"this figure is over {_MOST_INCHES_IN_TEX} inches long, which is more than TeX can measure"
    elif format == "pptx" and text_size * slide_scale(width, height, aspect) < 1:
        problem = "on one slide, this figure's text would be under 1 point, PowerPoint's smallest size"
    else:
        return
    raise ProbtreeError(problem, hint="draw less of the tree with --depth or --focus, or write .svg or .pdf")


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


def framed(drawings: Sequence[Drawing], theme: Theme, title: str) -> tuple[Scene, ...]:
    """A scene for each drawing. All move alike."""
    box = bounds(item for drawing in drawings for item in drawing.items)
    heading, room = title_block(title, box.width, theme)
    dx, dy = MARGIN * theme.size - box.left, room.bottom - box.top
    return tuple(
        Scene(
            *page_size(box, title, theme),
            (*heading, *(item.moved(dx, dy) for item in items)),
            theme.background,
            plain(label(title)),
            alt_text(sentences, theme),
            notes=tuple(notes),
            rows=tuple(tuple(theme.plain(cell).replace("\n", " ") for cell in row) for row in rows),
            summary=theme.plain(sentences[0]),
        )
        for items, sentences, rows, notes in drawings
    )
