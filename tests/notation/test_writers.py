from fractions import Fraction as F
from random import Random

import pytest

from probtree.notation import label, latex, plain
from probtree.notation.equations import value_of
from probtree.notation.nodes import Choose, Negative, Power, Product, Quotient, Sum, applied, whole
from probtree.notation.policy import in_full
from probtree.query import parse_number


def random_formula(rng, depth):
    """A node, and its value by Python's own arithmetic."""
    if not depth:
        value = F(rng.choice([-7, -2, 1, 3, 11]), rng.choice([1, 1, 3, 4]))
        return in_full(value), value
    (left, a), (right, b) = (random_formula(rng, rng.randrange(depth)) for _ in range(2))
    choices = [(Sum((left, right)), a + b), (Product((left, right)), a * b), (Negative(left), -a)]
    choices += [(Sum((left, Negative(right))), a - b), (Power(left, whole(2)), a**2)]
    return rng.choice([*choices, (Quotient(left, right), a / b)] if b else choices)


def test_brackets_keep_a_formula_s_value():
    rng = Random(0)
    for _ in range(500):
        node, value = random_formula(rng, 4)
        assert value_of(node) == parse_number(plain(node)).value == value, plain(node)


@pytest.mark.parametrize(
    ("node", "text", "tex"),
    [
        (applied("P", "¬M", given="red ball"), "P(¬M | red ball)", r"P(\neg M \mid \text{red ball})"),
        (Quotient(Sum((whole(1), "x")), whole(2)), "(1 + x) / 2", r"\frac{1 + x}{2}"),
        (label(r"$\bar{A}^2$"), "A\u0305²", r"\overline{A}^{2}"),
        (label("$5 or $10"), "$5 or $10", r"\text{\$5 or \$10}"),
    ],
)
def test_each_writer_spells_the_same_node(node, text, tex):
    assert (plain(node), latex.maths(node)) == (text, tex)


def test_a_node_is_never_printed_by_accident():
    with pytest.raises(TypeError):
        f"{whole(1)}"


def test_a_binomial_coefficient_is_stacked_except_on_one_line():
    share = Quotient(Choose(whole(4), whole(2)), Choose(whole(20), whole(2)))
    assert plain(share) == "C(4, 2) / C(20, 2)"
    assert latex.maths(share) == r"\binom{4}{2} / \binom{20}{2}"
