"""The numerical path, against the closed forms and against an independent integrator."""

import math
import random
from fractions import Fraction
from math import inf, lgamma, log

import numpy as np
import pytest
from scipy import stats

from probtree.errors import ProbtreeError
from tests.solve.continuous.models import Reference, asker, solver_of

QUERIES = [
    "E(x | data)",
    "SD(x | data)",
    "mode(x | data)",
    "median(x | data)",
    "quantile(x, 1e-9 | data)",
    "interval(x, 90% | data)",
    "hdi(x, 95% | data)",
    "E(x | data, x > E(x | data))",
]
CONJUGATE = [
    ("gamma(shape=2, rate=0.2)", "poisson(x)", "[7, 8, 19]"),
    ("gamma(shape=0.5, scale=3)", "poisson(2 * x)", "[0, 0]"),
    ("gamma(shape=0.05, rate=0.001)", "poisson(x)", "[0]"),
    ("gamma(shape=2, rate=50)", "poisson(x)", "{1000000: 60000, 1000100: 40000}"),
    ("exponential(rate=3)", "exponential(rate=x)", "[0.5, 0, 2.25]"),
    ("gamma(shape=3, rate=2)", "gamma(shape=2.5, rate=x / 4)", "[0.5, 1, 2.25]"),
    ("gamma(shape=3, rate=2)", "normal(mean=1, var=1/x)", "[0.5, 1, 2.25]"),
    ("beta(2, 3)", "binomial(n=40, p=x)", "[18]"),
    ("beta(0.5, 0.5)", "bernoulli(x)", "[1, 1, 1]"),
    ("beta(0.5, 0.5)", "bernoulli(1 - x)", "{1: 99990, 0: 10}"),
    ("beta(500, 2)", "binomial(n=1000, p=x)", "{3: 50000, 1: 50000}"),
    ("uniform(0.2, 0.6)", "binomial(n=10, p=x)", "[7, 9]"),
    ("normal(mean=0, sd=1)", "normal(mean=x, sd=0.01)", "[1000, 1000.01]"),
    ("normal(mean=5, var=4)", "normal(mean=3 - 2 * x, var=2)", "[1, -4, 0.5]"),
    ("normal(mean=1e9, sd=1)", "normal(mean=x, sd=0.001)", "[1000000000.001, 1000000000.003]"),
]


@pytest.mark.parametrize("model", CONJUGATE, ids=lambda model: " ".join(model[:2]))
def test_integration_agrees_with_the_closed_form(model):
    closed, numerical = solver_of(*model), solver_of(*model)
    assert closed.update
    numerical.update = None
    cuts = [Fraction(closed.answer(f"E(x | data) + {k} * SD(x | data)").value) for k in (0, 9)]
    for query in [*QUERIES, *(f"P(x > {cut} | data)" for cut in cuts)]:
        assert numerical.answer(query).value == pytest.approx(closed.answer(query).value, rel=2e-7, abs=0), (
            query
        )
    everywhere = ((-inf, inf),)
    assert numerical.joint(everywhere).log == pytest.approx(closed.joint(everywhere).log, rel=1e-12, abs=1e-7)


def normal(x, mean, sd):
    return -(((x - mean) / sd) ** 2) / 2 - log(sd * math.sqrt(math.tau))


def cauchy(x, location, scale):
    return -log(math.pi * scale * (1 + ((x - location) / scale) ** 2))


def gamma(x, shape, rate):
    return shape * log(rate) - lgamma(shape) + (shape - 1) * log(x) - rate * x


def beta(x, a, b):
    return lgamma(a + b) - lgamma(a) - lgamma(b) + (a - 1) * log(x) + (b - 1) * log(1 - x)


def lognormal(x, meanlog, sdlog):
    return normal(log(x), meanlog, sdlog) - log(x)


def poisson(k, rate):
    return k * log(rate) - rate - lgamma(k + 1)


def binomial(k, n, p):
    return log(math.comb(n, k)) + k * log(p) + (n - k) * log(1 - p)


