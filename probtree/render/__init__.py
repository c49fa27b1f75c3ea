"""Scenes as files. Each format's module is a thin translator, imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from probtree.collector import collector_paused
from probtree.errors import ProbtreeError, suggestion

if TYPE_CHECKING:
    from probtree.figure.scene import Scene

# Formats are named by their file endings.
FORMATS = ("svg", "png", "pdf", "gv", "dot", "tex", "pptx", "html", "mmd", "txt")
SINGLE_FRAME = ("svg", "png", "gv", "dot", "mmd")  # a figure of several frames needs a file for each
# Formats whose module has another name.
_WRITERS = {"gv": "dot", "tex": "tikz", "mmd": "mermaid", "txt": "terminal"}


def known_format(format: str) -> str:
    if format not in FORMATS:
        raise ProbtreeError(f"unknown figure format '{format}'", hint=suggestion(format, FORMATS))
    return format


@collector_paused()
def render(frames: Sequence[Scene], format: str, engine: str = "graphviz") -> bytes:
    """The bytes of a file. A format that holds a single frame gets the last, which is the whole figure."""
    if known_format(format) in SINGLE_FRAME:
        frames = frames[-1:]
    if format == "svg":
        from probtree.render.graphviz import svg_of

        return svg_of(frames[0], engine)
    if format in ("png", "pdf"):
        from probtree.render import typeset

        return typeset.png(frames[0], engine) if format == "png" else typeset.pdf(frames, engine)
    written: bytes = import_module(f"probtree.render.{_WRITERS.get(format, format)}").write(frames)
    return written
