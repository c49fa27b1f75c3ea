"""Many options before a long repeat, against sums written out here."""

from fractions import Fraction as F
from math import comb, sqrt

import pytest

import probtree

SHOP = """
stages:
  - {name: Stock, decision: 0..%d}
  - {name: Visitor, repeat: %d, branches: {buys: 2/5, looks: rest}}
payoff: {always: "5 * min(Stock, count(buys)) - 2 * Stock"}
"""


def binomial_mean(n, p, worth):
    return sum(comb(n, k) * p**k * (1 - p) ** (n - k) * worth(k) for k in range(n + 1))


def shop(stock, visitors=20, p=F(2, 5), utility=lambda x: x):
    return binomial_mean(visitors, p, lambda demand: utility(5 * min(stock, demand) - 2 * stock))


def test_a_shop():
    tree = probtree.loads(SHOP % (20, 20))
    assert tree.ask("E(payoff)") == max(map(shop, range(21)))
    assert tree.ask("E(payoff | do(Stock = 3))") == shop(3)


def test_with_a_utility():
    tree = probtree.loads(SHOP % (20, 20) + "utility: sqrt(payoff + 40)")
    best = max(range(21), key=lambda stock: shop(stock, utility=lambda x: sqrt(x + 40)))
    assert tree.prob(f"Stock = {best}") == 1


def test_a_demand_that_depends_on_what_is_hidden():
    tree = probtree.loads("""
    stages:
      - {name: Day, hidden: true, branches: [busy, slow]}
      - {name: Stock, decision: 0..15}
      - {name: Visitor, repeat: 15, given: {busy: {buys: 4/5, looks: rest}, slow: {buys: 1/5, looks: rest}}}
    payoff: {always: "5 * min(Stock, count(buys)) - 2 * Stock"}
    """)
    busy, slow = ([shop(stock, 15, p) for stock in range(16)] for p in (F(4, 5), F(1, 5)))
    best = max(one + other for one, other in zip(busy, slow, strict=True)) / 2
    assert tree.ask("E(payoff)") == best
    assert tree.ask("EVPI(Day)") == (max(busy) + max(slow)) / 2 - best


def test_a_bid_against_the_highest_of_many():
    tree = probtree.loads("""
    stages:
      - {name: Bid, decision: 1..40}
      - {name: Rival, repeat: 14, branches: 1..30}
    payoff: {"Bid > max(Rival)": 32 - Bid}
    """)
    assert tree.ask("E(payoff)") == max((32 - bid) * min(F(bid - 1, 30), 1) ** 14 for bid in range(1, 41))


@pytest.mark.parametrize("options", [2, 9])
def test_a_payoff_with_no_value_has_its_place(options):
    with pytest.raises(probtree.ProbtreeError, match=r"5:10: error: on the path Stock = .*divides by zero"):
        probtree.loads((SHOP % (options, 20)).replace("- 2 * Stock", "/ count(looks)"))
