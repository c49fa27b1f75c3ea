"""A figure as TikZ, in one file that compiles alone and that another document can `\\input`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from textwrap import fill

from probtree.errors import ProbtreeError, listing
from probtree.figure.page import require_room
from probtree.figure.scene import DASHES, Dash, Item, Line, Point, Scene, Shape, Text
from probtree.render import tex_text
from probtree.render.svg import number

_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}

# LaTeX sets \@nodocument to \relax at \begin{document}, which tells whether the file is being input.
_FILE = r"""% Compile this file with pdflatex, or \input it into {host} that loads tikz.
% The picture shrinks to fit the line and the page; \fit is its scale.
\def\probtreefigure{{%
\begin{{tikzpicture}}[x=1bp, y=-1bp, line cap=round, line join=round,
    every node/.style={{inner sep=0pt, outer sep=0pt, font=\usefont{{T1}}{{phv}}{{m}}{{n}}\fontsize{{{size}}}{{{size}}}\selectfont\frenchspacing}}]
  \pgfmathsetmacro\fit{{min(1, \linewidth / {width}bp, 0.8 * \textheight / {height}bp)}}
  \useasboundingbox (0,0) rectangle (\fit * {width}, \fit * {height});
  \pgflowlevel{{\pgftransformscale{{\fit}}}}
  {fonts}
{body}
\end{{tikzpicture}}}}%
\expandafter\ifx\csname @nodocument\endcsname\relax\noindent\probtreefigure\expandafter\endinput\fi
\documentclass{{{kind}}}
\usepackage{{geometry, tikz}}
\geometry{{papersize={{{width}bp, {height}bp}}, margin=0pt}}
\def\fullsize{{\vbox{{\linewidth=\maxdimen\textheight=\maxdimen\hbox{{\probtreefigure}}}}}}
{pages}
"""
_PAGE = r"\begin{document}\pagestyle{empty}\nointerlineskip\fullsize\end{document}"
_SLIDES = r"""\setbeamertemplate{navigation symbols}{}
\newbox\sheet\setbeamertemplate{background}{\copy\sheet}
\begin{document}\begin{frame}[plain]\global\setbox\sheet\fullsize\end{frame}\end{document}"""


def write(frames: Sequence[Scene]) -> bytes:
    whole, has_steps = frames[-1], len(frames) > 1
    _check(frames)
    layers = _merged([frame.items for frame in frames])
    colours = {colour for item, _ in layers for colour in _colours(item)} | {whole.background}
    lines = [rf"\definecolor{{{_name(c)}}}{{HTML}}{{{c[1:].upper()}}}" for c in sorted(filter(None, colours))]
    if whole.background:
        lines.append(
            rf"\fill[{_name(whole.background)}] (0,0) rectangle {_point((whole.width, whole.height))};"
        )
    for shown, group in groupby(layers, lambda layer: layer[1]):
        commands = [command for item, _ in group for command in _commands(item)]
        if len(shown) < len(frames):
            commands = [rf"\only<{_overlay(shown, len(frames))}>{{", *(f"  {c}" for c in commands), "}"]
        lines += commands
    return _FILE.format(
        host="a frame of a Beamer document" if has_steps else "any document",
        kind="beamer" if has_steps else "article",
        pages=_SLIDES if has_steps else _PAGE,
        width=number(whole.width),
        height=number(whole.height),
        size=tex_text.SIZE,
        fonts=tex_text.FONTS,
        body="\n".join(f"  {line}" for line in lines),
    ).encode("ascii")


def _check(frames: Sequence[Scene]) -> None:
    require_room("tex", frames[-1].width, frames[-1].height)
    texts = dict.fromkeys(item.string for frame in frames for item in frame.items if isinstance(item, Text))
    if missing := {text: found for text in texts if (found := tex_text.unknown(text))}:
        clusters = dict.fromkeys(cluster for found in missing.values() for cluster in found)
        named = listing((f"'{cluster}' (U+{ord(cluster[-1]):04X})" for cluster in clusters), most=6)
        raise ProbtreeError(
            f"pdflatex cannot set {named}, as in '{next(iter(missing))}'",
            hint="write .pdf, which takes any script, and place it with \\includegraphics",
        )


def _merged(frames: Sequence[Sequence[Item]]) -> list[tuple[Item, list[int]]]:
    """Every frame's items in its own order, each with the frames that show it, so that a label stands once."""
    layers: list[tuple[Item, list[int]]] = []
    for frame, items in enumerate(frames, 1):
        matcher = SequenceMatcher(None, [item for item, _ in layers], items, autojunk=False)
        earlier, layers = layers, []
        for change, old, old_end, new, new_end in matcher.get_opcodes():
            is_same = change == "equal"
            layers += [(item, [*shown, frame] if is_same else shown) for item, shown in earlier[old:old_end]]
            if not is_same:
                layers += [(item, [frame]) for item in items[new:new_end]]
    return layers


def _overlay(shown: list[int], last: int) -> str:
    """The last frame stays for any later overlays, and is the one that a handout prints."""
    spans = []
    for _, group in groupby(enumerate(shown), lambda pair: pair[1] - pair[0]):
        frames = [frame for _, frame in group]
        spans.append(f"{frames[0]}-{'' if frames[-1] == last else frames[-1]}")
    return ",".join(spans) + ("" if shown[-1] == last else "|handout:0")


def _commands(item: Item) -> Iterator[str]:
    if isinstance(item, Text):
        source = (r"\bfseries " if item.bold else "") + "".join(map(tex_text.typeset, item.runs))
        scale = item.size * 72.27 / 72 / tex_text.SIZE
        style = f"anchor={_ANCHORS[item.anchor]}, text={_name(item.colour)}, scale={scale:.4g}"
        yield rf"\node[{style}] at {_point((item.x, item.y))} {{{source}}};"
        yield from (command for bar in item.bars() for command in _commands(bar))
    elif isinstance(item, Line):
        yield rf"\path[{_stroke(item.colour, item.width, item.dash)}] {_through(item.points)};"
    else:
        styles = [f"fill={_name(item.fill)}"] if item.fill else []
        styles += [_stroke(item.stroke, item.width, item.dash)] if item.stroke else []
        radius = min(item.radius, item.box.width / 2, item.box.height / 2)
        styles += [f"rounded corners={number(radius)}bp"] if radius else []
        yield rf"\path[{', '.join(styles)}] {_outline(item)};"


def _outline(shape: Shape) -> str:
    box = shape.box
    if shape.kind == "polygon":
        return f"{_through(shape.points)} -- cycle"
    if shape.kind == "ellipse":
        return f"{_point(box.centre)} ellipse ({number(box.width / 2)}bp and {number(box.height / 2)}bp)"
    return f"{_point(box[:2])} rectangle {_point(box[2:])}"


def _stroke(colour: str, width: float, dash: Dash) -> str:
    style = f"draw={_name(colour)}, line width={number(width)}bp"
    if DASHES[dash]:
        on, off = DASHES[dash]
        style += f", dash pattern=on {on}bp off {off}bp"
    return style


def _through(points: Sequence[Point]) -> str:
    """TeX cannot read a line of any length."""
    return fill(" -- ".join(map(_point, points)), 100, subsequent_indent="    ", break_on_hyphens=False)


def _point(point: Point) -> str:
    return f"({number(point[0])},{number(point[1])})"


def _colours(item: Item) -> tuple[str | None, ...]:
    return (item.fill, item.stroke) if isinstance(item, Shape) else (item.colour,)


def _name(colour: str) -> str:
    return f"c{colour[1:]}"
