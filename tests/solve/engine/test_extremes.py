"""Comparisons of the greatest or the least of some counts and sums."""

import operator
from fractions import Fraction as F
from itertools import product
from math import comb
from random import Random

import pytest

import probtree

RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt}  # fmt: skip
FACES, TOSSES = (-1, 1, 2), 5


def random_quantity(rng, depth=0):
    """Its text, and its value on a path."""
    kind = rng.choice(
        ["count", "sum", "number", "first"][: rng.choice([3, 4])]
        + ["extreme", "gap", "abs"] * (4 - 2 * depth)
    )
    if kind == "extreme":
        end, parts = (
            rng.choice([min, max]),
            [random_quantity(rng, depth + 1) for _ in range(rng.choice([2, 3]))],
        )
        return f"{end.__name__}({', '.join(text for text, _ in parts)})", lambda path: end(
            on(path) for _, on in parts
        )
    if kind == "abs":
        (text, on), centre = random_quantity(rng, depth + 1), rng.randrange(4)
        return f"abs({text} - {centre})", lambda path: abs(on(path) - centre)
    if kind == "gap":
        (left, on_left), (right, on_right) = (random_quantity(rng, depth + 1) for _ in range(2))
        return f"({left} - 2 * {right})", lambda path: on_left(path) - 2 * on_right(path)
    face, number = rng.choice(FACES), rng.randrange(4)
    return {
        "count": (f"count(S = {face})", lambda path: path.count(face)),
        "sum": ("sum(S)", sum),
        "number": (str(number), lambda _: number),
        "first": ("S[1]", lambda path: path[0]),
    }[kind]


@pytest.mark.parametrize("seed", range(60))
def test_against_every_path(seed):
    rng = Random(seed)
    (text, on), op, bound = random_quantity(rng), rng.choice(list(RELATIONS)), rng.randrange(-2, 4)
    event, paths = f"{text} + 0 * count(S) {op} {bound}", list(product(FACES, repeat=TOSSES))
    stage = {"name": "S", "branches": list(FACES), "repeat": TOSSES}
    holding = sum(RELATIONS[op](on(path), bound) for path in paths)
    assert probtree.from_dict({"stages": [stage]}).prob(event) == F(holding, len(paths)), event
    lengths = (next((n for n in range(1, TOSSES) if RELATIONS[op](on(p[:n]), bound)), TOSSES) for p in paths)
    tree = probtree.from_dict({"stages": [stage | {"until": event}]})
    assert tree.ask("E(count(S))") == F(sum(lengths), len(paths)), event


@pytest.mark.parametrize("seed", range(40))
def test_moments_against_every_path(seed):
    text, on = random_quantity(Random(seed))
    stage = {"name": "S", "branches": list(FACES), "until": "last = 2 or count(S) = 4"}
    tree, quantity = probtree.from_dict({"stages": [stage]}), f"{text} + 0 * count(S)"
    values = [on(path[: path.index(2) + 1] if 2 in path else path) for path in product(FACES, repeat=4)]
    mean = F(sum(values), len(values))
    assert tree.ask(f"E({quantity})") == mean, text
    assert tree.ask(f"Var({quantity})") == sum((value - mean) ** 2 for value in values) / len(values), text


def loop(until):
    return probtree.from_dict(
        {"stages": [{"name": "S", "branches": {"a": "3/5", "b": "rest"}, "until": until}]}
    )


def test_a_game_of_table_tennis():
    p, q = F(3, 5), F(2, 5)
    outright = sum(comb(10 + lost, lost) * p**11 * q**lost for lost in range(10))
    after_deuce = comb(20, 10) * (p * q) ** 10 * p**2 / (p**2 + q**2)
    game = loop("max(count(a), count(b)) >= 11 and abs(count(a) - count(b)) >= 2")
    assert game.prob("last = a") == outright + after_deuce


@pytest.mark.parametrize(
    ("until", "mean"),
    [
        ("min(count(a), count(b)) >= 1", F(5, 3) + F(5, 2) - 1),
        ("min(count(a), count(b)) = 1", F(5, 3) + F(5, 2) - 1),
        ("max(count(a), count(b)) - min(count(a), count(b)) = 2", 2 / (1 - 2 * F(6, 25))),
    ],
)
def test_a_loop_with_no_bound(until, mean):
    assert loop(until).ask("E(count(S))") == mean


def test_a_wait_that_is_capped_or_near_its_mean():
    wait, q = loop("last = a"), F(2, 5)
    assert wait.ask("E(min(count(S), 10))") == sum(q**k for k in range(10))
    assert wait.ask("E(max(count(S) - 3, 0))") == q**3 / (1 - q)
    assert wait.prob("abs(count(S) - 4) < 2") == q**2 - q**5
    assert wait.prob("abs(count(S) - E(count(S))) <= SD(count(S))") == 1 - q**2
