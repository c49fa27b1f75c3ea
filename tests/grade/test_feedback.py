"""What feedback quotes."""

import pytest

import probtree


def exercise(first="0.2", after_a="0.9"):
    return probtree.from_dict(
        {
            "tree": {
                "A": {"p": first, "then": {"C": after_a, "D": "rest"}},
                "B": {"p": "rest", "then": {"C": "0.3", "D": "rest"}},
            }
        }
    )


def test_braces_in_an_answer_stay_text():
    assert exercise().check("P(A)", "{query}").feedback.startswith("Cannot read '{query}'")


@pytest.mark.parametrize(
    ("query", "answer", "found"),
    [
        ("P(Die[1] > 4)", "1/2", "P(Die₁ ≥ 4)"),
        ("P(2 < Die[1] <= 5)", "1/3", "P(2 < Die₁ < 5)"),
        ("P(any(Die > 5))", "5/9", "P(at least one Die of at least 5)"),
        ("P(count(Die >= 3) = 2)", "1/4", "P(exactly two Dice above 3)"),
        ("P(sum(Die) >= 8)", "10/36", "P(sum > 8)"),
    ],
)
def test_a_moved_boundary_is_written_as_a_query(query, answer, found):
    dice = probtree.from_dict(
        {"stages": [{"name": "Die", "branches": dict.fromkeys("123456", "1/6"), "repeat": 2}]}
    )
    feedback = dice.check(query, answer).feedback
    assert found in feedback
