"""Wide forks taken by columns: against the oracle where they are small, else against sums written out here."""

from fractions import Fraction as F
from itertools import permutations, product
from random import Random

import pytest

import probtree
from probtree.solve.engine import last_step, limits
from tests.solve.test_properties import SEEDS, assert_agrees, scenario


@pytest.mark.parametrize("seed", SEEDS)
def test_any_scenario_agrees(seed, monkeypatch):
    monkeypatch.setattr(last_step, "WIDE_FORK", 1)
    rng = Random(f"columns {seed}")
    stages, paths, tree = scenario(rng)
    assert_agrees(tree, stages, paths, rng, rounds=3)


def test_two_tickets_without_replacement():
    tree = probtree.loads("stages: [{name: T, urn: 1..150, repeat: [A, B], replace: false}]")
    pairs = list(permutations(range(1, 151), 2))
    assert tree.ask("E(max(A, B) * abs(A - B))") == F(
        sum(max(a, b) * abs(a - b) for a, b in pairs), len(pairs)
    )
    kept = [(a, b) for a, b in pairs if a * b > 5000 or a == 1]
    assert tree.prob("A^2 > 3 * B + A | A * B > 5000 or A = 1") == F(
        sum(a * a > 3 * b + a for a, b in kept), len(kept)
    )


def test_two_steps_of_a_longer_repeat():
    tree = probtree.loads("stages: [{name: D, branches: 1..90, repeat: 5}]")
    pairs = list(product(range(1, 91), repeat=2))
    assert tree.prob("D[1] * D[3] > 30 * D[1] + D[3]") == F(sum(a * b > 30 * a + b for a, b in pairs), 8100)


def test_a_die_whose_sides_are_rolled():
    tree = probtree.loads("stages: [{name: N, branches: 1..300}, {name: M, branches: 1..N}]")
    assert tree.ask("E(M)") == sum(F(n + 1, 2) for n in range(1, 301)) / 300
    assert (
        tree.prob("N mod M = 0")
        == sum(F(n % m == 0, n) for n in range(1, 301) for m in range(1, n + 1)) / 300
    )


def test_a_missing_value_counts_only_on_paths_that_are_kept():
    tree = probtree.loads("stages: [{name: A, branches: 1..20}, {name: B, branches: 1..20}]")
    with pytest.raises(probtree.ProbtreeError, match="divides by zero"):
        tree.ask("E(A / (A - B))")
    quotients = [F(a, a - b) for a, b in product(range(1, 21), repeat=2) if a > b]
    assert tree.ask("E(A / (A - B) | A > B)") == sum(quotients) / len(quotients)


def best_order(sides, utility=lambda x: x):
    demands = range(1, sides + 1)
    return max((sum(utility(5 * min(o, d) - F(3, 2) * o) for d in demands) / sides, -o) for o in demands)


def test_an_order_against_a_wide_demand():
    shop = """
    stages:
      - {name: Order, decision: 1..80}
      - {name: Demand, branches: 1..80}
    payoff: {always: "5 * min(Order, Demand) - 1.5 * Order"}
    """
    assert probtree.loads(shop).ask("E(payoff)") == best_order(80)[0]
    assert probtree.loads(shop + "utility: payoff^3").ask("E(Order)") == -best_order(80, lambda x: x**3)[1]


def test_an_order_in_each_round():
    tree = probtree.loads("""
    stages:
      - repeat: 7
        stages: [{name: Order, decision: 1..40}, {name: Demand, branches: 1..40}]
    payoff: {always: "sum(5 * min(Order, Demand) - 1.5 * Order)"}
    """)
    assert tree.ask("E(payoff)") == 7 * best_order(40)[0]


@pytest.mark.parametrize(
    ("limit", "stages"),
    [
        ("MAX_VARYING_OUTCOMES", "{name: A, branches: 1..60}, {name: B, branches: 1..A}"),
        ("MAX_URN_COUNTS", "{name: T, urn: 1..60, repeat: [A, B], replace: false}"),
    ],
)
def test_many_wide_forks_are_refused(monkeypatch, limit, stages):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(probtree.ProbtreeError, match="more solver states than the limit"):
        probtree.loads(f"stages: [{stages}]").prob("A * B > A + B")
