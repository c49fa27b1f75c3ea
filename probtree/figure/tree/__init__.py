"""Tree figures: what is shown (content), then where (layout), then a scene for each frame (picture)."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeGuard

from probtree.errors import ProbtreeError
from probtree.figure.formula import Styled
from probtree.figure.options import Options
from probtree.figure.page import require_room
from probtree.figure.scene import Scene
from probtree.figure.theme import Theme
from probtree.figure.tree.content import Content
from probtree.figure.tree.decisions import DecisionContent, decision_depth
from probtree.figure.tree.diagram import Correction, Diagram, Note
from probtree.figure.tree.double import doubled
from probtree.figure.tree.fitting import fitted
from probtree.figure.tree.layout import ROOMY
from probtree.figure.tree.measured_tree import Arrangement, require_few_lines
from probtree.figure.tree.observed import observed_counts
from probtree.figure.tree.outline import reordered
from probtree.figure.tree.picture import TreePicture
from probtree.figure.tree.styles import derived_colour, frame_extents
from probtree.figure.tree.working import certainty_equivalent, expected_payoff, highlight
from probtree.model.expressions import Path
from probtree.notation import message
from probtree.notation.nodes import spaced
from probtree.solve import Solver
from probtree.solve.decisions.solver import DecisionSolver

MOST_NODES_IN_FRAMES = 100_000
_FEW_LEAVES = 6  # with more, boxes to fill in stand in their branches, to save height
MOST_FITTED_NODES = 130  # a larger tree fits no slide, however it is arranged
_LEAST_LEVEL = 4  # ems along a branch


def draw(
    solver: Solver, options: Options, key: bool = False, corrections: Mapping[Path, Correction] | None = None
) -> tuple[Scene, ...]:
    """The frames of a tree or a double tree.

    A `key` has the layout of `options.blank` with its boxes filled. `corrections` mark wrong branches.
    """
    theme = Theme.of(options)
    if options.unit and not options.counts:
        options.refuse("unit", "a figure without --counts")
    if options.view == "double":
        options.refuse("focus depth joints", "a double tree")
    shown = arranged(solver, options)
    back = reordered(shown) if options.view == "double" else None
    content = content_of(shown, options, key)
    along, across = len(content.steps) * _LEAST_LEVEL * theme.size, len(content.leaves) * theme.size
    width, height = (across, along) if options.direction == "down" else (along, across)
    for format in options.formats if len(content.nodes) > MOST_FITTED_NODES else ():
        require_room(format, width, height, theme.size, theme.aspect)
    _require_few_frames(len(content.steps), len(content.nodes), options)
    diagram = _diagram(content, back, theme, corrections)
    require_few_lines(diagram, theme, options.direction == "down")
    frames = frame_extents(diagram, options.steps)
    _require_few_frames(len(frames), len(diagram.nodes), options)
    if not options.fits_slide or len(diagram.nodes) > MOST_FITTED_NODES:
        is_packed = bool(options.blank) and options.branches and len(diagram.leaves) > _FEW_LEAVES
        arrangement = Arrangement(ROOMY._replace(is_packed=is_packed))
        return TreePicture(diagram, theme, options.direction == "down", arrangement).frames(frames)
    return fitted(diagram, theme, options).frames(frames)


def _require_few_frames(frames: int, nodes: int, options: Options) -> None:
    if options.steps and frames * nodes > MOST_NODES_IN_FRAMES:
        raise ProbtreeError(
            f"--steps would draw {nodes:,} nodes in each of at least {frames:,} frames; "
            f"the limit is {MOST_NODES_IN_FRAMES:,} nodes in all",
            hint="draw a part with --depth or --focus",
        )


def content_of(solver: Solver, options: Options, key: bool = False) -> Content:
    return (DecisionContent if shows_decisions(solver, options) else Content)(solver, options, key)


def depth_within(solver: Solver, options: Options, most_leaves: int) -> int | None:
    """The depth to fold the figure at for at most so many leaves; None if there is no need."""
    if shows_decisions(solver, options):
        return decision_depth(solver, most_leaves)
    return solver.depth_within(most_leaves)


def shows_decisions(solver: Solver, options: Options) -> TypeGuard[DecisionSolver]:
    """Whether the figure has every option. One that counts or conditions has only the best policy's paths."""
    is_of_paths = solver.condition or options.given or options.counts or options.simulate
    return isinstance(solver, DecisionSolver) and options.view == "tree" and not is_of_paths


def arranged(solver: Solver, options: Options) -> Solver:
    """The tree after `--given`, `--reverse` and `--order`."""
    if options.given:
        solver = solver.given(solver.parse_event(options.given))
    if options.reverse or options.order:
        solver = reordered(solver, options.order, is_cut=bool(options.depth or options.focus))
    return solver


def _diagram(
    content: Content, back: Solver | None, theme: Theme, corrections: Mapping[Path, Correction] | None
) -> Diagram:
    options, diagram = content.options, content.diagram(corrections)
    diagram = doubled(content, diagram, back) if back else content.with_rows(diagram)
    notes: list[Note] = []
    if options.simulate:
        notes.append(observed_counts(content, theme))
    if options.derived:
        legend = Styled(
            message("Numbers in italics are derived; the others are given."),
            derived_colour(theme),
            italic=True,
        )
        notes.append(Note.line(legend))
    if corrections:
        kinds = {correction.follows for correction in corrections.values()}
        key = spaced(
            message("✗ as written, ✓ as it should be."),
            message("Dashed: a first error.") if False in kinds else None,
            message("Dotted: follows from an earlier error.") if True in kinds else None,
        )
        notes.append(Note.line(Styled(key, theme.muted)))
    if not isinstance(content, DecisionContent):
        notes += expected_payoff(content, theme)
    elif content.solver.utility:
        mean = content.data(content.nodes[0])["value"]
        notes.append(certainty_equivalent(content, content.solver.sure_amount(mean)))
    notes += [Note.line(Styled(remark, theme.muted)) for remark in content.remarks()]
    highlights = (highlight(content, text, series, theme) for series, text in enumerate(options.highlight))
    return diagram._replace(notes=tuple(notes), highlights=tuple(highlights))
