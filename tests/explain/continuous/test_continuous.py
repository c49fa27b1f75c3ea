"""`--explain`, and the shipped examples through `check`."""

import pytest

from probtree.explain.working import explain
from tests.examples import example
from tests.solve.continuous.models import solver_of

PASTILLES = ("gamma(shape=2, rate=0.2)", "poisson(x)", [7, 8, 19])
COIN = ("beta(2, 3)", "binomial(n=40, p=x)", [18])
HEIGHT = ("normal(mean=170, sd=10)", "normal(mean=x, var=25)", [180, 176])


def working(model, query, format="text"):
    solver = solver_of(*model)
    return " ".join(explain(solver, solver.answer(query)).write(format).split())


@pytest.mark.parametrize(
    ("model", "query", "line"),
    [
        (PASTILLES, "E(x | data)", "p(x | data) ∝ x³⁵ × exp(-3.2 × x)"),
        (PASTILLES, "E(x | data)", "shape = 2 + (7 + 8 + 19) = 36 rate = 0.2 + 3 = 3.2"),
        (PASTILLES, "mode(x | data)", "(36 − 1) / 3.2 = 10.9375"),
        (PASTILLES, "interval(x, 90% | data)", "leave 5% in each tail"),
        (PASTILLES, "P(data)", "0.2² × Γ(36) / (Γ(2) × 3.2³⁶ × 7! × 8! × 19!)"),
        (PASTILLES, "P(x > 12 | data, x > 10)", "(1 − F(12)) / (1 − F(10)) ≈ 0.4439"),
        (COIN, "E(x | data)", "a = 2 + 18 = 20 b = 3 + 22 = 25"),
        (COIN, "P(data)", "C(40, 18) × B(20, 25) / B(2, 3) = 5244/135751"),
        (HEIGHT, "E(x | data)", "(0.01 × 170 + 0.08 × 178) / (0.01 + 0.08) = 1594/9"),
        (("normal(mean=100, sd=15)",), "P(x < 70)", "Φ((70 − 100) / 15) = Φ(-2) ≈ 0.02275"),
        (("cauchy(0, 1)", "poisson(x)", [3]), "E(x | data)", "worked out numerically"),
    ],
)
def test_the_working_shows_its_steps(model, query, line):
    assert line in working(model, query)


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
@pytest.mark.parametrize(
    "query",
    [
        "SD(x | data)",
        "hdi(x, 50% | data)",
        "BF(x = 0.5 | data)",
        "odds(x > 0.4)",
        "E(1 / x) * 2",
        "independent(x > 0.1, x < 0.9)",
    ],
)
def test_the_working_stays_short_at_any_size(query, format):
    assert 100 < len(working(("beta(2, 3)", "bernoulli(x)", "{1: 5000, 0: 5000}"), query, format)) < 2000


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [
        (
            "pastilles",
            [("correct", None), ("correct", None), ("close", "truncated"), *[("correct", None)] * 2],
        ),
        ("normal-areas", [("correct", None), ("correct", None)]),
    ],
)
def test_the_lectures_printed_numbers_get_their_verdicts(name, verdicts):
    model = example(name)
    checked = [model.check(question.ask, question.answer) for question in model.scenario.questions]
    assert [(each.verdict, each.mistake) for each in checked] == verdicts
