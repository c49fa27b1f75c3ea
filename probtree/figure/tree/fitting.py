"""Choosing the arrangement of a tree that has the largest text on a slide."""

from __future__ import annotations

from collections.abc import Iterator

from probtree.figure.page import SLIDE_WIDTH, largest, slide_size
from probtree.figure.theme import Theme
from probtree.figure.tree.diagram import Diagram
from probtree.figure.tree.layout import ROOMY, TIGHT
from probtree.figure.tree.measured_tree import Arrangement
from probtree.figure.tree.picture import TreePicture
from probtree.figure.tree.results import NAME, WORKING

_LABEL_WIDTHS = (12, 7, 4.5, 0)  # ems; no word is cut to fit these
_WORTH_A_COLUMN = 1.06  # how much larger the text must grow for the results to lose one
_MOST_SPREAD = 2.5  # ems between leaves, to use a slide's height


def fitted(diagram: Diagram, theme: Theme, down: bool, keeps_results: bool = False) -> TreePicture:
    """The paths' names go only where the text would be too small with them, and the factors after them."""
    wanted = (22 if len(diagram.leaves) <= 4 else 18) * min(1, slide_size(theme.aspect)[0] / SLIDE_WIDTH)
    best = _largest(diagram, theme, down, ())
    for without in () if keeps_results or diagram.mirror else ((NAME,), (NAME, WORKING)):
        if best.text_size < wanted and best.is_too_wide:
            shorter = _largest(diagram, theme, down, without)
            if shorter.text_size >= min(wanted, _WORTH_A_COLUMN * best.text_size):
                best = shorter
    return best if down else _spread(best)


def _largest(diagram: Diagram, theme: Theme, down: bool, without: tuple[int, ...]) -> TreePicture:
    def pictures() -> Iterator[TreePicture]:
        for spacing in (ROOMY, TIGHT, TIGHT._replace(has_shelves=True)):
            for width in _LABEL_WIDTHS:
                yield (picture := TreePicture(diagram, theme, down, Arrangement(spacing, width, without)))
                if not picture.is_too_wide:  # narrower labels would only make it taller
                    break

    return largest(pictures(), lambda picture: picture.text_size)


def _spread(picture: TreePicture) -> TreePicture:
    """The picture with its leaves as far apart as they go without making its text smaller."""
    diagram, theme = picture.diagram, picture.theme
    width, height = picture.size
    spare = min(_MOST_SPREAD, (width / theme.aspect - height) / theme.size / len(diagram.leaves))
    for share in (1, 0.75, 0.5, 0.25) if spare > 0.1 else ():
        wider = TreePicture(diagram, theme, False, picture.arrangement._replace(spread=share * spare))
        if wider.text_size >= picture.text_size:
            return wider
    return picture
