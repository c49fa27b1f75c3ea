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
_WRITERS = {
    "gv": "dot",
    "dot": "dot",
    "tex": "tikz",
    "pptx": "pptx",
    "html": "html",
    "mmd": "mermaid",
    "txt": "terminal",
}


@collector_paused()
def render(frames: Sequence[Scene], format: str, engine: str = "graphviz") -> bytes:
    """The bytes of a file. A format that holds a single frame gets the last, which is the whole figure."""
    if format not in FORMATS:
        raise ProbtreeError(f"unknown figure format '{format}'", hint=suggestion(format, FORMATS))
    if format in SINGLE_FRAME:
        frames = frames[-1:]
    if format in _WRITERS:
        written: bytes = import_module(f"probtree.render.{_WRITERS[format]}").write(frames)
        return written
    if format == "svg":
        from probtree.render.graphviz import svg_of

        return svg_of(frames[0], engine)
    from probtree.render import typeset

    return typeset.png(frames[0], engine) if format == "png" else typeset.pdf(frames, engine)