HALF_LINE = [0, 0.1, 1, 3, 10, 30, inf]
WHOLE_LINE = [-inf, -10, -1, 0, 1, 3, 10, inf]
SIZES, SHARES = [0.7, 2.5, 1.2, 4], [0.2, 0.45, 0.9]
# The prior and its log density, the likelihood and its own, the data, and where to cut the integral.
PAIRINGS = [
    ("cauchy(0, 1)", (cauchy, 0, 1), "normal(mean=x, sd=2)", lambda d, x: normal(d, x, 2), SIZES, WHOLE_LINE),
    ("cauchy(0, 5)", (cauchy, 0, 5), "normal(mean=0, sd=x)", lambda d, x: normal(d, 0, x), SIZES, HALF_LINE),
    ("cauchy(2, 1)", (cauchy, 2, 1), "poisson(x)", poisson, [7, 8, 19], HALF_LINE),
    ("cauchy(0, 1)", (cauchy, 0, 1), "cauchy(x, 0.5)", lambda d, x: cauchy(d, x, 0.5), SIZES, WHOLE_LINE),
    ("exponential(mean=2)", (gamma, 1, 0.5), "cauchy(1, x)", lambda d, x: cauchy(d, 1, x), SIZES, HALF_LINE),
    ("exponential(rate=1)", (gamma, 1, 1), "normal(mean=x, var=x)", lambda d, x: normal(d, x, x**0.5), SIZES, HALF_LINE),
    ("exponential(rate=1)", (gamma, 1, 1), "exponential(mean=x)", lambda d, x: gamma(d, 1, 1 / x), SIZES, HALF_LINE),
    ("lognormal(meanlog=1, sdlog=2)", (lognormal, 1, 2), "poisson(2 * x + 1)", lambda d, x: poisson(d, 2 * x + 1), [7, 0, 19], HALF_LINE),
    ("gamma(2, rate=1)", (gamma, 2, 1), "gamma(shape=x, rate=2)", lambda d, x: gamma(d, x, 2), SIZES, HALF_LINE),
    ("gamma(2, rate=1)", (gamma, 2, 1), "gamma(shape=300, scale=x / 100)", lambda d, x: gamma(d, 300, 100 / x), SIZES, [0, 0.5, 0.7, 1, inf]),
    ("gamma(2, rate=1)", (gamma, 2, 1), "beta(x, 2)", lambda d, x: beta(d, x, 2), SHARES, HALF_LINE),
    ("gamma(2, rate=1)", (gamma, 2, 1), "beta(x, sqrt(x))", lambda d, x: beta(d, x, x**0.5), SHARES, HALF_LINE),
    ("gamma(2, rate=1)", (gamma, 2, 1), "uniform(0, x)", lambda d, x: -log(x), SIZES, [4, 10, inf]),
    ("gamma(2, rate=1)", (gamma, 2, 1), "lognormal(meanlog=0, sdlog=x)", lambda d, x: lognormal(d, 0, x), SIZES, HALF_LINE),
    ("normal(0, sd=3)", (normal, 0, 3), "lognormal(meanlog=x, sdlog=1)", lambda d, x: lognormal(d, x, 1), SIZES, WHOLE_LINE),
    ("normal(0, sd=3)", (normal, 0, 3), "uniform(x - 2, x + 2)", lambda d, x: -log(4), SIZES, [2, 2.7]),
    ("normal(0.5, sd=0.2)", (normal, 0.5, 0.2), "binomial(n=12, p=x)", lambda d, x: binomial(d, 12, x), [9, 12, 0], [0, 1]),
    ("normal(0, sd=2)", (normal, 0, 2), "bernoulli(1 / (1 + 2^-x))", lambda d, x: binomial(d, 1, 1 / (1 + 2**-x)), [1, 1, 0], [-30, 0, 30]),
    ("normal(1, sd=2)", (normal, 1, 2), "normal(mean=x^2, sd=1)", lambda d, x: normal(d, x * x, 1), SIZES, WHOLE_LINE),
    ("beta(2, 2)", (beta, 2, 2), "binomial(n=20, p=0.25 + 0.75 * x)", lambda d, x: binomial(d, 20, 0.25 + 0.75 * x), [14], [0, 1]),
    ("beta(0.5, 3)", (beta, 0.5, 3), "binomial(9, 2 * x * (1 - x))", lambda d, x: binomial(d, 9, 2 * x * (1 - x)), [4], [0, 0.5, 1]),
]  # fmt: skip


@pytest.mark.parametrize("case", PAIRINGS, ids=lambda case: f"{case[0]} {case[2]}")
def test_any_pairing_agrees_with_an_independent_integrator(case):
    prior, (density, *arguments), likelihood, of_datum, data, points = case
    reference = Reference(lambda x: density(x, *arguments) + sum(of_datum(d, x) for d in data), points)
    ask = asker(prior, likelihood, data)
    mean = reference.mean(lambda x: x)
    assert ask("E(x | data)") == pytest.approx(mean, rel=1e-7)
    assert ask("Var(x | data)") == pytest.approx(reference.mean(lambda x: (x - mean) ** 2), rel=1e-7)
    assert ask("P(data)") == pytest.approx(reference.area * math.exp(reference.top), rel=1e-7, abs=0)
    low, high = ask("interval(x, 90% | data)")
    assert (reference.below(low), reference.below(high)) == pytest.approx((0.05, 0.95), rel=1e-7)
    assert ask(f"P(x < {mean!r} | data)") == pytest.approx(reference.below(mean), rel=1e-7)
    heights = [reference.density(x) for x in np.linspace(low, high, 200)]
    assert reference.density(float(ask("mode(x | data)"))) >= max(heights) * (1 - 1e-12)


