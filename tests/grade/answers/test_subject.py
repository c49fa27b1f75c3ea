import pytest

import probtree
from tests.grade.answers.test_fairness import SWEETS


@pytest.mark.parametrize(
    ("label", "verdict"),
    [
        *((own, "correct") for own in ("p", "P(RR)", "P(both red)", "P(2 reds)", "P(X = 2)", "P(A)")),
        *((other, "unreadable") for other in ("P(green)", "P(GG)", "P(1 red)", "P(X >= 1)", "variance")),
    ],
)
def test_a_right_number_earns_points_only_under_its_own_label(label, verdict):
    assert probtree.from_dict(SWEETS).check("P(all(red))", f"{label} = 2/15").verdict == verdict


def test_an_inexact_fraction_is_never_close():
    assert probtree.from_dict(SWEETS).check("P(all(red))", "13/100").verdict == "unreadable"
