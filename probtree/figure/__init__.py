"""What a figure shows, and where: from a solved scenario to scenes."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from probtree.errors import ProbtreeError
from probtree.figure.options import DENSITY_VIEWS, Options

if TYPE_CHECKING:
    from probtree.figure.scene import Scene
    from probtree.solve import Solver


def draw(solver: Solver, options: Options) -> tuple[Scene, ...]:
    """The frames of a figure of a tree scenario, in any view. Only that view's modules are imported."""
    if options.view in DENSITY_VIEWS:
        raise ProbtreeError(
            f"--view {options.view} is for a continuous 'estimate'",
            hint="use tree, double, table, icons or area",
        )
    options.refuse("cuts at range", "a scenario without a continuous 'estimate'")
    package = "tree" if options.view in ("tree", "double") else "views"
    frames: tuple[Scene, ...] = import_module(f"probtree.figure.{package}").draw(solver, options)
    return frames
