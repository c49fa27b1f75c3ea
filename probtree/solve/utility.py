"""A utility of money, and the sure amount that is as good as a gamble."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from itertools import pairwise

from probtree.errors import ProbtreeError
from probtree.model.arithmetic import Real, operate
from probtree.model.expressions import Arithmetic, Operator, Quantity
from probtree.model.scenario import UtilityFormula
from probtree.numbers import Number, exact_text

# In floats, 1 - exp(-payoff / R) is 1 for every large payoff, and options that differ would tie.
_DECIMALS = Context(prec=60)
_NOISE = 10**45  # rounding changes a mean by less than one part in so many
_LARGEST_EXPONENT = 5000
_HALVINGS = 120


class Utility:
    """Its values are fractions. `is_exact` holds until one has had to be rounded, far past a float's digits."""

    def __init__(self, formula: UtilityFormula) -> None:
        self._formula = formula
        self._values: dict[Fraction, Fraction] = {}
        self.is_exact = True

    def __call__(self, payoff: Fraction) -> Fraction:
        if payoff not in self._values:
            try:
                self._values[payoff] = self._value(self._formula.quantity, payoff)
            except ProbtreeError as error:
                raise ProbtreeError(
                    f"a payoff of {exact_text(payoff)} has no utility: {error.message}",
                    self._formula.place,
                    "shift or scale it in the formula, as in log(1000 + payoff) or exp(-payoff / 1000)",
                ) from None
        return self._values[payoff]

    def _value(self, quantity: Quantity, payoff: Fraction) -> Fraction:
        if isinstance(quantity, Number):
            return quantity.value
        if not isinstance(quantity, Arithmetic):
            return payoff
        values = [self._value(part, payoff) for part in quantity.parts]
        if quantity.op == "exp" and abs(values[0]) > _LARGEST_EXPONENT:
            raise ProbtreeError(f"an exponent may be at most {_LARGEST_EXPONENT:,} in size")
        if quantity.op != "exp" or not values[0]:
            result = operate(quantity.op, values)
            if not isinstance(result, float):
                return Fraction(result)
        self.is_exact = False
        return _irrational(quantity.op, values)

    def are_tied(self, first: Fraction | int, second: Fraction | int, over: int = 1) -> bool:
        """Of two means, or their numerators `over` one denominator.

        Rounded ones tie if they differ by far less than the utilities of any two payoffs do.
        """
        low, high = sorted((first, second))
        if low == high or self.is_exact or (high - low) * _NOISE > over + max(high, -low):
            return low == high
        gaps = (higher - lower for lower, higher in pairwise(sorted(set(self._values.values()))))
        return all((high - low) * 10**30 < gap * over for gap in gaps)

    def mean(self, chances: Mapping[Fraction, Fraction]) -> Fraction:
        """`chances` are the probabilities of the possible payoffs."""
        return sum((p * self(payoff) for payoff, p in chances.items()), Fraction(0))

    def certainty_equivalent(self, chances: Mapping[Fraction, Fraction]) -> Real:
        return self.inverse(self.mean(chances), chances)

    def inverse(self, mean: Fraction, possible: Iterable[Fraction]) -> Real:
        """The amount that has this utility, which is a mean over the possible payoffs."""
        payoffs = sorted(possible)
        rises = {(self(high) > self(low)) - (self(high) < self(low)) for low, high in pairwise(payoffs)}
        if len(rises) > 1 or 0 in rises:
            raise ProbtreeError(
                "this utility does not keep rising, or keep falling, over the possible payoffs, so no one sure amount is equivalent",
                self._formula.place,
            )
        for payoff in payoffs:
            if self(payoff) == mean:
                return payoff
        probe, low, high = Utility(self._formula), payoffs[0], payoffs[-1]
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if (probe(middle) < mean) == (1 in rises) else (low, middle)
        simple, check = low.limit_denominator(10**12), Utility(self._formula)
        return simple if check(simple) == mean and check.is_exact and self.is_exact else float(low)


def _irrational(op: Operator, values: list[Fraction]) -> Fraction:
    first, *others = (_DECIMALS.divide(Decimal(v.numerator), Decimal(v.denominator)) for v in values)
    if op == "exp":
        return Fraction(_DECIMALS.exp(first))
    if op == "log":
        return Fraction(_DECIMALS.ln(first)) / (Fraction(_DECIMALS.ln(others[0])) if others else 1)
    size = Fraction(_DECIMALS.power(first.copy_abs(), others[0]))
    return -size if first < 0 and values[1].numerator % 2 else size
