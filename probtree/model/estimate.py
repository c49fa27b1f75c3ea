"""A continuous parameter with its prior, its likelihood and the data."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from probtree.errors import Place
from probtree.model.arithmetic import HALF, ONE, TWO, Real, calculate
from probtree.model.expressions import Arithmetic, Quantity
from probtree.numbers import Number

DISCRETE = ("poisson", "bernoulli", "binomial")


class NamedDistribution(NamedTuple):
    """A named distribution. In a likelihood, its arguments are formulas in the parameter."""

    family: str
    arguments: Mapping[str, Quantity]  # as given: a gamma has `rate` or `scale`, not both
    text: str = ""
    place: Place | None = None

    @property
    def is_discrete(self) -> bool:
        return self.family in DISCRETE

    def formula(self, name: str) -> Quantity:
        """An argument, also where it follows from another: `rate` from `scale`, `var` from `sd`."""
        given = self.arguments
        if name in given:
            return given[name]
        if name == "rate":
            return Arithmetic("/", (ONE, given["scale"]))
        if name == "sd":
            return Arithmetic("^", (given["var"], HALF))
        if name == "var":
            sd = given["sd"]
            is_root = isinstance(sd, Arithmetic) and sd.op == "^" and _is_half(sd.parts[1])
            return sd.parts[0] if isinstance(sd, Arithmetic) and is_root else Arithmetic("^", (sd, TWO))
        return ONE  # an exponential's shape, or a Bernoulli's n

    def value(self, name: str, parameter: Real = Fraction(0)) -> Real:
        """An argument's value, at this value of the parameter."""
        return calculate(self.formula(name), lambda _: parameter)


class Estimate(NamedTuple):
    """The observations in `data` are independent, given the parameter."""

    name: str
    prior: NamedDistribution
    likelihood: NamedDistribution | None = None
    data: tuple[Fraction, ...] = ()
    data_place: Place | None = None


def _is_half(quantity: Quantity) -> bool:
    return isinstance(quantity, Number) and quantity.value == HALF.value
