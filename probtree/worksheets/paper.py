"""Sizes of paper, in points."""

from __future__ import annotations

from typing import NamedTuple

CM = 72 / 2.54
MARGIN = 1.5 * CM
FOOT = 1.8 * CM  # the bottom margin, which holds the page number


class PaperSize(NamedTuple):
    width: float
    height: float

    def room(self, sideways: bool = False) -> tuple[float, float]:
        """The width and height between the margins."""
        width, height = self[::-1] if sideways else self
        return width - 2 * MARGIN, height - MARGIN - FOOT


PAPERS = {"a4": PaperSize(21 * CM, 29.7 * CM), "letter": PaperSize(612, 792)}
