"""Tree figures: what is shown (content), then where (layout), then a scene for each frame (picture)."""

from __future__ import annotations

from collections.abc import Mapping

from probtree.errors import ProbtreeError
from probtree.figure.markup_formula import Styled
from probtree.figure.options import Options
from probtree.figure.scene import Scene
from probtree.figure.theme import Theme
from probtree.figure.tree.content import Content
from probtree.figure.tree.diagram import Correction, Diagram, Note
from probtree.figure.tree.outline import reordered
from probtree.figure.tree.picture import Picture
from probtree.figure.tree.styles import derived_colour, reveals
from probtree.model.expressions import Path
from probtree.solve import Solver

MOST_NODES_IN_FRAMES = 100_000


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
    diagram = _diagram(Content(shown, options, key), back, theme, corrections)
    story = reveals(diagram, options.steps)
    if len(story) * len(diagram.twigs) > MOST_NODES_IN_FRAMES and options.steps:
        raise ProbtreeError(
            f"--steps would draw {len(story):,} frames of {len(diagram.twigs):,} nodes; "
            f"the limit is {MOST_NODES_IN_FRAMES:,} nodes in all",
            hint="draw a part with --depth or --focus",
        )
    picture = Picture(diagram, theme, down=options.direction == "down")
    return tuple(map(picture.frame, story))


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
    if back:
        from probtree.figure.tree.double import doubled

        diagram = doubled(content, diagram, back)
    else:
        diagram = content.with_rows(diagram)
    notes: list[Note] = []
    if options.derived:
        legend = Styled(
            "Numbers in italics are derived; the others are given.", derived_colour(theme), italic=True
        )
        notes.append(Note.line(legend))
    if corrections:
        kinds = {correction.follows for correction in corrections.values()}
        lines = ["Dashed: a first error."] * (False in kinds) + ["Dotted: follows from an earlier error."] * (
            True in kinds
        )
        notes.append(Note.line(Styled(" ".join(["✗ as written, ✓ as it should be.", *lines]), theme.muted)))
    if options.highlight or content.solver.scenario.payoff:
        from probtree.figure.tree import working

        notes += working.expected_payoff(content, theme)
        found = (
            working.highlight(content, text, series, theme) for series, text in enumerate(options.highlight)
        )
        diagram = diagram._replace(highlights=tuple(found))
    return diagram._replace(notes=tuple(notes))
