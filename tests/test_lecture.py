"""The lecture's exact values, and the shipped examples against the answers that they state."""

from fractions import Fraction as F

import pytest

import probtree
from tests.examples import TREES, example

HAT = "Hat = Slytherin, Score = Excellent"


@pytest.mark.parametrize(
    ("name", "query", "value"),
    [
        ("coins", "P(all(heads))", F(1, 4)),
        ("cards", "P(red)", F(1, 2)),
        ("cards", "P(hearts)", F(13, 52)),
        ("rain", "P(B)", F(11, 20)),
        ("rain", "P(A | B)", F(8, 11)),
        ("rain", "P(A | ¬B)", F(4, 9)),
        ("mutation", "P(D)", F(2097, 100000)),
        ("mutation", "P(M | D)", F(11, 233)),
        ("mutation", "P(M | ¬D)", F(1, 97903)),
        ("mutation", "odds(M)", F(1, 999)),
        ("mutation", "BF(M | D)", F(99, 2)),
        ("mutation", "100000 * P(M)", 100),
        ("mutation", "100000 * P(M, D)", 99),
        ("mutation", "100000 * P(¬M)", 99900),
        ("mutation", "100000 * P(¬M, D)", 1998),
        ("two-diagnoses", "P(M | all(D))", F(363, 511)),
        ("sorting-hat", "P(Hat = Slytherin)", F(2, 5)),
        ("sorting-hat", f"P({HAT})", F(41, 200)),
        (
            "sorting-hat",
            f"P(House | {HAT})",
            {"Slytherin": F(40, 41), "Gryffindor": F(1, 82), "Ravenclaw": F(1, 82), "Hufflepuff": 0},
        ),
    ],
)
def test_exact_value(name, query, value):
    assert example(name).ask(query) == value


def test_rain_joints_also_after_reversing_twice():
    joints = {("A", "B"): F(2, 5), ("A", "¬B"): F(1, 5), ("¬A", "B"): F(3, 20), ("¬A", "¬B"): F(1, 4)}
    once = probtree.loads(example("rain").reverse().to_yaml())
    assert example("rain").joints() == joints
    assert probtree.loads(once.reverse().to_yaml()).joints() == joints


def test_the_first_posterior_serves_as_the_second_prior():
    first = example("mutation").prob("M | D")
    assert probtree.load(TREES / "mutation.yaml", set={"prevalence": first}).prob("M | D") == F(363, 511)
    assert example("two-diagnoses").given("Sprout = D").prob("M | Longbottom = D") == F(363, 511)


@pytest.mark.parametrize("path", sorted(TREES.glob("*.yaml")), ids=lambda path: path.stem)
def test_an_example_states_acceptable_answers(path):
    tree = probtree.load(path)
    verdicts = [tree.check(question.ask, question.answer).verdict for question in tree.scenario.questions]
    assert verdicts
    assert set(verdicts) <= {"correct", "close"}
