"""Closed forms, and every kind of query."""

import math
import subprocess
import sys
from fractions import Fraction as F
from statistics import NormalDist

import pytest
from scipy import stats

from probtree.errors import ProbtreeError
from probtree.explain.answers import answer_ending
from probtree.explain.continuous.summary import summary_lines
from probtree.notation import plain
from tests.solve.continuous.models import asker, solver_of

PASTILLES = ("gamma(shape=2, rate=0.2)", "poisson(x)", [7, 8, 19])
COIN = ("beta(2, 3)", "binomial(n=40, p=x)", [18])
FLAT = ("uniform(0, 1)", "binomial(n=10, p=x)", [7])
HEIGHT = ("normal(mean=170, sd=10)", "normal(mean=x, var=25)", [180, 176])


def is_exactly(value, expected):
    return isinstance(value, F) and value == expected


@pytest.mark.parametrize(
    ("model", "query", "expected"),
    [
        (PASTILLES, "E(x)", 10),
        (PASTILLES, "E(x | data)", F(45, 4)),
        (PASTILLES, "mode(x | data)", F(175, 16)),
        (PASTILLES, "Var(x | data)", F(225, 64)),
        (PASTILLES, "SD(x | data)", F(15, 8)),
        (PASTILLES, "E(1 / x | data)", F(16, 175)),
        (PASTILLES, "mode(60 * x - 1 | data)", F(2621, 4)),
        (PASTILLES, "P(x = 3) + P(x < 0) + P(x > -1 | data)", 1),
        (("gamma(shape=2, rate=1)", "poisson(x)", [3]), "P(data)", F(1, 8)),  # negative binomial: 4 / 2^5
        (("gamma(shape=1/2, rate=1)", "poisson(3 * x)", [1]), "P(data)", F(3, 16)),
        (("exponential(rate=1)", "exponential(rate=x)", [3]), "P(data)", F(1, 16)),  # Lomax: 1 / (1 + 3)²
        (COIN, "E(x | data)", F(4, 9)),
        (COIN, "mode(x | data)", F(19, 43)),
        (COIN, "P(x < 1/2)", F(11, 16)),
        (COIN, "P(x < 1/2 | data)", F(sum(math.comb(44, k) for k in range(20, 45)), 2**44)),
        (COIN, "E(x / (1 - x) | data)", F(20, 24)),
        (COIN, "E(x * (1 - x))", F(1, 5)),
        (COIN, "P(x^2 < 1/4)", F(11, 16)),
        (COIN, "P(x / (1 - x) < 1)", F(11, 16)),
        (FLAT, "P(data)", F(1, 11)),
        (FLAT, "P(data | x = 0.5)", F(15, 128)),
        (FLAT, "BF(x = 0.5 | data)", F(165, 128)),
        (FLAT, "BF(x = 0.5 vs x = 1/4 | data)", F(2**10, 27)),
        (FLAT, "BF(x > 0.5 | data)", F(227, 29)),
        (FLAT, "odds(x > 0.5 | data)", F(227, 29)),
        (FLAT, "P(data, x > 0.5)", F(227, 256) / 11),
        (FLAT, "P(data | x > 0.5)", F(227, 128) / 11),
        (FLAT, "E(x | x > 0.5)", F(3, 4)),
        (FLAT, "P(abs(x - 0.5) < 0.001 or x > 0.9)", F(102, 1000)),
        (FLAT, "P(not (0.2 < x < 0.5))", F(7, 10)),
        (("uniform(0.5, 1)", "bernoulli(x)", [1]), "E(x | data)", F(7, 9)),
        (("uniform(0.5, 1)", "bernoulli(x)", [1]), "P(data)", F(3, 4)),
        (("beta(1, 1)", "bernoulli(x)", [1]), "quantile(x, 0.25 | data)", F(1, 2)),
        (("beta(1/2, 1)",), "P(x < 1/4)", F(1, 2)),
        (("beta(1/2, 1/2)", "bernoulli(x)", [1, 0]), "P(data)", F(1, 8)),
        (("beta(1/2, 1/2)",), "median(x)", F(1, 2)),
        (HEIGHT, "E(x | data)", F(1594, 9)),
        (HEIGHT, "median(x | data)", F(1594, 9)),
        (HEIGHT, "SD(x | data)", F(10, 3)),
        (HEIGHT, "P(x > E(x))", F(1, 2)),
        (("normal(mean=1, sd=sqrt(2))",), "E(x^2)", 3),
        (("cauchy(1, 2)",), "P(-1 < x < 3)", F(1, 2)),
        (("cauchy(1, 2)",), "quantile(x, 75%)", 3),
        (("lognormal(meanlog=0, sdlog=2)",), "median(x)", 1),
        (("exponential(rate=2)",), "mode(x)", 0),
        (("uniform(2, 8)",), "Var(x)", 3),
    ],
)
def test_rational_results_are_exact(model, query, expected):
    assert is_exactly(asker(*model)(query), expected)


