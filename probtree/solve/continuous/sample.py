"""The observations, and the sums of them that likelihoods depend on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from probtree.model.arithmetic import MINUS_ONE
from probtree.model.estimate import ONE, ZERO, Law
from probtree.model.expressions import Arithmetic, Compare, Event, all_of
from probtree.solve.continuous.formulas import constant, linear

_SIGNED = ("mean", "meanlog", "location", "low", "high", "p")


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


def defined(law: Law) -> Event:
    """Where the parameter gives the likelihood arguments that it can take."""
    least = ">=" if law.is_discrete else ">"
    tests = [Compare(least, value, ZERO) for name, value in law.arguments.items() if name not in _SIGNED]  # type: ignore[arg-type]
    if "p" in law.arguments:
        tests += [Compare(">=", law.formula("p"), ZERO), Compare("<=", law.formula("p"), ONE)]
    if law.family == "uniform":
        tests.append(Compare("<", law.formula("low"), law.formula("high")))
    # A size is above -1 wherever there is a value at all: sqrt(x) has none below 0.
    formulas = [value for value in law.arguments.values() if not linear(value)]
    return all_of([*tests, *(Compare(">=", Arithmetic("abs", (value,)), MINUS_ONE) for value in formulas)])


def possible(law: Law, sample: Sample) -> Event:
    """Where the parameter lets the likelihood give these observations."""
    tests = [defined(law)]
    if law.family == "uniform":
        ends = [constant(pick(sample.values, key=float)) for pick in (min, max)]
        tests += [Compare("<=", law.formula("low"), ends[0]), Compare(">=", law.formula("high"), ends[1])]
    if law.is_discrete and sample.total:
        tests.append(Compare(">", law.formula("rate" if law.family == "poisson" else "p"), ZERO))
    if "p" in law.arguments and sample.mean < law.value("n"):
        tests.append(Compare("<", law.formula("p"), ONE))
    return all_of(tests)
