"""do(…) on chance steps."""

from fractions import Fraction as F
from pathlib import Path

import pytest

import probtree

SIMPSON = Path(__file__).parents[2] / "trees" / "simpson.yaml"
ADJUSTED = F(1, 2) * F(5, 10) + F(1, 2) * F(9, 10)


def test_the_written_order_stays_the_causal_one():
    tree = probtree.load(SIMPSON)
    for each in (tree, tree.reverse(), probtree.loads(tree.reverse().to_yaml())):
        assert each.prob("pass | do(tutored)") == each.do("tutored").prob("pass") == ADJUSTED
        assert each.prob("struggling | do(tutored)") == F(1, 2)
    assert tree.given("struggling").do("not alone").prob("pass") == F(1, 2)
    assert probtree.load(SIMPSON, do="tutored").prob("pass") == ADJUSTED


def test_a_draw_that_is_set_leaves_the_urn():
    urn = probtree.loads("stages: [{name: Draw, repeat: 3, urn: {red: 2, blue: 3}, replace: false}]")
    assert urn.prob("Draw[2] = red | do(Draw[1] = red)") == F(1, 4)
    assert urn.prob("Draw[1] = red | do(Draw[2] = red)") == F(2, 5)


def test_a_sweep_keeps_what_was_set():
    text = (
        "let: {q: 0.5}\nstages: [{name: A, branches: [a, b]}, {name: C, given: {a: {c: q, d: rest}, b: [d]}}]"
    )
    assert [point.value for point in probtree.loads(text).do("a").sweep("P(c)", "q=0.25,1")] == [0.25, 1]


def test_workings_figures_and_feedback_name_what_was_set():
    tree = probtree.load(SIMPSON)
    assert "P(struggling, tutored, pass | do(tutored))" in tree.explain("P(pass | do(tutored))")
    assert tree.draw(highlight="P(pass | do(tutored))").to_bytes("txt").decode().count("set") == 2
    assert b"do(tutored)" in tree.draw(view="bars", highlight="P(Exam | do(tutored))").to_bytes("svg")
    assert tree.check("P(pass | do(tutored))", "0.58").mistake == "seen-not-set"
    with pytest.raises(probtree.ProbtreeError, match="different trees"):
        tree.draw(highlight=["P(pass | do(tutored))", "P(pass)"]).to_bytes("txt")
