"""Far tails, odds near certainty and differences, against mpmath at 60 digits."""

from fractions import Fraction

import mpmath
import pytest

from probtree.errors import ProbtreeError
from tests.solve.continuous.models import solver_of

mp = mpmath.mp.clone()
mp.dps = 60


def between(low, high, shape=36, rate="3.2"):
    return mp.gammainc(shape, mp.mpf(low) * mp.mpf(rate), mp.mpf(high) * mp.mpf(rate), regularized=True)


def odds(cut, *gamma):
    return between(cut, mp.inf, *gamma) / between(0, cut, *gamma)


@pytest.fixture(params=["closed", "integrated"])
def ask(request):
    solver = solver_of("gamma(shape=2, rate=0.2)", "poisson(x)", "[7, 8, 19]")
    if request.param == "integrated":
        solver.update = None
    return lambda query: solver.answer(query).value


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        *(
            (f"odds(x > {cut} | data)", odds(cut))
            for cut in ("0.001", "1", "3", "3.5", "5", "11", "60", "400")
        ),
        *((f"BF(x > {cut} | data)", odds(cut) / odds(cut, 2, "0.2")) for cut in ("0.001", "1", "11", "400")),
        ("1 - P(x > 3.5 | data)", between(0, "3.5")),
        ("P(x > 1 | data) - P(x > 1.1 | data)", between(1, "1.1")),
        ("P(x < 11.001 | data) - P(x < 11 | data)", between(11, "11.001")),
        ("P(11 < x < 11.00000000001 | data)", between(11, "11.00000000001")),
        ("P(x > 401 | data, x > 400)", between(401, mp.inf) / between(400, mp.inf)),
        ("P(x in 5..15)", between(5, 15, 2, "0.2")),
        ("Var(x^0.5 | data)", (36 - (mp.gamma(36.5) / mp.gamma(36)) ** 2) / 3.2),
    ],
)
def test_nine_digits_are_right(ask, query, expected):
    value = ask(query)
    top, bottom = value.as_integer_ratio()
    assert isinstance(value, float)
    assert abs(mp.mpf(top) / bottom / expected - 1) < 1e-9


def test_rounding_error_is_not_given_as_a_result(ask):
    assert ask("P(x < 11 | data) - P(x < 9 | data) - P(9 < x < 11 | data)") == 0
    for query in ("P(x < 11.0000000001 | data) - P(x < 11 | data)", "1 / (P(x < 11) - P(x < 11.0000000001))"):
        with pytest.raises(ProbtreeError, match="nearly cancel"):
            ask(query)


def test_the_extreme_quantiles_are_the_ends_of_the_support(ask):
    assert ask("quantile(x, 0% | data)") == Fraction(0)
    with pytest.raises(ProbtreeError, match="no greatest value"):
        ask("quantile(x, 100% | data)")