@pytest.mark.parametrize(
    ("prior", "reference"),
    [
        ("gamma(shape=2.5, scale=3)", stats.gamma(2.5, scale=3)),
        ("exponential(rate=4)", stats.expon(scale=0.25)),
        ("beta(2.5, 1.5)", stats.beta(2.5, 1.5)),
        ("normal(mean=1, var=4)", stats.norm(1, 2)),
        ("uniform(-1, 3)", stats.uniform(-1, 4)),
        ("lognormal(meanlog=-1, sdlog=0.5)", stats.lognorm(0.5, scale=math.exp(-1))),
        ("cauchy(1, 2)", stats.cauchy(1, 2)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_prior_agrees_with_scipy(prior, reference):
    ask = asker(prior)
    assert ask("P(0.2 < x < 0.9)") == pytest.approx(reference.cdf(0.9) - reference.cdf(0.2), rel=1e-9)
    assert ask("P(x > 0.99)") == pytest.approx(reference.sf(0.99), rel=1e-9)
    assert ask("interval(x, 80%)") == pytest.approx(reference.interval(0.8), rel=1e-9)
    assert ask("quantile(1 - 2 * x, 0.01)") == pytest.approx(1 - 2 * reference.ppf(0.99), rel=1e-9)
    expected = reference.expect(lb=0.2, ub=0.9, conditional=True)
    assert ask("E(x | 0.2 < x < 0.9)") == pytest.approx(expected, rel=1e-7)
    if "cauchy" not in prior:
        assert (ask("E(x)"), ask("SD(x)")) == pytest.approx((reference.mean(), reference.std()), rel=1e-9)


def test_the_lectures_values():
    ask = asker(*PASTILLES)
    assert ask("interval(x, 90% | data)") == pytest.approx((8.3535, 14.5013), abs=5e-5)
    assert ask("hdi(x, 90% | data)") == pytest.approx((8.1656, 14.2752), abs=5e-5)
    ask = asker("normal(mean=100, sd=15)")
    assert (ask("P(x < 81)"), ask("P(108 < x < 113)")) == pytest.approx((0.10264, 0.10384), abs=5e-6)


def test_formulas_in_the_parameter():
    ask, posterior = asker(*PASTILLES), stats.gamma(36, scale=1 / 3.2)
    assert ask("P(1 / x > 0.1 | data)") == pytest.approx(posterior.cdf(10), rel=1e-9)
    assert ask("interval(60 / x, 90% | data)") == pytest.approx(60 / posterior.ppf([0.95, 0.05]), rel=1e-9)
    assert ask("E(sqrt(x) | data)") == pytest.approx(posterior.expect(math.sqrt), rel=1e-8)
    assert ask("E(2^-x | data)") == pytest.approx((1 + math.log(2) / 3.2) ** -36, rel=1e-8)
    narrow = posterior.cdf(10.001) - posterior.cdf(9.999)
    assert ask("P(x^2 - 20 * x + 100 < 1e-6 | data)") == pytest.approx(narrow, rel=1e-7)


def test_a_result_that_rests_on_a_rounded_value_is_not_called_exact():
    assert isinstance(asker("uniform(0, 2)")("P(x < sqrt(2))"), float)
    assert isinstance(asker("uniform(0, 2)")("P(x^2 < 2)"), float)
    assert isinstance(asker("uniform(0, 2)")("P(x < E(sqrt(x)))"), float)


def test_tails_beyond_a_floats_range_keep_their_digits():
    ask = asker("normal(mean=0, sd=1)")
    assert plain(answer_ending(ask("P(x > 50)"))) == "≈ 1.08060 × 10⁻⁵⁴⁵"
    assert plain(answer_ending(ask("P(x < 10)"))) == "≈ 1 − 7.61985 × 10⁻²⁴"
    assert ask("1 - P(x < 10)") == pytest.approx(stats.norm.sf(10), rel=1e-9, abs=0)
    assert ask("P(x > 50.1 | x > 50)") == pytest.approx(
        math.exp(stats.norm.logsf(50.1) - stats.norm.logsf(50))
    )
    assert ask("P(x > 50) > 0") is True
    remote = solver_of("normal(mean=0, sd=1)").answer("P(x > 2000)")
    assert (remote.value, plain(remote.note)) == (
        0,
        "this is about 10^-868592.664: not 0, but too small to work with",
    )


def test_comparisons_and_independence_allow_for_rounding():
    ask = asker("normal(mean=0, sd=1)")
    assert ask("P(x > 1) + P(x < 1) = 1") is True
    assert ask("independent(x > 0, abs(x) > 1)") is True
    assert ask("independent(x > 0, x > 1)") is False


def test_an_hdi_starts_at_an_edge_where_the_density_is_highest():
    assert asker("exponential(rate=1)")("hdi(x, 90%)") == pytest.approx((0, math.log(10)))
    assert asker("beta(3, 1)")("hdi(x, 87.5%)") == (F(1, 2), 1)


@pytest.mark.parametrize(
    ("model", "query", "cause"),
    [
        (("cauchy(0, 1)",), "E(x)", "the mean of x does not exist under cauchy"),
        (("cauchy(0, 1)",), "SD(x)", "the variance of x does not exist"),
        (("cauchy(0, 1)",), "E(x | x > 0)", "does not exist"),
        (("exponential(rate=1)",), "E(1 / x)", "does not exist"),
        (("normal(mean=3, sd=1)",), "E(1 / x)", "does not exist"),
        (("beta(2, 1)",), "E(x / (1 - x))", "does not exist"),
        (PASTILLES, "E(2^x)", "does not exist"),
        (PASTILLES, "P(x^2 < 1e-200)", "too near to 0"),
        (PASTILLES, "E(x^5000)", "too large|too extreme"),
        (("normal(mean=3, sd=1)",), "E(sqrt(x))", "has no value"),
        (("uniform(0, 1)",), "mode(x)", "flat from 0 to 1"),
        (("beta(0.5, 0.7)",), "mode(x)", "highest at 0 and 1"),
        (("beta(0.5, 0.5)",), "hdi(x, 90%)", "do not form one interval"),
        (("beta(2, 2)",), "E(x | data)", "has no data"),
        (PASTILLES, "P(x | data)", "is a density"),
        (PASTILLES, "E(x | x < 0)", "'x < 0' has probability 0"),
        (PASTILLES, "E(x | x = 2)", "has probability 0"),
        (PASTILLES, "E(x | not data)", "'data' cannot stand under"),
        (HEIGHT, "P(other data | x > 170)", "a density and no probability"),
        (HEIGHT, "P(data ± 2)", "as narrow as"),
        (HEIGHT, "P(data ± 0.01 | x = 170)", "an interval"),
        (HEIGHT, "P(data ± 0)", "above 0"),
        (HEIGHT, "P(data ± 0.01 | data ± 0.02)", "the same margin"),
        (PASTILLES, "P(data ± 0.01)", "counts"),
        (PASTILLES, "mode(1 / x)", "straight line"),
        (PASTILLES, "median(abs(x - 3))", "only rises or only falls"),
        (PASTILLES, "P(data | x = -1)", "not defined"),
        (PASTILLES, "P(x mod 2 < 1)", "'mod' cannot apply"),
    ],
)
def test_a_query_with_no_answer_says_why(model, query, cause):
    with pytest.raises(ProbtreeError, match=cause):
        asker(*model)(query)


def test_the_evidence_says_when_the_prior_reaches_past_the_likelihood():
    result = solver_of("normal(mean=1, sd=1)", "poisson(x)", [2]).answer("P(data)")
    assert "the prior allows x < 0, where poisson(x) is not defined" in plain(result.note)


def test_the_overview_leaves_out_what_does_not_exist():
    assert "Posterior: gamma(shape=36, rate=3.2)" in map(plain, summary_lines(solver_of(*PASTILLES)))
    lines = list(map(plain, summary_lines(solver_of("cauchy(0, 1)"))))
    assert "  median(x) = 0" in lines
    assert not any("E(x)" in line for line in lines)


def test_closed_forms_import_neither_numpy_nor_scipy():
    script = f"""
import sys, probtree
for (prior, likelihood, data), queries in [
    ({PASTILLES}, ["E(x | data)", "mode(x | data)", "SD(x | data)", "P(data)"]),
    ({COIN}, ["P(x > 0.5 | data)", "P(data)", "BF(x > 0.5 | data)"]),
    ({HEIGHT}, ["P(x > 175 | data)", "hdi(x, 90% | data)"]),
]:
    model = probtree.from_dict({{"estimate": dict(name="x", prior=prior, likelihood=likelihood, data=data)}})
    for query in queries:
        model.ask(query)
print(sorted({{"numpy", "scipy"}} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_other_data_are_the_complement_of_the_data():
    # Under a flat prior, each of the 11 counts is as likely, and P(x < 1/2 | 7 of 10) = P(Bin(11, 1/2) ≥ 8).
    ask, low = asker(*FLAT), F(165 + 55 + 11 + 1, 2048)
    assert ask("P(other data)") == F(10, 11)
    assert ask("P(x < 1/2, not data)") == pytest.approx(F(1, 2) - low / 11)
    assert ask("P(x < 1/2 | other data)") == pytest.approx((F(1, 2) - low / 11) / F(10, 11))
    assert ask("P(other data | x = 1/2)") == 1 - F(120, 1024)
    assert ask("P(data | other data)") == ask("P(other data | data)") == 0


def test_continuous_data_within_a_margin():
    ask = asker("normal(mean=170, sd=12)", "normal(mean=x, sd=5)", [180])
    observed = NormalDist(170, 13)
    within = observed.cdf(180.005) - observed.cdf(179.995)
    assert ask("P(data ± 0.005)") == pytest.approx(within, rel=1e-6)
    assert ask("P(other data ± 0.005)") == pytest.approx(1 - within, rel=1e-6)
    assert ask("P(x > 175 | data ± 0.005)") == ask("P(x > 175 | data)")
