"""Distinct outcomes and order statistics of one larger stage, against the oracle."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import probtree
from probtree.solve import weighing
from probtree.solve.engine import by_outcomes
from probtree.solve.weighing import cases
from tests import oracle
from tests.solve.test_properties import SEEDS


def statistic(rng, steps, outcomes):
    """Its function takes the values in the order drawn."""
    kept, first = rng.randint(1, steps), Fraction(outcomes[0])
    return rng.choice(
        [
            oracle.Expr("max(Die)", max),
            oracle.Expr("min(Die)", min),
            oracle.Expr("sum(Die)", sum),
            oracle.Expr("Die[1]", lambda drawn: drawn[0]),
            oracle.Expr("distinct(Die)", lambda drawn: len(set(drawn))),
            oracle.Expr(f"count(Die = {outcomes[0]})", lambda drawn: drawn.count(first)),
            oracle.Expr("count(Die = max(Die))", lambda drawn: drawn.count(max(drawn))),
            oracle.Expr(f"highest(Die, {kept})", lambda drawn: sum(sorted(drawn)[-kept:])),
            oracle.Expr(f"lowest(Die, {kept})", lambda drawn: sum(sorted(drawn)[:kept])),
        ]
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_statistics_of_a_pool_agree(seed, monkeypatch):
    monkeypatch.setattr(by_outcomes, "_NEW_STATE_COST", 10**6)
    monkeypatch.setattr(cases, "_FEW_WAYS", 0 if seed % 2 else 500)
    monkeypatch.setattr(weighing, "_FEW_BRANCHES", 0 if seed % 3 else 24)
    rng = Random(f"pool {seed}")
    outcomes, steps = rng.sample(["-2", "0", "0.5", "1", "3", "4", "10"], 4), rng.randint(2, 4)
    fork = "urn", {outcome: rng.choice([1, 2, 2]) for outcome in outcomes}
    stage = oracle.Stage("Die", outcomes, steps, [(oracle.OTHERWISE, fork)], replace=rng.random() < 0.5)
    if rng.random() < 0.2:
        stage = stage._replace(until=oracle.Expr("not different(Die)", lambda p: len(set(p)) < len(p)))
    tree = probtree.from_dict(oracle.as_dict([stage]))
    pools = [([Fraction(o) for _, o in path], joint) for path, joint in oracle.enumerate_paths([stage])]
    for _ in range(3):
        one, other, test = (statistic(rng, steps, outcomes) for _ in range(3))
        factor, bound = rng.choice([-1, 0, 2, Fraction(1, 3)]), test.on(rng.choice(pools)[0])
        expected = Counter()
        for drawn, joint in pools:
            if test.on(drawn) >= bound:
                expected[one.on(drawn) + factor * other.on(drawn)] += joint
        total, inside = (
            expected.total(),
            f"({one.text} + ({factor}) * {other.text} | {test.text} >= ({bound}))",
        )
        found = {Fraction(name.replace("−", "-")): p * total for name, p in tree.ask(f"P{inside}").items()}
        assert found == expected, inside
        assert tree.ask(f"E{inside}") * total == sum(value * p for value, p in expected.items()), inside


def test_steps_keep_their_weight_where_the_query_no_longer_needs_them():
    tree = probtree.loads("""
stages: [{name: Coin, branches: [H, T]}, {name: Die, branches: 1..6, repeat: 3}]
""")
    assert tree.prob("H or different(Die)") == Fraction(7, 9)
    assert tree.ask("P(max(Die) - max(Die) + count(H))") == {"0": Fraction(1, 2), "1": Fraction(1, 2)}


def test_the_sum_without_the_lowest_of_many_large_dice():
    tree = probtree.loads("stages: [{name: Die, branches: 1..60, repeat: 20}]")
    # Nineteen dice show 60, and the other shows anything.
    assert tree.prob("sum(Die) - min(Die) = 19 * 60") == Fraction(20 * 59 + 1, 60**20)


def test_the_first_of_many_dice_is_the_highest():
    tree = probtree.loads("stages: [{name: D, branches: 1..50, repeat: 30}]")
    assert tree.prob("D[1] = max(D)") == sum(Fraction(k, 50) ** 29 for k in range(1, 51)) / 50