def test_a_hundred_thousand_observations_far_in_a_cauchy_priors_tail():
    rng = random.Random(1)
    data = [round(rng.gauss(1e6, 2), 4) for _ in range(100_000)]
    centre, error = math.fsum(data) / len(data), 2 / math.sqrt(len(data))
    ask = asker("cauchy(0, 1)", "normal(mean=x, sd=2)", data)
    # So far out, the prior is flat but for a slope of -2/x.
    assert ask("E(x | data)") == pytest.approx(centre - 2 * error**2 / centre, abs=1e-8)
    assert ask("SD(x | data)") == pytest.approx(error, rel=1e-7)
    assert ask("hdi(x, 95% | data)")[1] - centre == pytest.approx(stats.norm.ppf(0.975) * error, rel=1e-6)
    evidence = Fraction(ask("P(data)"))
    expected = math.fsum(normal(d, centre, 2) for d in data) + cauchy(centre, 0, 1) - normal(0, 0, error)
    assert log(evidence.numerator) - log(evidence.denominator) == pytest.approx(expected, abs=1e-6)


def test_two_narrow_peaks_far_apart_are_both_found():
    ask = asker("normal(mean=1000, sd=100)", "cauchy(x, 0.001)", [990, 1020])
    points = [0, *(d + gap for d in (990, 1020) for gap in (-5, -0.1, -0.005, 0, 0.005, 0.1, 5)), 2000]
    reference = Reference(
        lambda x: normal(x, 1000, 100) + cauchy(990, x, 0.001) + cauchy(1020, x, 0.001), points
    )
    assert ask("P(x < 1005 | data)") == pytest.approx(reference.below(1005), rel=1e-7)
    assert ask("mode(x | data)") == pytest.approx(990, abs=1e-6)
    with pytest.raises(ProbtreeError, match="do not form one interval"):
        ask("hdi(x, 90% | data)")
    assert ask("hdi(x, 0.5% | data)") == pytest.approx((990, 990), abs=1e-4)


def test_peaks_of_equal_height_give_no_single_mode():
    ask = asker("normal(mean=0, sd=5)", "normal(mean=x^2, sd=1)", [9])
    with pytest.raises(ProbtreeError, match=r"highest at -2\.99666 and 2\.99666"):
        ask("mode(x | data)")
    assert ask("E(x | data)") == 0


def test_a_symmetric_posterior_is_centred_on_exactly_zero():
    ask = asker("cauchy(0, 1)", "normal(mean=x, sd=1)", [-1, 1])
    assert [ask(f"{op}(x | data)") for op in ("E", "median", "mode")] == [0, 0, 0]


def test_mass_below_the_smallest_float_still_counts():
    solver = solver_of("beta(0.001, 0.002)", "bernoulli(0.25 + x / 2)", [1])
    # Prior × likelihood is a mixture of two betas.
    mean, square = 1 / 3, 1 / 3 * 1.001 / 1.003
    evidence = 0.25 + mean / 2
    assert solver.answer("P(data)").value == pytest.approx(evidence, rel=1e-8)
    assert solver.answer("E(x | data)").value == pytest.approx((mean / 4 + square / 2) / evidence, rel=1e-8)


def test_a_heavy_tail_keeps_just_the_moments_that_exist():
    ask = asker("cauchy(0, 1)", "normal(mean=0, sd=x)", [2])  # the tail falls as x^-3
    reference = Reference(lambda x: cauchy(x, 0, 1) + normal(2, 0, x), HALF_LINE)
    assert ask("E(x | data)") == pytest.approx(reference.mean(lambda x: x), rel=1e-7)
    assert ask("E(x^1.99 | data)") > 100
    with pytest.raises(ProbtreeError, match="variance of x does not exist under the posterior"):
        ask("SD(x | data)")


def test_a_logistic_formula_holds_where_its_powers_overflow():
    ask = asker("cauchy(0, 100)", "bernoulli(2^x / (1 + 2^x))", [1])
    assert ask("P(data)") == pytest.approx(0.5, rel=1e-8)  # by symmetry
    with pytest.raises(ProbtreeError, match="does not exist"):
        ask("E(x | data)")


def test_a_posterior_with_infinite_area_is_refused():
    with pytest.raises(ProbtreeError, match="there is no posterior"):
        asker("exponential(rate=1)", "normal(mean=3, sd=x)", [3])("E(x | data)")


def test_the_hdi_has_its_mass_and_equal_density_at_both_ends():
    reference = Reference(lambda x: cauchy(x, 0, 1) + normal(3, x, 1), WHOLE_LINE)
    ask = asker("cauchy(0, 1)", "normal(mean=x, sd=1)", [3])
    low, high = ask("hdi(x, 80% | data)")
    assert reference.below(high) - reference.below(low) == pytest.approx(0.8, rel=1e-8)
    assert reference.density(low) == pytest.approx(reference.density(high), rel=1e-7)
    assert ask("mode(x | data)") == pytest.approx(reference.peak(low, high), rel=1e-7)
