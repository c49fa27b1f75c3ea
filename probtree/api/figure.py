"""A figure that is laid out, and can be written in any format."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from itertools import count, takewhile

from probtree.errors import ProbtreeError, listing, warn
from probtree.figure.drawing import draw
from probtree.figure.legibility import legibility_hint
from probtree.figure.options import QUERY_VIEWS, Options
from probtree.figure.scene import Scene, Text
from probtree.figure.tree import depth_within
from probtree.files import STANDARD_STREAM, FilePath, ending_of, path_text, write_files
from probtree.letters import DependsOnLetter
from probtree.render import FORMATS, SINGLE_FRAME, html, render
from probtree.solve import Solver
from probtree.solve.answers import Answerer

_UPRIGHT_ASPECT = 9 / 16
_MOST_UPRIGHT_TEXTS = 600

_WITHOUT_LAYOUT = ("txt", "mmd")

Frames = tuple[Scene, ...]


class Figure:
    """Get one from `Tree.draw`. With `steps` it has several `frames`."""

    def __init__(
        self, solver: Answerer, options: Options, lay_out: Callable[[Options], Frames] | None = None
    ) -> None:
        options = options._replace(scenario_conventions=solver.scenario.conventions)
        self.options, self._lay_out = options, lay_out or partial(_frames, solver)
        self.frames = tuple(
            frame._replace(aspect=options.aspect, language=options.conventions.tag)
            for frame in self._lay_out(options)
        )
        self._scenario = solver.scenario

    def to_bytes(self, format: str = "svg") -> bytes:
        """The file's content. A format that holds a single frame gets the last."""
        if format == "html":
            return html.write(self.frames, self._upright_frames(), self.options.conventions)
        if format in ("gv", "dot"):  # Graphviz's own labels cannot stack a fraction
            return render(self._lay_out(self.options._replace(fractions="inline")), format)
        return render(self.frames, format, self.options.engine)

    def _upright_frames(self) -> Frames:
        """For a phone. A large figure has none, since it scrolls in any shape."""
        if sum(isinstance(item, Text) for item in self.frames[-1].items) <= _MOST_UPRIGHT_TEXTS:
            with suppress(ProbtreeError):  # a diagram of states may have no clean layout in this shape
                return self._lay_out(self.options._replace(aspect=_UPRIGHT_ASPECT))
        return ()

    def files(self, path: FilePath, format: str | None = None) -> dict[str, bytes]:
        """What `save` would write: `OUT-1.svg`, `OUT-2.svg`, … where the frames need a file each."""
        name = path_text(path)
        format = format or format_of(name)
        if not self.needs_several_files(format):
            return {name: self.to_bytes(format)}
        return {
            _frame_path(name, number): render([frame], format, self.options.engine)
            for number, frame in enumerate(self.frames, 1)
        }

    def stale_frames(self, path: FilePath, format: str | None = None) -> list[str]:
        """The existing files that are numbered on from this figure's last frame."""
        name = path_text(path)
        if not self.needs_several_files(format or format_of(name)):
            return []
        later = (_frame_path(name, number) for number in count(len(self.frames) + 1))
        return list(takewhile(os.path.isfile, later))

    def needs_several_files(self, format: str) -> bool:
        return self.options.steps and format in SINGLE_FRAME

    def save(self, path: FilePath, format: str | None = None) -> list[str]:
        """Write the figure in the format of the path's ending. Returns the names written."""
        files = self.files(path, format)
        write_files(files, inputs=[self._scenario.source])
        warn_of_stale_frames(self.stale_frames(path, format))
        self.warn_of_small_text(path, format)
        return list(files)

    def warn_of_small_text(self, path: FilePath, format: str | None = None) -> None:
        name = path_text(path)
        if (format or format_of(name)) not in _WITHOUT_LAYOUT and (
            hint := legibility_hint(self.frames[-1], self.options, self._scenario)
        ):
            warn(hint if name == STANDARD_STREAM else f"{name}: {hint}", "hint")

    def _repr_svg_(self) -> str:
        return self.to_bytes("svg").decode()

    def __repr__(self) -> str:
        return f"<probtree.Figure: {len(self.frames)} {'frame' if len(self.frames) == 1 else 'frames'}>"


def drawn(solver: Answerer, keywords: Mapping[str, object], most_leaves: int | None = None) -> Figure:
    """With the options of `render`. A tree of more than `most_leaves` is folded."""
    options = Options.read(keywords)
    if most_leaves and isinstance(solver, Solver):
        options = options._replace(depth=depth_within(solver, options, most_leaves))
    return Figure(solver, options)


def format_of(path: str) -> str:
    ending = ending_of(path)
    if ending not in FORMATS:
        raise ProbtreeError(
            f"the ending of '{path}' is not that of a figure",
            hint=f"use {listing([f'.{f}' for f in FORMATS], 'or')}",
        )
    return ending


def warn_of_stale_frames(paths: Collection[str]) -> None:
    """They are never deleted, because a user may have made or edited them."""
    if paths:
        warn(
            f"not written this time, and numbered past the last frame: {listing(paths)}\n"
            "  hint: delete what is left from an earlier figure"
        )


def _frame_path(path: str, number: int) -> str:
    stem, ending = os.path.splitext(path)
    return f"{stem}-{number}{ending}"


def _frames(solver: Answerer, options: Options) -> Frames:
    try:
        return _frames_of_view(solver, options)
    except DependsOnLetter as error:
        if options.view not in ("area", "icons", *QUERY_VIEWS):
            raise
        problem = f"--view {options.view} is drawn to scale, so it needs a value for"
        raise DependsOnLetter(error.names, problem) from None


def _frames_of_view(solver: Answerer, options: Options) -> Frames:
    if options.view not in ("curve", "tornado"):
        options.refuse("vary", "any view but --view curve or tornado")
    if options.view in QUERY_VIEWS:
        from probtree.figure.charts import what_if

        return what_if.draw(solver, options)
    if options.simulate:
        options.refuse("counts unit blank", "a simulation")
        if options.view != "tree" or not (
            isinstance(solver, Solver) or options.cuts or options.is_tree_asked
        ):
            options.refuse("simulate", "this view, only to a tree, a curve or bars")
    if isinstance(solver, Solver):
        return draw(solver, options)
    from probtree.figure import charts

    return charts.draw(solver, options)
