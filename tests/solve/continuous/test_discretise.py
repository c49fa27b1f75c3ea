"""The parameter cut into intervals, as an ordinary tree."""

from fractions import Fraction as F

import pytest
from scipy import stats

from probtree.figure import charts as density
from probtree.figure.options import Options
from probtree.solve import Solver
from probtree.solve.continuous import as_tree
from tests.solve.continuous.models import solver_of

PASTILLES = ("gamma(shape=2, rate=0.2)", "poisson(x)", [7, 8, 19])


def test_the_tree_is_exact_where_the_estimate_is():
    tree = Solver(as_tree(solver_of("uniform(0, 1)", "bernoulli(x)", [1]), ["1/2"]))
    assert tree.answer("P(x | data)").value == {"x < 0.5": F(1, 4), "x > 0.5": F(3, 4)}
    assert tree.answer("P(data | x > 0.5)").value == F(3, 4)


def test_the_tree_has_the_estimates_posterior_and_evidence():
    solver = solver_of(*PASTILLES)
    tree, posterior = Solver(as_tree(solver, ["5", "10", "15"])), stats.gamma(36, scale=1 / 3.2)
    assert float(tree.answer("P(10 < x < 15 | data)").value) == pytest.approx(
        posterior.cdf(15) - posterior.cdf(10)
    )
    assert float(tree.answer("P(data)").value) == pytest.approx(float(solver.answer("P(data)").value))


def test_continuous_data_are_seen_within_a_small_margin():
    scenario = as_tree(solver_of("normal(mean=0, sd=1)", "normal(mean=x, sd=1)", [1]), ["0"])
    assert scenario.labels["Observed", "data"] == "data ± 0.005: 1"
    tree, predictive = Solver(scenario), stats.norm(0, 2**0.5)
    assert float(tree.answer("P(data)").value) == pytest.approx(
        predictive.cdf(1.005) - predictive.cdf(0.995), rel=1e-4
    )
    assert float(tree.answer("P(x > 0 | data)").value) == pytest.approx(stats.norm(0.5, 0.5**0.5).sf(0))


def test_an_interval_that_the_data_rule_out_keeps_its_branch():
    tree = Solver(as_tree(solver_of("uniform(0, 10)", "uniform(0, x)", [4]), ["3", "6"]))
    assert tree.answer("P(x < 3 | data)").value == 0


def test_cuts_are_chosen_round():
    assert as_tree(solver_of("normal(mean=100, sd=15)")).stages[0].outcomes == (
        "x < 80",
        "80 < x < 100",
        "100 < x < 120",
        "x > 120",
    )


@pytest.mark.parametrize("view", ["tree", "table", "double", "area"])
def test_a_highlight_may_span_intervals(view):
    options = Options.read({"view": view, "cuts": "5,10,15", "highlight": "P(x > 10 | data)"})
    (scene,) = density.draw(solver_of(*PASTILLES), options)
    assert any("0.7379" in getattr(item, "string", "") for item in scene.items)
