"""Updates in closed form, and the probability of the data where it is rational."""

from __future__ import annotations

from fractions import Fraction
from math import comb, factorial, prod
from typing import NamedTuple

from probtree.model.arithmetic import MAX_EXPONENT, Real, power
from probtree.model.estimate import NamedDistribution
from probtree.model.expressions import varies
from probtree.solve.continuous.formulas import linear, ratio
from probtree.solve.continuous.log_numbers import MOST_BITS, bits
from probtree.solve.continuous.sample import Sample
from probtree.solve.continuous.standard import Beta, Normal, Standard, Uniform, is_whole, rising


class ConjugateUpdate(NamedTuple):
    """The posterior is `after`, within the prior's support: a flat prior counts as part of beta(1, 1).

    `gains` are what the data add to a gamma's or a beta's arguments. For a normal they are the precision
    of the data, and the value that the data alone point to.
    """

    before: Standard
    after: Standard
    gains: tuple[Real, Real]


def conjugate(prior: Standard, model: NamedDistribution, sample: Sample) -> ConjugateUpdate | None:
    if isinstance(prior, Uniform) and "p" in model.arguments:
        prior = Beta(Fraction(1), Fraction(1))
    if isinstance(prior, Normal):
        return _normal(prior, model, sample)
    gains = _GAINS[prior.family](model, sample) if prior.family in _GAINS else None
    if gains is None:
        return None
    return ConjugateUpdate(prior, type(prior)(prior.values[0] + gains[0], prior.values[1] + gains[1]), gains)


def _gamma_gains(model: NamedDistribution, sample: Sample) -> tuple[Real, Real] | None:
    if model.family == "poisson":
        exposure = _multiple(model, "rate", 1)
        return (sample.total, sample.size * exposure) if exposure else None
    if model.family in ("exponential", "gamma") and not varies(model.formula("shape")):
        factor = _multiple(model, "rate", 1)
        return (sample.size * model.value("shape"), factor * sample.total) if factor else None
    if model.family == "normal" and "var" in model.arguments and not varies(model.formula("mean")):
        factor = _multiple(model, "var", -1)  # the parameter is a precision
        squares = sample.size * (sample.spread + (sample.mean - model.value("mean")) ** 2)
        return (Fraction(sample.size, 2), squares / (2 * factor)) if factor else None
    return None


def _multiple(model: NamedDistribution, name: str, order: int) -> Real | None:
    """c, if the argument is c × parameter^order with c above 0."""
    found = ratio(model.formula(name))
    if not found or not found.top or any(found.top[:-1] + found.bottom[:-1]):
        return None
    factor = found.top[-1] / found.bottom[-1]
    return factor if len(found.top) - len(found.bottom) == order and factor > 0 else None


def _beta_gains(model: NamedDistribution, sample: Sample) -> tuple[Real, Real] | None:
    if "p" not in model.arguments:
        return None
    line, counts = linear(model.formula("p")), (sample.total, sample.size * model.value("n") - sample.total)
    return counts if line == (1, 0) else counts[::-1] if line == (-1, 1) else None


def _normal(prior: Normal, model: NamedDistribution, sample: Sample) -> ConjugateUpdate | None:
    is_known = model.family == "normal" and not varies(model.formula("var"))
    line = linear(model.formula("mean")) if is_known else None
    if not line or not line[0]:
        return None
    (slope, intercept), (mean, variance) = line, prior.values
    precision, indicated = sample.size * slope**2 / model.value("var"), (sample.mean - intercept) / slope
    both = 1 / variance + precision
    after = Normal((mean / variance + precision * indicated) / both, 1 / both)
    return ConjugateUpdate(prior, after, (precision, indicated))


_GAINS = {"gamma": _gamma_gains, "beta": _beta_gains}


def exact_evidence(update: ConjugateUpdate, model: NamedDistribution, sample: Sample) -> Fraction | None:
    """P(data) under `update.before`, if that is rational and not too long."""
    before, after, (first, second) = update
    if model.family == "normal" or not is_whole(first) or any(isinstance(v, float) for v in after.values):
        return None
    size = first + second if isinstance(before, Beta) else after.values[0] + sample.size
    if size * (bits(*after.values) + bits(*before.values)) > MOST_BITS:
        return None
    if isinstance(before, Beta):
        mean = before.moment(int(first), int(second))
        assert mean is not None
        return Fraction(mean * _arrangements(model, sample))
    (shape, rate), later_rate = before.values, after.values[1]
    if shape > MAX_EXPONENT or not is_whole(model.value("shape")):
        return None
    found = power(rate / later_rate, shape)
    if isinstance(found, float):
        return None
    found *= rising(shape, int(first)) * (model.value("rate", Fraction(1)) / later_rate) ** int(first)
    if model.family == "poisson":
        return Fraction(
            found / prod(factorial(count) ** times for (count, _), times in sample.counts.items())
        )
    order = int(model.value("shape")) - 1
    if order * sum(map(bits, sample.values)) > MOST_BITS:
        return None
    return Fraction(found * prod(x**order / factorial(order) for x in sample.values if order))


def exact_likelihood(model: NamedDistribution, sample: Sample, parameter: Real) -> Fraction | None:
    """P(data | parameter), if that is rational and not too long."""
    if "p" not in model.arguments:
        return None
    p, trials = model.value("p", parameter), int(model.value("n")) * sample.size
    if isinstance(p, float) or trials * bits(p) > MOST_BITS / 4:
        return None
    return _arrangements(model, sample) * p ** int(sample.total) * (1 - p) ** (trials - int(sample.total))


def _arrangements(model: NamedDistribution, sample: Sample) -> int:
    return prod(comb(int(model.value("n")), count) ** times for (count, _), times in sample.counts.items())
