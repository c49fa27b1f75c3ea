"""The built-in engine: a scene written straight to SVG."""

from __future__ import annotations

from functools import cache, lru_cache
from html import escape

from probtree.figure.scene import DASHES, MAIN_FONT, SYMBOL_FONT, Dash, Item, Line, Point, Scene, Shape, Text

_FALLBACKS = f"{MAIN_FONT}, Arial, Helvetica, sans-serif"


def document(scene: Scene) -> str:
    """A whole `<svg>` element."""
    return "\n".join([opening(scene), *map(element, scene.items), "</svg>\n"])


def opening(scene: Scene) -> str:
    """The start tag with what all items inherit, then the title, the alt text and the background."""
    width, height = number(scene.width), number(scene.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="{_FALLBACKS}" '
        f'stroke-linecap="round" stroke-linejoin="round" lang="{scene.language}">',
        f"<title>{escape(scene.name)}</title>",
        f"<desc>{escape(scene.alt)}</desc>",
    ]
    if scene.background:
        parts.append(f'<rect width="{width}" height="{height}" fill="{scene.background}"/>')
    return "\n".join(parts)


def element(item: Item) -> str:
    if isinstance(item, Text):
        return _text(item)
    if isinstance(item, Line):
        return (
            f'<polyline points="{_points(item.points)}"{_paint(None, item.colour, item.width, item.dash)}/>'
        )
    return f"<{_outline(item)}{_paint(item.fill, item.stroke, item.width, item.dash)}/>"


@lru_cache(maxsize=1024)  # a tree's items line up, so most coordinates repeat
def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def font_list(font: str) -> str:
    """A run's font, and what a viewer that lacks it should take."""
    if font == SYMBOL_FONT:
        return f"{font}, {_FALLBACKS}"
    return _FALLBACKS if font in (MAIN_FONT, "") else f"'{font}', {_FALLBACKS}"


def _text(text: Text) -> str:
    style = f'font-size="{text.size:.4g}" fill="{text.colour}"'
    if text.bold:
        style += ' font-weight="bold"'
    start = f'<text x="{number(text.x)}" y="{number(text.y)}" {style}'
    first = text.runs[0]
    if len(text.runs) == 1 and text.anchor != "start":
        start += f' text-anchor="{text.anchor}"'
    if len(text.runs) == 1 and first[1:5] == (False, "", False, MAIN_FONT) and "  " not in first.text:
        return f"{start}>{escape(first.text)}</text>"
    spans = []
    for run, x, y, size in text.placed():
        # Each run has its own place, since typst mixes up the fonts of runs that flow on from each other.
        style = f'x="{number(x if len(text.runs) > 1 else text.x)}" y="{number(y)}"'
        if run.italic:
            style += ' font-style="italic"'
        if run.script:
            style += f' font-size="{size:.4g}"'
        if run.font != MAIN_FONT:
            style += f' font-family="{escape(font_list(run.font))}"'
        spans.append(f"<tspan {style}>{escape(run.text)}</tspan>")
    return f'{start} xml:space="preserve">{"".join(spans)}</text>{"".join(map(element, text.bars()))}'


def _outline(shape: Shape) -> str:
    box = shape.box
    if shape.kind == "polygon":
        return f'polygon points="{_points(shape.points)}"'
    if shape.kind == "ellipse":
        x, y = map(number, box.centre)
        return f'ellipse cx="{x}" cy="{y}" rx="{number(box.width / 2)}" ry="{number(box.height / 2)}"'
    corners = f' rx="{shape.radius:.3g}"' if shape.radius else ""
    size = f'width="{number(box.width)}" height="{number(box.height)}"'
    return f'rect x="{number(box.left)}" y="{number(box.top)}" {size}{corners}'


def _points(points: tuple[Point, ...]) -> str:
    return " ".join([f"{number(x)},{number(y)}" for x, y in points])


@cache
def _paint(fill: str | None, stroke: str | None, width: float, dash: Dash) -> str:
    paint = f' fill="{fill or "none"}"'
    if stroke:
        paint += f' stroke="{stroke}" stroke-width="{number(width)}"'
        if DASHES[dash]:
            paint += f' stroke-dasharray="{",".join(map(number, DASHES[dash]))}"'
    return paint
