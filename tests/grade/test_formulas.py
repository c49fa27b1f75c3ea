"""Formulas as answers, and on the branches of a student's tree."""

import pytest

import probtree

COIN = probtree.loads(
    "symbols: [p]\nlet: {q: 1 - p}\nstages: [{name: Toss, branches: {heads: p, tails: q}, repeat: 2}]"
)
URN_TEXT = "symbols: [n]\nstages: [{name: Draw, urn: {red: 6, blue: n - 6}, repeat: 2, replace: false}]"
URN = probtree.loads(URN_TEXT)
ONE_HEAD = "P(count(heads) = 1)"


@pytest.mark.parametrize(
    "answer",
    [
        *("2p(1 - p)", "2p − 2p²", "2*p*(1-p)", "2pq", "pq + qp", "1 - p^2 - (1-p)**2", "(1-p)p + p(1-p)"),
        *("2 x p x (1 - p)", "2 × P × (1 − P)", "P(X = 1) = 2p(1-p).", r"$2p\left(1-p\right)$", "2p [1 - p]"),
    ],
)
def test_any_equal_formula_is_correct(answer):
    assert COIN.check(ONE_HEAD, answer).verdict == "correct"


@pytest.mark.parametrize(
    ("tree", "query", "answer", "verdict", "mistake"),
    [
        (COIN, ONE_HEAD, "p(1 - p)", "wrong", "one-order"),
        (COIN, ONE_HEAD, "1/2", "wrong", None),
        (COIN, ONE_HEAD, "2p(1 - r)", "unreadable", None),
        (COIN, ONE_HEAD, "(p + 1)^9999", "unreadable", None),
        (COIN, ONE_HEAD, "__import__('os').getcwd()", "unreadable", None),
        (COIN, "P(all(heads) | any(heads))", "p^2/(1 - q^2)", "correct", None),
        (COIN, "P(Toss[1] = heads | not same(Toss))", "pq/(2pq)", "correct", None),
        (COIN, "P(Toss[1] = heads | not same(Toss))", "p", "wrong", None),
        (COIN, "SD(count(heads))", "√2 √(pq)", "correct", None),
        (COIN, "SD(count(heads))", "2pq", "wrong", None),
        (COIN, "P(count(heads))", "0: q^2, 1: 2pq, 2: p^2", "correct", None),
        (URN, "P(all(red))", "6/n x 5/(n-1)", "correct", None),
        (URN, "P(all(red))", r"\frac{30}{n^{2}-n}", "correct", None),
        (URN, "P(all(red))", "36/n^2", "wrong", "replacement"),
        (URN, "P(all(red))", "30/n(n-1)", "correct", None),
        (URN, "P(all(red))", "36/n(n-1)", "unreadable", None),
    ],
)
def test_verdicts(tree, query, answer, verdict, mistake):
    assert tree.check(query, answer)[2:4] == (verdict, mistake)


def test_a_formula_is_checked_at_the_value_that_a_symbol_is_given():
    tree = probtree.loads(URN_TEXT, set={"n": 10})
    assert [tree.check("P(all(red))", a).verdict for a in ("30/(n^2 - n)", "1/3", "36/n^2")] == [
        "correct",
        "correct",
        "wrong",
    ]


def drawn(after_red):
    after_blue = {"red": "6/(n-1)", "blue": "1 - 6/(n - 1)"}
    return {"tree": {"red": {"p": "6/n", "then": after_red}, "blue": {"p": "(n-6)/n", "then": after_blue}}}


@pytest.mark.parametrize(
    "exercise",
    [URN, probtree.loads(URN_TEXT.replace("symbols", "unknowns") + "\nfacts: [P(all(red)) = 1/3]")],
)
def test_a_students_tree_needs_no_declaration_of_the_letters(exercise):
    assert exercise.check_tree(drawn({"red": "5/(n-1)", "blue": "rest"})).is_acceptable(strict=True)
    marking = exercise.check_tree(drawn({"red": "6/n", "blue": "rest"}))
    assert [branch.mistake for branch in marking.first_errors] == ["replacement"]
    assert marking.draw()._repr_svg_()


def test_a_students_urn_may_hold_letters():
    own = {"name": "Draw", "urn": {"red": 6, "blue": "n - 6"}, "repeat": 2, "replace": False}
    assert URN.check_tree({"symbols": ["n"], "stages": [own]}).is_acceptable()
    assert len(URN.check_tree({"stages": [own | {"urn": {"red": 6, "blue": "n"}}]}).first_errors) == 1


def test_a_wrong_formula_is_wrong_where_the_size_of_the_right_one_is_open():
    tree = probtree.loads("symbols: [p]\nstages: [{name: T, branches: {H: p, T: rest}, repeat: 3}]")
    assert tree.check("E(count(H))", "2p").verdict == "wrong"
