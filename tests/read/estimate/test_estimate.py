"""Reading `estimate`."""

from fractions import Fraction as F

import pytest

from probtree.errors import ProbtreeError
from probtree.read import document
from tests.solve.continuous.models import asker, solver_of

GAMMA = "gamma(shape=2, rate=0.2)"


@pytest.mark.parametrize(
    ("prior", "mean"),
    [
        ("gamma(shape=2,rate=0.2)", 10),
        ("Gamma (Rate = 0,2; Shape = 2)", 10),
        ("gamma(2, scale=5)", 10),
        ("beta(2,3)", F(2, 5)),
        ("beta(0,5, 1,5)", F(1, 4)),
        ("beta(alpha=1/2, beta=½)", F(1, 2)),
        ("uniform(0,100)", 50),
        ("uniform(-1,max(1, 3))", 1),
        ("exponential(mean=4)", 4),
        ("normal(mean=k * 2, var=k)", 6),
    ],
)
def test_spellings(prior, mean):
    assert asker(prior, more="let: {k: 3}")("E(x)") == mean


@pytest.mark.parametrize(
    "data", ["[2, 2, 5]", "{2: 2, 5: 1, 7: 0}", "\n    - 2.0\n    - 4/2\n    - 5", "[2,2,5]"]
)
def test_data_as_a_list_or_a_table(data):
    assert asker(GAMMA, "poisson(x)", data)("E(x | data)") == F(55, 16)


def test_one_observation_needs_no_brackets():
    assert asker("beta(2, 3)", "binomial(40, x)", 18)("E(x | data)") == F(4, 9)


@pytest.mark.parametrize(
    ("model", "line", "cause"),
    [
        (("gamma(2, 0.2)",), 3, r"gamma\(shape=2, rate=0.2\) or gamma\(shape=2, scale=0.2\)"),
        (("gamma(2,0.2)",), 3, "the rate or the scale"),
        (("normal(100, 15)",), 3, "the sd or the var"),
        (("exponential(2)",), 3, "the rate or the scale"),
        (("lognormal(0, 1)",), 3, "meanlog=0, sdlog=1"),
        (("gamma(rate=2, scale=3)",), 3, "its rate or scale twice"),
        (("gamma(shape=2)",), 3, "takes two arguments"),
        (("gamma(shape=2, speed=1)",), 3, "no argument 'speed'"),
        (("gama(shape=2, rate=1)",), 3, "did you mean 'gamma'"),
        (("gamma",), 3, "in brackets"),
        (("gamma(shape=0, rate=1)",), 3, "shape must be above 0"),
        (("uniform(2, 1)",), 3, "above its low end"),
        (("normal(mean=1e400, sd=1)",), 3, "1e50"),
        (("normal(mean=x, sd=1)",), 3, "cannot depend on x"),
        (("poisson(3)",), 3, "cannot be the prior"),
        ((GAMMA, "poisson(3)"), 4, "does not depend on x"),
        ((GAMMA, "poisson(y)"), 4, "unknown name 'y'"),
        ((GAMMA, "binomial(n=x, p=0.5)"), 4, "whole number"),
        ((GAMMA, None, [1]), 4, "no 'likelihood'"),
        ((GAMMA, "poisson(x)", [7, -1]), 5, r"poisson\(x\) cannot give -1"),
        ((GAMMA, "poisson(x)", [2.5]), 5, "whole numbers from 0 up"),
        ((GAMMA, "poisson(x)", "7, 8"), 5, r"write \[7, 8\]"),
        ((GAMMA, "poisson(x)", "[1, [2]]"), 5, "must be a single value"),
        ((GAMMA, "poisson(x)", "{1: 2000000}"), 5, "at most 1,000,000"),
        ((GAMMA, "poisson(x)", "{1: 0.5}"), 5, "whole number"),
        (("beta(1, 1)", "binomial(n=4, p=x)", [5]), 5, "from 0 to 4"),
        (("beta(1, 1)", "bernoulli(x)", [2]), 5, "1 for a success"),
        ((GAMMA, "exponential(rate=x)", [-2]), 5, "from 0 up"),
        (("uniform(0, 5)", "uniform(0, x)", [7]), 5, "impossible under the prior: they need x > 7"),
        (("uniform(-2, -1)", "poisson(x)", [7]), 3, "impossible under the prior"),
        ((GAMMA, "uniform(x, x + 1)", [1, 3]), 5, "cannot give these data for any x"),
    ],
)
def test_faults_are_named_at_their_place(model, line, cause):
    with pytest.raises(ProbtreeError, match=cause) as caught:
        solver_of(*model)
    assert caught.value.diagnostics[0].place.line == line


def test_all_the_faults_come_at_once():
    with pytest.raises(ProbtreeError) as caught:
        solver_of("gamma(2, 0.2)", "poisson(x)", [-1, 3, 0.5])
    assert len(caught.value.diagnostics) == 3


@pytest.mark.parametrize("name", ["data", "k", "2x"])
def test_a_name_that_cannot_be_used(name):
    with pytest.raises(ProbtreeError, match=f"'{name}'"):
        solver_of(GAMMA, name=name, more="let: {k: 3}")


def test_a_list_that_is_too_long_is_refused_at_its_first_extra_item(monkeypatch):
    monkeypatch.setattr(document, "MAX_ITEMS", 3)
    document.read_document("data: [1, 2, 3]\nmore: {a: 1, b: 2, c: 3}", "a.yaml")
    with pytest.raises(ProbtreeError, match=r"a\.yaml:1:17: .*at most 3 items"):
        document.read_document("data: [1, 2, 3, 4]", "a.yaml")
