"""The observations, and the sums of them that likelihoods depend on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal

from probtree.model.arithmetic import MINUS_ONE, ONE, ZERO
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import Arithmetic, Compare, Event, all_of
from probtree.notation import Node, plural
from probtree.notation.nodes import joined
from probtree.solve.continuous.formulas import constant, linear
from probtree.solve.continuous.regions import short

_SIGNED = ("mean", "meanlog", "location", "low", "high", "p")


def observations(data: Sequence[Fraction], most: int = 10) -> Node:
    """`7, 8, 19`, or how many there are."""
    if len(data) <= most:
        return joined("list", map(short, data))
    return plural("{count} observation", "{count} observations", len(data), count=len(data))


class Sample:
    def __init__(self, values: Sequence[Fraction]) -> None:
        self.values = values
        self.size = len(values)

    @cached_property
    def counts(self) -> Counter[tuple[int, int]]:
        """How often each value occurs, by its numerator and denominator, which hash faster than it does."""
        return Counter(map(Fraction.as_integer_ratio, self.values))

    @cached_property
    def total(self) -> Fraction:
        return self._sum_of_powers(1)

    @property
    def mean(self) -> Fraction:
        return self.total / self.size

    @cached_property
    def spread(self) -> Fraction:
        """The mean square distance from the mean."""
        return self._sum_of_powers(2) / self.size - self.mean**2

    def _sum_of_powers(self, order: int) -> Fraction:
        by_denominator: dict[int, int] = {}
        for (top, bottom), times in self.counts.items():
            by_denominator[bottom] = by_denominator.get(bottom, 0) + times * top**order
        return sum((Fraction(top, bottom**order) for bottom, top in by_denominator.items()), Fraction(0))


def defined(model: NamedDistribution) -> Event:
    """Where the parameter gives the likelihood arguments that it can take."""
    least: Literal[">=", ">"] = ">=" if model.is_discrete else ">"
    tests = [Compare(least, value, ZERO) for name, value in model.arguments.items() if name not in _SIGNED]
    if "p" in model.arguments:
        tests += [Compare(">=", model.formula("p"), ZERO), Compare("<=", model.formula("p"), ONE)]
    if model.family == "uniform":
        tests.append(Compare("<", model.formula("low"), model.formula("high")))
    # A size is above -1 wherever there is a value at all: sqrt(x) has none below 0.
    formulas = [value for value in model.arguments.values() if not linear(value)]
    return all_of([*tests, *(Compare(">=", Arithmetic("abs", (value,)), MINUS_ONE) for value in formulas)])


def possible(model: NamedDistribution, sample: Sample) -> Event:
    """Where the parameter lets the likelihood give these observations."""
    tests = [defined(model)]
    if model.family == "uniform":
        ends = [constant(pick(sample.values, key=float)) for pick in (min, max)]
        tests += [Compare("<=", model.formula("low"), ends[0]), Compare(">=", model.formula("high"), ends[1])]
    if model.is_discrete and sample.total:
        tests.append(Compare(">", model.formula("rate" if model.family == "poisson" else "p"), ZERO))
    if "p" in model.arguments and sample.mean < model.value("n"):
        tests.append(Compare("<", model.formula("p"), ONE))
    return all_of(tests)
