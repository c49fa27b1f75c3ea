"""Sizes of paper, in points, and how it is used."""

from __future__ import annotations

from typing import NamedTuple

CM = 72 / 2.54
MARGIN = 1.5 * CM
FOOT = 1.8 * CM  # the bottom margin, which holds the page number
LINE = 0.8 * CM  # of handwriting
ANSWER_HEIGHT = 1.15 * CM  # of a box that takes a handwritten fraction
KEY_COLOUR = "#b3261e"  # dark enough to photocopy


class PaperSize(NamedTuple):
    width: float
    height: float

    def room(self, sideways: bool = False) -> tuple[float, float]:
        """The width and height between the margins."""
        width, height = self[::-1] if sideways else self
        return width - 2 * MARGIN, height - MARGIN - FOOT


PAPERS = {"a4": PaperSize(21 * CM, 29.7 * CM), "letter": PaperSize(612, 792)}


class Layout(NamedTuple):
    paper: PaperSize = PAPERS["a4"]
    is_compact: bool = False  # with small rooms, beside the figure if it is narrow
