"""One count or sum of a query, taken out of the walk's states and carried in its weights as a `Series`."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple, cast

from probtree.solve.engine.series import Band, Series, Terms

Amounts = Mapping[int, Mapping[str, int]]  # by stage, what each outcome adds


class Tally(NamedTuple):
    """When a path ends, watchers get its value as a step of the stage `slot`.

    Where the query only compares it with numbers, one value can stand for each of `bands`, and `beyond` for all
    that lie in none.
    """

    amounts: Amounts
    slot: int
    bands: Sequence[Band] | None = None
    beyond: int = 0
    precision: int | None = None  # bits after the point, for a loop whose weights are rounded down

    @property
    def highest(self) -> float:
        """Of the values that need a weight."""
        return inf if self.bands is None else max((top for _, top in self.bands), default=0)

    @property
    def cap(self) -> float:
        """A sum that passes it can never come back."""
        only_rises = all(min(table.values()) >= 0 for table in self.amounts.values())
        return max(self.highest, 0) if only_rises else inf

    def values(self, weight: int) -> Iterator[tuple[int, int]]:
        """Each with its part of the weight."""
        series = Series.of(weight)
        if self.bands is None:
            yield from series.terms.items()
            return
        tops, sums = [top for _, top in self.bands], [0] * len(self.bands)
        for value, part in series.terms.items():
            if (band := bisect_left(tops, value)) < len(tops) and value >= self.bands[band][0]:
                sums[band] += part
        yield from zip(tops, sums, strict=True)
        yield self.beyond, series.total - sum(sums)


def as_weight(parts: Iterable[tuple[int, int]], cap: float) -> int:
    """The series of these amounts and weights. The walk takes it for a whole number, as it does a formula."""
    terms: Terms = {}
    for amount, weight in parts:
        if weight:
            terms[amount] = terms.get(amount, 0) + weight
    return cast(int, Series(terms, sum(terms.values()), cap))
