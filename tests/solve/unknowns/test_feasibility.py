"""Facts about events, against the vertices of the polytope of joint distributions that satisfy them."""

import subprocess
import sys
from fractions import Fraction as F
from itertools import combinations, product
from random import Random

import pytest

import probtree

RELATIONS = {"=": (1, -1), ">=": (1,), ">": (1,), "<=": (-1,), "<": (-1,)}


def outcome_of(scenario):
    try:
        return probtree.from_dict(scenario)
    except probtree.ProbtreeError as error:
        return next(word for word in ("too few facts", "conflict", error.message) if word in error.message)


def dot(row, point):
    return sum(a * b for a, b in zip(row, point, strict=True))


def vertices(size, rows):
    """Points that span the distributions with every row ≥ 0, by the double description method."""
    points = {tuple(F(i == j) for j in range(size)) for i in range(size)}
    seen = list(points)
    for row in rows:
        values = {point: dot(row, point) for point in points}
        tight = {point: {i for i, old in enumerate(seen) if dot(old, point) == 0} for point in points}
        crossings = {
            tuple(
                (values[a] * y - values[b] * x) / (values[a] - values[b]) for x, y in zip(a, b, strict=True)
            )
            for a, b in combinations(points, 2)
            if values[a] * values[b] < 0 and sum(tight[a] & tight[b] <= tight[c] for c in points) == 2
        }
        points = {point for point in points if values[point] >= 0} | crossings
        seen.append(row)
    return points


def random_problem(random, tiny):
    """The names, the leaves, the facts, rows that are at least 0, and rows that are above 0."""
    names = random.choice(["AB", "ABC", "ABC"])
    leaves = list(product([True, False], repeat=len(names)))
    weights = [random.choice([0, 0, 1, 2, 5, tiny, 3 * tiny]) for _ in leaves]
    weights[random.randrange(len(leaves))] += 1

    def literals():
        chosen = [
            (i, random.random() < 0.5)
            for i in random.sample(range(len(names)), random.randint(1, len(names)))
        ]
        word, holds = random.choice([(" and ", all), (" or ", any)])
        text = word.join(names[i] if sign else f"not {names[i]}" for i, sign in chosen)
        return text, [int(holds(leaf[i] == sign for i, sign in chosen)) for leaf in leaves]

    facts, rows, strict = [], [], []
    for _ in range(random.randint(1, len(leaves) + 2)):
        (text, event), given = literals(), [1] * len(leaves)
        if random.random() < 0.3:
            condition, given = literals()
            text += f" | {condition}"
            strict.append(given)
        both = [a * b for a, b in zip(event, given, strict=True)]
        value = F(dot(both, weights)) / (dot(given, weights) or 1)
        if random.random() < 0.12:
            value = random.choice([F(0), F(1), F(1, 2), value * (1 - tiny), value + (1 - value) * tiny])
        op = random.choice(list(RELATIONS)) if random.random() < 0.25 else "="
        facts.append(f"P({text}) {op} {value}")
        rows += [[sign * (a - value * b) for a, b in zip(both, given, strict=True)] for sign in RELATIONS[op]]
        if op in "<>":
            strict.append(rows[-1])
    return names, leaves, facts, rows, strict


@pytest.mark.parametrize("tiny", [F(1, 4), F(1, 10**12), F(1, 10**30)])
@pytest.mark.parametrize("seed", range(25))
def test_random_facts_agree_with_the_vertices(seed, tiny):
    names, leaves, facts, rows, strict = random_problem(Random(seed), tiny)
    points = vertices(len(leaves), rows)
    found = outcome_of({"events": list(names), "facts": facts})
    if not points or not all(any(dot(row, point) for point in points) for row in strict):
        assert found == "conflict", facts
    elif len(points) > 1:
        assert found == "too few facts", facts
    else:
        assert not isinstance(found, str), (found, facts)
        for leaf, joint in zip(leaves, *points, strict=True):
            event = " and ".join(n if holds else f"not {n}" for n, holds in zip(names, leaf, strict=True))
            assert found.prob(event) == joint, facts


@pytest.mark.parametrize("seed", range(15))
def test_a_branch_and_one_minus_it(seed):
    random = Random(seed)
    x, hit, miss = random.choice([F(0), F(1), F(1, 5), F(1, 10**12)]), F(random.randint(6, 10), 10), F(1, 2)
    first = random.choice([{"H": "x", "T": "1-x"}, {"T": "1 - x", "H": "x"}, {"H": "x", "T": "rest"}])
    tree = {
        name: {"p": p, "then": {"win": str(q), "lose": str(1 - q)}}
        for (name, p), q in zip(sorted(first.items()), (hit, miss), strict=True)
    }
    fact = f"P(win) = {x * hit + (1 - x) * miss}"
    assert probtree.from_dict({"unknowns": ["x"], "tree": tree, "facts": [fact]}).ask("x") == x
    stages = [{"name": "Coin", "branches": first}]
    assert probtree.from_dict({"unknowns": ["x"], "stages": stages, "facts": [f"P(H) = {x}"]}).ask("x") == x


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        (["P(not A and B and C) = 0.8", "P(B or C) = 0.7", "P(A and C) = 0.0"], "conflict"),
        (["P(not B) = 0.6", "P(C) = 0.6"], "too few facts"),
        (["P(A) > 0.5", "P(A or B) = 0.5"], "conflict"),
        (["P(A) >= 0.5", "P(A or B) = 0.5"], "too few facts"),
        (["P(B | A) = 0.5", "P(A) = 0"], "conflict"),
        (["P(A) / P(B) < 0.1", "P(B) = 0"], "conflict"),
        (["odds(A) > 1", "P(A or B) = 0.4"], "conflict"),
        (["independent(A, B)", "P(A, B) = 0.5", "P(B or C) = 0.4"], "conflict"),
    ],
)
def test_open_trees(facts, expected):
    assert outcome_of({"events": list("ABC"), "facts": facts}) == expected


def test_facts_need_no_scipy():
    program = """
import sys, probtree
def ask(names, *facts):
    print(probtree.from_dict({"events": list(names), "facts": list(facts)}).prob("A"))
ask("AB", "P(B) = 0.4", "P(A | B) = 0.5", "P(A | not B) = 0.25")
ask("AB", "independent(A, B)", "P(B) = 0.5", "P(A or B) = 0.8")
ask("AB", "independent(A, B)", "P(A, B) = 0.12", "P(A or B) = 0.58", "P(A) > P(B)")
ask("ABC", "P(C) = 0.5", "P(not A and not B) = 1")
print("scipy" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["7/20", "3/5", "2/5", "0", "False"]
