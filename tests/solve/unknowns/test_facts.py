"""Trees from facts. Expected values are worked by hand."""

from fractions import Fraction as F

import pytest

import probtree


def events(names, *facts):
    return {"events": list(names), "facts": list(facts)}


def staged(unknowns, stage, *facts, **top):
    return {"unknowns": unknowns, "stages": [{"name": "S", **stage}], "facts": list(facts), **top}


def urn(counts):
    return {"urn": counts, "repeat": 2, "replace": False}


COIN = {"branches": {"h": "x", "t": "rest"}}


@pytest.mark.parametrize(
    ("scenario", "query", "value"),
    [
        (events("MD", "P(M) = 0.001", "P(D | M) = 99%", "P(D | ¬M) = 0.02"), "P(M | D)", F(11, 233)),
        (events("AB", "P(A) = 0.6", "P(B | A) = 2/3", "P(¬B | ¬A) = 0.625"), "P(A | B)", F(8, 11)),
        (events("AB", "P(A) = 0.2", "P(B | A) = 0.9", "P(B) = 0.5"), "P(B | not A)", F(2, 5)),
        (events("AB", "P(B) = 0.4", "P(A | B) = 0.5", "P(A | not B) = 0.25"), "P(A)", F(7, 20)),
        (events("AB", "P(A) = 0.4", "P(B | A) = 3 * P(B | not A)", "P(B) = 0.36"), "P(B | A)", F(3, 5)),
        (events("AB", "independent(A, B)", "P(A) = 0.5", "P(A or B) = 0.8"), "P(B)", F(3, 5)),
        (
            events("AB", "independent(A, B)", "P(A, B) = 0.12", "P(A or B) = 0.58", "P(A) > P(B)"),
            "P(A)",
            F(2, 5),
        ),
        (events("AB", "odds(A) = 1/4", "BF(A | B) = 3", "P(B) = 0.28"), "P(A | B)", F(3, 7)),
        (
            events("ABC", "P(A) = P(B) = P(C) = 0.3", "P(B, C) = 0", "P(A, B) = P(A, C) = 0.1"),
            "P(A or B or C)",
            F(7, 10),
        ),
        (staged(["x"], {"branches": {"a": "x", "b": "2 * x", "c": 0.1}}), "x", F(3, 10)),
        (staged(["x"], {**COIN, "repeat": 3}, "P(any(h)) = 0.875"), "x", F(1, 2)),
        (staged(["x"], {**COIN, "until": "last = h"}, "E(count(S)) = 5"), "x", F(1, 5)),
        (staged(["x"], {"branches": "1..6"}, "E(payoff) = 0", payoff={"S = 6": "x", "always": -2}), "x", 12),
        (staged(["n"], urn({"red": 4, "blue": "n - 4"}), "P(all(red)) = 1/6"), "n", 9),
        (staged(["r", "b"], urn({"red": "r", "blue": "b"}), "P(all(red)) = 1/2", "r + b = 21"), "r", 15),
        (staged([], {"urn": {"red": 3, "blue": "unknown"}}, "P(red) = 1/4"), "P(blue)", F(3, 4)),
        (staged(["x"], {"branches": {1: "x", 2: "rest"}}, "SD(S) = 0.5"), "x", F(1, 2)),
        ({"tree": {"a": 0.3, "b": "unknown"}}, "P(b)", F(7, 10)),
        ({"tree": ["a", "b"], "facts": ["P(a) = 50%"]}, "P(b)", F(1, 2)),
    ],
)
def test_facts_fix_the_tree(scenario, query, value):
    assert probtree.from_dict(scenario).ask(query) == value


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (
            events("AB", "P(A) = 0.6", "P(B | A) = 0.5"),
            "too few facts to fix the tree: P(B | ¬A) is still open",
        ),
        (staged(["x", "y"], {"branches": {"a": "x", "b": "y", "c": "rest"}}, "P(c) = 0.5"), "still open"),
        (events("AB", "P(A) = 0.3", "P(B | A) = 0.6", "P(B) = 0.1"), "conflict: P(B | ¬A) would be -4/35"),
        (
            events("AB", "P(A) = 0.3", "P(B | ¬A) = 0.1", "P(¬A) = 0.6"),
            "facts 'P(A) = 0.3' and 'P(¬A) = 0.6' conflict",
        ),
        (events("AB", "P(A) = 0.2", "P(A, B) = 0.3"), "conflict"),
        (events("AB", "P(B) = 1.5"), "between 0 and 1"),
        (staged(["x"], {**COIN, "repeat": 2}, "P(count(h) = 1) = 0.42"), "2 solutions: x = 0.3; or x = 0.7"),
        (staged(["n"], urn({"red": 3, "blue": "n"}), "P(same(S)) = 1/2"), "2 solutions: n = 1; or n = 6"),
        (
            staged(["x"], {**COIN, "repeat": 2}, "P(count(h) = 1) = 1/3"),
            "2 solutions: x ≈ 0.2113; or x ≈ 0.7887",
        ),
        (staged(["n"], {"urn": {"red": 3, "blue": "n"}}, "P(red) = 0.4"), "would be 4.5"),
        (staged(["x"], {**COIN, "repeat": 2}, "P(count(h) = x) = 1/2"), "cannot hold an unknown"),
        ({"tree": ["a", "b", "c"], "facts": ["P(a) = 0.333"]}, "does not hold: its left side = 1/3"),
    ],
)
def test_each_way_to_fail_has_its_own_error(scenario, message):
    with pytest.raises(probtree.ProbtreeError) as caught:
        probtree.from_dict(scenario)
    assert message in caught.value.message


def test_given_numbers_keep_their_spelling_and_the_rest_are_derived():
    tree = probtree.from_dict(events("AB", "P(A) = 20%", "P(¬B | A) = 1/10", "P(B) = 0.5"))
    whole = tree.solver.whole_tree()
    branches = {tuple(taken.outcome for taken in whole.path(n)): whole.edge_to(n) for n in whole.graph if n}
    assert [path for path, edge in branches.items() if not edge["derived"]] == [("A",), ("A", "¬B")]
    assert branches["A",]["p"].typed == "20%"
    assert "0.8x + 0.18 = 0.5" in " ".join(tree.explain("E(count(B))").split())


@pytest.mark.parametrize(("kind", "value"), [("weights", "2"), ("urn", "2"), ("branches", "2/5")])
def test_the_working_solves_for_the_unknown_itself(kind, value):
    fork = {"a": "unknown", "b": "rest" if kind == "branches" else 3}
    tree = probtree.from_dict(staged([], {kind: fork}, "P(a) + P(a) = 4/5"))
    assert f"  x = {value}" in tree.explain("P(b)").splitlines()
