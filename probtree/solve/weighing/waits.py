"""A quantile of the length of a loop with no bound, or of a rising sum over it.

The exact probabilities near it may have millions of digits. Rounded ones, whose error is bounded, decide unless the
level is met almost exactly.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import accumulate
from math import inf

from probtree.model.expressions import Event, Quantity
from probtree.solve.engine.limits import TooCostly
from probtree.solve.weighing import Weigher
from probtree.solve.weighing.tallies import TALLY

_LONGEST = 62  # bits of a length
_SURE_BITS = 256  # beyond those of the level
_LOST_BITS = _LONGEST + 64  # to rounding: each squaring at most doubles what is lost
_PARTS = 64  # into which each walk cuts the range that is left
_GROWTH = 1.25  # the power by which the range grows until it reaches the level


def waiting_quantile(
    weigher: Weigher, quantity: Quantity, evidence: Event, level: Fraction
) -> Fraction | None:
    """None where the quantity is no such length."""
    form = weigher.tallies.form(quantity) if weigher.has_choice(quantity, evidence) else None
    if not form or form.others or form.scale < 0 or not 0 < level < 1:
        return None
    if not (found := weigher.tallies.wait(form.amounts, evidence)):
        return None
    evidence, tally = found

    def surpluses(tops: list[int], precision: int | None) -> list[tuple[int, Fraction]]:
        """At each of these lengths, and at those that the evidence names: how far the level is passed."""
        ends = (end for bottom, top in tally.bands or () for end in (bottom - 1, top))
        tops = sorted({*tops, *(int(end) for end in (*ends, tally.beyond - 1) if end >= 0)})
        bands = [(before + 1, top) for before, top in zip([-inf, *tops], tops, strict=False)]
        rounded = tally._replace(bands=bands, beyond=tops[-1] + 1, precision=precision)
        try:
            weights, total = weigher.with_tally(TALLY, evidence, rounded)
        except TooCostly:  # the whole distribution may still be within reach, if the evidence bounds it
            return []
        if not (needed := level * sum(weights.values())):
            return []
        up_to = accumulate(weights.get(top, 0) for top in tops)
        return [(top, (weight - needed) / total) for top, weight in zip(tops, up_to, strict=True)]

    sure = _SURE_BITS + level.denominator.bit_length()
    error = Fraction(1, 1 << sure)
    short, long = -1, _PARTS - 1
    while True:
        tried = surpluses([*range(short + 1, long, -((short - long) // _PARTS)), long], sure + _LOST_BITS)
        short = max([short, *(top for top, surplus in tried if surplus < -error)])
        further = int(max(short, long) ** _GROWTH), error
        long, surplus = next(((top, surplus) for top, surplus in tried if top > short), further)
        if not tried or long.bit_length() > _LONGEST:
            return None
        if long == short + 1:
            break
    if surplus <= error and dict(surpluses([long], None)).get(long, -1) < 0:
        return None
    return form.constant + form.scale * long
