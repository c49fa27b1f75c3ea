import pytest

import probtree

BEADS = probtree.loads("stages: [{name: Bead, urn: {red: 3, green: 5}, repeat: 2, replace: false}]")
DIE = probtree.loads("stages: [{name: Die, branches: 1..6}]")
RIGHT = ("3/8", "2/7", "5/7", "5/8", "3/7", "4/7")


def tree(numbers=RIGHT, names="red green red green red green"):
    a, b, *later = names.split() if isinstance(names, str) else names
    return {
        "tree": {
            a: {"p": numbers[0], "then": dict(zip(later[:2], numbers[1:3], strict=True))},
            b: {"p": numbers[3], "then": dict(zip(later[2:], numbers[4:], strict=True))},
        }
    }


def verdicts(marking):
    return [branch.verdict for branch in marking.branches if branch.answer]


def test_a_total_that_is_not_reduced_is_read_in_the_exercises_order():
    marking = BEADS.check_tree(tree(("3/8", "2/8", "5/8", "5/8", "3/8", "4/8")))
    assert marking.branches[0].query == "P(red₁)"
    assert {branch.mistake for branch in marking.first_errors} == {"replacement"}


@pytest.mark.parametrize(
    "names",
    [
        "R1 G1 R2 G2 R2 G2",
        "R G RR RG GR GG",
        "P(R) P(G) P(R|R) P(G|R) P(R|G) P(G|G)",
        ["1st red", "1st green", *["2nd red", "2nd green"] * 2],
        ["red bead", "green bead"] * 3,
    ],
)
def test_what_the_names_of_a_fork_share_is_passed_over(names):
    assert BEADS.check_tree(tree(names=names) | {"name": "A pupil"}).is_acceptable(strict=True)


def test_a_shared_negation_is_not():
    marking = BEADS.check_tree(tree(names=["red", "green", *["isn't red", "isn't green"] * 2]))
    assert verdicts(marking)[2:] == ["unreadable"] * 4


@pytest.mark.parametrize(
    "fork",
    [
        {"even": "1/2", "odd": "1/2"},
        {"six": "1/6", "1-5": "5/6"},
        {"> 4": "1/3", "<= 4": "2/3"},
        {"1 or 2": "1/3", "other": "2/3"},
    ],
)
def test_pooled_outcomes(fork):
    assert verdicts(DIE.check_tree({"tree": fork})) == ["correct"] * 2


def test_a_name_in_doubt_is_neither_wrong_nor_right():
    assert verdicts(DIE.check_tree({"tree": {"6": "1/6", "miss": "5/6"}})) == ["correct", "unreadable"]
    assert verdicts(DIE.check_tree({"tree": {"6": "1/6", "1": "1/6", "not 6": "4/6"}}))[2] == "unreadable"


def test_made_up_outcomes_earn_no_points():
    assert len(DIE.check_tree({"tree": {"6": "1/6", "not 6": "5/6", "edge": 0}}).branches) == 2


@pytest.mark.parametrize("written", ["2:7", "2 to 7", "2/7 or 3/8", "> 2/7", "0.2"])
def test_a_wrong_branch_earns_nothing(written):
    assert not BEADS.check_tree(tree(("3/8", written, *RIGHT[2:]))).branches[2].is_acceptable()


@pytest.mark.parametrize("written", ["2 over 7", "2/7?", "2/7 i think", "%28.6", "2/7 = 0.286"])
def test_a_right_branch_is_right(written):
    assert BEADS.check_tree(tree(("3/8", written, *RIGHT[2:]))).is_acceptable(strict=True)


def test_a_frequency_tree_may_hold_counts():
    exercise = probtree.from_dict(tree(("30/42", "12/30", "18/30", "12/42", "8/12", "4/12")))
    assert exercise.check_tree(tree((30, 12, "rest", 12, 8, 4))).is_acceptable(strict=True)
    assert verdicts(exercise.check_tree(tree((30, 12, 18, 12, 8, 1)))) == ["correct"] * 5 + ["wrong"]
