"""Choosing the arrangement of a tree that has the largest text on a slide."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf, sqrt

from probtree.figure.options import Options
from probtree.figure.page import SLIDE_WIDTH, largest, slide_size
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Diagram
from probtree.figure.tree.layout import ROOMY, TIGHT
from probtree.figure.tree.measured_tree import Arrangement
from probtree.figure.tree.picture import TreePicture
from probtree.figure.tree.results import NAME, WORKING

_PACKED = TIGHT._replace(is_packed=True)
_LABEL_WIDTHS = (12, 7, 4.5, 0)  # ems; no word is cut to fit these
_AMPLE = 25  # points: text so large needs no tighter spacing
_ON_A_PHONE = 18  # points on an upright slide, which are about 12 pixels there
_WORTH_A_COLUMN = 1.06  # how much larger the text must grow for the results to lose one
_MOST_SPREAD = 2.5  # ems between leaves, to use a slide's height
_MOST_STRETCH = 3.5  # ems along a branch, to use its width


def fitted(diagram: Diagram, theme: Theme, options: Options) -> TreePicture:
    """The paths' names go only where the text would be too small with them, and the factors after them."""
    leaves, down = len(diagram.leaves), options.direction == "down"
    narrowness = min(1, sqrt(slide_size(theme.aspect)[0] / SLIDE_WIDTH))
    wanted = (22 if leaves <= 4 else 18 if leaves <= 8 else 16) * narrowness  # points
    wanted = max(wanted, _ON_A_PHONE) if theme.aspect < 1 else wanted
    best = _largest(diagram, theme, down, (), wanted)
    for without in () if options.blank or diagram.mirror else ((NAME,), (NAME, WORKING)):
        if best.text_size < wanted:
            shorter = _largest(diagram, theme, down, without, wanted)
            if shorter.text_size >= min(wanted, _WORTH_A_COLUMN * best.text_size):
                best = shorter
    # Stacked fractions make each of a decision tree's many rows twice as tall.
    if diagram.has_decisions and options.fractions == "auto" and best.text_size < wanted:
        inline = theme._replace(conventions=theme.conventions._replace(stacks_fractions=False))
        flatter = _largest(diagram, inline, down, (), wanted)
        best = flatter if flatter.text_size > _WORTH_A_COLUMN * best.text_size else best
    return best if down else _filled(best)


def _largest(
    diagram: Diagram, theme: Theme, down: bool, without: tuple[int, ...], wanted: float
) -> TreePicture:
    def pictures() -> Iterator[TreePicture]:
        size = 0.0
        for spacing, enough in ((ROOMY, inf), (TIGHT, _AMPLE), (_PACKED, max(wanted, 20))):
            for width in _LABEL_WIDTHS if size < enough else ():
                yield (picture := TreePicture(diagram, theme, down, Arrangement(spacing, width, without)))
                size = max(size, picture.text_size)
                if not picture.is_too_wide:  # narrower labels would only make it taller
                    break

    return largest(pictures(), lambda picture: picture.text_size)


def _filled(picture: TreePicture) -> TreePicture:
    """The picture with its leaves as far apart, or its branches as long, as leaves its text no smaller."""
    diagram, theme = picture.diagram, picture.theme
    width, height = (length / theme.size for length in picture.size)
    levels = len(diagram.headings) * (2 if diagram.mirror else 1)
    spread = min(_MOST_SPREAD, max(0, width / theme.aspect - height) / len(diagram.leaves))
    stretch = min(_MOST_STRETCH, max(0, height * theme.aspect - width) / levels)
    for share in (1, 0.75, 0.5, 0.25) if max(spread, stretch) > 0.1 else ():
        arrangement = picture.arrangement._replace(spread=share * spread, stretch=share * stretch)
        if (fuller := TreePicture(diagram, theme, False, arrangement)).text_size >= 0.997 * picture.text_size:
            return fuller
    return picture
