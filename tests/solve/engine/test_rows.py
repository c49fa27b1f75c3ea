"""Keys and payoffs as the rows of a table: against the oracle, and against sums written out here."""

from fractions import Fraction as F
from itertools import product
from random import Random

import pytest

import probtree
from probtree.solve.engine import rows
from tests.solve.test_properties import SEEDS, assert_agrees, scenario


@pytest.mark.parametrize("seed", SEEDS)
def test_any_scenario_agrees(seed, monkeypatch):
    monkeypatch.setattr(rows, "MANY_ROWS", 1 + seed % 2)
    rng = Random(f"rows {seed}")
    stages, paths, tree = scenario(rng)
    assert_agrees(tree, stages, paths, rng, rounds=2)


def test_the_first_key_that_fits_is_taken():
    chances = {"A = 1, B = 1": 1, "A = 2": 2, "B in 1..2": 3, "A + B = 7": 4, "A = 3": 5, "A = 4, B = 4": 6}
    chances |= {"B = 3": 7, "otherwise": 8}
    given = {key: {"hit": f"{n}/10", "miss": "rest"} for key, n in chances.items()}
    dice = [{"name": name, "branches": "1..4"} for name in "AB"]
    tree = probtree.from_dict({"stages": [*dice, {"name": "C", "given": given}]})
    expected = [[1, 3, 7, 8], [2, 2, 2, 2], [3, 3, 5, 4], [3, 3, 4, 6]]
    assert [[10 * tree.prob(f"hit | A = {a}, B = {b}") for b in range(1, 5)] for a in range(1, 5)] == expected


def test_a_chain_that_looks_two_steps_back():
    pairs = list(product("abc", repeat=2))
    weights = {pair: {o: 1 + (3 * n + k) % 5 for k, o in enumerate("abc")} for n, pair in enumerate(pairs)}
    given = {f"S[-2] = {x}, S[-1] = {y}": {"weights": weights[x, y]} for x, y in pairs} | {
        "otherwise": [*"abc"]
    }
    tree = probtree.from_dict({"stages": [{"name": "S", "repeat": 30, "given": given}]})
    chances = dict.fromkeys(pairs, F(1, 9))
    for _ in range(28):
        chances = {
            (y, z): sum(chances[x, y] * F(weights[x, y][z], sum(weights[x, y].values())) for x in "abc")
            for y, z in pairs
        }
    assert tree.prob("last = a") == sum(chances[x, "a"] for x in "abc")


@pytest.mark.parametrize("kind", ["decision", "branches"])
def test_a_payoff_table_whose_lines_overlap(kind):
    amounts = {(a, b): F(a * b % 17, 2) - 3 for a, b in product(range(1, 13), repeat=2)}
    payoff = {f"A = {a}, B = {b}": str(amount) for (a, b), amount in amounts.items()} | {"A > 9, B < 3": 20}
    stages = [{"name": "A", kind: "1..12"}, {"name": "B", "branches": "1..12"}]
    means = [sum(amounts[a, b] + 20 * (a > 9 and b < 3) for b in range(1, 13)) / 12 for a in range(1, 13)]
    tree = probtree.from_dict({"stages": stages, "payoff": payoff})
    assert tree.ask("E(payoff)") == (max(means) if kind == "decision" else sum(means) / 12)
    with pytest.raises(probtree.ProbtreeError, match="no path earns the payoff for 'A > 12, B = 1'"):
        decided = [{"name": "A", "decision": "1..12"}, stages[1]]
        probtree.from_dict({"stages": decided, "payoff": payoff | {"A > 12, B = 1": 5}})
