"""The words that go with a sweep or a simulation, in a table and under a figure."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby

from probtree.explain.answers import interval
from probtree.notation import Node, message, plural
from probtree.notation.policy import in_full
from probtree.solve.sweep import Sweep, SweepPoint


def setting(sweep: Sweep, at: Fraction) -> Node:
    """A value of the varied name, in the style in which the others were typed."""
    return in_full(at, "decimal" if sweep.style == "whole" else sweep.style)


def gaps(sweep: Sweep, columns: Iterable[Sequence[SweepPoint]]) -> list[Node]:
    """A sentence for each stretch of values at which a query has none."""
    notes: list[Node] = []
    for points in columns:
        for is_gap, stretch in groupby(points, lambda point: bool(point.error)):
            first, *rest = stretch
            if is_gap:
                start = setting(sweep, first.at)
                values = interval(start, setting(sweep, rest[-1].at)) if rest else start
                notes.append(
                    message(
                        "Undefined at {name} = {values}: {reason}",
                        name=sweep.name,
                        values=values,
                        reason=first.error,
                    )
                )
    return list(dict.fromkeys(notes))


def runs_note(count: int, seed: int) -> Node:
    return plural(
        "{runs} simulated run, with seed {seed}.",
        "{runs} simulated runs, with seed {seed}.",
        count,
        runs=count,
        seed=str(seed),
    )
